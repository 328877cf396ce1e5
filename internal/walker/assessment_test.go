package walker_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/testkit/longscript"
	"github.com/adjutant/adjutant/internal/walker"
	"github.com/adjutant/adjutant/parser"
)

func TestJSON(t *testing.T) {
	got, err := json.Marshal(assess(t, `def clean(name)
  File.delete("tmp/#{name}.log") unless name == "keep"
end
puts "start"
ARGV.each { |name| clean(name) }`))
	require.NoError(t, err)
	const path = `["block of each at line 5", "call of clean at line 5", "unless at line 2"]`
	assert.JSONEq(t, `{
		"file": "a.rb",
		"summary": {"tags": ["DeletesFiles", "WritesOutput"], "reversible": "No", "severity": "Error", "iterated": true, "path": `+path+`},
		"findings": [
			{"call": "File.delete", "file": "a.rb", "line": 2, "column": 3, "tags": ["DeletesFiles"], "reversible": "No",
			 "severity": "Error", "iterated": true, "branch_path": `+path+`,
			 "subject": "tmp/*.log", "targets": [{"kind": "File", "tags": ["DeletesFiles"], "names": ["tmp/*.log"]}], "resolved": true},
			{"call": "puts", "file": "a.rb", "line": 4, "column": 1, "tags": ["WritesOutput"], "reversible": "Yes",
			 "severity": "Info", "iterated": false, "branch_path": [], "resolved": true}
		]}`, string(got))

	got, err = json.Marshal(assess(t, "1"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"file": "a.rb", "findings": [],
		"summary": {"tags": [], "reversible": "Yes", "severity": "Info", "iterated": false, "path": []}}`, string(got))
}

func TestTree(t *testing.T) {
	assert.Equal(t, `a.rb: ReadsFiles + DeletesFiles + WritesOutput, Error, not reversible

Worst path:
  while at line 2 (repeats)
  └─ call of clean at line 2
     └─ File.delete "\x1b[2J" at line 1: DeletesFiles, Error, not reversible

Findings:
  line 1  Error  File.delete "\x1b[2J"  DeletesFiles, iterated
  line 3  Info   File.read              ReadsFiles
  1 call writes only output
`, assess(t, "def clean = File.delete(\"\\e[2J\")\nclean while ARGV.pop\nputs File.read(ARGV.pop)").Tree())
	assert.Equal(t, "a.rb: no risky calls\n", assess(t, "1").Tree())
}

func given(names ...string) func(walker.Subject) []string {
	return func(walker.Subject) []string { return names }
}

func TestLists(t *testing.T) {
	a := assess(t, "File.open(\"logs/#{ARGV.pop}.txt\")\nrequire_relative 'cleanup'\nclean(ARGV.pop)")
	assert.True(t, a.Lists("File.open", "a.rb", 1, reads.Tags, given("logs/x/y.txt")))
	assert.False(t, a.Lists("File.open", "a.rb", 1, reads.Tags, given("etc/y.txt")))
	assert.False(t, a.Lists("File.open", "a.rb", 1, writes.Tags, given()))
	assert.False(t, a.Lists("File.open", "a.rb", 2, reads.Tags, given()))
	assert.False(t, a.Lists("File.read", "a.rb", 1, reads.Tags, given()))
	assert.True(t, a.Lists("File.delete", "cleanup.rb", 3, deletes.Tags, given("anything")))
	assert.False(t, a.Lists("File.delete", "a.rb", 3, deletes.Tags, given()))
}

func TestResolved(t *testing.T) {
	for src, want := range map[string]bool{
		`File.send(:delete, "a")`:           true,
		`File.send("de#{ARGV.pop}", "a")`:   false,
		`File.send(%i[delete x].pop, "a")`:  false,
		`def f(x) = x.delete("a"); f(File)`: true,
	} {
		assert.Equal(t, want, assess(t, src).Worst().Resolved, src)
	}
}

func TestLongChainOfCalls(t *testing.T) {
	var src strings.Builder
	const n = 3000
	for i := range n {
		fmt.Fprintf(&src, "def f%d(x) = f%d(x)\n", i, i+1)
	}
	fmt.Fprintf(&src, "def f%d(x) = x\nf0(File).delete('a')", n)
	a := assess(t, src.String())
	assert.Empty(t, a.GaveUp)
	assert.True(t, a.Lists("File.delete", "a.rb", n+2, deletes.Tags, given()))
}

func TestTooMuchWorkListsEverything(t *testing.T) {
	// Each round of the loop moves the class on by one variable.
	var src strings.Builder
	const n = 4000
	src.WriteString("while true\n")
	for i := range n {
		fmt.Fprintf(&src, "@v%d = @v%d\n", i, i+1)
	}
	fmt.Fprintf(&src, "@v%d = File\nend", n)
	p := parse(t, src.String())
	var h walker.History
	a, err := h.Assess(testWorld(), p)
	require.NoError(t, err)
	assert.Contains(t, a.GaveUp, "too much work")
	assert.True(t, a.Lists("Pathname#delete", "other.rb", 7, deletes.Tags, given("a")))
	assert.False(t, a.Worst().Resolved)

	next, _ := h.Assess(testWorld(), parse(t, "1"))
	assert.Empty(t, next.Findings, "it did not run")
	h.Commit(testWorld(), p, true)
	next, _ = h.Assess(testWorld(), parse(t, "1"))
	assert.Contains(t, next.GaveUp, "an earlier evaluation")
}

func TestStopping(t *testing.T) {
	p := parse(t, longscript.Of(100))
	h := walker.History{Stopped: func() bool { return true }}
	a, err := h.Assess(testWorld(), p)
	require.NoError(t, err)
	assert.Contains(t, a.GaveUp, "interrupted")
	h.Stopped = nil
	a, _ = h.Assess(testWorld(), p)
	assert.Empty(t, a.GaveUp)
}

func TestUnknownNode(t *testing.T) {
	type strange struct{ ast.Pos }
	a, err := new(walker.History).Assess(testWorld(), &ast.Program{Body: &strange{}})
	require.ErrorContains(t, err, "unknown node")
	assert.True(t, a.Lists("system", "", 1, runs.Tags, given()))
}

// FuzzAssess checks that any program is assessed, the same way each time, and
// that assessing it leaves no trace.
func FuzzAssess(f *testing.F) {
	for _, src := range scripts(f) {
		f.Add(src)
	}
	earlier := parse(f, `class A; def go = 1; end; LIST = [{}]; def f(x) = x`)
	probe := parse(f, `A.new.go; LIST.first.delete(1); f({}).delete(1); "#{A.new}"; system("a")`)
	f.Fuzz(func(t *testing.T, src string) {
		p, err := parser.Parse("a.rb", []byte(src))
		if err != nil {
			return
		}
		var h walker.History
		h.Commit(testWorld(), earlier, true)
		report := func(p *ast.Program) string {
			a, err := h.Assess(testWorld(), p)
			require.NoError(t, err)
			text, err := json.Marshal(a)
			require.NoError(t, err)
			return string(text)
		}
		before, first := report(probe), report(p)
		require.Equal(t, before, report(probe))
		require.Equal(t, first, report(p))
	})
}
