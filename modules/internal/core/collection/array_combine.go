package collection

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineArrayCombine(array rt.Definer) {
	array.Def("combination(size, &block)", arrayCombination)
	array.Def("repeated_combination(size, &block)", arrayRepeatedCombination)
	array.Def("permutation(size = nil, &block)", arrayPermutation).Enumerates(permutationCount)
	array.Def("repeated_permutation(size, &block)", arrayRepeatedPermutation).Enumerates(repeatedPermutationCount)
	array.Def("product(*others, &block) -> Array", arrayProduct)
}

// newIndexes is n indexes, the first 0 and each stride more than the last.
func newIndexes(c *call, n, stride int) []int {
	c.Charge(rt.Product(n, 8))
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i * stride
	}
	return indexes
}

// yieldPicks yields the elements of self at picks, again and again while advance
// moves picks on. The block's changes to self make no difference.
func yieldPicks(c *call, self value, picks []int, advance func() bool) value {
	pool := copyOf(c, c.Array(self))
	for more := true; more; more = advance() {
		c.Step(len(picks))
		picked := c.NewArray(len(picks))
		for _, i := range picks {
			picked.Push(c, pool.At(i))
		}
		if v := c.Iterate(picked.Value()); v.IsUnwinding() {
			return v
		}
	}
	return self
}

// choose yields each k of the receiver's elements in order. With a stride of 0
// one may be chosen again, and with 1 it may not.
func choose(c *call, self value, k, stride int) value {
	n := c.Array(self).Len()
	if k < 0 || k > 0 && (k-1)*stride >= n {
		return self
	}
	picks := newIndexes(c, k, stride)
	return yieldPicks(c, self, picks, func() bool {
		i := k - 1
		for i >= 0 && picks[i] == n-1-(k-1-i)*stride {
			i--
		}
		if i < 0 {
			return false
		}
		for picks[i]++; i+1 < k; i++ {
			picks[i+1] = picks[i] + stride
		}
		return true
	})
}

func arrayCombination(c *call, self value, args arguments) value {
	return combinations(c, self, args, 1, combinationCount)
}

func arrayRepeatedCombination(c *call, self value, args arguments) value {
	return combinations(c, self, args, 0, repeatedCombinationCount)
}

// combinations checks the size even when there is no block.
func combinations(c *call, self value, args arguments, stride int, count rt.Func) value {
	k := c.Int(args[0])
	if !c.HasBlock() {
		return c.Builtins().Enumerator(c, self, c.Method().Name, args, false, count)
	}
	return choose(c, self, k, stride)
}

func permutationSize(c *call, self value, args arguments) int {
	if c.IsNil(args.At(0)) {
		return c.Array(self).Len()
	}
	return c.Int(args[0])
}

func arrayPermutation(c *call, self value, args arguments) value {
	k := permutationSize(c, self, args)
	n := c.Array(self).Len()
	if k < 0 || k > n {
		return self
	}
	// Position i takes each index that no earlier position holds, in turn. Those
	// after it are kept in rising order, and tried[i] counts the ones it has had.
	indexes, tried := newIndexes(c, n, 1), newIndexes(c, k, 0)
	return yieldPicks(c, self, indexes[:k], func() bool {
		for i := k - 1; i >= 0; i-- {
			if tried[i]++; i+tried[i] < n {
				indexes[i], indexes[i+tried[i]] = indexes[i+tried[i]], indexes[i]
				return true
			}
			greatest := indexes[i]
			copy(indexes[i:], indexes[i+1:])
			indexes[n-1], tried[i] = greatest, 0
		}
		return false
	})
}

// countUp adds one to a number whose digit i is below base(i), and reports false
// when it wraps round.
func countUp(digits []int, base func(i int) int) bool {
	for i := len(digits) - 1; i >= 0; i-- {
		if digits[i]++; digits[i] < base(i) {
			return true
		}
		digits[i] = 0
	}
	return false
}

func arrayRepeatedPermutation(c *call, self value, args arguments) value {
	k := c.Int(args[0])
	n := c.Array(self).Len()
	if k < 0 || k > 0 && n == 0 {
		return self
	}
	picks := newIndexes(c, k, 0)
	return yieldPicks(c, self, picks, func() bool { return countUp(picks, func(int) int { return n }) })
}

func arrayProduct(c *call, self value, args arguments) value {
	out, pools := c.NewArray(0), c.NewArray(1+len(args))
	pools.Push(c, self)
	for _, v := range args {
		pools.Push(c, c.Array(v).Value())
	}
	pool := func(i int) *rt.Array { return c.Array(pools.At(i)) }
	count := uint64(1)
	for i := range pools.Len() {
		over, product := bits.Mul64(count, uint64(pool(i).Len()))
		count = product
		if over != 0 {
			count = math.MaxUint64
		}
		if c.HasBlock() {
			pools.Set(c, i, copyOf(c, pool(i)).Value())
		}
	}
	if !c.HasBlock() {
		if count > math.MaxInt {
			c.Raise(rt.RangeError, "too big to product")
		}
		out.Grow(c, int(count))
	}
	picks := newIndexes(c, pools.Len(), 0)
	for more := count > 0; more; more = countUp(picks, func(i int) int { return pool(i).Len() }) {
		c.Step(len(picks))
		row := c.NewArray(len(picks))
		for i, pick := range picks {
			row.Push(c, pool(i).At(pick))
		}
		if c.HasBlock() {
			c.Yield(row.Value())
		} else {
			out.Push(c, row.Value())
		}
	}
	if c.HasBlock() {
		return self
	}
	return out.Value()
}

// ways counts the ways to pick k of n things, in order or not. It is 0 when k is
// out of range.
func ways(c *call, n, k int, ordered bool) value {
	if k < 0 || k > n {
		return rt.Int(0)
	}
	if !ordered {
		k = min(k, n-k)
	}
	count := big.NewInt(1)
	for i := range k {
		c.Step(1 + len(count.Bits()))
		count.Mul(count, big.NewInt(int64(n-i)))
		if !ordered {
			count.Quo(count, big.NewInt(int64(i+1)))
		}
	}
	return c.NewInteger(count)
}

func combinationCount(c *call, self value, args arguments) value {
	return ways(c, c.Array(self).Len(), c.Int(args[0]), false)
}

func repeatedCombinationCount(c *call, self value, args arguments) value {
	k := c.Int(args[0])
	if k == 0 {
		return rt.Int(1)
	}
	return ways(c, c.Array(self).Len()+k-1, k, false)
}

func permutationCount(c *call, self value, args arguments) value {
	return ways(c, c.Array(self).Len(), permutationSize(c, self, args), true)
}

func repeatedPermutationCount(c *call, self value, args arguments) value {
	k := c.Int(args[0])
	if k < 0 {
		return rt.Int(0)
	}
	return c.Send(rt.Int(c.Array(self).Len()), symPower, rt.Int(k))
}
