require "stringio"

# Unlike IO, StringIO counts a line that a limit cut short.
io = StringIO.new("abc\nd\n")
3.times { p [io.gets(2), io.lineno] }
p StringIO.new(+"é").set_encoding("BINARY").string, StringIO.new("é".freeze).set_encoding("BINARY").string
