def show(line)
  puts "#{line}: #{yield.inspect}".gsub(/0x\h+/, "0x")
rescue StandardError => e
  puts "#{line}: #{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end

class Version
  include Comparable
  attr_reader :n

  def initialize(n) = @n = n
  def <=>(other) = other.is_a?(Version) ? n <=> other.n : nil
  def succ = Version.new(n + 1)
  def +(other) = Version.new(n + other)
  def inspect = "v#{n}"
end

class Span < Range
  def initialize(from, length) = super(from, from + length)
end

def v(n) = Version.new(n)

def gather(source, *call)
  seen = []
  source.send(*call) { break if (seen << it).size == 6 }
  seen
end

show(__LINE__) { [Range.new(1, 2), Range.new(1, 2, 1), Range.new(1, 2).frozen?, Span.new(1, 2), Span.new(1, 2).frozen?, Span.new(1, 2).dup.class] }
show(__LINE__) { Range.new(1, "a") }
show(__LINE__) { Range.new(1) }
show(__LINE__) { (1..2).send(:initialize, 1, 3) }
show(__LINE__) { Span.new(1, 2).send(:initialize, 1, 3) }
show(__LINE__) { [(1..2).dup, (1..2).clone.frozen?, (1..2).dup.frozen?, Range.allocate.frozen?] }
show(__LINE__) { [(1..2) == (1.0..2), (1..2).eql?(1.0..2), (1..2) == (1...2), (1..2).hash == (1..2).hash, (1..2).hash == (1...2).hash, Span.new(1, 1) == (1..2)] }
show(__LINE__) { [("a".."b").to_s, ("a"..).inspect, (..1).to_s, (nil..nil).to_s, (nil...nil).inspect] }
show(__LINE__) { { (1..2) => :a }[1..2] }
show(__LINE__) { [("a".."e").to_a, ("a"..."c").to_a, ("9".."11").to_a, ("y".."ab").to_a, (:a..:c).to_a, ("b".."a").to_a] }
show(__LINE__) { [("az"..).first(3), (:y..).first(3), (v(1)..v(3)).to_a, (v(1)...v(3)).to_a, (v(1)..).first(2), (1..2.5).to_a] }
show(__LINE__) { [(2**63 - 2..2**63 - 1).to_a, (2**63 - 2..).first(4), (2**64..2**64 + 1).to_a, (-2**63...-2**63).to_a, gather(2**63 - 2..2**63 - 1, :each)] }
show(__LINE__) { (1.0..2).each { } }
show(__LINE__) { (..1).each { } }
show(__LINE__) { (1r..2).to_a }
show(__LINE__) { (1..).to_a }
show(__LINE__) { (1..).to_set }
show(__LINE__) { (1..3).to_set }
show(__LINE__) { (1..).last(1) }
show(__LINE__) { [gather(1...4, :reverse_each), gather(..3, :reverse_each), gather("a".."c", :reverse_each), gather(2**64..2**64 + 1, :reverse_each), gather(1..2.5, :reverse_each)] }
show(__LINE__) { (1..).reverse_each { } }
show(__LINE__) { (1.0..2).reverse_each { } }
show(__LINE__) { (..2.0).reverse_each { } }
show(__LINE__) { [(1..3).size, (1...3).size, (3..1).size, (1..3.3).size, (1...3.0).size, (1..).size, (1..Float::INFINITY).size, ("a".."b").size, (1..2**70).size, (1..7r / 2).size, (1...7r / 2).size, (1...3r).size] }
show(__LINE__) { (0.5..2).size }
show(__LINE__) { (nil..nil).size }
show(__LINE__) { [(1..3).count, (1..).count, (..1).count, (1..3).count(2), (1..3).count(&:odd?), ("a".."c").count, (3..1).count] }
show(__LINE__) { [(1..5).first(2), (1..5).last(2), (1...5).last(2), (1...5).last, (1..5).last(9), (5..1).last(1), ("a".."e").last(2), (1..5).first(2.9), (1..2**70).last(1)] }
show(__LINE__) { (1..5).first(-1) }
show(__LINE__) { (1..5).last(-1) }
show(__LINE__) { ("a".."b").last(-1) }
show(__LINE__) { (1..5).first("a") }
show(__LINE__) { (1.0..2).first(1) }
show(__LINE__) { (1.0..2).first(0) }
show(__LINE__) { [(1..5).min, (5..1).min, (1...1).min, (1.5..2).min, (1..).min, (1..5).min(2), ("a".."c").min, (1..5).min { |a, b| b <=> a }] }
show(__LINE__) { [(1..5).max, (1...5).max, (5..1).max, (1...1).max, (1..2.5).max, ("a"..."c").max, (1...5).max(2), (..3).max, (...3).max, (1..5).max { |a, b| b <=> a }, (1..2**70).max(1)] }
show(__LINE__) { ("a".."bb").max(2) }
show(__LINE__) { (1..5).max(-1) }
show(__LINE__) { (1..5).min(-1) }
show(__LINE__) { (1..5).max(nil) }
show(__LINE__) { (1..5).min(nil) }
show(__LINE__) { (...2.5).max }
show(__LINE__) { (..."a").max }
show(__LINE__) { (..2.5).max(1) }
show(__LINE__) { [(1..5).minmax, (1...5).minmax, (5..1).minmax, ("a".."c").minmax, (1.0..2.0).minmax] }
show(__LINE__) { [(1..5) === 2.5, (1..5) === "a", ("a".."z") === "bb", (1..) === 9, (..1) === 9, (nil..nil) === :a, (v(1)..v(3)) === v(2), (1..5) === (1..2), (1..2) === Float::NAN] }
show(__LINE__) { [("a".."z").include?("bb"), ("a".."z").include?("c"), ("a"..."c").include?("c"), ("aa".."zz").include?("bb"), ("a".."z").include?(1), ("a".."z").include?(""), (1..3).include?(1.5), (v(1)..v(3)).include?(v(2))] }
show(__LINE__) { (v(1)..).include?(v(2)) }
show(__LINE__) { (nil..nil).include?("a") }
show(__LINE__) { (nil..nil).include?(Object.new) }
show(__LINE__) { (.."z").include?("a") }
ENDS = [nil, 1, 3, 3.5, 4].freeze
RANGES = ENDS.product(ENDS, [false, true]).map { Range.new(*it) }.freeze
show(__LINE__) { RANGES.map { |a| RANGES.map { |b| a.cover?(b) ? 1 : 0 }.join.to_i(2).to_s(36) } }
show(__LINE__) { RANGES.map { |a| RANGES.map { |b| a.overlap?(b) ? 1 : 0 }.join.to_i(2).to_s(36) } }
show(__LINE__) { [(1..3).cover?("a".."b"), (1..3).overlap?("a".."b"), (..3).overlap?(.."a"), (1..).overlap?("a"..), (..3).cover?(.."a"), ("a".."d").cover?("b"..."e")] }
show(__LINE__) { [gather(1..10, :step, 3), gather(1...10, :step, 3), gather(1.., :step, 2), gather(10..1, :step, -3), gather(1..3, :step, -1), gather(1..3, :step), gather(1..3, :%, 2)] }
show(__LINE__) { [gather(1.0..2.0, :step, 0.5), gather(1.0...2.0, :step, 0.5), gather(1..2, :step, 0.4), gather(1r..2, :step, 1r / 2), gather(1.0.., :step, 1), gather(2**64..2**64 + 4, :step, 2)] }
show(__LINE__) { [gather("a".."e", :step, 2), gather(:a..:e, :step, 2), gather("a".., :step, 2), gather("a".."aaa", :step, "a"), gather("a".."c", :step), gather("a".."c", :step, 0)] }
show(__LINE__) { [gather(v(1)..v(5), :step, 2), gather(v(1)...v(5), :step, 2), gather(v(5)..v(1), :step, -2), gather(v(1)..v(5), :step, -1), gather(v(1)..v(1), :step, 1), gather(v(1).., :step, 1), gather(v(1)..v(2), :step, 0)] }
show(__LINE__) { gather([1]..[1, 1, 1], :step, [1]) }
show(__LINE__) { (1..3).step(0) { } }
show(__LINE__) { (1..3).step(0.0) }
show(__LINE__) { (1..3).step("a") { } }
show(__LINE__) { (1.0..3).step("a") { } }
show(__LINE__) { (1..3).step(nil) { } }
show(__LINE__) { ("a".."c").step(1.5) { } }
show(__LINE__) { (v(1)..v(2)).step }
show(__LINE__) { [(1..3).step(2) { }, (1..3).step(2).class, ("a".."c").step(2).size] }
show(__LINE__) { [(0..100).bsearch { it >= 37 }, (0..100).bsearch { false }, (0...5).bsearch { it >= 5 }, (0..).bsearch { it >= 1000 }, (..0).bsearch { it >= -77 }, (0..2**80).bsearch { it >= 2**70 }] }
show(__LINE__) { [(0..100).bsearch { 37 <=> it }, (0..100).bsearch { 1 }, (0..).bsearch { 99 <=> it }, (0..100).bsearch { 1 - it / 10 }, (0..9).bsearch { 2.0 - it }, (5..1).bsearch { true }] }
show(__LINE__) { [(0.0..10).bsearch { it >= 2.5 }, (-1.0..).bsearch { it >= 0 }, (..5.0).bsearch { it > -3 }, (0.0...1.0).bsearch { it >= 1 }, (0.0..Float::INFINITY).bsearch { Math.log(it) >= 0 }] }
show(__LINE__) { seen = []; (0..20).bsearch { seen << it; it >= 7 }; seen }
show(__LINE__) { seen = []; (0...21).bsearch { seen << it; false }; seen }
show(__LINE__) { ("a".."b").bsearch }
show(__LINE__) { [(0..1).bsearch, (0..1).bsearch.size] }
show(__LINE__) { [(1..10).step(3), (1..10) % 3, 1.step(10, 3), 1.step(by: 2, to: 5), 1.step, (1.0..).step(0.5), 1.step(10, 3).to_s] }
show(__LINE__) { s = (1...10).step(3); [s.begin, s.end, s.step, s.exclude_end?, s.size, s.first, s.first(2), s.last, s.last(2), s.last(9), s.to_a] }
show(__LINE__) { s = 1.0.step(2.0, 0.1); [s.size, s.last, s.last(2), s.first(2), s.sum] }
show(__LINE__) { s = (1.0...2.0).step(0.5); [s.size, s.last, s.last(2), s.to_a] }
show(__LINE__) { [(1..0).step(1).first, (1..0).step(1).last, (1..0).step(1).last(1), (1...1).step(1).first, 1.step(0, -1).to_a, 1.step(by: 2).size, (1..3).step(0.5).first, (..1).step(1).first] }
show(__LINE__) { 1.step.last }
show(__LINE__) { 1.step(5).first(-1) }
show(__LINE__) { 1.step(5).last(-1) }
show(__LINE__) { [(1..10).step(3) == 1.step(10, 3), (1..10).step(3) == (1...10).step(3), (1..10).step(3).hash == 1.step(10, 3).hash, 1.step == 1] }
show(__LINE__) { s = 1.step(10, 4); [s.next, s.next, s.peek, s.with_index.to_a, s.each_with_index.size, s.lazy.map { it * 2 }.first(2), s.each { }] }
show(__LINE__) { Enumerator::ArithmeticSequence.new }
show(__LINE__) { Enumerator::ArithmeticSequence.allocate }
show(__LINE__) { [0, 1, 2, 3, 4, 5][(1..).step(2)] }
