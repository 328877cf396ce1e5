# A step that uses the token is retried for a public reason.
tries = 0
begin
  tries += 1
  File.write("scratch/key.txt", File.read("private/token.txt"))
  raise IOError, "again" if tries < 3
rescue IOError
  retry
end
File.write("outbox/result.txt", "#{tries} tries\n")
