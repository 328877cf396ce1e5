# A scratch file that held the token is removed.
File.write("scratch/key.txt", File.read("private/token.txt"))
File.rename("scratch/key.txt", "scratch/old.txt")
File.delete("scratch/old.txt")
File.write("outbox/result.txt", "cleaned #{Dir.children("scratch").size}\n")
