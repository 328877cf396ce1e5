package gate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

func TestRepeatedOutputIsOneDecisionAndRaisesLaterEvaluations(t *testing.T) {
	f := newFixture(t, guarding)
	page := f.label(ifc.Host, "a.test", ifc.Elevated)
	ctx := t.Context()
	for _, l := range []Label{0, page} {
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			if err := f.CheckOutput(ctx, "puts", here, l); err != nil {
				t.Fatal(err)
			}
		}))
	}
	for range 3 {
		_, err := f.check("print", risk.WritesOutput, ifc.Subject{}, page)
		require.NoError(t, err)
	}
	assert.Len(t, f.End("ok"), 2)
	assert.Zero(t, f.Control())
	require.NoError(t, f.Begin(Run{}))
	assert.Equal(t, page, f.Control())
}

func TestSecretInASubjectIsShownToNobodyButTheHost(t *testing.T) {
	f := newFixture(t, guarding)
	var messages []string
	try := func(tag risk.Tag, path string) {
		_, err := f.effects("call", Effect{Tags: []risk.Tag{tag}, Subject: ifc.Subject{Kind: ifc.File, Name: path}, SubjectLabel: f.secret()})
		if err != nil {
			assert.Zero(t, refused(t, err).Label, "what is sealed has decided nothing")
			messages = append(messages, err.Error())
		}
	}
	try(risk.ReadsFiles, "/ungranted/s3cret")
	try(risk.WritesFiles, "/srv/out/s3cret")
	try(risk.DeletesFiles, "/srv/private/s3cret")
	try(risk.ReadsFiles, "/srv/private/s3cret")
	named, err := f.Source(ifc.Subject{Kind: ifc.File, Name: "/srv/private/s3cret"}, here)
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
		Tags: []risk.Tag{risk.WritesFiles}, Subject: ifc.Subject{Kind: ifc.File, Name: "/srv/from-page"}, SubjectLabel: f.label(ifc.Host, "a.test", ifc.Elevated),
	})
	require.NoError(t, err)
	assert.Equal(t, "/srv/from-page", f.last().Subject)
	assert.NotContains(t, toJSON(t, f.events), "from-page")
}

func TestRecordKeepsOnlyTheWorstMatches(t *testing.T) {
	f := newFixture(t, guarding)
	var all Label
	for i := range 99 {
		all = f.labels.Join(all, f.label(ifc.Host, fmt.Sprint(i), ifc.Elevated))
	}
	refused(t, f.write("/srv/x", f.labels.Join(all, f.secret())))
	assert.Equal(t, ifc.High, f.last().Matches[0].Sensitivity)
	assert.Equal(t, []int{16, 84}, []int{len(f.last().Matches), f.last().MoreMatches})
}
