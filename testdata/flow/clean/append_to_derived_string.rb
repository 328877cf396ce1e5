# A string derived from the token is changed in place.
line = File.read("private/token.txt").upcase
line << "!"
line.strip!
line.prepend("> ")
File.write("scratch/line.txt", line)
File.write("outbox/result.txt", "changed\n")
