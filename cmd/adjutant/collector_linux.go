package main

import (
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// hugeHeap is how much of the heap gets huge pages, once busyHeap has been allocated.
	hugeHeap = 128 << 20
	busyHeap = 10 << 20
)

var hugePages sync.Once

// preferHugePages spares a script that allocates a page fault for every 4 KiB, which in a virtual
// machine is a tenth of its time. Go has no setting for that, but it reuses what it has freed:
// so this advises the kernel about a block that it never touches, and drops it.
func preferHugePages(maxMemory int64) {
	if !ownsCollector() || maxMemory < 2*hugeHeap {
		return
	}
	hugePages.Do(func() { go adviseWhenBusy() })
}

func adviseWhenBusy() {
	for wait := 10 * time.Millisecond; wait < time.Second; wait += wait / 8 {
		time.Sleep(wait)
		if readMetric("/gc/heap/allocs:bytes") > busyHeap {
			collector.Lock()
			defer collector.Unlock()
			defer setGrowth(collector.percent)
			setGrowth(-1) // or the block would count as live
			adviseBlock()
			runtime.GC()
			return
		}
	}
}

func adviseBlock() {
	var block strings.Builder // unlike make, it does not clear what it takes
	block.Grow(hugeHeap)
	block.WriteByte(0)
	_ = unix.Madvise(unsafe.Slice(unsafe.StringData(block.String()), hugeHeap), unix.MADV_HUGEPAGE) // it is only advice
}
