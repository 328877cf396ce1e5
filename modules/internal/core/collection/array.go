package collection

import (
	"cmp"
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/blocks"
	"github.com/adjutant/adjutant/modules/internal/cycle"
)

// maxElements is the length past which CRuby raises rather than tries. The memory
// limit refuses far shorter arrays.
const maxElements = math.MaxInt / 8

func defineArray(array rt.Definer) {
	array.Static().Def("[](*values)", arrayLiteral).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	array.Static().Def("try_convert(value) -> Array", arrayTryConvert)
	array.Def("initialize(size = 0, default = nil, &block)", arrayInitialize)
	array.Def("replace, initialize_copy(other) -> Array", arrayReplace).Does(rt.Mutates)
	array.Def("length, size -> Integer", arraySize).Uses(rt.NoProtocol)
	array.Def("empty?", arrayIsEmpty).Uses(rt.NoProtocol).Quickly(quickArrayIsEmpty)
	array.Def("freeze", freeze)
	array.Def("to_ary, deconstruct -> Array", itself)
	array.Def("to_a -> Array", arrayToA).Uses(rt.Iteration | rt.Conversion)
	array.Def("to_h(&block) -> Hash", arrayToH).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	array.Def("inspect, to_s -> String", arrayInspect)
	array.Def("==(other)", byEqual.arrays)
	array.Def("eql?(other)", byEql.arrays)
	array.Def("<=>(other)", arrayCompare)
	array.Def("hash -> Integer", arrayHash)
	array.Def("+(other) -> Array", arrayPlus).Uses(rt.Conversion | rt.Coercion)
	array.Def("*(times)", arrayTimes).Uses(rt.Conversion | rt.Coercion)
}

func arrayLiteral(c *call, self value, args arguments) value {
	return c.Adopt(c.ArrayOf(args...), c.Class(self))
}

func arrayTryConvert(c *call, _ value, args arguments) value {
	v, _ := c.TryConvert(args[0], rt.KindArray, "Array", symToAry)
	return v
}

func arrayInitialize(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	if len(args) == 1 && c.Kind(args[0]) != rt.KindInt {
		if other, ok := c.AsArray(args[0]); ok {
			return arrayReplace(c, self, arguments{other.Value()})
		}
	}
	n := 0
	if len(args) > 0 {
		n = arrayLength(c, args[0])
	}
	if n > maxElements {
		c.Raise(rt.ArgumentError, "array size too big")
	}
	c.WarnUnusedDefault(args)
	a.Clear()
	if c.HasBlock() {
		a.Grow(c, n)
		for i := range n {
			a.Set(c, i, c.Yield(rt.Int(i)))
		}
		return self
	}
	a.Resize(c, n)
	if len(args) > 1 {
		fill(a.Values(), args[1])
	}
	return self
}

// arrayLength converts the length of an array that is to be made.
func arrayLength(c *call, v value) int {
	n := c.Int(v)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative array size")
	}
	return n
}

func fill(values []value, v value) {
	if len(values) > 0 {
		values[0] = v
		repeat(values, 1)
	}
}

// repeat fills values with copies of its first n.
func repeat(values []value, n int) {
	for n < len(values) {
		n += copy(values[n:], values[:n])
	}
}

func arrayReplace(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	if other := c.Array(args[0]); other != a {
		a.Clear()
		a.Append(c, other.Values()...)
	}
	return self
}

// copyOf is a plain copy of a.
func copyOf(c *call, a *rt.Array) *rt.Array {
	out := c.NewArray(a.Len())
	out.Append(c, a.Values()...)
	return out
}

func arraySize(c *call, self value, _ arguments) value { return rt.Int(c.Array(self).Len()) }

func arrayIsEmpty(c *call, self value, _ arguments) value { return rt.Bool(c.Array(self).Len() == 0) }

func arrayToA(c *call, self value, _ arguments) value {
	if c.ClassOf(self) == rt.ArrayClass {
		return self
	}
	return c.ArrayOf(c.Array(self).Values()...)
}

func arrayToH(c *call, self value, _ arguments) value {
	a := c.Array(self)
	out := c.NewHash(min(a.Len(), presizedEntries))
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		v := a.At(i)
		if c.HasBlock() {
			v = c.Must(blocks.Spread(c, v))
		}
		pair, ok := c.AsArray(v)
		if !ok {
			c.Raise(rt.TypeError, "wrong element type %s at %d (expected array)", c.ClassOf(v), i)
		}
		if pair.Len() != 2 {
			c.Raise(rt.ArgumentError, "wrong array length at %d (expected 2, was %d)", i, pair.Len())
		}
		out.Set(c, pair.At(0), pair.At(1))
	}
	return out.Value()
}

func arrayInspect(c *call, self value, _ arguments) value {
	a := c.Array(self)
	return inspectContainer(c, self, "[", "]", func(l *listing) {
		for i := 0; i < a.Len(); i++ {
			l.next(c)
			l.add(c, a.At(i))
		}
	})
}

// leadingLeaves counts the elements before the first that could lead back to a,
// looking at no more than a few. Those can be compared without a guard.
func leadingLeaves(c *call, a *rt.Array) int {
	const few = 8
	n := 0
	for n < min(a.Len(), few) && isLeaf(c, a.At(n)) {
		n++
	}
	return n
}

func (s sameness) arrays(c *call, self value, args arguments) value {
	other := args[0]
	if c.Kind(other) != rt.KindArray {
		if s.name == symEql {
			return rt.False
		}
		return s.viaConversion(c, self, other, symToAry)
	}
	a, b := c.Array(self), c.Array(other)
	same := a.Len() == b.Len()
	if a == b || !same {
		return rt.Bool(same)
	}
	compare := func() {
		for i := 0; same && i < a.Len(); i++ {
			c.Step(1)
			same = s.test(c, a.At(i), b.At(i)) && a.Len() == b.Len()
		}
	}
	if leadingLeaves(c, a) == a.Len() {
		compare()
	} else {
		c.Guard(s.name, self, other, compare)
	}
	return rt.Bool(same)
}

func arrayCompare(c *call, self value, args arguments) value {
	b, ok := c.AsArray(args[0])
	if !ok {
		return rt.Nil
	}
	a := c.Array(self)
	result, decided := rt.Nil, false
	compare := func() {
		for i := 0; !decided && i < min(a.Len(), b.Len()); i++ {
			c.Step(1)
			result = compareElements(c, a.At(i), b.At(i))
			decided = !c.Identical(result, rt.Int(0))
		}
	}
	switch {
	case a == b:
	case leadingLeaves(c, a) == a.Len():
		compare()
	default:
		c.Guard(symCompare, self, b.Value(), compare)
	}
	if decided {
		return result
	}
	return rt.Int(cmp.Compare(a.Len(), b.Len()))
}

// compareElements is x <=> y, whatever object that answers.
func compareElements(c *call, x, y value) value {
	if !isLeaf(c, x) {
		return c.Send(x, symCompare, y)
	}
	if sign, ok := c.TryCompare(x, y); ok {
		return rt.Int(sign)
	}
	return rt.Nil
}

func arrayHash(c *call, self value, _ arguments) value {
	a := c.Array(self)
	return cycle.Hash(c, self, func() uint64 { return c.HashOfAll(a) })
}

func arrayPlus(c *call, self value, args arguments) value {
	b, a := c.Array(args[0]), c.Array(self)
	out := c.NewArray(a.Len() + b.Len())
	out.Append(c, a.Values()...)
	out.Append(c, b.Values()...)
	return out.Value()
}

func arrayTimes(c *call, self value, args arguments) value {
	if separator, ok := c.AsString(args[0]); ok {
		return arrayJoin(c, self, arguments{separator.Value()})
	}
	n, a := c.Int(args[0]), c.Array(self)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative argument")
	}
	length := rt.Product(n, a.Len())
	if length > maxElements {
		c.Raise(rt.ArgumentError, "argument too big")
	}
	out := c.NewArray(length)
	out.Resize(c, length)
	repeat(out.Values(), copy(out.Values(), a.Values()))
	return out.Value()
}
