// Package enumerable is Enumerable, Range, and Enumerator with its subclasses.
//
// Every method reaches its elements through walk, which reads plain arrays,
// hashes and integer ranges directly and calls each on anything else.
package enumerable

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stepping"
)

type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

var (
	symCall          = rt.Intern("call")
	symEach          = rt.Intern("each")
	symEachWithIndex = rt.Intern("each_with_index")
	symInspect       = rt.Intern("inspect")
	symMinus         = rt.Intern("-")
	symPlus          = rt.Intern("+")
	symRewind        = rt.Intern("rewind")
	symSize          = rt.Intern("size")
	symTimes         = rt.Intern("*")
	symDiv           = rt.Intern("div")
)

// Define declares the classes of this package.
func Define(b *rt.Builder) {
	stepping.NewArithmeticSequence = newSequence

	module := b.Class(rt.EnumerableModule)
	defineIteration(module)
	defineCollecting(module)
	defineSearching(module)
	defineFolding(module)
	defineOrdering(module)
	defineChunking(module)
	defineRange(b.Class(rt.RangeClass))
	defineEnumerator(b)
	defineGenerators(b)
	defineChain(b)
	defineProduct(b)
	defineSequence(b)
	defineLazy(b)
}

func infinity() value { return rt.Float(math.Inf(1)) }

func isInfinite(c *call, v value) bool {
	return c.Kind(v) == rt.KindFloat && math.IsInf(c.Float(v), 0)
}

func isNumeric(c *call, v value) bool { return c.Kind(v) == rt.KindInt || c.IsA(v, rt.NumericClass) }

// successor is n + 1 for an Integer of any size.
func successor(c *call, n value) value {
	if i, ok := n.PlainInt(); ok && i < math.MaxInt64 {
		return rt.Int(i + 1)
	}
	return c.Send(n, symPlus, rt.Int(1))
}

// sizeOf is the size of an enumerator that yields once for each element of self.
func sizeOf(c *call, self value, _ arguments) value {
	size, _ := c.TrySend(self, symSize)
	return size
}

// count converts the argument of take or drop, which verb names.
func count(c *call, v value, verb string) int {
	n := c.Int(v)
	if n < 0 {
		c.Raise(rt.ArgumentError, "attempt to %s negative size", verb)
	}
	return n
}
