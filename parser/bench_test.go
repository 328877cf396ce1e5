package parser

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func scripts(tb testing.TB) [][]byte {
	names, err := filepath.Glob("testdata/scripts/*.rb")
	require.NoError(tb, err)
	require.NotEmpty(tb, names)
	var all [][]byte
	for _, name := range names {
		src, err := os.ReadFile(name)
		require.NoError(tb, err)
		all = append(all, src)
	}
	return all
}

func BenchmarkParse(b *testing.B) {
	all := scripts(b)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	lines := 0.0
	for b.Loop() {
		for _, src := range all {
			if _, err := Parse("a.rb", src); err != nil {
				b.Fatal(err)
			}
			lines += float64(bytes.Count(src, []byte("\n")))
		}
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(b.Elapsed().Seconds()*1e6/lines, "µs/line")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/lines, "allocs/line")
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/lines, "B/line")
}

// BenchmarkBuild builds the rules that a short script needs, as a new process does.
func BenchmarkBuild(b *testing.B) {
	for b.Loop() {
		new(rule[source]).build()
		new(rule[commandArguments]).build()
		new(rule[parenArguments]).build()
		new(rule[block]).build()
		new(rule[paramList]).build()
		new(rule[defExpr]).build()
		new(rule[ifExpr]).build()
		new(rule[quoted]).build()
	}
}
