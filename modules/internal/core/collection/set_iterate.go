package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

var symFlatten = rt.Intern("flatten")

func defineSetIterate(class rt.Definer) {
	class.Def("each(&block)", setEach).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(setSize)
	class.Def("select!, filter!(&block) -> Set", keepTruthy.setInPlace).Enumerates(setSize)
	class.Def("reject!(&block) -> Set", keepFalsy.setInPlace).Enumerates(setSize)
	class.Def("keep_if(&block) -> Set", always(keepTruthy.setInPlace)).Enumerates(setSize)
	class.Def("delete_if(&block) -> Set", always(keepFalsy.setInPlace)).Enumerates(setSize)
	class.Def("collect!, map!(&block) -> Set", setMapInPlace).Enumerates(setSize)
	class.Def("classify(&block) -> Hash", setClassify).Enumerates(setSize)
	class.Def("divide(&block) -> Set", setDivide).Enumerates(setSize)
	class.Def("flatten -> Set", setFlatten).Uses(rt.Iteration | rt.Conversion)
	class.Def("flatten! -> Set", setFlattenInPlace)
}

func setEach(c *call, self value, _ arguments) value { return eachKey(c, self, tableOf(c, self)) }

func (f filter) setInPlace(c *call, self value, _ arguments) value {
	return siftTable(c, self, tableOf(c, self), func(v, _ value) bool { return f.keeps(c, c.Yield(v)) })
}

func setMapInPlace(c *call, self value, _ arguments) value {
	table, mapped := mutTable(c, self), c.NewHash(0)
	for v := range table.All {
		addKey(c, mapped, c.Yield(v))
	}
	return setInitializeCopy(c, self, arguments{newSet(c, setClass, mapped)})
}

// addToGroup puts v in the set that groups has under key, making it if need be.
func addToGroup(c *call, groups *rt.Hash, class *rt.Class, key, v value) {
	group, ok := groups.Get(c, key)
	if !ok {
		group = newSet(c, class, c.NewHash(0))
		groups.Set(c, key, group)
	}
	addKey(c, tableOf(c, group), v)
}

func setClassify(c *call, self value, _ arguments) value {
	groups := c.NewHash(0)
	for v := range tableOf(c, self).All {
		addToGroup(c, groups, c.ClassOf(self), c.Yield(v), v)
	}
	return groups.Value()
}

func setDivide(c *call, self value, _ arguments) value {
	var groups *rt.Hash
	if c.BlockArity() == 2 {
		groups = relatedGroups(c, self)
	} else {
		groups = c.Hash(setClassify(c, self, nil))
	}
	out := c.NewHash(groups.Len())
	for _, group := range groups.All {
		addKey(c, out, group)
	}
	return newSet(c, setClass, out)
}

// relatedGroups gathers the elements that a chain of pairs connects, where the
// block holds of each pair both ways.
func relatedGroups(c *call, self value) *rt.Hash {
	groups, elements := c.NewHash(0), keysOf(c, tableOf(c, self))
	parents := newIndexes(c, elements.Len(), 1)
	root := func(i int) int {
		for parents[i] != i {
			parents[i] = parents[parents[i]]
			i = parents[i]
		}
		return i
	}
	for i, a := range elements.Values() {
		for j := i + 1; j < elements.Len(); j++ {
			if b := elements.At(j); c.Truthy(c.YieldAll(a, b)) && c.Truthy(c.YieldAll(b, a)) {
				parents[root(j)] = root(i)
			}
		}
	}
	for i, v := range elements.Values() {
		addToGroup(c, groups, c.ClassOf(self), rt.Int(root(i)), v)
	}
	return groups
}

// flattenSet adds the elements of the set v to out, opening those that are sets.
// It reports whether it opened any.
func flattenSet(c *call, out *rt.Hash, v value) (opened bool) {
	finished := c.Guard(symFlatten, v, rt.Nil, func() {
		for element := range tableOf(c, v).All {
			c.Step(1)
			if _, nested := asTable(c, element); nested {
				opened = true
				flattenSet(c, out, element)
			} else {
				addKey(c, out, element)
			}
		}
	})
	if !finished {
		c.Raise(rt.ArgumentError, "tried to flatten recursive Set")
	}
	return opened
}

func setFlatten(c *call, self value, _ arguments) value {
	out := c.NewHash(0)
	flattenSet(c, out, self)
	return newSet(c, c.ClassOf(self), out)
}

func setFlattenInPlace(c *call, self value, _ arguments) value {
	out := c.NewHash(0)
	opened := flattenSet(c, out, self)
	if opened {
		setInitializeCopy(c, self, arguments{newSet(c, setClass, out)})
	} else if !c.IsFrozen(self) {
		c.Mutate(self)
	}
	return ifChanged(self, opened)
}
