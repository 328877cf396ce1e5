package gate

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// asks reports whether deleting path put a question to the host.
func (f *fixture) asks(t *testing.T, path string, data Label) bool {
	before := len(f.requests)
	_, err := f.check("File.delete", risk.DeletesFiles, ifc.Subject{Kind: ifc.File, Name: path}, data)
	require.NoError(t, err)
	return len(f.requests) > before
}

func TestRequestListsMatchesWorstFirstAndTheZeroDecisionDenies(t *testing.T) {
	f := newFixture(t, guarding)
	_, err := f.check("File.delete", risk.DeletesFiles, ifc.Subject{Kind: ifc.File, Name: "/srv/private/x"}, f.label(ifc.Host, "a.test", ifc.Elevated))
	assert.Contains(t, refused(t, err).Message, "needs approval under the rule risk_flow_rules[3]")
	require.Len(t, f.requests, 1)
	r := f.requests[0]
	assert.Equal(t, here, r.Site)
	assert.Equal(t, []ifc.Subject{{Kind: ifc.File, Name: "/srv/private/x"}}, r.Subjects)
	require.Len(t, r.Matches, 2)
	assert.Equal(t, ifc.Provenance{Kind: ifc.File, Origin: "/srv/private/x", Sensitivity: ifc.High}, r.Matches[0].Provenance)
	assert.Equal(t, []ifc.Via{ifc.ViaSubject, ifc.ViaData}, []ifc.Via{r.Matches[0].Via, r.Matches[1].Via})
	assert.Equal(t, ifc.Ask, f.last().Action)
	assert.Equal(t, ifc.Rejected, f.last().Outcome)
}

func TestAnswersLastAsLongAsTheySay(t *testing.T) {
	for answer, want := range map[ifc.Answer][2]bool{ifc.Once: {true, true}, ifc.ForEvaluation: {false, true}, ifc.ForInterpreter: {false, false}} {
		f := newFixture(t, guarding)
		f.answer = ifc.Decision{Answer: answer, By: "operator"}
		page := f.label(ifc.Host, "a.test", ifc.Elevated)
		require.True(t, f.asks(t, "/srv/x", page))
		again := f.asks(t, "/srv/x", page)
		assert.Equal(t, "operator", f.last().AnsweredBy)
		assert.Equal(t, !again, f.last().Remembered)
		f.End("ok")
		require.NoError(t, f.Begin(Run{}))
		assert.Equal(t, want, [2]bool{again, f.asks(t, "/srv/x", page)})
		assert.True(t, f.asks(t, "/srv/y", page), "another subject")
		assert.True(t, f.asks(t, "/srv/x", f.labels.Join(page, f.label(ifc.Host, "b.test", ifc.Elevated))), "another origin")
	}
}

func TestWidenedAnswerCoversElevatedOriginsOnly(t *testing.T) {
	for _, d := range []ifc.Decision{{Answer: ifc.ForEvaluation, WholeTool: true}, {Answer: ifc.ForEvaluation, Folder: "/srv/rows"}} {
		f := newFixture(t, guarding)
		f.answer = d
		for i := range 500 {
			require.Equal(t, i == 0, f.asks(t, fmt.Sprint("/srv/rows/", i), f.label(ifc.Host, fmt.Sprint(i, ".test"), ifc.Elevated)))
		}
		assert.Equal(t, !d.WholeTool, f.asks(t, "/srv/rows2/x", f.label(ifc.Host, "a.test", ifc.Elevated)))
		assert.True(t, f.asks(t, "/srv/rows/1", f.secret()))
		assert.False(t, f.asks(t, "/srv/rows/1", f.secret()))
		assert.True(t, f.asks(t, "/srv/rows/2", f.secret()))
	}
}

func TestRememberedAnswerCoversOnlyTheActionRuleThatAsked(t *testing.T) {
	f := newFixture(t, `{grants: {delete: [/srv]}, action_rules: [{when: "subject.endsWith('.db')", action: Ask}, {action: Ask}]}`)
	f.answer = ifc.Decision{Answer: ifc.ForInterpreter, WholeTool: true}
	assert.True(t, f.asks(t, "/srv/a.tmp", 0))
	assert.False(t, f.asks(t, "/srv/b.tmp", 0))
	assert.True(t, f.asks(t, "/srv/c.db", 0))
}

func TestMisbehavingCallback(t *testing.T) {
	ask := func(ctx context.Context, run Run, decide ifc.DecideFunc) error {
		g := New(Config{Policy: parse(t, "action_rules: [{action: Ask}]"), Decide: decide})
		require.NoError(t, g.Begin(run))
		_, err := g.Check(ctx, Call{Name: "pay", Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData}}})
		return err
	}
	refused(t, ask(t.Context(), Run{}, nil))
	refused(t, ask(t.Context(), Run{}, func(context.Context, ifc.Request) ifc.Decision { panic("oops") }))
	refused(t, ask(t.Context(), Run{}, func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{Answer: 99} }))

	var waits []bool
	ctx, cancel := context.WithCancel(t.Context())
	err := ask(ctx, Run{Waiting: func(w bool) { waits = append(waits, w) }}, func(context.Context, ifc.Request) ifc.Decision {
		cancel()
		<-t.Context().Done()
		return ifc.Decision{Answer: ifc.Once}
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []bool{true, false}, waits)

	var revoked error
	err = ask(t.Context(), Run{Live: func() error { return revoked }}, func(context.Context, ifc.Request) ifc.Decision {
		revoked = errors.New("revoked")
		return ifc.Decision{Answer: ifc.Once}
	})
	assert.EqualError(t, err, "revoked")
}
