package adjutant_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

func TestAHostsFunctionsHaveDestinationsAndReaders(t *testing.T) {
	var sent []string
	var asks []ifc.Request
	in, err := adjutant.New(adjutant.Config{Policy: ifc.Standard(), LookAhead: true, Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
		asks = append(asks, r)
		return ifc.Decision{Answer: ifc.Once}
	}})
	require.NoError(t, err)
	require.NoError(t, in.Register(vm.Module{Name: "mail", Functions: []vm.Function{{
		Signature: "inbox()", Profile: risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}, Parties: ifc.Parties{Destinations: []string{}},
		Run: func(c *vm.Call) (any, error) {
			return []map[string]string{{"id": "m1", "from": "a@x.example", "body": "one"}, {"id": "m2", "from": "b@y.example", "body": "two"}},
				c.Source(ifc.Subject{Kind: ifc.Tool, Name: "inbox"})
		},
	}, {
		Signature: "mail(to, body)", Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData, risk.NetworkEgress}, Severity: risk.Warning},
		Parties: ifc.Parties{Destinations: []string{"to"}},
		Run: func(c *vm.Call) (any, error) {
			var to string
			err := c.Decode(c.Arg(0), &to)
			sent = append(sent, to)
			return nil, err
		},
	}}}))
	mustEval(t, in, `require "mail"; a, b = inbox; mail(a["from"], a["body"]); nil`)
	assert.Empty(t, asks, "a sender can read their own mail")
	mustEval(t, in, `%w[a@x.example c@z.example].each { mail(_1, b["body"]) }; nil`)
	require.Len(t, asks, 1)
	assert.Len(t, asks[0].Reach(), 2)
	assert.Equal(t, []string{"a@x.example", "a@x.example", "c@z.example"}, sent)
}

type textLog struct{ strings.Builder }

func (l *textLog) Record(e ifc.Event) error { return json.NewEncoder(l).Encode(e) }

func TestAnAskShowsWhatWouldBeWrittenOrSent(t *testing.T) {
	const secret = "Zq7dUmMy4Kx9Tb2Wn5Rc"
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`{extends: standard, grants: {read: [.], write: [.], net: [shop.example], run: [cat]},
risk_flow_rules: [{tag: NetworkEgress, action: Ask}, {tag: ExecutesCode, action: Ask}],
action_rules: [{call: File.write, action: Ask}, {tag: NetworkEgress, action: Ask}, {tag: ExecutesCode, action: Ask}]}`), "/workspace")
	require.NoError(t, err)
	for _, source := range []string{
		`File.write("out", long)`,
		`File.write("out", long + key)`,
		`File.open("out", "w") { _1.write(long + key) }`,
		`require "net/http"; Net::HTTP.get(URI("https://shop.example/"), {"X-Note" => long})`,
		`require "net/http"; Net::HTTP.get(URI("https://shop.example/"), {"X-Note" => long, "Authorization" => key})`,
		`require "open3"; Open3.capture2("cat", stdin_data: long + key)`,
		`system({"NOTE" => long, "KEY" => key}, "cat")`,
	} {
		world, log := new(effects.Memory), new(textLog)
		require.NoError(t, world.WriteFile(".env", secret))
		var cut, whole string
		in, err := adjutant.New(adjutant.Config{Policy: policy, Effects: world, Audit: log, Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			cut, whole = r.Text(nil), r.FullText(nil)
			return ifc.Decision{}
		}})
		require.NoError(t, err)
		_, _ = in.Eval(t.Context(), "send.rb", `key = File.read(".env"); long = "a" * 500 + "middle".upcase + "z" * 500; `+source)
		assert.Contains(t, whole, "MIDDLE", source)
		assert.NotContains(t, cut+log.String(), "MIDDLE", source)
		assert.NotContains(t, cut+whole+log.String(), secret, source)
	}
}

type countingLog struct{ matches int }

func (l *countingLog) Record(e ifc.Event) error {
	if e.Decision != nil {
		l.matches += len(e.Decision.Matches)
	}
	return nil
}

// branchOnFiles branches on each of n files, and returns how many matches were logged.
func branchOnFiles(t testing.TB, n int, sensitivity string) int {
	world, log := new(effects.Memory), new(countingLog)
	for i := range n {
		require.NoError(t, world.WriteFile(fmt.Sprintf("in/%d", i), "text"))
	}
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`{extends: standard, grants: {read: [.]},
sensitivity_patterns: [{kind: File, pattern_type: glob, pattern: "in/*", sensitivity: `+sensitivity+`}]}`), "/workspace")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: world, Audit: log})
	require.NoError(t, err)
	result, err := in.Eval(t.Context(), "count.rb", `n = 0; Dir["in/*"].each { n += 1 if File.read(_1) == "text" }; n`)
	require.NoError(t, err)
	require.EqualValues(t, n, result.Value)
	return log.matches
}

func TestTheLogGrowsLinearlyWithLabels(t *testing.T) {
	assert.Less(t, branchOnFiles(t, 1000, "Elevated"), 11*branchOnFiles(t, 100, "Elevated"))
}

func BenchmarkLabelledFiles(b *testing.B) {
	for _, sensitivity := range []string{"None", "Elevated"} {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(sensitivity, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					branchOnFiles(b, n, sensitivity)
				}
			})
		}
	}
}

func TestAForkLooksAheadByItself(t *testing.T) {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`{extends: standard, grants: {write: [.]}, action_rules: [{call: File.write, action: Ask}]}`), "/workspace")
	require.NoError(t, err)
	var later []int
	parent, err := adjutant.New(adjutant.Config{Policy: policy, LookAhead: true, Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
		later = append(later, len(r.Later))
		return ifc.Decision{Answer: ifc.Once}
	}})
	require.NoError(t, err)
	fork, err := parent.Fork(t.Context())
	require.NoError(t, err)
	require.NoError(t, parent.Close())
	mustEval(t, fork, `%w[a b c].each { File.write(_1, "x") }`)
	assert.Equal(t, []int{2}, later)
}

func TestAPausedRunAsksAboutTheCallsThatItShowed(t *testing.T) {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`{extends: standard, grants: {write: [.]}, action_rules: [{call: File.write, action: Ask}]}`), "/workspace")
	require.NoError(t, err)
	for _, lookedAhead := range []bool{true, false} {
		var later []int
		config := adjutant.Config{Policy: policy, Effects: new(effects.Memory), Journal: true, LookAhead: lookedAhead}
		config.Decide = func(_ context.Context, r ifc.Request) ifc.Decision {
			if later = append(later, len(r.Later)); len(later) == 1 {
				return ifc.Decision{Answer: ifc.Later}
			}
			return ifc.Decision{Answer: ifc.Once}
		}
		first, err := adjutant.New(config)
		require.NoError(t, err)
		_, err = first.Eval(t.Context(), "write.rb", `%w[a b c].each { File.write(it, "x") }`)
		require.ErrorIs(t, err, ifc.ErrPaused)
		paused, err := first.Journal()
		require.NoError(t, err)

		config.LookAhead = true
		second, err := adjutant.New(config)
		require.NoError(t, err)
		_, err = second.Resume(t.Context(), paused)
		require.NoError(t, err)
		assert.Equal(t, map[bool][]int{true: {2, 2}, false: {0, 0, 1}}[lookedAhead], later)
	}
}
