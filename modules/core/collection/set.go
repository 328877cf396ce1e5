package collection

import "github.com/adjutant/adjutant/internal/rt"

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
func (s *set) CopyPayload(c *Call) { s.table = copyTable(c, s.table, 0) }

func newSet(c *Call, class *rt.Class, table *rt.Hash) Value { return rt.NewData(c, class, set{table}) }

func tableOf(c *Call, v Value) *rt.Hash { return rt.Read[set](c, v).table }

func mutTable(c *Call, v Value) *rt.Hash { return rt.Write[set](c, v).table }

// asTable is the table of v, if that is a Set.
func asTable(c *Call, v Value) (*rt.Hash, bool) {
	if s, ok := rt.As[set](c, v); ok {
		return s.table, true
	}
	return nil, false
}

func isLegacySet(c *Call, v Value) bool {
	return c.ClassOf(v) != setClass && !c.IsA(v, coreSetClass)
}

func defineSet(b *rt.Builder) {
	class := b.Class(setClass).Include(rt.EnumerableModule)
	class.Allocator(func(c *Call, class *rt.Class) Value { return newSet(c, class, c.NewHash(0)) })
	b.Class(coreSetClass)
	b.Class(rt.EnumerableModule).Def("to_set(set_class = Set, *arguments, &block)", enumerableToSet)

	class.Static().Def("[](*elements)", setLiteral)
	class.Def("initialize(elements = nil, &block)", setInitialize)
	class.Def("initialize_copy(other)", setInitializeCopy)
	class.Def("replace(elements) -> Set", setReplace)
	class.Def("size, length -> Integer", setSize)
	class.Def("empty?", setIsEmpty)
	class.Def("include?, member?, ===(element)", setIncludes).Quickly(quickSetIncludes)
	class.Def("add, <<(element) -> Set", setAdd)
	class.Def("add?(element) -> Set", setAddIfNew)
	class.Def("delete(element) -> Set", always(setDeleteIfPresent))
	class.Def("delete?(element) -> Set", setDeleteIfPresent)
	class.Def("merge(*enumerables) -> Set", setMerge)
	class.Def("subtract(elements) -> Set", setSubtract)
	class.Def("clear -> Set", setClear)
	class.Def("reset -> Set", setReset)
	class.Def("compare_by_identity -> Set", setCompareByIdentity)
	class.Def("compare_by_identity?", setIsByIdentity)
	class.Def("to_a -> Array", setToA)
	class.Def("to_set(set_class = Set, *arguments, &block)", setToSet)
	class.Def("join(separator = nil) -> String", setJoin)
	class.Def("inspect, to_s -> String", setInspect)
}

// eachElement gives visit the elements of what a Set's methods take as enumerable.
func eachElement(c *Call, elements Value, visit func(v Value)) {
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

func visitYields(c *Call, receiver Value, method *rt.Symbol, visit func(v Value)) {
	c.SendBlock(receiver, method, rt.Invocation{}, func(args Args) (Value, bool) {
		visit(args.At(0))
		return rt.Nil, true
	})
}

// insert adds v to the set self, and reports whether it was new.
func insert(c *Call, self, v Value) bool {
	table := mutTable(c, self)
	if table.Iterating() && !hasKey(c, table, v) {
		c.Raise(rt.RuntimeError, "can't add a new item into set during iteration")
	}
	return addKey(c, table, v)
}

// adder is how several elements are added to self.
func adder(c *Call, self Value) func(v Value) {
	if isLegacySet(c, self) && !c.IsBuiltin(self, symAdd) {
		return func(v Value) { c.Send(self, symAdd, v) }
	}
	return func(v Value) { insert(c, self, v) }
}

// addElements adds the elements to self.
func addElements(c *Call, self, elements Value) {
	table := mutTable(c, self)
	if from, ok := asTable(c, elements); ok && c.ClassOf(elements) == c.ClassOf(self) {
		addAll(c, table, from)
	} else {
		eachElement(c, elements, adder(c, self))
	}
}

func enumerableToSet(c *Call, self Value, args Args) Value {
	class, arguments := setClass.Value(), []Value{self}
	if len(args) > 0 {
		if c.ClassOf(self) != setClass {
			c.Warn("passing arguments to Enumerable#to_set is deprecated")
		}
		class, arguments = args[0], append(arguments, args[1:]...)
	}
	return c.SendWith(class, symNew, rt.Invocation{Args: arguments, Block: c.Block()})
}

func setToSet(c *Call, self Value, args Args) Value {
	if len(args) == 0 && !c.HasBlock() && c.ClassOf(self) == setClass {
		return self
	}
	return enumerableToSet(c, self, args)
}

func setLiteral(c *Call, self Value, args Args) Value {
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

func setInitialize(c *Call, self Value, args Args) Value {
	switch c.Mutate(self); {
	case c.IsNil(args.At(0)):
	case c.HasBlock():
		add := adder(c, self)
		eachElement(c, args[0], func(v Value) { add(c.Yield(v)) })
	default:
		if s := rt.Write[set](c, self); c.Kind(args[0]) == rt.KindArray && s.table.Len() == 0 && !s.table.Iterating() {
			s.table = tableLike(c, s.table, min(c.Array(args[0]).Len(), presizedEntries))
		}
		addElements(c, self, args[0])
	}
	return self
}

func setInitializeCopy(c *Call, self Value, args Args) Value {
	if table, from := mutTable(c, self), tableOf(c, args[0]); table != from {
		refuseWhileIterating(c, table, "cannot replace set")
		table.CopyFrom(c, from)
	}
	return self
}

func setReplace(c *Call, self Value, args Args) Value {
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

func setSize(c *Call, self Value, _ Args) Value { return rt.Int(tableOf(c, self).Len()) }

func setIsEmpty(c *Call, self Value, _ Args) Value { return rt.Bool(tableOf(c, self).Len() == 0) }

func setIncludes(c *Call, self Value, args Args) Value {
	return rt.Bool(hasKey(c, tableOf(c, self), args[0]))
}

func setAdd(c *Call, self Value, args Args) Value {
	insert(c, self, args[0])
	return self
}

func setAddIfNew(c *Call, self Value, args Args) Value {
	return ifChanged(self, insert(c, self, args[0]))
}

func setDeleteIfPresent(c *Call, self Value, args Args) Value {
	_, deleted := mutTable(c, self).Delete(c, args[0])
	return ifChanged(self, deleted)
}

func setMerge(c *Call, self Value, args Args) Value {
	if c.KeywordsLast() {
		c.Raise(rt.ArgumentError, "no keywords accepted")
	}
	refuseWhileIterating(c, mutTable(c, self), "cannot add to set")
	for _, elements := range args {
		addElements(c, self, elements)
	}
	return self
}

func setSubtract(c *Call, self Value, args Args) Value {
	c.Mutate(self)
	eachElement(c, args[0], func(v Value) { mutTable(c, self).Delete(c, v) })
	return self
}

func setClear(c *Call, self Value, _ Args) Value {
	mutTable(c, self).Clear()
	return self
}

func setReset(c *Call, self Value, _ Args) Value { return rehash(c, self, tableOf(c, self), "reset") }

func setCompareByIdentity(c *Call, self Value, _ Args) Value {
	return compareByIdentity(c, self, tableOf(c, self))
}

func setIsByIdentity(c *Call, self Value, _ Args) Value {
	return rt.Bool(tableOf(c, self).ByIdentity())
}

func setToA(c *Call, self Value, _ Args) Value { return keysOf(c, tableOf(c, self)).Value() }

func setJoin(c *Call, self Value, args Args) Value { return arrayJoin(c, setToA(c, self, nil), args) }

func setInspect(c *Call, self Value, _ Args) Value {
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
