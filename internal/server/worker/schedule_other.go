//go:build !linux

package worker

import "os"

func lowerPriority(int) {}

// procs is how many threads run Go code. One waits for the parent.
const procs = 2

func input() *os.File { return os.Stdin }
