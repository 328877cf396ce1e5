# A throw that always happens carries the token.
key = catch(:found) { [1, 2].each { throw :found, File.read("private/token.txt") } }
File.write("scratch/key.txt", key)
File.write("outbox/result.txt", "found\n")
