package order

import (
	"math"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// End says which end of the order is wanted.
type End int

// The ends. Each is the sign of a comparison that favours its first operand.
const (
	Least    End = -1
	Greatest End = 1
)

// Extreme finds the first value with the least or the greatest key, as min, max,
// min_by and max_by do. End and Compare must be set.
type Extreme struct {
	End     End
	Compare Comparison
	// Value is the best so far, or nil.
	Value rt.Value

	key   rt.Value
	found bool
}

// Offer considers one more value. The caller charges the step.
func (e *Extreme) Offer(c *rt.Call, key, value rt.Value) {
	if !e.found || e.Compare(c, key, e.key) == int(e.End) {
		e.key, e.Value, e.found = key, value, true
	}
}

// Extremes finds both ends at once, as minmax and minmax_by do. It compares each
// two values with each other first, which saves a quarter of the comparisons.
type Extremes struct {
	least, greatest Extreme
	// key and value wait for a second to make a pair, if waiting is set.
	key, value rt.Value
	waiting    bool
}

// NewExtremes starts a search.
func NewExtremes(compare Comparison) Extremes {
	return Extremes{least: Extreme{End: Least, Compare: compare}, greatest: Extreme{End: Greatest, Compare: compare}}
}

// Offer considers one more value. The caller charges the step.
func (e *Extremes) Offer(c *rt.Call, key, value rt.Value) {
	if e.waiting = !e.waiting; e.waiting {
		e.key, e.value = key, value
		return
	}
	switch e.least.Compare(c, e.key, key) {
	case 0:
		key, value = e.key, e.value
	case -1:
		key, value, e.key, e.value = e.key, e.value, key, value
	}
	e.least.Offer(c, key, value)
	e.greatest.Offer(c, e.key, e.value)
}

// Values is the Array of the least and the greatest. It ends the search.
func (e *Extremes) Values(c *rt.Call) rt.Value {
	if e.waiting {
		e.least.Offer(c, e.key, e.value)
		e.greatest.Offer(c, e.key, e.value)
	}
	return c.ArrayOf(e.least.Value, e.greatest.Value)
}

// ExtremeNumber is a quick way to the least or greatest of values. It reports
// false unless they are all plain Integers, or all plain Floats other than NaN.
func ExtremeNumber(c *rt.Call, values []rt.Value, end End) (rt.Value, bool) {
	if len(values) == 0 || !c.Interp().Fast.Numbers() {
		return rt.Nil, false
	}
	c.Step(len(values))
	if best, ok := values[0].PlainInt(); ok {
		for i := 1; ok && i < len(values); i++ {
			var n int64
			n, ok = values[i].PlainInt()
			best = better(best, n, end)
		}
		return rt.Int(best), ok
	}
	best, ok := values[0].PlainFloat()
	for i := 0; ok && i < len(values); i++ {
		f, plain := values[i].PlainFloat()
		best, ok = better(best, f, end), plain && !math.IsNaN(f)
	}
	return rt.Float(best), ok
}

func better[N int64 | float64](best, n N, end End) N {
	if end == Least && n < best || end == Greatest && n > best {
		return n
	}
	return best
}

// Top finds the n values with the least or the greatest keys, as min, max, min_by
// and max_by do when given a count. It holds at most 4n at a time.
type Top struct {
	n       int
	end     End
	compare Comparison
	// pairs is each candidate's key and then its value.
	pairs *rt.Array
	// A key must beat bar, once there is one, to be a candidate.
	bar    rt.Value
	barred bool
}

// NewTop starts a search for count values, refusing a negative count.
func NewTop(c *rt.Call, count rt.Value, end End, compare Comparison) *Top {
	n := c.Int(count)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative size (%d)", n)
	}
	return &Top{n: n, end: end, compare: compare, pairs: c.NewArray(0)}
}

// Empty reports whether no value is wanted, so that none need be offered.
func (t *Top) Empty() bool { return t.n == 0 }

// Offer considers one more value. The caller charges the step.
func (t *Top) Offer(c *rt.Call, key, value rt.Value) {
	if t.n == 0 || t.barred && t.compare(c, key, t.bar) != int(t.end) {
		return
	}
	t.pairs.Append(c, key, value)
	if t.pairs.Len() == rt.Product(t.n, 2*4) {
		t.trim(c)
	}
}

// trim keeps the best n candidates, by quickselect.
func (t *Top) trim(c *rt.Call) {
	low, high := 0, t.pairs.Len()/2
	if high <= t.n {
		return
	}
	for {
		switch from, to := t.partition(c, low, high); {
		case t.n < from:
			high = from
		case t.n > to:
			low = to
		default:
			t.bar, t.barred = t.pairs.At(2*from), true
			t.pairs.Resize(c, 2*t.n)
			return
		}
	}
}

// partition arranges the candidates from low up to high around the middle one,
// and gives the bounds of those that tie with it.
func (t *Top) partition(c *rt.Call, low, high int) (from, to int) {
	pairs := t.pairs.Values()
	swap := func(i, j int) {
		a, b := (*[2]rt.Value)(pairs[2*i:]), (*[2]rt.Value)(pairs[2*j:])
		*a, *b = *b, *a
	}
	tied := high - 1 // ties gather at the end, with the pivot last
	swap((low+tied)/2, tied)
	pivot := pairs[2*tied]
	from = low
	for i := low; i < tied; {
		c.Step(1)
		switch t.compare(c, pairs[2*i], pivot) {
		case 0:
			tied--
			swap(i, tied)
		case int(t.end):
			swap(i, from)
			from, i = from+1, i+1
		default:
			i++
		}
	}
	for near, far := from, high-1; far >= tied && near < far; near, far = near+1, far-1 {
		swap(near, far)
	}
	return from, from + high - tied
}

// Values is the Array of what was found, best first. It ends the search.
func (t *Top) Values(c *rt.Call) rt.Value {
	t.trim(c)
	n := t.pairs.Len() / 2
	keys, values := c.NewArray(n), c.NewArray(n)
	for i := range n {
		keys.Push(c, t.pairs.At(2*i))
		values.Push(c, t.pairs.At(2*i+1))
	}
	s := newSorter(c, n)
	s.byComparison(keys.Values(), t.compare)
	s.arrange(values.Values())
	if t.end == Greatest {
		slices.Reverse(values.Values())
	}
	return values.Value()
}
