package subject

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseHost(t *testing.T) {
	for text, want := range map[string]string{
		"https://API.example/a":          "api.example:443",
		"http://a.example":               "a.example:80",
		"a.example":                      "a.example",
		"a.example:8080":                 "a.example:8080",
		"a.example/?to=http://b.example": "a.example",
		"https://a.example@b.example/":   "b.example:443",
		"http://[::1]:9/":                "[::1]:9",
		"ftp://a.example":                "a.example",
		"file:///etc/hosts":              "",
		"http://a b/":                    "",
		"":                               "",
	} {
		name, ok := ParseHost(text)
		assert.Equal(t, want, name, text)
		assert.Equal(t, want != "", ok, text)
	}
}

func FuzzParseHost(f *testing.F) {
	f.Add("https://a.example:1/x")
	f.Fuzz(func(t *testing.T, text string) {
		if name, ok := ParseHost(text); ok {
			assert.NotEmpty(t, name)
			assert.False(t, strings.ContainsAny(name, "/@"), name)
		}
	})
}

func TestSplitHost(t *testing.T) {
	host, port := SplitHost("[::ffff:192.0.2.1]:80")
	assert.Equal(t, []string{"192.0.2.1", "80"}, []string{host, port})
	host, port = SplitHost("A.Example.")
	assert.Equal(t, []string{"a.example", ""}, []string{host, port})
}

func TestPaths(t *testing.T) {
	assert.Equal(t, "/w/link/../a", From("/w", "link/../a"))
	assert.Equal(t, "/a", From("/w", "/a"))
	assert.True(t, Within("/a/b", "/a"))
	assert.False(t, Within("/ab", "/a"))
	assert.Equal(t, []string{"/a/b", "/a", "/"}, slices.Collect(Lineage("/a/b")))
}
