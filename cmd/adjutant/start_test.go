package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkStart times whole processes, since each compiles a library only once: one that
// does nothing, and one for a small use of each library that is written in Ruby.
func BenchmarkStart(b *testing.B) {
	uses, err := os.ReadFile("../../testdata/libraries/small_uses.txt")
	require.NoError(b, err)
	for source := range strings.Lines("nil\n" + string(uses)) {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(source), `require "`), `"`)
		b.Run(name, func(b *testing.B) {
			dir, spent := b.TempDir(), time.Duration(0)
			for b.Loop() {
				command := exec.Command("adjutant", "run", "--allow-read", ".", "--allow-write", ".", "--allow-delete", ".", "-e", source)
				command.Dir = dir
				require.NoError(b, command.Run())
				spent += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			}
			b.ReportMetric(float64(spent)/float64(b.N), "cpu-ns/op")
		})
	}
}
