// Package numeric is Ruby's numbers: Numeric, Integer, Float, Rational and
// Complex, with Math, Random and the functions that convert to them.
package numeric

import "github.com/adjutant/adjutant/internal/runtime/rt"

type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

var (
	symPlus        = rt.Intern("+")
	symMinus       = rt.Intern("-")
	symTimes       = rt.Intern("*")
	symSlash       = rt.Intern("/")
	symPercent     = rt.Intern("%")
	symPower       = rt.Intern("**")
	symNegate      = rt.Intern("-@")
	symEqual       = rt.Intern("==")
	symCompare     = rt.Intern("<=>")
	symLess        = rt.Intern("<")
	symLessEq      = rt.Intern("<=")
	symGreater     = rt.Intern(">")
	symGreaterEq   = rt.Intern(">=")
	symAnd         = rt.Intern("&")
	symOr          = rt.Intern("|")
	symXor         = rt.Intern("^")
	symAbs         = rt.Intern("abs")
	symArg         = rt.Intern("arg")
	symCoerce      = rt.Intern("coerce")
	symDenominator = rt.Intern("denominator")
	symDiv         = rt.Intern("div")
	symDivmod      = rt.Intern("divmod")
	symFdiv        = rt.Intern("fdiv")
	symFinite      = rt.Intern("finite?")
	symFloor       = rt.Intern("floor")
	symInfinite    = rt.Intern("infinite?")
	symNumerator   = rt.Intern("numerator")
	symQuo         = rt.Intern("quo")
	symReal        = rt.Intern("real?")
	symRemainder   = rt.Intern("remainder")
	symToC         = rt.Intern("to_c")
	symToF         = rt.Intern("to_f")
	symToI         = rt.Intern("to_i")
	symToInt       = rt.Intern("to_int")
	symToR         = rt.Intern("to_r")
	symZero        = rt.Intern("zero?")
)

// Define declares the numbers.
func Define(b *rt.Builder) {
	defineNumeric(b)
	defineInteger(b)
	defineFloat(b)
	defineRational(b)
	defineComplex(b)
	defineConversions(b)
	defineMath(b)
	defineRandom(b)
}

func itself(_ *call, self value, _ arguments) value { return self }

func always(v value) rt.Func { return func(*call, value, arguments) value { return v } }

// unary declares a method by a function of its receiver.
func unary(fn func(c *call, x value) value) rt.Func {
	return func(c *call, self value, _ arguments) value { return fn(c, self) }
}

// withOperand declares a method by a function of its receiver and one argument.
func withOperand(fn func(c *call, x, y value) value) rt.Func {
	return func(c *call, self value, args arguments) value { return fn(c, self, args[0]) }
}

func defineNumeric(b *rt.Builder) {
	k := b.Class(rt.NumericClass).Include(rt.ComparableModule)
	k.Def("+@, dup", itself).Does(rt.ReturnsSelf | rt.Arithmetic)
	k.Def("real", itself)
	k.Def("conjugate, conj", itself)
	k.Def("imaginary, imag", always(rt.Int(0)))
	k.Def("real?", always(rt.True))
	k.Def("finite?", always(rt.True))
	k.Def("infinite?", always(rt.Nil))
	k.Def("integer?", always(rt.False))
	k.Def("clone(freeze: true)", numericClone)
	k.Def("singleton_method_added(name)", numericSingletonMethodAdded)
	k.Def("coerce(other) -> Array", withOperand(numericCoerce))
	k.Def("-@", func(c *call, self value, _ arguments) value { return CoerceAndSend(c, rt.Int(0), symMinus, self) }).Does(rt.ReturnsSelf | rt.Arithmetic)
	k.Def("<=>(other)", func(c *call, self value, args arguments) value {
		if c.Equal(self, args[0]) {
			return rt.Int(0)
		}
		return rt.Nil
	})
	k.Def("eql?(other)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.ClassOf(self) == c.ClassOf(args[0]) && c.Equal(self, args[0]))
	})
	k.Def("zero?", func(c *call, self value, _ arguments) value { return rt.Bool(isZero(c, self)) })
	k.Def("nonzero?", func(c *call, self value, _ arguments) value {
		if c.Truthy(c.Send(self, symZero)) {
			return rt.Nil
		}
		return self
	})
	k.Def("positive?", func(c *call, self value, _ arguments) value { return rt.Bool(isPositive(c, self)) }).
		Quickly(quickSign(func(n int64) bool { return n > 0 }))
	k.Def("negative?", func(c *call, self value, _ arguments) value { return rt.Bool(isNegative(c, self)) }).
		Quickly(quickSign(func(n int64) bool { return n < 0 }))
	k.Def("abs, magnitude -> Numeric", func(c *call, self value, _ arguments) value {
		if isNegative(c, self) {
			return c.Send(self, symNegate)
		}
		return self
	})
	k.Def("abs2", func(c *call, self value, _ arguments) value { return multiply(c, self, self) })
	k.Def("div(other)", withOperand(numericDiv)).Does(rt.Arithmetic)
	k.Def("fdiv(other)", func(c *call, self value, args arguments) value {
		return c.Send(rt.Float(toFloat(c, self)), symSlash, args[0])
	}).Does(rt.Arithmetic)
	k.Def("quo(other)", withOperand(numericQuo))
	k.Def("%, modulo(other)", withOperand(numericModulo)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("divmod(other) -> Array", func(c *call, self value, args arguments) value {
		return c.ArrayOf(numericDiv(c, self, args[0]), numericModulo(c, self, args[0]))
	})
	k.Def("remainder(other)", withOperand(numericRemainder))
	k.Def("to_int", func(c *call, self value, _ arguments) value { return c.Send(self, symToI) })
	for _, name := range []string{"floor", "ceil", "round", "truncate"} {
		method := rt.Intern(name)
		k.Def(name+"(*digits)", func(c *call, self value, args arguments) value {
			return c.SendWith(rt.Float(toFloat(c, self)), method, c.Forward(args))
		})
	}
	k.Def("numerator", func(c *call, self value, _ arguments) value { return c.Send(c.Send(self, symToR), symNumerator) })
	k.Def("denominator", func(c *call, self value, _ arguments) value { return c.Send(c.Send(self, symToR), symDenominator) })
	k.Def("step(limit = nil, step = 1, to: nil, by: 1, &block)", numericStep)

	k.Def("i -> Complex", func(c *call, self value, _ arguments) value { return newComplex(c, rt.Int(0), self) })
	k.Def("to_c -> Complex", func(c *call, self value, _ arguments) value { return newComplex(c, self, rt.Int(0)) })
	k.Def("arg, angle, phase", unary(realArg))
	k.Def("rectangular, rect -> Array", func(c *call, self value, _ arguments) value { return c.ArrayOf(self, rt.Int(0)) })
	k.Def("polar -> Array", func(c *call, self value, _ arguments) value {
		return c.ArrayOf(c.Send(self, symAbs), c.Send(self, symArg))
	})
}

func numericClone(c *call, self value, _ arguments) value {
	freeze, _ := c.Keyword("freeze")
	switch c.Kind(freeze) {
	case rt.KindNil, rt.KindTrue:
		return self
	case rt.KindFalse:
		return c.Raise(rt.ArgumentError, "can't unfreeze %s", c.ClassOf(self))
	}
	return c.Raise(rt.ArgumentError, "unexpected value for freeze: %s", c.ClassOf(freeze))
}

func numericSingletonMethodAdded(c *call, self value, args arguments) value {
	name := c.Symbol(args[0])
	c.RemoveMethod(c.SingletonClass(self), name)
	return c.Raise(rt.TypeError, "can't define singleton method \"%s\" for %s", name, c.ClassOf(self))
}

func numericCoerce(c *call, x, y value) value {
	if c.ClassOf(x) == c.ClassOf(y) {
		return c.ArrayOf(y, x)
	}
	second := toFloat(c, x)
	return c.ArrayOf(rt.Float(toFloat(c, y)), rt.Float(second))
}

func numericDiv(c *call, x, y value) value {
	if c.Equal(rt.Int(0), y) {
		raiseZeroDivision(c)
	}
	return c.Send(c.Send(x, symSlash, y), symFloor)
}

func numericQuo(c *call, x, y value) value {
	if c.Kind(y) == rt.KindFloat {
		return c.Send(x, symFdiv, y)
	}
	return rationalDivide(c, convertToRational(c, x), y)
}

func numericModulo(c *call, x, y value) value {
	return c.Send(x, symMinus, c.Send(y, symTimes, c.Send(x, symDiv, y)))
}

func numericRemainder(c *call, x, y value) value {
	if !c.IsA(y, rt.NumericClass) {
		x, y, _ = coerce(c, x, y, true)
	}
	z := c.Send(x, symPercent, y)
	overshot := !isZero(c, z) && (isNegative(c, x) && isPositive(c, y) || isPositive(c, x) && isNegative(c, y))
	if !overshot {
		return z
	}
	if isInfinite(c, y) {
		return x
	}
	return c.Send(z, symMinus, y)
}

func raiseZeroDivision(c *call) value { return c.Raise(rt.ZeroDivisionError, "divided by 0") }
