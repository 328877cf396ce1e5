package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineIteration(d rt.Definer) {
	d.Def("each_with_index(*args, &block)", eachWithIndex).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("each_with_object(memo, &block)", eachWithObject).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("each_entry(*args, &block)", eachEntry).Does(rt.ReturnsSelf).Enumerates(sizeOf)
	d.Def("reverse_each(*args, &block)", reverseEach).Enumerates(sizeOf)
	d.Def("each_slice(n, &block)", eachSlice).Does(rt.ReturnsSelf).Uses(rt.Iteration)
	d.Def("each_cons(n, &block)", eachCons).Does(rt.ReturnsSelf).Uses(rt.Iteration)
	d.Def("cycle(n = nil, &block)", cycle).Enumerates(cycleSize)
}

func eachWithIndex(c *call, self value, args arguments) value {
	if a, ok := plainArray(c, self); ok && len(args) == 0 {
		return c.IterateIndexed(a, self)
	}
	return walkIndexed(c, self, args, func(it item) value { return c.IterateAll(it.a, it.b) })
}

func eachWithObject(c *call, self value, args arguments) value {
	memo := args[0]
	if a, ok := plainArray(c, self); ok {
		return c.IterateWith(a, memo)
	}
	return unless(walk(c, self, func(it item) value { return c.IterateAll(it.value(c), memo) }), memo)
}

func eachEntry(c *call, self value, args arguments) value {
	return unless(walkWith(c, self, args, func(it item) value { return unless(it.offer(c), rt.Nil) }), self)
}

func reverseEach(c *call, self value, args arguments) value {
	all := elements(c, self, args)
	for i := all.Len() - 1; i >= 0; i-- {
		if v := c.Iterate(all.At(i)); v.IsUnwinding() {
			return v
		}
	}
	return self
}

// width converts the argument of each_slice or each_cons, which is checked even
// when there is no block.
func width(c *call, v value, complaint string) int {
	n := c.Int(v)
	if n <= 0 {
		c.Raise(rt.ArgumentError, "%s", complaint)
	}
	return n
}

// blockless is the enumerator for the running method.
func blockless(c *call, self value, args arguments, size rt.Func) value {
	return NewEnumerator(c, self, c.Method().Name, args, c.KeywordsLast(), size)
}

func eachSlice(c *call, self value, args arguments) value {
	n := width(c, args[0], "invalid slice size")
	if !c.HasBlock() {
		return blockless(c, self, args, sliceCount)
	}
	if a, ok := plainArray(c, self); ok {
		for from := 0; from < a.Len(); {
			slice := a.Values()[from:][:min(n, a.Len()-from)]
			from += len(slice)
			if v := c.Iterate(c.ArrayOf(slice...)); v.IsUnwinding() {
				return v
			}
		}
		return self
	}
	pending := c.NewArray(0)
	outcome := walk(c, self, func(it item) value {
		pending.Push(c, it.value(c))
		if pending.Len() < n {
			return rt.Nil
		}
		return c.Iterate(drain(c, pending))
	})
	if !outcome.IsUnwinding() && pending.Len() > 0 {
		outcome = c.Iterate(drain(c, pending))
	}
	return unless(outcome, self)
}

// drain moves what is pending to a new array. Groups are gathered in one array,
// made early, because that is one the memory meter can find.
func drain(c *call, pending *rt.Array) value {
	group := c.ArrayOf(pending.Values()...)
	pending.Resize(c, 0)
	return group
}

func sliceCount(c *call, self value, args arguments) value {
	size, n := sizeOf(c, self, nil), c.Int(args[0])
	if c.IsNil(size) || isInfinite(c, size) {
		return size
	}
	return c.Send(c.Send(size, symPlus, rt.Int(n-1)), symDiv, rt.Int(n))
}

func eachCons(c *call, self value, args arguments) value {
	n := width(c, args[0], "invalid size")
	if !c.HasBlock() {
		return blockless(c, self, args, consCount)
	}
	window := c.NewArray(0)
	return unless(walk(c, self, func(it item) value {
		if window.Len() < n {
			window.Push(c, it.value(c))
		} else {
			values := window.Values()
			values[copy(values, values[1:])] = it.value(c)
		}
		switch {
		case window.Len() < n:
			return rt.Nil
		case n == 2:
			return c.YieldPair(window.At(0), window.At(1))
		}
		c.Step(n / valuesPerStep)
		return c.Iterate(c.ArrayOf(window.Values()...))
	}), self)
}

// valuesPerStep is how many values can be copied in the time of one step.
const valuesPerStep = 16

func consCount(c *call, self value, args arguments) value {
	return fewer(c, sizeOf(c, self, nil), c.Int(args[0])-1)
}

// fewer is an enumerator's size less n, and never negative.
func fewer(c *call, size value, n int) value {
	switch {
	case c.IsNil(size):
		return size
	case c.Compare(size, rt.Int(n)) < 0:
		return rt.Int(0)
	}
	return c.Send(size, symMinus, rt.Int(n))
}

func cycle(c *call, self value, args arguments) value {
	endless, rounds := c.IsNil(args.At(0)), 0
	if !endless {
		if rounds = c.Int(args[0]); rounds <= 0 {
			return rt.Nil
		}
	}
	seen := record{c.NewArray(0)}
	outcome := walk(c, self, func(it item) value {
		seen.add(c, it)
		return unless(it.offer(c), rt.Nil)
	})
	for ; !outcome.IsUnwinding() && seen.Len() > 0 && (endless || rounds > 1); rounds-- {
		for i := 0; i < seen.count() && !outcome.IsUnwinding(); i++ {
			outcome = seen.item(c, i).offer(c)
		}
	}
	return unless(outcome, rt.Nil)
}

func cycleSize(c *call, self value, args arguments) value {
	endless, rounds := c.IsNil(args.At(0)), 0
	if !endless {
		rounds = c.Int(args[0])
	}
	switch size := sizeOf(c, self, nil); {
	case c.IsNil(size) || c.Identical(size, rt.Int(0)):
		return size
	case endless:
		return infinity()
	case rounds > 0:
		return c.Send(size, symTimes, rt.Int(rounds))
	}
	return rt.Int(0)
}
