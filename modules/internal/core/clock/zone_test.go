package clock_test

import (
	"context"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

func TestLocalTimeIsTheHandlers(t *testing.T) {
	newYork, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{
		Policy:  ifc.Standard(),
		Decide:  func(context.Context, ifc.Request) (refusal ifc.Decision) { return refusal },
		Effects: &effects.Memory{Start: time.Date(2024, 7, 1, 23, 0, 0, 0, newYork)},
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	for source, want := range map[string]string{
		`Time.now`:                                  "2024-07-01 23:00:00 -0400",
		`Date.today`:                                "2024-07-01",
		`Time.local(2024, 3, 10, 2, 30)`:            "2024-03-10 03:30:00 -0400",
		`Time.local(2024, 11, 3, 1, 30)`:            "2024-11-03 01:30:00 -0500",
		`Time.new(2024, 11, 3, 1, 30, 0, :dst)`:     "2024-11-03 01:30:00 -0400",
		`Time.local(2024, 3, 10) + 86_400`:          "2024-03-11 01:00:00 -0400",
		`Time.parse("2024-07-01 12:00 -0400").zone`: "EDT",
	} {
		result, err := in.Eval(t.Context(), "turn.rb", `require "time"; (`+source+`).to_s`)
		require.NoError(t, err, source)
		assert.Equal(t, want, result.Value, source)
	}
}
