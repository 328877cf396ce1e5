package rt

import (
	"runtime"
	"runtime/metrics"
	"unsafe"
)

// Go's collector acts on the process's memory limit only after an allocation. A buffer
// that keeps growing would thus be held three times: as it was, as it is, and as it will be.

// largeBytes is the least allocation that is worth a look at the heap.
const largeBytes = 1 << 20

// allocate is make for a slice whose size a script chooses. The caller has paid for it.
func allocate[T any](length, room int) []T {
	if bytes := room * int(unsafe.Sizeof(*new(T))); bytes >= largeBytes {
		collectBefore(bytes)
	}
	return make([]T, length, room)
}

// collectBefore collects garbage if allocating bytes would take the process past its memory
// limit. They must be a good part of that limit, so that this cannot happen often.
func collectBefore(bytes int) {
	samples := [...]metrics.Sample{{Name: "/gc/gomemlimit:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples[:])
	limit, used := samples[0].Value.Uint64(), samples[1].Value.Uint64()
	if size := uint64(bytes); size >= limit/16 && used+size > limit-limit/8 {
		runtime.GC()
	}
}
