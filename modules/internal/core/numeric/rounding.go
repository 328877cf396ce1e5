package numeric

import (
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

// defineRounding declares the methods that round to a number of decimal places.
func defineRounding(k rt.Definer, round func(c *call, self value, args arguments, mode bigmath.Rounding) value) {
	directed := func(name string, mode bigmath.Rounding, whole func(float64) float64) {
		k.Def(name+"(digits = 0)", func(c *call, self value, args arguments) value { return round(c, self, args, mode) }).
			Does(rt.Arithmetic).Quickly(quickRounding(whole))
	}
	directed("floor", bigmath.Floor, math.Floor)
	directed("ceil", bigmath.Ceiling, math.Ceil)
	directed("truncate", bigmath.Down, math.Trunc)
	k.Def("round(digits = 0, half: :up)", func(c *call, self value, args arguments) value {
		half, _ := c.Keyword("half")
		if len(args) == 0 && c.IsInteger(self) {
			return self
		}
		return round(c, self, args, halfRounding(c, half))
	}).Quickly(quickRounding(math.Round))
}

// halfRounding reads the value of a half: keyword.
func halfRounding(c *call, half value) bigmath.Rounding {
	var name string
	if c.IsNil(half) {
		return bigmath.HalfUp
	} else if c.Kind(half) == rt.KindSymbol {
		name = c.Symbol(half).String()
	} else if s, ok := c.AsString(half); ok {
		name = s.Text()
	} else {
		name = c.Inspect(half)
	}
	switch strings.ToLower(name) {
	case "up":
		return bigmath.HalfUp
	case "even":
		return bigmath.HalfEven
	case "down":
		return bigmath.HalfDown
	}
	c.Raise(rt.ArgumentError, "invalid rounding mode: %s", name)
	return 0
}

func digitsArgument(c *call, args arguments) int {
	if len(args) == 0 {
		return 0
	}
	return int32Of(c, args[0])
}

func integerRound(c *call, self value, args arguments, mode bigmath.Rounding) value {
	return roundInteger(c, self, digitsArgument(c, args), mode)
}

func roundInteger(c *call, n value, digits int, mode bigmath.Rounding) value {
	if digits >= 0 {
		return n
	}
	// Far less than half a unit, which is not worth computing to find that out.
	if -digits > intBitLength(c, n)/3+2 && (isInt(c, n, 0) || !mode.Away(intSign(c, n) < 0, false, -1)) {
		return rt.Int(0)
	}
	unit := intPower(c, rt.Int(10), rt.Int(-digits))
	return intMultiply(c, intRoundedQuotient(c, n, unit, mode), unit)
}

func rationalRound(c *call, self value, args arguments, mode bigmath.Rounding) value {
	r := readRational(c, self)
	if len(args) == 0 {
		return intRoundedQuotient(c, r.num, r.den, mode)
	}
	r = r.round(c, needInteger(c, args[0]), mode)
	if intSign(c, args[0]) <= 0 {
		return r.num
	}
	return r.value(c)
}

func (r rational) round(c *call, digits value, mode bigmath.Rounding) rational {
	scale := whole(rt.Int(10)).power(c, digits)
	r = r.multiply(c, scale)
	return whole(intRoundedQuotient(c, r.num, r.den, mode)).divide(c, scale)
}

const (
	// floatDigits is the most significant decimal digits that a float can need.
	floatDigits = 17
	// scaledDigits is the most decimal places that are rounded to in floating point.
	scaledDigits = 14
)

func floatRound(c *call, self value, args arguments, mode bigmath.Rounding) value {
	f, digits := c.Float(self), digitsArgument(c, args)
	nearest := mode == bigmath.HalfUp || mode == bigmath.HalfDown || mode == bigmath.HalfEven
	if digits <= 0 {
		if nearest && digits < 0 {
			return roundInteger(c, c.Truncate(f), digits, mode)
		}
		integer, fraction := math.Modf(f)
		if fraction != 0 && mode.Away(f < 0, int64(integer)&1 == 1, floatSign(math.Abs(fraction)-0.5)) {
			integer += math.Copysign(1, f)
		}
		return roundInteger(c, c.Truncate(integer), digits, mode)
	}
	// Bounds on the decimal exponent, from the binary one.
	_, exponent := math.Frexp(f)
	least, most := exponent/4, exponent/3+1
	if exponent <= 0 {
		least, most = exponent/3-1, exponent/4
	}
	switch {
	case f == 0 || math.IsInf(f, 0) || math.IsNaN(f) || digits >= floatDigits-least:
		return self
	case digits < -most && !mode.Away(f < 0, false, -1):
		return rt.Float(0)
	case digits > scaledDigits:
		return rt.Float(floatToRational(c, f).round(c, rt.Int(digits), mode).float(c))
	}
	scale := math.Pow10(digits)
	switch {
	case nearest:
		return rt.Float(math.Copysign(roundScaled(math.Abs(f), scale, mode)/scale, f))
	case mode == bigmath.Floor || mode == bigmath.Down && f > 0:
		return rt.Float(floorScaled(f, scale) / scale)
	}
	return rt.Float(math.Ceil(f*scale) / scale)
}

// floorScaled is f * scale rounded down, taking f for the decimal it is written as.
func floorScaled(f, scale float64) float64 {
	n := math.Floor(f * scale)
	if (n+1)/scale <= f {
		return n + 1
	}
	return n
}

// roundScaled is a positive f * scale rounded to the nearest integer. It is a
// tie if f is the float that the halfway decimal reads as.
func roundScaled(f, scale float64, mode bigmath.Rounding) float64 {
	if mode == bigmath.HalfEven {
		integer, fraction := math.Modf(f)
		scaled := float64(fraction * scale)
		n, rest := float64(integer*scale)+math.Floor(scaled), scaled-math.Floor(scaled)
		if rest > 0.5 {
			return n + 1
		} else if rest == 0.5 || (n+0.5)/scale <= f {
			return n + math.Mod(n, 2)
		}
		return n
	}
	n := math.Round(f * scale)
	if mode == bigmath.HalfUp && (n+0.5)/scale <= f {
		return n + 1
	} else if mode == bigmath.HalfDown && (n-0.5)/scale >= f {
		return n - 1
	}
	return n
}
