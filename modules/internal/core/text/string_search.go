package text

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineSearch(d rt.Definer) {
	d.Def("include?(other)", func(c *call, self value, args arguments) value {
		s := c.String(self)
		return rt.Bool(find(c, s, operand(c, s, args[0]), 0) >= 0)
	}).Uses(rt.Ordering)
	d.Def("index(pattern, start = 0) -> Integer", indexing(forward, false)).Uses(rt.Ordering)
	d.Def("rindex(pattern, start = size) -> Integer", indexing(backward, false))
	d.Def("byteindex(pattern, offset = 0) -> Integer", indexing(forward, true))
	d.Def("byterindex(pattern, offset = bytesize) -> Integer", indexing(backward, true))
	d.Def("start_with?(*prefixes)", stringStartsWith)
	d.Def("end_with?(*suffixes)", stringEndsWith)
	d.Def("partition(separator) -> Array", partitioning(forward)).Uses(rt.Iteration)
	d.Def("rpartition(separator) -> Array", partitioning(backward))
}

// direction says where a match may start, relative to an offset.
type direction uint8

const (
	forward direction = iota
	backward
	anchored
)

// find is the offset of the first t in s from offset at on, or -1. Invalid text
// is never found.
func find(c *call, s, t *rt.String, at int) int {
	if !isValid(c, t) {
		return -1
	}
	for text := s.Peek(); ; c.Step(1) {
		i := strings.Index(text[at:], t.Peek())
		if i < 0 {
			return -1
		}
		if at += i; isBoundary(s.Encoding(), text, at) {
			return at
		}
		if at++; at > len(text) {
			return -1
		}
	}
}

// findLast is find for the last t that starts no later than at.
func findLast(c *call, s, t *rt.String, at int) int {
	if !isValid(c, t) {
		return -1
	}
	for text := s.Peek(); at >= 0; at-- {
		c.Step(1)
		at = strings.LastIndex(text[:min(at+t.Len(), len(text))], t.Peek())
		if at < 0 || isBoundary(s.Encoding(), text, at) {
			return at
		}
	}
	return -1
}

// search finds a string or a regexp. From is -1 if there is none.
func search(c *call, self, pattern value, at int, way direction) (from, to int) {
	if isRegexp(c, pattern) {
		return searchRegexp(c, self, pattern, at, way)
	}
	s := c.String(self)
	t := operand(c, s, pattern)
	at = min(at, s.Len())
	if way == forward {
		from = find(c, s, t, at)
	} else {
		from = findLast(c, s, t, at)
	}
	return from, from + t.Len()
}

// indexing makes index or one of its three relatives.
func indexing(way direction, inBytes bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		s, at := c.String(self), 0
		if len(args) > 1 {
			start, ok := c.Int(args[1]), false
			if inBytes {
				at, ok = bytePosition(s, start)
			} else {
				at, ok = startOffset(c, s, start)
			}
			if !ok && (way == forward || start < 0) {
				if isRegexp(c, args[0]) {
					c.SetLastMatch(rt.Nil)
				}
				return rt.Nil
			}
			at = min(at, s.Len())
			checkBoundary(c, s, at)
		} else if way == backward {
			at = s.Len()
		}
		switch from, _ := search(c, self, args[0], at, way); {
		case from < 0:
			return rt.Nil
		case inBytes:
			return rt.Int(from)
		default:
			return rt.Int(charIndex(c, s, from))
		}
	}
}

func hasPrefix(s, t *rt.String) bool {
	return strings.HasPrefix(s.Peek(), t.Peek()) && isBoundary(s.Encoding(), s.Peek(), t.Len())
}

func hasSuffix(s, t *rt.String) bool {
	return strings.HasSuffix(s.Peek(), t.Peek()) && isBoundary(s.Encoding(), s.Peek(), s.Len()-t.Len())
}

func stringStartsWith(c *call, self value, args arguments) value {
	s := c.String(self)
	for _, prefix := range args {
		if isRegexp(c, prefix) {
			if from, _ := searchRegexp(c, self, prefix, 0, anchored); from >= 0 {
				return rt.True
			}
		} else if hasPrefix(s, operand(c, s, prefix)) {
			return rt.True
		}
	}
	return rt.False
}

func stringEndsWith(c *call, self value, args arguments) value {
	s := c.String(self)
	for _, suffix := range args {
		if hasSuffix(s, operand(c, s, suffix)) {
			return rt.True
		}
	}
	return rt.False
}

func partitioning(way direction) rt.Func {
	return func(c *call, self value, args arguments) value {
		s, separator := c.String(self), args[0]
		if !isRegexp(c, separator) {
			t, ok := c.AsString(separator)
			if !ok {
				c.Raise(rt.TypeError, "wrong argument type %s (expected Regexp)", c.TypeName(separator))
			}
			separator = t.Value()
		}
		start, missing := 0, s.Len()
		if way == backward {
			start, missing = missing, start
		}
		from, to := search(c, self, separator, start, way)
		if from < 0 {
			from, to, separator = missing, missing, piece(c, s, 0, 0)
		} else if c.Kind(separator) != rt.KindString {
			separator = piece(c, s, from, to)
		}
		return c.ArrayOf(piece(c, s, 0, from), separator, piece(c, s, to, s.Len()))
	}
}
