package bigdecimal

import (
	"math/bits"
	"strconv"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

var mathModule = rt.NewModule(rt.ObjectClass, "BigMath")

// guardDigits is how many more digits than the result a series is summed to.
const guardDigits = floatDigits

// function computes to about that many digits; its caller rounds the result.
type function func(c *call, x decimal, digits int) decimal

func mathDigits(c *call, v value, name string) int {
	n := c.Int(v)
	if n <= 0 {
		c.Raise(rt.ArgumentError, "Zero or negative precision for %s", name)
	}
	return min(n, maxExponent)
}

func raiseNotNumber(c *call, v value) {
	c.Raise(rt.ArgumentError, "%s can't be coerced into BigDecimal", c.Inspect(v))
}

func defineFunction(k rt.Definer, name string, fn function) {
	k.Def(name+"(x, digits) -> BigDecimal", func(c *call, _ value, args arguments) value {
		digits := mathDigits(c, args[1], name)
		x, ok := fromNumber(c, args[0], max(digits, floatDigits)+guardDigits)
		if _, _, isComplex := numeric.AsComplex(c, args[0]); isComplex && name == "log" {
			c.Raise(numeric.DomainError(), "Complex argument for BigMath.log")
		} else if !ok {
			raiseNotNumber(c, args[0])
		}
		if x.form != notANumber || name == "sqrt" {
			x = fn(c, x, digits+guardDigits).round(c, precisionOf(c, digits))
		}
		return x.value(c)
	})
}

func defineLogarithms(b *rt.Builder) {
	k := b.Class(mathModule).Functions()
	defineFunction(k, "log", log)
	defineFunction(k, "exp", exp)
}

func defineMath(b *rt.Builder) {
	k := b.Class(mathModule).Functions()
	defineFunction(k, "sqrt", squareRoot)
	defineFunction(k, "sin", func(c *call, x decimal, digits int) decimal { return wave(c, x, digits, 1) })
	defineFunction(k, "cos", func(c *call, x decimal, digits int) decimal { return wave(c, x, digits, 0) })
	defineFunction(k, "tan", func(c *call, x decimal, digits int) decimal {
		return wave(c, x, digits, 1).divide(c, wave(c, x, digits, 0), nearest(digits))
	})
	defineFunction(k, "atan", atan)
	for _, base := range []int{2, 10} {
		defineFunction(k, "log"+strconv.Itoa(base), func(c *call, x decimal, digits int) decimal {
			return log(c, x, digits).divide(c, log(c, fromInt(c, base), digits), nearest(digits))
		})
	}
	constant := func(name string, fn func(c *call, digits int) decimal) {
		k.Def(name+"(digits) -> BigDecimal", func(c *call, _ value, args arguments) value {
			digits := mathDigits(c, args[0], name)
			return fn(c, digits+guardDigits).round(c, precisionOf(c, digits)).value(c)
		})
	}
	constant("PI", pi)
	constant("E", func(c *call, digits int) decimal { return exp(c, fromInt(c, 1), digits) })
}

// series adds to first the terms that next gives, until they are too small to count.
func series(c *call, first decimal, p precision, next func(n int) decimal) decimal {
	sum := first
	for n := 1; ; n++ {
		c.Step(1)
		term := next(n)
		if term.form != finite || sum.form == finite && term.exponent() < sum.exponent()-p.digits {
			return sum
		}
		sum = sum.add(c, term, p)
	}
}

// arcSeries is the inverse hyperbolic tangent of a small x or, if circular, its
// inverse tangent.
func arcSeries(c *call, x decimal, p precision, circular bool) decimal {
	square := x.multiply(c, x, p).withSign(circular)
	return series(c, x, p, func(n int) decimal {
		x = x.multiply(c, square, p)
		return x.divide(c, fromInt(c, 2*n+1), p)
	})
}

// arcTerm is factor times arcSeries of 1/n.
func arcTerm(c *call, factor, n int, p precision, circular bool) decimal {
	return arcSeries(c, fromInt(c, 1).divide(c, fromInt(c, n), p), p, circular).multiply(c, fromInt(c, factor), p)
}

// pi follows Machin's formula.
func pi(c *call, digits int) decimal {
	p := nearest(digits)
	return arcTerm(c, 16, 5, p, true).subtract(c, arcTerm(c, 4, 239, p, true), p)
}

func log(c *call, x decimal, digits int) decimal {
	switch {
	case x.form == zero:
		return decimal{form: infinite, negative: true}
	case x.negative:
		c.Raise(numeric.DomainError(), "Negative argument for log")
	case x.form == infinite:
		return x
	}
	// Bring x between 0.3 and 3, where the series is quick.
	p, one := nearest(digits), fromInt(c, 1)
	tens := x.multiply(c, fromInt(c, 3), exact).exponent() - 1
	x = x.shifted(-tens)
	result := arcSeries(c, x.subtract(c, one, p).divide(c, x.add(c, one, p), p), p, false).multiply(c, fromInt(c, 2), p)
	if tens == 0 {
		return result
	}
	logTen := arcTerm(c, 6, 3, p, false).add(c, arcTerm(c, 2, 9, p, false), p) // of 8, and of 10/8
	return result.add(c, logTen.multiply(c, fromInt(c, tens), p), p)
}

// hugeDigits is the size of an exponent past which every power is out of range.
const hugeDigits = 19

func exp(c *call, x decimal, digits int) decimal {
	if x.form == infinite || x.exponent() > hugeDigits {
		return extreme(!x.negative)
	}
	// Sum the series for a small fraction of x, and square the sum as often.
	halvings := 8 + 4*max(x.exponent(), 0)
	p, term := nearest(digits+halvings), fromInt(c, 1)
	x = x.divide(c, integerPower(c, fromInt(c, 2), halvings, exact), p)
	sum := series(c, term, p, func(n int) decimal {
		term = term.multiply(c, x, p).divide(c, fromInt(c, n), p)
		return term
	})
	for range halvings {
		sum = sum.multiply(c, sum, p)
	}
	return sum
}

// extreme is infinity if large, and otherwise zero.
func extreme(large bool) decimal {
	if large {
		return decimal{form: infinite}
	}
	return decimal{}
}

// wave is the cosine if first, the power of x in its first term, is 0, and the sine if it is 1.
func wave(c *call, x decimal, digits, first int) decimal {
	if x.form == infinite {
		return nan
	}
	// Near a zero of the function, as many digits cancel as x has.
	p := nearest(digits + x.digits + max(x.exponent(), 0))
	if x.exponent() > 0 {
		_, x = x.quoRem(c, pi(c, p.digits).multiply(c, fromInt(c, 2), p))
	}
	term, factor := integerPower(c, x, first, p), x.multiply(c, x, p).negated()
	return series(c, term, p, func(n int) decimal {
		term = term.multiply(c, factor, p).divide(c, fromInt(c, (2*n+first)*(2*n+first-1)), p)
		return term
	})
}

func atan(c *call, x decimal, digits int) decimal {
	p, one := nearest(digits), fromInt(c, 1)
	if x.form == infinite || x.exponent() > 1 {
		return pi(c, digits).divide(c, fromInt(c, 2*x.sign()), p).subtract(c, atan(c, one.divide(c, x, p), digits), p)
	}
	const halvings = 4 // of the angle
	for range halvings {
		x = x.divide(c, x.multiply(c, x, p).add(c, one, p).sqrt(c, p).add(c, one, p), p)
	}
	return arcSeries(c, x, p, true).multiply(c, fromInt(c, 1<<halvings), p)
}

// integerPower is x to the power n, which is not negative.
func integerPower(c *call, x decimal, n int, p precision) decimal {
	if p == exact && x.form == finite && bigmath.Log2(x.coefficient)*float64(n) > bigmath.MaxBits {
		bigmath.RaiseExponent(c)
	}
	z := fromInt(c, 1)
	for i := bits.Len(uint(n)) - 1; i >= 0; i-- {
		z = z.multiply(c, z, p)
		if n>>i&1 == 1 {
			z = z.multiply(c, x, p)
		}
	}
	return z
}

func power(c *call, x, y decimal, p precision) decimal {
	one := fromInt(c, 1)
	whole := y.form == finite && y.shift >= 0
	negative := x.negative && whole && y.shift == 0 && y.coefficient.Bit(0) == 1
	switch {
	case x.form == notANumber || y.form == notANumber:
		return nan
	case y.form == zero:
		return one
	case x.form == zero && !y.negative:
		return decimal{}
	case !whole && y.negative && (x.form == infinite || y.form == infinite && x.withSign(false).compare(c, one) > 0):
		return decimal{}
	case x.sign() < 0 && y.form == infinite:
		c.Raise(numeric.DomainError(), "Result undefined for negative base raised to infinite power")
	case x.sign() < 0 && !whole:
		c.Raise(numeric.DomainError(), "Computation results in complex number")
	}
	x = x.withSign(false)
	size := x.compare(c, one)
	switch {
	case size == 0:
		return one.withSign(negative)
	case x.form != finite || y.form == infinite || p.digits == 0 && y.exponent() >= hugeDigits:
		return extreme(size > 0 != y.negative).withSign(negative)
	case !whole || y.exponent() >= hugeDigits:
		if p.digits == 0 {
			p.digits = max(x.digits, y.digits, floatDigits) + floatDigits
		}
		digits := p.digits + guardDigits + hugeDigits
		z := exp(c, log(c, x, digits).multiply(c, y, nearest(digits)), digits)
		return z.round(c, nearest(p.digits+guardDigits)).withSign(negative).round(c, p)
	}
	working := exact
	if p.digits > 0 {
		working = nearest(p.digits + guardDigits + y.exponent())
	}
	z := integerPower(c, x.withSign(negative), c.Int(y.withSign(false).toInteger(c)), working)
	if y.negative {
		return quotient(c, one, z, p.digits)
	}
	return z.round(c, p)
}
