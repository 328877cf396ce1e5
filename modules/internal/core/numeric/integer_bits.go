package numeric

import (
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

func defineBits(k rt.Definer) {
	k.Def("&(other)", bitOperator(symAnd, intAnd)).Does(rt.Arithmetic)
	k.Def("|(other)", bitOperator(symOr, intOr)).Does(rt.Arithmetic)
	k.Def("^(other)", bitOperator(symXor, intXor)).Does(rt.Arithmetic)
	k.Def("~ -> Integer", func(c *call, self value, _ arguments) value { return intSubtract(c, rt.Int(-1), self) }).Does(rt.Arithmetic)
	k.Def("<<(count) -> Integer", func(c *call, self value, args arguments) value { return intShift(c, self, shiftCount(c, args[0])) }).Does(rt.Arithmetic).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	k.Def(">>(count) -> Integer", func(c *call, self value, args arguments) value { return intShift(c, self, -shiftCount(c, args[0])) }).Does(rt.Arithmetic)
	k.Def("[](index, length = nil) -> Integer", integerSlice).Does(rt.Arithmetic).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	k.Def("allbits?(mask)", func(c *call, self value, args arguments) value {
		mask := toInteger(c, args[0])
		return rt.Bool(intCompare(c, intAnd(c, self, mask), mask) == 0)
	})
	k.Def("anybits?(mask)", func(c *call, self value, args arguments) value {
		return rt.Bool(!isInt(c, intAnd(c, self, toInteger(c, args[0])), 0))
	})
	k.Def("nobits?(mask)", func(c *call, self value, args arguments) value {
		return rt.Bool(isInt(c, intAnd(c, self, toInteger(c, args[0])), 0))
	})
	k.Def("bit_length -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(intBitLength(c, self)) })
	k.Def("size -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(max(8, (c.Big(self).BitLen()+7)/8)) }).Uses(rt.NoProtocol)
}

func bitOperator(operator *rt.Symbol, exact func(c *call, x, y value) value) rt.Func {
	return func(c *call, self value, args arguments) value {
		if c.IsInteger(args[0]) {
			return exact(c, self, args[0])
		}
		x, y, _ := coerce(c, self, args[0], true)
		result, ok := c.TrySend(x, operator, y)
		if !ok {
			raiseUncoercible(c, self, args[0])
		}
		return result
	}
}

func bitwise(c *call, x, y value, operation func(z, x, y *big.Int) *big.Int) value {
	a, b := c.Big(x), c.Big(y)
	bigmath.Reserve(c, max(a.BitLen(), b.BitLen()))
	return c.NewInteger(trimmed(operation(bigmath.Fresh(), a, b)))
}

func intAnd(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok {
		return rt.Int(a & b)
	}
	return bitwise(c, x, y, (*big.Int).And)
}

func intOr(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok {
		return rt.Int(a | b)
	}
	return bitwise(c, x, y, (*big.Int).Or)
}

func intXor(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok {
		return rt.Int(a ^ b)
	}
	return bitwise(c, x, y, (*big.Int).Xor)
}

// shiftCount converts a number of bits to an int that can be negated.
func shiftCount(c *call, v value) int { return max(clampInt(c, toInteger(c, v)), -math.MaxInt) }

// lowBits is the lowest n bits of x, or all of them if n is negative.
func lowBits(c *call, x value, n int) value {
	if n < 0 || intSign(c, x) >= 0 && n >= intBitLength(c, x) {
		return x
	}
	return intAnd(c, x, intSubtract(c, intShift(c, rt.Int(1), n), rt.Int(1)))
}

func integerSlice(c *call, self value, args arguments) value {
	if len(args) == 2 {
		return lowBits(c, intShift(c, self, -shiftCount(c, args[0])), shiftCount(c, args[1]))
	}
	if c.Kind(args[0]) == rt.KindRange {
		return sliceRange(c, self, c.Range(args[0]))
	}
	if c.Kind(self) == rt.KindBig && c.Kind(args[0]) == rt.KindFloat {
		c.Int(args[0]) // for its error
	}
	switch i := shiftCount(c, args[0]); {
	case i < 0:
		return rt.Int(0)
	case c.Kind(self) == rt.KindInt:
		return rt.Int(c.Int(self) >> i & 1)
	default:
		return rt.Int(int(c.Big(self).Bit(i)))
	}
}

func sliceRange(c *call, x value, r *rt.Range) value {
	last := 1 // how many bits the end itself adds
	if r.Exclusive {
		last = 0
	}
	if c.IsNil(r.Begin) {
		if isNegative(c, r.End) {
			return rt.Int(0)
		}
		if n := min(shiftCount(c, r.End), math.MaxInt-1) + last; n > 0 && !isInt(c, x, 0) && int(c.Big(x).TrailingZeroBits()) < n {
			c.Raise(rt.ArgumentError, "The beginless range for Integer#[] results in infinity")
		}
		return rt.Int(0)
	}
	x = intShift(c, x, -shiftCount(c, r.Begin))
	if c.IsNil(r.End) || c.Compare(r.Begin, r.End) > 0 {
		return x
	}
	return lowBits(c, x, shiftCount(c, intAdd(c, intSubtract(c, toInteger(c, r.End), toInteger(c, r.Begin)), rt.Int(last))))
}
