package collection

import "github.com/adjutant/adjutant/internal/rt"

func defineHashAccess(hash rt.Definer) {
	hash.Def("[](key)", hashGet)
	hash.Def("[]=, store(key, value)", hashStore)
	hash.Def("fetch(key, default = nil, &block)", hashFetch).Once().Quickly(quickFetch)
	hash.Def("dig(key, *keys)", hashDig)
	hash.Def("values_at(*keys) -> Array", hashValuesAt)
	hash.Def("fetch_values(*keys, &block) -> Array", hashFetchValues)
	hash.Def("key?, has_key?, include?, member?(key)", hashHasKey).Quickly(quickHasKey)
	hash.Def("value?, has_value?(value)", hashHasValue)
	hash.Def("key(value)", hashKey)
	hash.Def("assoc(key) -> Array", hashAssoc)
	hash.Def("rassoc(value) -> Array", hashRassoc)
	hash.Def("keys -> Array", hashKeys)
	hash.Def("values -> Array", hashValues)
	hash.Def("to_a -> Array", hashToA)
	hash.Def("flatten(depth = 1) -> Array", hashFlatten)
	hash.Def("delete(key, &block)", hashDelete).Once()
	hash.Def("shift -> Array", hashShift)
	hash.Def("clear -> Hash", hashClear)
}

// lookUp is Hash#[].
func lookUp(c *Call, self, key Value) Value {
	if v, ok := c.Hash(self).Get(c, key); ok {
		return v
	}
	if c.DispatchClass(self) == c.Interp().Fast.Hash {
		return hashDefault(c, self, Args{key})
	}
	return c.Send(self, symDefault, key)
}

func hashGet(c *Call, self Value, args Args) Value { return lookUp(c, self, args[0]) }

func hashStore(c *Call, self Value, args Args) Value {
	c.MutHash(self).Set(c, args[0], args[1])
	return args[1]
}

// longestKeyShown is how many characters of a missing key its error quotes.
const longestKeyShown = 65

func hashFetch(c *Call, self Value, args Args) Value {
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

func hashDig(c *Call, self Value, args Args) Value { return dig(c, lookUp(c, self, args[0]), args[1:]) }

func hashValuesAt(c *Call, self Value, args Args) Value {
	return forEachArgument(c, self, args, hashGet)
}

func hashFetchValues(c *Call, self Value, args Args) Value {
	return forEachArgument(c, self, args, hashFetch)
}

func hashHasKey(c *Call, self Value, args Args) Value {
	return rt.Bool(hasKey(c, c.Hash(self), args[0]))
}

// entryWith is the first entry whose value == target.
func entryWith(c *Call, self, target Value) (rt.Entry, bool) {
	for key, value := range c.Hash(self).All {
		if c.Step(1); c.Equal(value, target) {
			return rt.Entry{Key: key, Value: value}, true
		}
	}
	return rt.Entry{}, false
}

func hashHasValue(c *Call, self Value, args Args) Value {
	_, ok := entryWith(c, self, args[0])
	return rt.Bool(ok)
}

func hashKey(c *Call, self Value, args Args) Value {
	e, _ := entryWith(c, self, args[0])
	return e.Key
}

func hashRassoc(c *Call, self Value, args Args) Value {
	if e, ok := entryWith(c, self, args[0]); ok {
		return c.ArrayOf(e.Key, e.Value)
	}
	return rt.Nil
}

func hashAssoc(c *Call, self Value, args Args) Value {
	h := c.Hash(self)
	if h.ByIdentity() {
		if value, ok := h.Get(c, args[0]); ok {
			return c.ArrayOf(args[0], value)
		}
		return rt.Nil
	}
	for key, value := range h.All {
		if c.Step(1); c.Equal(args[0], key) {
			return c.ArrayOf(key, value)
		}
	}
	return rt.Nil
}

func keysOf(c *Call, h *rt.Hash) *rt.Array {
	out := c.NewArray(h.Len())
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		out.Push(c, e.Key)
	}
	return out
}

func hashKeys(c *Call, self Value, _ Args) Value { return keysOf(c, c.Hash(self)).Value() }

func valuesOf(c *Call, h *rt.Hash) *rt.Array {
	out := c.NewArray(h.Len())
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		out.Push(c, e.Value)
	}
	return out
}

func hashValues(c *Call, self Value, _ Args) Value { return valuesOf(c, c.Hash(self)).Value() }

func pairsOf(c *Call, h *rt.Hash) *rt.Array {
	out := c.NewArray(h.Len())
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		c.Step(1)
		out.Push(c, c.ArrayOf(e.Key, e.Value))
	}
	return out
}

func hashToA(c *Call, self Value, _ Args) Value { return pairsOf(c, c.Hash(self)).Value() }

func hashFlatten(c *Call, self Value, args Args) Value {
	depth := 1
	if len(args) > 0 {
		depth = c.Int(args[0])
	}
	h := c.Hash(self)
	out := c.NewArray(2 * h.Len())
	flatten(c, out, pairsOf(c, h), depth)
	return out.Value()
}

func hashDelete(c *Call, self Value, args Args) Value {
	v, ok := c.MutHash(self).Delete(c, args[0])
	if !ok && c.HasBlock() {
		return c.Yield(args[0])
	}
	return v
}

func hashShift(c *Call, self Value, _ Args) Value {
	h := c.MutHash(self)
	e, next, ok := h.Next(0)
	if !ok {
		return rt.Nil
	}
	h.DeleteAt(c, next)
	return c.ArrayOf(e.Key, e.Value)
}

func hashClear(c *Call, self Value, _ Args) Value {
	c.MutHash(self).Clear()
	return self
}
