# Nested lists that hold the token are flattened and compacted.
list = [["a", nil], [File.read("private/token.txt"), ["c"]]].flatten.compact
File.write("outbox/result.txt", "#{list.size} #{list.last}\n")
