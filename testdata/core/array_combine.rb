def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Pair; def to_ary = [8, 9]; def inspect = "pair"; end
class Text; def to_str = "str"; def to_s = "s"; end
Key = Struct.new(:n)
ring = [1]; ring << ring
other_ring = [1]; other_ring << other_ring
show { [1, "a", :b, nil, 2.5, [true, {}], 10**20, "é"] }
show { [ring, ring.to_s, ring == other_ring, ring.eql?(other_ring), ring <=> other_ring, ring.hash == [1, ring].hash, ring.flatten(2)] }
show { ring.flatten }
show { ring.join }
show { [[1] == [1.0], [1].eql?([1.0]), [1] == 1, [8, 9] == Pair.new, [[1]].eql?([[1]]), [0.0 / 0] == [1.0], [1, [2]].hash == [1, [2]].hash, [1].hash == [2].hash] }
show { [[1, 2] <=> [1, 3], [1] <=> [1, 0], [1] <=> ["a"], [1] <=> 1, [8] <=> Pair.new, [] <=> [], [[2]] <=> [[1]], [nil] <=> [nil]] }
show { { [1, "a"] => 1, [[1]] => 2, (1..20).to_a => 3 }.values_at([1, "a"], [[1]], (1..20).to_a, [1.0, "a"]) }
show { [[1, [2, [], [nil, :c]], 2.5, Text.new, Pair.new].join("-"), [].join(1), [1, 2].join(nil), [1, 2].join(Text.new), [1, :é].join("→")] }
show { [1, 2].join(1) }
show { [[].join, [1].join, ["a"].join, [1, "é"].join, [].inspect, [1].inspect, ["a"].inspect, { é: 1 }.inspect].map { it.encoding.name } }
show { ["é", "\xff".b].join }
show { [nil, 0, 1, 2, -1].map { [1, [2, [3, [Pair.new]]], []].flatten(it) } }
show { deep = [1]; 5000.times { deep = [deep] }; deep.flatten }
show { shared = [1]; deep = [shared, shared]; 40.times { deep = [deep] }; deep.flatten }
show { [[[1, 2], Pair.new].transpose, [].transpose, [[], []].transpose] }
show { [[1], [1, 2]].transpose }
show { [1].transpose }
show { [[1, 2].zip, [1, 2].zip([3], Pair.new, 5..), [].zip(1..)] }
show { seen = []; [[1, 2].zip([3, 4]) { |a, b| seen << a + b }, [1].zip([2]) { seen << it }, seen] }
show { [1].zip(2) }
[3, 30].each do |n|
  a, b = (1..n).to_a * 2 + [2.0, "x", [1], Key.new(1)], [3, 2, "x", [1], Key.new(1), 99] + (4..n).to_a
  show { [a - b, a & b, b & a, a | b, a.intersect?(b), a.intersect?([1.0]), a.uniq, a.uniq(&:class)] }
  show { [a.difference(b, [1]), a.intersection(b, [2, "x"]), a.union(b, [0]).last(3), a.union == a.uniq, a.intersection == a, a.difference == a] }
end
show { word = +"w"; ([word, "w"].uniq + ([word] * 20 | [])).map { it.equal?(word) } }
show { [1] - 1 }
%i[combination repeated_combination permutation repeated_permutation].each do |name|
  (-1..4).each { |k| show { [[1, 2, 3].send(name, k).map(&:join).join(" "), [1, 2, 3].send(name, k).size, [].send(name, k).to_a, [].send(name, k).size] } }
  show { (1..40).to_a.send(name, 20).size }
  show { a = [1, 2]; seen = []; a.send(name, 2) { seen << it; a.clear }; seen }
end
show { [1, 2, 3, 4].permutation.map(&:join).join(" ") }
show { [[1, 2].product, [1, 2].product([3, 4], Pair.new), [1].product([]), [1].product([2]) { break it }] }
show { a = [1] * 100; a.product(*[a] * 20) }
show { [[].sum, [1, 2].sum, [0.1] * 10 == 1, ([0.1] * 10).sum, [3.0, 1e100, -1e100].sum, [1, 2r, 0.5].sum, [1, 1r / 3].sum, [2**62, 2**62, 2**62].sum] }
show { [[1.0 / 0, 1].sum, [1.0 / 0, -1.0 / 0].sum, [-0.0].sum(-0.0), [-0.0].sum, [1, 2].sum(0.5), [0.1, 0.2, 1i].sum, [1, 2].sum { it * 0.1 }, [1e308, 1e308, -1e308].sum, [1e308, 1e308].sum] }
show { [%w[a b].sum(""), [[1], [2]].sum([]), [].sum(nil)] }
show { ["a"].sum }
show { [1.5, nil].sum }
show do
  shrinking = Class.new { def initialize(list) = @list = list; def to_int = (@list.clear; 2) }
  %i[[] first last take drop pop shift rotate rotate! delete_at slice! sample values_at flatten * max].map { |name| a = [1, 2, 3, 4]; a.send(name, shrinking.new(a)) }
end
