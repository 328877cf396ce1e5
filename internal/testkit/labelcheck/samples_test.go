package labelcheck

import "strings"

// fixtures defines the classes that the samples use.
const fixtures = `
class Bag
  include Enumerable
  include Comparable
  def initialize(*items) = @items = items
  def each(&block) = @items.each(&block)
  def <=>(other) = 0
  def inspect = "bag"
end
class Feed < Bag
  def each = @items.each { |item| $fed = [$fed]; yield item }
end
class Plain
  LIMIT = 1
  @@count = 0
  def initialize(a = 1) = @a = a
  def a(x = 1) = @a
  def abc = 2
end
class Text < String; end
class Other < String; end
class Amount < Numeric
  def initialize(n) = @n = n
  def to_i = @n.to_i
  def to_f = @n.to_f
  def coerce(other) = [other, @n]
  def <=>(other) = @n <=> other
end
class Duck
  def initialize(v) = @v = v
  %i[to_str to_int to_ary to_hash to_s to_path].each { |name| define_method(name) { @v } }
end
module Mixin; end
Pair = Struct.new(:a, :abc)
Point = Data.define(:a, :abc)
`

// A family is values that can stand in for one another, one Ruby expression to
// a line. $hole is where an element goes.
type family struct {
	library string
	weight  int // how often an argument is drawn from it
	members []string
}

func familyOf(library string, weight int, members string) family {
	return family{library, weight, strings.Split(members, " ¦ ")}
}

// elements fill a $hole, and are what a block answers.
var elements = []family{
	familyOf("", 1, `0 ¦ 1 ¦ 2 ¦ -1 ¦ 97`),
	familyOf("", 1, `"a" ¦ "abc" ¦ "" ¦ "b"`),
	familyOf("", 1, `nil ¦ true ¦ false ¦ :a ¦ 1 ¦ 1.5`),
	familyOf("", 1, `[] ¦ [1] ¦ [1, 2] ¦ ["a", 3] ¦ {a: 1}`),
}

// families are receivers and arguments. A class that has none here gets
// whatever its new or allocate makes.
var families = []family{
	familyOf("", 14, `0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ -2 ¦ 10 ¦ 16`),
	familyOf("", 1, `2**70 ¦ -2**65 ¦ 2**62 ¦ 7`),
	familyOf("", 2, `0.0 ¦ 1.5 ¦ -2.25 ¦ 3.0 ¦ Float::NAN ¦ Float::INFINITY`),
	familyOf("", 12, `"" ¦ "a" ¦ "b" ¦ "abc" ¦ "ABC" ¦ " a b\n" ¦ "a,b\n1,2\n" ¦ "12" ¦ "é" ¦ "\xff" ¦ "\xff".b ¦ "abc".freeze ¦ Text.new("abc")`),
	familyOf("", 3, `"%s" ¦ "%d-%s" ¦ "C*" ¦ "a2" ¦ "%Y" ¦ "2020-03-04" ¦ "[1,2]" ¦ '{"a":1}' ¦ '"a"' ¦ "null" ¦ "a-c" ¦ "\\0\\0" ¦ "UTF-8" ¦ "BINARY" ¦ "1.5" ¦ "YWJj"`),
	familyOf("", 3, `"one.txt" ¦ "two.txt" ¦ "new.txt" ¦ "dir" ¦ "empty" ¦ "dir/in.txt" ¦ "*" ¦ "w" ¦ "r+" ¦ "tool"`),
	familyOf("", 4, `:a ¦ :abc ¦ :@a ¦ :@b ¦ :LIMIT ¦ :Fresh ¦ :@@count ¦ :+ ¦ :size ¦ :to_s`),
	familyOf("", 3, `nil ¦ true ¦ false`),
	familyOf("", 8, `[] ¦ [$hole] ¦ [1, $hole, 2] ¦ [2, 1, 1, $hole] ¦ ["b", $hole, "a"] ¦ [[1, $hole], [2, 3]] ¦ [[$hole, 1], ["a", 2]] ¦ [nil, $hole] ¦ [1, 2].freeze`),
	familyOf("", 5, `{} ¦ {a: $hole} ¦ {a: 1, abc: $hole} ¦ {"a" => $hole, 1 => 2} ¦ {$hole => 1, 2 => 1} ¦ Hash.new($hole) ¦ Hash.new { |h, k| h[k] = 1 } ¦ {"a" => 1}.compare_by_identity`),
	familyOf("", 3, `0..1 ¦ 1...3 ¦ 1..-1 ¦ (1..) ¦ (..2) ¦ "a".."c" ¦ 0.5..2.5 ¦ 0..$hole ¦ $hole..3`),
	familyOf("", 3, `/a/ ¦ /(b)(c)?/ ¦ /(?<a>\w)/ ¦ /z/i ¦ //`),
	familyOf("", 1, `/(?<a>b)(?<abc>c)?/.match("abc") ¦ /(a)/.match("ba") ¦ /(.)/.match($hole)`),
	familyOf("", 1, `Rational(1, 2) ¦ Rational(-7, 3) ¦ Rational(2, 1)`),
	familyOf("", 1, `Complex(1, 2) ¦ Complex(3, 0) ¦ Complex($hole, 1)`),
	familyOf("", 1, `Amount.new(1) ¦ Amount.new(-2.5) ¦ Amount.new($hole)`),
	familyOf("", 1, `Set[] ¦ Set[1, 2] ¦ Set[1, $hole] ¦ Set["a", [2]]`),
	familyOf("", 1, `Bag.new ¦ Bag.new(2, $hole, 1) ¦ Bag.new([1, $hole], [2, 3]) ¦ Bag.new("a", $hole) ¦ Feed.new(0, $hole, 1, 2) ¦ Feed.new($hole, "a", nil)`),
	familyOf("", 1, `Plain.new ¦ Plain.new($hole) ¦ Object.new ¦ Plain.new.freeze ¦ self`),
	familyOf("", 3, `Duck.new($hole) ¦ Duck.new(1) ¦ Duck.new("a")`),
	familyOf("", 1, `Pair.new(1, $hole) ¦ Pair.new($hole, "a") ¦ Pair.new`),
	familyOf("", 1, `Point.new(1, $hole) ¦ Point.new($hole, "a")`),
	familyOf("", 2, `Plain ¦ Bag ¦ Text ¦ Other ¦ Pair ¦ Point ¦ Integer ¦ String ¦ ArgumentError ¦ Class.new`),
	familyOf("", 1, `Mixin ¦ Module.new ¦ Comparable`),
	familyOf("", 1, `proc { |a, b| a } ¦ ->(a) { 1 } ¦ :to_s.to_proc ¦ :size.to_proc ¦ 1.method(:+).to_proc`),
	familyOf("", 1, `Plain.new.method(:a) ¦ 1.method(:+) ¦ [$hole].method(:push)`),
	familyOf("", 1, `Plain.instance_method(:a) ¦ Kernel.instance_method(:to_s)`),
	familyOf("", 1, `[1, $hole, 2].each ¦ [$hole].map ¦ [].each ¦ 3.times ¦ Feed.new(0, $hole, 1, 2).to_enum ¦ Enumerator.new { |y| y << 1 << $hole } ¦ [1].each + [$hole] ¦ Enumerator.product([1], [$hole, 2])`),
	familyOf("", 1, `[1, $hole, 2].lazy ¦ (1..3).lazy.map(&:succ) ¦ [[$hole]].lazy ¦ Feed.new(0, $hole, 1, 2).lazy`),
	familyOf("", 1, `1.step(7, 2) ¦ (0..$hole).step(1) ¦ 1.0.step(2.0, 0.5)`),
	familyOf("", 1, `RuntimeError.new($hole) ¦ KeyError.new("a", key: $hole, receiver: 1) ¦ NoMethodError.new("a", :abc) ¦ SystemExit.new(2) ¦ `+
		`Errno::ENOENT.new ¦ StopIteration.new ¦ FrozenError.new("a") ¦ (raise "a" rescue $!)`),
	familyOf("", 1, `Random.new(1) ¦ Random.new(2)`),
	familyOf("", 1, `Encoding::UTF_8 ¦ Encoding::BINARY ¦ Encoding::US_ASCII`),
	familyOf("", 1, `Time.utc(2020, 1, 2) ¦ Time.at(1e9, in: "+02:00") ¦ Time.utc(2000 + $hole)`),
	familyOf("", 0, `Thread.current ¦ Thread.new { $hole }.join ¦ Thread.new { sleep }`),
	familyOf("", 0, `Fiber.new { Fiber.yield $hole } ¦ Fiber.new { Fiber.yield; $hole }.tap(&:resume)`),
	familyOf("", 0, `SizedQueue.new(2) << $hole`),
	familyOf("", 0, `ConditionVariable.new`),
	familyOf("", 0, `Monitor.new.tap(&:enter).new_cond`),
	familyOf("", 0, `caller_locations(0)[0]`),
	familyOf("", 0, `ENV`),
	familyOf("", 0, `ARGF`),
	familyOf("", 0, `system("tool") && $? ¦ system("tool", "fail") || $?`),
	familyOf("", 0, `Class.new { def pretty_print(q) = $printer = q }.new.pretty_inspect && $printer`),
	familyOf("", 1, `File.open("one.txt", "r+") ¦ File.open("two.txt", "r+") ¦ File.open("new.txt", "w+") ¦ $stdout ¦ $stdin`),
	familyOf("", 0, `File.stat("one.txt") ¦ File.stat("dir")`),
	familyOf("", 0, `Dir.new("dir") ¦ Dir.new(".")`),
	familyOf("", 1, `Pathname("one.txt") ¦ Pathname("dir") ¦ Pathname("new.txt") ¦ Pathname("/a/../b.rb") ¦ Pathname($hole)`),
	familyOf("stringio", 4, `StringIO.new ¦ StringIO.new("a\nb\n") ¦ StringIO.new("é,1") ¦ StringIO.new($hole)`),
	familyOf("tempfile", 2, `Tempfile.new ¦ Tempfile.new("a")`),
	familyOf("strscan", 4, `StringScanner.new("abc a") ¦ StringScanner.new("12").tap { _1.scan(/(\d)/) } ¦ StringScanner.new($hole)`),
	familyOf("bigdecimal", 12, `BigDecimal("1.5") ¦ BigDecimal("-20") ¦ BigDecimal("0") ¦ BigDecimal("NaN")`),
	familyOf("date", 12, `Date.new(2020, 2, 29) ¦ Date.new(1999, 12, 31) ¦ DateTime.new(2021, 3, 4, 5) ¦ Date.new(2020, 1, $hole)`),
	familyOf("uri", 12, `URI("http://shop.test/a?b=1") ¦ URI("https://u:p@shop.test:8/#c") ¦ URI("mailto:a@shop.test") ¦ URI("a/b")`),
	familyOf("digest", 4, `Digest::SHA256.new ¦ Digest::MD5.new << "a" ¦ Digest::SHA1.new << $hole`),
	familyOf("csv", 4, `CSV.new("a,b\n1,2\n") ¦ CSV.new("a\n3\n", headers: true) ¦ CSV.new($hole)`),
	familyOf("csv", 4, `CSV::Row.new(["a", "b"], [1, $hole]) ¦ CSV::Row.new([$hole], [1]) ¦ CSV.parse("a,b\n1,2\n", headers: true)[0]`),
	familyOf("csv", 4, `CSV.parse("a,b\n1,2\n", headers: true) ¦ CSV::Table.new([CSV::Row.new(["a"], [$hole])])`),
	familyOf("net/http", 4, `Net::HTTP.new("shop.test") ¦ Net::HTTP.new("shop.test", 81)`),
	familyOf("net/http", 8, `Net::HTTP::Get.new("/a") ¦ Net::HTTP::Post.new("/b", {"a" => $hole})`),
	familyOf("net/http", 1, `Net::HTTP.get_response(URI("http://shop.test/"))`),
	familyOf("net/http", 8, `URI("http://shop.test/a") ¦ URI("http://shop.test/b")`),
}

// commonKeywords are tried on a method that does not declare its own.
var commonKeywords = strings.Fields(`a chomp mode encoding replace headers col_sep symbolize_names indent permitted_classes`)

// files is what each world starts with.
var files = [][2]string{{"one.txt", "a\nb\n"}, {"two.txt", "12,é"}, {"dir/in.txt", "abc"}}

// aftermath looks at the state outside values, after any call.
var aftermath = []string{
	`$fed`, `rand(1000)`, `[$/, $,, $;, $\, $VERBOSE, $0, $?]`, `Encoding.default_external.name`, `Encoding.default_internal&.name`,
	`Regexp.timeout`, `Thread.current[:a]`, `$stdout.class`, `$stdin.gets`, `-"abc"`,
	`Plain.instance_methods(false)`, `Plain.constants`, `Plain.class_variable_get(:@@count)`, `defined?(Fresh)`,
	`[Plain, Bag, Text].map { _1.subclasses.size }`, `Random.urandom(2)`,
}

// effectAftermath does so after a call that may have had an effect.
var effectAftermath = func() []string {
	looks := []string{`Dir.pwd`, `Dir.children("/workspace")`, `Dir.children("/workspace/dir")`, `ENV["a"]`, `ENV["abc"]`, `ENV.keys`, `File.umask`}
	for _, name := range []string{"one.txt", "two.txt", "new.txt", "dir/in.txt", "dir/one.txt", "a", "abc"} {
		for _, look := range []string{`File.exist?(%)`, `File.read(%)`, `File.stat(%).mode`, `File.mtime(%).to_i`, `File.stat(%).nlink`} {
			looks = append(looks, `(`+strings.Replace(look, "%", `"/workspace/`+name+`"`, 1)+` rescue 0)`)
		}
	}
	return looks
}()
