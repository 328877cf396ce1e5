def show(line)
  puts "#{line}: #{yield.inspect}".gsub(/0x\h+/, "0x")
rescue StandardError => e
  puts "#{line}: #{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end

def mixed = Enumerator.new { |y| y.yield; y.yield 1; y.yield 1, 2; y.yield nil; y.yield [1, 2]; :done }
def naturals = Enumerator.produce(1) { it + 1 }

class Echo
  def each(*args, **options) = yield(args, options)
  def rewind = $rewound = true
  def inspect = "echo"
end

show(__LINE__) { e = [1, 2].each; [e.next, e.peek, e.next, (e.next rescue [$!.message, $!.result]), e.rewind.next] }
show(__LINE__) { e = (1...3).each; [e.next, e.next, (e.peek rescue $!.result)] }
show(__LINE__) { a = [1]; e = a.each; e.next; a << 2; e.next }
show(__LINE__) { e = mixed; Array.new(5) { e.next } }
show(__LINE__) { e = mixed; Array.new(5) { [e.peek_values, e.next_values] } }
show(__LINE__) { e = mixed; loop { e.next } }
show(__LINE__) { e = { a: 1 }.each; [e.peek_values, e.next] }
show(__LINE__) { e = [1, 2].map; e.next; e.feed(:a); e.next; e.feed(:b); loop { e.next } }
show(__LINE__) { e = [1, 2].map; e.feed(:a); e.next; e.next; loop { e.next } }
show(__LINE__) { e = [1].each; e.feed(1); e.feed(2) }
show(__LINE__) { n = 0; e = Enumerator.new { |y| y << (n += 1); raise "broke" }; [e.next, (e.next rescue $!.message), e.next] }
show(__LINE__) { e = Enumerator.new { |y| y << e.next }; e.next rescue $!.class }
show(__LINE__) { e = [1, 2].each; e.next; e.dup }
show(__LINE__) { e = [1, 2].each; [e.dup.next, e.next] }
show(__LINE__) { [1].each.freeze.next }
show(__LINE__) { [1].each.freeze.rewind }
show(__LINE__) { e = Echo.new.to_enum; e.rewind; $rewound }
show(__LINE__) { e = naturals; e.next; e.next; e.rewind; e.next }
show(__LINE__) { [Echo.new.to_enum(:each, 1, a: 2), Echo.new.to_enum(:each, 1, a: 2).to_a, Echo.new.to_enum(:each, { a: 2 }).to_a, Echo.new.to_enum(:each, {}), Echo.new.to_enum(:each, { 1 => 2 })] }
show(__LINE__) { e = Echo.new.to_enum(:each, 1); [e.each(2), e.each(2) { |a| a }, e.each.equal?(e)] }
show(__LINE__) { [Echo.new.to_enum.size, Echo.new.to_enum(:each, 4) { it * 2 }.size, Echo.new.enum_for("each").first] }
show(__LINE__) { Echo.new.to_enum(1) }
show(__LINE__) { Echo.new.to_enum(:absent).to_a }
show(__LINE__) { [Enumerator.new(3) { }.size, Enumerator.new(-> { 4 }) { }.size, Enumerator.new(Float::INFINITY) { }.size, Enumerator.new { }.size, Enumerator.new(2.5) { }.size] }
show(__LINE__) { Enumerator.new("a") { } }
show(__LINE__) { Enumerator.new }
show(__LINE__) { [Enumerator.new { }, Enumerator.allocate, Enumerator::Lazy.allocate, Enumerator::Chain.allocate, Enumerator::Product.allocate] }
show(__LINE__) { Enumerator.allocate.next }
show(__LINE__) { Enumerator.allocate.size }
show(__LINE__) { a = []; e = a.each; a << e; e }
show(__LINE__) { Enumerator.new { |y, *args| y << args }.each(1, 2).to_a }
show(__LINE__) { Enumerator.new { |y| y << 1 << 2; [3, 4].each(&y) }.to_a }
show(__LINE__) { r = nil; Enumerator.new { |y| r = y.yield(1) }.each { :back }; r }
show(__LINE__) { Enumerator::Yielder.new { |*a| a }.yield(1, 2) }
show(__LINE__) { Enumerator::Yielder.new }
show(__LINE__) { Enumerator::Generator.new { |y, a| y << a; :end }.each(5) { } }
show(__LINE__) { Enumerator::Generator.new }
show(__LINE__) { [%w[a b].each.with_index(1).to_a, %w[a b].map.with_index(1) { |s, i| s * i }, %w[a b].select.with_index { |_, i| i > 0 }, %w[a].each.with_index(nil).to_a, %w[a b].each.with_index(2**63 - 1).to_a] }
show(__LINE__) { %w[a].each.with_index("a") { } }
show(__LINE__) { [%w[a b].each_with_index.map { |s, i| [i, s] }, %w[a b].each_with_index.to_h, %w[a b].each.each_with_index { }, { a: 1 }.map.with_index { |(k, v), i| [k, v, i] }] }
show(__LINE__) { [mixed.with_index.to_a, mixed.with_object(0).to_a, mixed.with_index { }, [1].each.with_object([]) { |v, m| m << v }, [1, 2].each.with_index.size] }
show(__LINE__) { [1, 2, 3].each.with_index { |v, i| break v if i == 1 } }
show(__LINE__) { [1, 2].each_with_index.with_index.to_a }
show(__LINE__) { [naturals.take(3), naturals.size, Enumerator.produce { (it || 0) + 2 }.take(2), Enumerator.produce([0, 1]) { |a, b| [b, a + b] }.take(5).map(&:first)] }
show(__LINE__) { Enumerator.produce(1) { it < 3 ? it + 1 : raise(StopIteration) }.to_a }
show(__LINE__) { Enumerator.produce(1) { raise StopIteration }.each { } }
show(__LINE__) { naturals.each { raise StopIteration } }
show(__LINE__) { Enumerator.produce(1, 2) { } }
show(__LINE__) { [Enumerator.produce(1, size: -> { 7 }) { }.size, Enumerator.produce(size: nil) { }.size] }
show(__LINE__) { c = [1].each + [2, 3]; [c, c.size, c.to_a, c.respond_to?(:next), (c + [4]).to_a, c.with_index.to_a, c.each { }] }
show(__LINE__) { [[1].chain.to_a, [1].chain(1..).size, [1].chain(mixed).size, Enumerator::Chain.new.size, (1..2).chain([3]).first(3), [1].chain([2].lazy).class, ([1].lazy + [2]).class, [1].lazy.chain([2])] }
show(__LINE__) { $rewound = false; c = Enumerator::Chain.new(Echo.new); c.rewind; before = $rewound; c.each { }; c.rewind; [before, $rewound] }
show(__LINE__) { e = Enumerator.product([1, 2], 3..4); [e, e.size, e.to_a, e.rewind.class] }
show(__LINE__) { [Enumerator.product.to_a, Enumerator.product.size, Enumerator.product(1.., [1]).size, Enumerator.product(1.., []).size, Enumerator.product(mixed).size, Enumerator.product([1]) { }, Enumerator.product(1.., [1, 2]).first(3)] }
show(__LINE__) { Enumerator.product([1], a: 1) }
show(__LINE__) { Enumerator.product(1).to_a }
show(__LINE__) { naturals.lazy.map { it * 2 }.select { it % 3 == 0 }.reject(&:odd?).first(2) }
show(__LINE__) { naturals.lazy.filter_map { it * 2 if it.odd? }.drop(1).take(2).to_a }
show(__LINE__) { naturals.lazy.drop_while { it < 3 }.take_while { it < 6 }.force }
show(__LINE__) { naturals.lazy.flat_map { [it, [it]] }.first(3) }
show(__LINE__) { naturals.lazy.flat_map { (it..).lazy.take(2) }.first(5) }
show(__LINE__) { (1..2).lazy.flat_map { { a: it } }.to_a + (1..2).lazy.flat_map { 1..it }.to_a }
show(__LINE__) { naturals.lazy.zip(%w[a], naturals).first(2) + naturals.lazy.zip([5]).first(2) }
show(__LINE__) { naturals.lazy.zip(1) }
show(__LINE__) { naturals.lazy.uniq { it % 3 }.first(3) }
show(__LINE__) { l = [1, 1, nil].lazy.uniq.compact; [l.to_a, l.to_a] }
show(__LINE__) { %w[ab cb].lazy.grep(/(.)b/) { $1 }.to_a }
show(__LINE__) { %w[ab cb].lazy.grep(/(.)b/).map { $1 }.to_a }
show(__LINE__) { naturals.lazy.grep_v(2..3).first(2) }
show(__LINE__) { [naturals.lazy.with_index.first(2), naturals.lazy.with_index(5).map { |v, i| v * i }.first(2), naturals.lazy.each_with_index.first(2), naturals.lazy.with_index { }.first(2), naturals.lazy.each_with_index.class] }
show(__LINE__) { seen = []; r = (1..3).lazy.each_with_index { |v, i| seen << i }; [r, seen] }
show(__LINE__) { seen = []; (1..9).lazy.map { seen << it; it }.take(2).to_a; (1..9).lazy.map { seen << it }.take(0).to_a; seen }
show(__LINE__) { l = (1..9).lazy; [l.size, l.map { }.size, l.select { }.size, l.take(3).size, l.take(30).size, l.drop(3).size, l.drop(30).size, l.zip([]).size, l.with_index.size, l.eager.size, (1..).lazy.take(2).size, (1..).lazy.drop(2).size, l.uniq.size] }
show(__LINE__) { %i[map select reject filter_map flat_map take_while drop_while].map { (1..2).lazy.send(it) rescue $!.message } }
show(__LINE__) { (1..2).lazy.take(-1) }
show(__LINE__) { (1..2).lazy.drop(-1) }
show(__LINE__) { [naturals.lazy.each_slice(2).first(2), naturals.lazy.each_cons(2).map(&:sum).first(2), naturals.lazy.chunk(&:even?).first(2), naturals.lazy.slice_when { _2 % 3 == 0 }.map(&:size).first(2), naturals.lazy.slice_before(&:even?).class] }
show(__LINE__) { [(1..3).lazy.eager.map { it }, (1..3).lazy.map { it }.eager.class, (1..3).lazy.to_enum(:map).each { it * 2 }, (1..4).lazy.to_enum(:each_slice, 2).to_a, (1..3).lazy.to_enum(:select).with_index.to_a] }
show(__LINE__) { [(1..3).lazy.map { it }.each { }, (1..3).lazy.each { }, (1..3).lazy.take(2).each { }, (1..3).lazy.map { it }.include?(2), (1..3).lazy.sum, (1..3).lazy.first, (1..3).lazy.lazy] }
show(__LINE__) { l = naturals.lazy.map { it * 2 }; [l.next, l.peek, l.next, l.rewind.next] }
show(__LINE__) { Enumerator::Lazy.new(1..) { |y, v| y << v << v if v.odd? }.first(3) }
show(__LINE__) { Enumerator::Lazy.new([1], 7) { }.size }
show(__LINE__) { Enumerator::Lazy.new([1]) }
show(__LINE__) { (1..3).lazy.map { it }.each_with_object([]) { |v, m| m << v } }
show(__LINE__) { (1..3).lazy.map { it }.each { break it } }
show(__LINE__) { (1..3).lazy.zip(4..6) { } }
show(__LINE__) { [loop.size, 3.times.map { it }, "ab".each_char.with_index.to_a, 1.upto(3).each_slice(2).size] }
