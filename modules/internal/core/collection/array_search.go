package collection

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineArraySearch(array rt.Definer) {
	array.Def("include?(value)", arrayIncludes).Uses(rt.Ordering).Quickly(quickArrayIncludes)
	array.Def("index, find_index(value = nil, &block) -> Numeric", arrayIndex).Uses(rt.Ordering)
	array.Def("rindex(value = nil, &block) -> Numeric", arrayRindex)
	array.Def("find, detect(if_none = nil, &block)", arrayFind).Uses(rt.Iteration).Enumerates(nil)
	array.Def("rfind(if_none = nil, &block)", arrayRfind).Enumerates(nil)
	array.Def("count(value = nil, &block) -> Integer", arrayCount).Uses(rt.Ordering)
	array.Def("any?(pattern = nil, &block)", arrayAny).Uses(rt.Ordering)
	array.Def("all?(pattern = nil, &block)", arrayAll).Uses(rt.Ordering)
	array.Def("none?(pattern = nil, &block)", arrayNone).Uses(rt.Ordering)
	array.Def("one?(pattern = nil, &block)", arrayOne)
	array.Def("assoc(key) -> Array", func(c *call, self value, args arguments) value { return assoc(c, self, 0, args[0]) })
	array.Def("rassoc(value) -> Array", func(c *call, self value, args arguments) value { return assoc(c, self, 1, args[0]) })
	array.Def("bsearch(&block)", arrayBsearch).Enumerates(nil)
	array.Def("bsearch_index(&block)", arrayBsearchIndex).Enumerates(nil)
}

// indexOf is the position of the first element that == target, or -1.
func indexOf(c *call, a *rt.Array, target value) int {
	wanted, plain := target.PlainInt()
	plain = plain && c.Interp().Fast.Basic
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		if n, ok := a.At(i).PlainInt(); ok && plain {
			if n == wanted {
				return i
			}
		} else if c.Equal(a.At(i), target) {
			return i
		}
	}
	return -1
}

func indexOrNil(i int) value {
	if i < 0 {
		return rt.Nil
	}
	return rt.Int(i)
}

func arrayIncludes(c *call, self value, args arguments) value {
	return rt.Bool(indexOf(c, c.Array(self), args[0]) >= 0)
}

// firstAccepted gives the first element that the block accepts and its position,
// which is -1 if there is none.
func firstAccepted(c *call, a *rt.Array) (value, int) {
	for i := 0; i < a.Len(); i++ {
		if v := a.At(i); c.Truthy(c.Yield(v)) {
			return v, i
		}
	}
	return rt.Nil, -1
}

// lastSought is firstAccepted from the end, and by == if args hold a value.
func lastSought(c *call, a *rt.Array, args arguments) (value, int) {
	for i := a.Len() - 1; i >= 0; i = min(i, a.Len()) - 1 {
		if v := a.At(i); isSought(c, v, args) {
			return v, i
		}
	}
	return rt.Nil, -1
}

func isSought(c *call, v value, args arguments) bool {
	if len(args) == 0 {
		return c.Truthy(c.Yield(v))
	}
	c.Step(1)
	return c.Equal(v, args[0])
}

// enumerator is for a method that needs either an argument or a block.
func enumerator(c *call, self value, size rt.Func) value {
	return c.Builtins().Enumerator(c, self, c.Method().Name, nil, false, size)
}

func arrayIndex(c *call, self value, args arguments) value {
	c.WarnUnusedBlock(args)
	if len(args) > 0 {
		return indexOrNil(indexOf(c, c.Array(self), args[0]))
	}
	if !c.HasBlock() {
		return enumerator(c, self, nil)
	}
	_, i := firstAccepted(c, c.Array(self))
	return indexOrNil(i)
}

func arrayRindex(c *call, self value, args arguments) value {
	c.WarnUnusedBlock(args)
	if len(args) == 0 && !c.HasBlock() {
		return enumerator(c, self, nil)
	}
	_, i := lastSought(c, c.Array(self), args)
	return indexOrNil(i)
}

func foundOr(c *call, v value, i int, ifNone value) value {
	if i < 0 && !c.IsNil(ifNone) {
		return c.Send(ifNone, symCall)
	}
	return v
}

func arrayFind(c *call, self value, args arguments) value {
	v, i := firstAccepted(c, c.Array(self))
	return foundOr(c, v, i, args.At(0))
}

func arrayRfind(c *call, self value, args arguments) value {
	v, i := lastSought(c, c.Array(self), nil)
	return foundOr(c, v, i, args.At(0))
}

func arrayCount(c *call, self value, args arguments) value {
	c.WarnUnusedBlock(args)
	a, n := c.Array(self), 0
	if len(args) == 0 && !c.HasBlock() {
		return rt.Int(a.Len())
	}
	for i := 0; i < a.Len(); i++ {
		if isSought(c, a.At(i), args) {
			n++
		}
	}
	return rt.Int(n)
}

// countUpTo counts the elements for which the pattern, the block or their own
// truth says wanted, stopping at limit.
func countUpTo(c *call, self value, pattern arguments, wanted bool, limit int) int {
	a, n := c.Array(self), 0
	if a.Len() > 0 {
		c.WarnUnusedBlock(pattern)
	}
	for i := 0; n < limit && i < a.Len(); i++ {
		var holds bool
		if len(pattern) > 0 {
			holds = c.CaseEqual(pattern[0], a.At(i))
		} else {
			holds = c.Truthy(keyOf(c, a.At(i)))
		}
		if holds == wanted {
			n++
		}
	}
	return n
}

func arrayAny(c *call, self value, args arguments) value {
	return rt.Bool(countUpTo(c, self, args, true, 1) == 1)
}

func arrayAll(c *call, self value, args arguments) value {
	return rt.Bool(countUpTo(c, self, args, false, 1) == 0)
}

func arrayNone(c *call, self value, args arguments) value {
	return rt.Bool(countUpTo(c, self, args, true, 1) == 0)
}

func arrayOne(c *call, self value, args arguments) value {
	return rt.Bool(countUpTo(c, self, args, true, 2) == 1)
}

// assoc is the first element that is an array with target in the given column.
func assoc(c *call, self value, column int, target value) value {
	a := c.Array(self)
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		if row, ok := c.AsArray(a.At(i)); ok && column < row.Len() && c.Equal(row.At(column), target) {
			return row.Value()
		}
	}
	return rt.Nil
}

// bisect is the position that bsearch finds, or -1.
func bisect(c *call, a *rt.Array) int {
	found := -1
	for low, high := 0, a.Len(); low < high; {
		middle := low + (high-low)/2
		answer, sign := c.Yield(a.At(middle)), 1
		switch kind := c.Kind(answer); {
		case kind == rt.KindTrue:
			found, sign = middle, -1
		case kind == rt.KindNil || kind == rt.KindFalse:
		case c.IsA(answer, rt.NumericClass):
			sign = c.Compare(answer, rt.Int(0))
		default:
			c.Raise(rt.TypeError, "wrong argument type %s (must be numeric, true, false or nil)", c.ClassOf(answer))
		}
		switch {
		case sign == 0:
			return middle
		case sign < 0:
			high = middle
		default:
			low = middle + 1
		}
	}
	return found
}

func arrayBsearch(c *call, self value, _ arguments) value {
	a := c.Array(self)
	return a.At(bisect(c, a))
}

func arrayBsearchIndex(c *call, self value, _ arguments) value {
	return indexOrNil(bisect(c, c.Array(self)))
}
