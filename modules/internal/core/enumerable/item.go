package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

// item is what one yield gave. A pair stays unpacked until something needs the
// array, so a block that takes it apart costs no allocation.
type item struct {
	a, b  value
	shape shape
}

type shape uint8

const (
	single shape = iota // yield a
	entry               // yield [a, b]
	double              // yield a, b
	empty               // yield
	spread              // yield(*a)
)

func one(v value) item { return item{a: v} }

func itemOf(c *call, args arguments) item {
	switch len(args) {
	case 0:
		return item{shape: empty}
	case 1:
		return item{a: args[0]}
	case 2:
		return item{args[0], args[1], double}
	}
	return item{a: c.ArrayOf(args...), shape: spread}
}

// value is the item as one element.
func (it item) value(c *call) value {
	if it.shape == entry || it.shape == double {
		return c.ArrayOf(it.a, it.b)
	}
	return it.a
}

// values adds the values that were yielded to buffer.
func (it item) values(c *call, buffer []value) []value {
	switch it.shape {
	case empty:
		return buffer
	case double:
		return append(buffer, it.a, it.b)
	case spread:
		return append(buffer, c.Array(it.a).Values()...)
	}
	return append(buffer, it.value(c))
}

// pass gives the call's block the values as they were yielded, and answers as
// Iterate does.
func (it item) pass(c *call) value {
	switch it.shape {
	case single:
		return c.Iterate(it.a)
	case entry:
		return c.YieldPair(it.a, it.b)
	case double:
		return c.IterateAll(it.a, it.b)
	}
	return c.IterateAll(it.values(c, nil)...)
}

// offer gives the call's block the item as one element, and answers as Iterate
// does. Only a lambda of several parameters gets the values apart.
func (it item) offer(c *call) value {
	switch {
	case it.shape == single:
		return c.Iterate(it.a)
	case it.shape == empty, it.shape != entry && c.Block().Lambda && c.BlockArity() > 1:
		return it.pass(c)
	case it.shape == spread:
		return c.Iterate(it.a)
	}
	return c.YieldPair(it.a, it.b)
}

// fitted is the item with a hash's entry in two parts if the call's block is a
// lambda that takes two, as map and find allow.
func (it item) fitted(c *call) item {
	if it.shape == entry && c.Block().Lambda && c.BlockArity() > 1 {
		it.shape = double
	}
	return it
}

// settled is the item with a hash's entry made into its array if the call's block
// takes that whole, so that what is kept is the object that the block saw.
func (it item) settled(c *call) item {
	if it.shape == entry && c.BlockArity() < 2 {
		return one(it.value(c))
	}
	return it
}

// record keeps items in an array, where the memory meter finds them.
type record struct{ *rt.Array }

const valuesPerItem = 3

func (r record) add(c *call, it item) { r.Append(c, it.a, it.b, rt.Int(uint8(it.shape))) }

func (r record) count() int { return r.Len() / valuesPerItem }

func (r record) item(c *call, i int) item {
	values := r.Values()[i*valuesPerItem:]
	return item{values[0], values[1], shape(c.Int(values[2]))}
}

// call gives p the values as they were yielded.
func (it item) call(c *call, p *rt.Proc) value {
	if it.shape == single {
		return c.CallProc(p, it.a)
	}
	var buffer [2]value
	return c.CallProc(p, it.values(c, buffer[:0])...)
}

// offerWhole is item.offer for a block that always gets exactly one value.
func offerWhole(it item, c *call) value {
	if it.shape == entry || it.shape == double {
		return c.YieldPair(it.a, it.b)
	}
	return c.Iterate(it.a)
}
