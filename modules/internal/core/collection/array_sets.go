package collection

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineArraySets(array rt.Definer) {
	array.Def("uniq(&block) -> Array", arrayUniq).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	array.Def("uniq!(&block) -> Array", arrayUniqInPlace)
	array.Def("|(other) -> Array", arrayUnion)
	array.Def("union(*others) -> Array", arrayUnion)
	array.Def("&(other) -> Array", arrayIntersection)
	array.Def("intersection(*others) -> Array", arrayIntersection)
	array.Def("-(other) -> Array", arrayDifference).Uses(rt.Conversion | rt.Coercion | rt.Hashing | rt.Comparison)
	array.Def("difference(*others) -> Array", arrayDifference)
	array.Def("intersect?(other)", arrayIntersects)
}

// shortList is the most elements that are searched by eql? alone, without
// hashing them. Scripts can tell, so it is CRuby's figure.
const shortList = 16

// addKey makes sure that h has key, and reports whether that added it.
func addKey(c *call, h *rt.Hash, key value) bool {
	before := h.Len()
	h.Slot(c, key)
	return h.Len() > before
}

func hasKey(c *call, h *rt.Hash, key value) bool {
	_, ok := h.Get(c, key)
	return ok
}

// members answers whether an array holds a value, by eql?.
type members struct {
	list  *rt.Array
	table *rt.Hash // nil when the list is searched
}

func membersOf(c *call, a *rt.Array, hashed bool) members {
	m := members{list: a}
	if hashed {
		m.table = c.NewHash(min(a.Len(), presizedEntries))
		for i := 0; i < a.Len(); i++ {
			c.Step(1)
			addKey(c, m.table, a.At(i))
		}
	}
	return m
}

func (m members) has(c *call, v value) bool {
	if m.table != nil {
		c.Step(1)
		return hasKey(c, m.table, v)
	}
	c.Step(1 + m.list.Len())
	for i := 0; i < m.list.Len(); i++ {
		if c.Eql(v, m.list.At(i)) {
			return true
		}
	}
	return false
}

// add appends v to the list unless it is a member already.
func (m members) add(c *call, v value) {
	c.Step(1)
	if m.table != nil && addKey(c, m.table, v) || m.table == nil && !m.has(c, v) {
		m.list.Push(c, v)
	}
}

func arrayUniq(c *call, self value, _ arguments) value {
	a := c.Array(self)
	if a.Len() < 2 {
		return copyOf(c, a).Value()
	}
	room := min(a.Len(), presizedElements)
	out, seen := c.NewArray(room), c.NewHash(room)
	for i := 0; i < a.Len(); i++ {
		if v := a.At(i); addKey(c, seen, keyOf(c, v)) {
			out.Push(c, v)
		}
	}
	return out.Value()
}

func arrayUniqInPlace(c *call, self value, _ arguments) value {
	a := c.MutArray(self)
	unique := c.Array(arrayUniq(c, self, nil))
	if unique.Len() == a.Len() {
		return rt.Nil
	}
	overwrite(c, self, unique)
	return self
}

func arrayUnion(c *call, self value, args arguments) value {
	out := c.NewArray(0)
	lists, length := []*rt.Array{c.Array(self)}, c.Array(self).Len()
	for _, v := range args {
		a := c.Array(v)
		lists, length = append(lists, a), length+a.Len()
	}
	seen := membersOf(c, out, length > shortList)
	for _, a := range lists {
		for i := 0; i < a.Len(); i++ {
			seen.add(c, a.At(i))
		}
	}
	return out.Value()
}

func arrayIntersection(c *call, self value, args arguments) value {
	a := c.Array(self)
	if len(args) == 0 {
		return copyOf(c, a).Value()
	}
	for _, v := range args {
		b, out := c.Array(v), c.NewArray(0)
		hashed := max(a.Len(), b.Len()) > shortList
		other, seen := membersOf(c, b, hashed), membersOf(c, out, hashed)
		for i := 0; i < a.Len(); i++ {
			if v := a.At(i); other.has(c, v) {
				seen.add(c, v)
			}
		}
		a = out
	}
	return a.Value()
}

func arrayDifference(c *call, self value, args arguments) value {
	a := c.Array(self)
	out := c.NewArray(min(a.Len(), presizedElements))
	others := make([]members, 0, 2)
	for _, v := range args {
		b := c.Array(v)
		others = append(others, membersOf(c, b, min(a.Len(), b.Len()) > shortList))
	}
	for i := 0; i < a.Len(); i++ {
		if v := a.At(i); !slices.ContainsFunc(others, func(m members) bool { return m.has(c, v) }) {
			out.Push(c, v)
		}
	}
	return out.Value()
}

func arrayIntersects(c *call, self value, args arguments) value {
	a, b := c.Array(self), c.Array(args[0])
	hashed := max(a.Len(), b.Len()) > shortList
	if hashed && a.Len() < b.Len() {
		a, b = b, a
	}
	other := membersOf(c, b, hashed)
	for i := 0; i < a.Len(); i++ {
		if other.has(c, a.At(i)) {
			return rt.True
		}
	}
	return rt.False
}
