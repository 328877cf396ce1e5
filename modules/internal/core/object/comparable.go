package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineComparable(b *rt.Builder) {
	module := b.Class(rt.ComparableModule)
	module.Def("==(other)", func(c *call, self value, args arguments) value {
		equal := c.Identical(self, args[0])
		if !equal {
			// Kernel#<=> asks ==, so a class without its own <=> comes back here.
			c.Guard(symEqual, self, args[0], func() {
				order, ok := c.TryCompare(self, args[0])
				equal = ok && order == 0
			})
		}
		return rt.Bool(equal)
	})
	module.Def("<(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Compare(self, args[0]) < 0) })
	module.Def("<=(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Compare(self, args[0]) <= 0) })
	module.Def(">(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Compare(self, args[0]) > 0) })
	module.Def(">=(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Compare(self, args[0]) >= 0) })
	module.Def("between?(min, max)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.Compare(self, args[0]) >= 0 && c.Compare(self, args[1]) <= 0)
	}).Uses(rt.Ordering)
	module.Def("clamp(min, max = nil)", clamp).Does(rt.ReturnsSelf | rt.Arithmetic).Uses(rt.Ordering)
}

func clamp(c *call, self value, args arguments) value {
	low, high := args[0], args.At(1)
	if len(args) == 1 {
		r := c.Range(args[0])
		if low, high = r.Begin, r.End; r.Exclusive && !c.IsNil(high) {
			c.Raise(rt.ArgumentError, "cannot clamp with an exclusive range")
		}
	}
	if !c.IsNil(low) && !c.IsNil(high) && c.Compare(low, high) > 0 {
		c.Raise(rt.ArgumentError, "min argument must be less than or equal to max argument")
	}
	if !c.IsNil(low) {
		if order := c.Compare(self, low); order == 0 {
			return self
		} else if order < 0 {
			return low
		}
	}
	if !c.IsNil(high) && c.Compare(self, high) > 0 {
		return high
	}
	return self
}
