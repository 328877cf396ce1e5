package adjutant_test

import (
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

func TestAReportInPiecesIsTheReportWhole(t *testing.T) {
	long := strings.Repeat("é\x01<😀\xff\"\u2028", 30_000)
	result := adjutant.Result{
		Status: adjutant.StatusError, Stdout: long, Stderr: strings.Repeat("\x80", 70_000), Error: &adjutant.Error{Message: "<"}, Exited: true,
		Value: []any{nil, 1.5, int64(2), map[string]any{"b": []any{}, long: long, "a": map[string]any{}}},
	}
	type plain adjutant.Result
	var want, got bytes.Buffer
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	require.NoError(t, encoder.Encode(plain(result)))
	require.NoError(t, result.WriteJSON(&got))
	assert.True(t, bytes.Equal(want.Bytes(), got.Bytes()))
}

func TestAReportIsNeverHeldWhole(t *testing.T) {
	text := strings.Repeat("\x01", 2<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, adjutant.Result{Stdout: text, Value: []any{text}}.WriteJSON(io.Discard))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(6*len(text)))
}

func BenchmarkReport(b *testing.B) {
	result := adjutant.Result{Stdout: strings.Repeat("\x01", 8<<20)}
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, result.WriteJSON(io.Discard))
	}
}

func TestBriefResultsLoseNothingElse(t *testing.T) {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`{grants: {write: [.]}}`), "/workspace")
	require.NoError(t, err)
	plans := map[bool]string{}
	for _, drop := range []bool{false, true} {
		world := new(effects.Memory)
		in := must(adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: world, Journal: true, BriefResults: drop}))
		const source = `600.times { File.write("a#{_1}", "x"); print "y" * 1000 }`
		plan := must(in.Rehearse(t.Context(), "turn.rb", source))
		plans[drop] = string(must(json.Marshal(plan.Calls))) + plan.Result.Stdout
		result := mustEval(t, in, source)
		assert.Len(t, world.Stdout(), 600_000)
		if decisions := result.Decisions; drop {
			assert.Empty(t, decisions)
			assert.Empty(t, result.Stdout)
		} else if assert.Len(t, decisions, 600) {
			assert.Equal(t, "/workspace/a599", decisions[599].Subject)
		}
	}
	assert.True(t, plans[false] == plans[true])
}

func TestOutputCountsAsMemoryWhileItIsKept(t *testing.T) {
	for brief, want := range map[bool]string{false: "memory-limit", true: "output-limit"} {
		limits := ifc.Limits{MaxMemory: 4 << 20, MaxOutput: 16 << 20}
		in := must(adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny, Limits: limits, BriefResults: brief}))
		result, _ := in.Eval(t.Context(), "turn.rb", `line = "x" * 1000; loop { puts line }`)
		assert.Equal(t, want, result.Error.Code)
	}
}
