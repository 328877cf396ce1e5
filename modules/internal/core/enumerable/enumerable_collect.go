package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/blocks"
)

func defineCollecting(d rt.Definer) {
	d.Def("to_a, entries(*args) -> Array", toArray).Does(rt.Consumes).Uses(rt.Iteration | rt.Conversion)
	d.Def("to_h(*args, &block) -> Hash", toHash).Does(rt.Consumes).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("map, collect(&block) -> Array", collect).Does(rt.Maps).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("flat_map, collect_concat(&block) -> Array", flatMap).Uses(rt.Iteration | rt.Conversion).Enumerates(sizeOf)
	d.Def("select, filter, find_all(&block) -> Array", filtering(true)).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("reject(&block) -> Array", filtering(false)).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("filter_map(&block) -> Array", filterMap).Does(rt.Maps).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("grep(pattern, &block) -> Array", grepping(true))
	d.Def("grep_v(pattern, &block) -> Array", grepping(false))
	d.Def("partition(&block) -> Array", partition).Uses(rt.Iteration).Enumerates(sizeOf)
	d.Def("group_by(&block) -> Hash", groupBy).Uses(rt.Iteration | rt.Conversion | rt.Hashing).Enumerates(sizeOf)
	d.Def("compact() -> Array", compact).Uses(rt.Iteration)
	d.Def("uniq(&block) -> Array", uniq).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("first(n = nil)", first).Does(rt.Consumes).Uses(rt.Iteration)
	d.Def("take(n) -> Array", first).Uses(rt.Iteration)
	d.Def("take_while(&block) -> Array", takeWhile).Uses(rt.Iteration).Enumerates(nil)
	d.Def("drop(n) -> Array", drop).Uses(rt.Iteration)
	d.Def("drop_while(&block) -> Array", dropWhile).Uses(rt.Iteration).Enumerates(nil)
	d.Def("zip(*others, &block) -> Array", zip).Uses(rt.Iteration | rt.Conversion)
}

func toArray(c *call, self value, args arguments) value { return elements(c, self, args).Value() }

func toHash(c *call, self value, args arguments) value {
	out := c.NewHash(0)
	store := func(_ item, v value) {
		pair, ok := c.AsArray(v)
		if !ok {
			c.Raise(rt.TypeError, "wrong element type %s (expected array)", c.TypeName(v))
		}
		if pair.Len() != 2 {
			c.Raise(rt.ArgumentError, "element has wrong array length (expected 2, was %d)", pair.Len())
		}
		out.Set(c, pair.At(0), pair.At(1))
	}
	if c.HasBlock() && len(args) == 0 {
		answers(c, self, item.pass, store)
		return out.Value()
	}
	walkWith(c, self, args, func(it item) value {
		switch {
		case c.HasBlock():
			store(it, c.Must(it.pass(c)))
		case it.shape == entry || it.shape == double:
			out.Set(c, it.a, it.b)
		default:
			store(it, it.a)
		}
		return rt.Nil
	})
	return out.Value()
}

func collect(c *call, self value, _ arguments) value {
	out := c.NewArray(sizeHint(c, self))
	return unless(walk(c, self, func(it item) value {
		v := it.fitted(c).pass(c)
		if v.IsUnwinding() {
			return v
		}
		out.Push(c, v)
		return rt.Nil
	}), out.Value())
}

func flatMap(c *call, self value, _ arguments) value {
	out := c.NewArray(sizeHint(c, self))
	answers(c, self, item.pass, func(_ item, v value) {
		if inner, ok := c.AsArray(v); ok {
			c.Step(inner.Len() / valuesPerStep)
			out.Append(c, inner.Values()...)
		} else {
			out.Push(c, v)
		}
	})
	return out.Value()
}

func filtering(wanted bool) rt.Func {
	return func(c *call, self value, _ arguments) value {
		out := c.NewArray(0)
		answers(c, self, item.offer, func(it item, v value) {
			if c.Truthy(v) == wanted {
				out.Push(c, it.value(c))
			}
		})
		return out.Value()
	}
}

func filterMap(c *call, self value, _ arguments) value {
	out := c.NewArray(0)
	answers(c, self, item.pass, func(_ item, v value) {
		if c.Truthy(v) {
			out.Push(c, v)
		}
	})
	return out.Value()
}

func grepping(wanted bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		out, pattern, match := c.NewArray(0), args[0], c.LastMatch()
		walk(c, self, func(it item) value {
			if v := it.value(c); c.CaseEqual(pattern, v) == wanted {
				if c.HasBlock() {
					v = c.Must(it.offer(c))
				}
				out.Push(c, v)
			}
			return rt.Nil
		})
		if !c.HasBlock() {
			c.SetLastMatch(match)
		}
		return out.Value()
	}
}

func partition(c *call, self value, _ arguments) value {
	half := sizeHint(c, self) / 2
	yes, no := c.NewArray(half), c.NewArray(half)
	answers(c, self, item.offer, func(it item, v value) {
		if c.Truthy(v) {
			yes.Push(c, it.value(c))
		} else {
			no.Push(c, it.value(c))
		}
	})
	return c.ArrayOf(c.Labelled(yes.Value()), c.Labelled(no.Value()))
}

func groupBy(c *call, self value, _ arguments) value {
	groups := c.NewHash(0)
	answers(c, self, item.offer, func(it item, key value) {
		v := it.value(c)
		if slot := groups.Slot(c, key); c.IsNil(*slot) {
			*slot = c.ArrayOf(v)
		} else {
			c.Array(*slot).Push(c, v)
		}
	})
	return groups.Value()
}

func compact(c *call, self value, _ arguments) value {
	out := c.NewArray(0)
	walk(c, self, func(it item) value {
		if v := it.value(c); !c.IsNil(v) {
			out.Push(c, v)
		}
		return rt.Nil
	})
	return out.Value()
}

// isNew adds key to seen, and reports whether it was absent.
func isNew(c *call, seen *rt.Hash, key value) bool {
	before := seen.Len()
	seen.Slot(c, key)
	return seen.Len() > before
}

func uniq(c *call, self value, _ arguments) value {
	out, seen := c.NewArray(0), c.NewHash(0)
	if c.HasBlock() {
		answers(c, self, item.pass, func(it item, key value) {
			if isNew(c, seen, key) {
				out.Push(c, it.value(c))
			}
		})
		return out.Value()
	}
	walk(c, self, func(it item) value {
		if v := it.value(c); isNew(c, seen, v) {
			out.Push(c, v)
		}
		return rt.Nil
	})
	return out.Value()
}

func first(c *call, self value, args arguments) value {
	if len(args) > 0 {
		return take(c, self, count(c, args[0], "take"))
	}
	var found value
	walk(c, self, func(it item) value {
		found = it.value(c)
		return stop
	})
	return found
}

func take(c *call, source value, n int) value {
	out := c.NewArray(min(n, sizeHint(c, source)))
	if n > 0 {
		walk(c, source, func(it item) value {
			out.Push(c, it.value(c))
			return stopIf(out.Len() >= n)
		})
	}
	return out.Value()
}

func takeWhile(c *call, self value, _ arguments) value {
	out := c.NewArray(0)
	walk(c, self, func(it item) value {
		if !c.Truthy(c.Must(it.pass(c))) {
			return stop
		}
		out.Push(c, it.value(c))
		return rt.Nil
	})
	return out.Value()
}

func drop(c *call, self value, args arguments) value {
	out, n := c.NewArray(0), count(c, args[0], "drop")
	walk(c, self, func(it item) value {
		if n > 0 {
			n--
		} else {
			out.Push(c, it.value(c))
		}
		return rt.Nil
	})
	return out.Value()
}

func dropWhile(c *call, self value, _ arguments) value {
	out := c.NewArray(0)
	walk(c, self, func(it item) value {
		if out.Len() > 0 || !c.Truthy(c.Must(it.offer(c))) {
			out.Push(c, it.value(c))
		}
		return rt.Nil
	})
	return out.Value()
}

var (
	symNext   = rt.Intern("next")
	symToEnum = rt.Intern("to_enum")
)

// zipSources converts what is to be zipped. Either all become arrays, or all
// stay as they are, and must have each.
func zipSources(c *call, others []value) (sources *rt.Array, arrays bool) {
	sources = c.NewArray(len(others))
	for _, other := range others {
		a, ok := c.TryConvert(other, rt.KindArray, "Array", symToAry)
		if !ok {
			break
		}
		sources.Push(c, a)
	}
	if sources.Len() == len(others) {
		return sources, true
	}
	for i, other := range others {
		if !c.RespondTo(other, symEach, false) {
			c.Raise(rt.TypeError, "wrong argument type %s (must respond to :each)", c.ClassOf(other))
		}
		sources.Set(c, i, other)
	}
	return sources, false
}

var symToAry = rt.Intern("to_ary")

// zipper puts each element in a row with the next value of each source.
type zipper struct {
	// sources holds arrays, or else enumerators, each nil once it has ended.
	sources *rt.Array
	arrays  bool
	index   int
}

// newZipper takes over the result of zipSources.
func newZipper(c *call, sources *rt.Array, arrays bool) *zipper {
	for i := 0; !arrays && i < sources.Len(); i++ {
		sources.Set(c, i, c.Send(sources.At(i), symToEnum, symEach.Value()))
	}
	return &zipper{sources: sources, arrays: arrays}
}

func (z *zipper) row(c *call, it item) value {
	row := c.NewArray(1 + z.sources.Len())
	row.Push(c, it.value(c))
	c.Step(z.sources.Len())
	for i, source := range z.sources.Values() {
		var v value
		if z.arrays {
			v = c.Array(source).At(z.index)
		} else if !c.IsNil(source) {
			if _, ended := c.Rescue(func() { v = c.Send(source, symNext) }, rt.StopIteration); ended {
				z.sources.Set(c, i, rt.Nil)
			}
		}
		row.Push(c, v)
	}
	z.index++
	return row.Value()
}

func zip(c *call, self value, args arguments) value {
	out := c.NewArray(0)
	sources, arrays := zipSources(c, args)
	z := newZipper(c, sources, arrays)
	if c.HasBlock() {
		return unless(walk(c, self, func(it item) value {
			row := z.row(c, it)
			if len(args) == 0 {
				return unless(c.Iterate(c.Array(row).At(0)), rt.Nil)
			}
			return unless(blocks.Spread(c, row), rt.Nil)
		}), rt.Nil)
	}
	walk(c, self, func(it item) value {
		out.Push(c, z.row(c, it))
		return rt.Nil
	})
	return out.Value()
}
