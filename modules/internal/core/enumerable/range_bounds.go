package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/order"
)

var (
	symMin         = rt.Intern("min")
	symMax         = rt.Intern("max")
	symReverseEach = rt.Intern("reverse_each")
)

func defineRangeBounds(d rt.Definer) {
	d.Def("first(n = nil)", rangeFirst).Does(rt.Consumes).Uses(rt.Iteration)
	d.Def("last(n = nil)", rangeLast).Uses(rt.Iteration)
	d.Def("min(n = nil, &block)", rangeMin).Does(rt.Consumes).Uses(rt.Ordering)
	d.Def("max(n = nil, &block)", rangeMax).Does(rt.Consumes).Uses(rt.Ordering)
	d.Def("minmax(&block) -> Array", func(c *call, self value, _ arguments) value {
		if c.HasBlock() {
			return minmax(c, self, nil)
		}
		greatest := c.Send(self, symMax)
		return c.ArrayOf(c.Send(self, symMin), greatest)
	}).Uses(rt.Ordering)
}

func rangeFirst(c *call, self value, args arguments) value {
	r := c.Range(self)
	if c.IsNil(r.Begin) {
		c.Raise(rt.RangeError, "cannot get the first element of beginless range")
	}
	if len(args) == 0 {
		return r.Begin
	}
	return leading(c, self, args[0])
}

// leading is take, but refuses what cannot be iterated even when none is wanted.
func leading(c *call, source, count value) value {
	n := wantedCount(c, count)
	if n == 0 {
		first(c, source, nil)
	}
	return take(c, source, n)
}

func wantedCount(c *call, v value) int {
	n := c.Int(v)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative array size (or size too big)")
	}
	return n
}

func rangeLast(c *call, self value, args arguments) value {
	r := c.Range(self)
	refuseEndless(c, r, "cannot get the last element of endless range")
	switch {
	case len(args) == 0:
		return r.End
	case c.IsInteger(r.Begin) && c.IsInteger(r.End) && c.IsBuiltin(self, symEach):
		return lastElements(c, integerCount(c, r), rt.Int(c.Int(args[0])), lastInteger(c, r), rt.Int(1))
	case c.IsNil(r.Begin) && c.IsInteger(r.End):
		n := rt.Int(arrayLength(c, args[0]))
		return lastElements(c, n, n, lastInteger(c, r), rt.Int(1))
	}
	n := arrayLength(c, args[0])
	all := elements(c, self, nil).Values()
	return c.ArrayOf(all[max(len(all)-n, 0):]...)
}

func rangeMin(c *call, self value, args arguments) value {
	r := c.Range(self)
	switch {
	case c.IsNil(r.Begin):
		return c.Raise(rt.RangeError, "cannot get the minimum of beginless range")
	case c.HasBlock():
		refuseEndless(c, r, "cannot get the minimum of endless range with custom comparison method")
		return extremeElement(order.Least)(c, self, args)
	case len(args) > 0:
		return rangeFirst(c, self, args)
	case !c.IsNil(r.End):
		if side := c.Compare(r.Begin, r.End); side > 0 || side == 0 && r.Exclusive {
			return rt.Nil
		}
	}
	return r.Begin
}

func rangeMax(c *call, self value, args arguments) value {
	r := c.Range(self)
	refuseEndless(c, r, "cannot get the maximum of endless range")
	beginless := c.IsNil(r.Begin)
	if !c.HasBlock() && len(args) > 0 {
		return leading(c, NewEnumerator(c, self, symReverseEach, nil, false, nil), args[0])
	}
	if c.HasBlock() || r.Exclusive && !isNumeric(c, r.End) {
		if beginless {
			c.Raise(rt.RangeError, "cannot get the maximum of beginless range with custom comparison method")
		}
		return extremeElement(order.Greatest)(c, self, args)
	}
	side := -1
	if !beginless {
		side = c.Compare(r.Begin, r.End)
	}
	switch {
	case side > 0:
		return rt.Nil
	case !r.Exclusive:
		return r.End
	case !c.IsInteger(r.End):
		return c.Raise(rt.TypeError, "cannot exclude non Integer end value")
	case side == 0:
		return rt.Nil
	case !beginless && !c.IsInteger(r.Begin):
		return c.Raise(rt.TypeError, "cannot exclude end value with non Integer begin value")
	}
	return lastInteger(c, r)
}
