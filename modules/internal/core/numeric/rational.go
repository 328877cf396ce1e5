package numeric

import (
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

// RationalClass is Rational.
var RationalClass = rt.NewClass(rt.ObjectClass, "Rational", rt.NumericClass)

// rational is two Integers in lowest terms, the second positive.
type rational struct{ num, den value }

// Trace implements rt.Traceable.
func (r *rational) Trace(t *rt.Tracer) {
	t.Value(r.num)
	t.Value(r.den)
}

// NewRational makes the Rational num/den of two Integers, raising
// ZeroDivisionError if den is zero.
func NewRational(c *call, num, den value) value { return reduce(c, num, den).value(c) }

// NewRat makes a Rational of r, which must not change afterwards.
func NewRat(c *call, r *big.Rat) value {
	return rational{c.NewInteger(r.Num()), c.NewInteger(r.Denom())}.value(c)
}

// AsRational gives the two Integers of v if it is a Rational. They are in
// lowest terms, and den is positive.
func AsRational(c *call, v value) (num, den value, ok bool) {
	if r, ok := rt.As[rational](c, v); ok {
		return r.num, r.den, true
	}
	return rt.Nil, rt.Nil, false
}

func whole(n value) rational { return rational{n, rt.Int(1)} }

func reduce(c *call, num, den value) rational {
	if isInt(c, den, 0) {
		raiseZeroDivision(c)
	}
	g := intGCD(c, num, den)
	if intSign(c, den) < 0 {
		g = intNegate(c, g)
	}
	return rational{exactQuotient(c, num, g), exactQuotient(c, den, g)}
}

func exactQuotient(c *call, x, y value) value {
	if isInt(c, y, 1) {
		return x
	}
	return intDivide(c, x, y)
}

func (r rational) value(c *call) value { return c.Freeze(rt.NewData(c, RationalClass, r)) }

func (r rational) float(c *call) float64 { return intRatio(c, r.num, r.den) }

func readRational(c *call, v value) rational { return *rt.Read[rational](c, v) }

func isRational(c *call, v value) bool {
	_, ok := rt.As[rational](c, v)
	return ok
}

// asExact reads an Integer or a Rational.
func asExact(c *call, v value) (rational, bool) {
	if c.IsInteger(v) {
		return whole(v), true
	}
	num, den, ok := AsRational(c, v)
	return rational{num, den}, ok
}

func floatToRational(c *call, f float64) rational {
	if f == math.Trunc(f) || !isFinite(f) {
		return whole(c.Truncate(f))
	}
	r := new(big.Rat).SetFloat64(f)
	return rational{c.NewInteger(r.Num()), c.NewInteger(r.Denom())}
}

func (r rational) negate(c *call) rational { return rational{intNegate(c, r.num), r.den} }

func (r rational) abs(c *call) rational { return rational{intAbs(c, r.num), r.den} }

func (r rational) invert(c *call) rational {
	switch intSign(c, r.num) {
	case 0:
		raiseZeroDivision(c)
	case -1:
		return rational{intNegate(c, r.den), intNegate(c, r.num)}
	}
	return rational{r.den, r.num}
}

// add and multiply cancel before they multiply, which keeps the divisors they
// look for small.
func (r rational) add(c *call, s rational) rational {
	g := intGCD(c, r.den, s.den)
	rest := exactQuotient(c, r.den, g)
	num := intAdd(c, intMultiply(c, r.num, exactQuotient(c, s.den, g)), intMultiply(c, s.num, rest))
	g = intGCD(c, num, g)
	return rational{exactQuotient(c, num, g), intMultiply(c, rest, exactQuotient(c, s.den, g))}
}

func (r rational) multiply(c *call, s rational) rational {
	g, h := intGCD(c, r.num, s.den), intGCD(c, s.num, r.den)
	return rational{
		intMultiply(c, exactQuotient(c, r.num, g), exactQuotient(c, s.num, h)),
		intMultiply(c, exactQuotient(c, r.den, h), exactQuotient(c, s.den, g)),
	}
}

func (r rational) subtract(c *call, s rational) rational { return r.add(c, s.negate(c)) }

func (r rational) divide(c *call, s rational) rational { return r.multiply(c, s.invert(c)) }

// power raises r to an Integer.
func (r rational) power(c *call, n value) rational {
	if intSign(c, n) < 0 {
		r, n = r.invert(c), intNegate(c, n)
	}
	return rational{intPower(c, r.num, n), intPower(c, r.den, n)}
}

func (r rational) compare(c *call, s rational) int {
	return intCompare(c, intMultiply(c, r.num, s.den), intMultiply(c, s.num, r.den))
}

func defineRational(b *rt.Builder) {
	k := b.Class(RationalClass).Allocator(rt.NoAllocator)
	k.Static().Undef("new", "allocate")
	k.Def("numerator -> Integer", func(c *call, self value, _ arguments) value { return readRational(c, self).num })
	k.Def("denominator -> Integer", func(c *call, self value, _ arguments) value { return readRational(c, self).den })
	operator := func(name *rt.Symbol, exact func(rational, *call, rational) rational, inexact func(*call, float64, float64) value) {
		k.Def(name.String()+"(other)", func(c *call, self value, args arguments) value {
			return rationalOperate(c, self, args[0], name, exact, inexact)
		}).Uses(rt.Conversion | rt.Coercion)
	}
	operator(symPlus, rational.add, floatAdd)
	operator(symMinus, rational.subtract, floatSubtract)
	operator(symTimes, rational.multiply, floatMultiply)
	k.Def("/, quo(other)", withOperand(rationalDivide)).Uses(rt.Conversion | rt.Coercion)
	k.Def("fdiv(other)", func(c *call, self value, args arguments) value {
		if isZero(c, args[0]) {
			return rationalDivide(c, self, rt.Float(0))
		}
		return c.Send(rationalDivide(c, self, args[0]), symToF)
	})
	k.Def("**(other)", withOperand(rationalPower)).Uses(rt.Conversion | rt.Coercion)
	k.Def("-@ -> Rational", func(c *call, self value, _ arguments) value { return readRational(c, self).negate(c).value(c) })
	k.Def("abs, magnitude -> Rational", func(c *call, self value, _ arguments) value { return readRational(c, self).abs(c).value(c) })
	k.Def("positive?", func(c *call, self value, _ arguments) value { return rt.Bool(isPositive(c, self)) })
	k.Def("negative?", func(c *call, self value, _ arguments) value { return rt.Bool(isNegative(c, self)) })
	k.Def("<=>(other)", withOperand(rationalCompare))
	k.Def("==(other)", withOperand(rationalEqual))
	k.Def("hash -> Integer", func(c *call, self value, _ arguments) value {
		r := readRational(c, self)
		return hashValue(rt.Mix(c.HashOf(r.num), c.HashOf(r.den)))
	})
	k.Def("coerce(other) -> Array", withOperand(rationalCoerce))
	defineRounding(k, rationalRound)
	k.Def("to_i -> Integer", func(c *call, self value, _ arguments) value { return rationalRound(c, self, nil, bigmath.Down) })
	k.Def("to_f -> Float", func(c *call, self value, _ arguments) value { return rt.Float(readRational(c, self).float(c)) })
	k.Def("to_r -> Rational", itself)
	k.Def("rationalize(tolerance = nil) -> Rational", func(c *call, self value, args arguments) value {
		if len(args) == 0 {
			return self
		}
		return simplestWithin(c, self, args[0])
	})
	k.Def("to_s -> String", func(c *call, self value, _ arguments) value { return rationalText(c, self, "", "") })
	k.Def("inspect -> String", func(c *call, self value, _ arguments) value { return rationalText(c, self, "(", ")") })
	k.Private().Def("marshal_dump -> Array", func(c *call, self value, _ arguments) value {
		r := readRational(c, self)
		return c.ArrayOf(r.num, r.den)
	})
}

func rationalOperate(c *call, x, y value, operator *rt.Symbol, exact func(rational, *call, rational) rational, inexact func(*call, float64, float64) value) value {
	if s, ok := asExact(c, y); ok {
		return exact(readRational(c, x), c, s).value(c)
	}
	if c.Kind(y) == rt.KindFloat {
		return inexact(c, readRational(c, x).float(c), c.Float(y))
	}
	return CoerceAndSend(c, x, operator, y)
}

func rationalDivide(c *call, x, y value) value {
	return rationalOperate(c, x, y, symSlash, rational.divide, floatDivide)
}

func rationalPower(c *call, x, y value) value {
	r := readRational(c, x)
	s, exact := asExact(c, y)
	switch {
	case c.Kind(y) != rt.KindFloat && c.IsA(y, rt.NumericClass) && (isZero(c, y) || isInt(c, r.num, 1) && isInt(c, r.den, 1)):
		return whole(rt.Int(1)).value(c)
	case !exact && c.Kind(y) != rt.KindFloat:
		return CoerceAndSend(c, x, symPower, y)
	case exact && (isInt(c, s.den, 1) || isInt(c, r.num, 0)):
		return r.power(c, s.num).value(c)
	}
	return floatPower(c, r.float(c), c.Float(y))
}

func rationalCompare(c *call, x, y value) value {
	if s, ok := asExact(c, y); ok {
		return rt.Int(readRational(c, x).compare(c, s))
	}
	if c.Kind(y) == rt.KindFloat {
		return compare(c, rt.Float(readRational(c, x).float(c)), y)
	}
	return CoerceAndCompare(c, x, symCompare, y)
}

func rationalEqual(c *call, x, y value) value {
	r := readRational(c, x)
	if s, ok := asExact(c, y); ok {
		return rt.Bool(intCompare(c, r.num, s.num) == 0 && intCompare(c, r.den, s.den) == 0)
	}
	if c.Kind(y) == rt.KindFloat {
		return rt.Bool(r.float(c) == c.Float(y))
	}
	return rt.Bool(c.Truthy(c.Send(y, symEqual, x)))
}

func rationalCoerce(c *call, x, y value) value {
	if s, ok := asExact(c, y); ok {
		return c.ArrayOf(s.value(c), x)
	}
	if c.Kind(y) == rt.KindFloat {
		return c.ArrayOf(y, rt.Float(readRational(c, x).float(c)))
	}
	z, ok := asComplex(c, y)
	switch {
	case !ok:
		c.Raise(rt.TypeError, "%s can't be coerced into Rational", c.ClassOf(y))
	case isExactZero(c, z.im):
		return c.ArrayOf(convertToRational(c, z.re), x)
	}
	return c.ArrayOf(y, newComplex(c, x, rt.Int(0)))
}

func rationalText(c *call, v value, before, after string) value {
	r := readRational(c, v)
	return c.NewStringAs(before+c.Str(integerToS(c, r.num, nil))+"/"+c.Str(integerToS(c, r.den, nil))+after, rt.USASCII)
}

func floatRationalize(c *call, self value, args arguments) value {
	if len(args) > 0 {
		return simplestWithin(c, self, args[0])
	}
	f := c.Float(self)
	exact := floatToRational(c, math.Abs(f))
	if _, exponent := math.Frexp(f); f != 0 && exponent < 53 {
		// Anything within half of the last place reads as the same float.
		half := whole(rt.Int(2)).power(c, rt.Int(exponent-54))
		exact = simplestBetween(c, exact.subtract(c, half), exact.add(c, half))
	}
	if f < 0 {
		exact = exact.negate(c)
	}
	return exact.value(c)
}

// simplestWithin is the simplest Rational that differs from x by at most tolerance.
func simplestWithin(c *call, x, tolerance value) value {
	size, tolerance := c.Send(x, symAbs), c.Send(tolerance, symAbs)
	low := readRational(c, convertToRational(c, subtract(c, size, tolerance)))
	high := readRational(c, convertToRational(c, add(c, size, tolerance)))
	if low.compare(c, high) >= 0 {
		return convertToRational(c, x)
	}
	r := simplestBetween(c, low, high)
	if isNegative(c, x) {
		r = r.negate(c)
	}
	return r.value(c)
}

// simplestBetween follows the continued fractions of low < high until they part.
func simplestBetween(c *call, low, high rational) rational {
	older, newer := rational{rt.Int(0), rt.Int(1)}, rational{rt.Int(1), rt.Int(0)}
	extend := func(term value) rational {
		return rational{intAdd(c, intMultiply(c, term, newer.num), older.num), intAdd(c, intMultiply(c, term, newer.den), older.den)}
	}
	for {
		c.Step(1)
		term := intRoundedQuotient(c, low.num, low.den, bigmath.Ceiling)
		if whole(term).compare(c, high) < 0 {
			return extend(term)
		}
		term = intSubtract(c, term, rt.Int(1))
		older, newer = newer, extend(term)
		low, high = high.subtract(c, whole(term)).invert(c), low.subtract(c, whole(term)).invert(c)
	}
}
