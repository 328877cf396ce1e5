package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/total"
)

func defineFolding(d rt.Definer) {
	d.Def("inject, reduce(initial = nil, operator = nil, &block)", inject).Does(rt.Consumes | rt.Folds)
	d.Def("sum(initial = 0, &block)", sum).Does(rt.Consumes)
	d.Def("tally(counts = nil) -> Hash", tally).Does(rt.Consumes).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
}

// folder is the state of inject.
type folder struct {
	memo    value
	started bool
	// operator is nil when the block is used. Adds says that it is the built-in +.
	operator *rt.Symbol
	adds     bool
}

func newFolder(c *call, args arguments) folder {
	var f folder
	if len(args) == 2 || !c.HasBlock() {
		c.CheckArity(len(args), 1, 2)
		f.operator, args = c.Symbol(args[len(args)-1]), args[:len(args)-1]
	} else if native := c.Block().Native; native != nil {
		f.operator = native.Symbol
	}
	f.adds = f.operator == symPlus && c.IsBuiltin(rt.Int(0), symPlus)
	f.memo, f.started = args.At(0), len(args) > 0
	return f
}

// fold takes in v. It leaves rt.Unwinding in memo if the block breaks.
func (f *folder) fold(c *call, v value) {
	switch {
	case !f.started:
		f.memo, f.started = v, true
	case f.operator == nil:
		f.memo = c.IterateAll(f.memo, v)
	default:
		a, small := f.memo.PlainInt()
		if b, ok := v.PlainInt(); f.adds && small && ok && (a+b > a) == (b > 0) {
			c.Step(1)
			f.memo = rt.Int(a + b)
		} else {
			f.memo = c.SendPublic(f.memo, f.operator, v)
		}
	}
}

func inject(c *call, self value, args arguments) value {
	if a, ok := plainArray(c, self); ok {
		f := newFolder(c, args)
		switch {
		case f.operator == nil && f.started:
			return c.FoldArray(a, 0, f.memo)
		case f.operator == nil:
			return c.FoldArray(a, 1, a.At(0))
		}
		for i := 0; i < a.Len() && !f.memo.IsUnwinding(); i++ {
			f.fold(c, a.At(i))
		}
		return f.memo
	}
	f := newFolder(c, args)
	held := c.NewArray(1) // shows the memory meter the memo while each runs
	walk(c, self, func(it item) value {
		f.fold(c, it.value(c))
		if f.memo.IsUnwinding() {
			return f.memo
		}
		held.Set(c, 0, f.memo)
		return rt.Nil
	})
	return f.memo
}

func sum(c *call, self value, args arguments) value {
	initial := rt.Int(0)
	if len(args) > 0 {
		initial = args[0]
	}
	if c.Kind(self) == rt.KindRange && !c.HasBlock() && c.IsInteger(initial) {
		if r := c.Range(self); c.IsInteger(r.Begin) && c.IsInteger(r.End) {
			return c.Send(initial, symPlus, sumIntegers(c, r))
		}
	}
	s := total.From(c, initial)
	if c.HasBlock() {
		answers(c, self, offerWhole, func(_ item, v value) { s.Add(c, v) })
		return s.Value()
	}
	walk(c, self, func(it item) value {
		s.Add(c, it.value(c))
		return rt.Nil
	})
	return s.Value()
}

func sumIntegers(c *call, r *rt.Range) value {
	ends := c.Send(r.Begin, symPlus, lastInteger(c, r))
	return c.Send(c.Send(integerCount(c, r), symTimes, ends), symDiv, rt.Int(2))
}

var symToHash = rt.Intern("to_hash")

func tally(c *call, self value, args arguments) value {
	var result value
	var counts *rt.Hash
	if len(args) == 0 {
		counts = c.NewHash(0)
		result = counts.Value()
	} else {
		result = c.Convert(args[0], rt.KindHash, "Hash", symToHash)
		counts = c.MutHash(result)
	}
	walk(c, self, func(it item) value {
		key, before := it.value(c), counts.Len()
		slot := counts.Slot(c, key)
		switch n := *slot; {
		case counts.Len() > before:
			*slot = rt.Int(1)
		case !c.IsInteger(n):
			c.Raise(rt.TypeError, "wrong argument type %s (expected Integer)", c.TypeName(n))
		case len(args) == 0:
			*slot = rt.Int(c.Int(n) + 1)
		default:
			counts.Set(c, key, successor(c, n))
		}
		return rt.Nil
	})
	return result
}
