package rules

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/subject"
)

func fits(p *Pattern, t Target) bool { return p.mayMatch(sketchOf(t.Name)) && p.matches(t) }

func TestPatternsMatch(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, c := range []struct {
		kind       Kind
		typ        PatternType
		text, name string
		want       bool
	}{
		{File, Exact, "/etc/passwd", "/etc/../etc//passwd", true},
		{File, Exact, "a.txt", filepath.Join(home, "a.txt"), true},
		{File, Exact, "/etc/Passwd", "/etc/passwd", subject.FoldsCase},
		{File, Glob, "private/**", filepath.Join(home, "private"), true},
		{File, Glob, "private/**", filepath.Join(home, "private", ".a", "b"), true},
		{File, Glob, "private/**", filepath.Join(home, "private2", "b"), false},
		{File, Glob, "*.pem", filepath.Join(home, "a.pem"), true},
		{File, Glob, "*.pem", filepath.Join(home, "sub", "a.pem"), false},
		{File, Glob, "~/.ssh/*", filepath.Join(home, ".ssh", "id"), true},
		{File, Glob, "**/.env", "/.env", true},
		{File, Glob, "**/.env", "/a/b/.env", true},
		{File, Glob, "/*", "/a", true},
		{File, Regex, "^/a/.*x$", "/a/line\nbreak/x", true},
		{Host, Exact, "Shop.test", "shop.TEST.:443", true},
		{Host, Exact, "shop.test:80", "shop.test:443", false},
		{Host, Exact, "[::1]:80", "[0::1]:80", true},
		{Host, Glob, "*.shop.test", "a.b.shop.test", true},
		{Host, Glob, "*.shop.test", "evilshop.test", false},
		{Host, Regex, `^SHOP\.test$`, "shop.test:443", true},
		{Tool, Glob, "*", "server/tool", true},
		{Tool, Glob, "mail/*", "mail/send", true},
	} {
		p := Pattern{kind: c.kind, typ: c.typ, text: c.text}
		require.NoError(t, p.compile(home))
		assert.Equal(t, c.want, fits(&p, TargetOf(c.kind, c.name)), "%s against %s", c.text, c.name)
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
		glob := Pattern{kind: File, typ: Glob}
		text := "/" + compose("a", "b", "/", "*", "/**", "**/", "?", "[ab]", "{a,/b,}", `\a`)
		require.NoError(t, glob.addGlob(text))
		regex := Pattern{kind: Tool, typ: Regex, text: compose("a", "b", "^", "$", "a*", "|", "(?i)A", "(?m)", "(ab)?", ".")}
		require.NoError(t, regex.compile(""))
		plain := regexp.MustCompile(regex.text)
		for range 10 {
			name := compose("a", "b", "/")
			path := subject.Key("/" + name)
			require.Equal(t, doublestar.MatchUnvalidated(text, path), glob.matchesName(Target{Name: path}), "%s against %s", text, path)
			require.Equal(t, plain.MatchString(name), fits(&regex, Target{Kind: Tool, Name: name}), "%s against %s", regex.text, name)
		}
	}
}
