//go:build unix

package survival

import (
	"syscall"
	"time"
)

// cpuTime is what the process has used in user mode. Unlike the wall clock, it
// does not run on while the machine is busy with something else.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano())
}
