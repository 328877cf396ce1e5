package text

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// shortText is the most bytes that are quicker to walk than to look up.
	shortText = 96
	// stride is the characters between two marks: the longest walk that a look-up needs.
	stride = 32
)

// cursor remembers where the characters of one long text start, as far as
// anyone has asked. It relies on a string never changing bytes it has handed
// out, so that texts with the same address agree wherever both have a byte.
type cursor struct {
	text  string
	enc   rt.Encoding
	marks []uint32 // marks[i] is the offset of character i*stride
}

// cursors is one interpreter's, the most recently used first. There are enough
// for a loop over several strings at once.
type cursors struct{ recent [6]cursor }

// Trace implements [rt.Traceable] by forgetting, so that a cursor neither keeps
// a dead string in memory nor counts a live one twice.
func (all *cursors) Trace(*rt.Tracer) { *all = cursors{} }

// cursorFor gives the cursor of s, which is valid until the next allocation.
func cursorFor(c *call, s *rt.String) *cursor {
	recent := &rt.Read[cursors](c, rt.State[cursors](c)).recent
	text, i := s.Text(), 0
	same := func(k *cursor) bool {
		return rt.SameStart(k.text, text) && k.enc == s.Encoding()
	}
	for i < len(recent)-1 && !same(&recent[i]) {
		i++
	}
	for ; i > 0; i-- {
		recent[i], recent[i-1] = recent[i-1], recent[i]
	}
	k := &recent[0]
	if !same(k) {
		k.enc, k.marks = s.Encoding(), append(k.marks[:0], 0)
	} else if len(k.text) != len(text) {
		// Bytes added or taken away may complete or break the last character.
		sure := max(min(len(k.text), len(text))-utf8.UTFMax, 1)
		n, _ := slices.BinarySearch(k.marks, uint32(sure))
		k.marks = k.marks[:n]
	}
	k.text = text
	return k
}

// extend adds marks until they pass character char or byte offset, or the text ends.
func (k *cursor) extend(c *call, char, offset int) {
	for at := int(k.marks[len(k.marks)-1]); len(k.marks) <= char/stride && at < offset; c.Step(1) {
		size, n := walk(k.enc, k.text[at:], stride)
		if n < stride {
			return
		}
		at += size
		k.marks = append(k.marks, uint32(at))
	}
}

// walk passes over at most limit characters.
func walk(enc rt.Encoding, text string, limit int) (bytes, chars int) {
	if enc == rt.UTF8 {
		for at := range text {
			if chars == limit {
				return at, chars
			}
			chars++
		}
		return len(text), chars
	}
	for ; bytes < len(text) && chars < limit; chars++ {
		_, size := decode(enc, text[bytes:])
		bytes += size
	}
	return bytes, chars
}

// charCount is String#size.
func charCount(c *call, s *rt.String) int {
	if bytewise(s) {
		return s.Len()
	}
	return charIndex(c, s, s.Len())
}

// charIndex counts the characters before a byte offset, which starts one.
func charIndex(c *call, s *rt.String, offset int) int {
	if bytewise(s) {
		return offset
	}
	from, before := 0, 0
	if offset > shortText {
		k := cursorFor(c, s)
		k.extend(c, math.MaxInt, offset)
		i := len(k.marks) - 1
		if int(k.marks[i]) > offset {
			i, _ = slices.BinarySearch(k.marks, uint32(offset+1))
			i--
		}
		from, before = int(k.marks[i]), i*stride
	}
	_, n := walk(s.Encoding(), s.Peek()[from:offset], math.MaxInt)
	return before + n
}

// byteOffset is where character index starts. It is the end, and false, if the
// string has fewer characters than that.
func byteOffset(c *call, s *rt.String, index int) (int, bool) {
	if index > s.Len() || bytewise(s) {
		return min(index, s.Len()), index <= s.Len()
	}
	from := 0
	if index > stride && s.Len() > shortText {
		k := cursorFor(c, s)
		k.extend(c, index, math.MaxInt)
		i := min(index/stride, len(k.marks)-1)
		from, index = int(k.marks[i]), index-i*stride
	}
	size, n := walk(s.Encoding(), s.Peek()[from:], index)
	return from + size, n == index
}

// startOffset is byteOffset for an index that counts from the end when negative.
// Before the start it is 0 and false.
func startOffset(c *call, s *rt.String, index int) (int, bool) {
	switch {
	case index >= 0:
		return byteOffset(c, s, index)
	case index >= -stride && !bytewise(s):
		at := s.Len()
		for ; index < 0 && at > 0; index++ {
			at = charStart(s.Encoding(), s.Peek(), at-1)
		}
		return at, index == 0
	}
	if index += charCount(c, s); index < 0 {
		return 0, false
	}
	return byteOffset(c, s, index)
}

// charSpan is the bytes of at most n characters from index on.
func charSpan(c *call, s *rt.String, index, n int) (from, to int, ok bool) {
	if from, ok = startOffset(c, s, index); !ok || n < 0 {
		return 0, 0, false
	}
	switch {
	case n >= s.Len()-from:
		return from, s.Len(), true
	case bytewise(s):
		return from, from + n, true
	case n <= stride:
		size, _ := walk(s.Encoding(), s.Peek()[from:], n)
		return from, from + size, true
	}
	to, _ = byteOffset(c, s, charIndex(c, s, from)+n)
	return from, to, true
}

// bounds is the ends of a range, as indexes.
type bounds struct {
	first, last int
	exclusive   bool
}

// boundsOf may run script code, so it comes before any measuring of the string.
func boundsOf(c *call, v value) bounds {
	r, b := c.Range(v), bounds{last: -1}
	if !c.IsNil(r.Begin) {
		b.first = c.Int(r.Begin)
	}
	if !c.IsNil(r.End) {
		b.last, b.exclusive = c.Int(r.End), r.Exclusive
	}
	return b
}

// within is the start and length of the range in a sequence of size items.
func (b bounds) within(size int) (start, n int, ok bool) {
	start, end := b.first, min(b.last, size)
	if start < 0 {
		start += size
	}
	if end < 0 {
		end += size
	}
	if !b.exclusive {
		end++
	}
	if start < 0 || start > size {
		return 0, 0, false
	}
	return start, max(min(end, size), start) - start, true
}
