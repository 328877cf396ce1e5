package machine

import (
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// unwind ends frames until one handles u or is its goal, or an entry frame has
// ended. It never panics.
func (m *machine) unwind(u *rt.Unwind) *instr {
	for {
		f := m.Frame
		if u.Kind == rt.UnwindBreak && u.Frame == f {
			return m.finish(f, u.Value)
		}
		if len(f.Code.Func.Handlers) > 0 && u.Kind != rt.UnwindStop {
			if pc := m.handle(f, u); pc != nil {
				return pc
			}
		}
		switch {
		case u.Frame != f:
		case u.Kind == rt.UnwindJump:
			return rt.Step(f.Code.Start, int32(u.Target))
		default:
			return m.leave(f, u.Value)
		}
		m.pop(f)
		if f.Flags&rt.FrameEntry != 0 {
			m.Pending, m.result = u, rt.Unwinding
			return nil
		}
	}
}

// handle gives the start of the clause in f that takes u, or nil.
func (m *machine) handle(f *rt.Frame, u *rt.Unwind) *instr {
	fn, at := f.Code.Func, f.Code.Index(f.PC)
	for i := range fn.Handlers {
		h := &fn.Handlers[i]
		if at < h.Start || at >= h.End || u.Kind == rt.UnwindJump && u.Target >= h.Start && u.Target < h.End {
			continue
		}
		caught := u.Value
		switch {
		case h.Kind == bc.Restore:
			m.LastError = *f.At(uint16(h.Register))
			continue
		case h.Kind == bc.Ensure:
			caught = u.Parked()
		case u.Kind != rt.UnwindRaise:
			continue
		}
		*f.At(uint16(h.Register)), *f.At(uint16(h.Register + 1)) = caught, m.LastError
		if u.Kind == rt.UnwindRaise {
			m.LastError = u.Value
		}
		return rt.Step(f.Code.Start, int32(h.Target))
	}
	return nil
}

func (m *machine) pop(f *rt.Frame) {
	if f.Flags&rt.FrameEscaped != 0 {
		f.CloseScope()
	}
	m.Frame = f.Caller
}

// leave ends f with the value v.
func (m *machine) leave(f *rt.Frame, v rt.Value) *instr {
	if f.Flags&rt.FrameConstructor != 0 {
		v = *f.At(0)
	}
	m.pop(f)
	if f.Flags&rt.FrameEntry != 0 {
		m.result = v
		return nil
	}
	return m.finish(f.Caller, v)
}

// returnFrom is return in a block: it ends the nearest lambda or method around it.
func (m *machine) returnFrom(f *rt.Frame, v rt.Value) *instr {
	target := f
	for s := f.Block.Scope; s != nil && (target == nil || !target.Block.Lambda); s = s.Outer {
		target = s.Frame
		if s.Outer == nil {
			break
		}
	}
	if target == nil || !m.OnStack(target) {
		m.raiseJump(f, "unexpected return", "return", v)
	}
	return m.unwind(&rt.Unwind{Kind: rt.UnwindReturn, Frame: target, Value: v})
}

// breakFrom is break in a block: it ends the call that the block was given to.
func (m *machine) breakFrom(f *rt.Frame, v rt.Value) *instr {
	if f.Block.Lambda {
		return m.unwind(&rt.Unwind{Kind: rt.UnwindReturn, Frame: f, Value: v})
	}
	target := f.Block.Scope.Frame
	if target == nil || !m.OnStack(target) || literalOf(target) != f.Code.Func {
		m.raiseJump(f, "break from proc-closure", "break", v)
	}
	return m.unwind(&rt.Unwind{Kind: rt.UnwindBreak, Frame: target, Value: v})
}

var (
	symReason    = rt.Intern("reason")
	symExitValue = rt.Intern("exit_value")
)

func (m *machine) raiseJump(f *rt.Frame, message, reason string, v rt.Value) {
	c := m.begin(f)
	exception := c.NewError(rt.LocalJumpError, "%s", message)
	c.SetIvar(exception, symReason, rt.Intern(reason).Value())
	c.SetIvar(exception, symExitValue, v)
	c.RaiseValue(exception)
}

var symCaseEqual = rt.Intern("===")

// rescues reports whether a rescue clause's class takes the exception.
func rescues(c *rt.Call, class, exception rt.Value) bool {
	if c.Kind(class) != rt.KindClass {
		c.Raise(rt.TypeError, "class or module required for rescue clause")
	}
	if c.IsBuiltin(class, symCaseEqual) && class.RawClass() != rt.SystemCallError {
		return c.IsA(exception, class.RawClass())
	}
	return c.CaseEqual(class, exception)
}
