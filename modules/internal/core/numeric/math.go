package numeric

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/floatmath"
)

var (
	mathModule  = rt.NewModule(rt.ObjectClass, "Math")
	domainError = rt.NewClass(mathModule, "DomainError", rt.StandardError)
)

// DomainError is Math::DomainError.
func DomainError() *rt.Class { return domainError }

func defineMath(b *rt.Builder) {
	k := b.Class(mathModule)
	b.Class(domainError)
	k.Const("PI", rt.Float(math.Pi))
	k.Const("E", rt.Float(math.E))
	k = k.Functions()
	inf := math.Inf(1)
	for _, f := range []struct {
		name        string
		fn          func(float64) float64
		least, most float64 // its domain
	}{
		{"sin", floatmath.Sin, -inf, inf}, {"cos", floatmath.Cos, -inf, inf}, {"tan", floatmath.Tan, -inf, inf},
		{"asin", floatmath.Asin, -1, 1}, {"acos", floatmath.Acos, -1, 1}, {"atan", floatmath.Atan, -inf, inf},
		{"sinh", floatmath.Sinh, -inf, inf}, {"cosh", floatmath.Cosh, -inf, inf}, {"tanh", floatmath.Tanh, -inf, inf},
		{"asinh", math.Asinh, -inf, inf}, {"acosh", math.Acosh, 1, inf}, {"atanh", math.Atanh, -1, 1},
		{"exp", floatmath.Exp, -inf, inf}, {"expm1", math.Expm1, -inf, inf}, {"log1p", math.Log1p, -1, inf},
		{"cbrt", cubeRoot, -inf, inf}, {"erf", math.Erf, -inf, inf}, {"erfc", math.Erfc, -inf, inf},
	} {
		k.Def(f.name+"(x) -> Float", func(c *call, _ value, args arguments) value {
			x := c.Float(args[0])
			if x < f.least || x > f.most {
				raiseDomain(c, f.name)
			}
			return rt.Float(f.fn(x))
		})
	}
	k.Def("sqrt(x)", mathSqrt).Quickly(quickSqrt)
	k.Def("log(x, base = Math::E) -> Float", mathLog)
	k.Def("log2(x) -> Float", func(c *call, _ value, args arguments) value {
		x, twos := logArgument(c, args[0], "log2")
		return rt.Float(twos + floatmath.Log2(x))
	})
	k.Def("log10(x) -> Float", func(c *call, _ value, args arguments) value {
		x, twos := logArgument(c, args[0], "log10")
		return rt.Float(float64(twos*(math.Ln2/math.Ln10)) + floatmath.Log10(x))
	})
	k.Def("atan2(y, x) -> Float", func(c *call, _ value, args arguments) value {
		return rt.Float(floatmath.Atan2(c.Float(args[0]), c.Float(args[1])))
	})
	k.Def("hypot(x, y) -> Float", func(c *call, _ value, args arguments) value {
		return rt.Float(floatmath.Hypot(c.Float(args[0]), c.Float(args[1])))
	})
	k.Def("frexp(x) -> Array", func(c *call, _ value, args arguments) value {
		fraction, exponent := math.Frexp(c.Float(args[0]))
		return c.ArrayOf(rt.Float(fraction), rt.Int(exponent))
	})
	k.Def("ldexp(fraction, exponent) -> Float", func(c *call, _ value, args arguments) value {
		return rt.Float(math.Ldexp(c.Float(args[0]), int32Of(c, args[1])))
	})
	k.Def("gamma(x) -> Float", func(c *call, _ value, args arguments) value {
		x := c.Float(args[0])
		if x < 0 && x == math.Floor(x) {
			raiseDomain(c, "gamma")
		}
		return rt.Float(floatmath.Gamma(x))
	})
	k.Def("lgamma(x) -> Array", func(c *call, _ value, args arguments) value {
		x := c.Float(args[0])
		if math.IsInf(x, -1) {
			raiseDomain(c, "lgamma")
		}
		logarithm, sign := math.Lgamma(x)
		if x == 0 && math.Signbit(x) {
			sign = -1
		}
		return c.ArrayOf(rt.Float(logarithm), rt.Int(sign))
	})
}

func mathSqrt(c *call, _ value, args arguments) value {
	if z, ok := asComplex(c, args[0]); ok {
		length, re := z.abs(c), c.Float(z.re)
		im := math.Copysign(math.Sqrt((length-re)/2), c.Float(z.im))
		return newComplex(c, rt.Float(math.Sqrt((length+re)/2)), rt.Float(im))
	}
	x := c.Float(args[0])
	if x < 0 {
		raiseDomain(c, "sqrt")
	}
	return rt.Float(math.Sqrt(math.Abs(x)))
}

// cubeRoot takes one more step of Newton's method, as CRuby does.
func cubeRoot(x float64) float64 {
	r := math.Cbrt(x)
	if r == 0 || !isFinite(r) {
		return r
	}
	return (2*r + x/r/r) / 3
}

func raiseDomain(c *call, function string) {
	c.Raise(domainError, "Numerical argument is out of domain - %s", function)
}

// logArgument gives v as x times two to the power twos, so that an Integer too
// large for a Float still has a logarithm.
func logArgument(c *call, v value, function string) (x, twos float64) {
	const floatBits, mantissaBits = 1024, 53
	if c.Kind(v) == rt.KindBig && intSign(c, v) > 0 && intBitLength(c, v) >= floatBits {
		dropped := intBitLength(c, v) - mantissaBits
		v, twos = intShift(c, v, -dropped), float64(dropped)
	}
	if x = c.Float(v); x < 0 {
		raiseDomain(c, function)
	}
	return x, twos
}

func mathLog(c *call, _ value, args arguments) value {
	x, twos := logArgument(c, args[0], "log")
	if len(args) == 1 {
		return rt.Float(floatmath.Log(x) + float64(twos*math.Ln2))
	}
	base, baseTwos := logArgument(c, args[1], "log")
	switch {
	case x == 0 && base != 0:
		return rt.Float(math.Inf(-1))
	case x != 0 && base == 0:
		return rt.Float(math.Copysign(0, -1))
	}
	divisor := floatmath.Log2(base) + baseTwos
	return rt.Float(floatmath.Log2(x)/divisor + twos/divisor)
}
