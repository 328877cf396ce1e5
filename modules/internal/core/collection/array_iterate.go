package collection

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/total"
)

func defineArrayIterate(array rt.Definer) {
	array.Def("each(&block)", arrayEach).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(arraySize)
	array.Def("each_index(&block)", arrayEachIndex).Does(rt.ReturnsSelf).Enumerates(arraySize)
	array.Def("reverse_each(&block)", arrayReverseEach).Enumerates(arraySize)
	array.Def("cycle(n = nil, &block)", arrayCycle).Enumerates(arrayCycleSize)
	array.Def("map, collect(&block) -> Array", arrayMap).Does(rt.Maps).Uses(rt.Iteration).Enumerates(arraySize)
	array.Def("map!, collect!(&block) -> Array", arrayMapInPlace).Enumerates(arraySize)
	array.Def("select, filter(&block) -> Array", keepTruthy.array).Uses(rt.Iteration).Enumerates(arraySize)
	array.Def("reject(&block) -> Array", keepFalsy.array).Uses(rt.Iteration).Enumerates(arraySize)
	array.Def("select!, filter!(&block) -> Array", keepTruthy.arrayInPlace).Enumerates(arraySize)
	array.Def("reject!(&block) -> Array", keepFalsy.arrayInPlace).Enumerates(arraySize)
	array.Def("keep_if(&block) -> Array", always(keepTruthy.arrayInPlace)).Enumerates(arraySize)
	array.Def("delete_if(&block) -> Array", always(keepFalsy.arrayInPlace)).Enumerates(arraySize)
	array.Def("take_while(&block) -> Array", arrayTakeWhile).Uses(rt.Iteration).Enumerates(nil)
	array.Def("drop_while(&block) -> Array", arrayDropWhile).Uses(rt.Iteration).Enumerates(nil)
	array.Def("sum(initial = 0, &block)", arraySum)
}

func arrayEach(c *call, self value, _ arguments) value {
	return c.IterateArray(c.Array(self), nil, self)
}

func arrayEachIndex(c *call, self value, _ arguments) value {
	a := c.Array(self)
	for i := 0; i < a.Len(); i++ {
		if v := c.Iterate(rt.Int(i)); v.IsUnwinding() {
			return v
		}
	}
	return self
}

func arrayReverseEach(c *call, self value, _ arguments) value {
	a := c.Array(self)
	for i := a.Len() - 1; i >= 0; i = min(i, a.Len()) - 1 {
		if v := c.Iterate(a.At(i)); v.IsUnwinding() {
			return v
		}
	}
	return self
}

func arrayCycle(c *call, self value, args arguments) value {
	rounds := math.MaxInt
	if !c.IsNil(args.At(0)) {
		rounds = c.Int(args[0])
	}
	for a := c.Array(self); rounds > 0 && a.Len() > 0; rounds-- {
		if v := arrayEach(c, self, nil); v.IsUnwinding() {
			return v
		}
	}
	return rt.Nil
}

func arrayCycleSize(c *call, self value, args arguments) value {
	switch n := c.Array(self).Len(); {
	case n == 0:
		return rt.Int(0)
	case c.IsNil(args.At(0)):
		return rt.Float(math.Inf(1))
	default:
		return c.Send(rt.Int(n), symTimes, rt.Int(max(c.Int(args[0]), 0)))
	}
}

func arrayMap(c *call, self value, _ arguments) value {
	a := c.Array(self)
	out := c.NewArray(a.Len())
	return c.IterateArray(a, out, out.Value())
}

func arrayMapInPlace(c *call, self value, _ arguments) value {
	a := c.MutArray(self)
	for i := 0; i < a.Len(); i++ {
		v := c.Yield(a.At(i))
		c.Mutate(self)
		a.Set(c, i, v)
	}
	return self
}

// filter says which answer of the block keeps an element.
type filter bool

const (
	keepTruthy filter = true
	keepFalsy  filter = false
)

func (f filter) keeps(c *call, answer value) bool { return c.Truthy(answer) == bool(f) }

// presizedElements is the most room that is made for a result that may be empty.
const presizedElements = 16

func (f filter) array(c *call, self value, _ arguments) value {
	a := c.Array(self)
	return c.FilterArray(a, c.NewArray(min(a.Len(), presizedElements)), bool(f))
}

func (f filter) arrayInPlace(c *call, self value, _ arguments) value {
	return ifChanged(self, sift(c, self, func(v value) bool { return f.keeps(c, c.Yield(v)) }))
}

// cutWhile splits self before the first element that the block refuses.
func cutWhile(c *call, self value) (head, tail []value) {
	a, n := c.Array(self), 0
	for n < a.Len() && c.Truthy(c.Yield(a.At(n))) {
		n++
	}
	return cut(a, n)
}

func arrayTakeWhile(c *call, self value, _ arguments) value {
	head, _ := cutWhile(c, self)
	return c.ArrayOf(head...)
}

func arrayDropWhile(c *call, self value, _ arguments) value {
	_, tail := cutWhile(c, self)
	return c.ArrayOf(tail...)
}

// keyOf is what the block makes of v, or v itself without a block.
func keyOf(c *call, v value) value {
	if c.HasBlock() {
		return c.Yield(v)
	}
	c.Step(1)
	return v
}

func arraySum(c *call, self value, args arguments) value {
	var sum total.Sum
	if len(args) > 0 {
		sum = total.From(c, args[0])
	}
	a := c.Array(self)
	if !c.HasBlock() {
		sum.AddAll(c, a)
		return sum.Value()
	}
	var added rt.Aside
	for i := 0; i < a.Len(); i++ {
		if v := c.Yield(a.At(i)); added.Needs(c, v) {
			added.Run(c, func(c *call) { sum.Add(c, v) })
		} else {
			sum.Add(c, v)
		}
	}
	added.End(c)
	return sum.Value()
}
