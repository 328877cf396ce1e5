package collection

import (
	"cmp"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var symDup = rt.Intern("dup")

func defineSetAlgebra(class rt.Definer) {
	class.Def("|, +, union(elements) -> Set", setUnion).Uses(rt.Conversion | rt.Coercion)
	class.Def("-, difference(elements) -> Set", setDifference).Uses(rt.Conversion | rt.Coercion | rt.Hashing | rt.Comparison)
	class.Def("&, intersection(elements) -> Set", setIntersection)
	class.Def("^(elements) -> Set", setExclusive)
	class.Def("==, eql?(other)", setEqual)
	class.Def("hash -> Integer", setHash)
	class.Def("subset?, <=(other)", subset.sets)
	class.Def("proper_subset?, <(other)", properSubset.sets)
	class.Def("superset?, >=(other)", superset.sets)
	class.Def("proper_superset?, >(other)", properSuperset.sets)
	class.Def("<=>(other)", setCompare)
	class.Def("intersect?(elements)", func(c *call, self value, args arguments) value { return rt.Bool(intersects(c, self, args[0])) })
	class.Def("disjoint?(elements)", func(c *call, self value, args arguments) value { return rt.Bool(!intersects(c, self, args[0])) })
}

// copySet is self.dup. Only a subclass can have hooks that must run.
func copySet(c *call, self value) value {
	if c.ClassOf(self) == setClass {
		return c.Copy(self)
	}
	return c.Send(self, symDup)
}

func setUnion(c *call, self value, args arguments) value {
	out := copySet(c, self)
	addElements(c, out, args[0])
	return out
}

func setDifference(c *call, self value, args arguments) value {
	out := copySet(c, self)
	table := mutTable(c, out)
	// Taking a large set from a small one costs no more than the small one.
	if other, ok := asTable(c, args[0]); ok && other.Len() > table.Len() && other.ByIdentity() == table.ByIdentity() {
		siftTable(c, out, table, func(v, _ value) bool { return !hasKey(c, other, v) })
		return out
	}
	return setSubtract(c, out, args)
}

func setIntersection(c *call, self value, args arguments) value {
	tried, table := args[0], tableOf(c, self)
	if other, ok := asTable(c, tried); ok && other.Len() > table.Len() {
		tried, table = self, other
	}
	out := c.NewHash(0)
	result := newSet(c, c.ClassOf(self), out)
	eachElement(c, tried, func(v value) {
		if hasKey(c, table, v) {
			addKey(c, out, v)
		}
	})
	return result
}

func setExclusive(c *call, self value, args arguments) value {
	other := args[0]
	if isLegacySet(c, self) { // which puts the argument's elements first
		self, other = c.New(c.ClassOf(self), other), self
	} else if _, ok := asTable(c, other); !ok {
		other = newSet(c, setClass, c.NewHash(0))
		addElements(c, other, args[0])
	}
	out := copySet(c, self)
	table := mutTable(c, out)
	eachElement(c, other, func(v value) {
		if _, shared := table.Delete(c, v); !shared {
			addKey(c, table, v)
		}
	})
	return out
}

func setEqual(c *call, self value, args arguments) value {
	other, ok := asTable(c, args[0])
	table := tableOf(c, self)
	return rt.Bool(ok && table.ByIdentity() == other.ByIdentity() && byEqual.tables(c, table, other))
}

func setHash(c *call, self value, _ arguments) value { return hashOfTable(c, self, tableOf(c, self)) }

func (in inclusion) sets(c *call, self value, args arguments) value {
	other, ok := asTable(c, args[0])
	if !ok {
		c.Raise(rt.ArgumentError, "value must be a set")
	}
	return rt.Bool(in.holds(c, tableOf(c, self), other))
}

func setCompare(c *call, self value, args arguments) value {
	table := tableOf(c, self)
	if other, ok := asTable(c, args[0]); ok {
		sign := cmp.Compare(table.Len(), other.Len())
		if (inclusion{reversed: sign > 0}).holds(c, table, other) {
			return rt.Int(sign)
		}
	}
	return rt.Nil
}

func intersects(c *call, self, elements value) bool {
	table := tableOf(c, self)
	if other, ok := asTable(c, elements); ok && other.Len() > table.Len() {
		elements, table = self, other
	}
	if !c.IsA(elements, rt.EnumerableModule) {
		c.Raise(rt.ArgumentError, "value must be enumerable")
	}
	found := false
	c.Each(elements, func(v value) bool {
		found = hasKey(c, table, v)
		return !found
	})
	return found
}
