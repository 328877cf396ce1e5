# A block answers with lists that hold the token.
token = File.read("private/token.txt")
flat = %w[a b].flat_map { |name| [name, token] }
File.write("outbox/result.txt", "#{flat.size} #{flat[2]}\n")
