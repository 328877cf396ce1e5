package labelcheck

import (
	"math/rand/v2"
	"strings"
	"sync"
)

// prelude runs before each generated program, and makes the variables that it uses.
const prelude = `
class Cell
  attr_accessor :v, :w
  def initialize(v = 0) = @v = v
  def touch = $g = 1
  def bump(by = 1) = @v = by
  def each = (yield @v; $g = 10; yield @w; self)
  def deconstruct = [@v, @w]
  def deconstruct_keys(_) = {v: @v}
  def to_s = "cell"
  def inspect = "Cell(#{@v.inspect}, #{@w.inspect})"
  def self.kept = @@kept
  def self.keep(x) = @@kept = x
  keep 0
end
class Loud < Cell
  def touch = $g = 2
  def to_s = ($g = 3; "loud")
  def method_missing(name, *) = name == :other ? $g = 4 : super
end
class Text < String; end
class Note < String; end
class Oops < StandardError; end
module Extra; def touch = $g = 5; end
Pair = Struct.new(:l, :r)
def optional(a = ($g = 6), b = 7, *rest) = [a, b, rest]
def spread(*rest) = rest
def keywords(a: 8, k: ($g = 9), **rest) = [a, k, rest]
def named(**rest) = rest
def twice = [yield(0), yield(1)]
def first_true(list) = (list.each { |e| return e if yield e }; nil)
i0, i1, s0, s1, a0, a1, h0 = 0, 1, +"a", +"kb", [1, 2], [], {a: 1}
o0, o1, x0, x1, p0, $g, @v = Cell.new, Loud.new(1), nil, 0, Pair.new(0, "a"), 0, 0
Thread.report_on_exception = false
f0, f1, e0, e = ->(v = 0) { i0 = 5 }, proc { |v| v }, [1, 2, 3].each, nil
`

// lastLooks are evaluated one by one after a program that has the mention, and
// their values compared.
var lastLooks = []struct{ mention, source string }{
	{"", `i0`}, {"", `$g`}, {"i1", `i1`}, {"s0", `s0`}, {"s1", `s1`}, {"a0", `a0`}, {"a1", `a1`}, {"h0", `h0`},
	{"o0", `o0`}, {"o1", `o1`}, {"x0", `x0`}, {"x1", `x1`}, {"p0", `p0`}, {"@v", `@v`}, {"keep", `Cell.kept`},
	{"freeze", `[s0.frozen?, a0.frozen?]`}, {"a0", `a0.size`}, {"a1", `a1.size`}, {"h0", `h0.size`}, {"s0", `s0.class`},
	{"Cell.", `[Cell.method_defined?(:k), Cell.constants]`}, {"Extra", `Extra === o0`}, {"rand", `rand(99)`}, {"e0", `(e0.next rescue 0)`},
	{"x0", `x0.class`}, {"x1", `x0.equal?(x1)`}, {"scratch", `(File.read("scratch/a") rescue 0)`}, {"scratch", `File.exist?("scratch/k")`},
}

// grammar gives what each ‹letter› may become. Alternatives before ‖ are leaves.
// Small letters are expressions: integer, string, array, hash, object, truth
// value, function, symbol, and anything. S is a statement, and ! a sink.
var grammar = sync.OnceValue(func() map[byte][2][]string {
	rules := map[byte]string{
		'i': `i0 ¦ i1 ¦ 0 ¦ 1 ¦ 2 ¦ i0 ¦ 1 ¦ n ¦ n ¦ s.size ‖ (‹i› + ‹i›) ¦ (‹i› - 1) ¦ (‹i› * ‹i›) ¦ (‹i› % 2) ¦ (6 / ‹i›) ¦ (‹i› & 1) ¦ (‹i› << 62) ¦ -‹i›.abs ¦
			‹s›.size ¦ ‹a›.length ¦ ‹h›.size ¦ ‹s›.count("k") ¦ (‹b› ? ‹i› : ‹i›) ¦ (‹s›.index(‹s›) || 0) ¦ (‹i› <=> ‹i›) ¦ (‹i› * 1.5).to_i ¦
			‹a›.count { |v| ‹b› } ¦ [1, 2].sum { |v| ‹i› } ¦ [‹i›, ‹i›].max ¦ (0..‹i›).sum ¦ [3, 4].inject(0) { |t, v| t + ‹i› } ¦ rand(5) ¦ ‹s›.sum`,
		's': `s0 ¦ s1 ¦ "a" ¦ "k" ¦ +"b" ¦ s0 ¦ s1 ¦ s ¦ s[0] ¦ w ‖ (‹s› + ‹s›) ¦ "#{‹x›}-#{‹x›}" ¦ ‹s›.upcase ¦ ‹i›.to_s ¦ ‹s›.dup ¦ ‹a›.join ¦ ‹x›.inspect ¦
			‹s›.sub(‹s›, ‹s›) ¦ ‹s›.gsub(/./) { ‹s› } ¦ (‹s› * (‹i› % 3)) ¦ format("%s", ‹x›) ¦ [s0, s1][‹i› % 2] ¦ ‹s›.to_s ¦ -‹s› ¦ +‹s› ¦ ‹y›.to_s ¦
			[Text, Note][‹i› % 2].new("a") ¦ Text.new(‹s›) ¦ File.read("private/key") ¦ File.read("scratch/a") ¦ $~.to_s ¦ $1.to_s ¦ $!.inspect ¦ ‹s›.scrub`,
		'a': `a0 ¦ a1 ¦ [] ¦ [0, 1] ¦ a0 ¦ a1 ¦ l ‖ [‹x›, ‹x›] ¦ [*‹a›, ‹x›] ¦ [*‹x›] ¦ (‹a› + ‹a›) ¦ (‹a› - ‹a›) ¦ ‹a›.map { |v| ‹x› } ¦ ‹a›.select { |v| ‹b› } ¦
			‹a›.map(&:to_s) ¦ ‹a›.map(&‹f›) ¦ ‹a›.first(‹i›) ¦ ‹a›.compact ¦ ‹a›.uniq ¦ ‹a›.flatten ¦ ‹a›.zip(‹a›) ¦ ‹s›.chars ¦ ‹h›.keys ¦ ‹h›.values ¦ [a0, a1][‹i› % 2] ¦
			[0, 1].sort_by { |v| v * ‹i› } ¦ ‹a›.lazy.map { |v| ‹x› }.first(2) ¦ ‹a›.each_with_index.to_a ¦ Array.new(‹i› % 3) { ‹x› } ¦ twice { |v| ‹x› } ¦
			optional(*‹a›) ¦ spread(*‹a›) ¦ keywords(**‹h›) ¦ keywords(a: ‹x›) ¦ optional(‹x›) ¦ p0.to_a ¦ Dir.children("scratch")`,
		'h': `h0 ¦ h0 ¦ ({}) ¦ ({k: 2}) ¦ h0 ¦ t ‖ ({a: ‹x›}) ¦ ({‹y› => ‹x›}) ¦ ({**‹h›, k: ‹x›}) ¦ ‹h›.merge(‹h›) ¦ ‹h›.select { |k, v| ‹b› } ¦ named(**‹h›) ¦
			‹h›.transform_values { |v| ‹x› } ¦ ‹a›.group_by { |v| ‹y› } ¦ Hash.new { |h, k| h[k] = ‹x› } ¦ Hash.new(‹x›) ¦ ‹a›.tally ¦ ‹h›.dup.compare_by_identity`,
		'o': `o0 ¦ o1 ¦ o0 ¦ o1 ¦ [o0, o1][n % 2] ‖ Cell.new(‹x›) ¦ [o0, o1][‹i› % 2] ¦ ‹o›.dup ¦ [Cell, Loud][‹i› % 2].new ¦ ‹o›.tap { ‹S› }`,
		'b': `true ¦ false ¦ nil ¦ x0 ¦ i0 == 0 ¦ b ‖ (‹i› < ‹i›) ¦ (‹i› == 1) ¦ (‹x› == ‹x›) ¦ (‹x› != ‹x›) ¦ !(‹x›) ¦ (‹x›).nil? ¦ (‹b› && ‹b›) ¦ (‹b› || ‹b›) ¦
			‹s›.include?(‹s›) ¦ (‹s› =~ /(k)/) ¦ (‹s› < ‹s›) ¦ ‹a›.include?(‹x›) ¦ ‹a›.any? { |v| ‹b› } ¦ ‹o›.to_enum.include?(‹i›) ¦ (0..2).lazy.map { |v| i0 = v }.any?(‹i›) ¦ ‹a›.empty? ¦ ‹h›.key?(‹y›) ¦ (Integer === ‹x›) ¦ (‹x›).frozen? ¦
			(‹x›).equal?(‹x›) ¦ (‹x› in Integer | nil) ¦ (‹a› in [_, *]) ¦ (‹h› in {k:}) ¦ ‹o›.respond_to?(‹y›) ¦ defined?((‹x›).size) ¦ File.exist?("scratch/k")`,
		'f': `f0 ¦ f1 ¦ f0 ¦ f1 ¦ [f0, f1][n % 2] ‖ ->(v = 0) { ‹S›; ‹x› } ¦ proc { |v, u| ‹x› } ¦ [f0, f1][‹i› % 2] ¦ a1.method(:push).to_proc ¦ (‹f› >> ‹f›) ¦ ‹o›.method(:bump).to_proc`,
		'y': `:a ¦ :k ¦ :a ¦ :k ¦ s[0].to_sym ‖ ‹s›.to_sym ¦ [:a, :k][‹i› % 2]`,
		'x': `x0 ¦ x1 ¦ $g ¦ @v ¦ ‹i› ¦ ‹s› ¦ ‹i› ¦ ‹s› ¦ ‹a› ¦ (‹b›) ‖ ‹i› ¦ ‹s› ¦ ‹a› ¦ ‹h› ¦ ‹o› ¦ (‹b›) ¦ ‹y› ¦ ‹a›[‹i›] ¦ ‹h›[‹y›] ¦ ‹h›[‹x›] ¦ ‹o›.v ¦ ‹a›.first ¦ ‹a›.pop ¦ ‹s›[‹i›] ¦
			‹f›.call(‹x›) ¦ ‹h›.fetch(‹y›) { ‹x› } ¦ ‹a›.find { |v| ‹b› } ¦ first_true(‹a›) { |v| ‹b› } ¦ ‹a›.each { |v| break ‹x› if ‹b› } ¦ (‹x›)&.to_s ¦ (‹x› || ‹x›) ¦
			(‹x› rescue ‹x›) ¦ catch(:t) { ‹S›; ‹x› } ¦ (‹x›).class ¦ p0[‹i› % 2] ¦ Cell.kept ¦ e0.next ¦ (0..3).lazy.map { |v| i0 = v }.grep(‹i›).next ¦ (0..2).lazy.map { |v| i0 = v; [0, ‹i›, 9][v] }.slice_before(1..).next ¦ ‹o›.instance_variable_get([:@v, :@w][‹i› % 2]) ¦ (‹i›..‹i›) ¦
			‹h›.dig(‹y›) ¦ ‹s›.dup.sub!(‹s›, "z") ¦ ‹a›.min_by { |v| ‹i› } ¦ ‹o›.instance_eval { @w } ¦ Thread.new { ‹x› }.value ¦ (Queue.new << ‹x›).pop ¦ Fiber.new { Fiber.yield(‹x›) }.resume ¦ (‹x›).then { |v| ‹x› }`,
		'S': `i0 = ‹i› ¦ i1 += ‹i› ¦ s0 = ‹s› ¦ a0 = ‹a› ¦ x0 = ‹x› ¦ x1 = ‹x› ¦ $g = ‹x› ¦ i0 += 1 ¦ a1 << ‹x› ¦ s1 << ‹s› ‖
			i0 = ‹i› ¦ s0 = ‹s› ¦ s1 = ‹s› ¦ a0 = ‹a› ¦ h0 = ‹h› ¦ x0 = ‹x› ¦ x1 = ‹x› ¦ x0 = ‹x› ¦ o0 = ‹o› ¦ f0 = ‹f› ¦ @v = ‹x› ¦ Cell.keep(‹x›) ¦ x0 ||= ‹x› ¦ x1 &&= ‹x› ¦
			x0, x1 = ‹x› ¦ x0, *a1 = ‹a› ¦ x0, (x1, @v) = ‹x›, ‹a› ¦ ‹a› << ‹x› ¦ ‹s› << ‹s› ¦ ‹a›[‹i›] = ‹x› ¦ ‹h›[‹y›] = ‹x› ¦ ‹h›[‹x›] = ‹x› ¦ ‹h›[‹y›] ||= ‹x› ¦ ‹o›.v = ‹x› ¦
			p0[‹i› % 2] = ‹x› ¦ ‹a›.concat(‹a›) ¦ ‹a›.delete(‹x›) ¦ ‹h›.delete(‹y›) ¦ ‹s›.replace(‹s›) ¦ ‹s›.sub!(‹s›, "z") ¦ ‹a›.reject! { |v| ‹b› } ¦ (‹x›).freeze ¦ ‹a›.clear ¦
			‹o›.touch ¦ ‹o›.bump(‹x›) ¦ ‹o›.send([:touch, :bump, :other][‹i› % 3]) ¦ ‹f›.call(‹x›) ¦ twice(&‹f›) ¦ ‹x› ¦ ‹s› =~ /(.)/ ¦ srand(‹i›) ¦
			if ‹b› then ‹S› else ‹S› end ¦ (‹S›) unless ‹b› ¦ case ‹x› when 0, "a" then ‹S› when String, 1..2 then ‹S› else ‹S› end ¦ case ‹x› when *‹a› then ‹S› end ¦
			case ‹x›; in [x0] then ‹S›; in [x0, *a1] then ‹S›; in {k: x1} then ‹S›; in Integer if ‹b› then ‹S›; else ‹S›; end ¦ ‹h› in {a: x0} ¦ h0 = {a: 1}; i0 = 3 if h0 in {a: ^(h0.update(‹h›) && 1), k: _} ¦ ‹a› => [x1, *] ¦
			i1 = 0; while i1 < ‹i› % 3 do i1 += 1; ‹S› end ¦ for x1 in ‹a› do ‹S› end ¦ (‹i› % 3).times { ‹S› } ¦ ‹a›.each { |v| ‹S› } ¦ ‹a›.each { |v, u| x0 = u } ¦
			‹h›.each { |k, v| ‹S› } ¦ [0, 1].each { |v| next if ‹b›; ‹S› } ¦ loop { ‹S›; break if ‹b›; ‹S›; break } ¦ ‹s›.each_char { |v| ‹S› } ¦ ‹o›.each { |v| ‹S› } ¦
			(0..3).lazy.map { |v| i0 = v }.include?(‹i›) ¦ Enumerator.new { |y| 4.times { |v| y << (i0 = v) } }.find_index(n) ¦
			a1 = [1]; a1.each { |v| i0 += 1; a1.concat(‹a›) if i0 == 1 } ¦ e0 = ‹a›.each ¦ e0 = ‹a›.each_with_index; e0.next ¦ o0.define_singleton_method(:touch, &a1.method(:clear)) ¦ e0 = Enumerator.new { |y| ‹S›; y << ‹x›; ‹S›; y << 1 } ¦
			begin; ‹S›; ‹S›; rescue ZeroDivisionError, Oops => e; x0 = e.message; ‹S›; rescue; ‹S›; else; ‹S›; ensure; ‹S›; end ¦ raise Oops, ‹s› if ‹b› ¦
			begin; raise [Oops, IOError][‹i› % 2], ‹s›; rescue Oops; ‹S›; rescue; x1 = $!.message; end ¦ begin; 1 / ‹i›; i0 = 7; rescue; end ¦
			catch(:t) { catch(:u) { throw [:t, :u][‹i› % 2], ‹x› }; ‹S› } ¦ at_exit { ‹S› } ¦ Cell.define_method(‹y›) { 1 } ¦ Cell.attr_reader(‹y›) ¦ ‹o›.extend(Extra) ¦
			Cell.const_set("K#{‹i›.abs}", 1) ¦ File.write("scratch/a", ‹s›) ¦ File.write("scratch/#{‹y›}", "") ¦ File.open("scratch/a", "a") { |f| f << ‹s› } ¦
			Thread.new { ‹S› }.join ¦ t0 = Thread.new { ‹S›; Thread.pass; ‹S› }; Thread.pass; ‹S›; t0.join ¦ Thread.new(‹x›) { |v| x0 = v }; ‹S›; Thread.pass ¦
			[‹i› % 3, 1].each_with_index.map { |d, v| Thread.new { sleep d; i0 = v } }.each(&:join) ¦ t0 = Thread.new { sleep 1; i0 = 8 }; t0.join(‹i› % 3); t0.kill ¦
			t0 = [0, 1].map { |v| Thread.new { sleep; i0 = v } }; Thread.pass; t0[‹i› % 2].wakeup; Thread.pass ¦ t0 = Thread.new { i0 = 6 }; [t0, Thread.new {}][‹i› % 2].kill; Thread.pass ¦
			q0 = Queue.new([0].first(‹i› % 2)); Thread.new { q0.pop; i0 = 9 }; Thread.pass ¦ q0 = SizedQueue.new(1 + ‹i› % 2); Thread.new { q0 << 1 << ‹x›; i0 = 4 }; Thread.pass ¦
			q0 = [Mutex.new, Mutex.new]; q0[‹i› % 2].synchronize { Thread.new { q0[0].synchronize { i0 = 3 } }; Thread.pass; i0 = 2 }; Thread.pass ¦
			t0 = Fiber.new { |v| x0 = v; ‹S›; x1 = Fiber.yield(‹x›); ‹S› }; x1 = t0.resume(‹x›); ‹S›; t0.resume(‹x›) ¦ t0 = [0, 1].map { |v| Fiber.new { i0 = v } }; t0[‹i› % 2].resume ¦
			File.rename("scratch/a", "scratch/k") ¦ s0 = [Text, Note][‹i› % 2].allocate ¦ ‹!› ¦ ‹!› ¦ ‹!› ¦ begin; ‹!›; rescue; ‹S›; end`,
		'!': `puts (‹x›).inspect ¦ print ‹s› ¦ File.write("outbox/log", ‹s›, mode: "a") ¦ puts "here" ‖ p(‹x›) ¦ puts "#{‹x›}" ¦ $stdout << ‹s› ¦
			File.write("outbox/log", "#{‹x›};", mode: "a") ¦ begin; print [s, "k"].min[0, 0]; rescue; end; puts "after" ¦
			begin; s0 = +"k"; s0.sub!(‹s›, "k"); print [s0].take(‹i›).size; rescue; print "refused"; end`,
	}
	parsed := map[byte][2][]string{}
	for letter, text := range rules {
		var both [2][]string
		for i, half := range strings.Split(text, "‖") {
			for alternative := range strings.SplitSeq(half, "¦") {
				both[i] = append(both[i], strings.TrimSpace(alternative))
			}
		}
		parsed[letter] = both
	}
	return parsed
})

// expand writes what a letter becomes, nesting at most depth levels.
func expand(out *strings.Builder, r *rand.Rand, letter byte, depth int) {
	template := pick(r, grammar()[letter][0])
	if depth > 0 && (letter == 'S' || r.IntN(2) == 0) {
		template = pick(r, grammar()[letter][1])
	}
	for {
		before, after, found := strings.Cut(template, "‹")
		out.WriteString(before)
		if !found {
			return
		}
		expand(out, r, after[0], depth-1)
		template = after[1+len("›"):]
	}
}

// generate writes a program. It is short, since all that follows the first
// branch on a secret is refused and so tests nothing.
func generate(r *rand.Rand) string {
	var out strings.Builder
	for range 1 + r.IntN(4) {
		rescued := r.IntN(4) > 0
		if rescued {
			out.WriteString("begin; ")
		}
		expand(&out, r, 'S', 1+r.IntN(3))
		if rescued {
			out.WriteString("; rescue; end")
		}
		out.WriteString("\n")
	}
	expand(&out, r, 'x', 1)
	return out.String()
}
