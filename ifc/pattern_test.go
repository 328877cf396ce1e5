package ifc

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/risk"
)

func TestPriorityDecidesAndATieIsAnError(t *testing.T) {
	p := parse(t, `sensitivity_patterns:
- {kind: Env, pattern_type: glob, pattern: "A*", sensitivity: High}
- {kind: Env, pattern_type: glob, pattern: "*Z", sensitivity: Elevated}
- {kind: Env, pattern: ABZ, priority: 1, sensitivity: None}`)
	for name, want := range map[string]Sensitivity{"AB": High, "BZ": Elevated, "ABZ": None, "B": None} {
		got, err := p.Sensitivity(Subject{Env, name})
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
	_, err := p.Sensitivity(Subject{Env, "ASECRETZ"})
	require.ErrorContains(t, err, "sensitivity_patterns[0] (line 2, High) and sensitivity_patterns[1] (line 3, Elevated)")
	assert.NotContains(t, err.Error(), "SECRET")
}

func TestGrants(t *testing.T) {
	p, err := parse(t, "grants: {read: [/srv/in]}").WithGrants(Grants{
		Write: []string{"/srv/out/"}, Net: []string{"a.test", "b.test:8443", "*.c.test", "127.0.0.1:81"},
		Env: []string{"APP_*"}, Run: []string{"git", "/opt/tool"},
	})
	require.NoError(t, err)
	for _, c := range []struct {
		tag     risk.Tag
		subject Subject
		want    bool
	}{
		{risk.ReadsFiles, Subject{File, "/srv/in/a/b"}, true},
		{risk.ReadsFiles, Subject{File, "/srv/inner"}, false},
		{risk.ReadsFiles, Subject{File, "/srv/in/../out"}, false},
		{risk.WritesFiles, Subject{File, "/srv/out"}, true},
		{risk.DeletesFiles, Subject{File, "/srv/out/a"}, false},
		{risk.NetworkEgress, Subject{Host, "A.test:1"}, true},
		{risk.NetworkEgress, Subject{Host, "a.test.evil.test"}, false},
		{risk.NetworkEgress, Subject{Host, "b.test:8443"}, true},
		{risk.NetworkEgress, Subject{Host, "b.test:443"}, false},
		{risk.NetworkEgress, Subject{Host, "x.c.test:443"}, true},
		{risk.NetworkEgress, Subject{Host, "c.test:443"}, false},
		{"", Subject{Env, "APP_MODE"}, true},
		{"", Subject{Env, "HOME"}, false},
		{risk.ModifiesEnvironment, Subject{Env, "HOME"}, true},
		{risk.ExecutesCode, Subject{Program, "git"}, true},
		{risk.ExecutesCode, Subject{Program, "/srv/out/git"}, false},
		{risk.ExecutesCode, Subject{Program, "/opt/tool"}, true},
		{risk.ExecutesCode, Subject{Program, "/opt/tool/sub"}, false},
		{risk.ModifiesData, Subject{Tool, "pay"}, true},
	} {
		assert.Equal(t, c.want, p.Granted(c.tag, c.subject), "%s %s", c.tag, c.subject)
	}

	p, err = p.WithGrants(Grants{Net: []string{"*"}})
	require.NoError(t, err)
	assert.True(t, p.GrantsAddress(netip.MustParseAddrPort("[::ffff:127.0.0.1]:81")))
	assert.False(t, p.GrantsAddress(netip.MustParseAddrPort("127.0.0.1:82")))
}

func TestWithGrantsLeavesItsPolicyAlone(t *testing.T) {
	base := parse(t, "grants: {env: [A, B, C]}")
	var derived []*Policy
	for i := range 2 {
		p, err := base.WithGrants(Grants{Env: []string{fmt.Sprint("N", i)}})
		require.NoError(t, err)
		derived = append(derived, p)
	}
	assert.False(t, base.Granted("", Subject{Env, "N0"}))
	assert.False(t, derived[0].Granted("", Subject{Env, "N1"}))
	assert.Equal(t, []string{"A", "B", "C", "N0"}, derived[0].Grants().Env)
	assert.NotEqual(t, derived[0].Digest(), derived[1].Digest())
}
