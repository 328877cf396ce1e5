package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

var symJoin, symOutputSeparator = rt.Intern("join"), rt.Intern("$,")

func defineArrayNested(array rt.Definer) {
	array.Def("join(separator = nil) -> String", arrayJoin).Does(rt.Shows).Uses(rt.Conversion)
	array.Def("flatten(depth = nil) -> Array", arrayFlatten).Uses(rt.Iteration | rt.Conversion)
	array.Def("flatten!(depth = nil) -> Array", arrayFlattenInPlace)
	array.Def("transpose -> Array", arrayTranspose)
	array.Def("zip(*others, &block) -> Array", arrayZip).Uses(rt.Iteration | rt.Conversion)
}

type joiner struct {
	text      *rt.String
	separator *rt.String // or nil
	started   bool
}

func arrayJoin(c *call, self value, args arguments) value {
	a := c.Array(self)
	var j joiner
	room := 0
	separator := args.At(0)
	if c.IsNil(separator) {
		separator = c.Global(symOutputSeparator)
	}
	if a.Len() > 0 && !c.IsNil(separator) {
		j.separator = c.String(separator)
		room = rt.Product(j.separator.Len(), max(a.Len()-1, 0))
	}
	for _, v := range a.Values() {
		if c.Kind(v) == rt.KindString {
			room = rt.Sum(room, c.String(v).Len())
		} else {
			room += 4 // a guess at a number's digits
		}
	}
	j.text = c.NewBuffer(room)
	j.text.SetEncoding(rt.USASCII)
	j.addAll(c, a)
	return j.text.Value()
}

func (j *joiner) addAll(c *call, a *rt.Array) {
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		if i > 0 && j.separator != nil {
			j.text.AppendString(c, j.separator)
		}
		j.add(c, a.At(i))
	}
}

func (j *joiner) add(c *call, v value) {
	switch kind := c.Kind(v); {
	case kind == rt.KindInt || kind == rt.KindFloat:
		j.started = true
		c.AppendToS(j.text, v)
	case kind == rt.KindString:
		j.addText(c, c.String(v))
	case kind < rt.KindString:
		j.addText(c, c.ToS(v))
	case kind == rt.KindArray:
		j.addNested(c, v, c.Array(v))
	default:
		if text, ok := c.AsString(v); ok {
			j.addText(c, text)
		} else if nested, ok := c.AsArray(v); ok {
			j.addNested(c, v, nested)
		} else {
			j.addText(c, c.ToS(v))
		}
	}
}

// addText appends text. The first element gives the result its encoding.
func (j *joiner) addText(c *call, text *rt.String) {
	if !j.started && j.text.IsASCII() {
		j.text.SetEncoding(text.Encoding())
	}
	j.started = true
	j.text.AppendString(c, text)
}

func (j *joiner) addNested(c *call, v value, nested *rt.Array) {
	if !c.Guard(symJoin, v, rt.Nil, func() { j.addAll(c, nested) }) {
		c.Raise(rt.ArgumentError, "recursive array join")
	}
}

// place is where flatten will go on in an array that it has left for a nested one.
type place struct {
	array *rt.Array
	next  int
}

const (
	// unwatchedLevels is how deep flatten goes before it looks for cycles. Every
	// cycle leads deeper, and most data does not.
	unwatchedLevels = 16
	// placeCost is the memory of one level that is watched.
	placeCost = 64
)

// flatten appends the elements of a to out, opening nested arrays to the given
// depth, or all of them if that is negative. It reports whether it opened any.
func flatten(c *call, out, a *rt.Array, depth int) (opened bool) {
	outer := make([]place, 0, unwatchedLevels)
	var open map[*rt.Array]bool
	deepest := unwatchedLevels
	for at := (place{a, 0}); ; c.Step(1) {
		if at.next >= at.array.Len() {
			if len(outer) == 0 {
				return opened
			}
			delete(open, at.array)
			at, outer = outer[len(outer)-1], outer[:len(outer)-1]
			continue
		}
		v := at.array.At(at.next)
		at.next++
		var nested *rt.Array
		if len(outer) != depth && !isLeaf(c, v) {
			nested, _ = c.AsArray(v)
		}
		if nested == nil {
			out.Push(c, v)
			continue
		}
		if len(outer) > deepest {
			deepest++
			c.Charge(placeCost)
		}
		if depth < 0 && len(outer) >= unwatchedLevels {
			if open[nested] {
				c.Raise(rt.ArgumentError, "tried to flatten recursive array")
			}
			if open == nil {
				open = map[*rt.Array]bool{}
			}
			open[nested] = true
		}
		outer, at, opened = append(outer, at), place{nested, 0}, true
	}
}

func flattened(c *call, self value, args arguments) (out *rt.Array, opened bool) {
	depth := -1
	if !c.IsNil(args.At(0)) {
		depth = c.Int(args[0])
	}
	a := c.Array(self)
	out = c.NewArray(a.Len())
	return out, flatten(c, out, a, depth)
}

func arrayFlatten(c *call, self value, args arguments) value {
	out, _ := flattened(c, self, args)
	return out.Value()
}

func arrayFlattenInPlace(c *call, self value, args arguments) value {
	c.Mutate(self)
	out, opened := flattened(c, self, args)
	if opened {
		overwrite(c, self, out)
	}
	return ifChanged(self, opened)
}

func arrayTranspose(c *call, self value, _ arguments) value {
	a, out := c.Array(self), c.NewArray(0)
	var columns []*rt.Array
	for i, height := 0, a.Len(); i < height; i++ {
		row := c.Array(a.At(i))
		c.Step(1 + row.Len())
		for i == 0 && out.Len() < row.Len() {
			column := c.NewArray(height)
			columns = append(columns, column)
			out.Push(c, column.Value())
		}
		if row.Len() != len(columns) {
			c.Raise(rt.IndexError, "element size differs (%d should be %d)", row.Len(), len(columns))
		}
		for k, column := range columns {
			column.Push(c, row.At(k))
		}
	}
	return out.Value()
}

// firstOf is v if that converts to an array, or else the first n that it yields.
func firstOf(c *call, v value, n int) *rt.Array {
	if a, ok := c.AsArray(v); ok {
		return a
	}
	if n == 0 {
		return c.NewArray(0)
	}
	if !c.RespondTo(v, symEach, false) {
		c.Raise(rt.TypeError, "wrong argument type %s (must respond to :each)", c.ClassOf(v))
	}
	out := c.NewArray(n)
	c.Each(v, func(element value) bool {
		out.Push(c, element)
		return out.Len() < n
	})
	return out
}

func arrayZip(c *call, self value, args arguments) value {
	a := c.Array(self)
	out, lists := c.NewArray(0), c.NewArray(1+len(args))
	lists.Push(c, self)
	for _, v := range args {
		lists.Push(c, firstOf(c, v, a.Len()).Value())
	}
	if !c.HasBlock() {
		out.Grow(c, a.Len())
	}
	for i := 0; i < a.Len(); i++ {
		c.Step(lists.Len())
		row := c.NewArray(lists.Len())
		for _, list := range lists.Values() {
			row.Push(c, c.Array(list).At(i))
		}
		switch {
		case !c.HasBlock():
			out.Push(c, row.Value())
		case c.BlockArity() > 1:
			c.YieldAll(row.Values()...)
		default:
			c.Yield(row.Value())
		}
	}
	if c.HasBlock() {
		return rt.Nil
	}
	return out.Value()
}
