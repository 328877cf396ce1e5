package survival

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax"
)

// TestHostileSourceIsCheap compiles and assesses each piece, repeated up to a
// twentieth of the limits, or with -everything right up to them. No meter runs
// yet, so the cost must be small whether the source is accepted or refused.
func TestHostileSourceIsCheap(t *testing.T) {
	part := 20
	if *everything {
		part = 1
	} else if testing.Short() {
		part = 200
	}
	for _, shape := range []struct {
		start, piece, end string // a # and a ! in the piece stand for its number and the next
		tokens            int
	}{
		{"", "v# = 1\n", "", 4},
		{"", "v# = -> { v# }\n", "", 7},
		{"", "def m# = m!\n", "m0", 5},
		{"", "class C! < C#; end\n", "", 7},
		{"", "module M#; def m = 1; end; include M#\n", "m", 13},
		{"", "File.read('#')\n", "", 9},
		{"a = 1\n", "a = [a, a] if a\n", "", 10},
		{"x = {", "k#: 1.5,", "}", 3},
		{"case 1\n", "when # then 1\n", "end", 5},
		{"def m(", "k#: 1,", "z: 1) = 1", 3},
		{"", "begin; a; rescue; retry; ensure; b; end\n", "", 14},
		{"", "/(?:(?:a#){300}){100}/\n", "", 4},
		{"", "/[\\p{L}&&[^#]]/i\n", "", 4},
		{"", strings.Repeat("9", 19_000) + "#\n", "", 2},
		{"", "<<A;", "\n" + strings.Repeat("A\n", syntax.MaxTokens/4), 6},
		{"<<~A\n", "  line #\n", "A\n", 1},
	} {
		t.Run(shape.piece[:min(len(shape.piece), 20)], func(t *testing.T) {
			var source strings.Builder
			source.WriteString(shape.start)
			for i := 0; i < (syntax.MaxTokens-100)/part/shape.tokens && source.Len() < (syntax.MaxSourceBytes-mib)/part; i++ {
				source.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "!", fmt.Sprint(i+1)).Replace(shape.piece))
			}
			source.WriteString(shape.end)
			in := open(t, adjutant.Config{})
			defer in.Close()
			var err error
			spent := watch(shape.piece, func() {
				var program *adjutant.Program
				if program, err = in.Compile("hostile.rb", source.String()); err == nil {
					in.Assess(program)
				}
			})
			t.Logf("%v, %d MiB live: %v", spent.cpu, spent.peak/mib, err)
			assert.Less(t, spent.cpu, (time.Second+4*time.Second/time.Duration(part))*slowdown)
			assert.Less(t, spent.peak, int64(300*mib))
		})
	}
}

// FuzzRun compiles and runs any source. Whatever the script does, the compiler's
// verifier, the machine and the natives must hold, and the interpreter go on.
func FuzzRun(f *testing.F) {
	names, err := filepath.Glob("../../../testdata/language/*.rb")
	require.NoError(f, err)
	for _, name := range names {
		source, err := os.ReadFile(name)
		require.NoError(f, err)
		for line := range strings.Lines(string(source)) {
			if len(line) > 50 && line[0] != ' ' && line[0] != '#' {
				f.Add(line)
			}
		}
	}
	f.Add(`def f(a, b = a, *c, d: 1, **e, &g) = yield(a); p f(1) { |x| case [x] in [Integer => y] then "#{y}" end }`)
	f.Fuzz(func(t *testing.T, source string) {
		in := open(t, adjutant.Config{Limits: ifc.Limits{Timeout: time.Minute, MaxMemory: 4 * mib, MaxSteps: 20_000, MaxDepth: 100}})
		defer in.Close()
		for _, turn := range []string{source, "[1].each { it }"} {
			result, err := in.Eval(t.Context(), "fuzz.rb", turn)
			require.NotNil(t, result, err)
			if e := result.Error; e != nil {
				require.NotEqual(t, "internal-error", e.Code, e.Unwrap())
				require.NotEqual(t, "invalid-tree", e.Code, e.Message)
			}
		}
	})
}
