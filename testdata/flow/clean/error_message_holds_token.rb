# An error that is always raised has the token in its message.
begin
  raise "bad key #{File.read("private/token.txt")}"
rescue => error
  File.write("scratch/error.txt", error.message)
end
File.write("outbox/result.txt", "#{error.class}\n")
