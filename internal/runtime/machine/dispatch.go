package machine

import (
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// The loop is compiled twice, so that a script pays for computing with labelled
// numbers only once it has met one.
type (
	plainNumbers    [0]bool
	labelledNumbers [1]bool
)

// dispatch is the hot loop. It finishes the usual case of the usual
// instructions, and hands anything else to a function, after which it reads its
// state afresh: nothing lives across a call, so nothing is spilled for one.
// Those functions are marked noinline, or a profile would bring them in.
//
// It must stay below the size at which Go stops inlining into a function, which
// TestDispatchInlines checks.
func dispatch[Numbers plainNumbers | labelledNumbers](m *machine, pc *instr) rt.Value {
	var (
		mixed = len(*new(Numbers)) > 0
		f     *rt.Frame
		r     rt.Registers
		holds bool   // what a test found
		tag   rt.Tag // of the numbers that it compared
		// The function to enter.
		code  *rt.Code
		block *rt.Proc
		self  rt.Value
	)
resume:
	if pc == nil {
		return m.result
	}
	f = m.Frame
	r, pc = f.Registers, rt.Step(pc, -1)

	// Every path leaves pc just before the next instruction, and comes here by
	// a goto of its own: cases that fell out of the switch would jump twice.
next:
	switch pc = rt.Step(pc, 1); pc.Op {
	case bc.Move:
		r.A(pc).RawSet(*r.B(pc))
		goto next
	case bc.LoadK:
		r.A(pc).RawSet(*pc.Constant())
		goto next
	case bc.LoadInt:
		r.A(pc).RawSet(rt.Int(pc.Number()))
		goto next
	case bc.LoadNil:
		for i := range pc.B {
			r.At(pc.A + i).RawSet(rt.Value{})
		}
		goto next
	case bc.LoadTrue, bc.LoadFalse:
		r.A(pc).RawSet(rt.Bool(pc.Op == bc.LoadTrue))
		goto next
	case bc.GetOuter:
		r.A(pc).RawSet(*f.Outer(pc.X).B(pc))
		goto next
	case bc.SetOuter:
		f.Outer(pc.X).B(pc).RawSet(*r.A(pc))
		goto next
	case bc.GetIvar:
		if self := r.At(0); self.RawIsObject() && self.RawHeader().RawContent() == 0 && self.RawObject().RawHas(pc.Ivar()) {
			r.A(pc).RawSet(*self.RawObject().RawSlot(pc.Ivar()))
			goto next
		}
		goto slow
	case bc.SetIvar:
		if !r.At(0).RawIsObject() {
			goto slow
		}
		o, cache := r.At(0).RawObject(), pc.Ivar()
		if !o.RawIsOpen() {
			goto slow
		} else if !o.RawHas(cache) {
			if !o.RawMayGain(cache) {
				goto slow
			}
			o.RawGain(cache)
		}
		o.RawSlot(cache).RawSet(*r.A(pc))
		goto next
	case bc.GetScoped:
		if pc.Const().Scope != *r.C(pc) {
			goto slow
		}
		fallthrough
	case bc.GetConst:
		if pc.Const().Epoch != m.ConstantEpoch {
			goto slow
		}
		r.A(pc).RawSet(pc.Const().Value)
		goto next

	case bc.Loop:
		if m.Fuel--; m.Fuel < 0 {
			goto slow
		}
		pc = pc.Jump()
		goto next
	case bc.Jump:
		pc = pc.Jump()
		goto next
	case bc.JumpIf:
		if kind, label := r.A(pc).RawKindAndLabel(); label != 0 && label != m.Covered {
			goto slow
		} else if kind > rt.KindFalse {
			pc = pc.Jump()
		}
		goto next
	case bc.JumpIfNot, bc.JumpIfNil:
		if kind, label := r.A(pc).RawKindAndLabel(); label != 0 && label != m.Covered {
			goto slow
		} else if kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.JumpIfNot {
			pc = pc.Jump()
		}
		goto next
	case bc.JumpIfGiven:
		if v := r.A(pc); v.IsMissing() {
			*v = rt.Value{}
		} else {
			pc = pc.Jump()
		}
		goto next

	case bc.Add:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Ints.Both(x, y, mixed) {
			sum := x.RawInt() + y.RawInt()
			if (sum^x.RawInt())&(sum^y.RawInt()) < 0 {
				goto operator
			}
			r.A(pc).RawSetInt(x.RawTagWith(y, mixed), sum)
			goto next
		}
		if m.Fast.Floats.Both(x, y, mixed) {
			r.A(pc).RawSetFloat(x.RawTagWith(y, mixed), x.RawFloat()+y.RawFloat())
			goto next
		}
		goto operator
	case bc.Sub:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Ints.Both(x, y, mixed) {
			difference := x.RawInt() - y.RawInt()
			if (difference^x.RawInt())&(x.RawInt()^y.RawInt()) < 0 {
				goto operator
			}
			r.A(pc).RawSetInt(x.RawTagWith(y, mixed), difference)
			goto next
		}
		if m.Fast.Floats.Both(x, y, mixed) {
			r.A(pc).RawSetFloat(x.RawTagWith(y, mixed), x.RawFloat()-y.RawFloat())
			goto next
		}
		goto operator
	case bc.Mul:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Floats.Both(x, y, mixed) {
			r.A(pc).RawSetFloat(x.RawTagWith(y, mixed), x.RawFloat()*y.RawFloat())
			goto next
		}
		if m.Fast.Ints.Both(x, y, mixed) {
			if product, fits := multiply(x.RawInt(), y.RawInt()); fits {
				r.A(pc).RawSetInt(x.RawTagWith(y, mixed), product)
				goto next
			}
		}
		goto operator
	case bc.Div:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Floats.Both(x, y, mixed) {
			r.A(pc).RawSetFloat(x.RawTagWith(y, mixed), x.RawFloat()/y.RawFloat())
			goto next
		}
		if !m.Fast.Ints.Both(x, y, mixed) || x.RawInt() < 0 || y.RawInt() <= 0 {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTagWith(y, mixed), x.RawInt()/y.RawInt())
		goto next
	case bc.And, bc.Or, bc.Xor, bc.Shr:
		x, y := r.B(pc), r.C(pc)
		if !m.Fast.Ints.Both(x, y, mixed) || pc.Op == bc.Shr && y.RawInt() < 0 {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTagWith(y, mixed), bitwise(pc.Op, x.RawInt(), y.RawInt()))
		goto next
	case bc.Mod:
		x, y := r.B(pc), r.C(pc)
		if !m.Fast.Ints.Both(x, y, mixed) || y.RawInt() <= 0 {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTagWith(y, mixed), floorMod(x.RawInt(), y.RawInt()))
		goto next
	case bc.AddI:
		x := *r.B(pc)
		sum := x.RawInt() + pc.Number()
		if !m.Fast.Ints.Has(x, mixed) || sum < x.RawInt() {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTag(), sum)
		goto next
	case bc.SubI:
		x := *r.B(pc)
		difference := x.RawInt() - pc.Number()
		if !m.Fast.Ints.Has(x, mixed) || difference > x.RawInt() {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTag(), difference)
		goto next
	case bc.MulI:
		x := *r.B(pc)
		if !m.Fast.Ints.Has(x, mixed) || x.RawInt()<<16>>16 != x.RawInt() {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTag(), x.RawInt()*pc.Number())
		goto next
	case bc.DivI:
		x := *r.B(pc)
		if !m.Fast.Ints.Has(x, mixed) || x.RawInt() < 0 {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTag(), int64(uint64(x.RawInt())/uint64(pc.Number())))
		goto next
	case bc.ModI:
		x := *r.B(pc)
		if !m.Fast.Ints.Has(x, mixed) {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTag(), floorMod(x.RawInt(), pc.Number()))
		goto next
	case bc.AndI:
		x := *r.B(pc)
		if !m.Fast.Ints.Has(x, mixed) {
			goto operator
		}
		r.A(pc).RawSetInt(x.RawTag(), x.RawInt()&pc.Number())
		goto next
	case bc.GetIndex:
		x, i := *r.B(pc), *r.C(pc)
		if x.RawIsPlain(rt.KindArray, m.Fast.Array) && x.RawArray().RawHolds(i) {
			r.A(pc).RawSet(x.RawArray().Values()[i.RawInt()])
			goto next
		}
		if x.RawIsPlain(rt.KindHash, m.Fast.Hash) && i.RawIs(rt.KindSymbol) {
			if h := x.RawHash(); h.RawHasAt(pc.Hint(), i) {
				r.A(pc).RawSet(h.RawValueAt(pc.Hint()))
				goto next
			}
		}
		m.pause(f, pc)
		pc = m.getIndex(f, pc)
		goto resume
	case bc.SetIndex:
		x, i := *r.B(pc), *r.C(pc)
		if x.RawIsPlain(rt.KindArray, m.Fast.Array) && x.RawHeader().RawWritable() && x.RawArray().RawHolds(i) {
			x.RawArray().Values()[i.RawInt()].RawSet(*r.Stored(pc))
			goto next
		}
		m.pause(f, pc)
		pc = m.setIndex(f, pc)
		goto resume
	case bc.Size:
		x := *r.B(pc)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) {
			goto operator
		}
		r.A(pc).RawSet(rt.Int(x.RawArray().Len()))
		goto next
	case bc.Shl:
		x := *r.B(pc)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) || !x.RawHeader().RawWritable() || pc.X == bc.LiteralKey || !x.RawArray().RawTryPush(*r.C(pc)) {
			goto operator
		}
		r.A(pc).RawSet(x)
		goto next
	case bc.Neg:
		goto operator

	case bc.Lt, bc.Gt:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Ints.Both(x, y, mixed) {
			holds, tag = x.RawInt() < y.RawInt(), x.RawTagWith(y, mixed)
			goto compared
		}
		if m.Fast.Floats.Both(x, y, mixed) {
			holds, tag = x.RawFloat() < y.RawFloat(), x.RawTagWith(y, mixed)
			goto compared
		}
		goto operator
	case bc.Le, bc.Ge:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Ints.Both(x, y, mixed) {
			holds, tag = x.RawInt() <= y.RawInt(), x.RawTagWith(y, mixed)
			goto compared
		}
		if m.Fast.Floats.Both(x, y, mixed) {
			holds, tag = x.RawFloat() <= y.RawFloat(), x.RawTagWith(y, mixed)
			goto compared
		}
		goto operator
	case bc.LtI, bc.LeI, bc.GtI, bc.GeI:
		x := *r.B(pc)
		if !m.Fast.Ints.Has(x, mixed) {
			goto operator
		}
		holds, tag = x.RawInt() < pc.Number(), x.RawTag()
		goto compared
	case bc.EqI, bc.NeI:
		x := *r.B(pc)
		if !m.Fast.Ints.Has(x, mixed) {
			goto operator
		}
		holds, tag = x.RawInt() == pc.Number(), x.RawTag()
		goto compared
	case bc.Eq, bc.Ne, bc.CaseEq:
		x, y := r.B(pc), r.C(pc)
		if m.Fast.Ints.Both(x, y, mixed) {
			holds, tag = x.RawInt() == y.RawInt(), x.RawTagWith(y, mixed)
			goto compared
		}
		switch {
		case !m.Fast.Basic:
			goto operator
		case x.RawIsUnique() && y.RawLabel() == 0:
			holds = *x == *y
		case x.RawIsPlain(rt.KindString, m.Fast.String) && y.RawIsPlain(rt.KindString, rt.StringClass):
			if holds = x.RawString().StartsLike(y.RawString()); holds && !x.RawString().IsOneLetter() {
				goto operator
			}
		default:
			goto operator
		}
		goto tested
	case bc.Not, bc.IsNil:
		kind, label := r.B(pc).RawKindAndLabel()
		if label != 0 || !m.Fast.Basic {
			goto operator
		}
		holds = kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.Not
		goto tested

	case bc.Send, bc.SendBlock:
		site := pc.Site()
		self = *r.C(pc)
		class, labels := self.RawDispatch()
		for site.Class != class || site.Epoch != m.MethodEpoch {
			if site = site.Other; site == nil {
				goto slow
			}
		}
		switch {
		case labels != 0:
			m.pause(f, pc)
			pc = m.sendLabelled(f, site, self)
			goto resume
		case site.Route == routeScript:
			code, block = site.Code, nil
			goto enter
		case site.Route == routeReader:
			if self.RawIsObject() && self.RawObject().RawHas(&site.Ivar) {
				r.A(pc).RawSet(*self.RawObject().RawSlot(&site.Ivar))
				goto next
			}
		case site.Route == routeQuick:
			m.pause(f, pc)
			pc = m.sendQuickly(f, site, self, f.CallWindow(pc))
			goto resume
		case site.Route == routeWriter:
			if v := *r.Window(pc).At(1); self.RawIsObject() && self.RawObject().RawIsOpen() && self.RawObject().RawHas(&site.Ivar) {
				self.RawObject().RawSlot(&site.Ivar).RawSet(v)
				r.A(pc).RawSet(v)
				goto next
			}
		case site.Route == routeProc:
			if block = self.RawProc(); block.Code != nil && block.Code.BlockArity == int32(site.Positional) {
				code, self = block.Code, block.Self
				goto enter
			}
			goto slow
		}
		m.pause(f, pc)
		pc = m.sendCached(f, site, self, f.CallWindow(pc))
		goto resume
	case bc.Super:
		site := pc.Site()
		self = *r.At(0)
		if class, labels := self.RawDispatch(); labels != 0 || site.Class != class || site.Epoch != m.MethodEpoch || site.Route != routeScript {
			goto slow
		}
		code, block = site.Code, f.Block
		goto enter
	case bc.Yield:
		if block = f.MethodBlock(); block == nil {
			goto slow
		}
		site := pc.Site()
		if code, self = block.Code, block.Self; code == nil || code.BlockArity != int32(site.Positional) ||
			site.Class != block.RawClassOf() || site.Epoch != m.MethodEpoch {
			goto slow
		}
		goto enter
	case bc.Leave:
		v := *r.A(pc)
		if flags := f.Flags &^ rt.FrameScoped; flags != 0 {
			switch flags {
			case rt.FrameEntry | rt.FrameRepeats:
				if c := m.Call; c.RawHasPlainNext() && m.Fuel > 0 && c.RawAccept(v) {
					m.Fuel--
					r.At(1).RawSet(c.RawNext())
					pc = rt.Step(f.Code.Start, -1)
					goto next
				}
				m.Frame = f
				pc = m.repeat(f, v)
				goto resume
			case rt.FrameEntry:
				m.Frame = f.Caller
				return v
			case rt.FrameConstructor:
				v = *r.At(0)
			default:
				goto slow
			}
		}
		f = f.Caller
		r, pc = f.Registers, f.PC
		r.At(pc.A).RawSet(v)
		goto next
	default:
		goto slow
	}

compared:
	// A labelled answer needs no label only if a branch takes it at once, and the
	// control label has it already.
	if mixed && !tag.IsPlain() {
		if pc.X == bc.Unfused {
			r.A(pc).RawSet(tag.Bool(holds != pc.Negated()))
			goto next
		} else if tag.Label() != m.Covered {
			goto operator
		}
	}
tested:
	if pc.X != bc.Unfused {
		if holds {
			pc = pc.Passed()
			goto next
		}
		pc = pc.Jump()
		goto next
	}
	r.A(pc).RawSet(rt.Bool(holds != pc.Negated()))
	goto next

enter:
	if callee, w := f.Callee, f.CallWindow(pc); callee != nil && m.Fuel > 0 && w.Fits(code.Size) {
		m.Fuel--
		w.At(0).RawSet(self)
		callee.Enter(code, w, block, 0)
		f.SetPC(pc)
		f, r, pc = callee, w.Registers, rt.Step(code.Start, -1)
		goto next
	}
slow:
	m.pause(f, pc)
	pc = m.execute(f, pc)
	goto resume
operator:
	m.pause(f, pc)
	if pc = m.operate(f, pc); !mixed && m.Fast.ExpectsLabels() {
		return dispatch[labelledNumbers](m, pc)
	}
	goto resume
}

// pause notes where the loop stands, before it calls a function.
func (m *machine) pause(f *rt.Frame, pc *instr) {
	f.SetPC(pc)
	m.SetFrame(f)
}

// bitwise is x & y, x | y, x ^ y, or x >> y for a y that is not negative.
func bitwise(op bc.Op, x, y int64) int64 {
	switch op {
	case bc.And:
		return x & y
	case bc.Or:
		return x | y
	case bc.Xor:
		return x ^ y
	}
	return x >> uint64(y)
}

// floorMod is x % y for a positive y.
func floorMod(x, y int64) int64 {
	if x >= 0 {
		return int64(uint64(x) % uint64(y))
	}
	return y - 1 - int64(uint64(^x)%uint64(y))
}
