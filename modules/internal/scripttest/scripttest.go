// Package scripttest runs small scripts for the tests of the libraries.
package scripttest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

// New makes an interpreter that may do nothing risky, and has little room.
func New(t testing.TB) *adjutant.Interpreter {
	t.Helper()
	in, err := adjutant.New(adjutant.Config{
		Policy: ifc.RejectAll(),
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
		Limits: ifc.Limits{MaxMemory: 8 << 20, MaxSteps: 1 << 22},
		Value:  adjutant.ValueDropped,
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	return in
}

// Fuzz runs script with each input in the local text. The script may succeed or
// reach a limit, and must itself rescue the errors that bad input can cause.
func Fuzz(f *testing.F, script string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	first := New(f)
	require.NoError(f, first.Set("text", ""))
	program, err := first.Compile("fuzz.rb", script)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		in := New(t) // so that no input depends on, or pays for, those before it
		require.NoError(t, in.Set("text", text))
		result, err := in.Run(t.Context(), program)
		require.NotNil(t, result, err)
		if result.Status != adjutant.StatusLimit {
			require.NoError(t, err)
		}
	})
}

// Stopped requires that each script, after prelude, reaches a limit.
func Stopped(t *testing.T, prelude string, scripts ...string) {
	t.Helper()
	for _, script := range scripts {
		result, err := New(t).Eval(t.Context(), "limit.rb", prelude+"\n"+script)
		require.NotNil(t, result, err)
		require.Equal(t, adjutant.StatusLimit, result.Status, "%s: %v", script, err)
	}
}

// Labelled requires that the value of each expression, after prelude, carries
// the label of the local secret, which holds the string "42".
func Labelled(t *testing.T, prelude string, expressions ...string) {
	t.Helper()
	for _, expression := range expressions {
		in := New(t)
		require.NoError(t, in.Set("secret", "42", ifc.Provenance{Kind: ifc.File, Origin: "/key", Sensitivity: ifc.High}))
		_, err := in.Eval(t.Context(), "labels.rb", prelude+"\ngot = ("+expression+")")
		require.NoError(t, err, expression)
		_, origins, err := in.Get("got")
		require.NoError(t, err, expression)
		require.NotEmpty(t, origins, expression)
	}
}
