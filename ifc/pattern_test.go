package ifc

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/risk"
)

func fits(p *pattern, t target) bool { return p.mayMatch(sketchOf(t.name)) && p.matches(t) }

func TestPatternsMatch(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, c := range []struct {
		kind       Kind
		typ        patternType
		text, name string
		want       bool
	}{
		{File, exactPattern, "/etc/passwd", "/etc/../etc//passwd", true},
		{File, exactPattern, "a.txt", filepath.Join(home, "a.txt"), true},
		{File, exactPattern, "/etc/Passwd", "/etc/passwd", foldsCase},
		{File, globPattern, "private/**", filepath.Join(home, "private"), true},
		{File, globPattern, "private/**", filepath.Join(home, "private", ".a", "b"), true},
		{File, globPattern, "private/**", filepath.Join(home, "private2", "b"), false},
		{File, globPattern, "*.pem", filepath.Join(home, "a.pem"), true},
		{File, globPattern, "*.pem", filepath.Join(home, "sub", "a.pem"), false},
		{File, globPattern, "~/.ssh/*", filepath.Join(home, ".ssh", "id"), true},
		{File, globPattern, "**/.env", "/.env", true},
		{File, globPattern, "**/.env", "/a/b/.env", true},
		{File, globPattern, "/*", "/a", true},
		{File, regexPattern, "^/a/.*x$", "/a/line\nbreak/x", true},
		{Host, exactPattern, "Shop.test", "shop.TEST.:443", true},
		{Host, exactPattern, "shop.test:80", "shop.test:443", false},
		{Host, exactPattern, "[::1]:80", "[0::1]:80", true},
		{Host, globPattern, "*.shop.test", "a.b.shop.test", true},
		{Host, globPattern, "*.shop.test", "evilshop.test", false},
		{Host, regexPattern, `^SHOP\.test$`, "shop.test:443", true},
		{Tool, globPattern, "*", "server/tool", true},
		{Tool, globPattern, "mail/*", "mail/send", true},
	} {
		p := pattern{kind: c.kind, typ: c.typ, text: c.text}
		require.NoError(t, p.compile(home))
		assert.Equal(t, c.want, fits(&p, targetOf(Subject{c.kind, c.name})), "%s against %s", c.text, c.name)
	}
}

func TestLiteralShortcutsNeverChangeAMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	compose := func(parts ...string) (s string) {
		for range 1 + random.IntN(5) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	for range 2000 {
		glob := pattern{kind: File, typ: globPattern}
		text := "/" + compose("a", "b", "/", "*", "/**", "**/", "?", "[ab]", "{a,/b,}", `\a`)
		require.NoError(t, glob.addGlob(text))
		regex := pattern{kind: Tool, typ: regexPattern, text: compose("a", "b", "^", "$", "a*", "|", "(?i)A", "(?m)", "(ab)?", ".")}
		require.NoError(t, regex.compile(""))
		plain := regexp.MustCompile(regex.text)
		for range 10 {
			name := compose("a", "b", "/")
			path := pathKey("/" + name)
			require.Equal(t, doublestar.MatchUnvalidated(text, path), glob.matchesName(target{name: path}), "%s against %s", text, path)
			require.Equal(t, plain.MatchString(name), fits(&regex, target{kind: Tool, name: name}), "%s against %s", regex.text, name)
		}
	}
}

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
