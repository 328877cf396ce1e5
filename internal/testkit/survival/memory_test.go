package survival

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

func TestTheMeterAgreesWithGo(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector changes what objects take")
	}
	for name, element := range map[string]string{
		"short strings":  `"item #{n}"`,
		"middle strings": `"x" * (n % 300)`,
		"long strings":   `"x" * 5_000`,
		"grown strings":  `+"" << "x" * 100 << "y" * 100`,
		"copied strings": `"a literal of some length, whose copies share it"`,
		"pairs":          `[n, n]`,
		"triples":        `[n, n, n]`,
		"grown arrays":   `(1..n % 40).map { it }`,
		"small hashes":   `{ id: n, size: 1 }`,
		"large hashes":   `(1..100).to_h { [it, it] }`,
		"objects":        `Point.new(n, n)`,
		"structs":        `Pair.new(n, n)`,
		"closures":       `counter(n)`,
		"symbols":        `:"name_#{n}"`,
		"big integers":   `2**200 + n`,
		"sets":           `Set[n, 1]`,
		"ranges":         `(n..n + 1)`,
		"exceptions":     `(raise "no" rescue $!)`,
	} {
		t.Run(name, func(t *testing.T) {
			in := open(t, adjutant.Config{Limits: ifc.Limits{MaxMemory: 8 * mib}})
			defer in.Close()
			mustEval(t, in, `class Point; def initialize(x, y) = (@x, @y = x, y); end; Pair = Struct.new(:a, :b)
				def counter(n) = -> { n += 1 }; kept = []`)
			before := liveHeap()
			result, _ := in.Eval(t.Context(), "fill.rb", `n = 0; loop { n += 1; kept << (`+element+`) }`)
			require.Equal(t, "memory-limit", result.Error.Code)
			assert.InEpsilon(t, liveHeap()-before, result.Usage.MemoryBytes, 0.3)
		})
	}
}

// requireFlat requires that many rounds leave no more behind than a few do.
func requireFlat(t *testing.T, round func(i int)) {
	rounds := 3_000
	if *everything {
		rounds = 100_000
	} else if testing.Short() {
		rounds = 300
	}
	for i := range 320 {
		round(i)
	}
	heap, goroutines := liveHeap(), runtime.NumGoroutine()
	for i := range rounds {
		round(i)
	}
	grown := liveHeap() - heap
	t.Logf("%d bytes more after %d rounds", grown, rounds)
	assert.Less(t, grown, int64(200<<10))
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}

func TestClosedInterpretersLeaveNothing(t *testing.T) {
	requireFlat(t, func(i int) {
		in := open(t, adjutant.Config{})
		mustEval(t, in, fmt.Sprintf(`class String; def m%d = 1; end; $parked = [1, 2].each; $parked.next`, i))
		require.NoError(t, in.Close())
	})
}

// unheard keeps none of the output, which would count as growth.
type unheard struct{ *effects.Memory }

func (unheard) Write(effect.Stream, []byte) error { return nil }

func TestEvaluationsLeaveNothing(t *testing.T) {
	in := open(t, adjutant.Config{Effects: unheard{world()}})
	defer in.Close()
	requireFlat(t, func(i int) {
		turns := []string{
			`def total(a) = a.sum { it + %d }; x = total([1])`, `puts :name%d; File.write("a", "b")`,
			`e = [%d, 2].each; e.next`, `class Point; def x = %d; end; f = -> { Point.new.x }; f.call`,
		}
		mustEval(t, in, fmt.Sprintf(turns[i%len(turns)], i))
	})
}

func TestCloseEndsParkedEnumerators(t *testing.T) {
	before := runtime.NumGoroutine()
	in := open(t, adjutant.Config{})
	mustEval(t, in, `$parked = Array.new(100) { Enumerator.new { |out| begin; out << 1; ensure; loop {}; end }.tap(&:next) }`)
	require.GreaterOrEqual(t, runtime.NumGoroutine(), before+90)
	require.NoError(t, in.Close())
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestNoThreadOutlivesItsEvaluation(t *testing.T) {
	const threads = `q = Queue.new
		100.times { Thread.new { Fiber.new { begin; q.pop; ensure; $ensured = true; end }.resume } }
		Thread.pass; 100.times { Thread.new { sleep } }; `
	in := open(t, adjutant.Config{Limits: ifc.Limits{MaxSteps: 100_000}})
	defer in.Close()
	before := runtime.NumGoroutine()
	for _, ending := range []string{`1`, `raise "no"`, `loop {}`, `Thread.new { loop {} }.join`, `q.pop`, `Thread.new { begin; sleep; ensure; q.pop; end }; Thread.pass`} {
		result, _ := in.Eval(t.Context(), "threads.rb", threads+ending)
		require.NotEqual(t, adjutant.StatusSyntaxError, result.Status)
		for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before && time.Now().Before(deadline); {
			runtime.Gosched() // a thread's goroutine ends just after it has handed over
		}
		assert.LessOrEqual(t, runtime.NumGoroutine(), before, ending)
		assert.Equal(t, "1", mustEval(t, in, `print Thread.list.size`).Stdout)
	}
}

// Run alone under the race detector, this also races to declare each library.
func TestAThousandInterpretersAtOnce(t *testing.T) {
	libraries := new(modules.Registry).All()
	first := open(t, adjutant.Config{})
	defer first.Close()
	shared, err := first.Compile("shared.rb", `
		class String; def mine = $n; end
		Comparable.const_set(:MINE, $n); Array.include(Module.new { def mine = Comparable::MINE })
		Integer.instance_variable_set(:@mine, $n)
		pairs = "a1 é2".scan(/(\p{L})(\d)/).each
		garbage = 5.times.sum { ("x" * 100_000).size }
		print "".mine + [].mine + Integer.instance_variable_get(:@mine), :"s#{$n % 7}", pairs.next.last, Time.at(0).utc.year, (1 / 0 rescue 0)`)
	require.NoError(t, err)
	var all sync.WaitGroup
	start := make(chan struct{})
	for n := range 1_000 {
		in := open(t, adjutant.Config{Limits: ifc.Limits{MaxMemory: mib / 2, Timeout: hung * 100}})
		all.Go(func() {
			defer in.Close()
			<-start
			assert.NoError(t, in.Set("$n", n))
			if n%4 == 0 {
				other := open(t, adjutant.Config{Limits: ifc.Limits{Timeout: hung * 100}})
				defer other.Close()
				_, err := other.Eval(t.Context(), "load.rb", fmt.Sprintf("require %q; File.write('a', 'b')", libraries[n/4%len(libraries)].Names[0]))
				assert.NoError(t, err)
			}
			if result, err := in.Run(t.Context(), shared); assert.NoError(t, err) {
				assert.Equal(t, fmt.Sprintf("%ds%d119700", 3*n, n%7), result.Stdout)
			}
		})
	}
	close(start)
	all.Wait()
}
