# Pairs with public keys and private values become a hash.
token = File.read("private/token.txt")
table = %w[x y z].to_h { |name| [name, name + token] }
File.write("outbox/result.txt", table.keys.join + "\n")
