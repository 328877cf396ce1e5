package numeric

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

func defineInteger(b *rt.Builder) {
	k := b.Class(rt.IntegerClass).Allocator(rt.NoAllocator)
	k.Static().Undef("new")
	k.Static().Def("sqrt(n) -> Integer", integerSqrt)
	k.Static().Def("try_convert(value) -> Integer", integerTryConvert)

	k.Def("+(other)", integerOperator(symPlus, intAdd, floatAdd)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("-(other)", integerOperator(symMinus, intSubtract, floatSubtract)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	times := integerOperator(symTimes, intMultiply, floatMultiply)
	k.Def("*(other)", func(c *call, self value, args arguments) value {
		if _, ok := asComplex(c, args[0]); ok && c.Kind(self) == rt.KindInt {
			return complexMultiply(c, args[0], self)
		}
		return times(c, self, args)
	}).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("/(other)", integerOperator(symSlash, intDivide, floatDivide)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("%, modulo(other)", integerOperator(symPercent, intModulo, floatModulo)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion)
	k.Def("div(other)", integerOperator(symDiv, intDivide, floatDiv)).Does(rt.Arithmetic)
	k.Def("divmod(other)", integerOperator(symDivmod, func(c *call, x, y value) value {
		q, r := intDivMod(c, x, y)
		return c.ArrayOf(q, r)
	}, floatDivmod))
	k.Def("fdiv(other) -> Float", withOperand(integerFdiv)).Does(rt.Arithmetic)
	k.Def("remainder(other)", withOperand(integerRemainder))
	k.Def("ceildiv(other)", func(c *call, self value, args arguments) value {
		return c.Send(c.Send(self, symDiv, c.Send(rt.Int(0), symMinus, args[0])), symNegate)
	})
	k.Def("**(other)", withOperand(integerPower)).Does(rt.Arithmetic).Uses(rt.Conversion | rt.Coercion).Quickly(quickSquare)
	k.Def("pow(exponent, modulus = nil)", integerPow).Does(rt.Arithmetic)
	k.Def("-@ -> Integer", unary(intNegate)).Does(rt.Arithmetic)
	k.Def("abs, magnitude -> Integer", unary(intAbs)).Quickly(onInt(func(n int64) value { return rt.Int(max(n, -n)) }))
	k.Def("succ, next -> Integer", func(c *call, self value, _ arguments) value { return intAdd(c, self, rt.Int(1)) }).Does(rt.Arithmetic).Uses(rt.Iteration)
	k.Def("pred -> Integer", func(c *call, self value, _ arguments) value { return intSubtract(c, self, rt.Int(1)) }).Does(rt.Arithmetic)
	k.Def("gcd(other) -> Integer", func(c *call, self value, args arguments) value { return intGCD(c, self, needInteger(c, args[0])) }).Does(rt.Arithmetic)
	k.Def("lcm(other) -> Integer", func(c *call, self value, args arguments) value { return intLCM(c, self, needInteger(c, args[0])) }).Does(rt.Arithmetic)
	k.Def("gcdlcm(other) -> Array", func(c *call, self value, args arguments) value {
		return c.ArrayOf(intGCD(c, self, needInteger(c, args[0])), intLCM(c, self, args[0]))
	})
	defineComparisons(k)
	defineBits(k)
	defineRounding(k, integerRound)

	k.Def("integer?", always(rt.True))
	k.Def("zero?", func(c *call, self value, _ arguments) value { return rt.Bool(isInt(c, self, 0)) }).
		Quickly(onInt(func(n int64) value { return rt.Bool(n == 0) }))
	k.Def("odd?", func(c *call, self value, _ arguments) value { return rt.Bool(intIsOdd(c, self)) }).
		Quickly(onInt(func(n int64) value { return rt.Bool(n&1 == 1) }))
	k.Def("even?", func(c *call, self value, _ arguments) value { return rt.Bool(!intIsOdd(c, self)) }).
		Quickly(onInt(func(n int64) value { return rt.Bool(n&1 == 0) }))
	k.Def("hash -> Integer", numberHash)

	k.Def("times(&block)", integerTimes).Uses(rt.Iteration).Enumerates(timesSize)
	defineCounting(k, "upto", 1, symGreater)
	defineCounting(k, "downto", -1, symLess)

	k.Def("to_i, to_int, ord, numerator -> Integer", itself).Quickly(onInt(func(n int64) value { return rt.Int(n) }))
	k.Def("denominator -> Integer", always(rt.Int(1)))
	k.Def("to_f -> Float", func(c *call, self value, _ arguments) value { return rt.Float(c.Float(self)) }).
		Quickly(onInt(func(n int64) value { return rt.Float(float64(n)) }))
	k.Def("to_r -> Rational", func(c *call, self value, _ arguments) value { return whole(self).value(c) }).Does(rt.Arithmetic)
	k.Def("rationalize(tolerance = nil) -> Rational", func(c *call, self value, _ arguments) value { return whole(self).value(c) })
	k.Def("coerce(other) -> Array", func(c *call, self value, args arguments) value {
		if c.IsInteger(args[0]) {
			return c.ArrayOf(args[0], self)
		}
		return numericCoerce(c, self, args[0])
	})
	k.Def("to_s, inspect(base = 10) -> String", integerToS)
	k.Def("chr(encoding = nil) -> String", integerChr)
	k.Def("digits(base = 10) -> Array", integerDigits)
}

func numberHash(c *call, self value, _ arguments) value { return hashValue(c.HashOf(self)) }

func hashValue(h uint64) value { return rt.Int(int64(h) >> 2) }

func integerOperator(operator *rt.Symbol, exact func(c *call, x, y value) value, inexact func(c *call, a, b float64) value) rt.Func {
	return func(c *call, self value, args arguments) value {
		switch c.Kind(args[0]) {
		case rt.KindInt, rt.KindBig:
			return exact(c, self, args[0])
		case rt.KindFloat:
			return inexact(c, c.Float(self), c.Float(args[0]))
		}
		return CoerceAndSend(c, self, operator, args[0])
	}
}

// toInteger is c.Integer, with the words for nil that CRuby has where any size will do.
func toInteger(c *call, v value) value {
	if c.IsNil(v) {
		c.Raise(rt.TypeError, "no implicit conversion of nil into Integer")
	}
	return c.Integer(v)
}

func needInteger(c *call, v value) value {
	if !c.IsInteger(v) {
		c.Raise(rt.TypeError, "not an integer")
	}
	return v
}

func integerTryConvert(c *call, _ value, args arguments) value {
	if c.IsInteger(args[0]) {
		return args[0]
	}
	n, _ := c.TrySend(args[0], symToInt)
	if !c.IsNil(n) && !c.IsInteger(n) {
		raiseBadConversion(c, args[0], "Integer", symToInt, n)
	}
	return n
}

func integerSqrt(c *call, _ value, args arguments) value {
	n := toInteger(c, args[0])
	if intSign(c, n) < 0 {
		raiseDomain(c, `"isqrt"`)
	}
	if small := clampInt(c, n); small < 1<<52 {
		return rt.Int(int(math.Sqrt(float64(small))))
	}
	return c.NewInteger(bigmath.Sqrt(c, c.Big(n)))
}

func integerFdiv(c *call, x, y value) value {
	switch {
	case c.IsInteger(y):
		return rt.Float(intRatio(c, x, y))
	case c.Kind(y) != rt.KindFloat:
		return rt.Float(c.Float(CoerceAndSend(c, x, symFdiv, y)))
	}
	a, b := c.Float(x), c.Float(y)
	if math.IsInf(a, 0) && b != 0 && !math.IsNaN(b) {
		if math.IsInf(b, 0) {
			return rt.Float(math.Copysign(0, a*b))
		}
		return rt.Float(whole(x).divide(c, floatToRational(c, b)).float(c))
	}
	return rt.Float(a / b)
}

func integerRemainder(c *call, x, y value) value {
	if !c.IsInteger(y) {
		if c.Kind(x) == rt.KindBig {
			return CoerceAndSend(c, x, symRemainder, y)
		}
		return numericRemainder(c, x, y)
	}
	r := intModulo(c, x, y)
	if intSign(c, r)*intSign(c, x) < 0 {
		return intSubtract(c, r, y)
	}
	return r
}

func integerPower(c *call, x, y value) value {
	switch {
	case c.Kind(y) == rt.KindFloat:
		if isInt(c, x, 0) && isNaN(c, y) {
			return rt.Float(0)
		}
		return floatPower(c, c.Float(x), c.Float(y))
	case !c.IsInteger(y):
		return CoerceAndSend(c, x, symPower, y)
	case intSign(c, y) >= 0:
		return intPower(c, x, y)
	case isInt(c, x, 1), isInt(c, x, -1):
		return intPower(c, x, intNegate(c, y))
	}
	return whole(x).power(c, y).value(c)
}

func integerPow(c *call, self value, args arguments) value {
	if len(args) == 1 {
		return integerPower(c, self, args[0])
	}
	exponent, modulus := args[0], args[1]
	switch {
	case !c.IsInteger(exponent):
		c.Raise(rt.TypeError, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer")
	case intSign(c, exponent) < 0:
		c.Raise(rt.RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified")
	case !c.IsInteger(modulus):
		c.Raise(rt.TypeError, "Integer#pow() 2nd argument not allowed unless all arguments are integers")
	case isInt(c, modulus, 0):
		raiseZeroDivision(c)
	}
	return intModulo(c, c.NewInteger(bigmath.PowMod(c, c.Big(self), c.Big(exponent), c.Big(modulus))), modulus)
}

func integerToS(c *call, self value, args arguments) value {
	base := 10
	if len(args) > 0 {
		if base = int32Of(c, args[0]); base < 2 || base > 36 {
			c.Raise(rt.ArgumentError, "invalid radix %d", base)
		}
	}
	if c.Kind(self) == rt.KindBig {
		return c.NewStringBytes(bigmath.Text(c, c.Big(self), base), rt.USASCII)
	}
	var buf [65]byte
	return c.NewStringBytes(strconv.AppendInt(buf[:0], int64(c.Int(self)), base), rt.USASCII)
}

// int32Of converts an argument that CRuby takes as a C int.
func int32Of(c *call, v value) int {
	if isInfinite(c, v) || isNaN(c, v) {
		c.Raise(rt.RangeError, "float %s out of range of integer", map[int]string{-1: "-Inf", 1: "Inf", unordered: "NaN"}[floatSign(c.Float(v))])
	}
	n := c.Int(v)
	if n > math.MaxInt32 {
		c.Raise(rt.RangeError, "integer %d too big to convert to 'int'", n)
	} else if n < math.MinInt32 {
		c.Raise(rt.RangeError, "integer %d too small to convert to 'int'", n)
	}
	return n
}

var (
	symFind          = rt.Intern("find")
	symForceEncoding = rt.Intern("force_encoding")
)

func integerChr(c *call, self value, args arguments) value {
	if c.Kind(self) == rt.KindBig {
		c.Raise(rt.RangeError, "bignum out of char range")
	}
	n := c.Int(self)
	if len(args) == 0 && n > 0xff {
		if internal := c.Send(rt.EncodingClass.Value(), rt.Intern("default_internal")); !c.IsNil(internal) {
			args = arguments{internal}
		}
	}
	if n < 0 || n > math.MaxUint32 || len(args) == 0 && n > 0xff {
		c.Raise(rt.RangeError, "%d out of char range", n)
	}
	if len(args) == 0 {
		if n < utf8.RuneSelf {
			return c.NewStringBytes([]byte{byte(n)}, rt.USASCII)
		}
		return c.NewStringBytes([]byte{byte(n)}, rt.Binary)
	}
	encoding := c.Send(rt.EncodingClass.Value(), symFind, args[0])
	switch name := c.ToS(encoding).Text(); {
	case name == "UTF-8" && n <= utf8.MaxRune && utf8.ValidRune(rune(n)):
		return c.NewString(string(rune(n)))
	case strings.HasPrefix(name, "UTF-") && n <= utf8.MaxRune && utf8.ValidRune(rune(n)):
		return c.Send(c.NewString(string(rune(n))), rt.Intern("encode"), encoding)
	case strings.HasPrefix(name, "UTF-"), name == "US-ASCII" && n >= utf8.RuneSelf && n <= 0xff:
		c.Raise(rt.RangeError, "invalid codepoint 0x%X in %s", n, name)
	case n >= utf8.RuneSelf:
		return c.Send(c.Send(c.NewString(""), rt.Intern("force_encoding"), encoding), rt.Intern("<<"), self)
	}
	return c.Send(c.NewStringBytes([]byte{byte(n)}, rt.Binary), symForceEncoding, encoding)
}

func integerDigits(c *call, self value, args arguments) value {
	if intSign(c, self) < 0 {
		c.Raise(domainError, "out of domain")
	}
	base := rt.Int(10)
	if len(args) > 0 {
		base = toInteger(c, args[0])
	}
	switch n := clampInt(c, base); {
	case n < 0:
		c.Raise(rt.ArgumentError, "negative radix")
	case n < 2:
		c.Raise(rt.ArgumentError, "invalid radix %d", n)
	}
	out := c.NewArray(int(float64(intBitLength(c, self))/math.Log2(c.Float(base))) + 1)
	powers := []*big.Int(nil)
	if c.Kind(self) == rt.KindBig {
		powers = append(powers, c.Big(base))
		for last := powers[0]; 2*last.BitLen()-1 <= c.Big(self).BitLen(); powers = append(powers, last) {
			last = bigmath.Mul(c, last, last)
		}
	}
	appendDigits(c, out, self, base, powers)
	return out.Value()
}

// appendDigits adds the digits of n, lowest first. Powers holds the base squared
// again and again, far enough that n is less than the square of the last.
func appendDigits(c *call, out *rt.Array, n, base value, powers []*big.Int) {
	if a, b, ok := smallInts(c, n, base); ok {
		for ; a >= b; a /= b {
			out.Push(c, rt.Int(a%b))
		}
		n, powers = rt.Int(a), nil
	}
	if len(powers) == 0 {
		out.Push(c, n)
		return
	}
	level, start := len(powers)-1, out.Len()
	high, low := bigmath.QuoRem(c, c.Big(n), powers[level])
	appendDigits(c, out, c.NewInteger(low), base, powers[:level])
	if high.Sign() != 0 {
		for out.Len() < start+1<<level {
			out.Push(c, rt.Int(0))
		}
		appendDigits(c, out, c.NewInteger(high), base, powers[:level])
	}
}
