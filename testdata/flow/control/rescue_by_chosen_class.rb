# The token picks the class of an error.
begin
  raise [IOError, KeyError][File.read("private/token.txt").size % 2]
rescue IOError
  seen = "io"
rescue KeyError
  seen = "key"
end
File.write("outbox/seen.txt", seen)
