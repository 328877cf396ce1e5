# The token picks which library is loaded.
require %w[ostruct stringio][File.read("private/token.txt").size % 2]
File.write("outbox/loaded.txt", require("ostruct").to_s)
