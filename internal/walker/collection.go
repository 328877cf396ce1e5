package walker

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// collectionMethod follows the common methods of arrays and hashes exactly, so
// that a table of names or procs gives only what was put into it. The boxes in
// recv have one shape.
func (a *analysis) collectionMethod(recv value, name string, in *args) (value, bool) {
	if in.spread {
		return value{}, false
	}
	c := collection{analysis: a, recv: recv, name: name, in: in, hash: recv.objs[0].shape == hashShape}
	if v, ok := c.common(); ok {
		return v, true
	}
	if !in.block.empty() {
		if v, ok := c.iterate(); ok {
			return v, true
		}
	}
	if c.hash {
		return c.hashMethod()
	}
	return c.arrayMethod()
}

// collection is one call on arrays, or on hashes.
type collection struct {
	*analysis
	recv value
	name string
	in   *args
	hash bool
}

func (c *collection) each(part func(*object) *cell) (v value) {
	for _, o := range c.recv.objs {
		v = c.join(v, c.read(part(o.find())))
	}
	return v
}

func (c *collection) elems() value { return c.each(func(o *object) *cell { return &o.elems }) }
func (c *collection) keys() value  { return c.each(func(o *object) *cell { return &o.keys }) }
func (c *collection) runs() value  { return c.each(func(o *object) *cell { return &o.runs }) }

func (c *collection) add(v value) {
	for _, o := range c.recv.objs {
		c.put(o, v)
	}
}

func (c *collection) yield(many bool, pos ...value) value {
	call := c.newArgs()
	call.pos, call.many, call.label = append(call.pos, pos...), many || c.in.many, c.name
	return c.callValue(c.in.block, call)
}

// item gives what iteration yields: an element, or a pair.
func (c *collection) item() value {
	if c.hash {
		return c.boxAs(rolePair, arrayShape, c.join(c.keys(), c.elems())).value()
	}
	return c.elems()
}

func (c *collection) yieldItems() value {
	if !c.hash {
		return c.yield(true, c.elems())
	}
	switch c.name {
	case "select", "filter", "reject", "select!", "reject!", "delete_if", "keep_if":
		return c.yield(true, c.keys(), c.elems())
	}
	if block := c.in.literal; block != nil && len(block.code.params.Required) == 2 {
		return c.yield(true, c.keys(), c.elems())
	}
	v := c.yield(true, c.item())
	if c.in.literal == nil && len(c.in.block.from(kindProc)) > 0 {
		v = c.join(v, c.yield(true, c.keys(), c.elems())) // a lambda of two parameters
	}
	return v
}

func (c *collection) common() (value, bool) {
	switch c.name {
	case "size", "length", "empty?":
		return numberValue, true
	case "freeze", "dup", "clone", "clear", "compact", "compact!":
		return c.recv, true
	}
	return value{}, false
}

// iterate follows the methods that need their block.
func (c *collection) iterate() (value, bool) {
	if (c.name == "each_slice" || c.name == "each_cons") && c.in.at(0).flat() {
		c.yield(true, c.boxAs(roleYield, arrayShape, c.item()).value())
		return c.recv, true
	}
	if len(c.in.pos) > 0 && c.name != "each_with_object" {
		return value{}, false
	}
	switch c.name {
	case "each", "each_pair", "select", "filter", "reject", "select!", "reject!", "delete_if", "keep_if", "reverse_each":
		c.yieldItems()
		return c.recv, true
	case "any?", "all?", "none?", "one?", "count", "index", "find_index":
		c.yieldItems()
		return scalarValue, true
	case "map", "collect", "filter_map":
		return c.box(arrayShape, c.yieldItems()).value(), true
	case "flat_map":
		return c.box(arrayShape, c.splat(c.yieldItems(), "to_ary")).value(), true
	case "sum":
		terms := c.boxAs(roleRest, arrayShape, c.yieldItems()).value()
		return c.generic(anyCoreMethod("sum", rt.Consumes), terms, c.in.withoutBlock()), true
	case "find", "detect", "min_by", "max_by":
		c.implicit(c.yieldItems(), choose(c.name[0] == 'm', comparing, 0))
		return c.item().with(isNil), true
	case "sort_by", "take_while", "drop_while":
		c.implicit(c.yieldItems(), choose(c.name == "sort_by", comparing, 0))
		return c.box(arrayShape, c.item()).value(), true
	case "partition":
		c.yieldItems()
		return c.box(arrayShape, c.boxAs(roleYield, arrayShape, c.item()).value()).value(), true
	case "group_by":
		keys := c.yieldItems()
		c.implicit(keys, hashing)
		hash := c.box(hashShape, c.boxAs(roleYield, arrayShape, c.item()).value())
		c.store(&hash.find().keys, keys)
		return hash.value(), true
	case "each_with_index":
		c.yield(true, c.item(), numberValue)
		return c.recv, true
	case "each_with_object":
		c.yield(true, c.item(), c.in.at(0))
		return c.in.at(0), true
	case "each_key", "each_value":
		c.yield(true, choose(c.name == "each_key", c.keys(), c.elems()))
		return c.recv, true
	case "transform_values":
		hash := c.box(hashShape, c.yield(true, c.elems()))
		c.store(&hash.find().keys, c.keys())
		return hash.value(), true
	case "inject", "reduce":
		for result := c.item(); ; {
			more := c.join(result, c.yield(true, result, c.item()))
			if more.bits == result.bits && sameObjects(more.objs, result.objs) {
				return more.with(isNil), true
			}
			result = more
		}
	}
	return value{}, false
}

func (c *collection) fetch() value {
	c.blame(c.in.at(0))
	v := c.join(c.elems(), c.in.at(1))
	return c.join(v, c.yield(false, c.in.at(0)))
}

func (c *collection) arrayMethod() (value, bool) {
	in := c.in
	index := in.exactly(1) && len(in.pos[0].objs) == 0 && in.pos[0].bits&^scalarValue.bits == 0
	if c.name == "fetch" && in.at(0).flat() {
		return c.fetch(), true
	}
	if !in.block.empty() {
		return value{}, false
	}
	switch c.name {
	case "<<", "push", "append", "unshift", "prepend":
		c.add(in.since(c.analysis, 0))
		return c.recv, true
	case "concat":
		c.add(c.splat(in.since(c.analysis, 0), "to_ary"))
		return c.recv, true
	case "+":
		return c.box(arrayShape, c.join(c.elems(), c.splat(in.at(0), "to_ary"))).value(), true
	case "zip":
		others := in.since(c.analysis, 0)
		if others.bits == 0 && !slices.ContainsFunc(others.objs, func(o *object) bool { return o.shape != arrayShape }) {
			row := c.boxAs(rolePair, arrayShape, c.join(c.elems(), c.contents(others)).with(isNil))
			return c.box(arrayShape, row.value()).value(), true
		}
	case "include?":
		c.implicit(c.join(c.recv, in.at(0)), comparing)
		return numberValue, true
	case "[]=":
		if in.exactly(2) {
			c.implicit(in.pos[0], converting)
			c.add(in.pos[1])
			if len(in.pos[0].objs) > 0 || in.pos[0].bits&isAtom != 0 {
				c.add(c.splat(in.pos[1], "to_ary"))
			}
			return in.pos[1], true
		}
	case "[]", "slice", "at", "delete_at":
		c.implicit(in.since(c.analysis, 0), converting)
		if index {
			return c.elems().with(isNil), true
		}
		return c.join(c.elems(), c.recv).with(isNil), true
	case "first", "last", "shift", "pop", "sample":
		if in.exactly(0) {
			return c.elems().with(isNil), true
		}
		return c.recv, index
	case "to_a", "reverse", "reverse!", "rotate", "shuffle", "take", "drop":
		return c.recv, in.exactly(0) || index
	case "sort", "sort!", "uniq", "uniq!":
		c.implicit(c.recv, comparing|hashing)
		return c.recv, true
	}
	return value{}, false
}

func (c *collection) hashMethod() (value, bool) {
	in := c.in
	switch c.name {
	case "[]", "dig":
		if !in.exactly(1) {
			break
		}
		c.implicit(in.pos[0], hashing)
		made := c.guarded(activeCall{c.recv.objs[0], "default", 0}, func() value {
			return c.callValue(c.runs(), &args{pos: []value{c.recv, in.pos[0]}, many: true, label: "Hash.new"})
		})
		return c.join(c.elems(), made).with(isNil), true
	case "fetch", "delete":
		c.implicit(in.at(0), hashing)
		return c.fetch().with(choose(c.name == "delete", isNil, 0)), true
	case "[]=", "store":
		c.implicit(in.at(0), hashing)
		c.add(in.at(1))
		for _, o := range c.recv.objs {
			c.store(&o.find().keys, in.at(0))
		}
		return in.at(1), true
	case "key?", "has_key?", "include?", "member?":
		c.implicit(in.at(0), hashing)
		return numberValue, true
	case "keys":
		return c.box(arrayShape, c.keys()).value(), true
	case "values":
		return c.box(arrayShape, c.elems()).value(), true
	case "slice", "except", "to_h":
		c.implicit(in.since(c.analysis, 0), hashing)
		return c.recv, in.block.empty()
	case "merge":
		if in.block.empty() {
			keys, values := c.entries(in.since(c.analysis, 0), "to_hash")
			c.implicit(keys, hashing)
			hash := c.box(hashShape, c.join(c.elems(), values))
			c.store(&hash.find().keys, c.join(c.keys(), keys))
			c.store(&hash.find().runs, c.runs())
			return hash.value(), true
		}
	}
	return value{}, false
}
