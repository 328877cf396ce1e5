package numfmt

import "slices"

// Spec is one numeric directive of Kernel#format. A directive appends about
// Width + Precision bytes beyond the number's own digits, so the caller must
// bound both.
type Spec struct {
	Verb         byte // d i u x X o b B for integers; f e E g G a A for floats
	Left         bool // the - flag
	Plus         bool // the + flag
	Space        bool // the space flag
	Zero         bool // the 0 flag
	Sharp        bool // the # flag
	HasPrecision bool
	Width        int
	Precision    int // not negative
}

func (s Spec) precisionOr(fallback int) int {
	if s.HasPrecision {
		return s.Precision
	}
	return fallback
}

func (s Spec) appendSign(dst []byte, negative bool) []byte {
	switch {
	case negative:
		return append(dst, '-')
	case s.Plus:
		return append(dst, '+')
	case s.Space:
		return append(dst, ' ')
	}
	return dst
}

// pad brings the field dst[begin:] to its width. Under the 0 flag it puts fill
// at digits, which is past any sign or prefix.
func (s Spec) pad(dst []byte, begin, digits int, fill byte) []byte {
	missing := s.Width - (len(dst) - begin)
	switch {
	case s.Left:
		return insert(dst, len(dst), ' ', missing)
	case s.Zero:
		return insert(dst, digits, fill, missing)
	}
	return insert(dst, begin, ' ', missing)
}

// insert puts n copies of fill, if n is positive, before dst[at].
func insert(dst []byte, at int, fill byte, n int) []byte {
	if n <= 0 {
		return dst
	}
	dst = slices.Grow(dst, n)[:len(dst)+n]
	copy(dst[at+n:], dst[at:])
	for i := range n {
		dst[at+i] = fill
	}
	return dst
}

func upcase(text []byte) {
	for i, b := range text {
		if b >= 'a' && b <= 'z' {
			text[i] = b - 'a' + 'A'
		}
	}
}
