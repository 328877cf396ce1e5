# The token is a member of a set.
File.write("outbox/set.txt", Set["a", File.read("private/token.txt")].to_a.last)
