package vm

import (
	"math/bits"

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
	var holds bool
resume:
	if pc == nil {
		return m.result
	}
	f := m.Frame
	r := f.Registers
	for {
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
			pc = rt.Step(pc, pc.Bx())
		case bc.Jump:
			pc = rt.Step(pc, pc.Bx())
		case bc.JumpIf, bc.JumpIfNot, bc.JumpIfNil:
			kind, label := r.At(pc.A).RawKindAndLabel()
			if label != 0 && label != m.Covered {
				goto slow
			}
			if pc.Op == bc.JumpIfNil && kind == rt.KindNil || pc.Op != bc.JumpIfNil && (kind > rt.KindFalse) == (pc.Op == bc.JumpIf) {
				pc = rt.Step(pc, pc.Bx())
			}
		case bc.JumpIfGiven:
			if v := r.At(pc.A); v.IsMissing() {
				*v = rt.Value{}
			} else {
				pc = rt.Step(pc, pc.Bx())
			}

		case bc.Add:
			x, y := *r.At(pc.B), *r.At(pc.C)
			if t := x.RawTag(); t != y.RawTag() {
				goto operator
			} else if sum := x.RawInt() + y.RawInt(); t == m.Fast.Int && (sum^x.RawInt())&(sum^y.RawInt()) >= 0 {
				r.At(pc.A).RawSetInt(t, sum)
			} else if t == m.Fast.Float {
				r.At(pc.A).RawSetFloat(t, x.RawFloat()+y.RawFloat())
			} else {
				goto operator
			}
		case bc.Sub:
			x, y := *r.At(pc.B), *r.At(pc.C)
			if t := x.RawTag(); t != y.RawTag() {
				goto operator
			} else if diff := x.RawInt() - y.RawInt(); t == m.Fast.Int && (diff^x.RawInt())&(x.RawInt()^y.RawInt()) >= 0 {
				r.At(pc.A).RawSetInt(t, diff)
			} else if t == m.Fast.Float {
				r.At(pc.A).RawSetFloat(t, x.RawFloat()-y.RawFloat())
			} else {
				goto operator
			}
		case bc.Mul:
			x, y := *r.At(pc.B), *r.At(pc.C)
			if t := x.RawTag(); t != y.RawTag() {
				goto operator
			} else if t == m.Fast.Float {
				r.At(pc.A).RawSetFloat(t, x.RawFloat()*y.RawFloat())
			} else if product, fits := multiply(x.RawInt(), y.RawInt()); t == m.Fast.Int && fits {
				r.At(pc.A).RawSetInt(t, product)
			} else {
				goto operator
			}
		case bc.Mod:
			x, y := *r.At(pc.B), *r.At(pc.C)
			if x.RawTag() != m.Fast.Int || y.RawTag() != m.Fast.Int || y.RawInt() <= 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTag(), floorMod(x.RawInt(), y.RawInt()))
		case bc.AddI, bc.SubI:
			x, n := *r.At(pc.B), pc.Imm()
			if pc.Op == bc.SubI {
				n = -n
			}
			sum := x.RawInt() + n
			if x.RawTag() != m.Fast.Int || (sum^x.RawInt())&(sum^n) < 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTag(), sum)
		case bc.MulI:
			x := *r.At(pc.B)
			if x.RawTag() != m.Fast.Int || x.RawInt()<<16>>16 != x.RawInt() {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()*pc.Imm())
		case bc.DivI:
			x := *r.At(pc.B)
			if x.RawTag() != m.Fast.Int || x.RawInt() < 0 {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()/pc.Imm())
		case bc.ModI:
			x := *r.At(pc.B)
			if x.RawTag() != m.Fast.Int {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTag(), floorMod(x.RawInt(), pc.Imm()))
		case bc.AndI:
			x := *r.At(pc.B)
			if x.RawTag() != m.Fast.Int {
				goto operator
			}
			r.At(pc.A).RawSetInt(x.RawTag(), x.RawInt()&pc.Imm())
		case bc.GetIndex, bc.SetIndex:
			x, i := *r.At(pc.B), *r.At(pc.C)
			if !x.RawIsPlain(rt.KindArray, m.Fast.Array) || i.RawTag() != rt.TagOf(rt.KindInt) {
				goto operator
			}
			elements := x.RawArray().Values()
			if uint64(i.RawInt()) >= uint64(len(elements)) {
				goto operator
			} else if pc.Op == bc.GetIndex {
				r.At(pc.A).RawSet(elements[i.RawInt()])
			} else if x.RawHeader().RawWritable() {
				elements[i.RawInt()].RawSet(*r.At(pc.C + 1))
			} else {
				goto operator
			}
		case bc.Div, bc.And, bc.Or, bc.Xor, bc.Shl, bc.Shr, bc.Neg, bc.Size:
			goto operator

		case bc.Lt, bc.Le, bc.Gt, bc.Ge:
			x, y := *r.At(pc.B), *r.At(pc.C)
			if t := x.RawTag(); t != y.RawTag() {
				goto operator
			} else if t == m.Fast.Int {
				holds = ordered(pc.Op, x.RawInt() < y.RawInt(), x.RawInt() == y.RawInt(), x.RawInt() > y.RawInt())
			} else if t == m.Fast.Float {
				holds = ordered(pc.Op, x.RawFloat() < y.RawFloat(), x.RawFloat() == y.RawFloat(), x.RawFloat() > y.RawFloat())
			} else {
				goto operator
			}
			goto tested
		case bc.LtI, bc.LeI, bc.GtI, bc.GeI, bc.EqI, bc.NeI:
			x := *r.At(pc.B)
			if x.RawTag() != m.Fast.Int {
				goto operator
			}
			holds = ordered(pc.Op-(bc.LtI-bc.Lt), x.RawInt() < pc.Imm(), x.RawInt() == pc.Imm(), x.RawInt() > pc.Imm())
			goto tested
		case bc.Eq, bc.Ne, bc.CaseEq:
			x, y := *r.At(pc.B), *r.At(pc.C)
			if (x.RawTag() != m.Fast.Int || y.RawTag() != m.Fast.Int) && (!x.RawIs(rt.KindSymbol) || !y.RawIs(rt.KindSymbol) || !m.Fast.Basic) {
				goto operator
			}
			holds = (x == y) != (pc.Op == bc.Ne)
			goto tested
		case bc.Not, bc.IsNil:
			kind, label := r.At(pc.B).RawKindAndLabel()
			if label != 0 || !m.Fast.Basic {
				goto operator
			}
			holds = kind == rt.KindNil || kind == rt.KindFalse && pc.Op == bc.Not
			goto tested

		case bc.Send:
			site := &f.Code.Sites[pc.C]
			self := *r.At(site.Receiver)
			class := self.RawPlainClass()
			for site.Class != class || site.Epoch != m.MethodEpoch {
				if site = site.Other; site == nil {
					goto slow
				}
			}
			w := f.Advance(int(pc.B))
			code, block := site.Code, (*rt.Proc)(nil)
			switch site.Route {
			case routeScript:
			case routeNative:
				f.PC, m.Frame = pc, f
				pc = m.sendNative(f, site, self, w)
				goto resume
			case routeReader:
				slot := self.RawPlainSlot(&site.Ivar)
				if slot == nil {
					goto slow
				}
				r.At(pc.A).RawSet(*slot)
				pc = rt.Step(pc, 1)
				continue
			case routeProc:
				block = self.RawProc()
				if code, self = block.Code, block.Self; code == nil || code.BlockArity != int32(site.Positional) {
					goto slow
				}
			default:
				goto slow
			}
			callee := f.Callee
			if callee == nil || m.Fuel <= 0 || !w.Fits(code.Size) {
				goto slow
			}
			m.Fuel--
			w.At(0).RawSet(self)
			callee.Enter(code, w, block, 0)
			f.PC = pc
			f, r, pc = callee, w.Registers, code.Start
			continue
		case bc.Leave:
			v := *r.At(pc.A)
			if f.Flags&^rt.FrameScoped != 0 {
				if f.Flags&^rt.FrameScoped != rt.FrameEntry {
					goto slow
				}
				m.Frame = f.Caller
				return v
			}
			f = f.Caller
			r, pc = f.Registers, f.PC
			r.At(pc.A).RawSet(v)
		default:
			goto slow
		}
		pc = rt.Step(pc, 1)
		continue

	tested:
		if pc.X == bc.Unfused {
			r.At(pc.A).RawSet(rt.Bool(holds))
		} else if jumps := holds == (pc.X == bc.FusedIf); jumps {
			pc = rt.Step(pc, 1+rt.Step(pc, 1).Bx())
		} else {
			pc = rt.Step(pc, 1)
		}
		pc = rt.Step(pc, 1)
	}

operator:
	f.PC, m.Frame = pc, f
	pc = m.operate(f, pc)
	goto resume
slow:
	f.PC, m.Frame = pc, f
	pc = m.execute(f, pc)
	goto resume
}

// ordered answers the test op, from Lt to Ne, given how its operands compare.
func ordered(op bc.Op, less, equal, greater bool) bool {
	// One nibble for each test: whether it holds when less, equal or greater.
	const table = 0b0101_0010_0110_0100_0011_0001
	return table>>(4*uint(op-bc.Lt)&31)&(bit(less)|bit(equal)<<1|bit(greater)<<2) != 0
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func multiply(x, y int64) (product int64, fits bool) {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return int64(lo), int64(hi)-x>>63&y-y>>63&x == int64(lo)>>63
}

// floorMod is x % y for a positive y.
func floorMod(x, y int64) int64 {
	rest := x % y
	return rest + y&(rest>>63)
}
