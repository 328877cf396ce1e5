package ifc

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/risk"
)

func TestRepeatedOutputIsOneDecisionAndRaisesLaterEvaluations(t *testing.T) {
	f := newFixture(t, guarding)
	page := f.label(Host, "a.test", Elevated)
	ctx := t.Context()
	for _, l := range []Label{0, page} {
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			if err := f.CheckOutput(ctx, "puts", here, l); err != nil {
				t.Fatal(err)
			}
		}))
	}
	for range 3 {
		_, err := f.check("print", risk.WritesOutput, Subject{}, page)
		require.NoError(t, err)
	}
	assert.Len(t, f.End("ok"), 2)
	assert.Zero(t, f.Control())
	require.NoError(t, f.Begin(Run{}))
	assert.Equal(t, page, f.Control())
}

func TestOutputThatAsksIsBarredUntilApproved(t *testing.T) {
	f := newFixture(t, "risk_flow_rules: [{sensitivity: High, action: Ask}]")
	secret := f.secret()
	f.Raise(secret, here)
	assert.False(t, f.Barred(f.label(Host, "a.test", Elevated)))
	assert.True(t, f.ControlBarred())
	refused(t, f.CheckOutput(t.Context(), "puts", here, 0))

	f.answer = Decision{Answer: Once}
	require.NoError(t, f.CheckOutput(t.Context(), "puts", here, 0))
	assert.False(t, f.ControlBarred())
	assert.True(t, f.Barred(secret), "only its steering was approved")
	f.End("ok")
	require.NoError(t, f.Begin(Run{}))
	assert.True(t, f.ControlBarred())
}

func TestSecretInASubjectIsShownToNobodyButTheHost(t *testing.T) {
	f := newFixture(t, guarding)
	var messages []string
	try := func(tag risk.Tag, path string) {
		_, err := f.effects("call", Effect{Tags: []risk.Tag{tag}, Subject: Subject{File, path}, SubjectLabel: f.secret()})
		if err != nil {
			assert.Equal(t, f.secret(), refused(t, err).Label)
			messages = append(messages, err.Error())
		}
	}
	try(risk.ReadsFiles, "/ungranted/s3cret")
	try(risk.WritesFiles, "/srv/out/s3cret")
	try(risk.DeletesFiles, "/srv/private/s3cret")
	try(risk.ReadsFiles, "/srv/private/s3cret")
	named, err := f.Source(Subject{File, "/srv/private/s3cret"}, here)
	require.NoError(t, err)
	messages = append(messages, f.write("/srv/out/x", named).Error())
	f.Raise(named, here)
	require.NoError(t, f.Lower("done"))

	assert.Len(t, messages, 4)
	assert.NotContains(t, toJSON(t, []any{messages, f.End("ok"), f.events}), "s3cret")
	require.Len(t, f.requests, 1)
	assert.Equal(t, "/srv/private/s3cret", f.requests[0].Subject.Name)
	assert.True(t, f.requests[0].Confidential)
}

func TestLogHidesALabelledSubjectThatTheOutputMayShow(t *testing.T) {
	f := newFixture(t, guarding)
	_, err := f.effects("call", Effect{
		Tags: []risk.Tag{risk.WritesFiles}, Subject: Subject{File, "/srv/from-page"}, SubjectLabel: f.label(Host, "a.test", Elevated),
	})
	require.NoError(t, err)
	assert.Equal(t, "/srv/from-page", f.last().Subject)
	assert.NotContains(t, toJSON(t, f.events), "from-page")
}

func TestCallsUnderBarredControlCannotSpellTheSecret(t *testing.T) {
	report := func(secret string) string {
		f := newFixture(t, guarding)
		f.Raise(f.secret(), here)
		for i, letter := range secret {
			s := Subject{File, fmt.Sprintf("/srv/private/%c", letter)}
			_, err := f.Check(t.Context(), Call{Name: string(letter), Site: Site{Line: i}, Effects: []Effect{{Tags: []risk.Tag{risk.ReadsFiles}, Subject: s}}})
			require.NoError(t, err)
		}
		chosen, err := f.Source(Subject{File, "/srv/private/" + secret}, Site{Line: len(secret)})
		require.NoError(t, err)
		message := refused(t, f.write("/srv/out/"+secret, chosen)).Message
		assert.NotContains(t, toJSON(t, f.events), secret)
		return message + toJSON(t, f.End("rejected"))
	}
	assert.Equal(t, report("alpha"), report("omega-2"))
	assert.Contains(t, report("alpha"), `"outcome":"rejected","rule":"risk_flow_rules[1]"`)
}

func TestRecordKeepsOnlyTheWorstMatches(t *testing.T) {
	f := newFixture(t, guarding)
	var all Label
	for i := range 99 {
		all = f.labels.Join(all, f.label(Host, fmt.Sprint(i), Elevated))
	}
	refused(t, f.write("/srv/x", f.labels.Join(all, f.secret())))
	assert.Equal(t, High, f.last().Matches[0].Sensitivity)
	assert.Equal(t, []int{16, 84}, []int{len(f.last().Matches), f.last().MoreMatches})
}
