// Package footprint measures processes for benchmarks. Processor time is steadier than
// the clock on a busy machine. Where there is no /proc, it reports nothing.
package footprint

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Watch starts to measure some processes. The result reports the processor time that they
// have spent since, for each operation, and the memory that they have resident.
func Watch(b *testing.B, pids ...int) (report func()) {
	before, _ := measure(pids)
	return func() {
		if after, resident := measure(pids); after > 0 {
			b.ReportMetric(float64(after-before)/float64(b.N), "cpu-ns/op")
			b.ReportMetric(float64(resident)/(1<<20), "MiB-resident")
		}
	}
}

func measure(pids []int) (nanoseconds, residentBytes int64) {
	for _, pid := range pids {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, thread := range threads {
			nanoseconds += numbersIn(thread)[0]
		}
		residentBytes += numbersIn(fmt.Sprintf("/proc/%d/statm", pid))[1] * int64(os.Getpagesize())
	}
	return nanoseconds, residentBytes
}

// numbersIn returns the first two numbers in a file, or zeros.
func numbersIn(file string) (numbers [2]int64) {
	text, _ := os.ReadFile(file)
	_, _ = fmt.Sscan(string(text), &numbers[0], &numbers[1])
	return numbers
}
