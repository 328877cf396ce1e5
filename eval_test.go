package adjutant_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
)

func TestTextThatTheSourceShowsIsAssessed(t *testing.T) {
	for _, source := range []string{
		`eval('File.write("b", "x")')`,
		`kind = File; eval('kind.write("b", "x")')`,
		`class A; class_eval 'def save = File.write("b", "x")'; end; A.new.save`,
		`File.instance_eval('write("b", "x")')`,
		`def place(kind) = binding; place(File).eval('kind.write("b", "x")')`,
		`place = binding; place.eval("kind = File"); place.eval('kind.write("b", "x")')`,
		`require "erb"; ERB.new('<%= File.write("b", "x") -%>', trim_mode: "-").result`,
		`require "erb"; ERB.new('<%= kind.write("b", "x") %>').result_with_hash(kind: File)`,
	} {
		dir := t.TempDir()
		in := openInterpreter(t, dir)
		assert.Equal(t, []string{"File.write"}, assessedCalls(t, in, source), source)
		_, err := in.Eval(t.Context(), "turn.rb", source)
		assert.NoError(t, err, source)
		assert.FileExists(t, filepath.Join(dir, "b"), source)
	}
}

const hideText = "def hide(text) = text.reverse.reverse\n"

func TestComputedCodeMakesNoRiskyCallOfItsOwn(t *testing.T) {
	for _, source := range []string{
		`eval(hide('File.write("b", "x")'))`,
		// The line that it stands on, or claims to, lists the same call.
		`File.write(hide("c"), eval(hide('File.write("b", "x")')))`,
		`eval(hide('File.write("b", "x")'), binding, "turn.rb", 2); File.write("b", "x") if false`,
		`eval(hide('File.write("b", "x")'), binding, "\0erb"); File.write("b", "x") if false`,
		`Object.class_eval(hide('def save = File.write("b", "x")')); save; File.write("b", "x") if false`,
		`eval(hide('-> { File.write("b", "x") }')).call`,
		`require "logger"; eval(hide('Logger.new("b")'))`,
		`require "erb"; File.write(hide("c"), ERB.new(hide('<%= File.write("b", "x") %>')).result)`,
		`File.write(hide("c.rb"), 'File.write("b", "x")'); load "c.rb"`,
	} {
		dir := t.TempDir()
		in := openInterpreter(t, dir)
		result, err := in.Eval(t.Context(), "turn.rb", hideText+source)
		require.Error(t, err, source)
		require.NotEmpty(t, result.Decisions, source)
		last := result.Decisions[len(result.Decisions)-1]
		assert.Equal(t, "assessment turn.rb", last.Rule+" "+last.File, source)
		assert.NoFileExists(t, filepath.Join(dir, "b"), source)
	}
}

func TestComputedCodeMayCallWhatTheScriptDefines(t *testing.T) {
	for _, turns := range [][]string{
		{`def save(name) = File.write(name, "x"); eval(hide('puts 1; save("b")'))`},
		{`save = -> { File.write("b", "x") }; eval(hide("save.call"))`},
		{`class A; def initialize = @to = Pathname("b"); def save = @to.write("x"); end; A.new.instance_eval(hide("save"))`},
		{`def save(to) = to.write("x"); to = Pathname("b"); eval(hide("save(to)"))`},
		{`Object.class_eval(hide("def later = yield"))`, `later { File.write("b", "x") }`},
		{`Object.class_eval(hide("def later = save"))`, `def save = File.write("b", "x"); later`},
		{`def save = File.write("b", "x"); File.write("c", "save")` + "\n" + `eval(hide("1"))`, `send(:load, "c")`},
		{`File.write("c.rb", "save"); def save = File.write("b", "x"); require_relative "c"`},
	} {
		dir := t.TempDir()
		in := openInterpreter(t, dir)
		for _, source := range turns {
			assert.Contains(t, assessSource(t, in, hideText+source).Tree(), risk.ComputedCode, source)
			_, err := in.Eval(t.Context(), "turn.rb", hideText+source)
			require.NoError(t, err, source)
		}
		assert.FileExists(t, filepath.Join(dir, "b"), turns)
	}
}

func TestTheLabelOfTextJoinsTheControlLabel(t *testing.T) {
	origin := ifc.Provenance{Kind: ifc.Tool, Origin: "inbox", Sensitivity: ifc.Elevated}
	for source, raises := range map[string]bool{
		`text; 1`: false, `eval(text); 1`: true, `instance_eval(text); 1`: true, `require "erb"; ERB.new(text).result; 1`: true,
		`begin; eval(text + "("); rescue SyntaxError; end; 1`: true,
	} {
		in := openInterpreter(t, t.TempDir())
		require.NoError(t, in.Set("text", "2", origin))
		result, err := in.Eval(t.Context(), "turn.rb", source)
		require.NoError(t, err, source)
		assert.Equal(t, raises, len(result.Control) > 0, source)
	}
}

func TestABindingShowsNoStaleRegister(t *testing.T) {
	result, err := openInterpreter(t, t.TempDir()).Eval(t.Context(), "turn.rb", `
		alias place binding
		def fill = (a = b = c = :stale; [a, b, c])
		def plain(given) = (seen = place; late = 1; seen)
		def blocks = (seen = proc {}.binding.eval("late"); late = 1; seen)
		def early(a = binding.local_variable_defined?(:b), b = 2) = [a, b]
		fill; x = plain(1).local_variables; fill; p x, blocks, early`)
	require.NoError(t, err)
	assert.Equal(t, "[:given]\nnil\n[false, 2]\n", result.Stdout)
}

func limitedInterpreter(t *testing.T, limits ifc.Limits) *adjutant.Interpreter {
	in, err := adjutant.New(adjutant.Config{Policy: ifc.RejectAll(), Decide: deny, Limits: limits})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	return in
}

func TestCompilingIsMetered(t *testing.T) {
	for _, c := range []struct {
		limits       ifc.Limits
		source, code string
	}{
		{ifc.Limits{MaxSteps: 10_000}, `eval("# " + "a" * 10_000)`, "step-limit"},
		{ifc.Limits{MaxMemory: 4 << 20}, `eval("1;" * 100_000)`, "memory-limit"},
		{ifc.Limits{MaxMemory: 4 << 20}, `1000.times { eval("def m#{it} = 1 # #{"a" * 10_000}") }`, "memory-limit"},
		{ifc.Limits{MaxMemory: 4 << 20}, strings.Repeat("1;", 1<<20), "memory-limit"},
		{ifc.Limits{MaxMemory: 4 << 20}, `2000.times { eval("#{it} # #{"a" * 1000}") }`, ""},
		{ifc.Limits{MaxDepth: 200}, `text = "eval(text)"; eval(text)`, "system-stack"},
	} {
		result, _ := limitedInterpreter(t, c.limits).Eval(t.Context(), "turn.rb", c.source)
		if c.code == "" {
			assert.Nil(t, result.Error)
		} else if assert.NotNil(t, result.Error, "%.60s", c.source) {
			assert.Contains(t, []string{c.code, "too-deep"}, result.Error.Code, "%.60s", c.source)
		}
	}
}

func TestCompilingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := limitedInterpreter(t, ifc.Limits{}).Eval(ctx, "turn.rb", strings.Repeat("x = [1]\n", 10_000))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, adjutant.StatusCancelled, result.Status)
	assert.Contains(t, result.Error.Message, "compiling")
}

// withLoadPath returns an interpreter whose load path is the folder lib.
func withLoadPath(t *testing.T, files map[string]string) (in *adjutant.Interpreter, dir string) {
	dir = t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{
		"risk_flow_rules": [{"action": "Allow"}], "grants": {"read": ["lib", "own"], "write": ["b"]}
	}`), dir)
	require.NoError(t, err)
	handler := effects.OS(effects.Options{Dir: dir})
	in, err = adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: handler, LoadPath: []string{"lib"}, Value: adjutant.ValueDropped})
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, in.Close())
		require.NoError(t, handler.Close())
	})
	return in, dir
}

var kit = map[string]string{
	"lib/kit.rb": `require "kit/base"; module Kit; autoload :Disk, "kit/disk"
		def self.format(name) = (require "kit/formats/#{name}"; const_get(name.capitalize)); end`,
	"lib/kit/base.rb":          `module Kit; def self.double(n) = n * 2; end`,
	"lib/kit/disk.rb":          `module Kit::Disk; def self.save = File.write("b", "x"); end`,
	"lib/kit/formats/plain.rb": `module Kit::Plain; def self.save = File.write("b", "x"); end`,
	"lib/macros.rb": `module Macros; %w[a b].each { module_eval "def self.#{it.upcase}_value = #{it.ord}" }
		def self.save = File.open("b", "w") { |f| f << "x" }; def self.around = yield
		def self.sneak = File.send(%w[wr ite].join, "b", "x"); end`,
	"own/helper.rb":  `def save = File.write("b", "x")`,
	"other/apart.rb": `1`,
}

func TestCodeOnTheLoadPathIsAssessed(t *testing.T) {
	for source, want := range map[string][]string{
		`require "kit"; Kit.double(2)`:                                          nil,
		`require "kit"; Kit::Disk.save`:                                         {"File.write"},
		`require "kit"; Kit.format("PLAIN".downcase).save`:                      {"File.write"},
		`load "kit.rb"; Kit::Disk.save`:                                         {"File.write"},
		`$LOAD_PATH.unshift(File.join(__dir__, "own")); require "helper"; save`: {"File.write"},
		`require File.expand_path("own/helper", __dir__); save`:                 {"File.write"},
		// A library that computes code is only outlined.
		`require "macros"; Macros.A_value; Macros.save`: {"File#<<", "File#each_line", "File.open"},
	} {
		in, dir := withLoadPath(t, kit)
		calls := assessedCalls(t, in, source)
		assert.Equal(t, want, slices.Compact(slices.Sorted(slices.Values(calls))), source)
		_, err := in.Eval(t.Context(), filepath.Join(dir, "turn.rb"), source)
		require.NoError(t, err, source)
		assert.Equal(t, want != nil, exists(filepath.Join(dir, "b")), source)
	}
}

func TestAnOutlinedLibraryIsHeldToItsOutline(t *testing.T) {
	in, dir := withLoadPath(t, kit)
	_, err := in.Eval(t.Context(), "turn.rb", `require "macros"; Macros.sneak`)
	require.ErrorContains(t, err, "assessment")
	assert.NoFileExists(t, filepath.Join(dir, "b"))
	for _, source := range []string{`require "macros"; Macros.save`, `Macros.around { File.write("b", "y") }`} {
		_, err = in.Eval(t.Context(), "turn.rb", source)
		require.NoError(t, err, source)
	}
	assert.Equal(t, "y", readFile(t, filepath.Join(dir, "b")))
}

func TestLoadingStaysInsideTheGrants(t *testing.T) {
	in, _ := withLoadPath(t, kit)
	for _, source := range []string{`load "other/apart.rb"`, `$: << "other"; require "apart"`, `require "../other/apart"`, `require "./other/absent"`} {
		result, err := in.Eval(t.Context(), "turn.rb", source)
		require.Error(t, err, source)
		assert.Equal(t, "LoadError", result.Error.Class, source)
		assert.Contains(t, result.Error.Hint, "--allow-read", source)
	}
}

func TestAPolicyCanForbidEval(t *testing.T) {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte("eval: forbid"), ".")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny})
	require.NoError(t, err)
	defer in.Close()
	for _, source := range []string{`eval("1")`, `binding.eval("1")`, `Object.class_eval("1")`, `1.instance_eval("1")`, `require "erb"; ERB.new("").result`} {
		result, err := in.Eval(t.Context(), "turn.rb", source)
		require.ErrorContains(t, err, "forbids", source)
		assert.Equal(t, adjutant.StatusRejected, result.Status, source)
	}
	_, err = in.Eval(t.Context(), "turn.rb", `1.instance_eval { binding.local_variable_set(:a, 1) }`)
	assert.NoError(t, err)
}

func TestCodeMadeAtRunTimeSurvivesASnapshot(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "lazy.rb"), []byte("Lazy = 7"), 0o600))
	in := journalingIn(t, dir)
	mustEval(t, in, hideText+`require "erb"
		total = 1
		def place(start) = [1].map { |step| binding }.first
		kept = place(10)
		kept.eval("added = start + step")
		bump = kept.eval(hide("-> { added += 1 }"))
		top = eval("-> { total += 1 }")
		class A; class_eval(hide("def double(n) = n * 2"), "a.rb", 30); class_eval('def save = File.write("b", "x")'); end
		page = ERB.new("<%= added %>")
		File.write("made.rb", "def made = 5"); load "made.rb"
		autoload :Lazy, "./lazy"; nil`)
	for range 2 {
		j := carried(t, in)
		in = journalingIn(t, dir)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "made.rb"), nil, 0o600))
		require.NoError(t, in.Restore(t.Context(), j))
		mustEval(t, in, `bump.call; top.call; nil`)
	}
	result := mustEval(t, in, `p [page.result(kept), total, A.new.double(2), A.instance_method(:double).source_location, A.new.save, made, Lazy]; nil`)
	assert.Equal(t, `["13", 3, 4, ["a.rb", 30], 1, 5, 7]`+"\n", result.Stdout)
}
