package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineHashAccess(hash rt.Definer) {
	hash.Def("[](key)", hashGet).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	hash.Def("[]=, store(key, value)", hashStore).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	hash.Def("fetch(key, default = nil, &block)", hashFetch).Uses(rt.Iteration | rt.Conversion | rt.Hashing).Once().Quickly(quickFetch)
	hash.Def("dig(key, *keys)", hashDig)
	hash.Def("values_at(*keys) -> Array", hashValuesAt)
	hash.Def("fetch_values(*keys, &block) -> Array", hashFetchValues)
	hash.Def("key?, has_key?, include?, member?(key)", hashHasKey).Uses(rt.Iteration | rt.Conversion | rt.Hashing).Quickly(quickHasKey)
	hash.Def("value?, has_value?(value)", hashHasValue)
	hash.Def("key(value)", hashKey)
	hash.Def("assoc(key) -> Array", hashAssoc)
	hash.Def("rassoc(value) -> Array", hashRassoc)
	hash.Def("keys -> Array", hashKeys).Uses(rt.Iteration)
	hash.Def("values -> Array", hashValues).Uses(rt.Iteration)
	hash.Def("to_a -> Array", hashToA).Uses(rt.Iteration | rt.Conversion)
	hash.Def("flatten(depth = 1) -> Array", hashFlatten).Uses(rt.Iteration | rt.Conversion)
	hash.Def("delete(key, &block)", hashDelete).Once()
	hash.Def("shift -> Array", hashShift).Uses(rt.Iteration)
	hash.Def("clear -> Hash", hashClear).Does(rt.Mutates)
}

// lookUp is Hash#[].
func lookUp(c *call, self, key value) value {
	if v, ok := c.Hash(self).Get(c, key); ok {
		return v
	}
	if c.DispatchClass(self) == c.Interp().Fast.Hash {
		return hashDefault(c, self, arguments{key})
	}
	return c.Send(self, symDefault, key)
}

func hashGet(c *call, self value, args arguments) value { return lookUp(c, self, args[0]) }

func hashStore(c *call, self value, args arguments) value {
	c.MutHash(self).Set(c, args[0], args[1])
	return args[1]
}

// longestKeyShown is how many characters of a missing key its error quotes.
const longestKeyShown = 65

func hashFetch(c *call, self value, args arguments) value {
	c.WarnUnusedDefault(args)
	switch v, ok := c.Hash(self).Get(c, args[0]); {
	case ok:
		return v
	case c.HasBlock():
		return c.Yield(args[0])
	case len(args) > 1:
		return args[1]
	}
	var shown string
	if _, failed := c.Rescue(func() { shown = c.Inspect(args[0]) }); failed {
		shown = c.DefaultToS(args[0])
	}
	return c.RaiseKey(self, args[0], "key not found: %s", shorten(shown, longestKeyShown))
}

// shorten cuts text to at most n characters, ending it with "..." if any go.
func shorten(text string, n int) string {
	count, kept := 0, 0
	for at := range text {
		if count == n-len("...") {
			kept = at
		}
		if count++; count > n {
			return text[:kept] + "..."
		}
	}
	return text
}

func hashDig(c *call, self value, args arguments) value {
	return dig(c, lookUp(c, self, args[0]), args[1:])
}

func hashValuesAt(c *call, self value, args arguments) value {
	return forEachArgument(c, self, args, hashGet)
}

func hashFetchValues(c *call, self value, args arguments) value {
	return forEachArgument(c, self, args, hashFetch)
}

func hashHasKey(c *call, self value, args arguments) value {
	return rt.Bool(hasKey(c, c.Hash(self), args[0]))
}

// entryWith is the first entry whose value == target.
func entryWith(c *call, self, target value) (rt.Entry, bool) {
	for key, value := range c.Hash(self).All {
		c.Step(1)
		if c.Equal(value, target) {
			return rt.Entry{Key: key, Value: value}, true
		}
	}
	return rt.Entry{}, false
}

func hashHasValue(c *call, self value, args arguments) value {
	_, ok := entryWith(c, self, args[0])
	return rt.Bool(ok)
}

func hashKey(c *call, self value, args arguments) value {
	e, _ := entryWith(c, self, args[0])
	return e.Key
}

func hashRassoc(c *call, self value, args arguments) value {
	if e, ok := entryWith(c, self, args[0]); ok {
		return c.ArrayOf(e.Key, e.Value)
	}
	return rt.Nil
}

func hashAssoc(c *call, self value, args arguments) value {
	h := c.Hash(self)
	if h.ByIdentity() {
		if value, ok := h.Get(c, args[0]); ok {
			return c.ArrayOf(args[0], value)
		}
		return rt.Nil
	}
	for key, value := range h.All {
		c.Step(1)
		if c.Equal(args[0], key) {
			return c.ArrayOf(key, value)
		}
	}
	return rt.Nil
}

func keysOf(c *call, h *rt.Hash) *rt.Array {
	out := c.NewArray(h.Len())
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		out.Push(c, e.Key)
	}
	return out
}

func hashKeys(c *call, self value, _ arguments) value { return keysOf(c, c.Hash(self)).Value() }

func valuesOf(c *call, h *rt.Hash) *rt.Array {
	out := c.NewArray(h.Len())
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		out.Push(c, e.Value)
	}
	return out
}

func hashValues(c *call, self value, _ arguments) value { return valuesOf(c, c.Hash(self)).Value() }

func pairsOf(c *call, h *rt.Hash) *rt.Array {
	out := c.NewArray(h.Len())
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		c.Step(1)
		out.Push(c, c.ArrayOf(e.Key, e.Value))
	}
	return out
}

func hashToA(c *call, self value, _ arguments) value { return pairsOf(c, c.Hash(self)).Value() }

func hashFlatten(c *call, self value, args arguments) value {
	depth := 1
	if len(args) > 0 {
		depth = c.Int(args[0])
	}
	h := c.Hash(self)
	out := c.NewArray(2 * h.Len())
	flatten(c, out, pairsOf(c, h), depth)
	return out.Value()
}

func hashDelete(c *call, self value, args arguments) value {
	v, ok := c.MutHash(self).Delete(c, args[0])
	if !ok && c.HasBlock() {
		return c.Yield(args[0])
	}
	return v
}

func hashShift(c *call, self value, _ arguments) value {
	h := c.MutHash(self)
	e, next, ok := h.Next(0)
	if !ok {
		return rt.Nil
	}
	h.DeleteAt(c, next)
	return c.ArrayOf(e.Key, e.Value)
}

func hashClear(c *call, self value, _ arguments) value {
	c.MutHash(self).Clear()
	return self
}
