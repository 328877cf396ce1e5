require "pp"

class Tags < Array
  def pretty_print(q) = q.group(1, "Tags(", ")") { super }
end

class Settings < Hash
  def pretty_print(q)
    q.text "Settings"
    super
  end
end

Point = Struct.new(:x, :y) do
  def pretty_print(q) = q.group(2, "<<", ">>") { super(q) }
end

class Wrapper
  def initialize(held) = @held = held
  def pretty_print(q) = @held.pretty_print(q)
end

pp Tags[1, 2], Tags.new(30) { "tag#{it}" }, Settings[a: 1], Point.new(1, [2]), Wrapper.new([1, { a: 2 }]), Wrapper.new(3)
pp Tags.new.tap { it << it }
