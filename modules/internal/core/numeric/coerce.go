package numeric

import (
	"cmp"
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// coerce brings x and y to a common type by y.coerce(x). If y cannot, that
// raises when it is required, and otherwise reports false.
func coerce(c *call, x, y value, required bool) (value, value, bool) {
	answer, ok := c.TrySend(y, symCoerce, x)
	if !ok && required {
		raiseUncoercible(c, x, y)
	}
	if !ok || !required && c.IsNil(answer) {
		return x, y, false
	}
	if c.Kind(answer) != rt.KindArray || c.Array(answer).Len() != 2 {
		c.Raise(rt.TypeError, "coerce must return [x, y]")
	}
	both := c.Array(answer)
	return both.At(0), both.At(1), true
}

// describe names a value in an error: by itself if that is short, or else by its class.
func describe(c *call, v value) string {
	if c.Kind(v) <= rt.KindSymbol {
		return c.Inspect(v)
	}
	return c.ClassOf(v).String()
}

func raiseUncoercible(c *call, x, y value) value {
	return c.Raise(rt.TypeError, "%s can't be coerced into %s", describe(c, y), c.ClassOf(x))
}

// CoerceAndSend is x.operator(y) for a y of a type that x does not know.
func CoerceAndSend(c *call, x value, operator *rt.Symbol, y value) value {
	x, y, _ = coerce(c, x, y, true)
	return c.Send(x, operator, y)
}

// CoerceAndCompare is CoerceAndSend for <=>, which gives nil if y cannot
// coerce, and for the relations such as <, which raise ArgumentError.
func CoerceAndCompare(c *call, x value, operator *rt.Symbol, y value) value {
	answer := rt.Nil
	if a, b, ok := coerce(c, x, y, false); ok {
		answer = c.Send(a, operator, b)
	}
	if operator != symCompare && c.IsNil(answer) {
		c.RaiseIncomparable(x, y)
	}
	return answer
}

// unordered is the order of NaN and anything.
const unordered = 2

// order compares two Integers or Floats exactly. It reports false for other values.
func order(c *call, x, y value) (int, bool) {
	xFloat, yFloat := c.Kind(x) == rt.KindFloat, c.Kind(y) == rt.KindFloat
	switch {
	case !yFloat && !c.IsInteger(y):
		return 0, false
	case !xFloat && !yFloat:
		return intCompare(c, x, y), true
	case xFloat && math.IsNaN(c.Float(x)), yFloat && math.IsNaN(c.Float(y)):
		return unordered, true
	case xFloat && yFloat:
		return cmp.Compare(c.Float(x), c.Float(y)), true
	case yFloat:
		return orderMixed(c, x, c.Float(y)), true
	}
	return -orderMixed(c, y, c.Float(x)), true
}

func orderMixed(c *call, n value, f float64) int {
	if math.IsInf(f, 0) {
		return cmp.Compare(0, f)
	}
	return cmp.Or(intCompare(c, n, c.Truncate(f)), cmp.Compare(math.Trunc(f), f))
}

// defineComparisons declares what Integer and Float have in common.
func defineComparisons(k rt.Definer) {
	k.Def("==, ===(other)", func(c *call, self value, args arguments) value {
		if sign, ok := order(c, self, args[0]); ok {
			return rt.Bool(sign == 0)
		}
		return rt.Bool(c.Truthy(c.Send(args[0], symEqual, self)))
	})
	k.Def("<=>(other)", withOperand(compare)).Quickly(quickCompare)
	relation := func(operator *rt.Symbol, least, most int) {
		k.Def(operator.String()+"(other)", func(c *call, self value, args arguments) value {
			if sign, ok := order(c, self, args[0]); ok {
				return rt.Bool(least <= sign && sign <= most)
			}
			return CoerceAndCompare(c, self, operator, args[0])
		})
	}
	relation(symLess, -1, -1)
	relation(symLessEq, -1, 0)
	relation(symGreater, 1, 1)
	relation(symGreaterEq, 0, 1)
}

func compare(c *call, x, y value) value {
	if sign, ok := order(c, x, y); ok {
		if sign == unordered {
			return rt.Nil
		}
		return rt.Int(sign)
	}
	if isInfinite(c, x) {
		if answer, ok := c.TrySend(y, symInfinite); ok {
			own := cmp.Compare(c.Float(x), 0)
			if c.Truthy(answer) && c.Sign(answer, x, y) < 0 == (own < 0) {
				own = 0
			}
			return rt.Int(own)
		}
	}
	return CoerceAndCompare(c, x, symCompare, y)
}

// The rest is arithmetic on numbers of any class, with short cuts for the usual ones.

func isZero(c *call, v value) bool {
	if sign, ok := signOf(c, v); ok {
		return sign == 0
	}
	return c.Equal(v, rt.Int(0))
}

// isExactZero is isZero for anything but a Float.
func isExactZero(c *call, v value) bool { return c.Kind(v) != rt.KindFloat && isZero(c, v) }

func isInt(c *call, v value, n int) bool { return c.Kind(v) == rt.KindInt && c.Int(v) == n }

func isInfinite(c *call, v value) bool { return c.Kind(v) == rt.KindFloat && math.IsInf(c.Float(v), 0) }

func isNaN(c *call, v value) bool { return c.Kind(v) == rt.KindFloat && math.IsNaN(c.Float(v)) }

// signOf is the order of an Integer, Float or Rational and zero.
func signOf(c *call, v value) (int, bool) {
	if r, ok := asExact(c, v); ok {
		return intSign(c, r.num), true
	}
	if c.Kind(v) == rt.KindFloat {
		return order(c, v, rt.Float(0))
	}
	return 0, false
}

func isPositive(c *call, v value) bool { return hasSign(c, v, 1, symGreater) }
func isNegative(c *call, v value) bool { return hasSign(c, v, -1, symLess) }

func hasSign(c *call, v value, want int, relation *rt.Symbol) bool {
	if sign, ok := signOf(c, v); ok {
		return sign == want
	}
	answer, ok := c.TrySend(v, relation, rt.Int(0))
	if !ok {
		c.RaiseIncomparable(v, rt.Int(0))
	}
	return c.Truthy(answer)
}

func isReal(c *call, v value) bool {
	if _, ok := signOf(c, v); ok {
		return true
	}
	return c.IsA(v, rt.NumericClass) && c.Truthy(c.Send(v, symReal))
}

func plainFloats(x, y value) (a, b float64, ok bool) {
	a, first := x.PlainFloat()
	b, second := y.PlainFloat()
	return a, b, first && second
}

// add leaves alone what is added to an exact zero, so a zero Float keeps its sign.
func add(c *call, x, y value) value {
	if a, b, ok := plainFloats(x, y); ok {
		return rt.Float(a + b)
	}
	switch {
	case isInt(c, x, 0) && c.IsBuiltin(x, symPlus):
		return y
	case isInt(c, y, 0) && c.Kind(x) == rt.KindFloat:
		return x
	}
	return c.Send(x, symPlus, y)
}

func subtract(c *call, x, y value) value {
	if a, b, ok := plainFloats(x, y); ok {
		return rt.Float(a - b)
	}
	return c.Send(x, symMinus, y)
}

func multiply(c *call, x, y value) value {
	if a, b, ok := plainFloats(x, y); ok {
		return rt.Float(a * b)
	}
	if isInt(c, x, 1) && c.IsBuiltin(x, symTimes) {
		return y
	}
	return c.Send(x, symTimes, y)
}
