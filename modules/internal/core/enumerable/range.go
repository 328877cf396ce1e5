package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	symEqual = rt.Intern("==")
	symEql   = rt.Intern("eql?")
	symHash  = rt.Intern("hash")
)

func defineRange(d rt.Definer) {
	d.Allocator(func(c *call, class *rt.Class) value { return c.Adopt(c.NewRange(rt.Nil, rt.Nil, false), class) })
	d.Def("initialize(first, last, exclusive = false)", rangeInitialize)
	d.Def("initialize_copy(other)", rangeInitializeCopy)
	d.Def("begin()", func(c *call, self value, _ arguments) value { return c.Range(self).Begin })
	d.Def("end()", func(c *call, self value, _ arguments) value { return c.Range(self).End })
	d.Def("exclude_end?()", func(c *call, self value, _ arguments) value { return rt.Bool(c.Range(self).Exclusive) })
	d.Def("==(other)", rangeEquality(symEqual, (*call).Equal))
	d.Def("eql?(other)", rangeEquality(symEql, (*call).Eql))
	d.Def("hash() -> Integer", rangeHash)
	d.Def("to_s() -> String", rangeToS)
	d.Def("inspect() -> String", rangeInspect)
	defineRangeIteration(d)
	defineRangeBounds(d)
	defineRangeCover(d)
	d.Def("bsearch(&block)", rangeSearch)
}

func rangeInitialize(c *call, self value, args arguments) value {
	c.Mutate(self)
	r := c.Range(self)
	if !c.IsNil(r.Begin) || !c.IsNil(r.End) {
		c.RaiseName(rt.NameError, self, c.Method().Name, "'initialize' called twice")
	}
	made := c.Range(c.NewRange(args[0], args[1], c.Truthy(args.At(2))))
	r.Begin, r.End, r.Exclusive = made.Begin, made.End, made.Exclusive
	if c.ClassOf(self) == rt.RangeClass {
		c.Freeze(self)
	}
	return rt.Nil
}

// rangeInitializeCopy has nothing to do after dup or clone, which copy the ends.
func rangeInitializeCopy(c *call, self value, args arguments) value {
	r, from := c.Range(self), c.Range(args[0])
	if !c.Identical(r.Begin, from.Begin) || !c.Identical(r.End, from.End) || r.Exclusive != from.Exclusive {
		rangeInitialize(c, self, arguments{from.Begin, from.End, rt.Bool(from.Exclusive)})
	}
	return self
}

func rangeEquality(operation *rt.Symbol, same func(c *call, a, b value) bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		if c.Kind(args[0]) != rt.KindRange {
			return rt.False
		}
		a, b, equal := c.Range(self), c.Range(args[0]), true
		c.Guard(operation, self, args[0], func() {
			equal = same(c, a.Begin, b.Begin) && same(c, a.End, b.End) && a.Exclusive == b.Exclusive
		})
		return rt.Bool(equal)
	}
}

func rangeHash(c *call, self value, _ arguments) value {
	r, code := c.Range(self), rt.Int(0)
	c.Guard(symHash, self, rt.Nil, func() { code = hashOf(c, r.Begin, r.End, rt.Bool(r.Exclusive)) })
	return code
}

func dots(r *rt.Range) string {
	if r.Exclusive {
		return "..."
	}
	return ".."
}

func rangeToS(c *call, self value, _ arguments) value {
	r, out := c.Range(self), c.NewBuffer(16)
	out.Share(c.ToS(r.Begin))
	out.Append(c, dots(r))
	c.AppendToS(out, r.End)
	return out.Value()
}

func rangeInspect(c *call, self value, _ arguments) value {
	r, out := c.Range(self), c.NewBuffer(16)
	written := c.Guard(symInspect, self, rt.Nil, func() {
		if !c.IsNil(r.Begin) || c.IsNil(r.End) {
			out.Share(c.ToS(c.Send(r.Begin, symInspect)))
		}
		out.Append(c, dots(r))
		if !c.IsNil(r.End) || c.IsNil(r.Begin) {
			out.AppendString(c, c.ToS(c.Send(r.End, symInspect)))
		}
	})
	if !written {
		out.Append(c, "(... "+dots(r)+" ...)")
	}
	return out.Value()
}
