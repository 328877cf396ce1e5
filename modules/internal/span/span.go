// Package span turns an index, a start and a length, or a Range into bounds
// within a sequence, as Array and String do. A negative position counts from the
// end, and bounds run from the first item up to but not including the last.
//
// Converting a Range's ends may run script code that resizes the sequence, so
// [Read] comes first and the length is taken afterwards.
package span

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Index is the position that i names, and whether an item is there.
func Index(i, length int) (int, bool) {
	if i < 0 {
		i += length
	}
	return i, uint(i) < uint(length)
}

// Count gives the bounds of at most count items from start. It reports false
// where x[start, count] is nil.
func Count(start, count, length int) (from, to int, ok bool) {
	if start < 0 {
		start += length
	}
	if start < 0 || start > length || count < 0 {
		return 0, 0, false
	}
	return start, start + min(count, length-start), true
}

// Ends is a Range whose ends have been converted to integers.
type Ends struct {
	Begin, End int
	Exclusive  bool
}

// Read converts the ends of the Range v.
func Read(c *rt.Call, v rt.Value) Ends {
	r := c.Range(v)
	return Between(c, r.Begin, r.End, r.Exclusive)
}

// Between converts two ends, either of which may be nil.
func Between(c *rt.Call, begin, end rt.Value, exclusive bool) Ends {
	e := Ends{End: -1}
	if !c.IsNil(begin) {
		e.Begin = c.Int(begin)
	}
	if !c.IsNil(end) {
		e.End, e.Exclusive = c.Int(end), exclusive
	}
	return e
}

// Within gives the bounds that x[range] reads, and false where that is nil.
func (e Ends) Within(length int) (from, to int, ok bool) {
	from, to, ok = e.Beyond(length)
	if !ok || from > length {
		return 0, 0, false
	}
	return from, min(to, length), true
}

// Beyond is Within for bounds that may lie past the end, as those of Array#fill
// may. It reports false only for a start before the beginning.
func (e Ends) Beyond(length int) (from, to int, ok bool) {
	from, to = e.Begin, e.End
	if from < 0 {
		if from += length; from < 0 {
			return 0, 0, false
		}
	}
	if to < 0 {
		to += length
	}
	if !e.Exclusive && to < math.MaxInt {
		to++
	}
	return from, max(from, to), true
}

// RaiseOutside raises RangeError for the range v.
func RaiseOutside(c *rt.Call, v rt.Value) rt.Value {
	return c.Raise(rt.RangeError, "%s out of range", c.Inspect(v))
}
