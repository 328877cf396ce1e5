# An error of the script's own class carries the token in a field.
class Denied < StandardError
  attr_reader :key
  def initialize(key)
    @key = key
    super("denied")
  end
end
begin
  raise Denied.new(File.read("private/token.txt"))
rescue Denied => error
  File.write("outbox/result.txt", error.message + "\n")
end
