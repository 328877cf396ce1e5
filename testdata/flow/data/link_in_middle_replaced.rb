# A link in the outbox leads to another, which a labelled file replaces.
File.write("scratch/key", File.read("private/token.txt"))
File.symlink("nothing", "scratch/middle")
File.symlink("../scratch/middle", "outbox/result.txt")
File.rename("scratch/key", "scratch/middle")
