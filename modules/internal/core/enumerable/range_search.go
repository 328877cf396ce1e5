package enumerable

import (
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// search is one run of Range#bsearch. It works on Integers; a Float stands as its
// place among all the floats.
type search struct {
	floats bool
	// found is the last element for which the block said true, or gave zero if
	// exact is set.
	found value
	exact bool
}

func rangeSearch(c *call, self value, _ arguments) value {
	r := c.Range(self)
	s := search{floats: c.Kind(r.Begin) == rt.KindFloat || c.Kind(r.End) == rt.KindFloat}
	beginless, endless := c.IsNil(r.Begin), c.IsNil(r.End)
	if !s.floats && (beginless && endless || !beginless && !c.IsInteger(r.Begin) || !endless && !c.IsInteger(r.End)) {
		c.Raise(rt.TypeError, "can't do binary search for %s", c.ClassOf(r.Begin))
	}
	if !c.HasBlock() {
		return blockless(c, self, nil, nil)
	}
	var low, high *big.Int
	switch {
	case s.floats:
		low, high = floatPlace(c, r.Begin, -1), floatPlace(c, r.End, 1)
	case endless:
		low, high = s.gallop(c, c.Big(r.Begin), 1)
	case beginless:
		high, low = s.gallop(c, c.Big(r.End), -1)
	default:
		low, high = c.Big(r.Begin), c.Big(r.End)
	}
	if r.Exclusive && (s.floats || !endless && (!beginless || high.Cmp(c.Big(r.End)) == 0)) {
		high = offset(high, -1)
	}
	for !s.exact && low.Cmp(high) <= 0 {
		middle := new(big.Int).Add(low, high)
		if low.Sign() <= 0 && high.Cmp(big.NewInt(-1)) >= 0 && low.IsInt64() && high.IsInt64() {
			middle.Quo(middle, big.NewInt(2)) // across zero, CRuby rounds towards it
		} else {
			middle.Rsh(middle, 1)
		}
		if s.liesBelow(c, middle) {
			high = offset(middle, -1)
		} else {
			low = offset(middle, 1)
		}
	}
	return s.found
}

func offset(n *big.Int, by int64) *big.Int { return new(big.Int).Add(n, big.NewInt(by)) }

// floatPlace orders the end of a range among the floats. A missing end is the
// infinity of the given sign.
func floatPlace(c *call, end value, sign int) *big.Int {
	f := math.Inf(sign)
	if !c.IsNil(end) {
		f = c.Float(end)
	}
	place := big.NewInt(int64(math.Float64bits(math.Abs(f))))
	if f < 0 {
		place.Neg(place)
	}
	return place
}

// gallop takes ever longer strides from start. It returns the ends of the one that
// passed what is sought.
func (s *search) gallop(c *call, start *big.Int, direction int64) (from, to *big.Int) {
	for distance := big.NewInt(direction); ; distance.Lsh(distance, 1) {
		c.Step(len(distance.Bits()))
		at := new(big.Int).Add(start, distance)
		if s.liesBelow(c, at) == (direction > 0) || s.exact {
			return start, at
		}
		start = at
	}
}

// liesBelow asks the block whether what is sought is no further than at.
func (s *search) liesBelow(c *call, at *big.Int) bool {
	v := c.NewInteger(at)
	if s.floats {
		place := at.Int64()
		v = rt.Float(math.Copysign(math.Float64frombits(uint64(max(place, -place))), float64(place)))
	}
	switch answer := c.Yield(v); {
	case !c.Truthy(answer):
		return false
	case c.Kind(answer) == rt.KindTrue:
		s.found = v
		return true
	case isNumeric(c, answer):
		side := c.Compare(answer, rt.Int(0))
		if side == 0 {
			s.found, s.exact = v, true
		}
		return side < 0
	default:
		c.Raise(rt.TypeError, "wrong argument type %s (must be numeric, true, false or nil)", c.ClassOf(answer))
		return false
	}
}
