package traffic

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHold(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"2": 2 * time.Second, " 0.5 ": time.Second / 2, "3600": MaxHold, "-1": 0, "NaN": 0, "soon": 0, "": 0,
		time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): MaxHold,
	} {
		assert.Equal(t, want, Hold(http.StatusTooManyRequests, header), header)
	}
	assert.Zero(t, Hold(http.StatusOK, "2"))
}

func FuzzHold(f *testing.F) {
	f.Add("1e400")
	f.Fuzz(func(t *testing.T, header string) {
		hold := Hold(http.StatusTooManyRequests, header)
		assert.True(t, hold >= 0 && hold <= MaxHold, hold)
	})
}

func TestACallThatGivesUpFreesItsPlace(t *testing.T) {
	control := New(2, 1)
	first, second, third := control.Join("a"), control.Join("a"), control.Join("a")
	require.NoError(t, first.Enter(t.Context()))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, second.Enter(ended), context.Canceled)
	require.NoError(t, control.Join("b").Enter(t.Context()), "a full server holds up no other")
	first.Leave(0)
	require.NoError(t, third.Enter(t.Context()))
}
