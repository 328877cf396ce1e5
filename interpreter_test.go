package adjutant_test

import (
	"context"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/vm"
)

// hosted is an interpreter under the standard policy, with the modules loaded.
func hosted(t testing.TB, config adjutant.Config, modules ...vm.Module) *adjutant.Interpreter {
	t.Helper()
	if config.Policy == nil {
		config.Policy = ifc.Standard()
	}
	if config.Decide == nil {
		config.Decide = deny
	}
	in, err := adjutant.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	for _, module := range modules {
		require.NoError(t, in.Register(module))
		require.NoError(t, in.Load(module.Name))
	}
	return in
}

func valueOf(t testing.TB, in *adjutant.Interpreter, source string) any {
	t.Helper()
	result, err := in.Eval(t.Context(), "turn.rb", source)
	require.NoError(t, err)
	return result.Value
}

func failureOf(t testing.TB, in *adjutant.Interpreter, source string) *adjutant.Error {
	t.Helper()
	result, err := in.Eval(t.Context(), "turn.rb", source)
	require.Error(t, err)
	require.Same(t, result.Error, err)
	return result.Error
}

func TestNewHasNoSilentDefault(t *testing.T) {
	_, err := adjutant.New(adjutant.Config{Decide: deny})
	require.ErrorContains(t, err, "Policy is required")
	_, err = adjutant.New(adjutant.Config{Policy: ifc.RejectAll()})
	require.ErrorContains(t, err, "Decide is required")
}

func TestStateSurvivesAFailedEvaluation(t *testing.T) {
	in := hosted(t, adjutant.Config{Limits: ifc.Limits{MaxSteps: 5000}})
	valueOf(t, in, `count = 0; $seen = []; LIMIT = 3; def more = 1; bump = -> { count += more }; puts "one"`)
	assert.Equal(t, "syntax_error", string(failureOf(t, in, `count = 99; def`).Status))
	assert.Equal(t, "ZeroDivisionError", failureOf(t, in, `later = bump.call; 1 / 0`).Class)
	assert.Equal(t, "step-limit", failureOf(t, in, `$seen << :kept; loop {}`).Code)

	result, err := in.Eval(t.Context(), "turn.rb", `4000.times {}; bump.call; [count, later, $seen, LIMIT]`)
	require.NoError(t, err)
	assert.Equal(t, []any{int64(2), int64(1), []any{"kept"}, int64(3)}, result.Value)
	assert.Empty(t, result.Stdout, "output starts afresh")
}

func TestAProgramRunsAnywhere(t *testing.T) {
	first, second := hosted(t, adjutant.Config{}), hosted(t, adjutant.Config{})
	program, err := first.CompileReader("count.rb", strings.NewReader(`runs = (runs || 0) + 1`))
	require.NoError(t, err)
	valueOf(t, second, `other = "local"; runs = 10`)
	for i, want := range []int64{1, 11, 2, 12} {
		result, err := []*adjutant.Interpreter{first, second}[i%2].Run(t.Context(), program)
		require.NoError(t, err)
		assert.Equal(t, want, result.Value)
	}
	assert.Equal(t, "local", valueOf(t, second, `other`))
}

func TestInterpretersShareNothing(t *testing.T) {
	first, second := hosted(t, adjutant.Config{}), hosted(t, adjutant.Config{})
	assert.Equal(t, int64(0), valueOf(t, first, `class Integer; def +(_) = 0; end; String::MINE = 1; Array.include(Comparable); 1 + 1`))
	assert.Equal(t, []any{int64(2), nil, false}, valueOf(t, second, `[1 + 1, defined?(String::MINE), Array.include?(Comparable)]`))
}

func TestGoValuesCrossBothWays(t *testing.T) {
	type line struct {
		UnitPrice float64
		SKU       string `json:"code"`
		Hidden    int    `json:"-"`
	}
	in := hosted(t, adjutant.Config{})
	huge, when := new(big.Int).Lsh(big.NewInt(1), 80), time.Date(2026, 3, 1, 9, 30, 0, 5, time.UTC)
	require.NoError(t, in.Set("order", map[string]any{"id": huge, "at": when, "lines": []*line{{1.5, "a", 7}, nil}, "raw": []byte("x")}))
	assert.Equal(t,
		[]any{new(big.Int).Add(huge, big.NewInt(1)), when.Add(time.Minute), []any{map[string]any{"unit_price": 1.5, "code": "a"}, nil}},
		valueOf(t, in, `[order["id"] + 1, order["at"] + 60, order["lines"]]`))

	valueOf(t, in, `$point = Struct.new(:x).new(Set[1])`)
	point, _, err := in.Get("$point")
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"x": []any{int64(1)}}, point)

	assert.Nil(t, valueOf(t, in, `knot = []; knot << knot`))
	_, _, err = in.Get("knot")
	require.ErrorContains(t, err, "contains itself")
	knot := map[string]any{}
	knot["self"] = knot
	require.ErrorContains(t, in.Set("knot", knot), "contains itself")
	require.ErrorContains(t, in.Set("pipe", make(chan int)), "chan int")
	require.ErrorContains(t, in.Set("Not a name", 1), "not the name")
}

func TestOneThingAtATime(t *testing.T) {
	var in *adjutant.Interpreter
	var nested error
	in = hosted(t, adjutant.Config{}, vm.Module{Name: "host", Functions: []vm.Function{{Signature: "reenter", Run: func(c *vm.Call) (any, error) {
		_, nested = in.Eval(c.Context(), "inner.rb", "1")
		return nil, nil
	}}}})
	valueOf(t, in, `reenter`)
	require.ErrorIs(t, nested, adjutant.ErrBusy)
	require.NoError(t, in.Close())
	_, err := in.Eval(t.Context(), "late.rb", "1")
	require.ErrorIs(t, err, adjutant.ErrClosed)
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	in := hosted(t, adjutant.Config{}, vm.Module{Name: "host", Functions: []vm.Function{{Signature: "cancel", Run: func(*vm.Call) (any, error) {
		cancel()
		return nil, nil
	}}}})
	result, err := in.Eval(ctx, "turn.rb", `puts "so far"; begin; cancel; loop {}; rescue Exception; retry; ensure; puts "late"; end`)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, adjutant.StatusCancelled, result.Status)
	assert.Equal(t, "so far\n", result.Stdout)
	assert.Equal(t, int64(2), valueOf(t, in, `1 + 1`))
}

func TestErrorsSayWhatToWrite(t *testing.T) {
	for source, hint := range map[string]string{
		`total = 1; totl`:             "did you mean total?",
		`Strnig.new`:                  "did you mean String?",
		`{ name: 1 }.fetch(:namz)`:    "did you mean :name?",
		`FileUtils.mkdir_p("a")`:      `add require "fileutils"`,
		`require "fileutil"`:          `did you mean "fileutils"?`,
		`def tally_up = 1; tally_upp`: "did you mean tally_up?",
	} {
		failure := failureOf(t, hosted(t, adjutant.Config{}), source)
		assert.Equal(t, hint, failure.Hint, source)
		assert.Equal(t, source, failure.SourceLine)
		assert.Contains(t, failure.Text(false), "^")
		assert.Contains(t, failure.Markdown(), "```")
	}
}
