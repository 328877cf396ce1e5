package numeric

import (
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
	"github.com/adjutant/adjutant/modules/internal/floatmath"
)

// ComplexClass is Complex.
var ComplexClass = rt.NewClass(rt.ObjectClass, "Complex", rt.NumericClass)

// complexNumber is two real numbers of any class.
type complexNumber struct{ re, im value }

// Trace implements rt.Traceable.
func (z *complexNumber) Trace(t *rt.Tracer) {
	t.Value(z.re)
	t.Value(z.im)
}

func newComplex(c *call, re, im value) value { return complexNumber{re, im}.value(c) }

func (z complexNumber) value(c *call) value { return c.Freeze(rt.NewData(c, ComplexClass, z)) }

func readComplex(c *call, v value) complexNumber { return *rt.Read[complexNumber](c, v) }

func asComplex(c *call, v value) (*complexNumber, bool) { return rt.As[complexNumber](c, v) }

// AsComplex gives the parts of v if it is a Complex.
func AsComplex(c *call, v value) (re, im value, ok bool) {
	if z, ok := asComplex(c, v); ok {
		return z.re, z.im, true
	}
	return rt.Nil, rt.Nil, false
}

func defineComplex(b *rt.Builder) {
	k := b.Class(ComplexClass).Allocator(rt.NoAllocator)
	k.Static().Undef("new", "allocate")
	k.Undef("%", "div", "divmod", "floor", "ceil", "modulo", "remainder", "round", "step", "truncate", "i",
		"positive?", "negative?", "<", "<=", ">", ">=", "between?", "clamp")
	k.LazyConst("I", ComplexClass, func(c *call) value { return newComplex(c, rt.Int(0), rt.Int(1)) })
	k.Static().Def("rectangular, rect(real, imaginary = 0) -> Complex", func(c *call, _ value, args arguments) value {
		return newComplex(c, realArgument(c, args, 0), realArgument(c, args, 1))
	})
	k.Static().Def("polar(magnitude, angle = 0) -> Complex", func(c *call, _ value, args arguments) value {
		return complexFromPolar(c, realArgument(c, args, 0), realArgument(c, args, 1))
	})
	def := func(declaration string, fn func(c *call, z complexNumber) value) {
		k.Def(declaration, func(c *call, self value, _ arguments) value { return fn(c, readComplex(c, self)) })
	}
	def("real", func(_ *call, z complexNumber) value { return z.re })
	def("imaginary, imag", func(_ *call, z complexNumber) value { return z.im })
	def("rectangular, rect -> Array", func(c *call, z complexNumber) value { return c.ArrayOf(z.re, z.im) })
	def("abs, magnitude", complexAbs)
	def("arg, angle, phase -> Float", func(c *call, z complexNumber) value { return rt.Float(z.arg(c)) })
	def("polar -> Array", func(c *call, z complexNumber) value { return c.ArrayOf(complexAbs(c, z), rt.Float(z.arg(c))) })
	def("abs2", func(c *call, z complexNumber) value { return add(c, multiply(c, z.re, z.re), multiply(c, z.im, z.im)) })
	def("-@ -> Complex", func(c *call, z complexNumber) value {
		return newComplex(c, c.Send(z.re, symNegate), c.Send(z.im, symNegate))
	})
	def("conjugate, conj -> Complex", func(c *call, z complexNumber) value { return newComplex(c, z.re, c.Send(z.im, symNegate)) })
	def("finite?", func(c *call, z complexNumber) value {
		return rt.Bool(c.Truthy(c.Send(z.re, symFinite)) && c.Truthy(c.Send(z.im, symFinite)))
	})
	def("infinite?", func(c *call, z complexNumber) value {
		if c.Truthy(c.Send(z.re, symInfinite)) || c.Truthy(c.Send(z.im, symInfinite)) {
			return rt.Int(1)
		}
		return rt.Nil
	})
	def("hash -> Integer", func(c *call, z complexNumber) value { return hashValue(rt.Mix(c.HashOf(z.re), c.HashOf(z.im))) })
	def("denominator", complexDenominator)
	def("numerator", func(c *call, z complexNumber) value {
		common := complexDenominator(c, z)
		scaled := func(part value) value {
			return multiply(c, c.Send(part, symNumerator), c.Send(common, symSlash, c.Send(part, symDenominator)))
		}
		return newComplex(c, scaled(z.re), scaled(z.im))
	})
	def("to_s -> String", func(c *call, z complexNumber) value {
		return c.NewStringAs(z.text(c, func(v value) string { return c.ToS(v).Text() }), rt.USASCII)
	})
	def("inspect -> String", func(c *call, z complexNumber) value { return c.NewStringAs("("+z.text(c, c.Inspect)+")", rt.USASCII) })
	k.Private().Def("marshal_dump -> Array", func(c *call, self value, _ arguments) value {
		z := readComplex(c, self)
		return c.ArrayOf(z.re, z.im)
	})
	k.Def("real?", always(rt.False))
	k.Def("to_c -> Complex", itself)
	k.Def("to_i -> Numeric", complexToReal(symToI, "Integer"))
	k.Def("to_f -> Numeric", complexToReal(symToF, "Float"))
	k.Def("to_r", complexToReal(symToR, "Rational"))
	k.Def("rationalize(tolerance = nil)", complexToReal(rt.Intern("rationalize"), "Rational"))

	k.Def("+(other)", complexTermwise(symPlus, add)).Uses(rt.Conversion | rt.Coercion)
	k.Def("-(other)", complexTermwise(symMinus, subtract)).Uses(rt.Conversion | rt.Coercion)
	k.Def("*(other)", withOperand(complexMultiply)).Uses(rt.Conversion | rt.Coercion)
	k.Def("/, quo(other)", func(c *call, self value, args arguments) value { return complexDivide(c, self, args[0], symQuo) }).Uses(rt.Conversion | rt.Coercion)
	k.Def("fdiv(other)", func(c *call, self value, args arguments) value { return complexDivide(c, self, args[0], symFdiv) })
	k.Def("**(other)", withOperand(complexPower)).Uses(rt.Conversion | rt.Coercion)
	k.Def("==(other)", withOperand(complexEqual))
	k.Def("eql?(other)", withOperand(complexEql))
	k.Def("<=>(other)", withOperand(complexCompare))
	k.Def("coerce(other) -> Array", func(c *call, self value, args arguments) value {
		if isReal(c, args[0]) {
			return c.ArrayOf(newComplex(c, args[0], rt.Int(0)), self)
		}
		if _, ok := asComplex(c, args[0]); !ok {
			c.Raise(rt.TypeError, "%s can't be coerced into Complex", c.ClassOf(args[0]))
		}
		return c.ArrayOf(args[0], self)
	})
}

// realArgument is argument i as a real number, or zero if it was left out.
func realArgument(c *call, args arguments, i int) value {
	if i >= len(args) {
		return rt.Int(0)
	}
	if z, ok := asComplex(c, args[i]); ok && isZero(c, z.im) {
		return z.re
	}
	if !isReal(c, args[i]) {
		c.Raise(rt.TypeError, "not a real")
	}
	return args[i]
}

func complexFromPolar(c *call, length, angle value) value {
	if isZero(c, length) || isZero(c, angle) {
		return newComplex(c, length, rt.Float(0))
	}
	radians := c.Float(angle)
	if radians == math.Pi || radians == math.Pi/2 {
		return complexOfPower(c, length, angle)
	}
	return newComplex(c, multiply(c, length, rt.Float(floatmath.Cos(radians))), multiply(c, length, rt.Float(floatmath.Sin(radians))))
}

// complexOfPower is complexFromPolar, but puts every whole number of quarter
// turns right on its axis.
func complexOfPower(c *call, length, angle value) value {
	quarters := c.Float(angle) / (math.Pi / 2)
	if quarters != math.Trunc(quarters) || math.Abs(quarters) > 1<<52 || isZero(c, length) {
		return complexFromPolar(c, length, angle)
	}
	if int64(quarters)&2 != 0 {
		length = c.Send(length, symNegate)
	}
	if int64(quarters)&1 != 0 {
		return newComplex(c, rt.Float(0), length)
	}
	return newComplex(c, length, rt.Float(0))
}

// complexOfHalfTurns is the number of that length at an angle of turns * pi.
func complexOfHalfTurns(c *call, length, turns float64) value {
	re, im := length*floatmath.Cos(turns*math.Pi), length*floatmath.Sin(turns*math.Pi)
	if _, fraction := math.Modf(turns); math.Abs(fraction) == 0.5 {
		re = 0
	}
	return newComplex(c, rt.Float(re), rt.Float(im))
}

func (z complexNumber) abs(c *call) float64 { return floatmath.Hypot(c.Float(z.re), c.Float(z.im)) }

// complexAbs is exact for an exact number on an axis.
func complexAbs(c *call, z complexNumber) value {
	switch {
	case isExactZero(c, z.re):
		return c.Send(z.im, symAbs)
	case isExactZero(c, z.im):
		return c.Send(z.re, symAbs)
	}
	return rt.Float(z.abs(c))
}

func (z complexNumber) arg(c *call) float64 { return floatmath.Atan2(c.Float(z.im), c.Float(z.re)) }

func (z complexNumber) text(c *call, write func(value) string) string {
	sign, unit := "+", "i"
	if hasSignBit(c, z.im) {
		sign = "-"
	}
	text := write(z.re) + sign + write(c.Send(z.im, symAbs))
	if strings.IndexByte("0123456789", text[len(text)-1]) < 0 {
		unit = "*i"
	}
	return text + unit
}

func complexDenominator(c *call, z complexNumber) value {
	return intLCM(c, needInteger(c, c.Send(z.re, symDenominator)), needInteger(c, c.Send(z.im, symDenominator)))
}

func complexToReal(method *rt.Symbol, class string) rt.Func {
	return func(c *call, self value, args arguments) value {
		z := readComplex(c, self)
		if !isExactZero(c, z.im) && (method != symToR || !isZero(c, z.im)) {
			c.Raise(rt.RangeError, "can't convert %s into %s", c.ToS(self).Text(), class)
		}
		return c.Send(z.re, method, args...)
	}
}

func complexTermwise(operator *rt.Symbol, operation func(c *call, x, y value) value) rt.Func {
	return func(c *call, self value, args arguments) value {
		z := readComplex(c, self)
		if w, ok := asComplex(c, args[0]); ok {
			return newComplex(c, operation(c, z.re, w.re), operation(c, z.im, w.im))
		}
		if isReal(c, args[0]) {
			return newComplex(c, operation(c, z.re, args[0]), z.im)
		}
		return CoerceAndSend(c, self, operator, args[0])
	}
}

// multiplyParts takes infinity times zero for zero, so that a part which is
// absent does not spoil the other.
func multiplyParts(c *call, x, y value) value {
	if isInfinite(c, x) && isZero(c, y) {
		x = rt.Float(math.Copysign(1, c.Float(x)))
	} else if isInfinite(c, y) && isZero(c, x) {
		y = rt.Float(math.Copysign(1, c.Float(y)))
	}
	return multiply(c, x, y)
}

func (z complexNumber) times(c *call, w complexNumber) complexNumber {
	return complexNumber{
		subtract(c, multiplyParts(c, z.re, w.re), multiplyParts(c, z.im, w.im)),
		add(c, multiplyParts(c, z.re, w.im), multiplyParts(c, z.im, w.re)),
	}
}

func complexMultiply(c *call, x, y value) value {
	z := readComplex(c, x)
	if w, ok := asComplex(c, y); ok {
		return z.times(c, *w).value(c)
	}
	if isReal(c, y) {
		return newComplex(c, multiply(c, z.re, y), multiply(c, z.im, y))
	}
	return CoerceAndSend(c, x, symTimes, y)
}

// simplified is v, or its numerator if it is a whole Rational.
func simplified(c *call, v value) value {
	if num, den, ok := AsRational(c, v); ok && isInt(c, den, 1) {
		return num
	}
	return v
}

func complexDivide(c *call, x, y value, divide *rt.Symbol) value {
	z, divisor := readComplex(c, x), y
	// Smith's method, which divides by the larger part so as not to overflow.
	if w, ok := asComplex(c, y); ok && c.Truthy(c.Send(c.Send(w.re, symAbs), symGreater, c.Send(w.im, symAbs))) {
		r := c.Send(w.im, divide, w.re)
		divisor = multiply(c, w.re, add(c, rt.Int(1), multiply(c, r, r)))
		z = complexNumber{add(c, z.re, multiply(c, z.im, r)), subtract(c, z.im, multiply(c, z.re, r))}
	} else if ok {
		r := c.Send(w.re, divide, w.im)
		divisor = multiply(c, w.im, add(c, rt.Int(1), multiply(c, r, r)))
		z = complexNumber{add(c, multiply(c, z.re, r), z.im), subtract(c, multiply(c, z.im, r), z.re)}
	} else if !isReal(c, y) {
		return CoerceAndSend(c, x, divide, y)
	}
	return newComplex(c, simplified(c, c.Send(z.re, divide, divisor)), simplified(c, c.Send(z.im, divide, divisor)))
}

func complexPower(c *call, x, y value) value {
	z := readComplex(c, x)
	if c.IsA(y, rt.NumericClass) && isExactZero(c, y) {
		return newComplex(c, rt.Int(1), rt.Int(0))
	}
	y = simplified(c, y)
	if w, ok := asComplex(c, y); ok && isExactZero(c, w.im) {
		y = w.re
	}
	w, isComplex := asComplex(c, y)
	switch {
	case isInt(c, y, 1):
		return z.value(c)
	case isComplex:
		logarithm, angle := rt.Float(floatmath.Log(z.abs(c))), rt.Float(z.arg(c))
		length := floatmath.Exp(c.Float(subtract(c, multiply(c, w.re, logarithm), multiply(c, w.im, angle))))
		return complexOfPower(c, rt.Float(length), add(c, multiply(c, angle, w.re), multiply(c, w.im, logarithm)))
	case !isReal(c, y):
		return CoerceAndSend(c, x, symPower, y)
	}
	if c.IsInteger(y) {
		if result, ok := z.powerOnAxis(c, y); ok {
			return result.value(c)
		}
	}
	if c.Kind(y) != rt.KindInt {
		return complexOfPower(c, c.Send(complexAbs(c, z), symPower, y), multiply(c, rt.Float(z.arg(c)), y))
	}
	if intSign(c, y) < 0 {
		z = readComplex(c, complexDivide(c, newComplex(c, whole(rt.Int(1)).value(c), rt.Int(0)), x, symQuo))
	}
	return z.power(c, magnitude(c.Int(y))).value(c)
}

// power is z to the power n, which is positive.
func (z complexNumber) power(c *call, n uint64) complexNumber {
	if c.IsInteger(z.re) && c.IsInteger(z.im) && n > 2*bigmath.MaxBits {
		bigmath.RaiseExponent(c)
	}
	result := z
	for n--; n > 0; n-- {
		for ; n%2 == 0; n /= 2 {
			z = complexNumber{
				subtract(c, multiply(c, z.re, z.re), multiply(c, z.im, z.im)),
				multiply(c, multiply(c, rt.Int(2), z.re), z.im),
			}
		}
		result = result.times(c, z)
	}
	return result
}

// powerOnAxis raises z to an Integer if it lies on an axis or a diagonal. The
// result then does too, and its other part is zero.
func (z complexNumber) powerOnAxis(c *call, n value) (complexNumber, bool) {
	var eighths int // of a turn
	length := z.re
	switch {
	case isZero(c, z.im):
	case isZero(c, z.re):
		length, eighths = z.im, 2
	case c.Equal(z.re, z.im):
		eighths = 1
	case c.Equal(z.re, c.Send(z.im, symNegate)):
		length, eighths = z.im, 3
	default:
		return z, false
	}
	if isNegative(c, length) {
		length, eighths = c.Send(length, symNegate), eighths+4
	}
	var size value
	if eighths%2 == 0 {
		size = c.Send(length, symPower, n)
	} else {
		size = c.Send(multiply(c, multiply(c, rt.Int(2), length), length), symPower, intShift(c, n, -1))
		if intIsOdd(c, n) {
			size = multiply(c, size, length)
		}
	}
	eighths *= c.Int(intModulo(c, n, rt.Int(8)))
	part := func(eighths int) value {
		switch eighths % 8 {
		case 2, 6:
			return zeroLike(c, size)
		case 3, 4, 5:
			return c.Send(size, symNegate)
		}
		return size
	}
	return complexNumber{part(eighths), part(eighths + 6)}, true
}

func zeroLike(c *call, v value) value {
	switch {
	case c.Kind(v) == rt.KindFloat:
		return rt.Float(0)
	case isRational(c, v):
		return whole(rt.Int(0)).value(c)
	}
	return rt.Int(0)
}

func numbersEqual(c *call, x, y value) bool { return c.Truthy(c.Send(x, symEqual, y)) }

func complexEqual(c *call, x, y value) value {
	z := readComplex(c, x)
	if w, ok := asComplex(c, y); ok {
		return rt.Bool(numbersEqual(c, z.re, w.re) && numbersEqual(c, z.im, w.im))
	}
	if isReal(c, y) {
		return rt.Bool(numbersEqual(c, z.re, y) && isZero(c, z.im))
	}
	return rt.Bool(numbersEqual(c, y, x))
}

func complexEql(c *call, x, y value) value {
	z := readComplex(c, x)
	if w, ok := asComplex(c, y); ok && c.ClassOf(z.re) == c.ClassOf(w.re) && c.ClassOf(z.im) == c.ClassOf(w.im) {
		return complexEqual(c, x, y)
	}
	return rt.False
}

func complexCompare(c *call, x, y value) value {
	z := readComplex(c, x)
	if !c.IsA(y, rt.NumericClass) {
		return CoerceAndCompare(c, x, symCompare, y)
	}
	if w, ok := asComplex(c, y); ok && isZero(c, w.im) {
		y = w.re
	}
	if !isZero(c, z.im) || !isReal(c, y) {
		return rt.Nil
	}
	return c.Send(z.re, symCompare, y)
}

// NewImaginary makes the complex number with this imaginary part and no real one.
func NewImaginary(c *call, part value) value { return newComplex(c, rt.Int(0), part) }
