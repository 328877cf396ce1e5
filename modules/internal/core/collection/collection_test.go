package collection_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

// What the methods answer is tested by the scripts in testdata/core. These tests
// are of what they cost.

func eval(t testing.TB, limits ifc.Limits, source string) *adjutant.Result {
	t.Helper()
	in, err := adjutant.New(adjutant.Config{
		Policy: ifc.RejectAll(), Limits: limits, Value: adjutant.ValueDropped, Effects: &effects.Memory{},
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	})
	require.NoError(t, err)
	defer func() { require.NoError(t, in.Close()) }()
	result, _ := in.Eval(t.Context(), "cost.rb", source)
	return result
}

func TestLimitsHoldInsideMethods(t *testing.T) {
	const prelude = "shared = ->(leaf) { 60.times { leaf = [leaf, leaf] }; leaf }; list = Array.new(50) { it }; "
	limits := ifc.Limits{Timeout: time.Minute, MaxSteps: 200_000, MaxMemory: 8 << 20}
	for code, sources := range map[string][]string{
		"memory-limit": {
			"Array.new(2**40)", "list * 2**40", "list[2**40] = 1", "list.insert(2**40, 1)", "list.fill(0, 0, 2**40)",
			"list.values_at(0..2**40)", "list.product(*[list] * 8)", "list.repeated_permutation(2**40) {}",
			"list.repeated_combination(2**40) {}", "([Array.new(9000)] * 9000).transpose",
		},
		"step-limit": {
			"shared.([]).flatten", "shared.([]).join", "shared.(1).hash", "shared.(1).inspect", "shared.(1) == shared.(1)",
			"shared.(1) <=> shared.(1)", "shared.(1).eql?(shared.(1))", "Set[shared.(1)]", "list.permutation {}",
			"list.combination(25) {}", "list.cycle(&:itself)", "(list * 1000).sort { 1 }", "(list * 1000).repeated_combination(2**40).size",
		},
	} {
		for _, source := range sources {
			if result := eval(t, limits, prelude+source); assert.NotNil(t, result.Error, source) {
				assert.Equal(t, code, result.Error.Code, source)
			}
		}
	}
}

func TestQueuesAllocateLinearly(t *testing.T) {
	for _, step := range []string{
		"a.push(i).unshift(i)", "a.push(i, i).shift", "a.unshift(i, i).pop", "a.insert(0, i, i).delete_at(0)",
		"a.push(i).rotate!(i.odd? ? 1 : -2)", "h[i] = h[-i] = i; h.shift", "h[i] = i; h.delete(i - 50)",
	} {
		allocated := func(n int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			result := eval(t, ifc.Limits{Timeout: time.Minute}, fmt.Sprintf("a, h = [], {}; %d.times { |i| %s }", n, step))
			require.Nil(t, result.Error, step)
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		assert.Less(t, allocated(20_000), 25*allocated(2_000), step)
	}
}

func BenchmarkMethods(b *testing.B) {
	const prelude = `seed = 1
		numbers = Array.new(10_000) { seed = seed * 48_271 % 2_147_483_647 }
		words = numbers.map { "w#{it % 3000}" }
		row = { a: 1, b: 2, c: 3 }
		`
	for name, source := range map[string]string{
		"sort numbers": "100.times { numbers.sort }",
		"sort words":   "100.times { words.sort }",
		"sort three":   "200_000.times { [3, it, 1].sort }",
		"uniq":         "100.times { words.uniq }",
		"join":         "100.times { words.join(' ') }",
		"max and sum":  "500.times { numbers.max + numbers.sum }",
		"merge":        "200_000.times { row.merge(d: it) }",
		"set":          "100.times { numbers.to_set }",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Nil(b, eval(b, ifc.Limits{}, prelude+source).Error)
			}
		})
	}
}
