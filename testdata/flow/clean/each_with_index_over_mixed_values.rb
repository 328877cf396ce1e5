# The positions of a list with a private element are published.
positions = []
[File.read("private/token.txt"), "b", "c"].each_with_index { |_value, index| positions << index }
File.write("outbox/result.txt", positions.inspect + "\n")
