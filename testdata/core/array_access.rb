def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Index; def initialize(n) = @n = n; def to_int = @n; end
class List < Array; end
class Pair; def to_ary = [8, 9]; end
a = [0, 1, 2, 3, 4].freeze
places = [-7, -6, -5, -1, 0, 2, 4, 5, 6]
places.each { |i| show { [a[i], a.at(i), [-1, 0, 2, 9].map { |n| a[i, n] }] } }
places.each { |i| show { [-7, -2, 0, 3, 9, nil].map { |j| [a[i..j], a[i...j]] } } }
places.each { |i| show { a.fetch(i) }; show { a.values_at(i, i..2, i...7) } }
places.each { |i| [-2, -1, 1, 2].each { |by| show { [a[(i..).step(by)], a[(i...1).step(by)]] } } }
show { [a[Index.new(1)], a[1.9], a[Index.new(1), Index.new(2)], a[..1], a[nil..nil], a[1.2..3.7]] }
show { a[nil] }
show { a["1"] }
show { a["a".."b"] }
show { a[2**64] }
show { a[1, 2**64] }
show { a[0..2**64] }
show { [a[2**62], a[1, 2**62], a[1..2**63 - 1], a[-2**63], a[-2**63, 1]] }
show { a[1..2, 1] }
show { [a.fetch(9, :none), a.fetch(9) { |i| i * 2 }, a.fetch_values(0, -1), a.fetch_values(9) { -it }] }
show { a.fetch_values(9) }
show { [a.first, a.last, a.first(2), a.last(2), a.first(9), a.last(0), [].first, [].last(1)] }
show { a.first(-1) }
show { a.last(nil) }
show { [a.take(2), a.drop(2), a.take(9), a.drop(9), a.take_while { it < 2 }, a.drop_while { it < 2 }] }
show { a.take(-1) }
show { a.drop(-1) }
show { [[[1, { k: [2] }]].dig(0, 1, :k, 0), [nil].dig(0, 1), [[]].dig(0, 0, 0)] }
show { a.dig(0, 1) }
show { a.dig(:k) }
show { [Array.new, Array.new(2), Array.new(2, :x), Array.new(3) { it * it }, Array.new([1]), Array.new(Pair.new), Array.new(Index.new(1))] }
show { Array.new(-1) }
show { Array.new(2**62) }
show { Array.new("1") }
show { Array.new([1], 2) }
show { Array.new(nil) }
show { Array.new(3) { break :out } }
show { [Array[1, 2], List[1].class, Array.try_convert(1), Array.try_convert(Pair.new)] }
show { l = List[1, 2]; [l[0, 1], l * 2, l + l, l.reverse, l.uniq, l.flatten, l.to_a, l.to_ary, l.dup, l.sort, l.rotate, l.drop(1)].map(&:class) }
show { [a + Pair.new, [1, 2] * 2, [1, 2] * 0, [1, 2] * "-", [] * 2**60] }
show { a + 1 }
show { a * -1 }
show { a * 2**62 }
show { a * nil }
show { [a.include?(1.0), a.include?(7), a.index(2), a.index { it > 2 }, a.rindex(9), a.rindex { it < 3 }, a.find(&:odd?), a.rfind(&:odd?)] }
show { [a.find(-> { :none }) { false }, a.rfind(-> { :none }) { false }, a.count, a.count(1), a.count(&:even?)] }
show { [[], [nil], [1, nil], [1, 2]].map { |x| [x.any?, x.all?, x.none?, x.one?, x.any?(Integer), x.all?(1..2), x.none?(nil), x.one?(&:nil?)] } }
show { rows = [1, [], [:a], [:b, 2], Pair.new]; [rows.assoc(:a), rows.assoc(8), rows.rassoc(2), rows.rassoc(nil), rows.assoc(nil)] }
show { (-1..5).map { |n| [a.bsearch { it >= n }, a.bsearch_index { n <=> it }, a.bsearch { (n - it).to_f }] } }
show { a.bsearch { "x" } }
show { [[[1, 2], Pair.new].to_h, a.to_h { [it, it.odd?] }] }
show { [[1, 2], 3].to_h }
show { [[1]].to_h }
show { %i[each each_index reverse_each map map! select reject! keep_if sort_by! take_while index rindex find bsearch cycle].map { |m| a.send(m).size } }
show { [a.cycle(2).size, [].cycle.size, a.cycle(-1).size, a.cycle.first(7), a.cycle(0) { raise }, a.reverse_each.to_a, a.each_index.to_a] }
show { a.cycle("1") {} }
[0.0 / 0, 1.0 / 0, -1.0 / 0, 1e30].each { |f| show { a[f] } }
