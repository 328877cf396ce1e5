package regexp

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// span is an inclusive range of code points.
type span struct{ lo, hi rune }

// spans is a set of code points. Unless said otherwise it is normalised:
// sorted, with no two spans touching.
type spans []span

// normalise sorts and merges s in place.
func (s spans) normalise() spans {
	slices.SortFunc(s, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	out := s[:0]
	for _, r := range s {
		if last := len(out) - 1; last >= 0 && r.lo <= out[last].hi+1 {
			out[last].hi = max(out[last].hi, r.hi)
		} else {
			out = append(out, r)
		}
	}
	return out
}

func union(sets ...spans) spans { return slices.Concat(sets...).normalise() }

func (s spans) negate() spans {
	out := make(spans, 0, len(s)+1)
	next := rune(0)
	for _, r := range s {
		if r.lo > next {
			out = append(out, span{next, r.lo - 1})
		}
		next = r.hi + 1
	}
	if next <= unicode.MaxRune {
		out = append(out, span{next, unicode.MaxRune})
	}
	return out
}

func (s spans) intersect(t spans) spans { return union(s.negate(), t.negate()).negate() }

func (s spans) contains(r rune) bool {
	lo, hi := 0, len(s)
	for lo < hi {
		if mid := (lo + hi) / 2; s[mid].hi < r {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo < len(s) && s[lo].lo <= r
}

// fold adds the other cases of each member, where both are at most limit.
func (s spans) fold(limit rune) spans {
	out := slices.Clone(s)
	add := func(lo, hi rune) {
		for r := lo; r <= min(hi, limit); r++ {
			for f := unicode.SimpleFold(r); f != r; f = unicode.SimpleFold(f) {
				if f <= limit && !s.contains(f) {
					out = append(out, span{f, f})
				}
			}
		}
	}
	for _, r := range s {
		if r.hi-r.lo < 256 {
			add(r.lo, r.hi)
			continue
		}
		add(max(r.lo, 'ß'), min(r.hi, 'ß')) // folds, yet has no case range
		for _, c := range unicode.CaseRanges {
			add(max(r.lo, rune(c.Lo)), min(r.hi, rune(c.Hi)))
		}
	}
	return out.normalise()
}

// byteSet is a set of bytes.
type byteSet [4]uint64

func allBytes() byteSet { return byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)} }

func (b *byteSet) add(c byte)      { b[c>>6] |= 1 << (c & 63) }
func (b *byteSet) has(c byte) bool { return b[c>>6]&(1<<(c&63)) != 0 }

func (b *byteSet) or(c byteSet) byteSet {
	return byteSet{b[0] | c[0], b[1] | c[1], b[2] | c[2], b[3] | c[3]}
}

func (b *byteSet) meets(c byteSet) bool { return b[0]&c[0]|b[1]&c[1]|b[2]&c[2]|b[3]&c[3] != 0 }

// What a byte says about the character it starts.
const (
	outside  = iota // not in the set
	inside          // in the set, and one byte long
	multiple        // decode it and look it up
)

// charSet is a set of characters prepared for matching.
type charSet struct {
	table   [256]uint8
	leads   byteSet // the bytes that a member can start with
	members spans
	narrow  bool // every member is one byte long
	allWide bool // every character beyond ASCII is a member
}

func newCharSet(members spans, binary bool) *charSet {
	c := &charSet{members: members, narrow: true}
	oneByte := rune(utf8.RuneSelf - 1)
	if binary {
		oneByte = 0xFF
	}
	mark := func(lo, hi rune, class uint8) {
		for b := lo; b <= hi; b++ {
			c.table[b] = class
			c.leads.add(byte(b))
		}
	}
	for _, r := range members {
		mark(r.lo, min(r.hi, oneByte), inside)
		if r.hi <= oneByte || binary {
			continue
		}
		c.narrow = false
		c.allWide = r.lo <= utf8.RuneSelf && r.hi == unicode.MaxRune
		if c.allWide {
			mark(utf8.RuneSelf, 0xFF, multiple)
		} else {
			mark(leadByte(max(r.lo, utf8.RuneSelf)), leadByte(r.hi), multiple)
		}
	}
	return c
}

// leadByte returns the first byte of a multi-byte character; unlike package
// utf8 it keeps surrogates in order.
func leadByte(r rune) rune {
	switch {
	case r < 0x800:
		return 0xC0 | r>>6
	case r < 0x10000:
		return 0xE0 | r>>12
	}
	return 0xF0 | r>>18
}

// width returns the length of the member at s[pos], or 0 if there is none.
func (c *charSet) width(s string, pos int) int {
	if class := c.table[s[pos]]; class != multiple {
		return int(class)
	}
	r, n := utf8.DecodeRuneInString(s[pos:])
	if c.allWide || c.members.contains(r) {
		return n
	}
	return 0
}

// skip returns the end of at most limit members from pos, and their number.
func (c *charSet) skip(s string, pos, limit int) (end, count int) {
	for ; count < limit && pos < len(s); count++ {
		n := c.width(s, pos)
		if n == 0 {
			break
		}
		pos += n
	}
	return pos, count
}
