package bigdecimal

import (
	"math"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

const (
	// floatDigits is the digits that a Float is trusted for.
	floatDigits = 16
	// leastDigits is the fewest digits that a quotient is computed to.
	leastDigits = 2 * floatDigits
)

// digitsArgument reads a number of significant digits.
func digitsArgument(c *call, v value) int {
	n := c.Int(v)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative precision")
	}
	return min(n, maxExponent)
}

// fromFloat keeps that many digits of f, or with none those that Float#to_s shows.
func fromFloat(c *call, f float64, digits int) decimal {
	switch {
	case math.IsNaN(f):
		return nan
	case math.IsInf(f, 0):
		return decimal{form: infinite, negative: f < 0}
	case digits > floatDigits:
		c.Raise(rt.ArgumentError, "precision too large.")
	}
	d, _ := parse(c, strconv.FormatFloat(f, 'e', digits-1, 64))
	return d.round(c, precision{floatDigits, bigmath.Down})
}

// fromNumber converts a real number. Digits is for a Rational.
func fromNumber(c *call, v value, digits int) (decimal, bool) {
	switch c.Kind(v) {
	case rt.KindInt, rt.KindBig:
		return newDecimal(c, c.Big(v), 0), true
	case rt.KindFloat:
		return fromFloat(c, c.Float(v), 0), true
	}
	if d, ok := rt.As[decimal](c, v); ok {
		return *d, true
	}
	num, den, ok := numeric.AsRational(c, v)
	if !ok {
		return nan, false
	}
	return quotient(c, newDecimal(c, c.Big(num), 0), newDecimal(c, c.Big(den), 0), digits), true
}

// operand converts the other operand of an operation on d.
func (d decimal) operand(c *call, v value) (decimal, bool) {
	return fromNumber(c, v, max(d.storedDigits(), leastDigits))
}

func (d decimal) needOperand(c *call, v value) decimal {
	e, ok := d.operand(c, v)
	if !ok {
		c.Raise(rt.TypeError, "%s can't be coerced into BigDecimal", c.TypeName(v))
	}
	return e
}

// kernelBigDecimal is Kernel#BigDecimal.
func kernelBigDecimal(c *call, args arguments) value {
	v, digits, given := args[0], 0, !c.IsNil(args.At(1))
	if given {
		digits = digitsArgument(c, args[1])
	}
	if re, im, ok := numeric.AsComplex(c, v); ok {
		v = re
		if !c.Equal(im, rt.Int(0)) {
			c.Raise(rt.ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number")
		}
	}
	if _, _, ok := numeric.AsRational(c, v); ok && !given {
		c.Raise(rt.ArgumentError, "can't omit precision for a Rational.")
	}
	if c.Kind(v) == rt.KindFloat {
		return fromFloat(c, c.Float(v), digits).value(c)
	}
	if d, ok := fromNumber(c, v, digits); ok {
		return d.value(c)
	}
	s, ok := c.AsString(v)
	if !ok {
		c.Raise(rt.TypeError, "can't convert %s into BigDecimal", c.TypeName(v))
	}
	d, ok := parse(c, withoutNull(c, s.Text()))
	if !ok {
		c.Raise(rt.ArgumentError, "invalid value for BigDecimal(): \"%s\"", s.Text())
	}
	return d.value(c)
}

func withoutNull(c *call, text string) string {
	if strings.IndexByte(text, 0) >= 0 {
		c.Raise(rt.ArgumentError, "string contains null byte")
	}
	return text
}

func interpretLoosely(c *call, v value) value {
	d, _ := parse(c, withoutNull(c, c.Str(v)))
	return d.value(c)
}

func load(c *call, _ value, args arguments) value {
	size, text, _ := strings.Cut(c.Str(args[0]), ":")
	if strings.Trim(size, "0123456789") != "" {
		c.Raise(rt.TypeError, "load failed: invalid character in the marshaled string")
	}
	return kernelBigDecimal(c, arguments{c.NewString(text)})
}

// raiseUnlessFinite raises for an infinity or NaN.
func (d decimal) raiseUnlessFinite(c *call) {
	switch d.form {
	case notANumber:
		c.Raise(rt.FloatDomainError, "Computation results in 'NaN' (Not a Number)")
	case infinite:
		c.Raise(rt.FloatDomainError, "Computation results in '%s'", c.Str(d.format(c, layout{})))
	}
}

func (d decimal) toInteger(c *call) value {
	d.raiseUnlessFinite(c)
	return c.NewInteger(d.roundAt(c, 0, bigmath.Down).scaledTo(c, 0))
}

func (d decimal) toRational(c *call) value {
	d.raiseUnlessFinite(c)
	return numeric.NewRational(c, c.NewInteger(d.scaledTo(c, -d.scale())), c.NewInteger(bigmath.Pow10(c, d.scale())))
}

func (d decimal) toFloat(c *call) value {
	f, _ := strconv.ParseFloat(c.Str(d.format(c, layout{})), 64) // out of range gives an infinity
	if traps := readSettings(c).traps; d.form == finite && (f == 0 && traps&trapUnderflow != 0 || math.IsInf(f, 0) && traps&trapInfinity != 0) {
		c.Raise(rt.FloatDomainError, "BigDecimal to Float conversion")
	}
	return rt.Float(f)
}

func defineUtil(b *rt.Builder) {
	convert := func(c *call, self value, args arguments) value {
		if len(args) == 0 {
			return kernelBigDecimal(c, arguments{self, rt.Int(0)})
		}
		return kernelBigDecimal(c, arguments{self, args[0]})
	}
	b.Class(rt.IntegerClass).Def("to_d -> BigDecimal", convert)
	for _, k := range []*rt.Class{rt.FloatClass, numeric.RationalClass, numeric.ComplexClass} {
		b.Class(k).Def("to_d(precision = 0) -> BigDecimal", convert)
	}
	b.Class(rt.StringClass).Def("to_d -> BigDecimal", func(c *call, self value, _ arguments) value { return interpretLoosely(c, self) })
	b.Class(rt.NilClass).Def("to_d -> BigDecimal", func(c *call, _ value, _ arguments) value { return decimal{}.value(c) })
	b.Class(class).Def("to_d -> BigDecimal", itself)
	b.Class(class).Def("to_digits -> String", func(c *call, self value, _ arguments) value {
		return read(c, self).format(c, layout{plain: true})
	})
}
