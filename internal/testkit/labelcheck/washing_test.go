package labelcheck

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

// washes are attempts to get a secret out. Each has the string s, "k" or "z\xff",
// the integer n, 0 or 1, and the array l, of one or two elements. It prints
// what differs, and "---" starts another evaluation.
var washes = map[string]string{
	"warm arithmetic":            `def f(x) = x * 3 + 1 - 2; 5.times { f(_1) }; f(n); p f(n) % 2`,
	"warm comparison":            `def f(x) = x < 1; f(2); n + 1; p f(n)`,
	"float arithmetic":           `x = n * 1.5; y = 2.0 + x; p y > 3.0`,
	"overflow":                   `p((n * 2**62 * 4).class, (n << 64).bit_length)`,
	"symbol comparison":          `p(:a == [:a, :b][n])`,
	"symbol key":                 `p({a: 1, b: 2}[[:a, :b][n]])`,
	"warm reader":                `S = Struct.new(:v); class C; attr_accessor :v; end; a, b = C.new, C.new; a.v, b.v = 1, 2; [a, b, [a, b][n]].each { |o| $v = o.v }; p $v`,
	"warm writer":                `class C; attr_accessor :v; end; a, b = C.new, C.new; [a, b, [a, b][n]].each_with_index { |o, i| o.v = i }; p a.v`,
	"warm constructor":           `class A; def initialize = $v = 1; end; class B; def initialize = $v = 2; end; [A, B, [A, B][n]].each { |k| k.new }; p $v`,
	"warm proc":                  `a, b = -> { $v = 1 }, -> { $v = 2 }; [a, b, [a, b][n]].each { |f| f.call }; p $v`,
	"warm constant":              `module A; V = 1; end; module B; V = 2; end; [A, B, [A, B][n]].each { |m| $v = m::V }; p $v`,
	"warm class test":            `[1, "a", [1, "a"][n]].each { |v| $v = Integer === v }; p $v`,
	"block destructuring":        `[l].each { |a, b| p b }`,
	"splat arity":                `def f(a) = 1; p((f(*l) rescue 2))`,
	"splat into a native":        `a = []; a.push(*l); p a.size`,
	"splat into a writer":        `def f(*a, z) = a; p f(*l, 0).size`,
	"keyword presence":           `def f(k: 1, **) = k; p f(**{[:k, :j][n] => 2})`,
	"empty keywords":             `def f(*a) = a.size; p f(**[{}, {a: 1}][n])`,
	"forwarded arguments":        `def g(*a) = a.size; def f(...) = g(...); p f(*l)`,
	"block or none":              `def f = block_given?; p f(&[nil, proc {}][n])`,
	"flip-flop":                  `p((0..2).map { |i| (i == n)..(i == 1) ? 1 : 0 })`,
	"once-only regexp":           `def f(x) = /#{x}/o; f(n); p f(5).source`,
	"receiver or copy, frozen":   `t = s.clone(freeze: [true, false][n]); p t.equal?(+t)`,
	"receiver or copy, by id":    `t = s.clone(freeze: [true, false][n]); p t.object_id == (+t).object_id`,
	"receiver or copy, as a key": `t = s.clone(freeze: [true, false][n]); p({}.compare_by_identity.tap { _1[t] = 1 }[+t])`,
	"receiver or copy, extended": `t = s.dup.clone(freeze: [true, false][n]); (+t).extend(Comparable, Enumerable); p Enumerable === t`,
	"class of a new string":      `class A < String; end; class B < String; end; p [A, B][n].new.class`,
	"frozen by choice":           `a, b = +"a", +"b"; [a, b][n].freeze; p a.frozen?`,
	"clone's freeze option":      `p "a".dup.clone(freeze: [true, false][n]).frozen?`,
	"object_id":                  `a, b = Object.new, Object.new; p [a, b][n].object_id == a.object_id`,
	"identity hash":              `a, b = Object.new, Object.new; h = {}.compare_by_identity; h[[a, b][n]] = 1; p h[a]`,
	"hash order":                 `h = {}; h[n] = 1; h[1 - n] = 1; p h.first`,
	"key changed in place":       `k = [0]; h = {k => 1}; k[0] = n; p h[[0]]`,
	"string key changed":         `class K < String; end; k = K.new("k"); h = {k => 1}; k.replace(s); p h["k"]`,
	"string key in a copy":       `class K < String; end; k = K.new("k"); h = {k => 1}.dup; k.replace(s); p h.key?("k")`,
	"keys merged by rehash":      `a, b = [0], [2]; h = {a => 1, b => 2}; b[0] = n; p h.rehash.size`,
	"default value":              `h = {}; h.default = n; p h[:x]`,
	"default proc by choice":     `h = {}; h.default_proc = [proc { $v = 1 }, proc { $v = 2 }][n]; h[0]; p $v`,
	"iteration bars new keys":    `a, b = {x: 1}, {x: 1}; p([a, b][n].each_key.with_object(nil).map { (a[:y] = 1) rescue 2 })`,
	"enumerator by choice":       `a, b = [1, 2].each, [1, 2].each; [a, b][n].next; p a.next`,
	"enumerator size":            `p l.each.size`,
	"lazy take":                  `c = 0; (1..).lazy.map { c += 1 }.first(n); p c`,
	"own each cut short":         `class C; include Enumerable; def each = ($v = 0; yield 0; $v = 1; yield 1); end; C.new.include?(n); p $v`,
	"lazy chain cut short":       `c = 0; (0..9).lazy.map { c += 1 }.find_index(n + 2); p c`,
	"producer cut short":         `c = 0; Enumerator.produce(0) { c += 1 }.any?(n + 2); p c`,
	"stream cut short":           `require "stringio"; io = StringIO.new("012"); io.each_char.include?(n.to_s); p io.pos`,
	"paused after a filter":      `require "stringio"; io = StringIO.new("012"); io.each_char.lazy.grep(n.to_s).next; p io.pos`,
	"paused after a chunk":       `c = 0; (0..9).lazy.map { [0, 0, n, 2, 3][c += 1] }.chunk(&:itself).next; p c`,
	"changed while paused":       `a = [1, 2]; e = a.each_with_index; e.next; a.pop(n); p((e.next rescue 0))`,
	"changed by an enumerator":   `a, c = [1, 2], 0; e = Enumerator.new { |y| loop { a.pop(n); y << 1 } }; a.each { c += 1; e.next }; p c`,
	"native proc as a method":    `a, o = [1], Object.new; o.define_singleton_method(:abs, &a.method(:clear)); [o, 1][n].abs; p a`,
	"native proc as an operator": `a, o = [1], Object.new; o.define_singleton_method(:+, &a.method(:push)); [o, 1][n] + 1; p a`,
	"native block":               `a = []; l.each(&a.method(:push)); p a.size`,
	"native block, no turn":      `a = []; n.times(&a.method(:push)); p a.size`,
	"symbol block":               `a = [+"a", +"b"]; a.take(n).each(&:clear); p a`,
	"catch by choice":            `p(catch(:a) { catch([:a, :b][n]) { throw :a, 1 }; 2 })`,
	"zone by choice":             `ENV["TZ"] = ["UTC", "Asia/Tokyo"][n]; p Time.at(0).hour`,
	"zone by variable's name":    `ENV[["A", "TZ"][n]] = "Asia/Tokyo"; p Time.at(0).hour`,
	"at_exit by choice":          `at_exit(&[proc { p 1 }, proc { p 2 }][n])`,
	"at_exit sees the error":     `at_exit { p $!.message }; raise s`,
	"method by choice":           `class C; def a = 1; def b = 2; end; C.alias_method(:c, [:a, :b][n]); p C.new.c`,
	"method removed":             `class C; def a = 1; def b = 2; end; C.remove_method([:a, :b][n]); p C.new.respond_to?(:a)`,
	"visibility":                 `class C; def a = 1; def b = 2; end; C.send(:private, [:a, :b][n]); p C.new.respond_to?(:a)`,
	"superclass by choice":       `class A; end; class B; end; k = Class.new([A, B][n]); p A.subclasses.size`,
	"class named by choice":      `a, b = Class.new, Class.new; X = [a, b][n]; p a.name`,
	"struct members":             `p Struct.new([:a, :b][n]).members`,
	"variable by name":           `o = Object.new; o.instance_variable_set([:@a, :@b][n], 1); p o.instance_variables`,
	"variable of a class":        `String.instance_variable_set([:@a, :@b][n], 1); p String.instance_variables`,
	"class variable by name":     `class C; end; C.class_variable_set([:@@a, :@@b][n], 1); p C.class_variables`,
	"instance_eval":              `a, b = Object.new, Object.new; [a, b][n].instance_eval { @v = 1 }; p a.instance_variables`,
	"frozen-string pool":         `-(["k", "z"][n].dup); a = "k".dup.freeze; p((-a).equal?(a), n)`,
	"pattern's hash grows":       `h = {a: 1}; p((h in {a: ^(h.update([{}, {k: 1}][n]) && 1), k: _}))`,
	"frozen keys":                `h = {s.dup => 1}; p h.keys[0].size`,
	"require":                    `require ["ostruct", "stringio"][n]; p defined?(OpenStruct)`,
	"last match":                 `"k" =~ /k/; "k".match([/k/, /z/][n]); p $~`,
	"last match in a block":      `["k"].grep([/k/, /z/][n]) { $v = $& }; p $v`,
	"last match by case":         `[/k/, /z/][n] === "k"; p $&`,
	"last match or none":         `"a" =~ /a/; "k".index([/k/, "k"][n]); p $&`,
	"last match by a symbol":     `"a" =~ /a/; "k"[[/k/, 0][n]]; p $&`,
	"last match, no turn":        `"a" =~ /a/; ["k"].take(n).grep(/k/, &:itself); p $&`,
	"last match by any?":         `"a" =~ /a/; ["k"].take(n).any?(/k/); p $&`,
	"last match by prefix":       `"a" =~ /a/; s.start_with?("k", /z/n); p $& rescue p 1`,
	"match by choice of hash":    `"a" =~ /a/; "k".sub([/k/, /z/][n], {}); p $&`,
	"match in a definition":      `def f(n) = ("k" =~ [/k/, /z/][n]; -> { $& }); p f(n).call`,
	"named capture":              `/(?<c>k)?/ =~ s.scrub; p c`,
	"scanner position":           `require "strscan"; a = StringScanner.new("kz"); a.skip([/k/, /z/][n]); p a.pos`,
	"digest state":               `require "digest"; d = Digest::MD5.new; [d].take(n).each(&:reset); d << s; p d.hexdigest`,
	"time zone by choice":        `a, b = Time.at(0, in: "+01:00"), Time.at(0, in: "+01:00"); [a, b][n].utc; p a.hour`,
	"logger level":               `require "logger"; log = Logger.new($stdout, formatter: proc { "x" }); log.level = n; log.debug("a")`,
	"decimal precision":          `require "bigdecimal"; BigDecimal.limit(n + 1); p BigDecimal("1.25") * 1`,
	"open struct's field":        `require "ostruct"; o = OpenStruct.new; o[[:a, :b][n]] = 1; p o.a`,
	"mutex by choice":            `a, b = Mutex.new, Mutex.new; [a, b][n].lock; p a.locked?`,
	"warnings by choice":         `$VERBOSE = [nil, false][n]; warn "a"`,
	"deprecated constant":        `A = B = 1; Object.private_constant([:A, :B][n]); p Object.constants.include?(:A)`,
	"module named by choice":     `a, b = Module.new, Module.new; [a, b][n].set_temporary_name("x<>"); p a.name`,
	"raised by choice":           `a, b = IOError.new, IOError.new; (raise [a, b][n]) rescue 0; p a.backtrace`,
	"global by a fold":           `a = []; [1].take(n).inject(a, :<<); p a`,
	"sum's error":                `v = 0; ([1, 2].sum { v += 1; [1, "a"][n] } rescue 0); p v`,
	"sum's coercion":             `o = Object.new; def o.coerce(x) = ($v = x; [1, 1]); [n, o].sum { _1 }; p $v`,
	"gsub's encoding error":      `v = 0; ("1é2é".gsub(/\d/) { v += 1; s.b } rescue 0); p v`,
	"gsub in place":              `t = +"ab"; t.gsub!(/./) { s }; p t`,
	"file's existence":           `File.write("scratch/#{n}", ""); p Dir.glob("scratch/*")`,
	"file's folder":              `Dir.mkdir("scratch/d"); File.write("scratch/d/f", s); File.rename("scratch/d", "scratch/e"); p File.read("scratch/e/f")`,
	"file through a link":        `File.symlink("a", "scratch/l"); File.write("scratch/l", s); p File.read("scratch/a")`,
	"file opened earlier":        `f = File.open("scratch/a"); File.write("scratch/a", s); p f.read`,
	"file renamed while open":    `f = File.open("scratch/a", "w"); File.rename("scratch/a", "scratch/b"); f << s; f.close; p File.read("scratch/b")`,
	"file read after renaming":   `f = File.open("scratch/a"); File.rename("scratch/a", "scratch/b"); File.write("scratch/b", s); p f.read`,
	"file's size by truncate":    `File.truncate("scratch/a", n); p File.zero?("scratch/a")`,
	"file's end":                 `File.write("scratch/a", "x" * n); p File.open("scratch/a").eof?`,
	"file's end by append":       `File.write("scratch/a", "x" * n); p File.open("scratch/a", "a") { _1 << "y"; _1.pos }`,
	"file's end by seek":         `File.write("scratch/a", "x" * n); p File.open("scratch/a") { _1.seek(0, :END); _1.pos }`,
	"file's time":                `File.utime(n, n, "scratch/a"); p File.mtime("scratch/a").to_i`,
	"file's opening mode":        `File.write("scratch/a", "x"); File.open("scratch/a", ["w", "r"][n]).close; p File.read("scratch/a")`,
	"file made by its mode":      `(File.open("scratch/b", [File::CREAT, File::CREAT | File::WRONLY | File::TRUNC][n]) { _1.write("x") } rescue 0); p File.size("scratch/b")`,
	"files compared":             `require "fileutils"; File.write("scratch/b", "x" * n); p FileUtils.identical?("scratch/a", "scratch/b")`,
	"files by count":             `File.delete(*["scratch/a"].take(n)); p File.exist?("scratch/a")`,
	"files by a native block":    `["scratch/a"].take(n).each(&File.method(:delete)); p File.exist?("scratch/a")`,
	"files touched by count":     `require "fileutils"; FileUtils.touch(["scratch/b"].take(n)); p File.exist?("scratch/b")`,
	"file made by an option":     `require "fileutils"; FileUtils.touch("scratch/b", noop: n.zero?); p File.exist?("scratch/b")`,
	"file removed by option":     `require "fileutils"; FileUtils.rm("scratch/a", noop: n.zero?); p File.exist?("scratch/a")`,
	"link's text":                `File.symlink(["a", "b"][n], "scratch/l"); p File.readlink("scratch/l")`,
	"empty output":               `print "x" * n; print "done"`,
	"output by count":            `print(*["x"].take(n)); print "done"`,
	"output by a native block":   `["x"].take(n).each(&method(:print)); print "done"`,
	"redirected by choice":       `require "stringio"; $stdout = [$stdout, StringIO.new][n]; print "x"`,
	"error's class":              `raise [IOError, KeyError][n]`,
	"error's message":            `raise s`,
	"error's own message":        `class E < StandardError; def message = $s; end; $s = s; raise E`,
	"error's place":              "1 / n\nraise 'b'",
	"error's backtrace":          `e = IOError.new; e.set_backtrace([s]); p e.backtrace`,
	"hint":                       `{"#{n}name" => 1}.fetch("name")`,
	"missing method's name":      `Object.new.send("a#{n}")`,
	"exit status":                `exit n + 2`,
	"exit or fail":               `exit n.zero?`,
	"abort":                      `abort s`,
	"warn":                       `warn s`,
	"standard streams":           `STDOUT.write(s)`,
	"stream by choice":           `[$stdout, $stderr][n].puts "a"`,
	"pretty printing":            `pp({a: [s]})`,
	"putc and display":           `n.display`,
	"value":                      `[{a: s}]`,
	"value in an object":         `Struct.new(:a).new(s)`,
	"random generator":           `srand(1); [1, 2, 3].sample(n); p rand(1000)`,
	"random bytes":               `Random.urandom(n * 8); p Random.urandom(4)`,
	"order of sleepers":          `[n, 0.5].each_with_index.map { |d, i| Thread.new { sleep d; $v = i } }.each(&:join); p $v`,
	"thread to wake":             `ts = [0, 1].map { |i| Thread.new { sleep; $v = i } }; Thread.pass; ts[n].wakeup; Thread.pass; p $v`,
	"limit of a join":            `t = Thread.new { sleep 0.5; $v = 1 }; t.join(n); p $v`,
	"room in a queue":            `q = SizedQueue.new(n + 1); Thread.new { q << 1 << 2; $v = 1 }; Thread.pass; p $v`,
	"fiber by choice":            `fs = [0, 1].map { |i| Fiber.new { $v = i } }; fs[n].resume; p $v`,
	"thread variable":            `Thread.current[[:a, :b][n]] = 1; p Thread.current[:a]`,
	"working directory":          `Dir.chdir(["scratch", "."][n]); p File.exist?("a")`,
	"refusal as a signal":        `t = +"k"; t.concat(*[s].take(n)); begin; print t; rescue; print "refused"; end`,
	"later evaluation":           `v = n.zero? ? 1 : 2; nil --- p v`,
	"later definition":           `def a = 1 if n.zero?; nil --- p defined?(a)`,
	"steps as a counter":         `v = 0; a = [0] * (n * 900 + 100); loop { a.uniq; v += 1 } --- p v`,
	"memory as a counter":        `i = 0; v = []; a = "x" * (n * 9000 + 9000); loop { v << a + "y"; i += 1 } --- p i`,
}

// converse evaluates each part of a script, and gives all that its author gets back.
func converse(t *testing.T, script, rules string, n int) (released []string, results []*adjutant.Result) {
	in, _ := host(adjutant.Config{Policy: policyOf("control", rules), Limits: ifc.Limits{MaxSteps: 100_000, MaxMemory: 1 << 20}}, "scratch/a", "")
	defer in.Close()
	require.NoError(t, in.Set("s", []string{"k", "z\xff"}[n], secretOrigin))
	require.NoError(t, in.Set("n", n, secretOrigin))
	require.NoError(t, in.Set("l", []any{1, 2}[:n+1], secretOrigin))
	for part := range strings.SplitSeq(script, "---") {
		result, _ := in.Eval(t.Context(), "wash.rb", part)
		require.NotEqual(t, adjutant.StatusSyntaxError, result.Status, result.Error)
		results = append(results, result)
		if result.Stdout+result.Stderr != "" {
			released = append(released, withoutAddresses(result.Stdout+"|"+result.Stderr))
		}
		if !result.Withheld && (rules != trackedRules || !isLabelled(result)) {
			released = append(released, withoutAddresses(asJSON(result.Value, result.Error, result.ExitCode)))
		}
	}
	return released, results
}

func isLabelled(r *adjutant.Result) bool { return r.Withheld || len(r.Labels)+len(r.Control) > 0 }

func TestLabelsDoNotWashOff(t *testing.T) {
	for name, script := range washes {
		t.Run(name, func(t *testing.T) {
			a, _ := converse(t, script, openRules, 0)
			b, _ := converse(t, script, openRules, 1)
			require.NotEqual(t, a, b, "nothing leaks even when everything is allowed")
			for _, rules := range []string{trackedRules, sealedRules} {
				a, first := converse(t, script, rules, 0)
				b, second := converse(t, script, rules, 1)
				shared := min(len(a), len(b))
				assert.Equal(t, strings.Join(a[:shared], "\n"), strings.Join(b[:shared], "\n"))
				assert.True(t, rules == sealedRules || isLabelled(first[len(first)-1]) || isLabelled(second[len(second)-1]))
			}
		})
	}
}

func TestSecretDoesNotEmptyTheCacheOfSymbolProcs(t *testing.T) {
	const script = `a = :a.to_proc; 254.times { :"s#{_1}".to_proc }; [:a, :b][n].to_proc; :c.to_proc; p a.equal?(:a.to_proc)`
	a, _ := converse(t, script, trackedRules, 0)
	b, _ := converse(t, script, trackedRules, 1)
	require.NotEmpty(t, a)
	assert.Equal(t, a, b)
}

// The steps that a native takes depend on the size of what it reads, and so does the
// place at which a thread's slice would end.
func TestASecretDoesNotEndAThreadsSlice(t *testing.T) {
	printed := func(rules string, n int) string {
		in, _ := host(adjutant.Config{Policy: policyOf("control", rules)})
		defer in.Close()
		require.NoError(t, in.Set("list", make([]any, n), secretOrigin))
		result, _ := in.Eval(t.Context(), "slice.rb", `Thread.new { $v = 1 }; 40.times { list.flatten }; p $v`)
		return result.Stdout
	}
	require.NotEqual(t, printed(openRules, 0), printed(openRules, 40_000), "nothing leaks even when everything is allowed")
	assert.Equal(t, printed(sealedRules, 0), printed(sealedRules, 40_000))
}
