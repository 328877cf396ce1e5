package clock

import (
	"cmp"
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

const (
	billion = 1_000_000_000
	// maxSeconds is a little past timefmt.MaxYear.
	maxSeconds = timefmt.MaxYear * 366 * 86400
	// maxDigits and maxFractionBits bound the precision of a fraction of a
	// second, since arithmetic on it cannot be interrupted. Every Float fits.
	maxDigits       = 2000
	maxFractionBits = 1 << 13
)

var symToR, symToInt = rt.Intern("to_r"), rt.Intern("to_int")

// A span is an exact number of seconds. Only sec can be negative.
type span struct {
	sec int64
	// rest is the fraction of a nanosecond, or nil for none. It never changes.
	rest *big.Rat
	nsec int32
}

func raiseOutOfRange(c *call) {
	c.Raise(rt.RangeError, "time out of range: a year must be within %d of zero", timefmt.MaxYear)
}

// Exact converts a number to a fraction without rounding. The caller may change the result.
func Exact(c *call, v value) *big.Rat {
	if c.IsInteger(v) {
		return boundedRat(c, c.Big(v), big.NewInt(1))
	}
	if num, den, ok := numeric.AsRational(c, v); ok {
		return boundedRat(c, c.Big(num), c.Big(den))
	}
	if kind := c.Kind(v); kind != rt.KindString && kind != rt.KindNil && c.RespondTo(v, symToInt, false) {
		r, ok := c.TrySend(v, symToR)
		if !ok {
			r = c.Integer(v)
		}
		if _, _, ok := numeric.AsRational(c, r); ok || c.IsInteger(r) {
			return Exact(c, r)
		}
	}
	c.Raise(rt.TypeError, "can't convert %s into an exact number", c.ClassOf(v))
	return nil
}

func boundedRat(c *call, num, den *big.Int) *big.Rat {
	if max(num.BitLen(), den.BitLen()) > maxFractionBits {
		c.Raise(rt.RangeError, "number too large or too precise for a time: round it first")
	}
	return new(big.Rat).SetFrac(num, den)
}

func spanOf(c *call, v value) span {
	switch c.Kind(v) {
	case rt.KindInt:
		return wholeSeconds(c, int64(c.Int(v)))
	case rt.KindFloat:
		// A multiple of 1/512 is a whole number of nanoseconds.
		if n := c.Float(v) * 512; n == math.Trunc(n) && math.Abs(n) < 1<<53 {
			return span{sec: int64(n) >> 9, nsec: int32(int64(n)&511) * (billion / 512)}
		}
	}
	return spanOfRat(c, Exact(c, v))
}

// spanIn is v counted in units of which a second has perSecond, a factor of a billion.
func spanIn(c *call, v value, perSecond int) span {
	if c.Kind(v) == rt.KindInt {
		if n := c.Int(v); n >= 0 && n < perSecond {
			return span{nsec: int32(n * (billion / perSecond))}
		}
	}
	r := Exact(c, v)
	return spanOfRat(c, r.Mul(r, big.NewRat(1, int64(perSecond))))
}

func wholeSeconds(c *call, n int64) span {
	if n > maxSeconds || n < -maxSeconds {
		raiseOutOfRange(c)
	}
	return span{sec: n}
}

func spanOfRat(c *call, r *big.Rat) span {
	sec, left := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	if !sec.IsInt64() {
		raiseOutOfRange(c)
	}
	s := wholeSeconds(c, sec.Int64())
	nsec, left := sec.DivMod(left.Mul(left, big.NewInt(billion)), r.Denom(), new(big.Int))
	s.nsec = int32(nsec.Int64())
	if left.Sign() != 0 {
		c.Charge(r.Denom().BitLen() / 4)
		s.rest = boundedRat(c, left, r.Denom())
	}
	return s
}

func (s span) isWhole() bool { return s.nsec == 0 && s.rest == nil }

// fraction is the part below a second. The caller may change it.
func (s span) fraction() *big.Rat {
	r := big.NewRat(int64(s.nsec), billion)
	if s.rest != nil {
		r.Add(r, new(big.Rat).Mul(s.rest, big.NewRat(1, billion)))
	}
	return r
}

func (s span) rat() *big.Rat {
	r := s.fraction()
	return r.Add(r, new(big.Rat).SetInt64(s.sec))
}

func (s span) float() float64 {
	// Ruby rounds the count of nanoseconds before it divides.
	if s.rest == nil && s.sec > -1<<33 && s.sec < 1<<33 {
		return float64(s.sec*billion+int64(s.nsec)) / billion
	}
	f, _ := s.rat().Float64()
	return f
}

func (s span) add(c *call, t span) span {
	if s.rest != nil && t.rest != nil {
		return spanOfRat(c, new(big.Rat).Add(s.rat(), t.rat()))
	}
	nsec := s.nsec + t.nsec
	sum := wholeSeconds(c, s.sec+t.sec+int64(nsec/billion))
	sum.nsec, sum.rest = nsec%billion, cmp.Or(s.rest, t.rest)
	return sum
}

func (s span) negate() span {
	switch {
	case s.rest != nil:
		return span{sec: -s.sec - 1, nsec: billion - 1 - s.nsec, rest: new(big.Rat).Sub(big.NewRat(1, 1), s.rest)}
	case s.nsec != 0:
		return span{sec: -s.sec - 1, nsec: billion - s.nsec}
	}
	return span{sec: -s.sec}
}

func (s span) compare(t span) int {
	if order := cmp.Or(cmp.Compare(s.sec, t.sec), cmp.Compare(s.nsec, t.nsec)); order != 0 || s.rest == t.rest {
		return order
	}
	return s.fraction().Cmp(t.fraction())
}

func powerOfTen(c *call, digits int) *big.Int {
	if digits > maxDigits {
		c.Raise(rt.RangeError, "a time has at most %d decimal places", maxDigits)
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
}

// scaled is r times scale, rounded down.
func scaled(r *big.Rat, scale *big.Int) *big.Int {
	n := new(big.Int).Mul(r.Num(), scale)
	return n.Div(n, r.Denom())
}
