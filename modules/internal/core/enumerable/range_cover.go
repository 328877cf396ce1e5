package enumerable

import (
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var symToInt = rt.Intern("to_int")

func defineRangeCover(d rt.Definer) {
	d.Def("===(value)", func(c *call, self value, args arguments) value { return rt.Bool(covers(c, c.Range(self), args[0])) })
	d.Def("cover?(value)", rangeCover)
	d.Def("include?, member?(value)", rangeInclude).Uses(rt.Ordering)
	d.Def("overlap?(other)", rangeOverlap)
}

// unrelated is the relation of values that do not compare. It is positive, so
// that neither counts as coming before the other.
const unrelated = 2

// relation is the sign of a <=> b, or unrelated.
func relation(c *call, a, b value) int {
	if side, ok := c.TryCompare(a, b); ok {
		return side
	}
	return unrelated
}

func covers(c *call, r *rt.Range, v value) bool {
	first, small := r.Begin.PlainInt()
	last, bounded := r.End.PlainInt()
	if n, ok := v.PlainInt(); ok && small && bounded {
		return first <= n && (n < last || n == last && !r.Exclusive)
	}
	return (c.IsNil(r.Begin) || relation(c, r.Begin, v) <= 0) && reaches(c, r, v)
}

// reaches reports whether v is within the end of r.
func reaches(c *call, r *rt.Range, v value) bool {
	if c.IsNil(r.End) {
		return true
	}
	side := relation(c, v, r.End)
	return side < 0 || side == 0 && !r.Exclusive
}

// hasRoom reports whether anything lies between from, which may be nil, and the end of r.
func hasRoom(c *call, from value, r *rt.Range) bool { return c.IsNil(from) || reaches(c, r, from) }

func rangeCover(c *call, self value, args arguments) value {
	if c.Kind(args[0]) == rt.KindRange {
		return rt.Bool(coversRange(c, c.Range(self), args[0]))
	}
	return rt.Bool(covers(c, c.Range(self), args[0]))
}

func coversRange(c *call, outer *rt.Range, other value) bool {
	inner := c.Range(other)
	switch {
	case c.IsNil(inner.End) && !c.IsNil(outer.End), c.IsNil(inner.Begin) && !c.IsNil(outer.Begin):
		return false
	case !hasRoom(c, inner.Begin, inner), !c.IsNil(inner.Begin) && !covers(c, outer, inner.Begin):
		return false
	case c.IsNil(outer.End):
		return !c.IsNil(inner.End) || inner.Exclusive || !outer.Exclusive
	}
	switch side := relation(c, outer.End, inner.End); {
	case side == unrelated:
		return false
	case side > 0:
		return true
	case side == 0:
		return inner.Exclusive || !outer.Exclusive
	case outer.Exclusive || !inner.Exclusive:
		return false
	}
	// The inner end is further but left out, so the last element decides.
	var last value
	c.Rescue(func() { last = c.Send(other, symMax) }, rt.TypeError)
	return !c.IsNil(last) && reaches(c, outer, last)
}

// isLinear reports whether v lies on a scale, where to be between is to be included.
func isLinear(c *call, v value) bool {
	if isNumeric(c, v) {
		return true
	}
	for class := c.ClassOf(v); class != nil; class = class.Superclass() {
		if class.IsShared() && class.Name() == "Time" {
			return true
		}
	}
	return c.RespondTo(v, symToInt, true)
}

func rangeInclude(c *call, self value, args arguments) value {
	r, v := c.Range(self), args[0]
	switch {
	case c.Kind(r.Begin) == rt.KindInt || isLinear(c, r.Begin) || isLinear(c, r.End):
		return rt.Bool(covers(c, r, v))
	case c.IsNil(r.Begin) && c.IsNil(r.End) && isLinear(c, v):
		return rt.True
	case c.IsNil(r.Begin) || c.IsNil(r.End):
		return c.Raise(rt.TypeError, "cannot determine inclusion in beginless/endless ranges")
	case c.Kind(r.Begin) != rt.KindString || c.Kind(r.End) != rt.KindString:
		return includes(c, self, args)
	}
	text, ok := c.TryConvert(v, rt.KindString, "String", symToStr)
	switch {
	case !ok:
		return rt.False
	case isLetter(c, r.Begin) && isLetter(c, r.End):
		return rt.Bool(isLetter(c, text) && covers(c, r, text))
	}
	return includes(c, self, arguments{text})
}

// isLetter reports whether the string v is one ASCII character.
func isLetter(c *call, v value) bool {
	s := c.String(v)
	return s.Len() == 1 && s.Byte(0) < utf8.RuneSelf
}

func rangeOverlap(c *call, self value, args arguments) value {
	if c.Kind(args[0]) != rt.KindRange {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Range)", c.ClassOf(args[0]))
	}
	a, b := c.Range(self), c.Range(args[0])
	alike := func(x, y value) bool { return c.IsNil(x) || c.IsNil(y) || relation(c, x, y) != unrelated }
	return rt.Bool(hasRoom(c, b.Begin, a) && hasRoom(c, a.Begin, b) && alike(a.Begin, b.Begin) && alike(a.End, b.End) &&
		hasRoom(c, a.Begin, a) && hasRoom(c, b.Begin, b))
}
