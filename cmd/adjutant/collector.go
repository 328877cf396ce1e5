package main

import (
	"os"
	"runtime/debug"
)

// The process is the command's own, which a library could not assume. So the command
// sets Go's collector, unless the user has.
func ownsCollector() bool { return os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" }

// tuneCollector trades memory for time while there is room under the script's limit.
func tuneCollector(maxMemory int64) {
	if ownsCollector() {
		debug.SetGCPercent(int(min(max(2*(maxMemory>>20), 100), 600))) // a tight limit keeps the process small too
		// The collector overshoots, so it is given less than the twice that the process keeps within.
		debug.SetMemoryLimit(max(min(maxMemory, 1<<60)/4*7+8<<20, 32<<20))
	}
}
