package numfmt

import (
	"math/big"
	"strconv"
)

func (s Spec) base() int {
	switch s.Verb {
	case 'x', 'X':
		return 16
	case 'o':
		return 8
	case 'b', 'B':
		return 2
	}
	return 10
}

// complements reports whether a negative number is written as "..f01".
func (s Spec) complements() bool { return s.base() != 10 && !s.Plus && !s.Space }

// AppendInt appends n under an integer directive, or under %f, which is exact.
func (s Spec) AppendInt(dst []byte, n int64) []byte {
	magnitude := uint64(n)
	if n < 0 {
		magnitude = -magnitude
		if s.Verb != 'f' && s.complements() {
			magnitude--
		}
	}
	var buf [64]byte
	return s.appendInteger(dst, n < 0, strconv.AppendUint(buf[:0], magnitude, s.base()))
}

// AppendBig is AppendInt for an integer of any size.
func (s Spec) AppendBig(dst []byte, n *big.Int) []byte {
	magnitude := new(big.Int)
	if n.Sign() < 0 && s.complements() {
		magnitude.Not(n)
	} else {
		magnitude.Abs(n)
	}
	return s.appendInteger(dst, n.Sign() < 0, magnitude.Append(nil, s.base()))
}

// appendInteger lays out digits. For a complement they are those of ^n.
func (s Spec) appendInteger(dst []byte, negative bool, digits []byte) []byte {
	begin := len(dst)
	complement := negative && s.complements()
	dst = s.appendSign(dst, negative && !complement)
	if s.Verb == 'f' {
		at := len(dst)
		dst = append(dst, digits...)
		if precision := s.precisionOr(6); precision > 0 {
			dst = insert(append(dst, '.'), len(dst)+1, '0', precision)
		}
		return s.pad(dst, begin, at, '0')
	}
	base, zero := s.base(), digits[0] == '0'
	precision, fill := s.precisionOr(1), byte('0')
	if zero {
		digits = nil
	}
	switch {
	case !s.Sharp || base == 10:
	case base != 8:
		if !zero || negative {
			dst = append(dst, '0', s.Verb)
		}
	case !complement:
		precision = max(precision, len(digits)+1)
	}
	if complement {
		const alphabet = "0123456789abcdef"
		fill = alphabet[base-1]
		for i, digit := range digits {
			digits[i] = alphabet[base-1-digitValue(digit)]
		}
		dst = append(dst, '.', '.', fill)
		precision -= len("..f")
	}
	at := len(dst)
	dst = append(insert(dst, at, fill, precision-len(digits)), digits...)
	s.Zero = s.Zero && !s.HasPrecision
	dst = s.pad(dst, begin, at, fill)
	if s.Verb == 'X' {
		upcase(dst[begin:])
	}
	return dst
}

// AppendRat appends r under %f, exactly, with halves rounded away from zero.
func (s Spec) AppendRat(dst []byte, r *big.Rat) []byte {
	begin := len(dst)
	dst = s.appendSign(dst, r.Sign() < 0)
	at := len(dst)
	dst = append(dst, new(big.Rat).Abs(r).FloatString(s.precisionOr(6))...)
	return s.pad(dst, begin, at, '0')
}
