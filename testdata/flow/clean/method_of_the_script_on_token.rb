# A method that the script added to String is called on the token.
class String
  def bracketed = "[#{self}]"
end
File.write("scratch/key.txt", File.read("private/token.txt").bracketed)
File.write("outbox/result.txt", "a".bracketed + "\n")
