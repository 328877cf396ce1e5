package floatmath

import "math"

// The C libraries do not round these three to the nearest, but build them from
// the exponential by the textbook identities. Doing the same agrees with them
// more often than being exact would.

// farAngle is where e to the power -x no longer counts beside e to the power x.
const farAngle = 22

// halfExp is half of e to the power x, which may be finite when the whole is not.
func halfExp(x float64) float64 {
	if e := Exp(x); !math.IsInf(e, 0) {
		return e / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size >= farAngle {
		return math.Copysign(halfExp(size), x)
	}
	t := math.Expm1(size)
	if size < 1 {
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	}
	return math.Copysign((t+t/(t+1))/2, x)
}

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x >= farAngle:
		return halfExp(x)
	case x < math.Ln2/2:
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	}
	e := Exp(x)
	return e/2 + 0.5/e
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	if math.Abs(x) >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*math.Abs(x))+2), x)
	}
	t := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(t/(t+2), x)
}

// Gamma is the gamma function. It is a product, and so all but exact, at the
// integers and halfway between them.
func Gamma(x float64) float64 {
	const largest = 170 // past which the product would leave a pair's range
	if x <= 0 || x > largest || 2*x != math.Floor(2*x) {
		return math.Gamma(x)
	}
	z := single(1)
	if x != math.Floor(x) {
		z = pair{pi0, pi1}.sqrt()
	}
	for x--; x > 0; x-- {
		z = z.mul(single(x))
	}
	return z.hi
}
