package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineSearching(d rt.Definer) {
	d.Def("find, detect(if_none = nil, &block)", find).Uses(rt.Iteration).Enumerates(nil)
	d.Def("find_index(value = nil, &block) -> Numeric", findIndex).Uses(rt.Ordering)
	d.Def("include?, member?(value)", includes).Uses(rt.Ordering)
	d.Def("count(value = nil, &block) -> Integer", countElements).Uses(rt.Ordering)
	d.Def("all?(pattern = nil, &block)", quantifier(false, 1, 0)).Uses(rt.Ordering)
	d.Def("any?(pattern = nil, &block)", quantifier(true, 1, 1)).Uses(rt.Ordering)
	d.Def("none?(pattern = nil, &block)", quantifier(true, 1, 0)).Uses(rt.Ordering)
	d.Def("one?(pattern = nil, &block)", quantifier(true, 2, 1))
}

func find(c *call, self value, args arguments) value {
	var found value
	outcome := walk(c, self, func(it item) value {
		v := it.fitted(c).offer(c)
		if v.IsUnwinding() || !c.Truthy(v) {
			return unless(v, rt.Nil)
		}
		found = it.value(c)
		return stop
	})
	if ends(outcome) || c.IsNil(args.At(0)) {
		return unless(outcome, found)
	}
	return c.Send(args[0], symCall)
}

func findIndex(c *call, self value, args arguments) value {
	c.WarnUnusedBlock(args)
	if len(args) == 0 && !c.HasBlock() {
		return blockless(c, self, nil, nil)
	}
	index := -1
	outcome := walk(c, self, func(it item) value {
		index++
		if len(args) > 0 {
			return stopIf(c.Equal(it.value(c), args[0]))
		}
		return stopIf(c.Truthy(c.Must(it.pass(c))))
	})
	if ends(outcome) {
		return rt.Int(index)
	}
	return rt.Nil
}

func includes(c *call, self value, args arguments) value {
	return rt.Bool(ends(walk(c, self, func(it item) value { return stopIf(c.Equal(it.value(c), args[0])) })))
}

func countElements(c *call, self value, args arguments) value {
	c.WarnUnusedBlock(args)
	n := 0
	if len(args) == 0 && c.HasBlock() {
		answers(c, self, item.pass, func(_ item, v value) {
			if c.Truthy(v) {
				n++
			}
		})
		return rt.Int(n)
	}
	walk(c, self, func(it item) value {
		if len(args) == 0 || c.Equal(it.value(c), args[0]) {
			n++
		}
		return rt.Nil
	})
	return rt.Int(n)
}

// quantifier makes a method that counts, up to enough, the elements whose test
// comes out as outcome, and reports whether there were exactly wanted of them.
func quantifier(outcome bool, enough, wanted int) rt.Func {
	return func(c *call, self value, args arguments) value {
		c.WarnUnusedBlock(args)
		n := 0
		walk(c, self, func(it item) value {
			if passes(c, it, args) == outcome {
				n++
			}
			return stopIf(n >= enough)
		})
		return rt.Bool(n == wanted)
	}
}

func passes(c *call, it item, pattern arguments) bool {
	switch {
	case len(pattern) > 0:
		return c.CaseEqual(pattern[0], it.value(c))
	case c.HasBlock():
		return c.Truthy(c.Must(it.pass(c)))
	}
	return c.Truthy(it.value(c))
}
