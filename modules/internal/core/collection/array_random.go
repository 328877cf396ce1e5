package collection

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

func defineArrayRandom(array rt.Definer) {
	array.Def("shuffle(random: Random) -> Array", arrayShuffle)
	array.Def("shuffle!(random: Random) -> Array", inPlace(arrayShuffle))
	array.Def("sample(n = nil, random: Random)", arraySample)
}

// draw is a number below n from the call's generator. Seeded results equal
// CRuby's only if the draws are the same ones, in the same order.
func draw(c *call, n int) int {
	c.Step(1)
	random, given := c.Keyword("random")
	if given && n > 1 && c.IsNil(random) {
		c.SendPublic(random, rt.Intern("rand"), rt.Int(n))
	}
	return numeric.Limited(c, random, n)
}

func arrayShuffle(c *call, self value, _ arguments) value {
	out := copyOf(c, c.Array(self))
	values := out.Values()
	for i := len(values) - 1; i > 0; i-- {
		j := draw(c, i+1)
		values[i], values[j] = values[j], values[i]
	}
	return out.Value()
}

// smallSample is the most elements that are picked by rank among those left.
const smallSample = 10

func arraySample(c *call, self value, args arguments) value {
	a := c.Array(self)
	if len(args) == 0 {
		return a.At(draw(c, a.Len()))
	}
	n := c.Int(args[0])
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative sample number")
	}
	if n = min(n, a.Len()); n <= smallSample {
		return sampleByRank(c, a, n)
	}
	return sampleBySwapping(c, a, n)
}

func sampleByRank(c *call, a *rt.Array, n int) value {
	out, length := c.NewArray(n), a.Len()
	taken := make([]int, 0, smallSample) // in rising order
	for i := range n {
		pick, before := draw(c, length-i), 0
		for ; before < i && taken[before] <= pick; before++ {
			pick++
		}
		taken = slices.Insert(taken, before, pick)
		out.Push(c, a.At(pick))
	}
	return out.Value()
}

// swapCost is the memory that remembering one swap takes.
const swapCost = 40

// sampleBySwapping is the first n rounds of a shuffle. It notes the swaps rather
// than copy a, so its cost follows n.
func sampleBySwapping(c *call, a *rt.Array, n int) value {
	out, length := c.NewArray(n), a.Len()
	c.Charge(rt.Product(n, swapCost))
	moved := make(map[int]int, n) // how far the element now at a position has come
	for i := range n {
		j := i + draw(c, length-i)
		out.Push(c, a.At(j-moved[j]))
		moved[j] = j - (i - moved[i])
	}
	return out.Value()
}
