// Package bigdecimal is Ruby's bigdecimal library, with bigdecimal/util and
// bigdecimal/math: exact decimal arithmetic of any precision.
package bigdecimal

import (
	"strconv"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

var (
	// Library is bigdecimal.
	Library = &rt.Library{Names: []string{"bigdecimal"}, Define: define}
	// Util is bigdecimal/util, which adds to_d.
	Util = &rt.Library{Names: []string{"bigdecimal/util"}, Needs: []*rt.Library{Library}, Define: defineUtil}
	// Math is bigdecimal/math, which adds to BigMath.
	Math = &rt.Library{Names: []string{"bigdecimal/math"}, Needs: []*rt.Library{Library}, Define: defineMath}

	class = rt.NewClass(rt.ObjectClass, "BigDecimal", rt.NumericClass)
)

func read(c *call, v value) decimal { return *rt.Read[decimal](c, v) }

// value makes a BigDecimal, or raises if BigDecimal.mode has asked for that.
func (d decimal) value(c *call) value {
	if d.form == infinite && readSettings(c).traps&trapInfinity != 0 || d.form == notANumber && readSettings(c).traps&trapNaN != 0 {
		d.raiseUnlessFinite(c)
	}
	return d.object(c)
}

func (d decimal) object(c *call) value {
	c.Charge(d.size())
	return c.Freeze(rt.NewData(c, class, d))
}

func itself(_ *call, self value, _ arguments) value { return self }

func define(b *rt.Builder) {
	k := b.Class(class).Allocator(rt.NoAllocator)
	b.Kernel().Def("BigDecimal(value, digits = nil, exception: true) -> BigDecimal", numeric.Lenient(kernelBigDecimal))
	k.Static().Undef("new")
	k.Static().Def("interpret_loosely(text) -> BigDecimal", func(c *call, _ value, args arguments) value { return interpretLoosely(c, args[0]) })
	k.Static().Def("_load(text) -> BigDecimal", load)
	k.Static().Def("double_fig -> Integer", func(*call, value, arguments) value { return rt.Int(floatDigits) })
	k.StringConst("VERSION", "4.0.1")
	k.Const("BASE", rt.Int(1_000_000_000))
	k.Const("SIGN_NaN", rt.Int(0))
	for i, name := range []string{zero: "ZERO", finite: "FINITE", infinite: "INFINITE"} {
		k.Const("SIGN_POSITIVE_"+name, rt.Int(i+1))
		k.Const("SIGN_NEGATIVE_"+name, rt.Int(-i-1))
	}
	k.LazyConst("INFINITY", class, decimal{form: infinite}.object)
	k.LazyConst("NAN", class, nan.object)
	defineSettings(k)
	defineQueries(k)
	defineArithmetic(k)
	defineComparisons(k)
	defineRounding(k)
	defineLogarithms(b)
}

func defineQueries(k rt.Definer) {
	def := func(declaration string, fn func(d decimal, c *call) value) {
		k.Def(declaration, func(c *call, self value, _ arguments) value { return fn(read(c, self), c) })
	}
	k.Def("+@, dup, clone", itself)
	def("-@ -> BigDecimal", func(d decimal, c *call) value { return d.negated().value(c) })
	def("abs -> BigDecimal", func(d decimal, c *call) value { return d.withSign(false).value(c) })
	def("fix -> BigDecimal", func(d decimal, c *call) value { return d.roundAt(c, 0, bigmath.Down).value(c) })
	def("frac -> BigDecimal", func(d decimal, c *call) value {
		if d.form == finite {
			d = d.subtract(c, d.roundAt(c, 0, bigmath.Down), exact).withSign(d.negative)
		}
		return d.value(c)
	})
	def("zero?", func(d decimal, _ *call) value { return rt.Bool(d.form == zero) })
	def("nan?", func(d decimal, _ *call) value { return rt.Bool(d.form == notANumber) })
	def("finite?", func(d decimal, _ *call) value { return rt.Bool(d.form <= finite) })
	def("infinite?", func(d decimal, _ *call) value {
		if d.form == infinite {
			return rt.Int(d.sign())
		}
		return rt.Nil
	})
	k.Def("nonzero?", func(c *call, self value, _ arguments) value {
		if read(c, self).form == zero {
			return rt.Nil
		}
		return self
	})
	def("sign -> Integer", func(d decimal, _ *call) value { return rt.Int(d.polarity() * (int(d.form) + 1)) })
	def("exponent -> Integer", func(d decimal, _ *call) value { return rt.Int(d.exponent()) })
	def("precision -> Integer", func(d decimal, _ *call) value { return rt.Int(d.width()) })
	def("scale -> Integer", func(d decimal, _ *call) value { return rt.Int(d.scale()) })
	def("precision_scale -> Array", func(d decimal, c *call) value { return c.ArrayOf(rt.Int(d.width()), rt.Int(d.scale())) })
	def("n_significant_digits -> Integer", func(d decimal, _ *call) value { return rt.Int(d.digits) })
	def("split -> Array", func(d decimal, c *call) value {
		return c.ArrayOf(rt.Int(d.polarity()), c.NewString(d.significand(c)), rt.Int(10), rt.Int(d.exponent()))
	})
	def("to_i, to_int -> Integer", decimal.toInteger)
	def("to_f -> Float", decimal.toFloat)
	def("to_r -> Rational", decimal.toRational)
	def("hash -> Integer", func(d decimal, c *call) value {
		return rt.Int(int64(rt.StableHash(c.Str(d.format(c, layout{})))) >> 2)
	})
	def("inspect -> String", func(d decimal, c *call) value { return d.format(c, layout{}) })
	k.Def("to_s(format = nil) -> String", func(c *call, self value, args arguments) value {
		if c.IsNil(args.At(0)) {
			return read(c, self).format(c, layout{})
		}
		return read(c, self).format(c, readLayout(c, args[0]))
	})
	k.Def("_dump(level = nil) -> String", func(c *call, self value, _ arguments) value {
		d := read(c, self)
		return c.NewString(strconv.Itoa(d.storedDigits()) + ":" + c.Str(d.format(c, layout{})))
	})
	k.Def("_decimal_shift(places) -> BigDecimal", func(c *call, self value, args arguments) value {
		return read(c, self).shifted(c.Int(args[0])).value(c)
	})
	k.Def("coerce(other) -> Array", func(c *call, self value, args arguments) value {
		return c.ArrayOf(read(c, self).needOperand(c, args[0]).value(c), self)
	})
}

// polarity is sign, but tells the two zeros apart.
func (d decimal) polarity() int {
	if d.form == zero {
		d.form = finite
	}
	return d.sign()
}

// quotient divides to that many digits or, with none, as the operator does.
func quotient(c *call, d, e decimal, digits int) decimal {
	if e.form == zero && d.form != notANumber && readSettings(c).traps&trapZeroDivide != 0 {
		nonzero(c, e)
	}
	p := precisionOf(c, digits)
	if usual := max(max(d.width(), e.width())+floatDigits, leastDigits); digits == 0 && (p.digits == 0 || p.digits > usual) {
		p.digits = usual
	}
	return d.divide(c, e, p)
}

func nonzero(c *call, divisor decimal) decimal {
	if divisor.form == zero {
		c.Raise(rt.ZeroDivisionError, "divided by 0")
	}
	return divisor
}

// divisorFor refuses a zero divisor, unless the result is NaN anyway.
func divisorFor(c *call, d, e decimal) decimal {
	if d.form == notANumber {
		return d
	}
	return nonzero(c, e)
}

// operation is a method with one operand, and perhaps a number of digits.
type operation func(c *call, d, e decimal, digits int) value

// native converts the operand, or else has it coerce and calls operator.
func (op operation) native(operator string) rt.Func {
	name := rt.Intern(operator)
	return func(c *call, self value, args arguments) value {
		d, digits := read(c, self), 0
		if len(args) > 1 {
			digits = digitsArgument(c, args[1])
		}
		e, ok := fromNumber(c, args[0], max(d.storedDigits(), leastDigits, digits))
		if !ok {
			return numeric.CoerceAndSend(c, self, name, args[0])
		}
		return op(c, d, e, digits)
	}
}

func rounded(fn func(d decimal, c *call, e decimal, p precision) decimal) operation {
	return func(c *call, d, e decimal, digits int) value { return fn(d, c, e, precisionOf(c, digits)).value(c) }
}

func defineArithmetic(k rt.Definer) {
	def := func(declaration, operator string, op operation) { k.Def(declaration, op.native(operator)) }
	def("+(other)", "+", rounded(decimal.add))
	def("add(other, digits)", "+", rounded(decimal.add))
	def("-(other)", "-", rounded(decimal.subtract))
	def("sub(other, digits)", "-", rounded(decimal.subtract))
	def("*(other)", "*", rounded(decimal.multiply))
	def("mult(other, digits)", "*", rounded(decimal.multiply))
	divide := operation(func(c *call, d, e decimal, digits int) value { return quotient(c, d, e, digits).value(c) })
	def("/(other)", "/", divide)
	def("quo(other, digits = 0)", "quo", divide)
	toDigits, toInteger := divide.native("/"), operation(func(c *call, d, e decimal, _ int) value {
		q, _ := d.divMod(c, divisorFor(c, d, e))
		return q.toInteger(c)
	}).native("div")
	k.Def("div(other, digits = nil)", func(c *call, self value, args arguments) value {
		if c.IsNil(args.At(1)) {
			return toInteger(c, self, args[:1])
		}
		return toDigits(c, self, args)
	})
	def("divmod(other)", "divmod", func(c *call, d, e decimal, _ int) value {
		q, r := d.divMod(c, divisorFor(c, d, e))
		return c.ArrayOf(q.toInteger(c), r.value(c))
	})
	def("%, modulo(other)", "%", func(c *call, d, e decimal, _ int) value {
		_, r := d.divMod(c, divisorFor(c, d, e))
		return r.value(c)
	})
	def("remainder(other)", "remainder", func(c *call, d, e decimal, _ int) value {
		_, r := d.quoRem(c, divisorFor(c, d, e))
		return r.value(c)
	})
	raise := operation(func(c *call, d, e decimal, digits int) value { return power(c, d, e, precisionOf(c, digits)).value(c) }).native("**")
	k.Def("**(other)", func(c *call, self value, args arguments) value {
		if c.IsNil(args[0]) {
			c.Raise(rt.TypeError, "wrong argument type NilClass")
		}
		return raise(c, self, args)
	})
	k.Def("power(other, digits = nil)", func(c *call, self value, args arguments) value {
		if !c.IsA(args[0], rt.NumericClass) {
			raiseNotNumber(c, args[0])
		}
		if c.IsNil(args.At(1)) {
			args = args[:1]
		}
		return raise(c, self, args)
	})
	k.Def("sqrt(digits) -> BigDecimal", func(c *call, self value, args arguments) value {
		if c.Int(args[0]) < 0 {
			c.Raise(rt.ArgumentError, "Negative precision for sqrt")
		}
		return squareRoot(c, read(c, self), digitsArgument(c, args[0])).value(c)
	})
}

func squareRoot(c *call, d decimal, digits int) decimal {
	if d.form == notANumber {
		c.Raise(rt.FloatDomainError, "sqrt of 'NaN'(Not a Number)")
	} else if d.sign() < 0 {
		c.Raise(rt.FloatDomainError, "sqrt of negative value")
	}
	p := precisionOf(c, digits)
	if p.digits == 0 {
		p.digits = d.digits + floatDigits
	}
	return d.sqrt(c, p)
}

func defineComparisons(k rt.Definer) {
	// answer is given the order of two numbers, and refusal is the result for NaN.
	def := func(names, operator string, refusal value, answer func(order int) value) {
		name := rt.Intern(operator)
		k.Def(names+"(other)", func(c *call, self value, args arguments) value {
			d := read(c, self)
			e, ok := d.operand(c, args[0])
			if num, den, rational := numeric.AsRational(c, args[0]); rational {
				d, e = d.multiply(c, d.needOperand(c, den), exact), d.needOperand(c, num)
			}
			switch {
			case !ok && operator == "==":
				return rt.Bool(c.Identical(numeric.CoerceAndCompare(c, self, rt.Intern("<=>"), args[0]), rt.Int(0)))
			case !ok:
				return numeric.CoerceAndCompare(c, self, name, args[0])
			case d.form == notANumber || e.form == notANumber:
				return refusal
			}
			return answer(d.compare(c, e))
		})
	}
	def("<=>", "<=>", rt.Nil, rt.Int[int])
	def("==, ===, eql?", "==", rt.False, func(order int) value { return rt.Bool(order == 0) })
	def("<", "<", rt.False, func(order int) value { return rt.Bool(order < 0) })
	def("<=", "<=", rt.False, func(order int) value { return rt.Bool(order <= 0) })
	def(">", ">", rt.False, func(order int) value { return rt.Bool(order > 0) })
	def(">=", ">=", rt.False, func(order int) value { return rt.Bool(order >= 0) })
}

func placesArgument(c *call, v value) int { return min(max(c.Int(v), -2*maxExponent), 2*maxExponent) }

func defineRounding(k rt.Definer) {
	directed := func(name string, mode bigmath.Rounding) {
		k.Def(name+"(places = nil)", func(c *call, self value, args arguments) value {
			if len(args) == 0 {
				return read(c, self).roundAt(c, 0, mode).toInteger(c)
			}
			return read(c, self).roundAt(c, placesArgument(c, args[0]), mode).value(c)
		})
	}
	directed("floor", bigmath.Floor)
	directed("ceil", bigmath.Ceiling)
	directed("truncate", bigmath.Down)
	k.Def("round(places = 0, mode = nil)", func(c *call, self value, args arguments) value {
		d, places, mode := read(c, self), 0, args.At(1)
		if len(args) == 1 && c.Kind(args[0]) == rt.KindHash {
			mode = args[0]
		} else if len(args) > 0 {
			places = placesArgument(c, args[0])
		}
		if !c.IsNil(mode) {
			return d.roundAt(c, places, roundingArgument(c, mode)).value(c)
		}
		d = d.roundAt(c, places, readSettings(c).rounding)
		if places > 0 {
			return d.value(c)
		}
		return d.toInteger(c)
	})
}
