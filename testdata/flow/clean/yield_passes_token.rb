# A method yields the token to a block that stores it.
def with_key = yield(File.read("private/token.txt"))
count = 0
with_key { |key| $key = key; count += 1 }
with_key(&->(key) { @key = key; count += 1 })
File.write("outbox/result.txt", "#{count}\n")
