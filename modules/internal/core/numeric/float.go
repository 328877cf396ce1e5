package numeric

import (
	"cmp"
	"math"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/floatmath"
)

func defineFloat(b *rt.Builder) {
	k := b.Class(rt.FloatClass).Allocator(rt.NoAllocator)
	k.Static().Undef("new")
	k.Const("RADIX", rt.Int(2))
	k.Const("MANT_DIG", rt.Int(53))
	k.Const("DIG", rt.Int(15))
	k.Const("MIN_EXP", rt.Int(-1021))
	k.Const("MAX_EXP", rt.Int(1024))
	k.Const("MIN_10_EXP", rt.Int(-307))
	k.Const("MAX_10_EXP", rt.Int(308))
	k.Const("MIN", rt.Float(0x1p-1022))
	k.Const("MAX", rt.Float(math.MaxFloat64))
	k.Const("EPSILON", rt.Float(0x1p-52))
	k.Const("INFINITY", rt.Float(math.Inf(1)))
	k.Const("NAN", rt.Float(math.NaN()))

	k.Def("+(other)", floatOperator(symPlus, floatAdd)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("-(other)", floatOperator(symMinus, floatSubtract)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("*(other)", floatOperator(symTimes, floatMultiply)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("/(other)", floatOperator(symSlash, floatDivide)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("quo, fdiv(other)", floatOperator(symSlash, floatDivide)).Does(rt.Arithmetic)
	k.Def("%, modulo(other)", floatOperator(symPercent, floatModulo)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("divmod(other)", floatOperator(symDivmod, floatDivmod))
	k.Def("**(other)", floatOperator(symPower, floatPower)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion).Quickly(quickSquare)
	defineComparisons(k)
	defineRounding(k, floatRound)
	k.Def("eql?(other)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.Kind(args[0]) == rt.KindFloat && c.Float(self) == c.Float(args[0]))
	})
	k.Def("hash -> Integer", numberHash)

	k.Def("-@ -> Float", func(c *call, self value, _ arguments) value { return rt.Float(-c.Float(self)) }).Does(rt.Arithmetic)
	k.Def("abs, magnitude -> Float", func(c *call, self value, _ arguments) value { return rt.Float(math.Abs(c.Float(self))) }).
		Quickly(onFloat(func(f float64) value { return rt.Float(math.Abs(f)) }))
	k.Def("next_float -> Float", func(c *call, self value, _ arguments) value {
		return rt.Float(math.Nextafter(c.Float(self), math.Inf(1)))
	})
	k.Def("prev_float -> Float", func(c *call, self value, _ arguments) value {
		return rt.Float(math.Nextafter(c.Float(self), math.Inf(-1)))
	})
	k.Def("zero?", func(c *call, self value, _ arguments) value { return rt.Bool(c.Float(self) == 0) })
	k.Def("positive?", func(c *call, self value, _ arguments) value { return rt.Bool(c.Float(self) > 0) })
	k.Def("negative?", func(c *call, self value, _ arguments) value { return rt.Bool(c.Float(self) < 0) })
	k.Def("nan?", func(c *call, self value, _ arguments) value { return rt.Bool(isNaN(c, self)) })
	k.Def("finite?", func(c *call, self value, _ arguments) value { return rt.Bool(isFinite(c.Float(self))) })
	k.Def("infinite?", func(c *call, self value, _ arguments) value {
		if isInfinite(c, self) {
			return rt.Int(floatSign(c.Float(self)))
		}
		return rt.Nil
	})
	k.Def("arg, angle, phase", unary(realArg))

	k.Def("to_f -> Float", itself).Quickly(onFloat(rt.Float))
	k.Def("to_i, to_int -> Integer", func(c *call, self value, _ arguments) value { return c.Truncate(c.Float(self)) }).
		Quickly(quickRounding(math.Trunc))
	k.Def("to_s, inspect -> String", func(c *call, self value, _ arguments) value {
		var buf [32]byte
		return c.NewStringBytes(numfmt.AppendFloat(buf[:0], c.Float(self)), rt.USASCII)
	})
	k.Def("coerce(other) -> Array", func(c *call, self value, args arguments) value {
		return c.ArrayOf(rt.Float(toFloat(c, args[0])), self)
	})
	k.Def("to_r -> Rational", func(c *call, self value, _ arguments) value { return floatToRational(c, c.Float(self)).value(c) }).Does(rt.Arithmetic)
	k.Def("rationalize(tolerance = nil) -> Rational", floatRationalize)
	k.Def("numerator", func(c *call, self value, _ arguments) value {
		if f := c.Float(self); isFinite(f) {
			return floatToRational(c, f).num
		}
		return self
	})
	k.Def("denominator -> Integer", func(c *call, self value, _ arguments) value {
		if f := c.Float(self); isFinite(f) {
			return floatToRational(c, f).den
		}
		return rt.Int(1)
	})
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func floatSign(f float64) int {
	if math.IsNaN(f) {
		return unordered
	}
	return cmp.Compare(f, 0)
}

func floatOperator(operator *rt.Symbol, operation func(c *call, a, b float64) value) rt.Func {
	return func(c *call, self value, args arguments) value {
		switch c.Kind(args[0]) {
		case rt.KindInt, rt.KindBig, rt.KindFloat:
			return operation(c, c.Float(self), c.Float(args[0]))
		}
		return CoerceAndSend(c, self, operator, args[0])
	}
}

func floatAdd(_ *call, a, b float64) value      { return rt.Float(a + b) }
func floatSubtract(_ *call, a, b float64) value { return rt.Float(a - b) }
func floatMultiply(_ *call, a, b float64) value { return rt.Float(a * b) }
func floatDivide(_ *call, a, b float64) value   { return rt.Float(a / b) }

func floatDiv(c *call, a, b float64) value {
	if b == 0 {
		raiseZeroDivision(c)
	}
	return c.Truncate(math.Floor(a / b))
}

func floatModulo(c *call, a, b float64) value {
	if b == 0 {
		raiseZeroDivision(c)
	}
	r := math.Mod(a, b)
	if r != 0 && r < 0 != (b < 0) {
		r += b
	}
	return rt.Float(r)
}

func floatDivmod(c *call, a, b float64) value {
	r := floatModulo(c, a, b)
	q := a
	if !math.IsInf(a, 0) || !isFinite(b) {
		truncated := math.Mod(a, b)
		q = math.Round((a - truncated) / b)
		if truncated != c.Float(r) {
			q--
		}
	}
	return c.ArrayOf(c.Truncate(q), r)
}

func floatPower(c *call, a, b float64) value {
	if a >= 0 || b == math.Trunc(b) || math.IsNaN(a) {
		return rt.Float(floatmath.Pow(a, b))
	}
	return complexOfHalfTurns(c, floatmath.Pow(-a, b), b)
}

// realArg is the angle of a real number in the complex plane.
func realArg(c *call, x value) value {
	switch {
	case isNaN(c, x):
		return x
	case hasSignBit(c, x):
		return rt.Float(math.Pi)
	}
	return rt.Int(0)
}

// hasSignBit is isNegative, but true of -0.0 too.
func hasSignBit(c *call, x value) bool {
	if c.Kind(x) == rt.KindFloat {
		return math.Signbit(c.Float(x)) && !isNaN(c, x)
	}
	return isNegative(c, x)
}
