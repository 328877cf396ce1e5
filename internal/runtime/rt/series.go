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
	// kind says what else becomes of the block's answer, and what else the block is given.
	kind seriesKind
	// last is the latest element of a series that filters, or else the block's other argument.
	last Value
	kept *Array
}

type seriesKind uint8

const (
	seriesSingle  seriesKind = iota // block(value)
	seriesSelect                    // the same, keeping the values that get a truthy answer
	seriesReject                    // or a falsy one
	seriesFold                      // block(last answer, value)
	seriesIndexed                   // block(value, its index)
	seriesWith                      // block(value, last)
)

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

// repeating returns the flags for the frame of the call's block.
func (c *Call) repeating() FrameFlags {
	if c.in.Call == c {
		return FrameEntry | FrameRepeats
	}
	return FrameEntry
}

// FilterArray adds to kept each element of a for which the truth of the block's answer
// is wanted. It gives kept, or [Unwinding].
func (c *Call) FilterArray(a, kept *Array, wanted bool) Value {
	c.series = series{array: a, step: 1, kept: kept, kind: seriesReject}
	s := &c.series
	if wanted {
		s.kind = seriesSelect
	}
	for flags := c.repeating(); s.more(); {
		s.last = s.take()
		answer := c.iterate(s.last, flags)
		if answer.IsUnwinding() {
			return answer
		}
		if c.Truthy(answer) == wanted {
			kept.Push(c, s.last)
		}
	}
	return kept.Value()
}

// FoldArray is inject with a block, over the elements of a from first on. It gives the
// last answer, or [Unwinding].
func (c *Call) FoldArray(a *Array, first int, memo Value) Value {
	c.series = series{array: a, next: first, step: 1, kind: seriesFold}
	for s := &c.series; s.more() && !memo.IsUnwinding(); {
		memo = c.iterateTwo(memo, s.take())
	}
	return memo
}

// IterateIndexed is IterateArray for a block that also takes each element's index.
func (c *Call) IterateIndexed(a *Array, result Value) Value {
	c.series = series{array: a, step: 1, kind: seriesIndexed}
	return c.iteratePairs(result)
}

// IterateWith is IterateArray for a block that also takes memo, which it gives.
func (c *Call) IterateWith(a *Array, memo Value) Value {
	c.series = series{array: a, step: 1, kind: seriesWith, last: memo}
	return c.iteratePairs(memo)
}

func (c *Call) iteratePairs(result Value) Value {
	for s := &c.series; s.more(); {
		if answer := c.iterateTwo(s.takePair()); answer.IsUnwinding() {
			return answer
		}
	}
	return result
}

func (s *series) takePair() (first, second Value) {
	if s.kind == seriesIndexed {
		s.last = Int(s.next)
	}
	return s.take(), s.last
}

// iterateTwo is IterateAll with two values. A block that takes just those may go on to the next two.
func (c *Call) iterateTwo(first, second Value) Value {
	p := c.block
	if p == nil || p.Code == nil || p.Code.BlockArity != 2 || c.total != 0 {
		return c.IterateAll(first, second)
	}
	c.held = 0
	return c.in.Engine.YieldTwo(p, first, second, c.repeating())
}

func (c *Call) iterateSeries(result Value) Value {
	flags := c.repeating()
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
func (c *Call) RawHasPlainNext() bool {
	return c.total == 0 && c.series.kind == seriesSingle && c.series.more()
}

// RawAccept takes the answer of a block, unless the native must make room for it.
func (c *Call) RawAccept(answer Value) bool {
	return c.series.answers == nil || c.series.answers.RawTryPush(answer)
}

// RawNext takes the next value, once RawHasPlainNext has passed.
func (c *Call) RawNext() Value { return c.series.take() }

// RawRepeat takes the answer of a block whose frame has FrameRepeats, and puts the
// block's next arguments in its registers. It reports false, having done nothing, if there
// are none or the native has more to do than that.
func (c *Call) RawRepeat(answer Value, r Registers) bool {
	s := &c.series
	if !s.more() || c.total != 0 && (c.hasMutated || c.total != c.in.Covered || s.kind >= seriesFold) {
		return false
	}
	switch s.kind {
	case seriesSingle:
		if !c.RawAccept(answer) {
			return false
		}
		r.At(1).RawSet(c.Labelled(s.take()))
	case seriesSelect, seriesReject:
		if answer.RawLabel() != 0 || answer.RawTruthy() == (s.kind == seriesSelect) && !s.kept.RawTryPush(s.last) {
			return false
		}
		s.last.RawSet(s.take())
		r.At(1).RawSet(c.Labelled(s.last))
	case seriesFold:
		r.At(1).RawSet(answer)
		r.At(2).RawSet(s.take())
	default:
		first, second := s.takePair()
		r.At(1).RawSet(first)
		r.At(2).RawSet(second)
	}
	return true
}
