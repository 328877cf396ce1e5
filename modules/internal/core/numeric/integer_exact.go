package numeric

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

// This file is arithmetic on values that are known to be Integers.

// smallInts gives x and y if both fit 64 bits.
func smallInts(c *call, x, y value) (a, b int, ok bool) {
	if c.Kind(x) != rt.KindInt || c.Kind(y) != rt.KindInt {
		return 0, 0, false
	}
	return c.Int(x), c.Int(y), true
}

func magnitude(n int) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// clampInt is the int that is nearest to x.
func clampInt(c *call, x value) int {
	if c.Kind(x) == rt.KindInt {
		return c.Int(x)
	}
	return c.Big(x).Sign() * math.MaxInt
}

func intSign(c *call, x value) int { return cmp.Compare(clampInt(c, x), 0) }

func intIsOdd(c *call, x value) bool {
	if c.Kind(x) == rt.KindInt {
		return c.Int(x)&1 == 1
	}
	return c.Big(x).Bit(0) == 1
}

func intCompare(c *call, x, y value) int {
	if a, b, ok := smallInts(c, x, y); ok {
		return cmp.Compare(a, b)
	}
	return c.Big(x).Cmp(c.Big(y))
}

func intNegate(c *call, x value) value { return intSubtract(c, rt.Int(0), x) }

func intAbs(c *call, x value) value {
	if intSign(c, x) < 0 {
		return intNegate(c, x)
	}
	return x
}

func intAdd(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok && a+b > a == (b > 0) {
		return rt.Int(a + b)
	}
	return c.NewInteger(bigmath.Add(c, c.Big(x), c.Big(y)))
}

func intSubtract(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok && a-b < a == (b > 0) {
		return rt.Int(a - b)
	}
	return c.NewInteger(bigmath.Sub(c, c.Big(x), c.Big(y)))
}

// smallProduct is a * b, if that fits.
func smallProduct(a, b int) (int, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

func intMultiply(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok {
		if z, ok := smallProduct(a, b); ok {
			return rt.Int(z)
		}
	}
	return c.NewInteger(bigmath.Mul(c, c.Big(x), c.Big(y)))
}

// intDivMod divides, rounding down.
func intDivMod(c *call, x, y value) (quotient, modulus value) {
	if isInt(c, y, 0) {
		raiseZeroDivision(c)
	}
	if a, b, ok := smallInts(c, x, y); ok && a != math.MinInt {
		q, r := a/b, a%b
		if r != 0 && r^b < 0 {
			q, r = q-1, r+b
		}
		return rt.Int(q), rt.Int(r)
	}
	q, r := bigmath.DivMod(c, c.Big(x), c.Big(y))
	return c.NewInteger(q), c.NewInteger(trimmed(r))
}

// trimmed is n without the spare room that the memory meter would not see.
func trimmed(n *big.Int) *big.Int {
	if w := n.Bits(); cap(w) > 2*len(w)+16 {
		return new(big.Int).Set(n)
	}
	return n
}

func intDivide(c *call, x, y value) value {
	q, _ := intDivMod(c, x, y)
	return q
}

func intModulo(c *call, x, y value) value {
	_, r := intDivMod(c, x, y)
	return r
}

func intGCD(c *call, x, y value) value {
	if a, b, ok := smallInts(c, x, y); ok && a != math.MinInt && b != math.MinInt {
		p, q := magnitude(a), magnitude(b)
		for q != 0 {
			p, q = q, p%q
		}
		return rt.Int(int(p))
	}
	return c.NewInteger(bigmath.GCD(c, c.Big(x), c.Big(y)))
}

func intLCM(c *call, x, y value) value {
	if isInt(c, x, 0) || isInt(c, y, 0) {
		return rt.Int(0)
	}
	return intAbs(c, intMultiply(c, x, intDivide(c, y, intGCD(c, x, y))))
}

// intPower is x to the power y, which is not negative.
func intPower(c *call, x, y value) value {
	switch {
	case isInt(c, y, 0), isInt(c, x, -1) && !intIsOdd(c, y):
		return rt.Int(1)
	case isInt(c, x, 0), isInt(c, x, 1), isInt(c, x, -1):
		return x
	}
	n := clampInt(c, y)
	if c.Kind(x) == rt.KindInt {
		for z, base, rest, fits := 1, c.Int(x), n, true; fits; {
			if rest&1 == 1 {
				if z, fits = smallProduct(z, base); !fits {
					break
				}
			}
			if rest >>= 1; rest == 0 {
				return rt.Int(z)
			}
			base, fits = smallProduct(base, base)
		}
	}
	return c.NewInteger(bigmath.Pow(c, c.Big(x), n))
}

// intRatio is the float nearest to x divided by y.
func intRatio(c *call, x, y value) float64 {
	const exact = 1 << 53
	if a, b, ok := smallInts(c, x, y); ok && magnitude(a) <= exact && magnitude(b) <= exact || isInt(c, y, 0) {
		return c.Float(x) / c.Float(y)
	}
	return bigmath.Ratio(c, c.Big(x), c.Big(y))
}

// intRoundedQuotient is x divided by y, which is positive.
func intRoundedQuotient(c *call, x, y value, mode bigmath.Rounding) value {
	a, b, ok := smallInts(c, x, y)
	if !ok {
		return c.NewInteger(bigmath.Quo(c, c.Big(x), c.Big(y), mode))
	}
	q, r := a/b, magnitude(a%b)
	if r != 0 && mode.Away(a < 0, q&1 == 1, cmp.Compare(2*r, uint64(b))) {
		q += cmp.Compare(a, 0)
	}
	return rt.Int(q)
}

// intShift is x << n, for n of either sign.
func intShift(c *call, x value, n int) value {
	if c.Kind(x) == rt.KindInt {
		switch a := c.Int(x); {
		case n <= 0 || a == 0:
			return rt.Int(a >> magnitude(n))
		case a<<n>>n == a:
			return rt.Int(a << n)
		}
	}
	if n <= 0 {
		bigmath.Reserve(c, c.Big(x).BitLen())
		return c.NewInteger(new(big.Int).Rsh(c.Big(x), uint(min(magnitude(n), bigmath.MaxBits+bits.UintSize))))
	}
	if n > bigmath.MaxBits {
		c.Raise(rt.RangeError, "shift width too big")
	}
	return c.NewInteger(bigmath.Lsh(c, c.Big(x), n))
}

func intBitLength(c *call, x value) int {
	if c.Kind(x) == rt.KindInt {
		n := c.Int(x)
		return bits.Len64(uint64(n ^ n>>63))
	}
	n := c.Big(x)
	if n.Sign() < 0 && int(n.TrailingZeroBits()) == n.BitLen()-1 {
		return n.BitLen() - 1
	}
	return n.BitLen()
}
