package rt

// series is what a native has still to yield. The machine takes the next value
// from it when the block ends, which saves going back to the native each time.
type series struct {
	// The values are array's elements from next on or, without one, count integers
	// that start at next.
	array      *Array
	next, step int
	count      uint
	// answers, if not nil, gathers what the block gives.
	answers *Array
}

func (s *series) more() bool {
	if s.array != nil {
		return s.next < len(s.array.elems)
	}
	return s.count > 0
}

func (s *series) take() Value {
	i := s.next
	s.next += s.step
	if s.array != nil {
		return s.array.elems[i]
	}
	s.count--
	return Int(i)
}

// IterateArray is Iterate for each element of a, which the block may resize. It
// adds the block's answers to answers unless that is nil. It gives result, or
// [Unwinding].
func (c *Call) IterateArray(a, answers *Array, result Value) Value {
	c.series = series{array: a, step: 1, answers: answers}
	return c.iterateSeries(result)
}

// IterateInts is IterateArray for count integers, from first on.
func (c *Call) IterateInts(first, step int, count uint, result Value) Value {
	c.series = series{next: first, step: step, count: count}
	return c.iterateSeries(result)
}

func (c *Call) iterateSeries(result Value) Value {
	flags := FrameEntry
	if c.in.Call == c {
		flags |= FrameRepeats
	}
	for s := &c.series; s.more(); {
		answer := c.iterate(s.take(), flags)
		if answer.IsUnwinding() {
			return answer
		}
		if s.answers != nil {
			s.answers.Push(c, answer)
		}
	}
	return result
}

// RawHasPlainNext reports whether there is a next value, and the call has no label to put on it.
func (c *Call) RawHasPlainNext() bool { return c.total == 0 && c.series.more() }

// RawAccept takes the answer of a block, unless the native must make room for it.
func (c *Call) RawAccept(answer Value) bool {
	return c.series.answers == nil || c.series.answers.RawTryPush(answer)
}

// RawNext takes the next value, once RawHasPlainNext has passed.
func (c *Call) RawNext() Value { return c.series.take() }

// RawRepeat takes the answer of a block whose frame has FrameRepeats, and gives
// the block's next argument. It reports false, having done nothing, if there is
// none or the native has more to do than that.
func (c *Call) RawRepeat(answer Value) (Value, bool) {
	s := &c.series
	if !s.more() || c.total != 0 && (c.hasMutated || c.total != c.in.Covered) || !c.RawAccept(answer) {
		return Value{}, false
	}
	return c.Labelled(s.take()), true
}
