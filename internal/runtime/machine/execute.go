package machine

import (
	"slices"

	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// execute carries out whatever dispatch does not, operators aside.
//
//go:noinline
func (m *machine) execute(f *rt.Frame, pc *instr) *instr {
	a := f.At(pc.A)
	switch pc.Op {
	case bc.Send, bc.SendBlock, bc.SendFull:
		return m.send(f, pc)
	case bc.Super:
		return m.super(f, pc)
	case bc.Yield:
		return m.yield(f, pc)
	case bc.Leave:
		return m.leave(f, *a)
	case bc.LeaveThrough:
		return m.unwind(&rt.Unwind{Kind: rt.UnwindReturn, Frame: f, Value: *a})
	case bc.JumpThrough:
		m.RawPlain().Step(1)
		return m.unwind(&rt.Unwind{Kind: rt.UnwindJump, Frame: f, Target: f.Code.Index(pc) + 1 + int(pc.Bx())})
	case bc.Return:
		return m.returnFrom(f, *a)
	case bc.Break:
		return m.breakFrom(f, *a)
	case bc.Reraise:
		return m.unwind(&rt.Unwind{Kind: rt.UnwindRaise, Value: *a})
	case bc.Resume:
		if u := a.RawParked(); u != nil {
			return m.unwind(u)
		}
	case bc.Loop:
		m.PollScript()
		return rt.Step(pc, 1+pc.Bx())
	case bc.JumpIf, bc.JumpIfNot, bc.JumpIfNil:
		if mutant.Off == mutant.Branch {
			m.Covered = a.RawLabel()
		}
		m.RaiseControl(a.RawLabel())
		return pc // which dispatch can now take
	case bc.Class, bc.Module, bc.SingletonClass:
		return m.openClass(f, pc)

	case bc.RestoreError:
		m.LastError = *a
	case bc.EnterEnsure:
		*a, *f.At(pc.A + 1) = rt.Nil, m.LastError
	case bc.BlockGiven:
		*a = rt.Bool(f.MethodBlock() != nil)
	case bc.GetBlock:
		*a = m.BlockValue(f.MethodBlock())
	case bc.LoadObject:
		*a = rt.ObjectClass.Value()
	case bc.GetIvar:
		*a = m.getIvar(*f.At(0), &f.Code.Ivars[pc.B])
	case bc.SetIvar:
		m.setIvar(above(f), *f.At(0), &f.Code.Ivars[pc.B], *a)
	case bc.NewString:
		*a = pc.Constant().RawString().RawCopy(&m.Interp).Value()
	case bc.NewArray:
		if pc.X != 0 {
			if v, ok := m.extreme(f.Slice(int(pc.B), 2), pc.X); ok {
				*f.At(rt.Step(pc, 1).A) = v
				return rt.Step(pc, 2)
			}
		}
		*a = m.RawArrayOf(f.Slice(int(pc.B), int(pc.C))).Value()
	case bc.NewHash:
		*a = m.newHash(f, f.Slice(int(pc.B), 2*int(pc.C)))
	case bc.NewLambda:
		*a = m.RawNewLambda(f, f.Code.Children[pc.B]).Value()
	case bc.Literal:
		*a = m.literal(f, pc)
	case bc.ToS:
		*a = m.interpolable(f, *f.At(pc.B))
	case bc.Concat:
		*a = m.concat(f, f.Slice(int(pc.B), int(pc.C)))
	case bc.Destructure:
		m.destructure(f, pc)
	case bc.NewRange:
		if first, last := *f.At(pc.B), *f.At(pc.C); first.RawKind() == rt.KindInt && last.RawKind() == rt.KindInt {
			*a = m.RawPlain().NewRange(first, last, pc.X == 1)
		} else {
			m.asNative(f, pc)
		}
	case bc.GetGlobal, bc.SetGlobal:
		if slot := m.RawGlobal(f.Code.Names[pc.B]); slot == nil {
			m.asNative(f, pc)
		} else if pc.Op == bc.GetGlobal {
			*a = *slot
		} else {
			*slot = *a
		}
	case bc.Deconstruct, bc.DeconstructKeys, bc.PatternLength, bc.PatternAt, bc.PatternKey:
		if !matchPlain(a, *f.At(pc.B), pc) {
			m.asNative(f, pc)
		}
	default:
		m.asNative(f, pc)
	}
	return rt.Step(pc, 1)
}

// asNative carries out an instruction under a call of its own.
func (m *machine) asNative(f *rt.Frame, pc *instr) {
	c := m.begin(f)
	if result, has := m.evaluate(c, f, pc); has {
		*f.At(pc.A) = c.Finish(rt.Nil, result)
	} else {
		c.Finish(rt.Nil, rt.Nil)
	}
}

// evaluate carries out an instruction as a native would, under the call c. It
// reports false if the instruction leaves R[A] alone.
func (m *machine) evaluate(c *rt.Call, f *rt.Frame, pc *instr) (rt.Value, bool) {
	code := f.Code
	switch pc.Op {
	case bc.GetConst, bc.GetScoped:
		return m.constant(c, f, pc), true
	case bc.GetGlobal:
		return c.Global(code.Names[pc.B]), true
	case bc.GetClassVar:
		return classVar(c, f, code.Names[pc.B]), true
	case bc.BackRef:
		return backRef(c, *f.At(pc.B), pc), true
	case bc.Defined:
		return rt.Bool(m.defined(c, f, pc)), true
	case bc.ToSymbol:
		return c.Symbol(*f.At(pc.B)).Value(), true
	case bc.NewRegexp:
		return c.Builtins().Regexp(c, c.Str(*f.At(pc.B)), code.Func.Names[pc.C], nil), true
	case bc.NewRange:
		return c.NewRange(*f.At(pc.B), *f.At(pc.C), pc.X == 1), true
	case bc.Def, bc.DefSingleton:
		return define(c, f, pc), true
	case bc.CaseEqAny:
		subject := *f.At(pc.C)
		return rt.Bool(slices.ContainsFunc(c.Array(*f.At(pc.B)).Values(), func(v rt.Value) bool { return c.CaseEqual(v, subject) })), true
	case bc.RescueMatch:
		classes, exception := f.Slice(int(pc.B), 1), *f.At(pc.C)
		if pc.X == 1 {
			classes = c.Array(classes[0]).Values()
		}
		return rt.Bool(slices.ContainsFunc(classes, func(class rt.Value) bool { return rescues(c, class, exception) })), true
	case bc.Deconstruct, bc.DeconstructKeys, bc.PatternLength, bc.PatternAt, bc.PatternSlice, bc.PatternKey, bc.PatternRest, bc.NoPattern:
		return m.match(c, f, pc), true
	}
	m.perform(c, f, pc)
	return rt.Nil, false
}

// perform carries out an instruction that has no value.
func (m *machine) perform(c *rt.Call, f *rt.Frame, pc *instr) {
	names := f.Code.Names
	if pc.Op == bc.AliasGlobal {
		m.AliasGlobal(names[pc.B], names[pc.C])
		return
	}
	switch a := *f.At(pc.A); pc.Op {
	case bc.AppendArray:
		filling(c, a).RawArray().Append(c, f.Slice(int(pc.B), int(pc.C))...)
	case bc.SplatArray:
		splatArray(c, filling(c, a).RawArray(), *f.At(pc.B))
	case bc.AppendHash:
		addPairs(c, filling(c, a).RawHash(), f.Slice(int(pc.B), 2*int(pc.C)))
	case bc.SplatHash:
		splatHash(c, filling(c, a).RawHash(), *f.At(pc.B))
	case bc.SetGlobal:
		c.SetGlobal(names[pc.B], a)
	case bc.SetClassVar:
		c.SetClassVar(classVarOwner(c, f), names[pc.B], a)
	case bc.SetConst:
		c.SetConst(f.Code.Scoping.Class, names[pc.B], a)
	case bc.SetScoped:
		c.SetConst(namespace(c, *f.At(pc.C)), names[pc.B], a)
	case bc.Alias:
		c.AliasMethod(definee(c, f.Definee()), c.Symbol(a), c.Symbol(*f.At(pc.B)))
	case bc.Undef:
		c.UndefMethod(definee(c, f.Definee()), c.Symbol(a))
	default:
		panic("unknown instruction")
	}
}
