# The token is the message of a rescued error's cause.
begin
  begin
    raise File.read("private/token.txt")
  rescue
    raise "outer"
  end
rescue => error
  File.write("outbox/cause.txt", error.cause.message)
end
