package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineHashDerive(hash rt.Definer) {
	hash.Def("merge(*others, &block) -> Hash", hashMerge).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	hash.Def("update, merge!(*others, &block) -> Hash", hashUpdate)
	hash.Def("to_h(&block) -> Hash", hashToH).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	hash.Def("slice(*keys) -> Hash", hashSlice)
	hash.Def("except(*keys) -> Hash", hashExcept)
	hash.Def("invert -> Hash", hashInvert)
	hash.Def("transform_values(&block) -> Hash", hashTransformValues).Enumerates(hashSize)
	hash.Def("transform_values!(&block) -> Hash", hashTransformValuesInPlace).Enumerates(hashSize)
	hash.Def("transform_keys(renames = nil, &block)", hashTransformKeys)
	hash.Def("transform_keys!(renames = nil, &block)", hashTransformKeysInPlace)
}

// copyTable is a plain copy of h, without its default, and with room for more entries.
func copyTable(c *call, h *rt.Hash, more int) *rt.Hash {
	out := c.NewHash(h.Len() + more)
	out.CopyFrom(c, h)
	return out
}

func hashMerge(c *call, self value, args arguments) value {
	h, more := c.Hash(self), 0
	if c.Kind(args.At(0)) == rt.KindHash {
		more = c.Hash(args[0]).Len()
	}
	out := copyTable(c, h, more)
	copyDefault(out, h)
	merge(c, out, args)
	return c.Adopt(out.Value(), c.ClassOf(self))
}

func hashUpdate(c *call, self value, args arguments) value {
	merge(c, c.MutHash(self), args)
	return self
}

// merge adds others to h. The block, if there is one, settles a key that both have.
func merge(c *call, h *rt.Hash, others arguments) {
	for _, other := range others {
		for key, value := range c.Hash(other).All {
			c.Step(1)
			if c.HasBlock() {
				if old, ok := h.Get(c, key); ok {
					value = c.YieldAll(key, old, value)
					if c.IsFrozen(h.Value()) {
						c.RaiseFrozen(h.Value())
					}
				}
			}
			h.Set(c, key, value)
		}
	}
}

func hashToH(c *call, self value, _ arguments) value {
	h := c.Hash(self)
	if !c.HasBlock() {
		if c.ClassOf(self) == rt.HashClass {
			return self
		}
		out := copyTable(c, h, 0)
		copyDefault(out, h)
		return out.Value()
	}
	out := c.NewHash(min(h.Len(), presizedEntries))
	for key, value := range h.All {
		v := c.YieldAll(key, value)
		pair, ok := c.AsArray(v)
		if !ok {
			c.Raise(rt.TypeError, "wrong element type %s (expected array)", c.TypeName(v))
		}
		if pair.Len() != 2 {
			c.Raise(rt.ArgumentError, "element has wrong array length (expected 2, was %d)", pair.Len())
		}
		out.Set(c, pair.At(0), pair.At(1))
	}
	return out.Value()
}

func hashSlice(c *call, self value, args arguments) value {
	h := c.Hash(self)
	out := tableLike(c, h, min(len(args), h.Len()))
	for _, key := range args {
		c.Step(1)
		if value, ok := h.Get(c, key); ok {
			out.Set(c, key, value)
		}
	}
	return out.Value()
}

func hashExcept(c *call, self value, args arguments) value {
	out := copyTable(c, c.Hash(self), 0)
	for _, key := range args {
		c.Step(1)
		out.Delete(c, key)
	}
	return out.Value()
}

func hashInvert(c *call, self value, _ arguments) value {
	h := c.Hash(self)
	out := c.NewHash(min(h.Len(), presizedEntries))
	for key, value := range h.All {
		c.Step(1)
		out.Set(c, value, key)
	}
	return out.Value()
}

func hashTransformValues(c *call, self value, _ arguments) value {
	out := copyTable(c, c.Hash(self), 0)
	for e, next, ok := out.Next(0); ok; e, next, ok = out.Next(next) {
		out.SetAt(next, c.Yield(e.Value))
	}
	return out.Value()
}

func hashTransformValuesInPlace(c *call, self value, _ arguments) value {
	h, next := c.MutHash(self), 0
	for _, value := range h.All {
		_, next, _ = h.Next(next)
		value = c.Yield(value)
		c.MutHash(self).SetAt(next, value)
	}
	return self
}

// renamer gives transform_keys its new keys: from a hash, or else from the block.
type renamer struct{ renames *rt.Hash }

func newRenamer(c *call, args arguments) renamer {
	if len(args) == 0 {
		return renamer{}
	}
	return renamer{c.Hash(args[0])}
}

func (r renamer) rename(c *call, key value) value {
	if r.renames != nil {
		if renamed, ok := r.renames.Get(c, key); ok {
			c.Step(1)
			return renamed
		}
	}
	return keyOf(c, key)
}

func hashTransformKeys(c *call, self value, args arguments) value {
	if len(args) == 0 && !c.HasBlock() {
		return enumerator(c, self, hashSize)
	}
	r, h := newRenamer(c, args), c.Hash(self)
	out := c.NewHash(min(h.Len(), presizedEntries))
	for key, value := range h.All {
		out.Set(c, r.rename(c, key), value)
	}
	return out.Value()
}

func hashTransformKeysInPlace(c *call, self value, args arguments) value {
	if len(args) == 0 && !c.HasBlock() {
		return enumerator(c, self, hashSize)
	}
	r, h := newRenamer(c, args), c.MutHash(self)
	// An old key that an earlier entry has been renamed to must not be deleted.
	old, taken := copyTable(c, h, 0), tableLike(c, h, 0)
	for key, value := range old.All {
		renamed := r.rename(c, key)
		c.Mutate(self)
		if !hasKey(c, taken, key) {
			h.Delete(c, key)
		}
		h.Set(c, renamed, value)
		addKey(c, taken, renamed)
	}
	return self
}
