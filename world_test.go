package adjutant_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

func TestAHostWithNoEffectsHasTheRealClockAndEntropy(t *testing.T) {
	var ids []any
	for range 2 {
		in, err := adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny})
		require.NoError(t, err)
		before := time.Now()
		result, err := in.Eval(t.Context(), "turn.rb", `require "securerandom"; [Time.now, SecureRandom.uuid]`)
		require.NoError(t, err)
		values := result.Value.([]any)
		assert.WithinRange(t, values[0].(time.Time), before.Add(-time.Second), time.Now().Add(time.Second))
		ids = append(ids, values[1])
		require.NoError(t, in.Close())
	}
	assert.NotEqual(t, ids[0], ids[1])
}
