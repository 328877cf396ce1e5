def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def after(a = [0, 1, 2, 3]) = show { [yield(a), a] }
class Pair; def to_ary = [8, 9]; end
[-6, -5, -4, -1, 0, 2, 4, 6].each do |i|
  after { |a| a[i] = :x }
  after { |a| a.insert(i, :x, :y).size }
  after { |a| a.delete_at(i) }
  after { |a| a.fill(:x, i).size }
  after { |a| a.rotate!(i) == [0, 1, 2, 3].rotate(i) }
  [-1, 0, 2, 9].each do |n|
    show { [[], :x, [7, 8, 9]].map { |v| a = [0, 1, 2, 3]; a[i, n] = v; a } }
    show { [[], :x, [7, 8, 9]].map { |v| a = [0, 1, 2, 3]; a[i..n] = v; a } }
    after { |a| [a.dup.slice!(i..n), a.slice!(i, n)] }
    show { [[0, 1, 2, 3].fill(i, n) { -it }, [0, 1, 2, 3].fill(:x, i...n)] }
  end
end
after { |a| a[1, 1] = a }
after { |a| a[0, 0] = a }
after { |a| (a[1..] = Pair.new).class }
after { |a| a[2**62] = 1 }
after { |a| a[2**62, 0] = 1 }
after { |a| a[2**62..] = 1 }
after { |a| a[1, 2**62] = 1 }
after { |a| a[nil] = 1 }
after { |a| a.insert(2**62, 1) }
after { |a| a.insert(-9) }
after { |a| a.insert }
after { |a| a.fill }
after { |a| a.fill(1, 2, 3) {} }
after { |a| a.fill(1, 1, 2**62) }
after { |a| a.fill(:x, nil, 2) }
after { |a| a.fill(:x, 1..2, 1) }
after { |a| [a.pop, a.shift, a.pop(0), a.shift(1), a.pop(9), a.pop, a.shift, a.shift(1)] }
after { |a| a.pop(-1) }
after { |a| a.push.push(4, 5).unshift.unshift(-2, -1) << 6 }
after { |a| a.concat(a, a, Pair.new).concat.size }
after { |a| a.concat(1) }
after { |a| a.replace(a).replace(Pair.new) }
after { |a| a.clear.push(1) }
after([1, 2.0, 2, 3]) { |a| [a.delete(2), a.delete(7), a.delete(7) { [it] }] }
after([nil, 1, nil]) { |a| [a.compact, a.compact!.size, a.compact!] }
after { |a| [a.select! { true }, a.reject! { false }, a.keep_if { true }.size, a.delete_if(&:odd?).size, a.select!(&:zero?)] }
after { |a| a.reject! { |x| break if x == 2; x == 0 } }
after { |a| a.select! { |x| raise "stop" if x == 2; x == 1 } rescue a.size }
after { |a| a.delete_if { a.pop; true } }
after { |a| a.map! { |x| a.pop; x * 2 } }
after { |a| a.each { |x| a << 9 if x < 2 }.size }
after { |a| seen = []; a.reverse_each { seen << it; a.pop(2) }; seen }
after { |a| a.fill { a.clear; 1 } }
after { |a| a.map! { a.freeze } }
after { |a| a.sort! { |x, y| y <=> x }.reverse!.sort_by! { -it }.size }
after([1, 1, [2]]) { |a| [a.uniq!.size, a.uniq!, a.flatten!(0), a.flatten!.size, a.flatten!] }
after { |a| 50.times { |i| a.push(i).unshift(-i); a.rotate!(i % 3 - 1); a.shift if i.odd?; a.pop if i % 4 > 0 } }
frozen = [1].freeze
{ push: [], pop: [], shift: [], unshift: [], concat: [], insert: [0], clear: [], compact!: [], delete: [1], delete_at: [0], fill: [1],
  flatten!: [], map!: [], reject!: [], select!: [], replace: [[]], reverse!: [], rotate!: [], shuffle!: [], slice!: [5], sort!: [],
  sort_by!: [], uniq!: [], "[]=": [0, 1] }.each { |name, args| show { frozen.send(name, *args) { 1 } } }
show { [frozen.delete(2), frozen.delete_at(2)] }
