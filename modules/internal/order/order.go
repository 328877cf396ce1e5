// Package order sorts values and finds the least and greatest of them, under the
// step and memory meters.
//
// Ruby leaves the order of ties open, but scripts come to depend on it, so it is
// the one CRuby gives on Linux. That is a stable order, except from sort_by with
// numbers for keys, and from min, max, min_by and max_by with a count.
//
// The slices given here must be out of the script's reach, because comparing may
// run its code. Whatever that code answers or raises, they keep their elements.
package order

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Comparison gives the sign of a <=> b.
type Comparison func(c *rt.Call, a, b rt.Value) int

// Natural compares by <=>.
func Natural(c *rt.Call, a, b rt.Value) int { return c.Compare(a, b) }

// ByBlock compares by the call's block.
func ByBlock(c *rt.Call, a, b rt.Value) int { return c.Sign(c.YieldAll(a, b), a, b) }

// Given is [ByBlock] if the call has a block, and otherwise [Natural].
func Given(c *rt.Call) Comparison {
	if c.HasBlock() {
		return ByBlock
	}
	return Natural
}

// Sort is sort!: by the call's block if it has one, and otherwise by <=>.
func Sort(c *rt.Call, values []rt.Value) {
	if c.HasBlock() {
		SortWith(c, values, ByBlock)
	} else {
		SortNatural(c, values)
	}
}

// SortNatural sorts by <=>, whether or not the call has a block.
func SortNatural(c *rt.Call, values []rt.Value) {
	if len(values) > 1 && !sortFewIntegers(c, values) {
		s := newSorter(c, len(values))
		s.byKeys(values, false)
		s.arrange(values)
	}
}

// sortFewIntegers sorts a short list of plain Integers without allocating, or
// reports that values is not one.
func sortFewIntegers(c *rt.Call, values []rt.Value) bool {
	var room [64]int64
	if len(values) > len(room) || !c.Interp().Fast.Numbers() {
		return false
	}
	numbers := room[:len(values)]
	for i, v := range values {
		var ok bool
		if numbers[i], ok = v.PlainInt(); !ok {
			return false
		}
	}
	c.Step(len(values))
	slices.Sort(numbers)
	for i, n := range numbers {
		values[i] = rt.Int(n)
	}
	return true
}

// SortWith sorts by compare.
func SortWith(c *rt.Call, values []rt.Value, compare Comparison) {
	if len(values) > 1 {
		s := newSorter(c, len(values))
		s.byComparison(values, compare)
		s.arrange(values)
	}
}

// SortByKeys is sort_by!, where keys[i] is what the block gave for values[i].
func SortByKeys(c *rt.Call, values, keys []rt.Value) {
	if len(values) > 1 {
		s := newSorter(c, len(values))
		s.byKeys(keys[:len(values)], true)
		s.arrange(values)
	}
}

// item stands for the value at one position. Items are ordered by rank, and then
// by the sorter's tie. They hold no pointers, so moving them needs no barriers.
type item struct {
	rank int64
	at   int
}

const itemSize = 16

type sorter struct {
	c            *rt.Call
	items, spare []item
	// tie compares the values at two positions whose ranks are equal.
	tie func(i, j int) int
	// run is the longest stretch that is sorted by insertion. It is 1 when the
	// script can see which comparisons are made.
	run int
}

func newSorter(c *rt.Call, n int) sorter {
	c.Charge(rt.Product(2*n, itemSize))
	all := make([]item, 2*n)
	for i := range n {
		all[i].at = i
	}
	return sorter{c: c, items: all[:n], spare: all[n:], run: 8}
}

func (s *sorter) byComparison(keys []rt.Value, compare Comparison) {
	c := s.c
	s.run, s.tie = 1, func(i, j int) int { return compare(c, keys[i], keys[j]) }
	s.merge(s.items)
}

// byKeys sorts by <=>, which it need not call when the keys are all alike.
func (s *sorter) byKeys(keys []rt.Value, unstable bool) {
	columns := readColumns(s.c, keys)
	if columns == nil {
		s.byComparison(keys, Natural)
		return
	}
	for i, rank := range columns[0].ranks {
		s.items[i].rank = rank
	}
	numbers := len(columns) == 1 && columns[0].texts == nil
	switch {
	case numbers && unstable && s.c.Kind(keys[0]) != rt.KindArray:
		s.quick()
	case numbers && len(keys) >= radixFrom:
		s.radix()
	case numbers:
		s.merge(s.items)
	default:
		s.tie = columns.compare
		s.merge(s.items)
	}
}

// arrange puts values in the order of the items.
func (s *sorter) arrange(values []rt.Value) {
	s.c.Charge(len(values) * itemSize)
	old := slices.Clone(values)
	for i, it := range s.items {
		values[i] = old[it.at]
	}
}
