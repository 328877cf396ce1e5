package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	setClass = rt.NewClass(rt.ObjectClass, "Set", rt.ObjectClass)
	// A subclass of Set behaves as it did when Set was written in Ruby: it keeps the
	// old inspect, and every element arrives through its add. Subclasses of
	// Set::CoreSet do not.
	coreSetClass = rt.NewClass(setClass, "CoreSet", setClass)
)

// set is a Set's payload. Its elements are the keys of a table, whose values are
// nil, and which no script sees: the Set's own content label covers it.
type set struct{ table *rt.Hash }

// CopyPayload implements [rt.Copier].
func (s *set) CopyPayload(c *call) { s.table = copyTable(c, s.table, 0) }

func newSet(c *call, class *rt.Class, table *rt.Hash) value { return rt.NewData(c, class, set{table}) }

func tableOf(c *call, v value) *rt.Hash { return rt.Read[set](c, v).table }

func mutTable(c *call, v value) *rt.Hash { return rt.Write[set](c, v).table }

// asTable is the table of v, if that is a Set.
func asTable(c *call, v value) (*rt.Hash, bool) {
	if s, ok := rt.As[set](c, v); ok {
		return s.table, true
	}
	return nil, false
}

func isLegacySet(c *call, v value) bool {
	return c.ClassOf(v) != setClass && !c.IsA(v, coreSetClass)
}

func defineSet(b *rt.Builder) {
	class := b.Class(setClass).Include(rt.EnumerableModule)
	class.Allocator(func(c *call, class *rt.Class) value { return newSet(c, class, c.NewHash(0)) })
	b.Class(coreSetClass)
	b.Class(rt.EnumerableModule).Def("to_set(set_class = Set, *arguments, &block)", enumerableToSet).Uses(rt.Iteration | rt.Conversion | rt.Hashing)

	class.Static().Def("[](*elements)", setLiteral).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("initialize(elements = nil, &block)", setInitialize)
	class.Def("initialize_copy(other)", setInitializeCopy)
	class.Def("replace(elements) -> Set", setReplace).Does(rt.Mutates)
	class.Def("size, length -> Integer", setSize).Uses(rt.NoProtocol)
	class.Def("empty?", setIsEmpty).Uses(rt.NoProtocol)
	class.Def("include?, member?, ===(element)", setIncludes).Uses(rt.Ordering).Quickly(quickSetIncludes)
	class.Def("add, <<(element) -> Set", setAdd).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("add?(element) -> Set", setAddIfNew).Does(rt.Mutates)
	class.Def("delete(element) -> Set", always(setDeleteIfPresent))
	class.Def("delete?(element) -> Set", setDeleteIfPresent)
	class.Def("merge(*enumerables) -> Set", setMerge).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("subtract(elements) -> Set", setSubtract)
	class.Def("clear -> Set", setClear).Does(rt.Mutates)
	class.Def("reset -> Set", setReset)
	class.Def("compare_by_identity -> Set", setCompareByIdentity)
	class.Def("compare_by_identity?", setIsByIdentity)
	class.Def("to_a -> Array", setToA).Uses(rt.Iteration | rt.Conversion)
	class.Def("to_set(set_class = Set, *arguments, &block)", setToSet).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("join(separator = nil) -> String", setJoin).Does(rt.Shows).Uses(rt.Conversion)
	class.Def("inspect, to_s -> String", setInspect)
}

// eachElement gives visit the elements of what a Set's methods take as enumerable.
func eachElement(c *call, elements value, visit func(v value)) {
	if table, ok := asTable(c, elements); ok {
		for v := range table.All {
			c.Step(1)
			visit(v)
		}
		return
	}
	kind := c.Kind(elements)
	switch {
	case kind == rt.KindArray:
		for a, i := c.Array(elements), 0; i < a.Len(); i++ {
			c.Step(1)
			visit(a.At(i))
		}
		return
	case kind != rt.KindRange && kind != rt.KindHash && c.RespondTo(elements, symEachEntry, false):
		visitYields(c, elements, symEachEntry, visit)
	case c.RespondTo(elements, symEach, false):
		visitYields(c, elements, symEach, visit)
	default:
		c.Raise(rt.ArgumentError, "value must be enumerable")
	}
}

func visitYields(c *call, receiver value, method *rt.Symbol, visit func(v value)) {
	c.SendBlock(receiver, method, rt.Invocation{}, func(args arguments) (value, bool) {
		visit(args.At(0))
		return rt.Nil, true
	})
}

// insert adds v to the set self, and reports whether it was new.
func insert(c *call, self, v value) bool {
	table := mutTable(c, self)
	if table.Iterating() && !hasKey(c, table, v) {
		c.Raise(rt.RuntimeError, "can't add a new item into set during iteration")
	}
	return addKey(c, table, v)
}

// adder is how several elements are added to self.
func adder(c *call, self value) func(v value) {
	if isLegacySet(c, self) && !c.IsBuiltin(self, symAdd) {
		return func(v value) { c.Send(self, symAdd, v) }
	}
	return func(v value) { insert(c, self, v) }
}

// addElements adds the elements to self.
func addElements(c *call, self, elements value) {
	table := mutTable(c, self)
	if from, ok := asTable(c, elements); ok && c.ClassOf(elements) == c.ClassOf(self) {
		addAll(c, table, from)
	} else {
		eachElement(c, elements, adder(c, self))
	}
}

func enumerableToSet(c *call, self value, args arguments) value {
	class, arguments := setClass.Value(), []value{self}
	if len(args) > 0 {
		if c.ClassOf(self) != setClass {
			c.Warn("passing arguments to Enumerable#to_set is deprecated")
		}
		class, arguments = args[0], append(arguments, args[1:]...)
	}
	return c.SendWith(class, symNew, rt.Invocation{Args: arguments, Block: c.Block()})
}

func setToSet(c *call, self value, args arguments) value {
	if len(args) == 0 && !c.HasBlock() && c.ClassOf(self) == setClass {
		return self
	}
	return enumerableToSet(c, self, args)
}

func setLiteral(c *call, self value, args arguments) value {
	class := c.Class(self)
	out := newSet(c, class, c.NewHash(len(args)))
	if isLegacySet(c, out) {
		return c.New(class, c.ArrayOf(args...))
	}
	for _, v := range args {
		c.Step(1)
		insert(c, out, v)
	}
	return out
}

func setInitialize(c *call, self value, args arguments) value {
	switch c.Mutate(self); {
	case c.IsNil(args.At(0)):
	case c.HasBlock():
		add := adder(c, self)
		eachElement(c, args[0], func(v value) { add(c.Yield(v)) })
	default:
		if s := rt.Write[set](c, self); c.Kind(args[0]) == rt.KindArray && s.table.Len() == 0 && !s.table.Iterating() {
			s.table = tableLike(c, s.table, min(c.Array(args[0]).Len(), presizedEntries))
		}
		addElements(c, self, args[0])
	}
	return self
}

func setInitializeCopy(c *call, self value, args arguments) value {
	if table, from := mutTable(c, self), tableOf(c, args[0]); table != from {
		refuseWhileIterating(c, table, "cannot replace set")
		table.CopyFrom(c, from)
	}
	return self
}

func setReplace(c *call, self value, args arguments) value {
	table := mutTable(c, self)
	if _, ok := asTable(c, args[0]); ok {
		return setInitializeCopy(c, self, args)
	}
	refuseWhileIterating(c, table, "cannot replace set")
	if !c.RespondTo(args[0], symEachEntry, false) && !c.RespondTo(args[0], symEach, false) {
		c.Raise(rt.ArgumentError, "value must be enumerable")
	}
	table.Clear()
	addElements(c, self, args[0])
	return self
}

func setSize(c *call, self value, _ arguments) value { return rt.Int(tableOf(c, self).Len()) }

func setIsEmpty(c *call, self value, _ arguments) value { return rt.Bool(tableOf(c, self).Len() == 0) }

func setIncludes(c *call, self value, args arguments) value {
	return rt.Bool(hasKey(c, tableOf(c, self), args[0]))
}

func setAdd(c *call, self value, args arguments) value {
	insert(c, self, args[0])
	return self
}

func setAddIfNew(c *call, self value, args arguments) value {
	return ifChanged(self, insert(c, self, args[0]))
}

func setDeleteIfPresent(c *call, self value, args arguments) value {
	_, deleted := mutTable(c, self).Delete(c, args[0])
	return ifChanged(self, deleted)
}

func setMerge(c *call, self value, args arguments) value {
	if c.KeywordsLast() {
		c.Raise(rt.ArgumentError, "no keywords accepted")
	}
	refuseWhileIterating(c, mutTable(c, self), "cannot add to set")
	for _, elements := range args {
		addElements(c, self, elements)
	}
	return self
}

func setSubtract(c *call, self value, args arguments) value {
	c.Mutate(self)
	eachElement(c, args[0], func(v value) { mutTable(c, self).Delete(c, v) })
	return self
}

func setClear(c *call, self value, _ arguments) value {
	mutTable(c, self).Clear()
	return self
}

func setReset(c *call, self value, _ arguments) value {
	return rehash(c, self, tableOf(c, self), "reset")
}

func setCompareByIdentity(c *call, self value, _ arguments) value {
	return compareByIdentity(c, self, tableOf(c, self))
}

func setIsByIdentity(c *call, self value, _ arguments) value {
	return rt.Bool(tableOf(c, self).ByIdentity())
}

func setToA(c *call, self value, _ arguments) value { return keysOf(c, tableOf(c, self)).Value() }

func setJoin(c *call, self value, args arguments) value {
	return arrayJoin(c, setToA(c, self, nil), args)
}

func setInspect(c *call, self value, _ arguments) value {
	table, name := tableOf(c, self), c.ClassOf(self).String()
	open, end := name+"[", "]"
	if isLegacySet(c, self) {
		open, end = "#<"+name+": {", "}>"
	}
	text := inspectContainer(c, self, open, end, func(l *listing) {
		for v := range table.All {
			l.next(c)
			l.add(c, v)
		}
	})
	c.String(text).SetEncoding(rt.UTF8)
	return text
}
