package adjutant_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

// withTools returns an interpreter under the standard policy, whose asks are all allowed.
func withTools(t *testing.T, config adjutant.Config, list ...vm.Function) *adjutant.Interpreter {
	t.Helper()
	var err error
	config.Policy, err = ifc.Standard().WithGrants(ifc.Grants{Read: []string{"/workspace"}})
	require.NoError(t, err)
	config.Decide = func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{Answer: ifc.Once} }
	in, err := adjutant.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	require.NoError(t, in.Register(functions(list...)))
	require.NoError(t, in.Load("host"))
	return in
}

func TestANativeFollowsChdir(t *testing.T) {
	world := new(effects.Memory)
	require.NoError(t, world.WriteFile("inner/a.txt", "inner"))
	in := withTools(t, adjutant.Config{Effects: world}, vm.Function{
		Signature: "locate(path)", Profile: risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}},
		ActsOn: []vm.Subject{{Kind: ifc.File, Parameter: "path"}},
		Run:    func(c *vm.Call) (any, error) { return c.Subjects()[0].Name, nil },
	})
	assert.Equal(t, []any{"/workspace/inner/a.txt", "/workspace/a.txt"}, valueOf(t, in, `[Dir.chdir("inner") { locate("a.txt") }, locate("a.txt")]`))
}

func TestARunsErrorReachesTheToolsOwn(t *testing.T) {
	errSoldOut := errors.New("sold out")
	for _, journal := range []bool{false, true} {
		in := withTools(t, adjutant.Config{Journal: journal}, vm.Tool("buy", "", egress, func() error { return fmt.Errorf("buying: %w", errSoldOut) }))
		for source, reaches := range map[string]bool{
			`buy`: true,
			`begin; buy; rescue => e; raise IOError, "no luck"; end`: true,
			`(buy rescue nil); raise "sold out"`:                     false,
		} {
			_, err := in.Eval(t.Context(), "turn.rb", source)
			require.Error(t, err)
			assert.Equal(t, reaches, errors.Is(err, errSoldOut), source)
		}
	}
}

func TestTheGuideShowsAToolsTypes(t *testing.T) {
	type forecast struct {
		High float64
		Days []string
	}
	in := withTools(t, adjutant.Config{}, vm.Tool("weather(city, days: 1)", "The forecast.", egress, func(string, int) forecast { return forecast{} }))
	guide, err := in.Guide()
	require.NoError(t, err)
	assert.Contains(t, guide, "Takes `city: String, days: Integer`. Returns `{\"high\" => Float, \"days\" => Array<String>}`.")
}

func TestANativeKeepsLabelsWithItsData(t *testing.T) {
	var text string
	var origins []ifc.Provenance
	tools := []vm.Function{
		{Signature: "put(text)", Profile: egress, Run: func(c *vm.Call) (_ any, err error) {
			if err = c.Decode(c.Arg(0), &text); err == nil {
				origins, err = c.Origins()
			}
			return nil, err
		}},
		{Signature: "get", Profile: egress, Run: func(c *vm.Call) (any, error) { return text, c.AddOrigins(origins...) }},
	}
	page := ifc.Provenance{Kind: ifc.Host, Origin: "example.com", Sensitivity: ifc.Elevated}
	writer := withTools(t, adjutant.Config{}, tools...)
	require.NoError(t, writer.Set("page", "hello", page))
	valueOf(t, writer, `put(page)`)
	assert.Contains(t, writer.Read(), page)

	reader := withTools(t, adjutant.Config{Journal: true}, tools...)
	assert.NotContains(t, reader.Shown(), page)
	assert.Equal(t, "hello", valueOf(t, reader, `kept = get`))
	assert.Contains(t, reader.Shown(), page)

	origins = nil
	journal, err := reader.Journal()
	require.NoError(t, err)
	require.NoError(t, reader.Restore(t.Context(), journal))
	_, restored, err := reader.Get("kept")
	require.NoError(t, err)
	assert.Contains(t, restored, page)
}

func TestAResultWithNaNIsJSON(t *testing.T) {
	result, err := withTools(t, adjutant.Config{}).Eval(t.Context(), "turn.rb", `{a: 0 / 0.0, b: [-1 / 0.0, 2]}`)
	require.NoError(t, err)
	text, err := json.Marshal(result)
	require.NoError(t, err)
	assert.Contains(t, string(text), `"value":{"a":"NaN","b":["-Infinity",2]}`)
}
