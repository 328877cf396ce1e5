// Package prime is Ruby's prime library. Testing, factoring and sieving are in
// Go, and the generators around them in Ruby.
package prime

import (
	_ "embed"
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

//go:embed prime.rb
var source string

var (
	// Library is prime.
	Library = &rt.Library{Names: []string{"prime"}, Define: define, Source: source, Summary: new(rt.Summary)}

	class = rt.NewClass(rt.ObjectClass, "Prime", rt.ObjectClass)
	sieve = rt.NewClass(class, "EratosthenesSieve", rt.ObjectClass)
)

const (
	// trialLimit is where dividing stops being the quickest test.
	trialLimit = 1 << 26
	// directBits bounds a number that the library tests in one piece.
	directBits = 1024
	// segment is the most numbers that are sieved at once.
	segment = 1 << 16
)

func define(b *rt.Builder) {
	b.Class(rt.IntegerClass).Def("prime?", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if c.Kind(self) == rt.KindInt && c.Int(self) < trialLimit {
			return rt.Bool(isSmallPrime(c, c.Int(self)))
		}
		return rt.Bool(isPrime(c, c.Big(self)))
	})
	b.Class(class).Private().Def("factorize(n) -> Array", factorize)
	b.Class(sieve).Private().Def("primes_from(start) -> Array", primesFrom)
}

// nextDivisor follows 2, 3 and then the numbers that neither divides.
func nextDivisor(d int) int {
	switch {
	case d == 2:
		return 3
	case d%6 == 1:
		return d + 4
	}
	return d + 2
}

func isSmallPrime(c *rt.Call, n int) bool {
	for d := 2; d*d <= n; d = nextDivisor(d) {
		c.Step(1)
		if uint32(n)%uint32(d) == 0 {
			return false
		}
	}
	return n > 1
}

// isPrime is exact up to 64 bits. Past that no composite is known to pass the
// Baillie-PSW test, and past directBits the test is Miller and Rabin's.
func isPrime(c *rt.Call, n *big.Int) bool {
	if n.Sign() <= 0 || n.BitLen() <= directBits {
		c.Step(8 * n.BitLen())
		return n.ProbablyPrime(0)
	}
	one := big.NewInt(1)
	less := bigmath.Sub(c, n, one)
	twos := less.TrailingZeroBits()
	odd := new(big.Int).Rsh(less, twos)
	for _, base := range []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41} {
		x := bigmath.PowMod(c, big.NewInt(base), odd, n)
		if x.Cmp(one) == 0 {
			continue
		}
		for i := uint(1); i < twos && x.Cmp(less) != 0; i++ {
			_, x = bigmath.QuoRem(c, bigmath.Mul(c, x, x), n)
		}
		if twos == 0 || x.Cmp(less) != 0 {
			return false
		}
	}
	return true
}

// factorize gives the primes and exponents of a positive Integer.
func factorize(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	const testAfter = 1000 // divisors, past which it pays to ask whether the rest is prime
	out, n, tested := c.NewArray(4), c.Big(args[0]), false
	for d := 2; n.Sign() > 0 && (!n.IsInt64() || int64(d) <= n.Int64()/int64(d)); d = nextDivisor(d) {
		if d > testAfter && !tested {
			tested = true
			if isPrime(c, n) {
				break
			}
		}
		count := 0
		for c.Step(1); !n.IsInt64() || n.Int64()%int64(d) == 0; count++ {
			q, r := bigmath.QuoRem(c, n, big.NewInt(int64(d)))
			if r.Sign() != 0 {
				break
			}
			n, tested = q, false
		}
		if count > 0 {
			out.Push(c, c.ArrayOf(rt.Int(d), rt.Int(count)))
		}
	}
	if n.BitLen() > 1 {
		out.Push(c, c.ArrayOf(c.NewInteger(n), rt.Int(1)))
	}
	return out.Value()
}

// primesFrom gives the primes of the stretch of numbers that begins at start.
// It is longer than any gap between primes that fit 64 bits, or than start.
func primesFrom(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	start := min(max(c.Int(args[0]), 2), math.MaxInt>>1)
	composite := make([]bool, min(start+64, segment))
	end := start + len(composite)
	for d := 2; d*d < end; d = nextDivisor(d) {
		c.Step(1 + len(composite)/d/16)
		for n := max(d, (start+d-1)/d) * d; n < end; n += d {
			composite[n-start] = true
		}
	}
	out := c.NewArray(0)
	for i, crossed := range composite {
		if !crossed {
			out.Push(c, rt.Int(start+i))
		}
	}
	return out.Value()
}
