# What the machine answers by itself, before and after the method is redefined.
def greater(a, b) = [a, b].max
def lesser(a, b) = [a, b].min
[[1, 2], [2, 1], [1.5, -1.5], [0.0, -0.0], [-0.0, 0.0], [1, 1.0], [1, 2**70], %w[a b]].each { |a, b| p [greater(a, b), lesser(a, b)] }

def same(a, b) = [a == b, a != b, a === b]
texts = ["", "a", "b", "ab", "ac", "é", "\xC3".b, "\xC3", "abc"[0], "a".b]
p texts.product(texts).count { |a, b| same(a, b) == [true, false, true] }
p [nil, true, false, :a].product([nil, true, false, :a, 0]).map { |a, b| same(a, b).first ? 1 : 0 }.join

letter = Array.new(2) { "abc"[1] }.last
letter << "x"
letter.setbyte(0, 67)
p letter, Array.new(2) { "abc"[1] }

wide = (0..17).flat_map { |n| (0..n).map { |at| (+"<" << "abcdefghijklmnopq"[0, n].b.insert(at, "\x80".b)) } }
p wide.count(&:ascii_only?), wide.sum(&:sum), wide.map { |text| text.b[1, 20].ascii_only? }.uniq

fixed = -> { 1...4 }
p fixed.call.equal?(fixed.call), fixed.call.frozen?, (..5), (-2..), (0..7).sum

growing = [1, 2, 3]
p growing.map { |n| growing << 9 if growing.size < 40; n }.sum
shrinking = [1, 2, 3, 4, 5, 6]
p shrinking.map { |n| shrinking.pop; n }
p [1, 2, 3, 4, 5].map { |n| fresh ||= n; n.odd? ? -> { fresh } : fresh }.map { |v| v.is_a?(Proc) ? v.call : v }
p [1, 2, 3, 4].map { |n| begin; Integer("x") if n.even?; n; rescue ArgumentError; -n; ensure; growing.pop; end }
p 9.times { |i| break i if i == 6 }, (2**63 - 4..2**63 - 2).each { |i| print i % 10 }, -1.times { raise }

[[1, 7, 3], [1, 8, 3], [7, 1, -3], [1, 1, 1], [2, 1, 1], [1, 2, -1], [-2**63, 2**63 - 1, 2**62], [2**63 - 1, -2**63, -2**63]].each do |from, to, by|
  taken = []
  from.step(to, by) { |n| taken << n }
  (from...to).step(by) { |n| taken << -n }
  p taken
end

def bits(a, b) = [a & b, a | b, a ^ b, a >> b, a + -1, a - -1]
p bits(-77, 3), bits(-77, 64), bits(77, -2), bits(2**63 - 1, 0), bits(-2**63, 1)

def padded(a, b = a + 1, c = block_given? ? yield : 0) = [a, b, c]
2.times { p padded(1), padded(1, 5), padded(1) { 9 }, padded(1, nil, nil) }

class Counter
  @made = 0
  class << self
    attr_accessor :made
    def bump = @made += 1
  end
  attr_accessor :n
end
3.times { Counter.bump; Counter.made += 10 }
p Counter.made
[Counter.new, Counter.new, Counter.new.freeze].each do |counter|
  counter.n = 1
  p counter.n
rescue FrozenError => e
  p e.class
end

Pair = Struct.new(:a, :b)
p Array.new(3) { |i| Pair.new(i, Object.new.class) }

one, other = Counter.new, Counter.new
differ = -> { Array.new(2) { one != other } }
p differ.call
class Counter
  def ==(_) = true
end
p differ.call

class Array
  def max = :mine
end
p greater(1, 2), lesser(1, 2)
