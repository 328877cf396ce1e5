package worker

import (
	"os"

	"golang.org/x/sys/unix"
)

// lowerPriority puts a new worker behind the server in the queue for a core, so that busy scripts
// cannot keep it from sending heartbeats or answering a revocation. The worker's later threads inherit that.
func lowerPriority(pid int) {
	const steps = 5
	if own, err := unix.Getpriority(unix.PRIO_PROCESS, 0); err == nil { // which Linux returns as 20 less the niceness
		_ = unix.Setpriority(unix.PRIO_PROCESS, pid, 20-own+steps) // it works all the same without
	}
}

// procs is how many threads run Go code. A second would mostly spin while the script waits for its parent.
const procs = 1

// input returns standard input in a form that holds no thread while it waits.
func input() *os.File {
	_ = unix.SetNonblock(unix.Stdin, true) // otherwise it is only slower
	return os.NewFile(uintptr(unix.Stdin), "stdin")
}
