package machine

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An accessor that stops being inlined costs the loop a call and its spills, and
// no other test would notice.
func TestDispatchInlines(t *testing.T) {
	listing, err := exec.Command("go", "build", "-gcflags=-S", ".").CombinedOutput()
	require.NoError(t, err, "%s", listing)
	for _, numbers := range []string{"[0]bool", "[1]bool"} {
		_, body, found := strings.Cut(string(listing), "machine.dispatch[go.shape."+numbers+"] STEXT")
		require.True(t, found)
		body, _, _ = strings.Cut(body, " STEXT")

		called := map[string]bool{}
		for _, match := range regexp.MustCompile(`CALL\s+github\S*\.(\w+)\(SB\)`).FindAllStringSubmatch(body, -1) {
			called[match[1]] = true
		}
		assert.Equal(t, map[string]bool{
			"execute": true, "operate": true, "sendCached": true, "sendLabelled": true,
			"sendQuickly": true, "repeat": true, "getIndex": true, "setIndex": true,
		}, called)
	}
}
