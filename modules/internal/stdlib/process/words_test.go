package process

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandsAreSplitAsAShellWould(t *testing.T) {
	for line, want := range map[string][]string{
		" git  status\n":                    {"git", "status"},
		`git commit -m "a 'b' \"c\" \d"`:    {"git", "commit", "-m", `a 'b' "c" \d`},
		`echo 'a $b; *' c\ d '' HEAD~1 a#b`: {"echo", "a $b; *", "c d", "", "HEAD~1", "a#b"},
		"make --jobs=2 > /dev/null 2>&1":    {"make", "--jobs=2"},
	} {
		words, _, ok := splitCommand(line)
		assert.True(t, ok, line)
		assert.Equal(t, want, words)
	}
	for _, line := range []string{
		"a | b", "a; b", "a && b", "a > out", "a *.rb", "a $HOME", `a "$HOME"`, "a `b`", "a ~", "a #b", "a 'b", "a\nb",
		"X=1 a", "cd x", "exit 1", "a 2>&1 >/dev/null", `a\`,
	} {
		_, _, ok := splitCommand(line)
		assert.False(t, ok, line)
	}
}
