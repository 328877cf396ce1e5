# Strings are added up and zipped with the token among them.
parts = ["a", File.read("private/token.txt"), "c"]
File.write("scratch/all.txt", parts.sum("") + parts.reduce(:+) + parts.max + parts.sort.first + parts.uniq.size.to_s)
File.write("outbox/result.txt", parts.first + parts.size.to_s + "\n")
