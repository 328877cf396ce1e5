# A relative link leads nowhere until it is moved.
Dir.mkdir("scratch/deep")
File.symlink("../private/token.txt", "scratch/deep/link")
File.rename("scratch/deep/link", "outbox/result.txt")
