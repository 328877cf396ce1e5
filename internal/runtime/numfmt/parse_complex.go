package numfmt

import (
	"math/big"
	"strings"
)

// Part is one component of a complex number: an Integer if Int is set, a
// Rational if Rat is, and otherwise a Float.
type Part struct {
	Int   *big.Int
	Rat   *big.Rat
	Float float64
}

// Complex is a complex number as it was written.
type Complex struct {
	First, Second Part // real and imaginary, or magnitude and angle
	Polar         bool
}

// ParseComplex reads s as Kernel#Complex does or, unless strict, as String#to_c.
func ParseComplex(s string, strict bool) (Complex, error) {
	c := Complex{First: Part{Int: new(big.Int)}, Second: Part{Int: new(big.Int)}}
	first, err := cutTerm(trimLeadingSpace(s))
	if err != nil {
		return c, err
	}
	rest := first.rest
	switch {
	case first.imaginary:
		c.Second = first.Part
	case first.found:
		c.First = first.Part
		after, polar := strings.CutPrefix(rest, "@")
		if !polar && !strings.HasPrefix(rest, "+") && !strings.HasPrefix(rest, "-") {
			break
		}
		second, err := cutTerm(after)
		if err != nil {
			return c, err
		}
		if polar && second.found || !polar && second.imaginary {
			c.Second, c.Polar = second.Part, polar
			if polar != second.imaginary {
				rest = second.rest
			}
		}
	}
	if strict && (!first.found && !first.imaginary || !blank(rest)) {
		return c, ErrSyntax
	}
	return c, nil
}

// term is a signed number, the imaginary unit, or both.
type term struct {
	Part
	found     bool // it has digits
	imaginary bool
	rest      string
}

func cutTerm(s string) (t term, err error) {
	unsigned, _ := cutSign(s)
	n, rest := cutNumeral(unsigned, 10, false)
	text := s[:len(s)-len(rest)]
	after, slash := strings.CutPrefix(rest, "/")
	divisor, after := cutDigits(after, 10)
	switch t.found = !n.empty(); {
	case t.found && slash && divisor != "":
		rest = after
		t.Rat, err = ParseRational(s[:len(s)-len(rest)], false)
	case n.fraction != "" || n.exponent != "":
		t.Float = ToFloat(text)
	default:
		if !t.found {
			text += "1"
		}
		small, large := ToInt(text, 10)
		t.Int = large
		if large == nil {
			t.Int = big.NewInt(small)
		}
	}
	if t.imaginary = rest != "" && strings.IndexByte("ijIJ", rest[0]) >= 0; t.imaginary {
		rest = rest[1:]
	}
	t.rest = rest
	return t, err
}
