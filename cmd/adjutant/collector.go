package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// A small heap may grow by mostGrowth percent between collections, and any by leastGrowth.
	// Those between grow by headroom.
	mostGrowth, leastGrowth = 600, 200
	headroom                = 56 << 20
)

// collector sets Go's collector, unless the user has. The process is the command's
// own, which a library could not assume.
var collector struct {
	sync.Mutex
	// most is the growth that the script's limit leaves room for, and percent is Go's setting.
	most, percent int
}

func ownsCollector() bool { return os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" }

// tuneCollector trades memory for time while there is room under the script's limit.
func tuneCollector(maxMemory int64) {
	if !ownsCollector() {
		return
	}
	collector.Lock()
	defer collector.Unlock()
	if collector.most == 0 {
		afterCollection()
	}
	collector.most = int(min(max(2*(maxMemory>>20), 100), mostGrowth)) // a tight limit keeps the process small too
	setGrowth(collector.most)
	// The collector overshoots, so it is given less than the twice that the process keeps within.
	debug.SetMemoryLimit(max(min(maxMemory, 1<<60)/4*7+8<<20, 32<<20))
}

// afterCollection has the growth fitted to the live heap after each collection.
func afterCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		collector.Lock()
		defer collector.Unlock()
		setGrowth(min(collector.most, max(leastGrowth, 100*headroom/(1+readMetric("/gc/heap/live:bytes")))))
		afterCollection()
	}, struct{}{})
}

func setGrowth(percent int) {
	if percent != collector.percent {
		collector.percent = percent
		debug.SetGCPercent(percent)
	}
}

func readMetric(name string) int {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64())
}
