package text_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

// originsOf runs a script that has the local secret, and gives the origins of its local got.
func originsOf(t *testing.T, script string) []ifc.Provenance {
	t.Helper()
	in, err := adjutant.New(adjutant.Config{
		Policy: ifc.RejectAll(),
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
		Value:  adjutant.ValueDropped,
	})
	require.NoError(t, err)
	defer in.Close()
	require.NoError(t, in.Set("secret", "hunter2", ifc.Provenance{Kind: ifc.File, Origin: "/key", Sensitivity: ifc.High}))
	_, err = in.Eval(t.Context(), "labels.rb", script)
	require.NoError(t, err)
	_, origins, err := in.Get("got")
	require.NoError(t, err)
	return origins
}

func TestConversionThatRewritesTheReceiverLabelsTheResult(t *testing.T) {
	const setup = `
		s, o = +"public", Object.new
		o.define_singleton_method(:to_int) { s.replace(secret); 1 }
		o.define_singleton_method(:to_str) { s.replace(secret); "t" }
		got = `
	for _, call := range []string{"s[o]", "s.getbyte(o)", "s * o", "s + o", "s.index(o)", "s.delete(o)", "s.ljust(o)"} {
		require.NotEmpty(t, originsOf(t, setup+call), call)
	}
}

func TestSharedObjectsStayUnlabelled(t *testing.T) {
	for _, script := range []string{`secret.encoding; got = "a".encoding.name`, `-secret; got = -"hunter2".dup`} {
		require.Empty(t, originsOf(t, script), script)
	}
}
