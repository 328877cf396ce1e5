package floatmath

import (
	"math"
	"sync"
)

const (
	// turnSteps is how many entries the table has for a full turn.
	turnSteps = 256
	// Pi is these three floats added up.
	pi0 = 0x1.921fb54442d18p+1
	pi1 = 0x1.1a62633145c07p-53
	pi2 = math.Pi - pi0 - pi1
	// maxAngle is where three floats of pi stop being enough to find the remainder.
	maxAngle = 0x1p40
	// minAngle is where the sine and tangent stop differing from the angle.
	minAngle = 0x1p-27
)

// sines holds the sine of i/turnSteps of a turn.
var sines = sync.OnceValue(func() *[turnSteps]pair {
	var table [turnSteps]pair
	for i := 1; i <= turnSteps/4; i++ {
		term := pair{pi0, pi1}.mul(single(2 * float64(i) / turnSteps))
		factor := term.mul(term).neg()
		var s pair
		for n := 2.0; math.Abs(term.hi) > 0x1p-100; n += 2 {
			s, term = s.add(term), term.mul(factor).div(single(n*(n+1)))
		}
		table[i], table[turnSteps/2-i], table[turnSteps/2+i], table[turnSteps-i] = s, s, s.neg(), s.neg()
	}
	return &table
})

// angle is a number of the table's steps, and a remainder of under half a step.
type angle struct {
	steps int
	rest  pair
}

func newAngle(x float64) angle {
	const step = 2.0 / turnSteps
	n := math.RoundToEven(x * (1 / (step * math.Pi)))
	second := product(n, -step*pi1)
	rest := sum(math.FMA(n, -step*pi0, x), second.hi)
	return angle{int(int64(n) % turnSteps), sum(rest.hi, rest.lo+(second.lo-n*(step*pi2)))}
}

func (a angle) sin() pair {
	table := sines()
	s, c := table[a.steps&(turnSteps-1)], table[(a.steps+turnSteps/4)&(turnSteps-1)]
	x := a.rest.hi
	q := x * x
	cosine := q * (-1./2 + q*(1./24+q*(-1./720+q/40320))) // less one
	sine := x*q*(-1./6+q*(1./120-q/5040)) + a.rest.lo     // less x
	p := product(c.hi, x)
	z := sum(s.hi, p.hi)
	return orderedSum(z.hi, z.lo+(p.lo+s.lo+c.lo*x+c.hi*sine+s.hi*cosine))
}

func (a angle) cos() pair { return angle{a.steps + turnSteps/4, a.rest}.sin() }

func reducible(x float64) bool { return math.Abs(x) > minAngle && math.Abs(x) < maxAngle }

// Sin is the sine.
func Sin(x float64) float64 {
	if !reducible(x) {
		return math.Sin(x)
	}
	return newAngle(x).sin().hi
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if !reducible(x) {
		return math.Cos(x)
	}
	return newAngle(x).cos().hi
}

// Tan is the tangent.
func Tan(x float64) float64 {
	if !reducible(x) {
		return math.Tan(x)
	}
	a := newAngle(x)
	return a.sin().div(a.cos()).hi
}

// direction corrects an estimate of the angle of (x, y) by one step of Newton's.
func direction(estimate float64, y, x pair) float64 {
	if !ordinary(x.hi) || !ordinary(y.hi) || !ordinary(estimate) {
		return estimate
	}
	a := newAngle(estimate)
	sin, cos := a.sin(), a.cos()
	return estimate + y.mul(cos).add(x.mul(sin).neg()).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// Atan2 is the angle of the vector (x, y).
func Atan2(y, x float64) float64 { return direction(math.Atan2(y, x), single(y), single(x)) }

// Atan is the inverse tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg completes a right triangle that has a leg x and a hypotenuse of one.
func otherLeg(x float64) pair { return sum(1, x).mul(sum(1, -x)).sqrt() }

// Asin is the inverse sine.
func Asin(x float64) float64 {
	leg := otherLeg(x)
	return direction(math.Atan2(x, leg.hi), single(x), leg)
}

// Acos is the inverse cosine.
func Acos(x float64) float64 {
	leg := otherLeg(x)
	return direction(math.Atan2(leg.hi, x), leg, single(x))
}
