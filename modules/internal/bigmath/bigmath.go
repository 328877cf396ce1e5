// Package bigmath is math/big under an interpreter's limits. Each function
// checks that its result fits in memory first, and splits work on large
// operands into pieces of some milliseconds, charging steps between them.
//
// No function changes its operands, and a result may be one of them.
package bigmath

import (
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// MaxBits is the size of the largest integer, 64 MiB. Even adding two larger
	// ones would take too long to go without a look at the deadline.
	MaxBits = 1 << 29
	// MaxDigits is the longest numeral that is read in one piece.
	MaxDigits = 400_000

	// directWork bounds the product of the lengths, in words, of two operands that
	// are multiplied or divided in one piece.
	directWork = 1 << 25
	// directGCDBits bounds the operands of the library's GCD, which is quadratic.
	directGCDBits = 1 << 17
	// directTextBits bounds a number that is written out in one piece.
	directTextBits = 1 << 19
	// smallBits is the size under which scratch space is not worth counting.
	smallBits = 1 << 12
	// workPerStep is how many word operations are charged as one step.
	workPerStep = 64
	// scratchFactor is the memory that an operation needs, relative to its result.
	scratchFactor = 3
)

var one = big.NewInt(1)

func words(x *big.Int) int { return len(x.Bits()) }

// Fresh is a new zero. Up to three words of a result take no further allocation,
// and most integers that overflow one word fit in that.
func Fresh() *big.Int {
	z := new(struct {
		big.Int
		storage [4]big.Word
	})
	return z.SetBits(z.storage[:0])
}

// Reserve ends the run, or raises, unless a number of that many bits can be computed.
func Reserve(c *rt.Call, size int) {
	if size > MaxBits {
		c.Raise(rt.RangeError, "number too big: it would have more than %d bits", MaxBits)
	}
	if size < smallBits {
		return
	}
	// The space is scratch, and is given back: whoever keeps the result pays for it.
	bytes := size / 8 * scratchFactor
	c.Charge(bytes)
	c.Charge(-bytes)
	c.Step(size / bits.UintSize / workPerStep)
}

// Add is x + y.
func Add(c *rt.Call, x, y *big.Int) *big.Int {
	Reserve(c, max(x.BitLen(), y.BitLen()))
	return Fresh().Add(x, y)
}

// Sub is x - y.
func Sub(c *rt.Call, x, y *big.Int) *big.Int {
	Reserve(c, max(x.BitLen(), y.BitLen()))
	return Fresh().Sub(x, y)
}

// Lsh is x << n.
func Lsh(c *rt.Call, x *big.Int, n int) *big.Int {
	Reserve(c, rt.Sum(x.BitLen(), n))
	return Fresh().Lsh(x, uint(n))
}

// Abs is the magnitude of x, which shares its storage.
func Abs(x *big.Int) *big.Int {
	if x.Sign() >= 0 {
		return x
	}
	return new(big.Int).SetBits(x.Bits())
}

// Neg is -x, which shares the storage of x.
func Neg(x *big.Int) *big.Int {
	z := new(big.Int).SetBits(x.Bits())
	if x.Sign() > 0 {
		z.Neg(z)
	}
	return z
}

// split gives the magnitudes of the words of x from n on, and of those below n.
func split(x *big.Int, n int) (high, low *big.Int) {
	w := x.Bits()
	n = min(n, len(w))
	return new(big.Int).SetBits(w[n:]), new(big.Int).SetBits(w[:n:n])
}

// join moves high up by n words, in place, and adds low.
func join(high *big.Int, n int, low *big.Int) *big.Int {
	return high.Add(high.Lsh(high, uint(n*bits.UintSize)), low)
}

// Mul is x * y.
func Mul(c *rt.Call, x, y *big.Int) *big.Int {
	Reserve(c, x.BitLen()+y.BitLen())
	return multiply(c, x, y)
}

func multiply(c *rt.Call, x, y *big.Int) *big.Int {
	if work := words(x) * words(y); work <= directWork {
		c.Step(1 + work/workPerStep)
		return Fresh().Mul(x, y)
	}
	if words(x) < words(y) {
		x, y = y, x
	}
	half := words(x) / 2
	x1, x0 := split(x, half)
	y1, y0 := split(y, half)
	var z *big.Int
	if y1.Sign() == 0 {
		z = join(multiply(c, x1, y0), half, multiply(c, x0, y0))
	} else { // Karatsuba
		high, low := multiply(c, x1, y1), multiply(c, x0, y0)
		middle := multiply(c, new(big.Int).Add(x1, x0), new(big.Int).Add(y1, y0))
		middle.Sub(middle.Sub(middle, high), low)
		z = join(join(high, half, middle), half, low)
	}
	if x.Sign() != y.Sign() {
		z.Neg(z)
	}
	return z
}

// QuoRem divides x by y, which is not zero, rounding towards zero. Both results are new.
func QuoRem(c *rt.Call, x, y *big.Int) (q, r *big.Int) {
	Reserve(c, x.BitLen())
	q, r = divide(c, Abs(x), Abs(y))
	if x.Sign() < 0 {
		r.Neg(r)
	}
	if x.Sign() != y.Sign() {
		q.Neg(q)
	}
	return q, r
}

// DivMod is QuoRem, but rounds down, so the remainder has the sign of y.
func DivMod(c *rt.Call, x, y *big.Int) (q, r *big.Int) {
	if q, r = QuoRem(c, x, y); r.Sign() != 0 && r.Sign() != y.Sign() {
		q.Sub(q, one)
		r.Add(r, y)
	}
	return q, r
}

func divide(c *rt.Call, x, y *big.Int) (q, r *big.Int) {
	length := max(words(x)-words(y), 0) + 1 // of the quotient
	if work := length * words(y); work <= directWork {
		c.Step(1 + work/workPerStep)
		return Fresh().QuoRem(x, y, Fresh())
	}
	// The low words of a long divisor change a short quotient by one at most.
	if spare := words(y) - length - 2; spare > 0 {
		x1, _ := split(x, spare)
		y1, _ := split(y, spare)
		q, _ = divide(c, x1, y1)
		r = multiply(c, q, y)
		r.Sub(x, r)
		if r.Sign() < 0 {
			q.Sub(q, one)
			r.Add(r, y)
		}
		return q, r
	}
	half := length / 2
	x1, x0 := split(x, half)
	q1, r1 := divide(c, x1, y)
	q0, r := divide(c, join(r1, half, x0), y)
	return join(q1, half, q0), r
}

// Log2 estimates the binary logarithm of the magnitude of x, which is not zero.
func Log2(x *big.Int) float64 {
	skipped := max(words(x)-2, 0)
	top, _ := split(x, skipped)
	f, _ := top.Float64()
	return math.Log2(f) + float64(skipped*bits.UintSize)
}

// Pow is x to the power n, which is not negative. A result past MaxBits raises
// ArgumentError, as CRuby does past its own limit.
func Pow(c *rt.Call, x *big.Int, n int) *big.Int {
	if x.Sign() == 0 && n > 0 {
		return x
	}
	size := 0.0
	if x.BitLen() > 1 {
		size = Log2(x) * float64(n)
	}
	if size >= MaxBits {
		RaiseExponent(c)
	}
	Reserve(c, int(size))
	twos := x.TrailingZeroBits()
	odd := new(big.Int).Rsh(x, twos)
	z := big.NewInt(1)
	for i := bits.Len(uint(n)) - 1; i >= 0; i-- {
		z = multiply(c, z, z)
		if n>>i&1 == 1 {
			z = multiply(c, z, odd)
		}
	}
	return z.Lsh(z, twos*uint(n))
}

// RaiseExponent refuses a power that is too big.
func RaiseExponent(c *rt.Call) rt.Value { return c.Raise(rt.ArgumentError, "exponent is too large") }

// powersOfTen reaches as far as everyday decimal arithmetic does.
var powersOfTen = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{one, big.NewInt(10)}
	for len(powers) < 100 {
		powers = append(powers, new(big.Int).Mul(powers[len(powers)-1], powers[1]))
	}
	return powers
})

// Pow10 is ten to the power n, which is not negative. The caller must not change it.
func Pow10(c *rt.Call, n int) *big.Int {
	powers := powersOfTen()
	if n < len(powers) {
		return powers[n]
	}
	return Pow(c, powers[1], n)
}

// PowMod is x to the power n, modulo the magnitude of m. N is not negative.
func PowMod(c *rt.Call, x, n, m *big.Int) *big.Int {
	m = Abs(m)
	_, x = DivMod(c, x, m)
	const overhead = 16 // of one modular multiplication, in word operations
	if work := rt.Product(n.BitLen(), words(m)*words(m)+overhead); work <= directWork/2 {
		c.Step(1 + work/workPerStep)
		return new(big.Int).Exp(x, n, m)
	}
	_, z := divide(c, one, m)
	for i := n.BitLen() - 1; i >= 0; i-- {
		_, z = divide(c, Mul(c, z, z), m)
		if n.Bit(i) == 1 {
			_, z = divide(c, multiply(c, z, x), m)
		}
	}
	return z
}

// GCD is the greatest common divisor of x and y, which is never negative.
func GCD(c *rt.Call, x, y *big.Int) *big.Int {
	Reserve(c, max(x.BitLen(), y.BitLen()))
	x, y = Abs(x), Abs(y)
	for {
		if x.Cmp(y) < 0 {
			x, y = y, x
		}
		switch {
		case y.Sign() == 0:
			return x
		case x.BitLen() <= directGCDBits:
			c.Step(1 + words(x)*words(y)/workPerStep)
			return new(big.Int).GCD(nil, nil, x, y)
		}
		if _, x = divide(c, x, y); x.BitLen() > directGCDBits {
			x, y = reduce(c, y, x)
		}
	}
}

// reduce gives a smaller pair with the divisors of x >= y, by Lehmer's method:
// Euclid's steps on the leading words alone, applied to the whole at once.
func reduce(c *rt.Call, x, y *big.Int) (*big.Int, *big.Int) {
	const leading = 64 // words
	a, _ := split(x, words(x)-leading)
	b, _ := split(y, words(x)-leading)
	ax, ay, bx, by := big.NewInt(1), new(big.Int), new(big.Int), big.NewInt(1)
	for words(b) > leading/2+2 {
		q, r := divide(c, a, b)
		a, b = b, r
		ax, bx = bx, ax.Sub(ax, multiply(c, q, bx))
		ay, by = by, ay.Sub(ay, multiply(c, q, by))
	}
	combine := func(p, q *big.Int) *big.Int {
		z := multiply(c, p, x)
		return z.Abs(z.Add(z, multiply(c, q, y)))
	}
	return combine(ax, ay), combine(bx, by)
}

// Sqrt is the square root of x, which is not negative, rounded down.
func Sqrt(c *rt.Call, x *big.Int) *big.Int {
	const direct = 1 << 12 // bits
	Reserve(c, x.BitLen())
	if x.BitLen() <= direct {
		c.Step(words(x))
		return new(big.Int).Sqrt(x)
	}
	// One step of Newton's from the root of the top half is at most a little high.
	shift := uint(x.BitLen()/4 - 2)
	z := Sqrt(c, new(big.Int).Rsh(x, 2*shift))
	z.Lsh(z, shift)
	q, _ := divide(c, x, z)
	z.Rsh(z.Add(z, q), 1)
	for multiply(c, z, z).Cmp(x) > 0 {
		z.Sub(z, one)
	}
	return z
}

// Text writes x in a base from 2 to 36.
func Text(c *rt.Call, x *big.Int, base int) []byte {
	length := int(float64(x.BitLen())/math.Log2(float64(base))) + 2
	c.Charge(length)
	text := make([]byte, 0, length)
	if x.Sign() < 0 {
		text = append(text, '-')
	}
	if base&(base-1) == 0 { // linear
		c.Step(length / workPerStep)
		return Abs(x).Append(text, base)
	}
	return appendDigits(c, text, Abs(x), base, 0, map[int]*big.Int{})
}

// appendDigits pads x with zeros to width. Powers remembers the powers of base.
func appendDigits(c *rt.Call, text []byte, x *big.Int, base, width int, powers map[int]*big.Int) []byte {
	if x.BitLen() <= directTextBits {
		c.Step(1 + words(x)*words(x)/workPerStep)
		digits := x.Append(nil, base)
		for range width - len(digits) {
			text = append(text, '0')
		}
		return append(text, digits...)
	}
	// The largest power of two that is under the number of digits.
	low := 1 << (bits.Len(uint(float64(x.BitLen())/math.Log2(float64(base)))-2) - 1)
	if powers[low] == nil {
		powers[low] = Pow(c, big.NewInt(int64(base)), low)
	}
	q, r := QuoRem(c, x, powers[low])
	return appendDigits(c, appendDigits(c, text, q, base, width-low, powers), r, base, low, powers)
}

// CheckDigits refuses a numeral that is longer than most.
func CheckDigits(c *rt.Call, length, most int) {
	if length > most {
		c.Raise(rt.ArgumentError, "number too big: a numeral may have at most %d digits", most)
	}
	c.Step(length / 8)
}
