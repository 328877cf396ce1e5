package main

import (
	"log"
	"math"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var started = time.Now()

// now is in seconds. Processor time includes that of the children that have ended.
func now() (t float64) {
	if !*byCPU {
		return time.Since(started).Seconds()
	}
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		must(0, syscall.Getrusage(who, &usage))
		t += float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
	}
	return t
}

// race runs the sides in turn, so that noise falls on all alike, and gives each
// one's best time in seconds. Every side must print want.
func race(rounds int, want string, sides ...func() string) []float64 {
	best := slices.Repeat([]float64{math.Inf(1)}, len(sides))
	for range rounds {
		for i, side := range sides {
			runtime.GC()
			start := now()
			got := side()
			best[i] = min(best[i], now()-start)
			if got != want {
				log.Fatalf("side %d printed %q, not %q", i, got, want)
			}
		}
	}
	return best
}

// cost is what one run of a short job takes.
type cost struct{ seconds, bytes, allocations float64 }

// repeat runs a job in batches of n, which include their share of collections.
func repeat(n int, job func()) cost {
	job() // the first builds what a process builds once
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	best := race(*rounds, "", func() string {
		for range n {
			job()
		}
		return ""
	})
	runtime.ReadMemStats(&after)
	runs := float64(n * *rounds)
	return cost{best[0] / float64(n), float64(after.TotalAlloc-before.TotalAlloc) / runs, float64(after.Mallocs-before.Mallocs) / runs}
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
