package rt

import (
	"unsafe"

	"github.com/adjutant/adjutant/ifc"
)

// stack is one thread of execution: the interpreter's own, or a coroutine's.
type stack struct {
	// No segment ever moves, so blocks and natives can point into them.
	segments [][]Value
	// frame and call are where the stack stands while another one runs.
	frame     *Frame
	call      *Call
	rootFrame Frame
	rootCall  Call

	guards     []guard
	deepGuards map[guard]bool
	catchers   []catcher

	resumer      *stack
	resumerFrame *Frame
	resumers     int
	// origin is where its thread was started.
	origin ifc.Site
}

// Segments grow fourfold from the first size to the last, in values.
const firstSegment, lastSegment = 32, 1 << 15

func (in *Interp) newStack() *stack {
	s := &stack{segments: [][]Value{make([]Value, firstSegment)}}
	s.frame, s.call = &s.rootFrame, &s.rootCall
	s.rootCall = Call{in: in, frame: s.frame, top: windowOf(s.segments[0])}
	return s
}

func (in *Interp) switchTo(s *stack) {
	if from := in.stack; from != nil {
		from.frame, from.call = in.Frame, in.Call
	}
	in.stack, in.Frame, in.Call = s, s.frame, s.call
}

// shrink lets go of all that an ended evaluation left on the stack.
func (s *stack) shrink() {
	clear(s.segments[0])
	clear(s.segments[1:])
	s.segments = s.segments[:1]
	s.rootFrame.Callee, s.rootCall.child = nil, nil
}

func windowOf(segment []Value) Window {
	first := unsafe.SliceData(segment)
	return Window{Registers{first}, uintptr(unsafe.Pointer(first)) + uintptr(len(segment)*valueSize)}
}

// Reserve is w if it has size bytes free, and otherwise a later segment.
func (in *Interp) Reserve(w Window, size uintptr) Window {
	if w.Fits(size) {
		return w
	}
	return in.nextSegment(w, size)
}

func (in *Interp) nextSegment(w Window, size uintptr) Window {
	s := in.stack
	i := len(s.segments) - 1
	for i >= 0 && windowOf(s.segments[i]).End != w.End {
		i--
	}
	for _, segment := range s.segments[i+1:] {
		if next := windowOf(segment); next.Fits(size) {
			return next
		}
	}
	n := max(min(4*len(s.segments[len(s.segments)-1]), lastSegment), int(size)/valueSize+scratchRegisters)
	in.charge(n * valueSize)
	s.segments = append(s.segments, make([]Value, n))
	return windowOf(s.segments[len(s.segments)-1])
}

// OnStack reports whether f is running on the current stack.
func (in *Interp) OnStack(f *Frame) bool {
	g := in.Frame
	for g.Depth > f.Depth {
		g = g.Caller
	}
	return g == f
}
