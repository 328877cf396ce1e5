package order

import "math/bits"

// merge is a top-down merge sort, which compares the pairs that glibc's does.
func (s *sorter) merge(items []item) {
	if len(items) <= s.run {
		s.insert(items)
		return
	}
	half := len(items) / 2
	s.merge(items[:half])
	s.merge(items[half:])
	left := s.spare[:copy(s.spare, items[:half])]
	l, r, out := 0, half, 0
	for ; l < len(left) && r < len(items); out++ {
		s.c.Step(1)
		if s.after(left[l], items[r]) {
			items[out] = items[r]
			r++
		} else {
			items[out] = left[l]
			l++
		}
	}
	copy(items[out:], left[l:])
}

func (s *sorter) after(a, b item) bool {
	if a.rank != b.rank || s.tie == nil {
		return a.rank > b.rank
	}
	return s.tie(a.at, b.at) > 0
}

func (s *sorter) insert(items []item) {
	for i := 1; i < len(items); i++ {
		it, j := items[i], i
		for ; j > 0 && s.after(items[j-1], it); j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}

const (
	// radixFrom is the length from which counting beats comparing.
	radixFrom = 256
	digitBits = 11
)

// radix sorts by rank alone, one digit at a time from the least.
func (s *sorter) radix() {
	least, most := s.items[0].rank, s.items[0].rank
	for _, it := range s.items {
		least, most = min(least, it.rank), max(most, it.rank)
	}
	for shift := 0; shift < bits.Len64(uint64(most-least)); shift += digitBits {
		s.c.Step(len(s.items))
		var starts [1 << digitBits]int
		digit := func(it item) uint64 { return uint64(it.rank-least) >> shift % (1 << digitBits) }
		for _, it := range s.items {
			starts[digit(it)]++
		}
		next := 0
		for d, count := range starts {
			starts[d], next = next, next+count
		}
		for _, it := range s.items {
			d := digit(it)
			s.spare[starts[d]] = it
			starts[d]++
		}
		s.items, s.spare = s.spare, s.items
	}
}
