package rt

import (
	"context"
	"math"
	"unsafe"

	"github.com/adjutant/adjutant/ifc"
)

// This file is about what follows an evaluation that reached the memory limit. What
// filled the memory is usually still in a variable, where it would fail every later one.

// hasRoom reports whether a quarter of the limit is free.
func hasRoom(live, limit int) bool { return live <= limit-limit/4 }

func (in *Interp) ceiling(limit int) int {
	if in.Cramped {
		return limit + limit/2
	}
	return limit
}

// leastCredit lets a script that frees memory run, however full that is.
func (in *Interp) leastCredit() int {
	if in.Cramped {
		return 64 << 10
	}
	return 0
}

// NoteLocals notes what the top-level locals hold as an evaluation begins.
func (in *Interp) NoteLocals() {
	in.started = in.started[:0]
	for _, v := range in.Top.Locals() {
		in.started = append(in.started, uintptr(v.p))
	}
}

// unmetered runs work between evaluations, under no limit.
func (in *Interp) unmetered(work func(c *Call)) *Unwind {
	in.Begin(context.Background(), ifc.Limits{Timeout: math.MaxInt64, MaxMemory: tooBig, MaxSteps: math.MaxInt64, MaxDepth: maxAncestors})
	defer in.End()
	return in.Enter(work)
}

// HasRoom measures the heap between evaluations, and reports whether it leaves room to work.
func (in *Interp) HasRoom(limit int64) bool {
	in.unmetered(func(*Call) { in.live, in.granted, in.credit = in.measure(), 0, 0 })
	return hasRoom(in.live, int(limit))
}

// ClearLargestLocal sets to nil the top-level local that holds most, and returns its
// position. It looks only at those that the latest evaluation assigned, unless the
// interpreter was cramped already. It returns -1 if none holds a sixteenth of limit.
func (in *Interp) ClearLargestLocal(limit int64) (position int) {
	locals, most := in.Top.Locals(), int(limit/16)
	position = -1
	in.unmetered(func(*Call) {
		t := in.newTracer()
		in.Top.mark = in.mark // a proc is not charged for the other locals
		isEarlier := func(i int) bool { return !in.Cramped && i < len(in.started) && in.started[i] == uintptr(locals[i].p) }
		// What an earlier variable holds would not be freed, so those are walked first.
		for _, earlier := range []bool{true, false} {
			for i, v := range locals {
				if isEarlier(i) != earlier {
					continue
				}
				t.bytes = 0
				t.Value(v)
				t.drain()
				if !earlier && t.bytes > most {
					position, most = i, t.bytes
				}
			}
		}
	})
	if position >= 0 {
		locals[position] = Nil
	}
	return position
}

// newTracer starts a walk of the heap.
func (in *Interp) newTracer() *Tracer {
	in.mark++
	if in.mark == 0 {
		in.mark = 1
	}
	return &Tracer{in: in, seen: map[unsafe.Pointer]bool{}}
}
