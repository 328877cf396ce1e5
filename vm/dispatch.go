package vm

import (
	bc "github.com/adjutant/adjutant/internal/bytecode"
	"github.com/adjutant/adjutant/internal/rt"
)

// dispatch is the hot loop. It finishes the usual case of the usual
// instructions, and hands anything else to a function, after which it reads its
// state afresh: nothing lives across a call, so nothing is spilled for one.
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
	r = f.Registers
	goto decode

next:
	pc = rt.Step(pc, 1)
decode:
	switch pc.Op {
	case bc.Move:
		r.At(pc.A).RawSet(*r.At(pc.B))
	case bc.LoadK:
		r.At(pc.A).RawSet(f.Code.Constants[pc.Bx()])
	case bc.LoadInt:
		r.At(pc.A).RawSet(rt.Int(pc.Bx()))
	case bc.LoadNil:
		for i := range pc.B {
			r.At(pc.A + i).RawSet(rt.Value{})
		}
	case bc.LoadTrue, bc.LoadFalse:
		r.At(pc.A).RawSet(rt.Bool(pc.Op == bc.LoadTrue))
	case bc.GetOuter:
		r.At(pc.A).RawSet(*f.Outer(pc.X).At(pc.B))
	case bc.SetOuter:
		f.Outer(pc.X).At(pc.B).RawSet(*r.At(pc.A))
	case bc.GetIvar:
		slot := r.At(0).RawPlainSlot(&f.Code.Ivars[pc.B])
		if slot == nil {
			goto slow
		}
		r.At(pc.A).RawSet(*slot)
	case bc.SetIvar:
		if self := r.At(0); !self.RawIs(rt.KindObject) || !self.RawObject().RawTrySet(&f.Code.Ivars[pc.B], r.At(pc.A)) {
			goto slow
		}
	case bc.GetConst, bc.GetScoped:
		cache := &f.Code.Consts[pc.B]
		if cache.Epoch != m.ConstantEpoch || pc.Op == bc.GetScoped && cache.Scope != *r.At(pc.C) {
			goto slow
		}
		r.At(pc.A).RawSet(cache.Value)

	case bc.Loop:
		if m.Fuel--; m.Fuel < 0 {
			goto slow
		}
		pc = rt.Step(pc, 1+pc.Bx())
		goto decode
	case bc.Jump:
		pc = rt.Step(pc, pc.Bx())
	case bc.JumpIf:
		if kind, label := r.At(pc.A).RawKindAndLabel(); label != 0 && label != m.Covered {
			goto slow
		} else if kind > rt.KindFalse {
			pc = rt.Step(pc, pc.Bx())
		}
	case bc.JumpIfNot, bc.JumpIfNil:
		if kind, label := r.At(pc.A).RawKindAndLabel(); label != 0 && label != m.Covered {
			goto slow
		} else if kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.JumpIfNot {
			pc = rt.Step(pc, pc.Bx())
		}
	case bc.JumpIfGiven:
		if v := r.At(pc.A); v.IsMissing() {
			*v = rt.Value{}
		} else {
			pc = rt.Step(pc, pc.Bx())
		}

	case bc.Add:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			sum := x.RawInt() + y.RawInt()
			if (sum^x.RawInt())&(sum^y.RawInt()) < 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(t, sum)
		} else if t, ok := m.Fast.Floats.Both(x, y); ok {
			r.At(pc.A).RawSetFloat(t, x.RawFloat()+y.RawFloat())
		} else {
			goto operator
		}
	case bc.Sub:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			difference := x.RawInt() - y.RawInt()
			if (difference^x.RawInt())&(x.RawInt()^y.RawInt()) < 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(t, difference)
		} else if t, ok := m.Fast.Floats.Both(x, y); ok {
			r.At(pc.A).RawSetFloat(t, x.RawFloat()-y.RawFloat())
		} else {
			goto operator
		}
	case bc.Mul:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Floats.Both(x, y); ok {
			r.At(pc.A).RawSetFloat(t, x.RawFloat()*y.RawFloat())
		} else if t, ok := m.Fast.Ints.Both(x, y); ok && x.RawInt() == int64(int32(x.RawInt())) && y.RawInt() == int64(int32(y.RawInt())) {
			r.At(pc.A).RawSetInt(t, x.RawInt()*y.RawInt())
		} else {
			goto operator
		}
	case bc.Mod:
		x, y := r.At(pc.B), r.At(pc.C)
		t, ok := m.Fast.Ints.Both(x, y)
		if !ok || y.RawInt() <= 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(t, floorMod(x.RawInt(), y.RawInt()))
	case bc.AddI:
		x := *r.At(pc.B)
		sum := x.RawInt() + pc.Imm()
		if !m.Fast.Ints.Has(x) || (sum^x.RawInt())&(sum^pc.Imm()) < 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), sum)
	case bc.SubI:
		x := *r.At(pc.B)
		difference := x.RawInt() - pc.Imm()
		if !m.Fast.Ints.Has(x) || (difference^x.RawInt())&(x.RawInt()^pc.Imm()) < 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), difference)
	case bc.MulI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) || x.RawInt()<<16>>16 != x.RawInt() {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()*pc.Imm())
	case bc.DivI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) || x.RawInt() < 0 {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()/pc.Imm())
	case bc.ModI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), floorMod(x.RawInt(), pc.Imm()))
	case bc.AndI:
		x := *r.At(pc.B)
		if !m.Fast.Ints.Has(x) {
			goto operator
		}
		r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()&pc.Imm())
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
		goto operator
	case bc.SetIndex:
		x, i := *r.At(pc.B), *r.At(pc.C)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) || !x.RawHeader().RawWritable() ||
			i.RawTag() != rt.TagOf(rt.KindInt) || uint64(i.RawInt()) >= uint64(x.RawArray().Len()) {
			goto operator
		}
		x.RawArray().Values()[i.RawInt()].RawSet(*r.At(pc.C + 1))
	case bc.Size:
		x := *r.At(pc.B)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) {
			goto operator
		}
		r.At(pc.A).RawSet(rt.Int(x.RawArray().Len()))
	case bc.Shl:
		x := *r.At(pc.B)
		if !x.RawIsPlain(rt.KindArray, m.Fast.Array) || !x.RawHeader().RawWritable() || !x.RawArray().RawTryPush(*r.At(pc.C)) {
			goto operator
		}
		r.At(pc.A).RawSet(x)
	case bc.Div, bc.And, bc.Or, bc.Xor, bc.Shr, bc.Neg:
		goto operator

	case bc.Lt:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			holds, tag = x.RawInt() < y.RawInt(), t
		} else if t, ok := m.Fast.Floats.Both(x, y); ok {
			holds, tag = x.RawFloat() < y.RawFloat(), t
		} else {
			goto operator
		}
		goto compared
	case bc.Le:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			holds, tag = x.RawInt() <= y.RawInt(), t
		} else if t, ok := m.Fast.Floats.Both(x, y); ok {
			holds, tag = x.RawFloat() <= y.RawFloat(), t
		} else {
			goto operator
		}
		goto compared
	case bc.Gt:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			holds, tag = x.RawInt() > y.RawInt(), t
		} else if t, ok := m.Fast.Floats.Both(x, y); ok {
			holds, tag = x.RawFloat() > y.RawFloat(), t
		} else {
			goto operator
		}
		goto compared
	case bc.Ge:
		x, y := r.At(pc.B), r.At(pc.C)
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			holds, tag = x.RawInt() >= y.RawInt(), t
		} else if t, ok := m.Fast.Floats.Both(x, y); ok {
			holds, tag = x.RawFloat() >= y.RawFloat(), t
		} else {
			goto operator
		}
		goto compared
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
		if t, ok := m.Fast.Ints.Both(x, y); ok {
			holds, tag = (x.RawInt() == y.RawInt()) != (pc.Op == bc.Ne), t
			goto compared
		}
		if !x.RawIs(rt.KindSymbol) || y.RawLabel() != 0 || !m.Fast.Basic {
			goto operator
		}
		holds = (*x == *y) != (pc.Op == bc.Ne)
		goto tested
	case bc.Not, bc.IsNil:
		kind, label := r.At(pc.B).RawKindAndLabel()
		if label != 0 || !m.Fast.Basic {
			goto operator
		}
		holds = kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.Not
		goto tested

	case bc.Send, bc.SendBlock:
		site := &f.Code.Sites[pc.C]
		self = *r.At(uint16(pc.X))
		class, plain := self.RawDispatch()
		for site.Class != class || site.Epoch != m.MethodEpoch {
			if site = site.Other; site == nil {
				goto slow
			}
		}
		switch {
		case site.Route == routeScript && plain:
			code, block = site.Code, nil
			goto enter
		case site.Route == routeReader:
			if slot := self.RawPlainSlot(&site.Ivar); slot != nil {
				r.At(pc.A).RawSet(*slot)
				goto next
			}
		case site.Route == routeProc && plain:
			block = self.RawProc()
			if code, self = block.Code, block.Self; code != nil && code.BlockArity == int32(site.Positional) {
				goto enter
			}
		case site.Route >= routeNative:
			f.PC, m.Frame = pc, f
			pc = m.sendCached(f, site, self, plain)
			goto resume
		}
		goto slow
	case bc.Super:
		site := &f.Code.Sites[pc.C]
		self = *r.At(0)
		if class, plain := self.RawDispatch(); !plain || site.Class != class || site.Epoch != m.MethodEpoch || site.Route != routeScript {
			goto slow
		}
		code, block = site.Code, f.Block
		goto enter
	case bc.Yield:
		if block = f.Block; block == nil || f.Code.Func.Kind == bc.Block {
			goto slow
		}
		site := &f.Code.Sites[pc.C]
		if code, self = block.Code, block.Self; code == nil || !site.Simple || code.BlockArity != int32(site.Positional) {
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
		case rt.FrameConstructor:
			v = *r.At(0)
		default:
			goto slow
		}
		f = f.Caller
		r, pc = f.Registers, f.PC
		r.At(pc.A).RawSet(v)
	default:
		goto slow
	}
	goto next

comparedToInt:
	if tag == m.Fast.Ints.Plain {
		goto tested
	} else if tag != m.Fast.Ints.Labelled {
		goto operator
	}
compared:
	// A labelled answer needs no label only if a branch takes it at once, and the
	// control label has it already.
	if tag.Label() != 0 && (tag.Label() != m.Covered || pc.X == bc.Unfused) {
		goto operator
	}
tested:
	if pc.X == bc.Unfused {
		r.At(pc.A).RawSet(rt.Bool(holds))
		goto next
	}
	if holds == (pc.X == bc.FusedIf) {
		pc = rt.Step(pc, 2+rt.Step(pc, 1).Bx())
	} else {
		pc = rt.Step(pc, 2)
	}
	goto decode

enter:
	if callee, w := f.Callee, f.Advance(int(pc.B)); callee != nil && m.Fuel > 0 && w.Fits(code.Size) {
		m.Fuel--
		w.At(0).RawSet(self)
		callee.Enter(code, w, block, 0)
		f.PC = pc
		f, r, pc = callee, w.Registers, code.Start
		goto decode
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

// floorMod is x % y for a positive y.
func floorMod(x, y int64) int64 {
	rest := x % y
	return rest + y&(rest>>63)
}
