package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

var chainClass = rt.NewClass(enumeratorClass, "Chain", enumeratorClass)

// externalMethods are those that a Chain and a Product lack.
var externalMethods = []string{"next", "next_values", "peek", "peek_values", "feed"}

func defineChain(b *rt.Builder) {
	b.Class(rt.EnumerableModule).Def("chain(*others)", chain)
	b.Class(enumeratorClass).Def("+(other)", chain).Uses(rt.Conversion | rt.Coercion)
	d := b.Class(chainClass)
	d.Undef(externalMethods...)
	d.Def("initialize(*enumerables)", initializeParts)
	d.Def("initialize_copy(other)", copyPayload[enumerator])
	d.Def("each(*args, &block)", chainEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration)
	d.Def("size() -> Numeric", chainSize).Uses(rt.NoProtocol)
	d.Def("rewind()", func(c *call, self value, _ arguments) value {
		return rewindParts(c, self, initialized(c, self).reached)
	})
	d.Def("inspect() -> String", inspectParts)
}

func initializeParts(c *call, self value, args arguments) value {
	*rt.Write[enumerator](c, self) = enumerator{method: symEach, parts: c.ArrayOf(args...)}
	return self
}

// partsOf lists what a Chain or a Product is made of. No script can change the list.
func partsOf(c *call, self value) []value {
	e := rt.Read[enumerator](c, self)
	if c.IsNil(e.parts) {
		c.Raise(rt.ArgumentError, "uninitialized enumerator")
	}
	return c.Array(e.parts).Values()
}

func chain(c *call, self value, args arguments) value {
	parts := c.NewArray(1 + len(args))
	parts.Push(c, self)
	parts.Append(c, args...)
	result := rt.NewData(c, chainClass, enumerator{method: symEach, parts: parts.Value()})
	for _, part := range parts.Values() {
		if c.IsA(part, lazyClass) {
			return lazy(c, result, nil)
		}
	}
	return result
}

func chainEach(c *call, self value, args arguments) value {
	if !c.HasBlock() {
		if len(args) == 0 {
			return blockless(c, self, nil, chainSize)
		}
		return blockless(c, self, args, nil)
	}
	e := rt.Read[enumerator](c, self)
	for i, part := range partsOf(c, self) {
		if !c.IsFrozen(self) {
			c.Mutate(self)
			e.reached = i + 1
		}
		if v := c.IterateSend(part, symEach, c.Forward(args)); v.IsUnwinding() {
			return v
		}
	}
	return self
}

func chainSize(c *call, self value, _ arguments) value {
	sum := rt.Int(0)
	for _, part := range partsOf(c, self) {
		size := sizeOf(c, part, nil)
		if !c.IsInteger(size) {
			return size
		}
		sum = c.Send(sum, symPlus, size)
	}
	return sum
}

// rewindParts rewinds the first n parts, last first.
func rewindParts(c *call, self value, n int) value {
	parts, e := partsOf(c, self), rt.Write[enumerator](c, self)
	for i := min(n, len(parts)) - 1; i >= 0; i-- {
		c.TrySend(parts[i], symRewind)
	}
	e.reached = 0
	return self
}

func inspectParts(c *call, self value, _ arguments) value {
	return inspecting(c, self, func(e *enumerator, out *rt.String) { out.Append(c, c.Inspect(e.parts)) })
}
