package numfmt

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// maxExponent bounds the exponent of an exact number, whose size it decides: a
// dozen bytes of text could otherwise ask for gigabytes.
const maxExponent = 100_000

// Why text is not a rational or complex number.
var (
	ErrSyntax       = errors.New("invalid value for convert()")
	ErrZeroDivision = errors.New("divided by 0")
	ErrExponent     = errors.New("exponent is too large")
)

// numeral is an unsigned number as written, underscores included.
type numeral struct {
	whole, fraction string
	exponent        string // with its sign
}

// cutNumeral splits s after a numeral in base 10 or 16. With bareDot the point
// need not have a digit after it, and is consumed even when alone.
func cutNumeral(s string, base int, bareDot bool) (n numeral, rest string) {
	n.whole, rest = cutDigits(s, base)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		if n.fraction, after = cutDigits(after, base); n.fraction != "" || bareDot {
			rest = after
		}
	}
	letter := byte('e')
	if base == 16 {
		letter = 'p'
	}
	if !n.empty() && rest != "" && rest[0]|0x20 == letter {
		unsigned, _ := cutSign(rest[1:])
		if digits, after := cutDigits(unsigned, 10); digits != "" {
			n.exponent, rest = rest[1:len(rest)-len(after)], after
		}
	}
	return n, rest
}

func (n numeral) empty() bool { return n.whole == "" && n.fraction == "" }

func (n numeral) exact() (*big.Rat, error) {
	exponent, huge := ToInt(n.exponent, 10)
	if huge != nil || exponent > maxExponent || exponent < -maxExponent {
		return nil, ErrExponent
	}
	fraction := withoutUnderscores(n.fraction)
	digits := bigInteger(withoutUnderscores(n.whole)+fraction, 10)
	scale := int(exponent) - len(fraction)
	if scale < 0 {
		return new(big.Rat).SetFrac(digits, power(10, -scale)), nil
	}
	return new(big.Rat).SetInt(digits.Mul(digits, power(10, scale))), nil
}

// ToFloat reads the number that s starts with, as String#to_f does.
func ToFloat(s string) float64 {
	// Ruby's lenient reader takes hexadecimal only after a sign.
	if prefixBase(trimLeadingSpace(s)) == 16 {
		return 0
	}
	f, _ := ParseFloat(s)
	return f
}

// ParseFloat reads s as Kernel#Float does, and reports whether it is valid.
func ParseFloat(s string) (f float64, ok bool) {
	s, negative := cutSign(trimLeadingSpace(s))
	base, body := 10, s
	if prefixBase(s) == 16 {
		base, body = 16, s[2:]
	}
	n, rest := cutNumeral(body, base, true)
	if n.empty() && base == 16 && negative && strings.HasPrefix(body, ".") { // all that was read is -0
		return math.Copysign(0, -1), false
	}
	if n.empty() {
		return 0, false
	}
	text := withoutUnderscores(s[:len(s)-len(rest)])
	if base == 16 && n.exponent == "" {
		text += "p0"
	}
	f, _ = strconv.ParseFloat(text, 64) // out of range gives the infinity Ruby wants
	if negative {
		f = -f
	}
	return f, blank(rest)
}

// ParseRational reads s as Kernel#Rational does or, unless strict, as String#to_r.
func ParseRational(s string, strict bool) (*big.Rat, error) {
	s, negative := cutSign(trimLeadingSpace(s))
	r, rest, err := cutExact(s)
	if err != nil {
		return nil, err
	}
	valid := len(rest) < len(s)
	if after, ok := strings.CutPrefix(rest, "/"); ok && valid {
		divisor, tail, err := cutExact(after)
		switch {
		case err != nil:
			return nil, err
		case len(tail) == len(after):
		case divisor.Sign() == 0:
			return nil, ErrZeroDivision
		default:
			r, rest = r.Quo(r, divisor), tail
		}
	}
	if strict && (!valid || !blank(rest)) {
		return nil, ErrSyntax
	}
	if negative {
		r.Neg(r)
	}
	return r, nil
}

// cutExact splits s after a decimal numeral, which here may end at a bare point.
func cutExact(s string) (r *big.Rat, rest string, err error) {
	n, rest := cutNumeral(s, 10, false)
	if n.fraction == "" && n.exponent == "" {
		rest = strings.TrimPrefix(rest, ".")
	}
	r, err = n.exact()
	return r, rest, err
}
