package rt

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Registers points at a run of values on the stack. Indexing is unchecked: the
// bytecode verifier has bounded every operand, and a frame is entered only once
// [Window.Fits] has passed.
type Registers struct{ first *Value }

// RegisterBytes is the stack that one register takes.
const RegisterBytes = unsafe.Sizeof(Value{})

// At is register i.
func (r Registers) At(i uint16) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(r.first), uintptr(i)*unsafe.Sizeof(Value{})))
}

// From is the registers that start at i.
func (r Registers) From(i int) Registers {
	return Registers{(*Value)(unsafe.Add(unsafe.Pointer(r.first), i*valueSize))}
}

// Slice is n registers from i on.
func (r Registers) Slice(i, n int) []Value { return unsafe.Slice(r.From(i).first, n) }

// Window is free stack: some registers, and the end of their segment.
type Window struct {
	Registers
	End uintptr
}

// Fits reports whether size bytes are free.
func (w Window) Fits(size uintptr) bool { return uintptr(unsafe.Pointer(w.first))+size < w.End }

// Advance is the stack that stays free after n more registers.
func (w Window) Advance(n int) Window { return Window{w.From(n), w.End} }

// Frame is one running function. Frames form a list that is reused.
type Frame struct {
	Code *Code
	// PC is the instruction that the frame is in the middle of.
	PC *Instr
	Window
	// Block is the block that a method was given, or the block being run.
	Block *Proc
	Flags FrameFlags
	Depth int32

	Caller, Callee *Frame
	// Scope is what the frame's blocks see. It is current only with FrameScoped.
	Scope *Scope
	// Literal is the literal block of the call in progress. It moves to the heap
	// only if something keeps it.
	Literal Proc
}

// frameSize includes the Go stack that a native between two frames takes.
const frameSize = int(unsafe.Sizeof(Frame{})) + 64

// FrameFlags says what is unusual about a frame.
type FrameFlags uint8

// The flags.
const (
	FrameEntry       FrameFlags = 1 << iota // returns to Go
	FrameConstructor                        // runs initialize, so its value is self
	FrameEscaped                            // its scope must outlive it
	FrameRepeats                            // a block that goes on to the next value of its caller's series
	FrameScoped
)

// Enter starts the frame afresh.
func (f *Frame) Enter(code *Code, w Window, block *Proc, flags FrameFlags) {
	if f.Code != code {
		f.Code = code
	}
	setKept(&f.first, w.first)
	if f.Block != block {
		f.Block = block
	}
	f.End, f.Flags = w.End, flags
}

// setKept stores a pointer without the collector's write barrier. Something else must
// keep alive what it points to, and what the field pointed to before if that is in use.
func setKept[T any](field **T, p *T) {
	*(*uintptr)(unsafe.Pointer(field)) = uintptr(unsafe.Pointer(p))
}

// SetPC sets PC to an instruction of Code, which keeps it.
func (f *Frame) SetPC(pc *Instr) { setKept(&f.PC, pc) }

// SetFrame makes a frame of the running stack, which keeps it, the current one.
func (in *Interp) SetFrame(f *Frame) { setKept(&in.Frame, f) }

// CallWindow is the stack that the call pc may use.
func (f *Frame) CallWindow(pc *Instr) Window { return Window{f.Registers.Window(pc), f.End} }

// Outer is the scope that lies depth levels outside the block being run.
func (f *Frame) Outer(depth uint8) *Scope {
	s := f.Block.Scope
	for ; depth > 1; depth-- {
		s = s.Outer
	}
	return s
}

// LiteralBlock makes code the block of the call that the frame is about to make.
func (f *Frame) LiteralBlock(code *Code) *Proc {
	p := &f.Literal
	p.Code, p.Scope, p.Self, p.Kept = code, f.OpenScope(), *f.At(0), nil
	return p
}

// NextFrame is the frame after the current one, made if need be.
func (in *Interp) NextFrame() *Frame {
	f := in.Frame
	if f.Callee == nil {
		if int(f.Depth) >= in.MaxDepth {
			in.Call.RaiseTooDeep()
		}
		in.charge(frameSize)
		f.Callee = &Frame{Caller: f, Depth: f.Depth + 1}
		f.Callee.Literal.Header = Header{class: ProcClass, kind: KindProc, flags: flagTransient}
	}
	return f.Callee
}

// Scope is a function's locals, as its blocks see them: in its registers while
// it runs, and on the heap afterwards if a block has escaped.
type Scope struct {
	Registers
	Outer *Scope // the scope around a block's own
	Frame *Frame // nil once the function has ended

	// The rest stands in for the frame once the scope has escaped.
	Block   *Proc
	definee *Scoping
	size    int
	escaped bool
	mark    uint8
}

const scopeSize = int(unsafe.Sizeof(Scope{}))

// OpenScope is the frame's scope, made current if it was not.
func (f *Frame) OpenScope() *Scope {
	if f.Flags&FrameScoped == 0 {
		if f.Scope == nil {
			f.Scope = &Scope{Frame: f}
		}
		f.Flags |= FrameScoped
		f.Scope.Registers, f.Scope.Outer = f.Registers, nil
		if f.Code.Func.Kind == bytecode.Block {
			f.Scope.Outer = f.Block.Scope
		}
	}
	return f.Scope
}

// CloseScope moves the locals of a frame with FrameEscaped to the heap.
func (f *Frame) CloseScope() {
	s := f.Scope
	s.size = 1 + len(f.Code.Func.Locals)
	s.Registers = Registers{&slices.Clone(f.Slice(0, s.size))[0]}
	s.Frame, f.Scope = nil, nil
	f.Flags &^= FrameEscaped | FrameScoped
}

// Reopen makes the closed scope of an earlier top level that of the frame f,
// whose locals start with the same ones.
func (s *Scope) Reopen(f *Frame) {
	if s.size > 1 { // with no locals, the slice would point past the scope
		copy(f.Slice(1, s.size-1), s.Slice(1, s.size-1))
	}
	s.Registers, s.Frame, s.escaped = f.Registers, f, true
	s.definee = f.Code.Scoping
	f.Scope = s
	f.Flags |= FrameScoped | FrameEscaped
}

// Locals is the locals of a closed scope.
func (s *Scope) Locals() []Value {
	if s.size <= 1 {
		return nil
	}
	return s.Slice(1, s.size-1)
}

// SetLocal writes local i of a closed scope, which may be one past its last.
func (s *Scope) SetLocal(i int, v Value) {
	if i >= len(s.Locals()) {
		all := make([]Value, i+2)
		copy(all[1:], s.Locals())
		s.Registers, s.size = Registers{&all[0]}, len(all)
	}
	s.Locals()[i] = v
}

// MethodBlock is the block that yield calls from the frame.
func (f *Frame) MethodBlock() *Proc {
	if f.Code.Func.Kind != bytecode.Block {
		return f.Block
	}
	s := f.Block.Scope
	for s.Outer != nil {
		s = s.Outer
	}
	if s.escaped {
		return s.Block
	}
	return s.Frame.Block
}

// Definee is where def puts a method from the frame.
func (f *Frame) Definee() *Scoping {
	for f.Code.Func.Kind == bytecode.Block {
		switch p := f.Block; {
		case p.Definee != nil:
			return p.Definee
		case p.Scope.escaped:
			return p.Scope.definee
		default:
			f = p.Scope.Frame
		}
	}
	s := f.Code.Scoping
	if f.Code.Func.Kind == bytecode.Method {
		return &Scoping{Class: cmp.Or(f.Code.Method.Definee, s.Class), Outer: s.Outer}
	}
	return f.Code.Scoping
}

// escape makes a scope, and all that it can reach, outlive their frames.
func (in *Interp) escape(s *Scope) {
	for ; s != nil && !s.escaped; s = s.Outer {
		f := s.Frame
		in.charge(scopeSize + (1+len(f.Code.Func.Locals))*valueSize)
		s.definee = f.Definee()
		if f.Code.Func.Kind != bytecode.Block {
			s.Block = in.Keep(f.Block)
		}
		if p := &f.Code.Func.Params; p.OwnBlock {
			*f.At(uint16(p.Count())) = in.BlockValue(s.Block)
		}
		s.escaped = true
		f.Flags |= FrameEscaped
	}
}

// matchSlot is where the nearest script frame keeps $~, or nil if it never looks.
func (in *Interp) matchSlot() *Value {
	f := in.Frame
	if f.Code == nil || f.Code.Func.MatchRegister == 0 {
		return nil
	}
	fn, registers := f.Code.Func, f.Registers
	if fn.MatchDepth > 0 {
		registers = f.Outer(uint8(fn.MatchDepth)).Registers
	}
	return registers.At(uint16(fn.MatchRegister))
}

// WantsMatch reports whether the caller ever reads $~, so that a match it will
// not see need not be built.
func (c *Call) WantsMatch() bool { return c.in.matchSlot() != nil }

// SetLastMatch sets the caller's $~, labelled with all that the call has read.
func (c *Call) SetLastMatch(match Value) {
	if slot := c.in.matchSlot(); slot != nil {
		*slot = c.Labelled(match)
	}
}

// LastMatch is the caller's $~.
func (c *Call) LastMatch() Value {
	if slot := c.in.matchSlot(); slot != nil {
		return *slot
	}
	return Value{}
}

// Caller is the frame of the script code that made the call, or nil when the
// host made it.
func (c *Call) Caller() *Frame {
	if c.in.Frame.Code == nil {
		return nil
	}
	return c.in.Frame
}
