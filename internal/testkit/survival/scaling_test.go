package survival

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

// linear lists work whose cost should be in proportion to $n.
var linear = map[string]string{
	"append":            `s = +""; $n.times { s << "é#{it}" }`,
	"append and index":  `s = +""; $n.times { s << "é"; s[-1]; s.size }`,
	"index":             `s = "aé" * $n; i = 0; (s[i]; i += 1) while i < s.size`,
	"index backwards":   `s = "aé" * $n; (s.size - 1).downto(0) { s[it] }`,
	"index two strings": `s, t = "aé" * $n, "éa" * $n; $n.times { s[it] == t[it] }`,
	"search onwards":    `s = "aé" * $n; i = 0; i += 1 while i = s.index("é", i)`,
	"chop":              `s = "aé" * $n; s.chop! until s.empty?`,
	"shift":             `a = Array.new($n, 1); $n.times { a << a.shift }; a.shift until a.empty?`,
	"unshift":           `a = []; $n.times { a.unshift(it); a << it }`,
	"hash":              `h = {}; $n.times { h[it] = h["k#{it}"] = 1 }; $n.times { h.delete(it); h.shift }`,
	"hash as a queue":   `h = $n.times.to_h { [it, 1] }; $n.times { h.delete(h.first[0]); h[$n + it] = 1 }`,
	"gsub":              `s = "aé b" * $n; s.gsub(/é/, "e"); s.gsub(/(b)/) { $1.upcase }; s.gsub("a", "")`,
	"scan":              `s = "aé 12" * $n; s.scan(/\d+/); s.scan(/(é)/) { $1 }`,
	"scan equal texts":  `2.times { ("aé 12" * $n).scan(/\d+/) }`,
	"match in a gsub":   `t = "é" * 100; ("aé b" * $n).gsub(/é/) { |m| m.match?(/\w/) || t.match?(/\w/) }`,
	"csv":               `require "csv"; CSV.parse("a,b\n" + "é,\"x,\ny\"\n" * $n, headers: true).size`,
	"json":              `require "json"; JSON.parse("[" + '{"é": [1, 2.5, "x\n"]},' * $n + "1]")`,
}

func sized(t testing.TB, n int) *adjutant.Interpreter {
	in := open(t, adjutant.Config{Limits: ifc.Limits{Timeout: time.Hour}})
	t.Cleanup(func() { assert.NoError(t, in.Close()) })
	mustEval(t, in, fmt.Sprintf(`require "csv"; require "json"; $n = %d`, n))
	return in
}

func TestCostGrowsWithSize(t *testing.T) {
	for name, script := range linear {
		t.Run(name, func(t *testing.T) {
			var steps, bytes [2]int64
			for i, n := range []int{2_000, 20_000} {
				in := sized(t, n)
				before := allocated()
				steps[i] = mustEval(t, in, script).Usage.Steps
				bytes[i] = allocated() - before
			}
			assert.Less(t, steps[1], 13*steps[0], "steps")
			assert.Less(t, bytes[1], 20*bytes[0]+mib, "bytes allocated")
		})
	}
}

func BenchmarkScaling(b *testing.B) {
	for name, script := range linear {
		for _, n := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				in, before := sized(b, n), cpuTime()
				for b.Loop() {
					mustEval(b, in, script)
				}
				b.ReportMetric(float64(cpuTime()-before)/float64(b.N*n), "cpu-ns/item")
			})
		}
	}
}
