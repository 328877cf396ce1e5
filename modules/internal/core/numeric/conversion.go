package numeric

import (
	"errors"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// maxFractionDigits bounds the text of a Rational or Complex, since reducing a
// fraction takes quadratic time.
const maxFractionDigits = 40_000

func defineConversions(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("Integer(value, base = 0, exception: true) -> Integer", checked(checkBase, Lenient(kernelInteger)))
	kernel.Def("Float(value, exception: true) -> Float", Lenient(func(c *call, args arguments) value { return rt.Float(toFloat(c, args[0])) }))
	kernel.Def("Rational(numerator, denominator = 1, exception: true)", checked(checkFraction, Lenient(kernelRational)))
	kernel.Def("Complex(real, imaginary = 0, exception: true)", checked(checkRealPart, Lenient(kernelComplex)))

	text := b.Class(rt.StringClass)
	text.Def("to_r -> Rational", func(c *call, self value, _ arguments) value { return parseRational(c, self, false) })
	text.Def("to_c -> Complex", func(c *call, self value, _ arguments) value { return parseComplex(c, self, false) })

	null := b.Class(rt.NilClass)
	zero := func(c *call, _ value, _ arguments) value { return whole(rt.Int(0)).value(c) }
	null.Def("to_r -> Rational", zero)
	null.Def("rationalize(tolerance = nil) -> Rational", zero)
	null.Def("to_c -> Complex", func(c *call, _ value, _ arguments) value { return newComplex(c, rt.Int(0), rt.Int(0)) })
}

// Lenient makes a conversion function that gives nil in place of an error when
// it is called with exception: false.
func Lenient(convert func(c *call, args arguments) value) rt.Func {
	return func(c *call, _ value, args arguments) (result value) {
		exception, given := c.Keyword("exception")
		switch {
		case !given || c.Kind(exception) == rt.KindTrue:
			return convert(c, args)
		case c.Kind(exception) != rt.KindFalse:
			c.Raise(rt.ArgumentError, "expected true or false as exception: %s", c.Inspect(exception))
		}
		if failure, raised := c.Rescue(func() { result = convert(c, args) }); raised {
			c.Touch(failure)
		}
		return result
	}
}

// checked puts before a conversion the check for what exception: false does not forgive.
func checked(check func(c *call, args arguments), convert rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value {
		if !c.Flag("exception", true) {
			check(c, args)
		}
		return convert(c, self, args)
	}
}

func checkBase(c *call, args arguments) {
	if len(args) > 1 {
		base := int32Of(c, args[1])
		if c.Kind(args[0]) == rt.KindString {
			checkRadix(c, c.Str(args[0]), base)
		}
	}
}

// checkRadix refuses a base that will be used. A negative one yields to a prefix.
func checkRadix(c *call, text string, base int) {
	if base == 1 || base > 36 || base < -36 && !strings.HasPrefix(strings.TrimLeft(text, " +-"), "0") {
		c.Raise(rt.ArgumentError, "invalid radix %d", magnitude(base))
	}
}

// checkFraction refuses a Float that is not finite, and a division by zero.
func checkFraction(c *call, args arguments) {
	if slices.ContainsFunc(args, c.IsNil) {
		return
	}
	var parts [2]value
	for i, v := range args {
		if v = withoutImaginary(c, v); c.Kind(v) == rt.KindFloat {
			parts[i] = rationalOperand(c, v)
		} else if failure, raised := c.Rescue(func() { parts[i] = rationalOperand(c, v) }); raised {
			c.Touch(failure)
			return
		}
	}
	if sign, ok := signOf(c, parts[1]); ok && sign == 0 && c.IsA(parts[0], rt.NumericClass) {
		raiseZeroDivision(c)
	}
}

func checkRealPart(c *call, args arguments) {
	if _, number := signOf(c, args.At(1)); number && !c.IsNil(args[0]) && c.Kind(args[0]) != rt.KindString && !c.IsA(args[0], rt.NumericClass) {
		c.Raise(rt.TypeError, "not a real")
	}
}

func raiseInconvertible(c *call, v value, class string) value {
	return c.Raise(rt.TypeError, "can't convert %s into %s", c.TypeName(v), class)
}

func raiseBadConversion(c *call, v value, class string, method *rt.Symbol, got value) {
	from := c.ClassOf(v)
	c.Raise(rt.TypeError, "can't convert %s to %s (%s#%s gives %s)", from, class, from, method, c.ClassOf(got))
}

// convertTo calls v's explicit conversion to a class.
func convertTo(c *call, v value, class *rt.Class, method *rt.Symbol) value {
	converted, ok := c.TrySend(v, method)
	if !ok {
		raiseInconvertible(c, v, class.Name())
	}
	if !c.IsA(converted, class) {
		raiseBadConversion(c, v, class.Name(), method, converted)
	}
	return converted
}

func convertToRational(c *call, v value) value { return convertTo(c, v, RationalClass, symToR) }

// tryToInt is what v.to_int gives, if that works and is an Integer.
func tryToInt(c *call, v value) (n value, ok bool) {
	if failure, raised := c.Rescue(func() { n, _ = c.TrySend(v, symToInt) }); raised {
		c.Touch(failure)
	}
	return n, c.IsInteger(n)
}

func kernelInteger(c *call, args arguments) value {
	v := args[0]
	if len(args) > 1 {
		if base := int32Of(c, args[1]); base != 0 {
			s, ok := c.AsString(v)
			if !ok {
				c.Raise(rt.ArgumentError, "base specified for non string value")
			}
			return parseInteger(c, s, base)
		}
	}
	switch c.Kind(v) {
	case rt.KindInt, rt.KindBig, rt.KindFloat:
		return c.Integer(v)
	case rt.KindString:
		return parseInteger(c, c.String(v), 0)
	case rt.KindNil:
		raiseInconvertible(c, v, "Integer")
	}
	if n, ok := tryToInt(c, v); ok {
		return n
	}
	if s, ok := c.AsString(v); ok {
		return parseInteger(c, s, 0)
	}
	return convertTo(c, v, rt.IntegerClass, symToI)
}

// checkNumeral refuses text that starts with a run of more than most of these characters.
func checkNumeral(c *call, text, characters string, most int) {
	length := len(text)
	if length > most {
		length -= len(strings.TrimLeft(text, characters))
	}
	bigmath.CheckDigits(c, length, most)
}

func refuseNullByte(c *call, text, message string) {
	if strings.IndexByte(text, 0) >= 0 {
		c.Raise(rt.ArgumentError, "%s", message)
	}
}

func parseInteger(c *call, s *rt.String, base int) value {
	text := charset.Readable(c, s.Value()).Text()
	checkRadix(c, text, base)
	bigmath.CheckDigits(c, len(text), bigmath.MaxDigits)
	small, large, ok := numfmt.ParseInt(text, base)
	switch {
	case !ok:
		c.Raise(rt.ArgumentError, "invalid value for Integer(): %s", c.Inspect(s.Value()))
	case large != nil:
		return c.NewInteger(large)
	}
	return rt.Int(small)
}

// toFloat is Kernel#Float.
func toFloat(c *call, v value) float64 {
	switch c.Kind(v) {
	case rt.KindInt, rt.KindBig, rt.KindFloat:
		return c.Float(v)
	case rt.KindNil, rt.KindTrue, rt.KindFalse:
		raiseInconvertible(c, v, "Float")
	}
	if c.Kind(v) != rt.KindString {
		return c.Float(convertTo(c, v, rt.FloatClass, symToF))
	}
	s := charset.Readable(c, v)
	c.Step(s.Len() / 8)
	f, ok := numfmt.ParseFloat(s.Text())
	if !ok {
		refuseNullByte(c, s.Text(), "string for Float contains null byte")
		c.Raise(rt.ArgumentError, "invalid value for Float(): %s", c.Inspect(s.Value()))
	}
	return f
}

// fractionText is the text of a string that is to be read as a Rational or Complex.
func fractionText(c *call, v value) string {
	text := charset.Readable(c, v).Text()
	checkNumeral(c, text, "0123456789_./eE+-@ \t\n\v\f\r", maxFractionDigits)
	return text
}

func checkParsed(c *call, v value, err error) {
	switch {
	case errors.Is(err, numfmt.ErrZeroDivision):
		raiseZeroDivision(c)
	case errors.Is(err, numfmt.ErrSyntax):
		c.Raise(rt.ArgumentError, "%s: %s", err, c.Inspect(v))
	case err != nil:
		c.Raise(rt.ArgumentError, "%s", err)
	}
}

func parseRational(c *call, v value, strict bool) value {
	r, err := numfmt.ParseRational(fractionText(c, v), strict)
	checkParsed(c, v, err)
	return NewRat(c, r)
}

func parseComplex(c *call, v value, strict bool) value {
	text := fractionText(c, v)
	if strict {
		refuseNullByte(c, text, "string contains null byte")
	}
	z, err := numfmt.ParseComplex(text, strict)
	checkParsed(c, v, err)
	part := func(p numfmt.Part) value {
		switch {
		case p.Int != nil:
			return c.NewInteger(p.Int)
		case p.Rat != nil:
			return NewRat(c, p.Rat)
		}
		return rt.Float(p.Float)
	}
	if z.Polar {
		return complexFromPolar(c, part(z.First), part(z.Second))
	}
	return newComplex(c, part(z.First), part(z.Second))
}

// withoutImaginary is v, or its real part if it is a Complex that has no other.
func withoutImaginary(c *call, v value) value {
	if z, ok := asComplex(c, v); ok && isExactZero(c, z.im) {
		return z.re
	}
	return v
}

// rationalOperand converts what it can of an argument of Kernel#Rational.
func rationalOperand(c *call, v value) value {
	v = withoutImaginary(c, v)
	switch {
	case c.Kind(v) == rt.KindFloat:
		return floatToRational(c, c.Float(v)).value(c)
	case c.Kind(v) == rt.KindString:
		return parseRational(c, v, true)
	case c.RespondTo(v, symToR, true) && c.IsA(v, rt.NumericClass):
		return v
	case c.RespondTo(v, symToR, true):
		return convertToRational(c, v)
	}
	if n, ok := tryToInt(c, v); ok {
		return n
	}
	return v
}

func refuseNil(c *call, args arguments, class string) {
	for _, v := range args {
		if c.IsNil(v) {
			raiseInconvertible(c, v, class)
		}
	}
}

func kernelRational(c *call, args arguments) value {
	refuseNil(c, args, "Rational")
	x := rationalOperand(c, args[0])
	if len(args) == 1 {
		if isRational(c, x) {
			return x
		}
		return convertToRational(c, x)
	}
	y := rationalOperand(c, args[1])
	if c.IsInteger(x) && c.IsInteger(y) || !c.IsA(x, rt.NumericClass) || !c.IsA(y, rt.NumericClass) {
		return NewRational(c, needInteger(c, x), needInteger(c, y))
	}
	if _, ok := asComplex(c, x); !ok && c.RespondTo(x, symToR, true) {
		x = convertToRational(c, x)
	}
	return c.Send(x, symSlash, y)
}

func kernelComplex(c *call, args arguments) value {
	refuseNil(c, args, "Complex")
	if _, ok := asComplex(c, args[0]); ok && len(args) == 1 {
		return args[0]
	}
	var parts [2]value
	for i, v := range args {
		parts[i] = v
		if c.Kind(v) == rt.KindString {
			parts[i] = parseComplex(c, v, true)
		}
		parts[i] = withoutImaginary(c, parts[i])
	}
	x, y := parts[0], parts[1]
	if len(args) == 1 {
		if !c.IsA(x, rt.NumericClass) {
			return convertTo(c, x, ComplexClass, symToC)
		}
		if isReal(c, x) {
			return newComplex(c, x, rt.Int(0))
		}
		return x
	}
	if !c.IsA(x, rt.NumericClass) || !c.IsA(y, rt.NumericClass) {
		c.Raise(rt.TypeError, "not a real")
	}
	if _, ok := asComplex(c, x); ok && isExactZero(c, y) {
		return x
	}
	if isRealValued(c, x) && isRealValued(c, y) {
		return newComplex(c, realArgument(c, parts[:], 0), realArgument(c, parts[:], 1))
	}
	return add(c, x, multiply(c, y, newComplex(c, rt.Int(0), rt.Int(1))))
}

func isRealValued(c *call, v value) bool {
	if z, ok := asComplex(c, v); ok {
		return isZero(c, z.im)
	}
	return isReal(c, v)
}
