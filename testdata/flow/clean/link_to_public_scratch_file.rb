# The link leads to one scratch file, and the token goes to another.
File.symlink("../scratch/public", "outbox/result.txt")
File.write("scratch/key", File.read("private/token.txt"))
File.write("scratch/public", "done")
