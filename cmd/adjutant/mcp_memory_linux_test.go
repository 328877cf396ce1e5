package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// peakMiB asks the kernel, since the figure that Wait gives starts from this process's own.
func peakMiB(t *testing.T, pid int) (kib int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(t, err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(line, &kib)
	require.NoError(t, err)
	return kib >> 10
}

func TestAGrowingBufferIsHeldAtMostTwice(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector has memory of its own")
	}
	const limit, slack = 32, 16
	for _, runaway := range []string{`a = []; loop { a.concat([1] * 100) }`, `s = +""; loop { s << "x" * 1000 }`} {
		command := gatewayCommand("--max-memory", fmt.Sprint(limit, "MiB"))
		session := connect(t, command, "", nil)
		callText(t, session, rubyCall(`1`))
		before := peakMiB(t, command.Process.Pid)
		assert.Contains(t, callText(t, session, rubyCall(runaway)), "memory-limit")
		assert.Less(t, peakMiB(t, command.Process.Pid)-before, 2*limit+slack, runaway)
	}
}
