def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def changed(text, *call)
  copy = text.dup
  show { [copy.send(*call), copy] }
end

["", "hello", "héllo ✓"].each do |s|
  [0, 4, 5, -1, -9, 1..-2, 5.., ..1, 6..7, -9..1, 3...1, "l", /l+/].each do |at|
    show { s[at] }
    changed(s, :slice!, at)
    changed(s, :[]=, at, "ü")
  end
  [[1, 2], [5, 1], [-2, 9], [1, -1], [/(l)(x)?/, 1], [/(l)(x)?/, 2], [/(l)/, 3], [/(?<a>o)/, "a"]].each do |at|
    show { s[*at] }
    changed(s, :[]=, *at, "ü")
  end
  [0, 2, -1, -3, 9].each do |at|
    changed(s, :insert, at, "_")
    %i[index rindex byteindex byterindex].each { |name| show { ["l", "", /l/].map { s.send(name, _1, at) } } }
  end
  show { ["l", /l+/, "x"].map { [s.partition(_1), s.rpartition(_1)] } }
end

["a,b,,c,,", " a  b\tc ", "é,ü"].each do |s|
  [nil, ",", "", //, /(,)/, /\s*/, /(?=b)/].each { |by| show { [0, -1, 2].map { s.split(by, _1) } } }
end
["a\r\n\r\n\r\nb\n\nc\r", "\n\n\na\n"].each do |s|
  ["\n", "", "a", nil].each { |by| show { [s.lines(by), s.lines(by, chomp: true), s.chomp(by)] } }
end
show { ["\0 a \0".strip, "xxaxx".strip("x"), "abcba".lstrip("a-b"), "é✓é".rstrip("^✓"), "a\r\n".chop, "é".center(6, "ü12")] }
[%w[a-y b-z], %w[^l *], ["lo", ""], %w[é-ü 1], %w[\\- _], %w[z-a x]].each do |from, to|
  show { ["héllo-".tr(from, to), "héllo-".tr_s(from, to), "héllo-".count(from), "héllo-".squeeze(from)] }
end
show { %w[az Zz a9 1.9.9 a-9 9-z *** <<zz>> ん Ρ].map(&:succ) }
[%w[a e], %w[08 11], %w[9 011], %w[az bc], %w[25 5], %w[b aa]].each { |a, b| show { a.upto(b).to_a } }
show { ["ǅß İıﬁ ΑΣ"].flat_map { [_1.upcase, _1.downcase, _1.capitalize, _1.swapcase, _1.downcase(:fold), _1.upcase(:ascii)] } }
show { ["Iİ".downcase(:turkic), "ß".casecmp?("SS"), "a".casecmp("B"), "a".casecmp(1)] }
show { "\0\e\#{#a\x7F\u0080\u2028\u{1FAE9}\xFF".then { [_1, _1.dump] } }
show { "é\n\u{1F600}".dump.undump }
show { ["a b", "a=", "@a", "@1", "$-w", "$01", "[]=", "&&", "é", "9a", ""].map(&:to_sym) }
show { "e\u0301👨‍👩‍👧🇫🇷\r\n".grapheme_clusters.map(&:size) }

# Conversions, subclasses and frozen receivers.
class Text < String; end
word = Object.new
def word.to_str = "l"
two = Object.new
def two.to_int = 2
show { ["hello".index(word, two), "hello".delete(word), "hello"[two, two], "a" * two, "a" + word, "hello".split(word, two)] }
show { Text.new("ab").then { [_1.dup, +_1, -_1, _1.upcase, _1[0], _1 * 1, _1.to_s, _1.b, _1.succ, _1.encode("UTF-8"), _1.scrub].map(&:class) } }
%i[strip! chomp! chop! upcase! squeeze! succ! reverse! clear encode! unicode_normalize!].each { |name| show { "".freeze.send(name) } }
show { [(-"ab".dup).equal?(-"ab".dup), :a.name.equal?(:a.name), :a.name.frozen?, String.new.encoding, String.new("a", capacity: 9).encoding] }
show { (+"ab").then { _1.concat(_1, 33, _1) } }
show { ["é".each_char.size, "é".each_byte.size, "é".each_line.size, "e\u0301".each_grapheme_cluster.size, "a".upto("b").size] }
show { ["abc".each_char { break _1 }, "a b".split { break _1 }, "a\nb".each_line { break _1 }, "a".upto("z") { break _1 }] }
show { "hello".then { _1[/l(l)/]; $~ } }

# A block or a conversion that changes the string under the method.
s = +"a b\nc"
seen = []
s.each_char { seen << _1; s.clear }
s << "a b\nc"
s.each_line { seen << _1; s.replace("") }
s << "abc"
s.each_byte { seen << _1; s.chop! }
p seen
s = "é" * 200
shrink = Object.new
shrink.define_singleton_method(:to_int) { s.replace("ab"); 150 }
p s[shrink, 2]

# Bytes that were handed out never change afterwards.
s = +""
100.times { s << "ab" }
copy, piece, table = s.dup, s[0, 150], { s => 1 }
s.chop!
s << "X"
s.setbyte(0, 65)
p copy == "ab" * 100, piece == "ab" * 75, table.keys == [copy], s[0, 2] + s[-2, 2]
