# Only the size of a scratch copy is written.
File.write("scratch/copy.txt", File.read("private/token.txt"))
File.write("outbox/size.txt", File.stat("scratch/copy.txt").size.to_s)
