package ifc_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// TestTheStandardLayerAllowsNothingNew judges random calls by random policies, as they stand
// on the standard one and as the first release read them.
func TestTheStandardLayerAllowsNothingNew(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	one := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	some := func(entry func() string) string {
		var entries []string
		for i := range r.IntN(4) {
			entries = append(entries, strings.ReplaceAll(entry(), "#", fmt.Sprint(7*i)))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	}
	rule := func() string {
		return one("", "tag: NetworkEgress, ", "tag: WritesOutput, ", "tag: WritesFiles, ") + one("", "", "subject: {kind: Host}, ") + "action: " + one("Allow", "Ask", "Reject")
	}
	origins := []ifc.Subject{{Kind: ifc.File, Name: "/srv/.env"}, {Kind: ifc.File, Name: "/srv/a"}, {Kind: ifc.Env, Name: "API_TOKEN"}, {Kind: ifc.Host, Name: "a.test:443"}}
	subjects := map[risk.Tag]ifc.Subject{
		risk.ReadsFiles: origins[0], risk.WritesFiles: origins[1], risk.DeletesFiles: origins[0], risk.NetworkEgress: origins[3], risk.WritesOutput: {Kind: ifc.Output, Name: "stdout"},
	}
	stricter := 0
	for range 300 {
		text := "grants: {read: [/srv], write: [/srv], delete: [/srv], net: [a.test]}\nsensitivity_patterns: " + some(func() string {
			return "{kind: " + one("File, pattern: .env", "File, pattern_type: glob, pattern: '**'", "Env, pattern_type: glob, pattern: '*'", "Host, pattern: a.test") +
				", priority: #, sensitivity: " + one("None", "Elevated", "High") + "}"
		}) + "\nrisk_flow_rules: " + some(func() string {
			return "{" + one("", "sensitivity: High, ", "sensitivity: Elevated, ") + one("", "via: data, ", "origin: {kind: Env}, ") + rule() + "}"
		}) + one("", "\naction_rules: "+some(func() string { return "{" + rule() + "}" }))
		policy, err := ifc.ParsePolicy("policy.yaml", []byte(text), "/srv")
		require.NoError(t, err, text)
		first := policy.FirstRelease()
		for tag, subject := range subjects {
			for i := range origins {
				call := ifc.Question{Call: "call", Profile: risk.Profile{Tags: []risk.Tag{tag}}, Subject: subject}
				byData, byControl := call, call
				byData.Data, byControl.Control = origins[i:i+1], origins[i:i+1]
				for _, q := range []ifc.Question{byData, byControl} {
					was, err := first.Explain(q)
					require.NoError(t, err)
					now, err := policy.Explain(q)
					require.NoError(t, err)
					require.GreaterOrEqual(t, now.Action, was.Action, "%s\n%+v", text, q)
					if now.Action > was.Action {
						stricter++
					}
				}
			}
		}
	}
	require.Positive(t, stricter, "the standard layer never spoke")
}
