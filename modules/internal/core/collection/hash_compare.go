package collection

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/cycle"
)

func defineHashCompare(hash rt.Definer) {
	hash.Def("==(other)", byEqual.hashes)
	hash.Def("eql?(other)", byEql.hashes)
	hash.Def("hash -> Integer", hashHash)
	hash.Def("<=(other)", subset.hashes)
	hash.Def("<(other)", properSubset.hashes)
	hash.Def(">=(other)", superset.hashes)
	hash.Def(">(other)", properSuperset.hashes)
}

// within reports whether b has every key of a, with the same value.
func (s sameness) within(c *call, a, b *rt.Hash) bool {
	for key, value := range a.All {
		c.Step(1)
		if other, ok := b.Get(c, key); !ok || !s.test(c, value, other) {
			return false
		}
	}
	return true
}

// tables reports whether a and b hold the same entries.
func (s sameness) tables(c *call, a, b *rt.Hash) bool {
	same := a.Len() == b.Len() && (a.Len() == 0 || a.ByIdentity() == b.ByIdentity())
	if same && a != b {
		c.Guard(s.name, a.Value(), b.Value(), func() { same = s.within(c, a, b) })
	}
	return same
}

func (s sameness) hashes(c *call, self value, args arguments) value {
	if c.Kind(args[0]) != rt.KindHash {
		return s.viaConversion(c, self, args[0], symToHash)
	}
	return rt.Bool(s.tables(c, c.Hash(self), c.Hash(args[0])))
}

// hashOfTable hashes the entries of self's table, whatever their order.
func hashOfTable(c *call, self value, table *rt.Hash) value {
	return cycle.Hash(c, self, func() uint64 {
		var sum uint64
		for key, value := range table.All {
			c.Step(1)
			sum += rt.Mix(c.HashOf(key), c.HashOf(value))
		}
		return rt.Mix(sum, uint64(table.Len()))
	})
}

func hashHash(c *call, self value, _ arguments) value { return hashOfTable(c, self, c.Hash(self)) }

// inclusion is one of the four ways in which a table may lie within another.
type inclusion struct{ reversed, proper bool }

var (
	subset         = inclusion{}
	properSubset   = inclusion{proper: true}
	superset       = inclusion{reversed: true}
	properSuperset = inclusion{reversed: true, proper: true}
)

func (in inclusion) holds(c *call, a, b *rt.Hash) bool {
	if in.reversed {
		a, b = b, a
	}
	return (a.Len() < b.Len() || a.Len() == b.Len() && !in.proper) && byEqual.within(c, a, b)
}

func (in inclusion) hashes(c *call, self value, args arguments) value {
	return rt.Bool(in.holds(c, c.Hash(self), c.Hash(args[0])))
}
