package adjutant

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

func TestLookingAheadTouchesNothingReal(t *testing.T) {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`{action_rules: [{call: File.write, action: Ask}, {action: Allow}], grants: {read: [.], write: [.]}}`), "/workspace")
	require.NoError(t, err)
	world := new(effects.Memory)
	var in *Interpreter
	var foreseen []string
	var foretold *Result
	decide := func(ctx context.Context, r ifc.Request) ifc.Decision {
		if r.Subject.Name == "/workspace/b" {
			var halted, err error
			foretold, halted, err = in.conversation.LookAhead(ctx, func(_ context.Context, r ifc.Request) ifc.Decision {
				foreseen = append(foreseen, r.Subject.Name)
				return ifc.Decision{Answer: ifc.Once}
			}, nil)
			assert.NoError(t, err)
			assert.NoError(t, halted)
		}
		return ifc.Decision{Answer: ifc.Once}
	}
	in, err = New(Config{Policy: policy, Decide: decide, Effects: world, Journal: true})
	require.NoError(t, err)
	_, err = in.Eval(t.Context(), "turn1.rb", `seen = [rand]`)
	require.NoError(t, err)
	result, err := in.Eval(t.Context(), "turn2.rb", `%w[a b c].each { |name| seen << name; puts name; File.write(name, "x", mode: "a") }; seen << File.read("a")`)
	require.NoError(t, err)
	assert.Equal(t, []string{"/workspace/b", "/workspace/c"}, foreseen)
	assert.Equal(t, result.Value, foretold.Value)
	assert.Equal(t, "a\nb\nc\n", world.Stdout())
	written, err := world.ReadFile("c")
	require.NoError(t, err)
	assert.Equal(t, "x", written)
}
