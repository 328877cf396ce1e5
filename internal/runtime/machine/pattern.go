package machine

import (
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

var (
	symDeconstruct     = rt.Intern("deconstruct")
	symDeconstructKeys = rt.Intern("deconstruct_keys")
)

// matchPlain is match for an unlabelled array or hash, and reports false for any other subject.
func matchPlain(result *rt.Value, subject rt.Value, pc *instr) bool {
	switch isArray := subject.RawIsPlain(rt.KindArray, rt.ArrayClass); {
	case isArray && pc.Op == bc.Deconstruct:
		*result = subject
	case isArray && pc.Op == bc.PatternLength:
		*result = rt.Bool(fitsPattern(subject.RawArray(), pc))
	case isArray && pc.Op == bc.PatternAt:
		*result = patternElement(subject.RawArray(), pc)
	case !subject.RawIsPlain(rt.KindHash, rt.HashClass):
		return false
	case pc.Op == bc.DeconstructKeys:
		*result = subject
	case pc.Op == bc.PatternKey:
		*result = patternValue(subject.RawHash(), pc)
	default:
		return false
	}
	return true
}

func fitsPattern(a *rt.Array, pc *instr) bool {
	return a.Len() == int(pc.C) || pc.X == 1 && a.Len() > int(pc.C)
}

func patternElement(a *rt.Array, pc *instr) rt.Value {
	if pc.Imm() < 0 {
		return a.At(a.Len() + int(pc.Imm()))
	}
	return a.At(int(pc.Imm()))
}

func patternValue(h *rt.Hash, pc *instr) rt.Value {
	if v, found := h.RawGetSymbol(pc.Constant().RawSymbol()); found {
		return v
	}
	return rt.Missing
}

// match carries out the instructions of pattern matching.
func (m *machine) match(c *rt.Call, f *rt.Frame, pc *instr) rt.Value {
	if pc.Op == bc.NoPattern {
		return raiseNoPattern(c, f, pc)
	}
	switch subject := *f.At(pc.B); pc.Op {
	case bc.Deconstruct:
		if c.DispatchClass(subject) == rt.ArrayClass {
			return subject
		}
		return deconstruct(c, subject, symDeconstruct, rt.KindArray, "deconstruct must return Array")
	case bc.DeconstructKeys:
		if c.DispatchClass(subject) == rt.HashClass {
			return subject
		}
		if !c.RespondTo(subject, symDeconstructKeys, false) {
			return rt.Nil
		}
		var keys rt.Value
		if pc.X != 1 {
			keys = symbols(c, f.Code.Func.Keys[pc.C]).Value()
		}
		return deconstruct(c, subject, symDeconstructKeys, rt.KindHash, "deconstruct_keys must return Hash", keys)
	case bc.PatternLength:
		return rt.Bool(fitsPattern(c.Array(subject), pc))
	case bc.PatternAt:
		return patternElement(c.Array(subject), pc)
	case bc.PatternSlice:
		values := c.Array(subject).Values()
		from := min(int(pc.C), len(values))
		return c.ArrayOf(values[from:max(from, len(values)-int(pc.X))]...)
	case bc.PatternKey:
		v := patternValue(c.Hash(subject), pc)
		if mutant.Off != mutant.PatternKey {
			c.Decide() // a jump follows, which cannot see a label on Missing
		}
		return v
	default:
		rest := c.NewHash(0)
		rest.CopyFrom(c, c.Hash(subject))
		for _, key := range f.Code.Func.Keys[pc.C] {
			rest.Delete(c, rt.Intern(key).Value())
		}
		return rest.Value()
	}
}

func deconstruct(c *rt.Call, subject rt.Value, method *rt.Symbol, kind rt.Kind, complaint string, args ...rt.Value) rt.Value {
	if !c.RespondTo(subject, method, false) {
		return rt.Nil
	}
	parts := c.Send(subject, method, args...)
	if c.Kind(parts) != kind {
		c.Raise(rt.TypeError, "%s", complaint)
	}
	return parts
}

func symbols(c *rt.Call, names []string) *rt.Array {
	list := c.NewArray(len(names))
	for _, name := range names {
		list.Push(c, rt.Intern(name).Value())
	}
	return list
}

func raiseNoPattern(c *rt.Call, f *rt.Frame, pc *instr) rt.Value {
	v := *f.At(pc.A)
	if k := c.Kind(v); pc.X == bc.MismatchPlain && (k == rt.KindNil || k == rt.KindString || k == rt.KindSymbol) {
		return c.RaiseValue(rt.NewData(c, rt.NoMatchingPatternError, rt.Exception{Message: v}))
	}
	switch pc.X {
	case bc.MismatchReason:
		return c.Raise(rt.NoMatchingPatternError, "%s: %s", c.Inspect(v), c.Str(*f.At(pc.B)))
	case bc.MismatchKey:
		key := *f.At(pc.C)
		exception := c.NewError(rt.NoMatchingPatternKeyError, "%s: key not found: %s", c.Inspect(v), c.Inspect(key))
		c.SetIvar(exception, rt.FieldKey, key)
		c.SetIvar(exception, rt.FieldMatchee, *f.At(pc.B))
		return c.RaiseValue(exception)
	}
	return c.Raise(rt.NoMatchingPatternError, "%s", c.ToS(v).Text())
}
