// Package floatmath has the elementary functions, rounded to the nearest float
// in all but the rarest cases.
//
// Go's own are often a unit or more off in the last place, which shows when a
// script prints 1.05 ** 10, while those of the C libraries under CRuby are
// almost always nearest. These work in about 70 bits and round once.
package floatmath

import "math"

// pair is the number hi + lo, where lo is below the last place of hi.
type pair struct{ hi, lo float64 }

func single(x float64) pair { return pair{hi: x} }

// sum is a + b exactly.
func sum(a, b float64) pair {
	s := a + b
	v := s - a
	return pair{s, (a - (s - v)) + (b - v)}
}

// orderedSum is sum for an a that is zero, or at least as large as b.
func orderedSum(a, b float64) pair {
	s := a + b
	return pair{s, b - (s - a)}
}

// product is a * b exactly. The conversion stops the compiler from fusing it
// with a later addition.
func product(a, b float64) pair {
	p := float64(a * b)
	return pair{p, math.FMA(a, b, -p)}
}

func (a pair) neg() pair { return pair{-a.hi, -a.lo} }

func (a pair) add(b pair) pair {
	s := sum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a pair) mul(b pair) pair {
	p := product(a.hi, b.hi)
	return orderedSum(p.hi, p.lo+(a.hi*b.lo+a.lo*b.hi))
}

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	return orderedSum(q, a.add(b.mul(single(-q))).hi/b.hi)
}

func (a pair) sqrt() pair {
	r := math.Sqrt(a.hi)
	if r == 0 {
		return pair{}
	}
	return orderedSum(r, a.add(product(r, -r)).hi/(2*r))
}

// ordinary reports whether x is far enough from zero and infinity for a pair to
// hold its square.
func ordinary(x float64) bool {
	x = math.Abs(x)
	return x > 0x1p-450 && x < 0x1p450
}

// Hypot is the length of the vector (x, y).
func Hypot(x, y float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Hypot(x, y)
	}
	return product(x, x).add(product(y, y)).sqrt().hi
}
