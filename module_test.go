package adjutant_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/sample"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

var (
	egress = risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}}
	secret = ifc.Provenance{Kind: ifc.Env, Origin: "TOKEN", Sensitivity: ifc.High}
)

func functions(list ...vm.Function) vm.Module { return vm.Module{Name: "host", Functions: list} }

func TestRegisterRefuses(t *testing.T) {
	nothing := func(*vm.Call) (any, error) { return nil, nil }
	for want, module := range map[string]vm.Module{
		"needs a Name":              {},
		"registered already":        {Name: "fileutils"},
		"no tag says":               functions(vm.Function{Signature: "f", Run: nothing, Profile: risk.Profile{Severity: risk.Error}}),
		"add a note":                functions(vm.Function{Signature: "f", Run: nothing, Profile: risk.Profile{Tags: egress.Tags, Reversible: risk.Depends}}),
		"no Run":                    functions(vm.Function{Signature: "f"}),
		"malformed signature":       functions(vm.Function{Signature: "f(a", Run: nothing}),
		"not one of its parameters": functions(vm.Function{Signature: "f(a)", Run: nothing, Profile: egress, ActsOn: []vm.Subject{{Kind: ifc.Host, Parameter: "b"}}}),
		"2 parameters":              functions(vm.Tool("f(a)", "", egress, func(int, int) {})),
		"must be a Go function":     functions(vm.Tool("f", "", egress, 3)),
		"class of that name":        {Name: "host", Classes: []vm.Class{{Name: "String"}}},
	} {
		assert.ErrorContains(t, hosted(t, adjutant.Config{}).Register(module), want)
	}
}

func TestNativesCallBack(t *testing.T) {
	var stored vm.Value
	in := hosted(t, adjutant.Config{}, sample.Module(), functions(
		vm.Function{Signature: "store(&block)", Run: func(c *vm.Call) (any, error) {
			stored, _ = c.Block()
			return nil, nil
		}},
		vm.Function{Signature: "fire(n)", Run: func(c *vm.Call) (any, error) { return c.Invoke(stored, c.Arg(0)) }},
		vm.Function{Signature: "relate(a, b)", Run: func(c *vm.Call) (any, error) {
			equal, err := c.Equal(c.Arg(0), c.Arg(1))
			order, orderErr := c.Compare(c.Arg(0), c.Arg(1))
			return []any{equal, order}, errors.Join(err, orderErr)
		}},
		vm.Function{Signature: "attempt(&block)", Run: func(c *vm.Call) (any, error) {
			_, err := c.Yield()
			if raised := (*vm.Error)(nil); errors.As(err, &raised) {
				return raised.Class + ": " + raised.Message, nil
			}
			return "swallowed", nil
		}},
	))
	valueOf(t, in, `def arm(sum) = store { |n| sum += n }; arm(10)`)
	assert.Equal(t, int64(13), valueOf(t, in, `fire(1); fire(2)`))
	assert.Equal(t, []any{true, int64(-1)}, valueOf(t, in, `o = Object.new; def o.==(_) = true; def o.<=>(_) = -5; relate(o, 1)`))
	assert.Equal(t, "ArgumentError", failureOf(t, in, `relate(1, "a")`).Class)
	assert.Equal(t, "IOError: shut", valueOf(t, in, `attempt { raise IOError, "shut" }`))
	assert.Equal(t, "left", valueOf(t, in, `attempt { break "left" }`), "a native cannot swallow a break")
	assert.Equal(t, []any{int64(2), int64(30), int64(5)}, valueOf(t, in, `[times(9) { |i| break i if i == 2 }, configure, configure(timeout: 5)]`))
	assert.Equal(t, "unknown keyword: :timeuot", failureOf(t, in, `configure(timeuot: 5)`).Message)
}

func TestHostClasses(t *testing.T) {
	type tally struct{ n int }
	in := hosted(t, adjutant.Config{}, vm.Module{Name: "host", Classes: []vm.Class{
		{Name: "Shop", Namespace: true},
		{Name: "Shop::Full", Super: "StandardError"},
		{
			Name:         "Shop::Tally",
			ClassMethods: []vm.Function{{Signature: "new", Run: func(c *vm.Call) (any, error) { return c.NewObject("Shop::Tally", new(tally)) }}},
			Methods: []vm.Function{{Signature: "add(n)", Run: func(c *vm.Call) (any, error) {
				var self *tally
				var n int
				if err := errors.Join(c.Decode(c.Self(), &self), c.Decode(c.Arg(0), &n)); err != nil {
					return nil, err
				}
				if self.n += n; self.n > 9000 {
					return nil, &vm.Error{Class: "Shop::Full", Message: "too many"}
				}
				return self.n, nil
			}}},
		},
	}})
	assert.Equal(t, int64(5), valueOf(t, in, `tally = Shop::Tally.new; tally.add(2); tally.add(3)`))
	assert.Equal(t, "Shop::Full", failureOf(t, in, `Shop::Tally.new.add(9001)`).Class)
	assert.Equal(t, "the argument must be an Integer, not a String", failureOf(t, in, `tally.add("1")`).Message)

	typed := ifc.Provenance{Kind: ifc.UserInput, Origin: "form", Sensitivity: ifc.Elevated}
	require.NoError(t, in.Set("pin", 4471, typed))
	valueOf(t, in, `tally.add(pin); later = tally.add(0); nil`)
	_, origins, err := in.Get("later")
	require.NoError(t, err)
	assert.Equal(t, []ifc.Provenance{typed}, origins, "what a native keeps in its payload keeps its label")
}

func TestRiskyNativesSeeNoUnjudgedSecret(t *testing.T) {
	for name, source := range map[string]string{
		"argument":   `upload({ deep: [token] })`,
		"keyword":    `upload(1, note: token.size)`,
		"conversion": `$t = token; o = Object.new; def o.to_s = $t; upload(o)`,
		"block":      `upload(1) { token }`,
	} {
		var seen []any
		in := hosted(t, adjutant.Config{}, functions(vm.Function{Signature: "upload(data, note: nil, &block)", Profile: egress, Run: func(c *vm.Call) (any, error) {
			data := c.Arg(0)
			if _, given := c.Block(); given {
				data, _ = c.Yield()
			}
			var sent any
			err := c.Decode(data, &sent)
			seen = append(seen, sent)
			return nil, err
		}}))
		require.NoError(t, in.Set("token", "hunter2", secret))
		assert.Equal(t, adjutant.StatusRejected, failureOf(t, in, source).Status, name)
		assert.NotContains(t, seen, "hunter2", name)
	}
}

func TestAnAskIsAStructuredRequest(t *testing.T) {
	var asked []ifc.Request
	in := hosted(t, adjutant.Config{Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
		asked = append(asked, r)
		return ifc.Decision{Answer: ifc.Once}
	}}, sample.Module())
	valueOf(t, in, "name = fetch_url('https://example.com/')\n\nremove_path(path: name[0, 4])")
	require.Len(t, asked, 1)
	assert.Equal(t, "remove_path", asked[0].Call)
	assert.Equal(t, ifc.Site{File: "turn.rb", Line: 3, Column: 1}, asked[0].Site)
	assert.Equal(t, risk.Error, asked[0].Profile.Severity)
	assert.Equal(t, 1, asked[0].Matches[0].Entered.Line)
}

func TestTheHostSurvivesItsOwnNatives(t *testing.T) {
	release, late := make(chan struct{}), make(chan error)
	in := hosted(t, adjutant.Config{Limits: ifc.Limits{Timeout: 200 * time.Millisecond}}, functions(
		vm.Function{Signature: "crash", Run: func(*vm.Call) (any, error) { panic("boom") }},
		vm.Function{Signature: "hang(&block)", Run: func(c *vm.Call) (any, error) {
			<-release
			_, err := c.Yield()
			late <- err
			return nil, nil
		}},
	))
	assert.Equal(t, "crash panicked: boom", valueOf(t, in, `begin; crash; rescue => e; e.message; end`))
	assert.Equal(t, "time-limit", failureOf(t, in, `touched = false; hang { touched = true }`).Code)
	close(release)
	require.ErrorIs(t, <-late, vm.ErrEnded)
	assert.Equal(t, false, valueOf(t, in, `touched`))
}

func TestTools(t *testing.T) {
	type query struct {
		City string
		Days int `json:"days,omitempty"`
	}
	type forecast struct{ HighC []int }
	in := hosted(t, adjutant.Config{}, functions(
		vm.Tool("weather", "", egress, func(_ context.Context, q query) (forecast, error) {
			if q.City == "" {
				return forecast{}, errors.New("no such city")
			}
			return forecast{make([]int, q.Days+1)}, nil
		}),
		vm.Tool("scale(list, by: 2)", "", risk.Profile{}, func(list []uint8, by float64) float64 { return float64(len(list)) * by }),
	))
	result, err := in.Eval(t.Context(), "turn.rb", `weather(city: "Oslo", days: 1)["high_c"]`)
	require.NoError(t, err)
	assert.Equal(t, []any{int64(0), int64(0)}, result.Value)
	assert.Equal(t, []ifc.Provenance{{Kind: ifc.Tool, Origin: "weather", Sensitivity: ifc.Elevated}}, result.Labels)
	assert.Equal(t, "missing keyword: :city", failureOf(t, in, `weather`).Message)
	assert.Equal(t, "no such city", failureOf(t, in, `weather(city: "")`).Message)
	assert.InDelta(t, 6.0, valueOf(t, in, `scale([1, 2], by: 3)`), 0)
	assert.Equal(t, "list[1] is out of range for uint8", failureOf(t, in, `scale([1, 256])`).Message)
}
