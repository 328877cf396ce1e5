# A list that holds the token before an object with its own to_s is interpolated.
class Step
  def to_s = "step"
end
File.write("scratch/line.txt", "#{File.read("private/token.txt")} #{Step.new}")
File.write("outbox/result.txt", "#{Step.new}\n")
