def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Metres < Numeric
  attr_reader :n
  def initialize(n) = @n = n
  def coerce(other) = [Metres.new(other), self]
  def +(other) = Metres.new(n + other.n)
  def -(other) = Metres.new(n - other.n)
  def <=>(other) = n <=> (other.is_a?(Metres) ? other.n : other)
  def to_f = n.to_f
  def to_i = n.to_i
  def inspect = "#{n} m"
end
m = Metres.new(-2.5)
show { [1 + m, 1.5 - m, 1/2r + m, 2**70 + m, 1 > m, 1.5 <=> m, -m, m.abs, m.negative?, m.zero?, m.nonzero?, m.round, m.floor, m.to_int, m.fdiv(2), m.integer?, m.real?, m.rect, m.arg] }
show { [m.dup.equal?(m), m.clone.equal?(m), m.eql?(Metres.new(-2.5)), m.eql?(-2.5)] }
show { m.clone(freeze: false) }
show { m.define_singleton_method(:x) { 1 } }
show { 1 + Class.new { def coerce(_) = 1 }.new }
def walk(from, *args, **keywords) = [].tap { |all| from.step(*args, **keywords) { all << _1; break if all.size > 5 } }
show { [walk(1, 10, 4), walk(10, 1, -4), walk(1, 2, 0.5), walk(1.0, 1.3, 0.1), walk(1, by: 2), walk(1, to: 3), walk(1r, 2, 1/3r), walk(2**63 - 2, 2**63), walk(1, 5, Float::INFINITY), walk(2**63 - 3, 2**63 - 1, 2)] }
show { walk(1, 5, 0) }
show { walk(1, 5, "1") }
show { walk(1, 5, nil) }
show { walk(1, "5") }
show { walk(1, 5, to: 6) }
show { [1.step(10, 3), 1.step(by: 2, to: 5), 1.step(10, 3).size, 1.0.step(2, 0.25).to_a, 1.step.first(2), 1.step(5, "1").class] }
show { [3.times.to_a, -1.times.size, 1.upto(3.5).to_a, 3.downto(1).to_a, 1.upto(5).size, 5.downto(9).size, (2**64).upto(2**64 + 1).to_a, 5.times { break _1 if _1 == 2 }] }
show { 1.upto("3") { } }
show { 1.upto("3").size }
show { [Integer("0x1f"), Integer(" -1_000 "), Integer("z", 36), Integer(3.9), Integer(7/2r), Integer("1.5", exception: false), Integer(nil, exception: false), Float("1e3"), Float(1/4r), Float("", exception: false)] }
show { Integer("12abc") }
show { Integer("1\0") }
show { Integer(nil) }
show { Integer(1, 2) }
show { Integer("1", 37) }
show { Integer("1", exception: 1) }
show { Float("1.5x") }
show { Float("1\0") }
show { Float(nil) }
show { Float(:a) }
