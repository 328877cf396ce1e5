package machine

import (
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// dispatch is the hot loop. It finishes the usual case of the usual
// instructions, and hands anything else to a function, after which it reads its
// state afresh: nothing lives across a call, so nothing is spilled for one.
// Those functions are marked noinline, or a profile would bring them in.
//
// It must stay below the size at which Go stops inlining into a function, which
// TestDispatchInlines checks.
func (m *machine) dispatch(pc *instr) rt.Value {
	var (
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
		r.At(pc.A).RawSet(*r.At(pc.B))
		goto next
	case bc.LoadK:
		r.At(pc.A).RawSet(*rt.Operand(f.Code.Constants, pc.Bx()))
		goto next
	case bc.LoadInt:
		r.At(pc.A).RawSet(rt.Int(pc.Bx()))
		goto next
	case bc.LoadNil:
		for i := range pc.B {
			r.At(pc.A + i).RawSet(rt.Value{})
		}
		goto next
	case bc.LoadTrue, bc.LoadFalse:
		r.At(pc.A).RawSet(rt.Bool(pc.Op == bc.LoadTrue))
		goto next
	case bc.GetOuter:
		r.At(pc.A).RawSet(*f.Outer(pc.X).At(pc.B))
		goto next
	case bc.SetOuter:
		f.Outer(pc.X).At(pc.B).RawSet(*r.At(pc.A))
		goto next
	case bc.GetIvar:
		slot := r.At(0).RawPlainSlot(rt.Operand(f.Code.Ivars, pc.B))
		if slot == nil {
			goto slow
		}
		r.At(pc.A).RawSet(*slot)
		goto next
	case bc.SetIvar:
		if self := r.At(0); !self.RawIsObject() || !self.RawObject().RawTrySet(rt.Operand(f.Code.Ivars, pc.B), r.At(pc.A)) {
			goto slow
		}
		goto next
	case bc.GetConst, bc.GetScoped:
		cache := rt.Operand(f.Code.Consts, pc.B)
		if cache.Epoch != m.ConstantEpoch || pc.Op == bc.GetScoped && cache.Scope != *r.At(pc.C) {
			goto slow
		}
		r.At(pc.A).RawSet(cache.Value)
		goto next

	case bc.Loop:
		if m.Fuel--; m.Fuel < 0 {
			goto slow
		}
		pc = rt.Step(pc, pc.Bx())
		goto next
	case bc.Jump:
		pc = rt.Step(pc, pc.Bx())
		goto next
	case bc.JumpIf:
		if kind, label := r.At(pc.A).RawKindAndLabel(); label != 0 && label != m.Covered {
			goto slow
		} else if kind > rt.KindFalse {
			pc = rt.Step(pc, pc.Bx())
		}
		goto next
	case bc.JumpIfNot, bc.JumpIfNil:
		if kind, label := r.At(pc.A).RawKindAndLabel(); label != 0 && label != m.Covered {
			goto slow
		} else if kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.JumpIfNot {
			pc = rt.Step(pc, pc.Bx())
		}
		goto next
	case bc.JumpIfGiven:
		if v := r.At(pc.A); v.IsMissing() {
			*v = rt.Value{}
		} else {
			pc = rt.Step(pc, pc.Bx())
		}
		goto next

	case bc.Add:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			sum := x.RawInt() + y.RawInt()
			if (sum^x.RawInt())&(sum^y.RawInt()) < 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTagWith(y), sum)
			goto next
		}
		if m.Fast.Floats.Both(x, y) {
			r.At(pc.A).RawSetFloat(x.RawTagWith(y), x.RawFloat()+y.RawFloat())
			goto next
		}
		goto operator
	case bc.Sub:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			difference := x.RawInt() - y.RawInt()
			if (difference^x.RawInt())&(x.RawInt()^y.RawInt()) < 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTagWith(y), difference)
			goto next
		}
		if m.Fast.Floats.Both(x, y) {
			r.At(pc.A).RawSetFloat(x.RawTagWith(y), x.RawFloat()-y.RawFloat())
			goto next
		}
		goto operator
	case bc.Mul:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Floats.Both(x, y) {
			r.At(pc.A).RawSetFloat(x.RawTagWith(y), x.RawFloat()*y.RawFloat())
			goto next
		}
		if m.Fast.Ints.Both(x, y) && x.RawInt() == int64(int32(x.RawInt())) && y.RawInt() == int64(int32(y.RawInt())) {
			r.At(pc.A).RawSetInt(x.RawTagWith(y), x.RawInt()*y.RawInt())
			goto next
		}
		goto operator
	case bc.Div:
		x, y := r.At(pc.B), r.At(pc.C)
		if !m.Fast.Floats.Both(x, y) {
			goto operator
		}
		r.At(pc.A).RawSetFloat(x.RawTagWith(y), x.RawFloat()/y.RawFloat())
		goto next
	case bc.And, bc.Or, bc.Xor, bc.Shr:
		x, y := r.At(pc.B), r.At(pc.C)
		if !m.Fast.Ints.Both(x, y) || pc.Op == bc.Shr && y.RawInt() < 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTagWith(y), bitwise(pc.Op, x.RawInt(), y.RawInt()))
		goto next
	case bc.Mod:
		x, y := r.At(pc.B), r.At(pc.C)
		if !m.Fast.Ints.Both(x, y) || y.RawInt() <= 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTagWith(y), floorMod(x.RawInt(), y.RawInt()))
		goto next
	case bc.AddI:
		x := *r.At(pc.B)
		sum := x.RawInt() + pc.Imm()
		if !m.Fast.Ints.Has(x) || sum < x.RawInt() {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), sum)
		goto next
	case bc.SubI:
		x := *r.At(pc.B)
		difference := x.RawInt() - pc.Imm()
		if !m.Fast.Ints.Has(x) || difference > x.RawInt() {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), difference)
		goto next
	case bc.MulI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) || x.RawInt()<<16>>16 != x.RawInt() {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()*pc.Imm())
		goto next
	case bc.DivI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) || x.RawInt() < 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()/pc.Imm())
		goto next
	case bc.ModI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), floorMod(x.RawInt(), pc.Imm()))
		goto next
	case bc.AndI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()&pc.Imm())
		goto next
	case bc.GetIndex:
		x, i := *r.At(pc.B), *r.At(pc.C)
		if x.RawIsPlain(rt.KindArray, m.Fast.Array) && i.RawTag() == rt.TagOf(rt.KindInt) && uint64(i.RawInt()) < uint64(x.RawArray().Len()) {
			r.At(pc.A).RawSet(x.RawArray().Values()[i.RawInt()])
			goto next
		}
		if x.RawIsPlain(rt.KindHash, m.Fast.Hash) && i.RawIs(rt.KindSymbol) {
			if slot := x.RawHash().RawFindSymbol(i); slot != nil {
				r.At(pc.A).RawSet(*slot)
				goto next
			}
		}
		f.PC, m.Frame = pc, f
		pc = m.getIndex(f, pc)
		goto resume
	case bc.SetIndex:
		x, i := *r.At(pc.B), *r.At(pc.C)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) || !x.RawHeader().RawWritable() ||
			i.RawTag() != rt.TagOf(rt.KindInt) || uint64(i.RawInt()) >= uint64(x.RawArray().Len()) {
			f.PC, m.Frame = pc, f
			pc = m.setIndex(f, pc)
			goto resume
		}
		x.RawArray().Values()[i.RawInt()].RawSet(*r.At(pc.C + 1))
		goto next
	case bc.Size:
		x := *r.At(pc.B)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) {
			goto operator
		}
		r.At(pc.A).RawSet(rt.Int(x.RawArray().Len()))
		goto next
	case bc.Shl:
		x := *r.At(pc.B)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) || !x.RawHeader().RawWritable() || !x.RawArray().RawTryPush(*r.At(pc.C)) {
			goto operator
		}
		r.At(pc.A).RawSet(x)
		goto next
	case bc.Neg:
		goto operator

	case bc.Lt:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			holds, tag = x.RawInt() < y.RawInt(), x.RawTagWith(y)
			goto compared
		}
		if m.Fast.Floats.Both(x, y) {
			holds, tag = x.RawFloat() < y.RawFloat(), x.RawTagWith(y)
			goto compared
		}
		goto operator
	case bc.Le:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			holds, tag = x.RawInt() <= y.RawInt(), x.RawTagWith(y)
			goto compared
		}
		if m.Fast.Floats.Both(x, y) {
			holds, tag = x.RawFloat() <= y.RawFloat(), x.RawTagWith(y)
			goto compared
		}
		goto operator
	case bc.Gt:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			holds, tag = x.RawInt() > y.RawInt(), x.RawTagWith(y)
			goto compared
		}
		if m.Fast.Floats.Both(x, y) {
			holds, tag = x.RawFloat() > y.RawFloat(), x.RawTagWith(y)
			goto compared
		}
		goto operator
	case bc.Ge:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			holds, tag = x.RawInt() >= y.RawInt(), x.RawTagWith(y)
			goto compared
		}
		if m.Fast.Floats.Both(x, y) {
			holds, tag = x.RawFloat() >= y.RawFloat(), x.RawTagWith(y)
			goto compared
		}
		goto operator
	case bc.LtI:
		holds, tag = r.At(pc.B).RawInt() < pc.Imm(), r.At(pc.B).RawTag()
		goto comparedToInt
	case bc.LeI:
		holds, tag = r.At(pc.B).RawInt() <= pc.Imm(), r.At(pc.B).RawTag()
		goto comparedToInt
	case bc.GtI:
		holds, tag = r.At(pc.B).RawInt() > pc.Imm(), r.At(pc.B).RawTag()
		goto comparedToInt
	case bc.GeI:
		holds, tag = r.At(pc.B).RawInt() >= pc.Imm(), r.At(pc.B).RawTag()
		goto comparedToInt
	case bc.EqI:
		holds, tag = r.At(pc.B).RawInt() == pc.Imm(), r.At(pc.B).RawTag()
		goto comparedToInt
	case bc.NeI:
		holds, tag = r.At(pc.B).RawInt() != pc.Imm(), r.At(pc.B).RawTag()
		goto comparedToInt
	case bc.Eq, bc.Ne, bc.CaseEq:
		x, y := r.At(pc.B), r.At(pc.C)
		if m.Fast.Ints.Both(x, y) {
			holds, tag = (x.RawInt() == y.RawInt()) != (pc.Op == bc.Ne), x.RawTagWith(y)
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
		holds = holds != (pc.Op == bc.Ne)
		goto tested
	case bc.Not, bc.IsNil:
		kind, label := r.At(pc.B).RawKindAndLabel()
		if label != 0 || !m.Fast.Basic {
			goto operator
		}
		holds = kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.Not
		goto tested

	case bc.Send, bc.SendBlock:
		site := rt.Operand(f.Code.Sites, pc.C)
		self = *r.At(uint16(pc.X))
		class, labels := self.RawDispatch()
		for site.Class != class || site.Epoch != m.MethodEpoch {
			if site = site.Other; site == nil {
				goto slow
			}
		}
		switch {
		case labels != 0:
			f.PC, m.Frame = pc, f
			pc = m.sendLabelled(f, site, self)
			goto resume
		case site.Route == routeScript:
			code, block = site.Code, nil
			goto enter
		case site.Route == routeReader && self.RawIsObject():
			if slot := self.RawObject().RawSlot(&site.Ivar); slot != nil {
				r.At(pc.A).RawSet(*slot)
				goto next
			}
		case site.Route == routeWriter && self.RawIsObject():
			if v := r.At(pc.B + 1); self.RawObject().RawTrySet(&site.Ivar, v) {
				r.At(pc.A).RawSet(*v)
				goto next
			}
		case site.Route == routeProc:
			if block = self.RawProc(); block.Code != nil && block.Code.BlockArity == int32(site.Positional) {
				code, self = block.Code, block.Self
				goto enter
			}
			goto slow
		case site.Route == routeQuick:
			f.PC, m.Frame = pc, f
			pc = m.sendQuickly(f, site, self, f.Advance(int(pc.B)))
			goto resume
		}
		f.PC, m.Frame = pc, f
		pc = m.sendCached(f, site, self, f.Advance(int(pc.B)))
		goto resume
	case bc.Super:
		site := rt.Operand(f.Code.Sites, pc.C)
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
		site := rt.Operand(f.Code.Sites, pc.C)
		if code, self = block.Code, block.Self; code == nil || code.BlockArity != int32(site.Positional) ||
			site.Class != block.RawClassOf() || site.Epoch != m.MethodEpoch {
			goto slow
		}
		goto enter
	case bc.Leave:
		v := *r.At(pc.A)
		switch f.Flags &^ rt.FrameScoped {
		case 0:
		case rt.FrameEntry:
			m.Frame = f.Caller
			return v
		case rt.FrameEntry | rt.FrameRepeats:
			m.Frame = f
			pc = m.repeat(f, v)
			goto resume
		case rt.FrameConstructor:
			v = *r.At(0)
		default:
			goto slow
		}
		f = f.Caller
		r, pc = f.Registers, f.PC
		r.At(pc.A).RawSet(v)
		goto next
	default:
		goto slow
	}

comparedToInt:
	if tag == m.Fast.Ints.Plain {
		goto tested
	} else if tag != m.Fast.Ints.Labelled {
		goto operator
	}
compared:
	// A labelled answer needs no label only if a branch takes it at once, and the
	// control label has it already.
	if !tag.IsPlain() {
		if pc.X == bc.Unfused {
			r.At(pc.A).RawSet(tag.Bool(holds))
			goto next
		} else if tag.Label() != m.Covered {
			goto operator
		}
	}
tested:
	if pc.Jumps(holds) {
		pc = rt.Step(pc, 1)
		pc = rt.Step(pc, pc.Bx())
		goto next
	}
	if pc.X != bc.Unfused {
		pc = rt.Step(pc, 1)
		goto next
	}
	r.At(pc.A).RawSet(rt.Bool(holds))
	goto next

enter:
	if callee, w := f.Callee, f.Advance(int(pc.B)); callee != nil && m.Fuel > 0 && w.Fits(code.Size) {
		m.Fuel--
		w.At(0).RawSet(self)
		callee.Enter(code, w, block, 0)
		f.PC = pc
		f, r, pc = callee, w.Registers, rt.Step(code.Start, -1)
		goto next
	}
slow:
	f.PC, m.Frame = pc, f
	pc = m.execute(f, pc)
	goto resume
operator:
	f.PC, m.Frame = pc, f
	pc = m.operate(f, pc)
	goto resume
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
	rest := x % y
	return rest + y&(rest>>63)
}
