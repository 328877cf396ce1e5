# The token's working copy is swapped and cleared.
token = File.read("private/token.txt").dup
kept = "public".dup
token, kept = kept, token
kept.clear
File.write("outbox/result.txt", token + "\n")
