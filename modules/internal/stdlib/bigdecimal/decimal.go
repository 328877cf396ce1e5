package bigdecimal

import (
	"cmp"
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

// form says what sort of number a decimal is.
type form uint8

const (
	zero form = iota
	finite
	infinite
	notANumber
)

// maxExponent is where a number becomes infinite or zero. Sums of a few
// exponents still fit an int.
const maxExponent = math.MaxInt >> 3

// decimal is an immutable number. If it is finite, it is coefficient times ten
// to the power shift, and the coefficient is positive and does not end in zero.
type decimal struct {
	coefficient *big.Int
	shift       int
	digits      int // of the coefficient
	form        form
	negative    bool
}

var nan = decimal{form: notANumber}

// Trace implements rt.Traceable.
func (d *decimal) Trace(t *rt.Tracer) { t.Bytes(d.size()) }

func (d decimal) size() int {
	if d.form != finite {
		return 0
	}
	return 32 + 8*cap(d.coefficient.Bits())
}

// precision is how many significant digits a result keeps, and how the rest is
// dropped. Zero digits keeps them all.
type precision struct {
	digits int
	mode   bigmath.Rounding
}

var exact precision

func nearest(digits int) precision { return precision{digits, bigmath.HalfEven} }

// newDecimal is n times ten to the power shift.
func newDecimal(c *call, n *big.Int, shift int) decimal {
	if n.Sign() == 0 {
		return decimal{}
	}
	d := decimal{form: finite, negative: n.Sign() < 0}
	n, zeros := withoutZeros(c, bigmath.Abs(n))
	d.coefficient, d.digits = n, countDigits(c, n)
	return d.shifted(shift + zeros)
}

func fromInt(c *call, n int) decimal { return newDecimal(c, big.NewInt(int64(n)), 0) }

// withoutZeros divides by ten as often as that is exact.
func withoutZeros(c *call, n *big.Int) (rest *big.Int, zeros int) {
	if n.IsUint64() {
		small := n.Uint64()
		for ; small%10 == 0; small /= 10 {
			zeros++
		}
		if zeros > 0 {
			n = new(big.Int).SetUint64(small)
		}
		return n, zeros
	}
	// The run that is tried doubles while it divides, and then halves.
	for run, growing := 1, true; run > 0; {
		if int(n.TrailingZeroBits()) >= run {
			if q, r := bigmath.QuoRem(c, n, bigmath.Pow10(c, run)); r.Sign() == 0 {
				n, zeros = q, zeros+run
				if growing {
					run *= 2
				}
				continue
			}
		}
		run, growing = run/2, false
	}
	return n, zeros
}

func countDigits(c *call, n *big.Int) int {
	if n.BitLen() < 256 { // within one, and the power to settle it is at hand
		digits := n.BitLen() * 1233 >> 12
		if n.Cmp(bigmath.Pow10(c, digits)) >= 0 {
			digits++
		}
		return digits
	}
	const doubt = 1e-6 // far more than the error of the estimate
	estimate := bigmath.Log2(n) * (math.Ln2 / math.Ln10)
	closest := math.Round(estimate)
	if math.Abs(estimate-closest) > doubt {
		return int(estimate) + 1
	}
	if n.Cmp(bigmath.Pow10(c, int(closest))) < 0 {
		return int(closest)
	}
	return int(closest) + 1
}

// shifted is d times ten to the power n.
func (d decimal) shifted(n int) decimal {
	if d.form != finite {
		return d
	}
	d.shift += min(max(n, -3*maxExponent), 3*maxExponent)
	if d.shift > maxExponent {
		return decimal{form: infinite, negative: d.negative}
	} else if d.shift < -maxExponent {
		return decimal{negative: d.negative}
	}
	return d
}

// exponent is n where d is written as 0.xxx times ten to the power n.
func (d decimal) exponent() int { return d.digits + d.shift }

// scale counts the digits after the point, and width those on both sides of it.
func (d decimal) scale() int { return max(-d.shift, 0) }
func (d decimal) width() int { return max(d.exponent(), 0) + d.scale() }

func (d decimal) withSign(negative bool) decimal {
	d.negative = negative && d.form != notANumber
	return d
}

func (d decimal) negated() decimal { return d.withSign(!d.negative) }

func (d decimal) sign() int {
	switch {
	case d.form == zero || d.form == notANumber:
		return 0
	case d.negative:
		return -1
	}
	return 1
}

// scaledTo is d, which is finite or zero, in units of ten to the power shift.
// That must not be more than d's own.
func (d decimal) scaledTo(c *call, shift int) *big.Int {
	if d.form == zero {
		return new(big.Int)
	}
	n := d.coefficient
	if d.shift > shift {
		n = bigmath.Mul(c, n, bigmath.Pow10(c, d.shift-shift))
	}
	if d.negative {
		return bigmath.Neg(n)
	}
	return n
}

// roundAt keeps that many digits after the point.
func (d decimal) roundAt(c *call, places int, mode bigmath.Rounding) decimal {
	if d.form != finite || d.shift >= -places {
		return d
	}
	// Dropping more than every digit is all the same, however many more.
	dropped := min(-places-d.shift, d.digits+1)
	return newDecimal(c, bigmath.Quo(c, d.scaledTo(c, d.shift), bigmath.Pow10(c, dropped), mode), -places).withSign(d.negative)
}

func (d decimal) round(c *call, p precision) decimal {
	if p.digits == 0 {
		return d
	}
	return d.roundAt(c, p.digits-d.exponent(), p.mode)
}

// compare orders two numbers, neither of them NaN.
func (d decimal) compare(c *call, e decimal) int {
	if d.sign() != e.sign() || d.form == zero {
		return cmp.Compare(d.sign(), e.sign())
	}
	if size := cmp.Or(cmp.Compare(d.form, e.form), cmp.Compare(d.exponent(), e.exponent())); size != 0 || d.form == infinite {
		return size * d.sign()
	}
	shift := min(d.shift, e.shift)
	return d.scaledTo(c, shift).Cmp(e.scaledTo(c, shift))
}

func (d decimal) add(c *call, e decimal, p precision) decimal {
	if d.form < e.form || d.form == e.form && d.exponent() < e.exponent() {
		d, e = e, d
	}
	switch {
	case d.form == infinite && e.form == infinite && d.negative != e.negative:
		return nan
	case d.form == zero:
		return d.withSign(d.negative && e.negative)
	case d.form != finite || e.form == zero:
		return d.round(c, p)
	}
	// An addend far below the last digit kept matters only by being there.
	if floor := min(d.shift, d.exponent()-p.digits) - 2; p.digits > 0 && e.exponent() < floor {
		e = fromInt(c, e.sign()).shifted(floor - 1)
	}
	shift := min(d.shift, e.shift)
	return newDecimal(c, bigmath.Add(c, d.scaledTo(c, shift), e.scaledTo(c, shift)), shift).round(c, p)
}

func (d decimal) subtract(c *call, e decimal, p precision) decimal { return d.add(c, e.negated(), p) }

func (d decimal) multiply(c *call, e decimal, p precision) decimal {
	negative := d.negative != e.negative
	switch low, high := min(d.form, e.form), max(d.form, e.form); {
	case high == notANumber || high == infinite && low == zero:
		return nan
	case high == infinite:
		return decimal{form: infinite, negative: negative}
	case low == zero:
		return decimal{negative: negative}
	}
	return newDecimal(c, bigmath.Mul(c, d.coefficient, e.coefficient), d.shift+e.shift).withSign(negative).round(c, p)
}

// sticky is n times ten to the power shift, and a little more if inexact: enough
// to round it rightly at any earlier digit.
func sticky(c *call, n *big.Int, shift int, inexact bool) decimal {
	if inexact {
		n, shift = bigmath.Add(c, bigmath.Mul(c, n, big.NewInt(10)), big.NewInt(1)), shift-1
	}
	return newDecimal(c, n, shift)
}

// divide needs a precision that is not exact.
func (d decimal) divide(c *call, e decimal, p precision) decimal {
	negative := d.negative != e.negative
	switch {
	case d.form == notANumber || e.form == notANumber || d.form == e.form && d.form != finite:
		return nan
	case d.form > e.form:
		return decimal{form: infinite, negative: negative}
	case d.form < e.form:
		return decimal{negative: negative}
	}
	shift := d.shift - max(p.digits+2+e.digits-d.digits, 0)
	q, r := bigmath.QuoRem(c, d.withSign(false).scaledTo(c, shift), e.coefficient)
	return sticky(c, q, shift-e.shift, r.Sign() != 0).withSign(negative).round(c, p)
}

// quoRem divides to an integer, rounding towards zero. E is not zero.
func (d decimal) quoRem(c *call, e decimal) (quotient, remainder decimal) {
	switch {
	case d.form == notANumber || e.form == notANumber:
		return nan, nan
	case d.form == infinite:
		return d.divide(c, e, nearest(1)), nan
	case d.withSign(false).compare(c, e.withSign(false)) < 0:
		return decimal{}, d
	}
	shift := min(d.shift, e.shift)
	q, r := bigmath.QuoRem(c, d.scaledTo(c, shift), e.scaledTo(c, shift))
	return newDecimal(c, q, 0), newDecimal(c, r, shift)
}

// divMod is quoRem, but rounds down.
func (d decimal) divMod(c *call, e decimal) (quotient, modulus decimal) {
	q, r := d.quoRem(c, e)
	if r.sign()*e.sign() < 0 {
		return q.add(c, fromInt(c, -1), exact), r.add(c, e, exact)
	}
	return q, r
}

// sqrt is the root of a number that is not negative, to a precision that is not exact.
func (d decimal) sqrt(c *call, p precision) decimal {
	if d.form != finite {
		return d
	}
	shift := (d.shift - max(2*p.digits+4-d.digits, 0)) &^ 1
	n := d.scaledTo(c, shift)
	root := bigmath.Sqrt(c, n)
	return sticky(c, root, shift/2, bigmath.Mul(c, root, root).Cmp(n) != 0).round(c, p)
}
