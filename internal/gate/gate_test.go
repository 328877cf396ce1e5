package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

const guarding = `
extends: none
sensitivity_patterns:
- {kind: File, pattern_type: glob, pattern: "/srv/private/**", sensitivity: High}
risk_flow_rules:
- {subject: {kind: File, pattern_type: glob, pattern: "/srv/scratch/**"}, action: Allow}
- {tag: WritesFiles, sensitivity: High, action: Reject}
- {tag: WritesOutput, sensitivity: High, action: Reject}
- {tag: DeletesFiles, action: Ask}
- {action: Allow}
grants: {read: [/srv], write: [/srv], delete: [/srv]}
`

var here = ifc.Site{File: "a.rb", Line: 3, Column: 1}

// A fixture is a running gate whose host and audit log are the test itself.
type fixture struct {
	*Gate
	answer   ifc.Decision
	requests []ifc.Request
	events   []ifc.Event
	logErr   error
}

func parse(t testing.TB, text string) *ifc.Policy {
	t.Helper()
	p, err := ifc.ParsePolicy("policy.yaml", []byte(text), "/srv")
	require.NoError(t, err)
	return p
}

func newFixture(t testing.TB, policy string) *fixture {
	f := &fixture{}
	f.Gate = New(Config{Policy: parse(t, policy), Recorder: f, Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
		f.requests = append(f.requests, r)
		return f.answer
	}})
	require.NoError(t, f.Begin(Run{}))
	return f
}

func (f *fixture) Record(e ifc.Event) error {
	f.events = append(f.events, e)
	return f.logErr
}

func (f *fixture) label(kind ifc.Kind, origin string, s ifc.Sensitivity) Label {
	return f.labels.Of(ifc.Provenance{Kind: kind, Origin: origin, Sensitivity: s}, ifc.Site{File: "a.rb", Line: 1, Column: 9})
}

func (f *fixture) secret() Label { return f.label(ifc.File, "/srv/private/token", ifc.High) }

func (f *fixture) effects(name string, effects ...Effect) (Verdict, error) {
	return f.Check(context.Background(), Call{Name: name, Site: here, Effects: effects})
}

func (f *fixture) check(name string, tag risk.Tag, s ifc.Subject, data Label) (Verdict, error) {
	return f.effects(name, Effect{Tags: []risk.Tag{tag}, Subject: s, Data: []Argument{{"data", data}}})
}

func (f *fixture) write(path string, data Label) error {
	_, err := f.check("File.write", risk.WritesFiles, ifc.Subject{Kind: ifc.File, Name: path}, data)
	return err
}

func (f *fixture) last() ifc.Record { return f.records[len(f.records)-1] }

func refused(t *testing.T, err error) Refusal {
	t.Helper()
	r, ok := errors.AsType[*Refusal](err)
	require.True(t, ok, "want a refusal, got %v", err)
	return *r
}

func toJSON(t *testing.T, v any) string {
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return string(text)
}

func TestGateIsSmall(t *testing.T) { assert.Less(t, int(unsafe.Sizeof(Gate{})), 320) }

func TestRejectedFlowIsExplainedAndReported(t *testing.T) {
	f := newFixture(t, guarding)
	r := refused(t, f.write("/srv/out/x", f.secret()))
	assert.Equal(t, Refusal{Message: "File.write on /srv/out/x was rejected by the rule risk_flow_rules[1]: " +
		"it would be given High data from File /srv/private/token (read at a.rb:1)"}, r)
	assert.JSONEq(t, `[{"call": "File.write", "file": "a.rb", "line": 3, "column": 1, "tags": ["WritesFiles"],
		"subject": "/srv/out/x", "action": "Reject", "outcome": "rejected", "rule": "risk_flow_rules[1]",
		"matches": [{"kind": "File", "origin": "/srv/private/token", "sensitivity": "High", "via": "data",
			"tag": "WritesFiles", "argument": "data", "action": "Reject", "rule": "risk_flow_rules[1]",
			"entered": {"file": "a.rb", "line": 1, "column": 9}}]}]`, toJSON(t, f.End("rejected")))
}

func TestRefusalCarriesWhatMayHaveChosenIt(t *testing.T) {
	f := newFixture(t, guarding)
	chooser := f.label(ifc.Host, "a.test", ifc.Elevated)
	assert.Equal(t, chooser, refused(t, f.write("/srv/out/x", f.labels.Join(chooser, f.secret()))).Label)
}

func TestTrackingModes(t *testing.T) {
	for tracking, want := range map[string][2]bool{"data": {true, true}, "control": {true, false}, "strict": {false, false}} {
		f := newFixture(t, strings.Replace(guarding, "WritesOutput", "NetworkEgress", 1)+"tracking: "+tracking)
		secret, err := f.Source(ifc.Subject{Kind: ifc.File, Name: "/srv/private/token"}, here)
		require.NoError(t, err)
		afterRead := f.write("/srv/out/x", 0) == nil
		f.Raise(secret, here)
		assert.Equal(t, want, [2]bool{afterRead, f.write("/srv/out/x", 0) == nil}, tracking)
		assert.Error(t, f.write("/srv/out/x", secret), tracking)
	}
}

func TestControlNamesTheBranchAndOnlyTheHostLowersIt(t *testing.T) {
	f := newFixture(t, `{extends: none, risk_flow_rules: [], grants: {write: [/srv]}}`)
	f.Raise(f.secret(), ifc.Site{File: "a.rb", Line: 2})
	f.Raise(f.secret(), ifc.Site{File: "a.rb", Line: 7})
	f.End("ok")
	require.NoError(t, f.Begin(Run{}))
	assert.Contains(t, refused(t, f.write("/srv/x", 0)).Message, "(read at a.rb:1) decided at a.rb:2 whether it is reached, and no entry")

	require.NoError(t, f.Lower("new conversation"))
	assert.Equal(t, f.labels.Provenances(f.secret()), f.events[len(f.events)-1].Lowered)
	assert.NoError(t, f.write("/srv/x", 0))
}

func TestUnmatchedPairsAreRejectedUnlessTheyReadOrPrint(t *testing.T) {
	f := newFixture(t, "extends: none")
	for want, all := range map[bool][][]risk.Tag{
		true:  {{risk.ReadsFiles}, {risk.WritesOutput}, {risk.ReadsFiles, risk.Recursive}},
		false: {{risk.WritesFiles}, {risk.ReadsFiles, risk.NetworkEgress}, {"Custom"}},
	} {
		for _, tags := range all {
			_, err := f.effects("call", Effect{Tags: tags, Data: []Argument{{"x", f.secret()}}})
			assert.Equal(t, want, err == nil, "%s", tags)
			_, err = f.effects("call", Effect{Tags: tags})
			assert.NoError(t, err)
		}
	}
}

func TestEffectsAreJudgedSeparately(t *testing.T) {
	f := newFixture(t, guarding)
	copyTo := func(path string) error {
		_, err := f.effects("FileUtils.cp",
			Effect{Tags: []risk.Tag{risk.ReadsFiles}, Subject: ifc.Subject{Kind: ifc.File, Name: "/srv/private/token"}},
			Effect{Tags: []risk.Tag{risk.WritesFiles}, Subject: ifc.Subject{Kind: ifc.File, Name: path}, Data: []Argument{{"src", f.secret()}}})
		return err
	}
	assert.NoError(t, copyTo("/srv/scratch/x"))
	assert.Error(t, copyTo("/srv/out/x"))
	assert.Equal(t, "/srv/out/x", f.last().Subject)
}

func TestReleaseDropsOnlyItsOrigin(t *testing.T) {
	f := newFixture(t, "extends: none\nrisk_flow_rules: [{origin: {kind: Env}, argument: header, action: Allow, release: true}, {action: Allow}]")
	token, page := f.label(ifc.Env, "TOKEN", ifc.High), f.label(ifc.Host, "a.test", ifc.Elevated)
	send := func(data ...Argument) Label {
		verdict, err := f.effects("get", Effect{Tags: []risk.Tag{risk.NetworkEgress}, Data: data})
		require.NoError(t, err)
		return verdict.Result
	}
	assert.Equal(t, page, send(Argument{"header", f.labels.Join(token, page)}))
	assert.Equal(t, token, send(Argument{"header", token}, Argument{"body", token}))
}

func TestDeniedCallNamesItsFlag(t *testing.T) {
	f := newFixture(t, "{}")
	r := refused(t, f.write("/srv/it's\x1b[2J", 0))
	assert.True(t, r.Grant)
	assert.Contains(t, r.Message, `run with --allow-write '/srv/it'\''s\x1b[2J'`)
	_, err := f.check("get", risk.NetworkEgress, ifc.Subject{Kind: ifc.Host, Name: "a.test:443"}, 0)
	assert.Contains(t, refused(t, err).Message, "run with --allow-net a.test:443")
	_, err = f.effects("write", Effect{Tags: []risk.Tag{risk.WritesFiles}, Subject: ifc.Subject{Kind: ifc.File, Name: "/x"}, Simulated: true})
	assert.NoError(t, err)
}

func TestHugeSubjectIsRefused(t *testing.T) {
	f := newFixture(t, guarding)
	path := "/srv" + strings.Repeat("/a", 1<<20)
	assert.Contains(t, refused(t, f.write(path, 0)).Message, "longer than 8192 bytes")
	assert.Less(t, len(toJSON(t, []any{f.records, f.events})), 5000)
	_, err := f.Source(ifc.Subject{Kind: ifc.File, Name: path}, here)
	assert.ErrorContains(t, err, "longer than 8192 bytes")
}

func TestProtectedFiles(t *testing.T) {
	f := newFixture(t, guarding)
	p, err := f.Policy().WithProtected(ifc.ReadOnly, "/srv/logs/audit.log")
	require.NoError(t, err)
	p, err = p.WithProtected(ifc.NoAccess, "/srv/key")
	require.NoError(t, err)
	f.Replace(p)
	for _, c := range []struct {
		tag     risk.Tag
		path    string
		allowed bool
	}{
		{risk.ReadsFiles, "/srv/logs/audit.log", true}, {risk.WritesFiles, "/srv/logs/audit.log", false},
		{risk.DeletesFiles, "/srv/logs", false}, {risk.DeletesFiles, "/srv/logs/other", true},
		{risk.ReadsFiles, "/srv/key", false}, {risk.ReadsFiles, "/srv", true},
	} {
		_, err := f.check("call", c.tag, ifc.Subject{Kind: ifc.File, Name: c.path}, 0)
		assert.Equal(t, c.allowed, err == nil, "%s %s", c.tag, c.path)
	}
}

func TestRejectAllLetsOnlyOutputThrough(t *testing.T) {
	f := newFixture(t, "{}")
	f.Replace(ifc.RejectAll())
	f.answer = ifc.Decision{Answer: ifc.Once}
	assert.Contains(t, refused(t, f.write("/x", 0)).Message, "reject-all")
	assert.NoError(t, f.CheckOutput(t.Context(), "puts", here, f.secret()))
	assert.Empty(t, f.requests)
}

func TestActionRulesDenyByDefaultAndWhenAConditionFails(t *testing.T) {
	f := newFixture(t, `extends: none
action_rules:
- {call: pay, when: "args.amount > 1000", action: Reject}
- {call: sum, when: "args.rows.all(a, args.rows.all(b, a == b))", action: Allow}
- {call: pay, when: "'ModifiesData' in tags && subject == 'bank/pay' && call == 'pay'", action: Allow}
risk_flow_rules: [{action: Allow}]`)
	call := func(name string, args map[string]any) error {
		_, err := f.Check(t.Context(), Call{
			Name: name, Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData}}, Args: func() map[string]any { return args },
			Effects: []Effect{{Subject: ifc.Subject{Kind: ifc.Tool, Name: "bank/pay"}, Data: []Argument{{"amount", f.secret()}}}},
		})
		return err
	}
	assert.NoError(t, call("pay", map[string]any{"amount": int64(5)}))
	assert.Equal(t, f.secret(), refused(t, call("pay", map[string]any{"amount": 5000})).Label, "the refusal tells the amount's size")
	for _, amount := range []any{"s3cret", nil, math.NaN(), make(chan int)} {
		assert.Equal(t, "pay on bank/pay was rejected: the condition of the rule action_rules[0] could not be evaluated for these arguments",
			refused(t, call("pay", map[string]any{"amount": amount})).Message)
	}
	assert.NoError(t, call("sum", map[string]any{"rows": make([]int, 3)}))
	assert.Contains(t, refused(t, call("sum", map[string]any{"rows": []any{math.NaN()}})).Message, "could not be evaluated")
	assert.Contains(t, refused(t, call("sum", map[string]any{"rows": make([]int, 5000)})).Message, "could not be evaluated")
	assert.Contains(t, refused(t, call("other", nil)).Message, "no entry of action_rules")
	assert.NoError(t, f.CheckOutput(t.Context(), "puts", here, f.secret()))
}

func TestRunBoundsItsCalls(t *testing.T) {
	f := newFixture(t, guarding)
	var stopped error
	require.NoError(t, f.Begin(Run{
		MaxCalls: 2, Live: func() error { return stopped },
		Assessed: func(_ string, _ ifc.Site, effects []Effect) bool { return effects[0].Subject.Name == "/srv/listed" },
	}))
	assert.NoError(t, f.write("/srv/listed", 0))
	assert.Contains(t, refused(t, f.write("/srv/other", 0)).Message, "assessment did not list it")
	assert.ErrorIs(t, f.write("/srv/listed", 0), ErrTooManyCalls)
	assert.NoError(t, f.CheckOutput(t.Context(), "puts", here, 0))

	stopped = errors.New("revoked")
	assert.ErrorIs(t, f.CheckOutput(t.Context(), "puts", here, 0), stopped)
	assert.Len(t, f.End("limit"), 2)
	assert.ErrorIs(t, f.write("/srv/listed", 0), errNotRunning)
}

func TestFailingLogStopsEverything(t *testing.T) {
	f := newFixture(t, guarding)
	f.Raise(f.label(ifc.Host, "a.test", ifc.Elevated), here)
	full := errors.New("disk full")
	f.logErr = full
	assert.ErrorIs(t, f.write("/srv/x", 0), full)
	assert.Equal(t, ifc.Rejected, f.last().Outcome)
	assert.ErrorIs(t, f.Lower("why not"), full)
	assert.NotZero(t, f.Control())

	f.logErr = nil
	assert.ErrorIs(t, f.write("/srv/x", 0), full, "the evaluation's log already has a gap")
	f.End("error")
	require.NoError(t, f.Begin(Run{}))
	assert.NoError(t, f.write("/srv/x", 0))
}

func TestWrittenFilesKeepTheirLabels(t *testing.T) {
	f := newFixture(t, guarding)
	source := func(kind ifc.Kind, name string) Label {
		l, err := f.Source(ifc.Subject{Kind: kind, Name: name}, here)
		require.NoError(t, err)
		return l
	}
	secret := f.secret()
	require.NoError(t, f.NoteWrite(ifc.Subject{Kind: ifc.File, Name: "/srv/a/b/x"}, secret))
	assert.Equal(t, secret, source(ifc.File, "/srv/a/b/x"))
	assert.Zero(t, source(ifc.File, "/srv/a/b/y"))
	assert.Zero(t, source(ifc.File, "/srv/a/b"), "a listing shows no content")

	carried, err := f.Carried("/srv/a", here)
	require.NoError(t, err)
	require.NoError(t, f.NoteWrite(ifc.Subject{Kind: ifc.File, Name: "/srv/moved"}, carried))
	assert.Equal(t, secret, source(ifc.File, "/srv/moved/b/x"))
	assert.True(t, f.Wrote("/srv/moved/b/x"))
	assert.False(t, f.Wrote("/srv/a/b/y"))

	require.NoError(t, f.NoteWrite(ifc.Subject{Kind: ifc.Env, Name: "COPY"}, secret))
	assert.Equal(t, secret, source(ifc.Env, "COPY"))
	assert.Zero(t, source(ifc.Env, "OTHER"))
	assert.Equal(t, []ifc.Provenance{{Kind: ifc.Program, Origin: "git", Sensitivity: ifc.Elevated}}, f.labels.Provenances(source(ifc.Program, "git")))

	assert.Zero(t, f.Control())
	f.NoteName(ifc.Subject{Kind: ifc.File, Name: "/srv/flags/k"}, secret, here)
	assert.Equal(t, secret, f.Existence(ifc.Subject{Kind: ifc.File, Name: "/srv/flags/z"}))
	assert.Equal(t, secret, source(ifc.File, "/srv/flags"))
	assert.Zero(t, f.Existence(ifc.Subject{Kind: ifc.File, Name: "/srv/other/z"}))
	assert.Equal(t, secret, f.Control())
}

// BenchmarkDecision has 1,000 patterns and 1,000 flow rules, of which only the last matches.
func BenchmarkDecision(b *testing.B) {
	var patterns, rules strings.Builder
	for i := range 1000 {
		p := [...]string{"pattern: /srv/f%d", "pattern_type: glob, pattern: '/srv/d%d/**'", "pattern_type: glob, pattern: '**/*.e%d'", "pattern_type: regex, pattern: '^/srv/r%d/.*'"}[i%4]
		p = "kind: File, " + fmt.Sprintf(p, i)
		fmt.Fprintf(&patterns, "- {%s, sensitivity: High}\n", p)
		if i > 0 {
			fmt.Fprintf(&rules, "- {tag: WritesFiles, %s: {%s}, action: Reject}\n", [...]string{"origin", "subject"}[i/4%2], p)
		}
	}
	f := newFixture(b, "grants: {write: [/srv]}\nsensitivity_patterns:\n"+patterns.String()+"risk_flow_rules:\n"+rules.String()+"- {action: Allow}")
	f.config.Recorder = nil
	secret := f.secret()
	for b.Loop() {
		if err := f.write("/srv/out/report.csv", secret); err != nil {
			b.Fatal(err)
		}
		f.records = f.records[:0]
	}
}

func BenchmarkStandardDecision(b *testing.B) {
	f := newFixture(b, "{}")
	f.config.Recorder = nil
	p, _ := ifc.Standard().WithGrants(ifc.Grants{Write: []string{"/srv"}})
	f.Replace(p)
	page := f.label(ifc.Host, "a.test", ifc.Elevated)
	for b.Loop() {
		if err := f.write("/srv/out/report.csv", page); err != nil {
			b.Fatal(err)
		}
		f.records = f.records[:0]
	}
}

func BenchmarkReadStandardRules(b *testing.B) {
	for b.Loop() {
		if _, err := ifc.ParsePolicy("standard.json", []byte(ifc.StandardText()), "/"); err != nil {
			b.Fatal(err)
		}
	}
}
