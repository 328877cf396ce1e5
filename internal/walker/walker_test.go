package walker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/testkit/longscript"
	"github.com/adjutant/adjutant/internal/walker"
	"github.com/adjutant/adjutant/risk"
)

// scripts reads testdata/*.rb, in which "## name" starts a script.
func scripts(t testing.TB) map[string]string {
	files, err := filepath.Glob("testdata/*.rb")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	all := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, script := range strings.Split("\n"+string(data), "\n## ")[1:] {
			name, src, _ := strings.Cut(script, "\n")
			all[filepath.Base(file)+"/"+name] = src
		}
	}
	return all
}

// TestScripts compares the findings other than output with the "#=> call, call"
// comments. A call may be followed by * for iterated or ! for not, and by a subject.
func TestScripts(t *testing.T) {
	for name, src := range scripts(t) {
		t.Run(name, func(t *testing.T) {
			a := assess(t, src)
			require.Empty(t, a.GaveUp)
			var want, got []string
			for i, line := range strings.Split(src, "\n") {
				_, expected, ok := strings.Cut(line, "#=> ")
				for _, item := range strings.Split(expected, ", ") {
					if ok {
						want = append(want, fmt.Sprint(i+1, ": ", checkDetails(t, a, i+1, item)))
					}
				}
			}
			for _, f := range a.Findings {
				if !f.Has(risk.WritesOutput) {
					got = append(got, fmt.Sprint(f.Line, ": ", f.Call))
				}
			}
			slices.Sort(got)
			assert.ElementsMatch(t, want, slices.Compact(got))
		})
	}
}

func checkDetails(t *testing.T, a *walker.Assessment, line int, item string) (call string) {
	marked, subject, hasSubject := strings.Cut(item, " ")
	call = strings.TrimRight(marked, "*!")
	for _, f := range a.Findings {
		if f.Line != line || f.Call != call {
			continue
		}
		if marked != call {
			assert.Equal(t, marked == call+"*", f.Iterated, "iterated, line %d", line)
		}
		if hasSubject {
			assert.Equal(t, strings.TrimPrefix(subject, "?"), strings.Join(f.Targets[0].Names, "|"), "subject, line %d", line)
		}
	}
	return call
}

func BenchmarkAssess(b *testing.B) {
	for _, lines := range []int{50, 1000, 10000} {
		b.Run(fmt.Sprint(lines, "lines"), func(b *testing.B) {
			p := parse(b, longscript.Of(lines/10))
			b.ReportAllocs()
			for b.Loop() {
				a, err := new(walker.History).Assess(testWorld(), p)
				if err != nil || a.GaveUp != "" {
					b.Fatal(err, a.GaveUp)
				}
			}
		})
	}
}
