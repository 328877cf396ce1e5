# The private file's lines are read and joined without a block.
File.write("scratch/lines.txt", File.readlines("private/token.txt", chomp: true).first)
File.write("outbox/result.txt", File.readlines("public/notes.txt").last)
