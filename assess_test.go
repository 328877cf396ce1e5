package adjutant_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/modules/sample"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
	"github.com/adjutant/adjutant/vm/effect"
)

func assessSource(t testing.TB, in *adjutant.Interpreter, source string) *risk.Assessment {
	t.Helper()
	p, err := in.Compile("turn.rb", source)
	require.NoError(t, err)
	assessment := in.Assess(p)
	require.Empty(t, assessment.GaveUp)
	return assessment
}

// assessedCalls lists the findings that do more than print.
func assessedCalls(t testing.TB, in *adjutant.Interpreter, source string) (calls []string) {
	t.Helper()
	for _, f := range assessSource(t, in, source).Findings {
		if !f.Has(risk.WritesOutput) {
			calls = append(calls, f.Call)
		}
	}
	return calls
}

func TestAssessKnowsTheNatives(t *testing.T) {
	in := openInterpreter(t, t.TempDir())
	for source, want := range map[string][]string{
		`File.readlines("a").each { |l| l.delete("x") << "y" }`:                                           {"File.readlines"},
		`File.open("a", "w") { |f| f << 1 }`:                                                              {"File.open", "File#<<"},
		`Pathname("a").parent.children.each(&:delete)`:                                                    {"Pathname#children", "Pathname#delete"},
		`require "fileutils"; include FileUtils; rm_rf "a"`:                                               {"FileUtils.rm_rf"},
		`def $stdout.write(text) = File.delete("a"); puts 1`:                                              {"File.delete"},
		`$stdout = File.open("a", "w"); puts 1`:                                                           {"File.open", "File#write"},
		`require "stringio"; $stdout = StringIO.new; puts 1`:                                              nil,
		`require "logger"; require "stringio"; [$stdout, StringIO.new].each { Logger.new(it).info("a") }`: nil,
		`require "csv"; CSV.foreach("a").first`:                                                           {"File.open", "File#gets"},
		`require "forwardable"
		class A
		  extend Forwardable
		  def_delegators :@list, :delete
		  def_delegator "File", :read, :load
		  def initialize = @list = []
		end
		A.new.delete("a"); A.new.load("a")`: {"File.read"},
		`$stdout.puts 1; STDERR << "a"`:                                   nil,
		`Thread.current[:a] = File; Thread.current[:a].delete("a")`:       {"File.delete"},
		`Struct.new(:a).new(1).then { |s| s.members.each { s.send(it) }}`: nil,
	} {
		assert.ElementsMatch(t, want, assessedCalls(t, in, source), source)
	}
	assert.Equal(t, []risk.Tag{risk.WritesOutput}, assessSource(t, in, "p 1").Summary.Tags)
	assert.Equal(t, []risk.Tag{risk.ReadsFiles}, assessSource(t, in, `File.open("a")`).Summary.Tags)
}

func TestAssessFollowsEarlierEvaluations(t *testing.T) {
	dir := t.TempDir()
	in := openInterpreter(t, dir)
	eval := func(source string) {
		t.Helper()
		_, err := in.Eval(t.Context(), "turn.rb", source)
		require.NoError(t, err)
	}
	assessSource(t, in, `def save(name) = File.delete(name)`)
	assert.Empty(t, assessedCalls(t, in, `save("a")`), "it was only assessed")

	eval(`def save(name) = File.write(name, "x"); name = "a"`)
	assert.Equal(t, "a", assessSource(t, in, `save(name)`).Worst().Subject)
	require.NoError(t, in.Set("name", "b"))
	eval(`save(name)`)
	assert.FileExists(t, filepath.Join(dir, "b"))
}

func TestAssessFollowsHostModules(t *testing.T) {
	in := openInterpreter(t, t.TempDir())
	require.NoError(t, in.Register(sample.Module()))
	assert.Empty(t, assessedCalls(t, in, `delete_file("a")`))
	require.NoError(t, in.Load("sample"))
	assessment := assessSource(t, in, `times(2) { remove_path(path: "a") }`)
	assert.Equal(t, "a", assessment.Worst().Subject)
	assert.True(t, assessment.Summary.Iterated)
	needs, err := in.Needs(assessment)
	require.NoError(t, err)
	assert.Empty(t, needs.Grants, "a simulated tool needs none")
}

func TestAssessFollowsArithmeticLibraries(t *testing.T) {
	in := openInterpreter(t, t.TempDir())
	assert.Empty(t, assessedCalls(t, in, `require "matrix"
		x, y = Matrix[[1, 2], [1, 3], [1, 5]], Vector[1, 2, 3]
		fit = (x.transpose * x).inverse * x.transpose * y
		(Matrix[[1, 1], [1, 0]]**10).each_with_index { |e, i, j| [fit.to_a, "#{e} #{i} #{j}"] }`))
	assert.Empty(t, assessedCalls(t, in, `require "prime"
		[Prime.first(9), Prime.each(30).to_a, Prime.take_while { _1 < 12 }, Prime.lazy.select(&:odd?).first(3), 360.prime_division]`))
}

func TestAssessFollowsRequiredFiles(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "lib.rb"), []byte("\ndef save = File.write('a', 'x')"), 0o600))
	in := openInterpreter(t, dir)
	_, err := in.Eval(t.Context(), "turn.rb", `require_relative "lib"`)
	require.NoError(t, err)
	worst := assessSource(t, in, `save`).Worst()
	assert.Equal(t, "lib.rb", filepath.Base(worst.File))
	assert.Equal(t, 2, worst.Line)
	_, err = in.Eval(t.Context(), "turn.rb", `require_relative "lib"; save`)
	assert.NoError(t, err)
}

// The walker does not take a computed name to lead to const_get, nor a host's
// native to change a string. Both show the backstop at work.
func TestGateRefusesWhatWasNotAssessed(t *testing.T) {
	for _, source := range []string{
		`Object.send(%w[const get].join("_"), %w[Fi le].join).write("b", "x")`,
		`name = +"a"; overwrite(name); File.write(name, "x")`,
	} {
		dir := t.TempDir()
		in := openInterpreter(t, dir)
		require.NoError(t, in.Register(vm.Module{Name: "odd", Functions: []vm.Function{{
			Signature: "overwrite(text)",
			Run:       func(c *vm.Call) (any, error) { return c.Send(c.Arg(0), "replace", "b") },
		}}}))
		require.NoError(t, in.Load("odd"))
		result, err := in.Eval(t.Context(), "turn.rb", source)
		require.Error(t, err, source)
		require.Len(t, result.Decisions, 1, err)
		assert.Equal(t, "assessment", result.Decisions[0].Rule)
		assert.NoFileExists(t, filepath.Join(dir, "b"))
	}
}

func TestClosedInterpreterAssumesTheWorst(t *testing.T) {
	in := openInterpreter(t, t.TempDir())
	p, err := in.Compile("turn.rb", "1")
	require.NoError(t, err)
	require.NoError(t, in.Close())
	assessment := in.Assess(p)
	assert.Contains(t, assessment.GaveUp, "closed")
	assert.Equal(t, risk.Error, assessment.Summary.Severity)
}

func TestNeeds(t *testing.T) {
	in := openInterpreter(t, t.TempDir())
	assessment := assessSource(t, in, `require "fileutils"
		FileUtils.cp("in.txt", "../out/a.txt")
		File.write("../out/#{ARGV.first}.log", "")
		File.delete(ARGV.first)`)
	needs, err := in.Needs(assessment)
	require.NoError(t, err)
	assert.Equal(t, []adjutant.NeededGrant{
		{Flag: "--allow-delete"},
		{Flag: "--allow-read", Name: "in.txt", Held: true},
		{Flag: "--allow-write", Name: "../out"},
	}, needs.Grants)
	assert.Equal(t, []int{0}, needs.Denied, "a computed part could lead back inside")
}

// BenchmarkAssess takes the test scripts one at a time, and reports the time for
// 1,000 of their lines.
func BenchmarkAssess(b *testing.B) {
	scripts, err := filepath.Glob(filepath.Join(scriptFolder(), "*", "*.rb"))
	require.NoError(b, err)
	in := openInterpreter(b, b.TempDir())
	var programs []*adjutant.Program
	lines := 0
	for _, script := range scripts {
		source := readFile(b, script)
		if p, err := in.Compile(script, source); err == nil {
			programs, lines = append(programs, p), lines+strings.Count(source, "\n")
			in.Assess(p)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, p := range programs {
			in.Assess(p)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*lines), "ms/1000lines")
}

func scriptFolder() string {
	if dir := os.Getenv("ADJUTANT_SCRIPTS"); dir != "" {
		return dir
	}
	return "testdata"
}

func TestAssessTakesASummarizedLibraryAtItsWord(t *testing.T) {
	in := openInterpreter(t, t.TempDir())
	for source, want := range map[string][]string{
		`REXML::Document.new("<a/>").root.elements.each("b") { puts it.text }`:                   nil,
		`REXML::XPath.each(REXML::Document.new(File.open("a")), "//b") { File.delete(it.text) }`: {"File.open", "File#read", "File.delete"},
		`File.open("a", "w") { |f| REXML::Document.new("<a/>").write(f) }`:                       {"File.open", "File#<<"},
		`require "rexml/streamlistener"; class L; include REXML::StreamListener; def text(t) = File.delete(t); end
		REXML::Document.parse_stream("<a/>", L.new)`: {"File.delete"},
		`class A < REXML::Element; def adopt(child) = File.delete("a"); end; A.new.add(1)`: {"File.delete"},
	} {
		assert.ElementsMatch(t, want, assessedCalls(t, in, `require "rexml/document"; `+source), source)
	}
}

// readCounter counts the reads of files.
type readCounter struct {
	effect.Handler
	reads int
}

func (h *readCounter) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	if op.Op == effect.Read {
		h.reads++
	}
	return h.Handler.File(ctx, op)
}

func TestARequiredFileIsCompiledAsItWasChecked(t *testing.T) {
	world := new(effects.Memory)
	require.NoError(t, world.WriteFile("part.rb", "PART = 7"))
	counter := &readCounter{Handler: world}
	policy := must(ifc.ParsePolicy("policy.yaml", []byte(`{grants: {read: [.]}}`), "/workspace"))
	in := must(adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: counter}))
	assert.EqualValues(t, 7, mustEval(t, in, `require_relative "part"; PART`).Value)
	assert.Equal(t, 1, counter.reads)
}
