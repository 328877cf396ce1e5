// Package machine runs bytecode: it is the dispatch loop and the instructions that
// leave it. docs/architecture.md says how it works.
package machine

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// machine is the engine of one interpreter.
//
// Whatever carries out an instruction answers with the instruction at which the
// current frame goes on. The answer nil means that an entry frame has ended, with
// its value in result.
type machine struct {
	rt.Interp
	result rt.Value
}

type instr = rt.Instr

// New returns an interpreter that has a machine as its engine. The caller readies
// it with [rt.Interp.Init].
func New(builtins rt.Builtins) *rt.Interp {
	m := new(machine)
	m.Engine, m.Builtins = m, builtins
	return &m.Interp
}

// run runs from pc until the entry frame ends.
func (m *machine) run(pc *instr) rt.Value {
	base := m.Call
	for {
		result, u := m.guarded(pc, base)
		if u == nil {
			return result
		}
		pc = m.unwind(u)
	}
}

// guarded is dispatch, with a native's panic turned into an answer.
func (m *machine) guarded(pc *instr, base *rt.Call) (result rt.Value, u *rt.Unwind) {
	finished := false
	defer func() {
		if !finished {
			u = m.Recovered(recover(), base)
		}
	}()
	if m.Fast.ExpectsLabels() {
		result = dispatch[labelledNumbers](m, pc)
	} else {
		result = dispatch[plainNumbers](m, pc)
	}
	finished = true
	return result, nil
}

// RunMethod implements rt.Engine.
func (m *machine) RunMethod(method *rt.Method, w rt.Window, argc int, keywords bool, block *rt.Proc) rt.Value {
	if method.Kind == rt.MethodScript && !keywords && w.At(0).RawUnlabelled() && m.enterAsLaid(method.Code, w, argc, block) {
		return m.run(method.Code.Start)
	}
	return m.run(m.enterMethod(method, &call{Window: w, argc: argc, keywordHash: keywords, block: block}, rt.FrameEntry))
}

// RunBlock implements rt.Engine.
func (m *machine) RunBlock(p *rt.Proc, w rt.Window, argc int, keywords bool, block *rt.Proc) rt.Value {
	*w.At(0) = p.Self
	if !keywords && m.enterAsLaid(p.Code, w, argc, p) {
		return m.run(p.Code.Start)
	}
	return m.run(m.enterBlock(p, &call{Window: w, argc: argc, keywordHash: keywords, block: block}, rt.FrameEntry))
}

// enterAsLaid starts an entry frame, if nothing but that is needed.
func (m *machine) enterAsLaid(code *rt.Code, w rt.Window, argc int, block *rt.Proc) bool {
	f := m.Frame.Callee
	if int(code.BlockArity) != argc || f == nil || m.Fuel <= 0 || !w.Fits(code.Size) {
		return false
	}
	m.Fuel--
	f.Enter(code, w, block, rt.FrameEntry)
	m.Frame = f
	return true
}

// Yield implements rt.Engine.
func (m *machine) Yield(p *rt.Proc, v rt.Value, flags rt.FrameFlags) rt.Value {
	code, w, f := p.Code, m.Free(), m.Frame.Callee
	m.Fuel--
	if (code.BlockArity == 1 || code.BlockArity == 0 && !p.Lambda) && f != nil && m.Fuel >= 0 && w.Fits(code.Size) {
		w.At(0).RawSet(p.Self)
		w.At(1).RawSet(v)
		f.Enter(code, w, p, flags)
		m.Frame = f
		base := m.Call
		result, u := m.guarded(code.Start, base)
		if u == nil {
			return result
		}
		return m.run(m.unwind(u))
	}
	m.Fuel++
	w = m.Reserve(w, registerBytes(3))
	*w.At(0), *w.At(1) = p.Self, v
	return m.RunBlock(p, w, 1, false, nil)
}

// YieldTwo implements rt.Engine.
func (m *machine) YieldTwo(p *rt.Proc, first, second rt.Value, flags rt.FrameFlags) rt.Value {
	w := m.Reserve(m.Free(), p.Code.Size)
	*w.At(0), *w.At(1), *w.At(2) = p.Self, first, second
	return m.run(m.push(p.Code, w, p, flags))
}

// repeat starts a block again on its next argument, or else ends it with answer.
//
//go:noinline
func (m *machine) repeat(f *rt.Frame, answer rt.Value) *instr {
	if m.Fuel > 0 && m.Call.RawRepeat(answer, f.Registers) {
		m.Fuel--
		return f.Code.Start
	}
	m.Frame, m.result = f.Caller, answer
	return nil
}

// RunFile implements rt.Engine.
func (m *machine) RunFile(code *rt.Code) rt.Value { return m.run(m.enterTop(code)) }

// RunTop implements rt.Engine.
func (m *machine) RunTop(code *rt.Code) rt.Value {
	pc := m.enterTop(code)
	m.Top.Reopen(m.Frame)
	m.TopCode = code
	return m.run(pc)
}

// roomyStack is the registers that a top level which makes calls starts with. A
// call that crosses into the next segment is slower, so few should.
const roomyStack = 1000

func (m *machine) enterTop(code *rt.Code) *instr {
	w := m.Free()
	if len(code.Func.Sites) > 0 {
		w = m.Reserve(w, registerBytes(roomyStack))
	}
	pc := m.enterBody(code, w, m.Main(), rt.FrameEntry)
	clear(m.Frame.Slice(1, len(code.Func.Locals)))
	return pc
}

// enterBody starts a function that has no parameters, on the free stack w.
func (m *machine) enterBody(code *rt.Code, w rt.Window, self rt.Value, flags rt.FrameFlags) *instr {
	m.Link(code)
	w = m.Reserve(w, code.Size)
	*w.At(0) = self
	return m.push(code, w, nil, flags)
}

// push starts a frame whose parameters are in place.
func (m *machine) push(code *rt.Code, w rt.Window, block *rt.Proc, flags rt.FrameFlags) *instr {
	if m.Fuel--; m.Fuel < 0 {
		m.PollScript()
	}
	f := m.Frame.Callee
	if f == nil {
		f = m.NextFrame()
	}
	f.Enter(code, w, block, flags)
	m.Frame = f
	return code.Start
}

// finish gives the instruction that f is in the middle of its value.
func (m *machine) finish(f *rt.Frame, v rt.Value) *instr {
	if v.IsUnwinding() {
		return m.unwind(m.Pending)
	}
	f.At(f.PC.A).RawSet(v)
	return rt.Step(f.PC, 1)
}

// above is the stack that is free beyond f's registers.
func above(f *rt.Frame) rt.Window { return f.Advance(f.Code.Func.Registers) }

// begin starts a call for work that the machine does on f's behalf.
func (m *machine) begin(f *rt.Frame) *rt.Call { return m.PushCall(nil, nil, above(f)) }

func registerBytes(n int) uintptr { return uintptr(n) * rt.RegisterBytes }
