package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	productClass = rt.NewClass(enumeratorClass, "Product", enumeratorClass)
	symEachEntry = rt.Intern("each_entry")
)

func defineProduct(b *rt.Builder) {
	b.Class(enumeratorClass).Static().Def("product(*enumerables, &block)", product)
	d := b.Class(productClass)
	d.Undef(externalMethods...)
	d.Def("initialize(*enumerables)", productInitialize)
	d.Def("initialize_copy(other)", copyPayload[enumerator])
	d.Def("each(&block)", productEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration)
	d.Def("size() -> Numeric", productSize).Uses(rt.NoProtocol)
	d.Def("rewind()", func(c *call, self value, _ arguments) value { return rewindParts(c, self, rt.Many) })
	d.Def("inspect() -> String", inspectParts)
}

func productInitialize(c *call, self value, args arguments) value {
	if c.KeywordsLast() {
		var unknown []string
		for key := range c.Hash(args[len(args)-1]).All {
			unknown = append(unknown, c.Inspect(key))
		}
		c.RaiseKeywords("unknown", unknown)
	}
	return initializeParts(c, self, args)
}

func product(c *call, _ value, args arguments) value {
	result := productInitialize(c, rt.NewData(c, productClass, enumerator{}), args)
	if c.HasBlock() {
		return unless(productEach(c, result, nil), rt.Nil)
	}
	return result
}

func productEach(c *call, self value, _ arguments) value {
	if !c.HasBlock() {
		return blockless(c, self, nil, productSize)
	}
	parts := partsOf(c, self)
	return unless(combine(c, parts, c.NewArray(len(parts)), 0), self)
}

// combine yields every way to fill row from position at on.
func combine(c *call, parts []value, row *rt.Array, at int) value {
	if at == len(parts) {
		return c.Iterate(c.ArrayOf(row.Values()...))
	}
	return walkMethod(c, parts[at], symEachEntry, rt.Invocation{}, func(it item) value {
		row.Set(c, at, it.value(c))
		return unless(combine(c, parts, row, at+1), rt.Nil)
	})
}

func productSize(c *call, self value, _ arguments) value {
	sizes := c.NewArray(0)
	for _, part := range partsOf(c, self) {
		size := sizeOf(c, part, nil)
		if c.Identical(size, rt.Int(0)) {
			return size
		}
		sizes.Push(c, size)
	}
	result := rt.Int(1)
	for _, size := range sizes.Values() {
		if !c.IsInteger(size) && c.Kind(size) != rt.KindFloat {
			return rt.Nil
		}
		if result = c.Send(result, symTimes, size); isInfinite(c, result) {
			break
		}
	}
	return result
}
