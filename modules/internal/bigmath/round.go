package bigmath

import (
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Rounding says which neighbour an inexact result becomes.
type Rounding uint8

// The roundings, numbered as BigDecimal's constants are. Up and down are away
// from zero and towards it.
const (
	Up Rounding = iota + 1
	Down
	HalfUp
	HalfDown
	Ceiling
	Floor
	HalfEven
)

// Away reports whether an inexact result rounds away from zero. Half compares
// the part that is dropped with one half, and odd is about the part that stays.
func (mode Rounding) Away(negative, odd bool, half int) bool {
	switch mode {
	case Up:
		return true
	case Down:
		return false
	case Ceiling:
		return !negative
	case Floor:
		return negative
	}
	return half > 0 || half == 0 && (mode == HalfUp || mode == HalfEven && odd)
}

// Quo is x divided by y, which is positive, rounded to an integer.
func Quo(c *rt.Call, x, y *big.Int, mode Rounding) *big.Int {
	q, r := QuoRem(c, x, y)
	if r.Sign() != 0 && mode.Away(x.Sign() < 0, q.Bit(0) == 1, r.Lsh(r, 1).CmpAbs(y)) {
		q.Add(q, big.NewInt(int64(x.Sign())))
	}
	return q
}

// Ratio is the float nearest to x divided by y, which is not zero.
func Ratio(c *rt.Call, x, y *big.Int) float64 {
	const kept = 66 // bits of the quotient: a float's, and enough more to round once
	sign := float64(y.Sign())
	if x.Sign() < 0 {
		sign = -sign
	}
	exponent := x.BitLen() - y.BitLen()
	switch {
	case x.Sign() == 0 || exponent < -1100:
		return math.Copysign(0, sign)
	case exponent > 1100:
		return math.Inf(int(sign))
	case exponent < kept:
		x = Lsh(c, x, kept-exponent)
	default:
		y = Lsh(c, y, exponent-kept)
	}
	q, r := QuoRem(c, Abs(x), Abs(y))
	if r.Sign() != 0 {
		q.SetBit(q, 0, 1)
	}
	f := new(big.Float).SetInt(q)
	result, _ := f.SetMantExp(f, exponent-kept).Float64()
	return sign * result
}
