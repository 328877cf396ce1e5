package collection

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/span"
)

func defineArrayChange(array rt.Definer) {
	array.Def("<<(value) -> Array", arrayAppendOne).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	array.Def("push, append(*values) -> Array", arrayPush).Does(rt.Mutates).Uses(rt.Iteration).Quickly(quickPush)
	array.Def("unshift, prepend(*values) -> Array", arrayUnshift).Does(rt.Mutates).Uses(rt.Iteration)
	array.Def("pop(n = nil)", arrayPop).Uses(rt.Iteration).Quickly(quickPop)
	array.Def("shift(n = nil)", arrayShift).Uses(rt.Iteration).Quickly(quickShift)
	array.Def("concat(*arrays) -> Array", arrayConcat).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion)
	array.Def("insert(index, *values) -> Array", arrayInsert).Does(rt.Mutates)
	array.Def("[]=(index, length = nil, value)", arrayStore).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	array.Def("fill(*arguments, &block) -> Array", arrayFill).Does(rt.Mutates)
	array.Def("clear -> Array", arrayClear).Does(rt.Mutates)
	array.Def("delete(value, &block)", arrayDelete).Once()
	array.Def("delete_at(index)", arrayDeleteAt)
	array.Def("slice!(index, length = nil)", arraySliceOut)
	array.Def("compact -> Array", arrayCompact).Uses(rt.Iteration)
	array.Def("compact! -> Array", arrayCompactInPlace)
}

func arrayAppendOne(c *call, self value, args arguments) value {
	c.MutArray(self).Push(c, args[0])
	return self
}

func arrayPush(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	if len(args) == 1 {
		a.Push(c, args[0])
	} else {
		a.Append(c, args...)
	}
	return self
}

func arrayUnshift(c *call, self value, args arguments) value {
	c.MutArray(self).Unshift(c, args...)
	return self
}

func arrayPop(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	if len(args) == 0 {
		return a.Pop()
	}
	n := countWithin(c, a, args[0])
	taken := c.ArrayOf(a.Values()[a.Len()-n:]...)
	a.Resize(c, a.Len()-n)
	return taken
}

func arrayShift(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	taken, n := a.At(0), min(1, a.Len())
	if len(args) > 0 {
		n = countWithin(c, a, args[0])
		taken = c.ArrayOf(a.Values()[:n]...)
	}
	a.Shift(n)
	return taken
}

func arrayConcat(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	if len(args) == 1 {
		a.Append(c, c.Array(args[0]).Values()...)
		return self
	}
	all := c.NewArray(0) // the receiver may be among the arguments
	for _, v := range args {
		all.Append(c, c.Array(v).Values()...)
	}
	a.Append(c, all.Values()...)
	return self
}

// splice puts values in place of the elements within bounds, which may lie past
// the end. It moves only what follows them, and nothing if they are at the front.
// The values must not be a's own storage.
func splice(c *call, a *rt.Array, from, to int, values []value) {
	if from > maxElements-len(values) {
		c.Raise(rt.IndexError, "index %d too big", from)
	}
	if from > a.Len() {
		a.Grow(c, from+len(values)-a.Len())
		a.Resize(c, from)
	}
	length := a.Len()
	to = min(to, length)
	switch growth := len(values) - (to - from); {
	case growth == 0:
	case from == 0 && growth > 0:
		a.Unshift(c, values[:growth]...)
	case from == 0:
		a.Shift(-growth)
	default:
		a.Resize(c, length+max(growth, 0))
		copy(a.Values()[to+growth:], a.Values()[to:length])
		a.Resize(c, length+growth)
	}
	copy(a.Values()[from:], values)
}

// position resolves an index that is to be written at, among length places.
func position(c *call, index, length int) int {
	if index < -length {
		c.Raise(rt.IndexError, "index %d too small for array; minimum: %d", index, -length)
	}
	if index >= maxElements {
		c.Raise(rt.IndexError, "index %d too big", index)
	}
	i, _ := span.Index(index, length)
	return i
}

func arrayInsert(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	index := c.Int(args[0])
	if len(args) > 1 {
		at := position(c, index, a.Len()+1)
		splice(c, a, at, at, args[1:])
	}
	return self
}

func arrayStore(c *call, self value, args arguments) value {
	a, last := c.MutArray(self), len(args)-1
	if !namesPart(c, args[:last]) {
		index := c.Int(args[0])
		a.Set(c, position(c, index, a.Len()), args[last])
		return args[last]
	}
	var from, to int
	if last == 1 {
		from, to = openBounds(c, a, args[0])
	} else {
		start, count := c.Int(args[0]), c.Int(args[1])
		if count < 0 {
			c.Raise(rt.IndexError, "negative length (%d)", count)
		}
		from = position(c, start, a.Len())
		to = rt.Sum(from, count)
	}
	values := args[last:]
	if other, ok := c.AsArray(args[last]); ok {
		if other == a {
			other = copyOf(c, a)
		}
		values = other.Values()
	}
	splice(c, a, from, to, values)
	return args[last]
}

func arrayFill(c *call, self value, args arguments) value {
	where := args
	if c.HasBlock() {
		c.CheckArity(len(args), 0, 2)
	} else {
		c.CheckArity(len(args), 1, 3)
		where = args[1:]
	}
	from, to := fillBounds(c, c.Array(self), where)
	a := c.MutArray(self)
	if from > to {
		return self
	}
	if to > maxElements {
		c.Raise(rt.ArgumentError, "argument too big")
	}
	a.Resize(c, max(to, a.Len()))
	if !c.HasBlock() {
		fill(a.Values()[from:to], args[0])
		return self
	}
	for i := from; i < to; i++ {
		v := c.Yield(rt.Int(i))
		if i >= a.Len() {
			break
		}
		c.MutArray(self).Set(c, i, v)
	}
	return self
}

func fillBounds(c *call, a *rt.Array, where arguments) (from, to int) {
	start, count := where.At(0), where.At(1)
	if len(where) == 1 && c.Kind(start) == rt.KindRange {
		return openBounds(c, a, start)
	}
	if !c.IsNil(start) {
		if from = c.Int(start); from < 0 {
			from = max(from+a.Len(), 0)
		}
	}
	if c.IsNil(count) {
		return from, a.Len()
	}
	from = min(from, maxElements)
	return from, from + min(c.Int(count), maxElements+1)
}

func arrayClear(c *call, self value, _ arguments) value {
	c.MutArray(self).Clear()
	return self
}

func arrayDelete(c *call, self value, args arguments) value {
	a := c.Array(self)
	if !c.IsFrozen(self) { // that it stays as it is depends on the value too
		c.Mutate(self)
	}
	first := indexOf(c, a, args[0])
	if first < 0 {
		if c.HasBlock() {
			return c.Yield(args[0])
		}
		return rt.Nil
	}
	deleted, i := a.At(first), -1
	sift(c, self, func(v value) bool {
		if i++; i < first || i > first && !c.Equal(v, args[0]) {
			return true
		}
		deleted = v
		return false
	})
	return deleted
}

// sift keeps the elements that keep accepts, and reports whether any went. If
// keep is cut short, what it has not yet judged stays.
func sift(c *call, self value, keep func(v value) bool) bool {
	a := c.MutArray(self)
	read, kept := 0, 0
	defer func() {
		if kept < read && kept < a.Len() {
			a.Resize(c, kept+copy(a.Values()[kept:], a.Values()[min(read, a.Len()):]))
		}
	}()
	for ; read < a.Len(); read++ {
		c.Step(1)
		v := a.At(read)
		stays := keep(v)
		if kept < read || !stays {
			c.Mutate(self) // the block may have frozen it
		}
		if stays {
			if kept < read {
				a.Set(c, kept, v)
			}
			kept++
		}
	}
	return kept < read
}

func arrayDeleteAt(c *call, self value, args arguments) value {
	index := c.Int(args[0])
	a := c.Array(self)
	i, ok := span.Index(index, a.Len())
	if ok || !c.IsFrozen(self) {
		c.Mutate(self)
	}
	deleted := a.At(i)
	if ok {
		splice(c, a, i, i+1, nil)
	}
	return deleted
}

func arraySliceOut(c *call, self value, args arguments) value {
	a := c.MutArray(self)
	if !namesPart(c, args) {
		return arrayDeleteAt(c, self, args)
	}
	from, to, ok := partOf(c, a, args)
	if !ok {
		return rt.Nil
	}
	part := c.ArrayOf(a.Values()[from:to]...)
	splice(c, a, from, to, nil)
	return part
}

func dropNils(c *call, a *rt.Array) { a.Resize(c, len(slices.DeleteFunc(a.Values(), c.IsNil))) }

func arrayCompact(c *call, self value, _ arguments) value {
	out := copyOf(c, c.Array(self))
	dropNils(c, out)
	return out.Value()
}

func arrayCompactInPlace(c *call, self value, _ arguments) value {
	a := c.MutArray(self)
	before := a.Len()
	dropNils(c, a)
	return ifChanged(self, a.Len() < before)
}
