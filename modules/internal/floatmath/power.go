package floatmath

import (
	"math"
	"math/bits"
	"sync"
)

var ln2 = pair{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}

// The tables have an entry for each 1/tableSteps of their argument.
const tableSteps = 128

// powersOfTwo holds 2 to the power i/tableSteps.
var powersOfTwo = sync.OnceValue(func() *[tableSteps]pair {
	root := single(2)
	for n := 1; n < tableSteps; n *= 2 {
		root = root.sqrt()
	}
	table := [tableSteps]pair{single(1)}
	for i := 1; i < tableSteps; i++ {
		table[i] = table[i-1].mul(root)
	}
	return &table
})

// logarithms holds, from 0.7 to 1.42, the logarithm of i/tableSteps.
var logarithms = sync.OnceValue(func() *[183]pair {
	var table [183]pair
	for i := 90; i < len(table); i++ {
		// The series of twice the inverse hyperbolic tangent.
		z := single(float64(i - tableSteps)).div(single(float64(i + tableSteps)))
		square := z.mul(z)
		for n := 1.0; math.Abs(z.hi) > 0x1p-90; n, z = n+2, z.mul(square) {
			table[i] = table[i].add(z.div(single(n / 2)))
		}
	}
	return &table
})

// log is the logarithm of a positive, finite x.
func log(x float64) pair {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	i := int(m*tableSteps + 0.5)
	center := float64(i) / tableSteps
	r := (m - center) / center
	small := logNearOne(pair{r, math.FMA(-r, center, m-center) / center})
	return ln2.mul(single(float64(exponent))).add(logarithms()[i]).add(small)
}

// logNearOne is the logarithm of 1 + r, for r up to 1/180.
func logNearOne(r pair) pair {
	x := r.hi
	square := product(x, -x/2)
	square.lo += x*x*x*(1./3+x*(-1./4+x*(1./5+x*(-1./6+x*(1./7+x*(-1./8+x*(1./9-x/10))))))) - x*r.lo
	return r.add(square)
}

// exp gives e to the power x as a number near one and a power of two.
func exp(x pair) (pair, int) {
	n := math.RoundToEven(x.hi * (tableSteps / math.Ln2))
	t := powersOfTwo()[int(n)&(tableSteps-1)]
	return t.add(t.mul(expNearZero(x.add(ln2.mul(single(-n / tableSteps)))))), int(math.Floor(n / tableSteps))
}

// expNearZero is one less than e to the power r, for r up to 1/360.
func expNearZero(r pair) pair {
	x := r.hi
	return orderedSum(x, r.lo+x*(r.lo+x*(1./2+x*(1./6+x*(1./24+x*(1./120+x*(1./720+x/5040)))))))
}

func roundedExp(x pair) float64 {
	if math.Abs(x.hi) > 750 {
		return math.Exp(x.hi)
	}
	m, exponent := exp(x)
	return math.Ldexp(m.hi, exponent)
}

// Exp is e to the power x.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return roundedExp(single(x))
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !positive(x) {
		return math.Log(x)
	}
	return log(x).hi
}

// Log2 is the binary logarithm.
func Log2(x float64) float64 {
	if !positive(x) {
		return math.Log(x)
	}
	return log(x).div(ln2).hi
}

// Log10 is the decimal logarithm. Like the C libraries, it scales the natural
// logarithm of the mantissa, so it is exact at powers of ten but not always nearest.
func Log10(x float64) float64 {
	if !positive(x) {
		return math.Log(x)
	}
	const twoHigh = 0x1.34413509f6p-2 // leaves room for an exact multiple
	m, exponent := math.Frexp(x)
	if exponent > 0 {
		m, exponent = 2*m, exponent-1
	}
	n := float64(exponent)
	return float64(n*(math.Ln2/math.Ln10-twoHigh)) + float64(math.Log10E*Log(m)) + n*twoHigh
}

// Pow is x to the power y.
func Pow(x, y float64) float64 {
	size, whole := math.Abs(x), y == math.Trunc(y)
	switch {
	case y == 2:
		return x * x
	case !positive(size) || !(math.Abs(y) < 0x1p63) || y == 0 || y == 0.5 || x < 0 && !whole:
		return math.Pow(x, y)
	case whole && y > 0 && y <= 64 && size > 0x1p-14 && size < 0x1p14:
		// Multiplying is quicker, and exact where the result lies between two floats.
		z := single(x)
		for i := bits.Len(uint(y)) - 2; i >= 0; i-- {
			z = z.mul(z)
			if uint(y)>>i&1 == 1 {
				z = z.mul(single(x))
			}
		}
		return z.hi
	}
	z := roundedExp(log(size).mul(single(y)))
	if x < 0 && int64(y)&1 == 1 {
		return -z
	}
	return z
}
