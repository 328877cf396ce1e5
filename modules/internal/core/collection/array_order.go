package collection

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/order"
)

func defineArrayOrder(array rt.Definer) {
	array.Def("sort(&block) -> Array", arraySort).Uses(rt.Ordering)
	array.Def("sort!(&block) -> Array", inPlace(arraySort))
	array.Def("sort_by!(&block) -> Array", arraySortByInPlace).Enumerates(arraySize)
	array.Def("min(n = nil, &block)", arrayMin).Uses(rt.Ordering)
	array.Def("max(n = nil, &block)", arrayMax).Uses(rt.Ordering)
	array.Def("minmax(&block) -> Array", arrayMinmax).Uses(rt.Ordering)
	array.Def("reverse -> Array", arrayReverse).Uses(rt.Iteration)
	array.Def("reverse! -> Array", arrayReverseInPlace)
	array.Def("rotate(count = 1) -> Array", arrayRotate)
	array.Def("rotate!(count = 1) -> Array", arrayRotateInPlace)
}

// inPlace makes sort! of sort. Script code that runs meanwhile sees the receiver
// unchanged, and cannot disturb the work.
func inPlace(derive rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value {
		c.Mutate(self)
		overwrite(c, self, c.Array(derive(c, self, args)))
		return self
	}
}

// overwrite makes self hold what from does, in the room it has.
func overwrite(c *call, self value, from *rt.Array) {
	a := c.MutArray(self)
	a.Resize(c, from.Len())
	copy(a.Values(), from.Values())
}

func arraySort(c *call, self value, _ arguments) value {
	out := copyOf(c, c.Array(self))
	order.Sort(c, out.Values())
	return out.Value()
}

func arraySortByInPlace(c *call, self value, _ arguments) value {
	a := c.MutArray(self)
	if a.Len() < 2 {
		return self
	}
	values, keys := c.NewArray(a.Len()), c.NewArray(a.Len())
	for i := 0; i < a.Len(); i++ {
		values.Push(c, a.At(i))
		keys.Push(c, c.Yield(a.At(i)))
	}
	order.SortByKeys(c, values.Values(), keys.Values())
	overwrite(c, self, values)
	return self
}

func arrayMin(c *call, self value, args arguments) value {
	return extreme(c, c.Array(self), args.At(0), order.Least)
}

func arrayMax(c *call, self value, args arguments) value {
	return extreme(c, c.Array(self), args.At(0), order.Greatest)
}

func extreme(c *call, a *rt.Array, count value, end order.End) value {
	if !c.IsNil(count) {
		top := order.NewTop(c, count, end, order.Given(c))
		for i := 0; i < a.Len(); i++ {
			c.Step(1)
			top.Offer(c, a.At(i), a.At(i))
		}
		return top.Values(c)
	}
	best := order.Extreme{End: end, Compare: askBest}
	if c.HasBlock() {
		best.Compare = order.ByBlock
	} else if v, ok := order.ExtremeNumber(c, a.Values(), end); ok {
		return v
	}
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		best.Offer(c, a.At(i), a.At(i))
	}
	return best.Value
}

// askBest compares as Array#min and #max do, which shows in their errors: it is
// the best element so far that is sent <=>.
func askBest(c *call, v, best value) int { return -c.Compare(best, v) }

func arrayMinmax(c *call, self value, _ arguments) value {
	if c.HasBlock() {
		return c.Super(self, c.Forward(nil))
	}
	return c.ArrayOf(arrayMin(c, self, nil), arrayMax(c, self, nil))
}

func arrayReverse(c *call, self value, _ arguments) value {
	out := copyOf(c, c.Array(self))
	slices.Reverse(out.Values())
	return out.Value()
}

func arrayReverseInPlace(c *call, self value, _ arguments) value {
	slices.Reverse(c.MutArray(self).Values())
	return self
}

// rotation is how many elements rotate moves from the front of a to its end.
func rotation(c *call, a *rt.Array, args arguments) int {
	n := 1
	if len(args) > 0 {
		n = c.Int(args[0])
	}
	if a.Len() == 0 {
		return 0
	}
	return (n%a.Len() + a.Len()) % a.Len()
}

func arrayRotate(c *call, self value, args arguments) value {
	a := c.Array(self)
	head, tail := cut(a, rotation(c, a, args))
	out := c.NewArray(a.Len())
	out.Append(c, tail...)
	out.Append(c, head...)
	return out.Value()
}

// arrayRotateInPlace moves only the shorter side, so that turning a long ring by
// a little is cheap.
func arrayRotateInPlace(c *call, self value, args arguments) value {
	n := rotation(c, c.Array(self), args)
	a := c.MutArray(self)
	if head, tail := cut(a, n); len(head) <= len(tail) {
		a.Append(c, head...)
		a.Shift(len(head))
	} else {
		a.Unshift(c, tail...)
		a.Resize(c, a.Len()-len(tail))
	}
	return self
}
