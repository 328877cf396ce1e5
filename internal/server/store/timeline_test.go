package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
)

func TestARunCannotGrowWithoutBound(t *testing.T) {
	ctx := t.Context()
	s, err := Open(ctx, Options{Dir: t.TempDir(), Migrate: true})
	require.NoError(t, err)
	defer s.Close()
	owner, _, err := s.AddOwner(ctx, "a", false)
	require.NoError(t, err)
	agent, err := s.AddAgent(ctx, owner.ID, "reader", "{}")
	require.NoError(t, err)
	run, _, err := s.AddRun(ctx, owner.ID, agent.ID, NewRun{ID: NewID("run"), Life: time.Hour})
	require.NoError(t, err)

	var origins []ifc.Provenance
	for i := range maxOrigins + 1 {
		origins = append(origins, ifc.Provenance{Kind: ifc.Host, Origin: fmt.Sprint("host", i), Sensitivity: ifc.Elevated})
	}
	require.NoError(t, s.Advance(ctx, run.Ref(), &Progress{labels: Labels{Control: origins[1:]}}))
	assert.Equal(t, TooLarge, CodeOf(s.Advance(ctx, run.Ref(), &Progress{labels: Labels{Control: origins}})))

	_, err = s.changeRun(ctx, run.Ref(), func(c *runChange) error {
		c.Private.Events = maxEvents
		return nil
	})
	require.NoError(t, err)
	assert.ErrorContains(t, s.Advance(ctx, run.Ref(), new(Progress)), "50000 events")
	ended, err := s.End(ctx, run.Ref(), Ending{Status: Revoked})
	require.NoError(t, err)
	assert.Equal(t, Revoked, ended.Status)
}
