package collection

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/span"
)

func defineArrayAccess(array rt.Definer) {
	array.Def("[], slice(index, length = nil)", arraySlice).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	array.Def("at(index)", arrayAt)
	array.Def("fetch(index, default = nil, &block)", arrayFetch).Uses(rt.Iteration | rt.Conversion | rt.Hashing).Once()
	array.Def("fetch_values(*indexes, &block) -> Array", arrayFetchValues)
	array.Def("values_at(*indexes) -> Array", arrayValuesAt)
	array.Def("dig(index, *keys)", arrayDig)
	array.Def("first(n = nil)", arrayFirst).Uses(rt.Iteration).Quickly(quickFirst)
	array.Def("last(n = nil)", arrayLast).Uses(rt.Iteration).Quickly(quickLast)
	array.Def("take(n) -> Array", arrayTake).Uses(rt.Iteration)
	array.Def("drop(n) -> Array", arrayDrop).Uses(rt.Iteration)
}

func elementAt(c *call, a *rt.Array, index value) value {
	i := c.Int(index)
	if i < 0 {
		i += a.Len()
	}
	return a.At(i)
}

func arrayAt(c *call, self value, args arguments) value { return elementAt(c, c.Array(self), args[0]) }

func arrayDig(c *call, self value, args arguments) value {
	return dig(c, elementAt(c, c.Array(self), args[0]), args[1:])
}

// namesPart reports whether args are a start and a length, or a range.
func namesPart(c *call, args arguments) bool {
	return len(args) == 2 || c.Kind(args[0]) == rt.KindRange
}

// partOf gives the bounds of the part of a that args name.
func partOf(c *call, a *rt.Array, args arguments) (from, to int, ok bool) {
	if len(args) == 2 {
		start, count := c.Int(args[0]), c.Int(args[1])
		return span.Count(start, count, a.Len())
	}
	ends := span.Read(c, args[0])
	return ends.Within(a.Len())
}

func arraySlice(c *call, self value, args arguments) value {
	a := c.Array(self)
	switch {
	case namesPart(c, args):
		if from, to, ok := partOf(c, a, args); ok {
			return c.ArrayOf(a.Values()[from:to]...)
		}
		return rt.Nil
	case !isLeaf(c, args[0]) && c.ClassOf(args[0]).Name() == "Enumerator::ArithmeticSequence":
		return sliceBySteps(c, a, args[0])
	}
	return elementAt(c, a, args[0])
}

func sliceBySteps(c *call, a *rt.Array, sequence value) value {
	step := c.Int(c.Send(sequence, symStep))
	begin, end := c.Send(sequence, symBegin), c.Send(sequence, symEnd)
	exclusive := c.Truthy(c.Send(sequence, symExcludeEnd))
	if step < 0 {
		if exclusive && !c.IsNil(end) {
			end, exclusive = rt.Int(c.Int(end)+1), false
		}
		begin, end = end, begin
	}
	ends := span.Between(c, begin, end, exclusive)
	if from, to, ok := ends.Beyond(a.Len()); (step < -1 || step > 1) && (!ok || max(from, to-from) > a.Len()) {
		span.RaiseOutside(c, sequence)
	}
	from, to, ok := ends.Within(a.Len())
	if !ok {
		return rt.Nil
	}
	if step == 0 {
		c.Raise(rt.ArgumentError, "slice step cannot be zero")
	}
	out, i := c.NewArray(0), from
	if step < 0 {
		i = to - 1
	}
	for ; from <= i && i < to; i += step {
		out.Push(c, a.At(i))
	}
	return out.Value()
}

func arrayFetch(c *call, self value, args arguments) value {
	c.WarnUnusedDefault(args)
	index, a := c.Int(args[0]), c.Array(self)
	switch i, ok := span.Index(index, a.Len()); {
	case ok:
		return a.At(i)
	case c.HasBlock():
		return c.Yield(args[0])
	case len(args) > 1:
		return args[1]
	}
	return c.Raise(rt.IndexError, "index %d outside of array bounds: %d...%d", index, -a.Len(), a.Len())
}

// forEachArgument is the array of what method gives for each of args alone.
func forEachArgument(c *call, self value, args arguments, method rt.Func) value {
	out := c.NewArray(len(args))
	for i := range args {
		c.Step(1)
		out.Push(c, method(c, self, args[i:i+1]))
	}
	return out.Value()
}

func arrayFetchValues(c *call, self value, args arguments) value {
	return forEachArgument(c, self, args, arrayFetch)
}

func arrayValuesAt(c *call, self value, args arguments) value {
	a, out := c.Array(self), c.NewArray(len(args))
	for _, index := range args {
		if c.Kind(index) != rt.KindRange {
			out.Push(c, elementAt(c, a, index))
			continue
		}
		from, to := openBounds(c, a, index)
		length := rt.Sum(out.Len(), to-from)
		if length > maxElements {
			c.Raise(rt.IndexError, "index %d too big", to-1)
		}
		out.Append(c, a.Values()[min(from, a.Len()):min(to, a.Len())]...)
		out.Resize(c, length)
	}
	return out.Value()
}

// openBounds gives the bounds of a range that may reach past the end of a.
func openBounds(c *call, a *rt.Array, r value) (from, to int) {
	ends := span.Read(c, r)
	from, to, ok := ends.Beyond(a.Len())
	if !ok {
		span.RaiseOutside(c, r)
	}
	return from, to
}

// countWithin converts how many elements are wanted, of those that a has.
func countWithin(c *call, a *rt.Array, count value) int {
	n := arrayLength(c, count)
	return min(n, a.Len())
}

func arrayFirst(c *call, self value, args arguments) value {
	a := c.Array(self)
	if len(args) == 0 {
		return a.At(0)
	}
	n := countWithin(c, a, args[0])
	return c.ArrayOf(a.Values()[:n]...)
}

func arrayLast(c *call, self value, args arguments) value {
	a := c.Array(self)
	if len(args) == 0 {
		return a.At(a.Len() - 1)
	}
	n := countWithin(c, a, args[0])
	return c.ArrayOf(a.Values()[a.Len()-n:]...)
}

// cutAt splits self after count elements, for the method called verb.
func cutAt(c *call, self, count value, verb string) (head, tail []value) {
	n := c.Int(count)
	if n < 0 {
		c.Raise(rt.ArgumentError, "attempt to %s negative size", verb)
	}
	return cut(c.Array(self), n)
}

func cut(a *rt.Array, n int) (head, tail []value) {
	n = min(n, a.Len())
	return a.Values()[:n], a.Values()[n:]
}

func arrayTake(c *call, self value, args arguments) value {
	head, _ := cutAt(c, self, args[0], "take")
	return c.ArrayOf(head...)
}

func arrayDrop(c *call, self value, args arguments) value {
	_, tail := cutAt(c, self, args[0], "drop")
	return c.ArrayOf(tail...)
}
