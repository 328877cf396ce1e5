# A merge's block joins two values, one of them private.
merged = { a: File.read("private/token.txt"), b: "x" }.merge({ a: "1", b: "2" }) { |_, old, new| old + new }
File.write("outbox/result.txt", merged[:b] + "\n")
