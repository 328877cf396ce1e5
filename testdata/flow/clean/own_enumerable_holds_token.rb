# A class of the script's own enumerates a private value among public ones.
class Shelf
  include Enumerable
  def initialize(*items) = @items = items
  def each(&block) = @items.each(&block)
end
shelf = Shelf.new("a", File.read("private/token.txt"), "c")
File.write("outbox/result.txt", "#{shelf.count} #{shelf.first} #{shelf.map { "<#{_1}>" }.last} #{shelf.each_with_index.to_a.last}\n")
