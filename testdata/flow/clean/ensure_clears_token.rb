# An ensure clause wipes the variable that held the token.
def with_key
  $key = File.read("private/token.txt")
  yield
ensure
  $key = "cleared"
end
with_key { File.write("scratch/key.txt", $key) }
File.write("outbox/result.txt", $key + "\n")
