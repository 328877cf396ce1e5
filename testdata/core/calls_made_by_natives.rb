# Methods that only a built-in method calls. The walker must reach each of them.
require "json"

class Dice
  def rand(limit) = limit - 1
end
p [1, 2, 3].shuffle(random: Dice.new), [1, 2, 3].sample(random: Dice.new)

class Row < Hash
  def []=(key, value)
    super(key.upcase, value)
  end

  def width = size
end

class List < Array
  def <<(value) = push([value])
end

class Exact
  def initialize(text) = @text = text
  def digits = @text
end
p JSON.parse('{"a": {"b": 1}}', object_class: Row).then { [_1, _1["A"].width] }
p JSON.parse("[1, 2]", array_class: List)
p JSON.parse("[1.50]", decimal_class: Exact).first.digits

class Amount < Numeric
  def initialize(n) = @n = n
  def <(other) = @n < other
  def -@ = -@n
  def /(other) = Share.new(@n.fdiv(other))
  def coerce(other) = [other, @n]
end

class Share
  def initialize(n) = @n = n
  def floor = @n.floor
end
p Amount.new(-7).abs, Amount.new(7).div(2)

class Fallback
  def call(*) = 4
end
p [].find(Fallback.new) { true }

class Count
  def call(*) = 5
end
p Enumerator.new(Count.new) { }.size

class Step
  def call(n) = n + 1
end
p((proc { 1 } >> Step.new).call)

class Table < Hash
  def [](key) = key.upcase
  def default(key = nil) = "none"
end
p "a".gsub(/a/, Table.new), format("%{b}", Table.new)

class Pattern
  def =~(text) = 0
end
p "a" =~ Pattern.new

class Span < Range
  def cover?(value) = true
end
p Span.new(1, 2) === 1

class Lines
  def initialize = @lines = ["a,b\n"]
  def gets(*) = @lines.shift
  def eof? = @lines.empty?
end
require "csv"
p CSV.new(Lines.new).read

class Members
  def each = yield(1)
end
p Set.new.merge(Members.new)

class Tail
  def each = yield(2)
end
p ([1].each + Tail.new).to_a

class Tape
  def each = yield(3)
  def rewind = puts("rewound")
end
Tape.new.to_enum.rewind

class Sealed
  def inspect = "sealed"
  def change = @changed = true
end
begin
  Sealed.new.freeze.change
rescue FrozenError => e
  puts e.message
end
