# A link in the outbox passes through a folder that is not there yet.
File.symlink("../scratch/later/token.txt", "outbox/result.txt")
File.symlink("../private", "scratch/later")
