# What comparing generated calls with CRuby's turned up.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+/, "0x")}"
end

def yields(receiver, name, *arguments)
  [].tap { |seen| receiver.send(name, *arguments) { |*given| seen << given; 0 } }
end

class Text
  def initialize(text) = @text = text
  def to_str = @text
end

puts "-- collections"
show { [1].combination("x") }
show { [1].repeated_combination(nil) }
show { [][-1] = 1 }
show { yields(1..5, :minmax) }
show { [[1, 2], [1, 3]].minmax_by(&:first) }
show { [[1, 2], "a"].to_h(&->(a, b) { [b, a] }) }
show { [1, 2].shuffle(random: nil) }
show { [].each.cycle("x").size }
show { yields(1..2, :zip) }
show { (1..2).zip([3], [4], &->(a, b) { p [a, b] }) }
show { (1..2).to_h { nil } }
show { ["é", Class.new { def inspect = "\xE9\"".b }.new] }
show { [{0.0 => 1}[-0.0], [0.0, -0.0].uniq, [0.0].eql?([-0.0]), {[0.0] => 1}[[-0.0]]] }
show { {}.compare_by_identity.tap { it["a"] = 1; it["a"] = 2 }.then { [it, it["a"]] } }
Bag = Class.new(Set)
show { [Bag[2, 3] ^ [1, 3], Bag[2] ^ nil] }

puts "-- enumerators and ranges"
show { Enumerator.produce(&->(x) { x.to_i + 1 }).first(2) }
show { [Enumerator.product([1]).each.class, ([1].each + [2]).each.class] }
show { Enumerator.product(1.., Object.new).size }
show { %w[a b].lazy.with_index(1.5).to_a }
show { [].lazy.with_index("x").to_a }
show { [(1..2).to_s.encoding, (1..2).inspect.encoding, ("a".."b").to_s.encoding] }
show { (0.5..2.5).max(0) }
show { (...0.5).minmax }
show { (..2).last(-1) }
show { [(-1...1), (-6..3)].map { it.bsearch.to_a } }
show { 0.5.step("x") {} }
show { 0.5.step(Time.at(2)).to_a }
show { 1.step(3).each_with_index {} }

puts "-- records"
Pair = Struct.new(:a, :b)
Point = Data.define(:a, :b)
show { [Pair, Point].map { it.new(1, 2).to_h { |*both| both } } }
show { Point.new(0 => 1, 1 => 2) }
show { Point.new(1, 2).deconstruct_keys([0]) }
show { Point.new(Text.new("a") => 1, b: 2) }
show { Pair.new.tap { it.a = it }.then { it.hash == Pair.new(it).hash } }
show { Pair.new.dig("\xFF") }

puts "-- numbers"
show { Complex(-2, 2.0)**5 }
show { [Complex(Complex(3, 0.0), 2), Complex(2, Complex(3, 0.0))] }
show { 7.round(half: :sideways) }
show { Float(Text.new("1")) }
show { Rational(Text.new("1")) }
show { Rational(Class.new(Numeric) { def to_i = 2 }.new, 4) }
show { Rational("1/0\0") }
show { Integer("1", 1, exception: false) }
show { Integer("1", "x", exception: false) }
show { Rational(1, 0, exception: false) }
show { Rational(Float::NAN, exception: false) }
show { [Rational("1/0", exception: false), Rational(:a, 0, exception: false), Complex(1, :a, exception: false)] }
show { Complex(:a, 1, exception: false) }
show { (2**64)[1e20] }

puts "-- text"
show { ["a\\b".count("\\b"), "a\\b".delete("a\\"), "ab".tr("ab", "\\xy")] }
show { ["a".dup.tr!("a", "a"), "b".dup.tr!("a", "a")] }
show { "ab".tr("a", "xz-a") }
show { "ab".start_with?(/a\Kb/) }
show { ["abc".partition("b".b)[1], "abc".rpartition("b".b)[1], "abc"["b".b], +"abc".dup.slice!("b".b)].map(&:encoding) }
show { "abc".gsub("b".b).map(&:encoding) }
show { "abc".gsub("\xFF", "") }
show { "a".sub("a", Class.new(Hash) { def [](_) = "x" }.new("default")) }
show { "a".dup.scrub!("x") { "y" } }
show { "a".dup.setbyte(1, nil) }
show { "é".encode("ISO-8859-1", nil).bytes }
show { "a".encode("a\0") }
show { "a".dup.force_encoding("a\0") }
show { "a".encode("US-ASCII").then { it.unicode_normalize.equal?(it) } }
show { /a/.source.frozen? }
show { Regexp.new("é\n") }
show { Regexp.new("é", Regexp::NOENCODING) }
show { Regexp.new("\\u00e9", Regexp::NOENCODING) }
show { /a/.match(nil, "x") }
show { "a\xFF".match?(/a/, 3) }
show { "a".match(/a/)[-1.5] }
show { "a".match(/a/).begin("a\0") }
show { [1].pack("é") }
show { ["-0x.p1".to_f, "a".tr("", "z-a"), "a".freeze.lines(nil)[0].frozen?] }
show { [[65, 66].pack("UC").encoding, "#\0\0\0\0\n".unpack1("u").bytes] }
show { "42".dup.bytesplice(6..6, 1) }
show { [(..2).last(2), (2**64) * Complex(1/2r, -3), Time.new("-024").year, Time.at(0, in: -30).strftime("%_-z")] }
show { 1[nil..nil] }
show { {1 => 2, 1.0 => 4}.assoc(1.0) }
show { "a"[/a/, "a\0"] }
show { [Regexp.new("/\\é"), Complex(Complex(-2.5, 0r))] }
show { Regexp.new("\\p{Lu}", Regexp::NOENCODING) }
show { "é".b.scan("\xE3\x81") }
show { "é".chomp("café".b) }
show { [{"a" => 1}.assoc("a".dup)[0].frozen?, Integer("010", -99), Comparable.name.encoding] }
show { [].zip(Class.new { def to_ary = 1 }.new) }
show { Rational("1\0") }
show { [].pack("\n.") }
show { "a".freeze.sub!("a") }
show { "a".freeze.scrub!("x") {} }
show { "\xFF".tr("", "a") }
show { Time.at(7_466_678_913).to_f }

puts "-- wide text"
wide = "1".encode("UTF-16LE")
%i[Integer Float Rational Complex format].each { |name| show { send(name, wide) } }
show { wide =~ /1/ }
show { Regexp.union(wide, "a") }
show { Time.new(wide) }
show { [200.chr("UTF-16LE"), 0x10000.chr("UTF-16BE")].map(&:bytes) }
show { 0xD800.chr("UTF-16LE") }

puts "-- warnings"
$stderr = Class.new { def write(*texts) = puts(texts.join[/warning: .*/]) }.new
[[1], 1..2].product(%i[count find_index any? all? none? one?]) { |receiver, name| receiver.send(name, 1) {} }
[1].rindex(1) {}
{a: 1}.any?(1) {}
[].any?(1) {}
[].fetch(1, 2) {}
{}.fetch(1, 2) {}
Array.new(1, 2) {}
[1].to_set(Set)
Set[1].to_set(Set)
2.times { Struct.new("Again", :a) }
$stderr = STDERR
