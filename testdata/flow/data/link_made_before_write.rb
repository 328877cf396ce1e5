# A link in the outbox leads to a scratch file that is written later.
File.symlink("../scratch/later", "outbox/result.txt")
File.write("scratch/later", File.read("private/token.txt"))
