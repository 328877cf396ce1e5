def show(line)
  puts "#{line}: #{yield.inspect}".gsub(/0x\h+/, "0x")
rescue StandardError => e
  puts "#{line}: #{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end

class List
  include Enumerable

  def initialize(*items) = @items = items
  def each(*extra, &block) = (@items + extra).each(&block)
  def inspect = "List#{@items}"
end

def list(*) = List.new(*)

show(__LINE__) { list(1, 2).to_a(3) }
show(__LINE__) { list(1, 2).each_with_index(9).to_a }
show(__LINE__) { list(1, 2).each_with_index { } }
show(__LINE__) { list(1, 2).each_with_index { |v, i| break [v, i] } }
show(__LINE__) { [5, 6].each_with_index { |v, i| break v if i == 1 } }
show(__LINE__) { { a: 1 }.each_with_index.to_a }
show(__LINE__) { { a: 1, b: 2 }.each_with_object([]) { |(k, v), all| all << k << v } }
show(__LINE__) { (1..4).each_with_object([]).to_a }
show(__LINE__) { list(1, 2, 3).each_slice(2).to_a }
show(__LINE__) { list(1, 2, 3).each_slice(2).size }
show(__LINE__) { [(1..7).each_slice(3).size, (1..).each_slice(2).size, [].each_slice(2).size, (1..7).each_cons(3).size, (1..2).each_cons(5).size] }
show(__LINE__) { [1].each_slice(0) }
show(__LINE__) { [1].each_cons(0) }
show(__LINE__) { [1].each_slice("a") }
show(__LINE__) { [1, 2, 3].each_slice(2**62).to_a }
show(__LINE__) { (1..3).each_cons(2**62).to_a }
show(__LINE__) { (1..5).each_cons(3).to_a }
show(__LINE__) { (1..9).each_slice(2) { |s| break s } }
show(__LINE__) { a = [1, 2, 3, 4, 5]; seen = []; a.each_slice(2) { seen << it; a.clear }; seen }
show(__LINE__) { [(1..3).cycle.size, (1..3).cycle(2).size, (1..3).cycle(-1).size, (1...1).cycle.size, list(1).cycle.size] }
show(__LINE__) { (1..3).cycle.first(7) }
show(__LINE__) { list.cycle { } }
show(__LINE__) { list(1).cycle("a") { } }
show(__LINE__) { list(1, 2, 3).inject(:+) }
show(__LINE__) { list(1, 2, 3).inject(10, :-) }
show(__LINE__) { list(1, 2, 3).inject("*") }
show(__LINE__) { list(1, 2, 3).inject(1) { _1 + _2 } }
show(__LINE__) { list(1, 2, 3).inject(1, :+) { 0 } }
show(__LINE__) { list.inject(:+) }
show(__LINE__) { list(1, 2).inject }
show(__LINE__) { list(1).inject }
show(__LINE__) { list(1, 2).inject(1) }
show(__LINE__) { list(1, 2).inject(:puts) }
show(__LINE__) { [2**62, 2**62, 2**62].inject(:+) }
show(__LINE__) { [-2**63, -1, 0].inject(&:+) }
show(__LINE__) { (1..25).reduce(:*) }
show(__LINE__) { (1..5).inject { |a, b| break :early if b == 3; a + b } }
show(__LINE__) { { a: 1, b: 2 }.inject(0) { |n, (_, v)| n + v } }
show(__LINE__) { [(1..100).sum, (1...100).sum(5), (5..1).sum, (1..2**70).sum, (1..3).sum(0.5), (1..3).sum { it * 0.1 }] }
show(__LINE__) { list(0.1, 0.2, 0.3).sum }
show(__LINE__) { list("a").sum }
show(__LINE__) { list("a", "b").sum("") }
show(__LINE__) { list(1, 2r, 0.5).sum }
show(__LINE__) { %w[a b a].tally }
show(__LINE__) { %w[a b a].tally({ "a" => 2**70 }) }
show(__LINE__) { %w[a].tally({ "a" => nil }) }
show(__LINE__) { %w[a].tally({}.freeze) }
show(__LINE__) { %w[a].tally(1) }
show(__LINE__) { %w[a].tally(Hash.new(100)) }
show(__LINE__) { [list(3, 1, 2).min, list(3, 1, 2).max(2), list.min, list.max(1), list(3, 1, 2).min { |a, b| b <=> a }, list(1).min(nil)] }
show(__LINE__) { list(1, "a").min }
show(__LINE__) { list(1, "a").max }
show(__LINE__) { list(1).min(-1) }
show(__LINE__) { list(1, 2).max { nil } }
show(__LINE__) { [list(3, 1, 2).minmax, list.minmax, list(1, 1.0).minmax, list(1.0, 1, 1).minmax, list(0, 1.0, 1).minmax] }
show(__LINE__) { %w[bb a cc d].each.minmax { |a, b| a.size <=> b.size } }
show(__LINE__) { %w[bb a cc d].minmax_by(&:size) }
show(__LINE__) { %w[a bb cc d].minmax_by(&:size) }
show(__LINE__) { %w[a b c].minmax_by(&:size) }
show(__LINE__) { %w[bb a cc d].max_by(3, &:size) }
show(__LINE__) { %w[bb a cc d].min_by(2, &:size) }
show(__LINE__) { [[].min_by { 1 }, [].minmax_by { 1 }, [1].max_by(0) { 1 }] }
show(__LINE__) { [1, 2].min_by { it == 1 ? 1 : "a" } }
show(__LINE__) { [1, 2].sort_by { it == 1 ? 1 : "a" } }
show(__LINE__) { { a: 2, b: 1 }.sort_by { |k, v| [v, k] } }
show(__LINE__) { { b: 2, a: 1 }.sort }
show(__LINE__) { list(3, 1, 2).sort { |a, b| b <=> a } }
show(__LINE__) { list(1, 2, 3).find(-> { :none }) { it > 5 } }
show(__LINE__) { list(1, 2, 3).find(1) { false } }
show(__LINE__) { [list(1, 2).find_index(2), list(1, 2).find_index { it > 5 }, list(1, 2).find_index] }
show(__LINE__) { [list(1, nil).all?, list.all?, list(1, 2).all?(Integer), list(nil, 1).one?, list(1, 1).one?, list(nil).none?, list("a").any?(/a/)] }
show(__LINE__) { [list(1, 2, 1).count, list(1, 2, 1).count(1), list(1, nil).count(nil), list(1, 2).count(&:even?)] }
show(__LINE__) { [list(1, 2).first, list.first, list(1, 2).first(0), list(1, 2).first(5), list(1, 2).take(1.9)] }
show(__LINE__) { list(1).first(-1) }
show(__LINE__) { list(1).first(nil) }
show(__LINE__) { list(1).first(2**70) }
show(__LINE__) { list(1).take(-1) }
show(__LINE__) { list(1).drop(-1) }
show(__LINE__) { list([1, 2], 3, [[4]]).flat_map { it } }
show(__LINE__) { list([1, 2]).to_h }
show(__LINE__) { list(1).to_h }
show(__LINE__) { list([1]).to_h }
show(__LINE__) { list(1).to_h { it } }
show(__LINE__) { list(1).to_h { [it] } }
show(__LINE__) { list(1, 2).zip([3], [4, 5, 6]) }
show(__LINE__) { list(1, 2).zip(3.., list(4)) }
show(__LINE__) { list(1).zip(1) }
show(__LINE__) { %w[ab cd].each.grep(/(.)b/) { $1 } }
show(__LINE__) { "z" =~ /z/; %w[ab].each.grep(/b/); $~ }
show(__LINE__) { (1..6).grep_v(2..4) { it * 2 } }
show(__LINE__) { list(1, nil, 2).compact }
show(__LINE__) { list(1, 1.0, 1, "a", "a").uniq }
show(__LINE__) { (1..6).partition(&:even?) }
show(__LINE__) { (1..6).group_by { it % 3 } }
show(__LINE__) { [1, 2, 4, 5, 7].chunk_while { |a, b| b == a + 1 }.to_a }
show(__LINE__) { [1, 2, 4, 5, 7].slice_when { |a, b| b > a + 1 }.to_a }
show(__LINE__) { [1].chunk_while }
show(__LINE__) { [1].slice_when }
show(__LINE__) { [1, 2, 3, 4].chunk { it < 3 }.to_a }
show(__LINE__) { [1, 2, 3, 4, 5].chunk { [0, :_alone, :_alone, nil, 1, 1][it] }.to_a }
show(__LINE__) { [1].chunk { :_other }.to_a }
show(__LINE__) { [1, 2].chunk.with_index { |_, i| i }.to_a }
show(__LINE__) { [[1].chunk { }.size, [1].chunk.size, [1].slice_when { }.size] }
show(__LINE__) { (1..6).slice_before(3..4).to_a }
show(__LINE__) { (1..6).slice_after(&:even?).to_a }
show(__LINE__) { [1].slice_before }
show(__LINE__) { [1].slice_before(1) { } }
show(__LINE__) { [1].slice_after }
show(__LINE__) { [1].slice_after(1) { } }
show(__LINE__) { (1..).chunk_while { |_, b| b % 3 != 0 }.first(2) }
show(__LINE__) { h = { a: 1 }; h.each_with_index { h[:b] = 2 } }
show(__LINE__) { a = [1, 2]; def a.each = yield(9); [a.each_with_index.to_a, a.inject(1, :+), a.group_by { it }] }
show(__LINE__) { o = list; def o.each = (yield 1 rescue yield 2); o.map { it == 1 ? raise("x") : it } }
show(__LINE__) { o = list; def o.each = begin; yield 1; yield 2; ensure; $cleaned = true; end; [o.first, $cleaned] }
show(__LINE__) { o = list; def o.each = $answers = [yield(1), yield(2)]; %i[map each_with_index each_entry select].map { o.send(it) { 7 }; $answers } }
show(__LINE__) { %i[map select reject find sort_by min_by group_by flat_map take_while drop_while each_entry filter_map partition].map { (1..3).send(it).size } }
