package enumerable_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

var origin = ifc.Provenance{Kind: ifc.Env, Origin: "PIN", Sensitivity: ifc.High}

// interpreter has a small budget, and a labelled 2 in the variable pin.
func interpreter(t *testing.T) *adjutant.Interpreter {
	t.Helper()
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{"tracking": "control", "risk_flow_rules": [{"action": "Allow"}]}`), ".")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{
		Policy: policy,
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
		Limits: ifc.Limits{MaxSteps: 1_000_000, MaxMemory: 2 << 20, Timeout: time.Minute},
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	require.NoError(t, in.Set("pin", 2, origin))
	return in
}

// compute gives the origins of an expression's value, and of the control label.
func compute(t *testing.T, expression string) (data, control []ifc.Provenance) {
	t.Helper()
	in := interpreter(t)
	result, err := in.Eval(t.Context(), "test.rb", "value = ("+expression+"); nil")
	require.NoError(t, err, expression)
	require.False(t, result.Withheld, expression)
	_, data, err = in.Get("value")
	require.NoError(t, err, expression)
	return data, result.Control
}

func TestAnswersLabelTheResultButDecideNothing(t *testing.T) {
	for _, source := range []string{"[1, 2, 3].each", "(1..3)", "Enumerator.new { |y| y << 1 << 2 << 3 }"} {
		for _, call := range []string{
			"sum { it * pin }", "min_by { it % pin }", "max_by(2) { it % pin }", "minmax_by { [it % pin] }", "sort_by { it % pin }",
			"group_by { it % pin }.values[0].size", "partition { it > pin }[0].size", "count { it > pin }", "select { it > pin }.size",
			"uniq { it % pin }.size", "to_h { [it % pin, 0] }.size", "filter_map { it > pin }.size", "inject(pin) { |a, b| a + b }",
		} {
			data, control := compute(t, source+"."+call)
			assert.Contains(t, data, origin, "%s.%s", source, call)
			assert.Empty(t, control, "%s.%s", source, call)
		}
	}
}

func TestWhatDecidesHowOftenABlockRunsRaisesControl(t *testing.T) {
	for _, expression := range []string{
		"(1..pin).each { }", "(1..9).step(pin) { }", "(1..pin).reverse_each { }", "(1..9).each_slice(pin) { }",
		"[1, 2, 3].each_cons(pin) { }", "(1..2).cycle(pin) { }", "(1..9).find { it > pin }", "(1..9).all? { it < pin }",
		"(1..9).take_while { it < pin }", "(1..9).bsearch { it > pin }", "(1..9).lazy.map { it }.first(pin)",
		"(1..9).lazy.take(pin).each { }", "(1..9).lazy.select { it > pin }.each { }", "(1..9).chunk { it / pin }.each { }",
		"e = (1..pin).each; loop { e.next }", "e = (1..pin).map; loop { e.next }", "(1..3).grep(pin) { }",
	} {
		_, control := compute(t, expression)
		assert.Contains(t, control, origin, expression)
	}
}

func TestMovedValuesKeepTheirOwnLabels(t *testing.T) {
	for _, expression := range []string{
		"[1, pin].each.map { it }[0]", "[1, pin].each_with_index.to_a[0][0]", "[1, pin].each.next", "[1, pin].each_slice(1).to_a[0][0]",
		"[1, pin].lazy.map { it }.to_a[0]", "[1, pin].each.zip([3, 4])[0][0]", "(1..pin).begin",
	} {
		data, control := compute(t, expression)
		assert.Empty(t, data, expression)
		assert.Empty(t, control, expression)
	}
}

func TestEndlessWorkMeetsALimit(t *testing.T) {
	for code, sources := range map[string][]string{
		"memory-limit": {
			"(1..2**62).to_a", "(1..2**62).last(2**61)", "(1..).each_slice(2**61) { }", "(1..).group_by { 1 }", "(1..).chunk_while { 1 }.first",
			"(1..).lazy.uniq.uniq.uniq.uniq.uniq.each { }", "(1..).each.sum { pin }", "a = []; loop { a << (1..).map.tap(&:next) }",
			"Enumerator.product(*[[1]] * 20_000).first",
		},
		"step-limit": {
			"(1..).each.count", "(1..).inject(:+)", "(1..).lazy.drop(2**62).first", "(0..).bsearch { false }",
			"e = [].each; 99.times { e += e }; e.size",
		},
	} {
		for _, source := range sources {
			result, err := interpreter(t).Eval(t.Context(), "test.rb", source)
			require.Error(t, err, source)
			assert.Equal(t, code, result.Error.Code, source)
		}
	}
}

func TestUnrelatedLabelsCostNoMemory(t *testing.T) {
	_, err := interpreter(t).Eval(t.Context(), "test.rb", "(1..200_000).sum { it }")
	require.NoError(t, err)
}

func TestAYielderWorksOnlyDuringItsRun(t *testing.T) {
	for reader, class := range map[string]string{"next": "FiberError", "first": "LocalJumpError"} {
		result, err := interpreter(t).Eval(t.Context(), "test.rb", "Enumerator.new { |y| $y = y; y << 1 }."+reader+"; $y << 2")
		require.Error(t, err)
		assert.Equal(t, class, result.Error.Class)
	}
}
