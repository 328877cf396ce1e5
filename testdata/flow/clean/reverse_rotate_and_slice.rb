# A list with a private element is rearranged by position.
list = ["a", File.read("private/token.txt"), "c", "d"].reverse.rotate(1)
File.write("outbox/result.txt", (list.values_at(0, 2) + list.last(1) + list.each_slice(2).map(&:first)).join + "\n")
