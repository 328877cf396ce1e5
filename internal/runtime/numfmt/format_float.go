package numfmt

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// AppendFloat appends f under a float directive.
func (s Spec) AppendFloat(dst []byte, f float64) []byte {
	begin := len(dst)
	dst = s.appendSign(dst, math.Signbit(f) && !math.IsNaN(f))
	at := len(dst)
	f = math.Abs(f)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		name := "Inf"
		if math.IsNaN(f) {
			name = "NaN"
		}
		s.Zero = false
		return s.pad(append(dst, name...), begin, at, ' ')
	}
	precision := s.precisionOr(6)
	exponentLetter := byte('e')
	switch s.Verb {
	case 'f':
		dst = appendFixed(dst, f, precision)
	case 'e', 'E':
		dst = strconv.AppendFloat(dst, settleTie(f, precision+1), 'e', precision, 64)
	case 'g', 'G':
		dst = appendGeneral(dst, f, max(precision, 1), s.Sharp)
	default:
		dst = strconv.AppendFloat(dst, f, 'x', s.precisionOr(-1), 64)
		if end := len(dst); dst[end-2] == '0' && dst[end-4] == 'p' {
			dst = append(dst[:end-2], dst[end-1])
		}
		at += len("0x")
		exponentLetter = 'p'
	}
	if s.Sharp && bytes.IndexByte(dst[at:], '.') < 0 {
		dst = insert(dst, mantissaEnd(dst, at, exponentLetter), '.', 1)
	}
	if s.Verb < 'a' {
		upcase(dst[begin:])
	}
	return s.pad(dst, begin, at, '0')
}

func mantissaEnd(text []byte, from int, exponentLetter byte) int {
	if i := bytes.IndexByte(text[from:], exponentLetter); i >= 0 {
		return from + i
	}
	return len(text)
}

func appendFixed(dst []byte, f float64, precision int) []byte {
	// Below 1e12 the product is off by under 0.001, so away from a tie it rounds
	// the way f does.
	scaled := f * math.Pow10(precision)
	if whole := math.Floor(scaled); precision < 16 && scaled < 1e12 && math.Abs(scaled-whole-0.5) > 0.01 {
		at := len(dst)
		dst = strconv.AppendUint(dst, uint64(scaled+0.5), 10)
		if precision == 0 {
			return dst
		}
		dst = insert(dst, at, '0', precision+1-(len(dst)-at))
		return insert(dst, len(dst)-precision, '.', 1)
	}
	return strconv.AppendFloat(dst, settleTie(f, decimalExponent(f, -1)+1+precision), 'f', precision, 64)
}

func appendGeneral(dst []byte, f float64, digits int, keepZeros bool) []byte {
	f = settleTie(f, digits)
	at := len(dst)
	const exactDigits = 800 // no float64 has more
	if exponent := decimalExponent(f, min(digits, exactDigits)-1); exponent < -4 || exponent >= digits {
		dst = strconv.AppendFloat(dst, f, 'e', digits-1, 64)
	} else {
		dst = strconv.AppendFloat(dst, f, 'f', digits-1-exponent, 64)
	}
	if keepZeros || bytes.IndexByte(dst[at:], '.') < 0 {
		return dst
	}
	end := mantissaEnd(dst, at, 'e')
	kept := bytes.TrimSuffix(bytes.TrimRight(dst[:end], "0"), []byte("."))
	return slices.Delete(dst, len(kept), end)
}

// decimalExponent returns the exponent of f in %e with the given precision.
func decimalExponent(f float64, precision int) int {
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], f, 'e', precision, 64)
	exponent, _ := strconv.Atoi(string(text[bytes.IndexByte(text, 'e')+1:]))
	return exponent
}

// settleTie returns f, or f already rounded to the given number of significant
// digits where Ruby and exact arithmetic differ. Up to 14 digits, Ruby takes a
// value within a few units in the last place of a tie to be that tie, and rounds
// it to even: 2.675, which is a little less than it looks, gives 2.68.
func settleTie(f float64, digits int) float64 {
	if digits < 1 || digits > 14 || f < 1e-290 {
		return f
	}
	exponent := decimalExponent(f, -1)
	mantissa := f / math.Pow10(exponent)
	if exponent < 0 {
		mantissa = f * math.Pow10(-exponent)
	}
	tolerance := (2*mantissa + 7) * 0x1p-52 * math.Pow10(digits-1)
	kept := 0.0
	for range digits {
		digit := math.Floor(mantissa)
		kept, mantissa = kept*10+digit, float64((mantissa-digit)*10)
	}
	if math.Abs(mantissa/10-0.5) > tolerance {
		return f
	}
	return math.RoundToEven(kept+0.5) * math.Pow10(exponent+1-digits)
}
