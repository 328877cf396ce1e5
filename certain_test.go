package adjutant_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

const moveAway = "x = File.read('a.txt'); File.delete('a.txt')\n"

func withPreciousFile(t *testing.T) (in *adjutant.Interpreter, file string) {
	dir := t.TempDir()
	file = filepath.Join(dir, "a.txt")
	require.NoError(t, os.WriteFile(file, []byte("precious"), 0o600))
	in = openInterpreter(t, dir)
	require.NoError(t, in.Register(vm.Module{Name: "shop", Functions: []vm.Function{
		vm.Tool("order(item, count: 1)", "", risk.Profile{}, func(string, int) {}),
	}}))
	return in, file
}

// Each ending must be refused, and must raise the same error when it does run.
func TestAScriptBoundToFailIsRefused(t *testing.T) {
	for ending, want := range map[string]string{
		`File.write("b", x.upcse)`:                   "undefined method 'upcse' for an instance of String; did you mean upcase?",
		`Fiel.write("b", x)`:                         "uninitialized constant Fiel; did you mean File?",
		`File.wirte("b", x)`:                         "undefined method 'wirte' for class File; did you mean write?",
		`File.write("b")`:                            "wrong number of arguments (given 1, expected 2..3); the signature is write(",
		`File.write("../b", x)`:                      `File.write is not granted: run with --allow-write "../b"`,
		`system("ls")`:                               `system is not granted: run with --allow-run "ls"`,
		`content = 1; puts contnet`:                  "undefined local variable or method 'contnet' for main; did you mean content?",
		`x.push(1)`:                                  "undefined method 'push' for an instance of String",
		`x.lines.map { it }.frist`:                   "undefined method 'frist' for an instance of Array; did you mean first?",
		`x.center`:                                   "wrong number of arguments (given 0, expected 1..2)",
		`x.lines(chomb: true)`:                       "unknown keyword: :chomb; did you mean chomp?",
		`CSV.parse(x)`:                               `uninitialized constant CSV; add require "csv"`,
		`require "jsno"`:                             `cannot load such file -- jsno; did you mean "json"?`,
		`set_trace_func(nil)`:                        "set_trace_func is not available here",
		`require "shop"; order("tea", count: "two")`: "count",
		`def save(text, to:) = 1; save(x)`:           "missing keyword: :to",
		`save(x); def save(text) = 1`:                "undefined method 'save' for main",
		`def save(text) = text.upcse; def go(x) = save(x); go(x)`:                   "undefined method 'upcse'",
		`class A; def initialize(a) = 1; end; A.new`:                                "wrong number of arguments (given 0, expected 1)",
		`class A; def go = hellp; def help = 1; end; A.new.go`:                      "undefined local variable or method 'hellp' for an instance of A; did you mean help?",
		`class A < Bsae; end`:                                                       "uninitialized constant Bsae",
		`File.open("b", "w") { |f| f.wirte(x) }`:                                    "undefined method 'wirte' for an instance of File; did you mean write?",
		`%w[b c].each { |name| File.write(name, x.upcse) }`:                         "undefined method 'upcse'",
		`if x.empty? then Fiel else x.upcse end`:                                    "uninitialized constant Fiel",
		`if __FILE__ == $0 then x.upcse end`:                                        "undefined method 'upcse'",
		`exit 1 if x.empty?; abort "a" if x.nil?; x.upcse`:                          "undefined method 'upcse'",
		`begin; puts "#{x.upcse}"; ensure; puts 1; end`:                             "undefined method 'upcse'",
		`begin; x.upcse; rescue IOError; end`:                                       "undefined method 'upcse'",
		`begin; Fiel; rescue => e; warn e.message; raise; end`:                      "uninitialized constant Fiel",
		`class Late < StandardError; end; begin; puts 2; x.upcse; rescue Late; end`: "undefined method 'upcse'",
		`%w[a b].map(&:upcse)`:                                                      "undefined method 'upcse' for an instance of String; did you mean upcase?",
		`name = nil; name.upcase`:                                                   "undefined method 'upcase' for nil",
		`File.write("b", "lines: " + x.size)`:                                       "no implicit conversion of Integer into String; call to_s on it",
		`n = 1; n += "a"`:                                                           "String can't be coerced into",
	} {
		in, file := withPreciousFile(t)
		result, err := in.Eval(t.Context(), "turn.rb", "puts 1;"+moveAway+ending)
		require.Error(t, err, ending)
		e := result.Error
		assert.True(t, e.NotStarted, ending)
		assert.Contains(t, e.Message+"; "+e.Hint, want, ending)
		assert.Equal(t, 2, e.Line, ending)
		assert.Empty(t, result.Stdout, ending)
		assert.FileExists(t, file, ending)

		// A guard that could end the script well lets it start.
		ran, err := in.Eval(t.Context(), "turn.rb", "exit if ARGV.any?;"+moveAway+ending)
		require.Error(t, err, ending)
		assert.False(t, ran.Error.NotStarted, ending)
		if len(e.Others) == 0 {
			assert.Equal(t, fmt.Sprint(ran.Status, ran.Error.Class, ran.Error.Code), fmt.Sprint(result.Status, e.Class, e.Code), ending)
		}
	}
}

func TestAScriptThatCouldSucceedIsNotRefused(t *testing.T) {
	for _, ending := range []string{
		`x.upcse if x.empty?`, `x.empty? && Fiel`, `[].each { x.upcse }`, `0.times { x.upcse }`, `nil&.upcse(Fiel)`,
		`x[99]&.upcse`, `while x.empty? do x.upcse end`, `-> { x.upcse }`, `def never = Fiel`, `x ||= Fiel`, `A ||= 1`,
		`x.upcse rescue nil`, `begin; Integer(x); Fiel; rescue ArgumentError; end`, `defined?(Fiel.read)`,
		`def try = (yield rescue nil); try { x.upcse }`, `exit; Fiel`, `return; Fiel`, `Process.exit(0); Fiel`,
		`send(%w[ex it].join); Fiel`, `raise SystemExit; Fiel`, `at_exit { exit }; Fiel`, `def stop = exit; stop; Fiel`,
		`def go(x) = (return 1 if x; Fiel); go(x)`, `def go = (yield; Fiel); go { break }`, `[1].each { next; Fiel }`,
		`def go; Fiel; ensure; return 1; end; go`, `catch(:a) { throw :a; Fiel }`, `{a: 1}.fetch(:a) { Fiel }`,
		`def go(a = (true && (return 1))) = Fiel; go`, `class Array; def each = 1; end; [1].each { Fiel }`,
		`class String; def upcse = 1; end; x.upcse`, `def x.upcse = 1; x.upcse`, `x.extend(Module.new { def upcse = 1 }).upcse`,
		`String.define_method(%w[up cse].join) { 1 }; x.upcse`, `def method_missing(*) = 1; frobnicate`,
		`class String; def method_missing(*) = 1; end; x.upcse`, `def Object.const_missing(_) = 1; Fiel`,
		`Object.const_set(%w[Fi el].join, 1); Fiel`, `require "ostruct"; OpenStruct.new(upcse: 1).upcse`,
		`require "json"; require "ostruct"; JSON.parse('{"upcse": 1}', object_class: OpenStruct).upcse`,
		`require "delegate"; SimpleDelegator.new(x).upcase`, `Struct.new(*%w[upcse].map(&:to_sym)).new(1).upcse`,
		`def go(h) = 1; go(a: 1)`, `A = Struct.new(:a, keyword_init: true); A.new(a: 1)`, `Pathname(".").find { }; Find`, `def go = 1; go(**{}); go(*[])`, `x[99].to_a`,
		`Dir.mkdir("sub"); Dir.chdir("sub") { File.write("../b", x) }`, `ENV["UNGRANTED"]`,
		`require "tmpdir"; Dir.mktmpdir { File.write("#{it}/b", x) }`, `require "shop"; order(:tea, count: x.size)`,
		`begin; File.read("none"); Fiel; rescue Errno::ENOENT; end`, `begin; x.upcse; rescue NameError; end`,
		`begin; Fiel; rescue => e; raise unless e.is_a?(NameError); end`, `begin; Fiel; rescue; exit; raise; end`,
		`begin; begin; Fiel; rescue; raise IOError; end; rescue IOError; end`, `def go; Fiel; rescue; return 1; raise; end; go`,
		`n = 0; begin; n += 1; n > 1 || Fiel; rescue; retry if n < 2; raise; end`, `def raise(*) = 1; begin; Fiel; rescue; raise; end`,
		`def IOError.===(_) = true; begin; Fiel; rescue IOError; end`, `Mine = NameError; begin; Fiel; rescue Mine; end`,
		`module Any; end; NameError.include(Any); begin; Fiel; rescue Any; end`, `begin; Fiel; rescue *[NameError]; end`,
		`def stop = raise(IOError); begin; stop; Fiel; rescue IOError; end`, `begin; Fiel; rescue; raise SystemExit; end`,
		`o = Object.new; def o.to_s = raise(IOError); begin; "#{o}#{Fiel}"; rescue IOError; end`,
		`begin; Fiel; rescue IOError; rescue NameError; end`, `begin; Fiel; rescue; exit 0; end`, `begin; Fiel; rescue; exit true; end`,
		`[].map(&:upcse)`, `class String; def upcse = 1; end; %w[a].map(&:upcse)`,
		`n = nil; n.to_a; n&.upcase`, `n = nil; n = x; n.upcase`, `n = nil; [x].each { n = it }; n.upcase`, `n = nil; n ||= x; n.upcase`,
		`n = nil; n, = x; n.upcase`, `n = nil; x => n; n.upcase`, `n = nil; /(?<n>p)/ =~ x; n.upcase`, `n = nil; for n in [x] do end; n.upcase`,
		`n = nil; binding.local_variable_set(:n, x); n.upcase`, `n = nil; eval("n = x".dup.strip); n.upcase`, `n = nil; eval("n = x"); n.upcase`,
		`n = nil; set = -> { n = x }; n = nil; set.(); n.upcase`, `n = nil; begin; raise; rescue => n; end; n.message`,
		`n = 1; b = binding; n = nil; b.local_variable_set(%w[n].join, x); n.upcase`, `n = nil; Thread.new { n = x }.join; n.upcase`,
		`def nil.upcase = 1; nil.upcase`, `module Kernel; def upcse = 1; end; nil.upcse`, `nil.extend(Module.new { def upcse = 1 }); nil.upcse`,
		`x * 2; x % 1; x + 1.to_s; 1 + x.size; x << 33`, `n = 1; n = n.to_s; x + n`, `class Integer; def to_str = "a"; end; x + 1`,
		`class String; def coerce(n) = [n, 1]; end; 1 + x`, `def x.+(_) = 1; x + 1`, `x + 65.chr; x + 1.inspect; 1 + x.to_i; 1 * x.ord`,
		`x + 12.digits.join; x + 1.then { "a" }; 1 + x.index("r"); 1 + x.sum; 1 + (x =~ /p/); 1 + x.unpack1("C"); 1 + x.hex`,
		`binding.local_variable_set(%w[x].join, []); x.push(1)`, `n = 1; eval("n = x".dup.strip); x + n`, `n = 1; binding.local_variable_set(:n, x); x + n`,
	} {
		in, file := withPreciousFile(t)
		_, err := in.Eval(t.Context(), "turn.rb", moveAway+ending)
		assert.NoError(t, err, ending)
		assert.NoFileExists(t, file, ending)
	}
}

func TestAScriptThatChangesNothingRunsUpToItsError(t *testing.T) {
	for _, source := range []string{
		`puts 1; File.read("a.txt").upcse`, `puts 1; File.write("../b", "")`, `puts 1; File.write("b")`,
		`puts 1; File.open("../b", "w") { |f| f.puts 1 }`, "puts 1; Fiel\nFile.delete('a.txt')",
	} {
		in, _ := withPreciousFile(t)
		result, err := in.Eval(t.Context(), "turn.rb", source)
		require.Error(t, err, source)
		assert.Equal(t, "1\n", result.Stdout, source)
	}
}

func TestARefusalKnowsEarlierEvaluations(t *testing.T) {
	in, file := withPreciousFile(t)
	for _, source := range []string{`kind = File`, `def wipe(kind) = kind.delete("a.txt")`, `def later = 1`} {
		_, err := in.Eval(t.Context(), "turn.rb", source)
		require.NoError(t, err)
	}
	result, err := in.Eval(t.Context(), "turn.rb", "wipe(kind)\nlatre\nFiel if kind\nlater(1)")
	require.Error(t, err)
	assert.FileExists(t, file)
	assert.Len(t, result.Error.Others, 2)
	for _, part := range []string{"did you mean later?", "turn.rb:3", "turn.rb:4", "Nothing ran"} {
		assert.Contains(t, result.Error.Text(false), part)
		assert.Contains(t, result.Error.Markdown(), part)
	}
	_, err = in.Eval(t.Context(), "turn.rb", "wipe(kind); later")
	assert.NoError(t, err)
}

func TestCheckNamesEveryCertainError(t *testing.T) {
	in, _ := withPreciousFile(t)
	p, err := in.Compile("turn.rb", `Fiel.read("a")
		ARGV.each { |name| name.upcse }
		File.write("a")
		def never = set_trace_func(nil)
		def show(v) = v.is_a?(Hash) ? v.keys : v; show("a")
		begin; Fiel; rescue NameError; end
		begin; Fiel; rescue IOError; end
		Rails.env if defined?(Rails)
		ARGV.blank? if ARGV.respond_to?(:blank?)`)
	require.NoError(t, err)
	faults, err := in.Check(p)
	require.NoError(t, err)
	var lines []int
	for _, fault := range faults {
		lines = append(lines, fault.Line)
	}
	assert.Equal(t, []int{1, 2, 3, 4, 7}, lines)
	assessment := in.Assess(p)
	assert.Len(t, assessment.Errors, 5)
	assert.Equal(t, "File.write", assessment.Worst().Call, "a risky call is listed though its arguments are wrong")
	assert.Contains(t, assessment.Tree(), "line 1  uninitialized constant Fiel (NameError)\n    hint: did you mean File?")
}
