// Package numfmt converts between numbers and text exactly as Ruby does:
// Float#to_s, the numeric directives of Kernel#format, and the lenient and
// strict readers behind String#to_i and Integer() and their relatives.
package numfmt

import (
	"math"
	"strconv"
)

// AppendFloat appends f as Float#to_s writes it: the shortest digits that read
// back as f, always with a fraction.
func AppendFloat(dst []byte, f float64) []byte {
	abs := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 0):
		if f < 0 {
			dst = append(dst, '-')
		}
		return append(dst, "Infinity"...)
	case abs == 0 || abs >= 1e-4 && abs < 1e16:
		whole := f == math.Trunc(f)
		if whole && abs >= 1e15 {
			break
		}
		if whole && abs != 0 {
			return append(strconv.AppendInt(dst, int64(f), 10), ".0"...)
		}
		dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
		if whole {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	if f < 0 {
		dst = append(dst, '-')
	}
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], abs, 'e', -1, 64)
	if text[1] == 'e' {
		dst = append(dst, text[0], '.', '0')
		text = text[1:]
	}
	return append(dst, text...)
}
