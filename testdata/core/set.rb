def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def after(s = Set[1, 2, 3]) = show { [yield(s), s] }
class Tags < Set; def add(tag) = super(tag.to_s); end
class Bag < Set::CoreSet; end
s = Set[1, 2, 3].freeze
show { [Set[], Set.new, Set.new(nil), Set.new([1, 1, 2]), Set.new(1..3) { it % 2 }, Set.new({ a: 1 }), Set["a", [1], Set[:b]].to_s, Bag[1], Tags[1], Tags.new([2]).merge([3]), Tags[1] | [4]] }
show { [[1, 1].to_set, (1..2).to_set, { a: 1 }.to_set, [1].to_set { -it }, s.to_set.equal?(s), Bag[1].to_set, %w[a b].each_with_index.to_set, s.to_a, s.join("-")] }
show { (1..).to_set }
show { Set.new(1) }
show { r = Set[1]; r << r }
show { [s.size, s.empty?, s.include?(1), s.include?(1.0), s === 2, Set["a"].first.frozen?, s.each.size, s.map { it * 2 }, s.min, s.sort] }
[Set[], Set[3, 2], Set[3, 2, 1], Set[4, 3, 2, 1], Set[9]].each do |o|
  show { [s | o, s & o, s - o, s ^ o, s & o.to_a, s - o.to_a, s ^ (o.to_a * 2), s.intersect?(o), s.disjoint?(o.to_a)] }
  show { [s == o, s.eql?(o), s.hash == o.hash, s <= o, s < o, s >= o, s > o, s <=> o] }
end
%i[| & - ^ <= intersect? merge subtract replace <=> ==].each { |name| after { it.send(name, 1) } }
show { b = Bag[1]; [b | [2], b & [1], b ^ [2], b - [2], b.flatten, b.classify { 1 }, b.divide { 1 }, b.dup, b == Set[1]] }
show { [Set[Set[1]].include?(Set[1]), { s => 1 }[Set[3, 2, 1]], Set[1] == Set[1].compare_by_identity] }
after { [it.add?(1), it.add?(4).size, it.delete?(9), it.delete?(1).size, it.delete(9).size, (it << 5).size] }
after { it.merge([4], 5..6, Set[7]).subtract([1, 7]).size }
after { it.merge([1], a: 1) }
after { it.subtract(it).size }
after { it.replace([7]).replace(Set[8]).size }
after { it.dup.clear }
after { |t| [t.select! { 1 }, t.reject! {}, t.keep_if { 1 }.size, t.delete_if(&:even?).size, t.map! { it / 9 }.size] }
[-> { it << 1 }, -> { it << 9 }, -> { it.merge([9]) }, -> { it.reset }, -> { it.replace([]) }, -> { it.delete(2) }, -> { it.compare_by_identity }].each { |change| after { |t| t.each { change.(t) }.size } }
after(Set[1, Set[2, Set[3]], [4]]) { [it.flatten, it.flatten!.size, it.flatten!] }
show { r = Set[]; (r << r).flatten }
show { [s.classify(&:odd?), s.divide(&:odd?), Set[1, 3, 4, 6, 9, 11, 10].divide { |a, b| (a - b).abs == 1 }, s.divide { |a, b| a < b }, s.divide { |a, b| a % 3 + 1 == b }] }
show { key = [1]; t = Set[key, [2]]; key[0] = 2; t.reset }
show { t = Set.new.compare_by_identity << "a".dup << "a".dup; [t, t.include?("a"), t.dup.compare_by_identity?, (t | []).compare_by_identity?, (t & t).size, t.map! { it }.size] }
{ add: [1], add?: [1], delete: [9], clear: [], merge: [[]], subtract: [[]], replace: [[]], select!: [], map!: [], reset: [] }.each { |name, args| show { s.send(name, *args) { 1 } } }
show { case 2 when s then :member end }
