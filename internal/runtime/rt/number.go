package rt

import (
	"math"
	"math/big"
	"math/bits"
)

// Big is an Integer that does not fit 64 bits. It is immutable.
type Big struct {
	Header
	n *big.Int
}

func bigSize(n *big.Int) int { return 64 + 8*cap(n.Bits()) }

// NewInteger makes an Integer of n, which must not change afterwards.
func (c *Call) NewInteger(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	c.in.charge(bigSize(n))
	b := &Big{Header{class: IntegerClass, kind: KindBig, flags: flagFrozen}, n}
	return b.Value()
}

// Product multiplies two sizes, giving a number past every limit on overflow.
func Product(a, b int) int {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if hi != 0 || lo > tooBig {
		return tooBig
	}
	return int(lo)
}

// Sum adds two sizes, giving a number past every limit on overflow.
func Sum(a, b int) int { return min(min(a, tooBig)+min(b, tooBig), tooBig) }

const tooBig = math.MaxInt >> 2

// Range is a Ruby range. It is immutable.
type Range struct {
	Header
	Begin, End Value
	Exclusive  bool
}

const rangeSize = 64

// NewRange makes a range, refusing ends that do not compare.
func (c *Call) NewRange(begin, end Value, exclusive bool) Value {
	b, e := begin.RawKind(), end.RawKind()
	// Two integers always compare, so their labels stay on the ends alone.
	if (b != KindInt || e != KindInt) && !c.IsNil(begin) && !c.IsNil(end) {
		if order, ok := c.TrySend(begin, symCompare, end); !ok || c.IsNil(order) {
			c.Raise(ArgumentError, "bad value for range")
		}
	}
	c.in.charge(rangeSize)
	r := &Range{Header{class: RangeClass, kind: KindRange, flags: flagFrozen}, begin, end, exclusive}
	return r.Value()
}
