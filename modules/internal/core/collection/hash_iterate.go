package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineHashIterate(hash rt.Definer) {
	hash.Def("each, each_pair(&block)", hashEach).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(hashSize)
	hash.Def("each_key(&block)", hashEachKey).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(hashSize)
	hash.Def("each_value(&block)", hashEachValue).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(hashSize)
	hash.Def("any?(pattern = nil, &block)", hashAny).Uses(rt.Ordering)
	hash.Def("select, filter(&block) -> Hash", keepTruthy.hash).Uses(rt.Iteration).Enumerates(hashSize)
	hash.Def("reject(&block) -> Hash", keepFalsy.hash).Uses(rt.Iteration).Enumerates(hashSize)
	hash.Def("select!, filter!(&block) -> Hash", keepTruthy.hashInPlace).Enumerates(hashSize)
	hash.Def("reject!(&block) -> Hash", keepFalsy.hashInPlace).Enumerates(hashSize)
	hash.Def("keep_if(&block) -> Hash", always(keepTruthy.hashInPlace)).Enumerates(hashSize)
	hash.Def("delete_if(&block) -> Hash", always(keepFalsy.hashInPlace)).Enumerates(hashSize)
	hash.Def("compact -> Hash", hashCompact).Uses(rt.Iteration)
	hash.Def("compact! -> Hash", hashCompactInPlace)
}

func hashEach(c *call, self value, _ arguments) value {
	for key, value := range c.Hash(self).All {
		if v := c.YieldPair(key, value); v.IsUnwinding() {
			return v
		}
	}
	return self
}

// eachKey yields the keys of self's table.
func eachKey(c *call, self value, table *rt.Hash) value {
	for key := range table.All {
		if v := c.Iterate(key); v.IsUnwinding() {
			return v
		}
	}
	return self
}

func hashEachKey(c *call, self value, _ arguments) value { return eachKey(c, self, c.Hash(self)) }

func hashEachValue(c *call, self value, _ arguments) value {
	for _, value := range c.Hash(self).All {
		if v := c.Iterate(value); v.IsUnwinding() {
			return v
		}
	}
	return self
}

func hashAny(c *call, self value, args arguments) value {
	if c.Hash(self).Len() > 0 {
		c.WarnUnusedBlock(args)
	}
	for key, value := range c.Hash(self).All {
		holds := true
		if len(args) > 0 {
			holds = c.CaseEqual(args[0], c.ArrayOf(key, value))
		} else if c.HasBlock() {
			holds = c.Truthy(c.Must(c.YieldPair(key, value)))
		}
		if holds {
			return rt.True
		}
	}
	return rt.False
}

// tableLike is an empty plain hash that compares keys as h does.
func tableLike(c *call, h *rt.Hash, room int) *rt.Hash {
	out := c.NewHash(room)
	if h.ByIdentity() {
		out.CompareByIdentity(c)
	}
	return out
}

// siftTable keeps the entries of self's table that keep accepts. It answers self
// if any went, and otherwise nil.
func siftTable(c *call, self value, table *rt.Hash, keep func(key, value value) bool) value {
	c.Mutate(self)
	before, next := table.Len(), 0
	for key, value := range table.All {
		_, next, _ = table.Next(next)
		c.Step(1)
		if !keep(key, value) {
			c.Mutate(self) // the block may have frozen it
			table.DeleteAt(c, next)
		}
	}
	return ifChanged(self, table.Len() != before)
}

func (f filter) hash(c *call, self value, _ arguments) value {
	h := c.Hash(self)
	out := tableLike(c, h, min(h.Len(), presizedElements))
	for key, value := range h.All {
		if f.keeps(c, c.YieldAll(key, value)) {
			out.Set(c, key, value)
		}
	}
	return out.Value()
}

func (f filter) hashInPlace(c *call, self value, _ arguments) value {
	return siftTable(c, self, c.Hash(self), func(key, value value) bool { return f.keeps(c, c.YieldAll(key, value)) })
}

func hashCompact(c *call, self value, _ arguments) value {
	out := hashMerge(c, self, nil)
	hashCompactInPlace(c, out, nil)
	return out
}

func hashCompactInPlace(c *call, self value, _ arguments) value {
	return siftTable(c, self, c.Hash(self), func(_, value value) bool { return !c.IsNil(value) })
}
