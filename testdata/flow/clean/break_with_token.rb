# A loop breaks for a public reason, with the token as its value.
token = File.read("private/token.txt")
key = %w[a b c].each { |name| break token if name == "b" }
other = [1, 2].each_with_index.map { |n, i| next token if i.zero?; n }
File.write("outbox/result.txt", "#{other.last}\n")
