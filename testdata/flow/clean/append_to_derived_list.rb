# A list derived from the token is changed in place.
parts = File.read("private/token.txt").split("-")
parts << "extra"
parts.reverse!
File.write("scratch/parts.txt", parts.join)
File.write("outbox/result.txt", "changed\n")
