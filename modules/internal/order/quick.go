package order

import (
	"cmp"
	"math/bits"
	"slices"
)

// shortRun is the most items that quick sorts by insertion. Like the choice of
// pivot and the bounds of the two parts, it decides the order of ties.
const shortRun = 16

// quick is Hoare's quicksort by rank, around a median of three.
func (s *sorter) quick() {
	if !slices.IsSortedFunc(s.items, func(a, b item) int { return cmp.Compare(a.rank, b.rank) }) {
		s.split(s.items, 2*(bits.Len(uint(len(s.items)))-1))
	}
}

// split turns to merging after depth levels, so no input takes quadratic time.
func (s *sorter) split(items []item, depth int) {
	s.c.Step(len(items))
	switch {
	case len(items) <= shortRun:
		s.insert(items)
	case depth == 0:
		s.merge(items)
	default:
		lowEnd, highStart := partition(items)
		s.split(items[highStart:], depth-1)
		s.split(items[:lowEnd], depth-1)
	}
}

// partition leaves the low ranks before lowEnd and the high ones from highStart.
// An item that equals the pivot may be in both parts.
func partition(items []item) (lowEnd, highStart int) {
	up, down := 0, len(items)-1
	a, b := items[up].rank, items[down].rank
	pivot := min(max(items[len(items)/2].rank, min(a, b)), max(a, b))
	for up <= down {
		for items[up].rank < pivot {
			up++
		}
		for items[down].rank > pivot {
			down--
		}
		if up <= down {
			items[up], items[down] = items[down], items[up]
			up, down = up+1, down-1
		}
	}
	return up, down + 1
}
