package enumerable

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stepping"
)

var (
	symSucc  = rt.Intern("succ")
	symUpto  = rt.Intern("upto")
	symToStr = rt.Intern("to_str")
)

func defineRangeIteration(d rt.Definer) {
	d.Def("each(&block)", rangeEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration).Enumerates(rangeSize)
	d.Def("reverse_each(&block)", rangeReverseEach).Enumerates(rangeReverseSize)
	d.Def("step(n = 1, &block)", rangeStep)
	d.Def("%(n, &block)", rangeStep).Uses(rt.Conversion | rt.Coercion)
	d.Def("to_a, entries() -> Array", rangeToArray).Does(rt.Consumes).Uses(rt.Iteration | rt.Conversion)
	d.Def("to_set(*args, &block)", func(c *call, self value, args arguments) value {
		refuseEndless(c, c.Range(self), "cannot convert endless range to a set")
		return c.Super(self, c.Forward(args))
	}).Does(rt.Consumes).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("size() -> Numeric", rangeSize).Uses(rt.NoProtocol)
	d.Def("count(value = nil, &block) -> Numeric", rangeCount).Uses(rt.Ordering)
}

func cannotIterate(c *call, from value) value {
	return c.Raise(rt.TypeError, "can't iterate from %s", c.ClassOf(from))
}

func refuseEndless(c *call, r *rt.Range, complaint string) {
	if c.IsNil(r.End) {
		c.Raise(rt.RangeError, "%s", complaint)
	}
}

// integerBounds gives the first and last element of a range of machine integers.
func integerBounds(c *call, r *rt.Range) (first, last int, ok bool) {
	if c.Kind(r.Begin) != rt.KindInt || c.Kind(r.End) != rt.KindInt {
		return 0, 0, false
	}
	first, last = c.Int(r.Begin), c.Int(r.End)
	switch {
	case !r.Exclusive:
		return first, last, true
	case last == math.MinInt:
		return 1, 0, true
	}
	return first, last - 1, true
}

// lastInteger is the greatest Integer within the end of r, which is an Integer.
func lastInteger(c *call, r *rt.Range) value {
	if r.Exclusive {
		return c.Send(r.End, symMinus, rt.Int(1))
	}
	return r.End
}

// integerCount is the size of a range from an Integer to any number.
func integerCount(c *call, r *rt.Range) value {
	if first, last, ok := integerBounds(c, r); ok && first <= last && uint(last-first) < math.MaxInt {
		return rt.Int(last - first + 1)
	}
	return stepping.Sequence{Begin: r.Begin, End: r.End, Step: rt.Int(1), Exclusive: r.Exclusive}.Size(c)
}

func rangeEach(c *call, self value, _ arguments) value {
	first, last, ok := integerBounds(c, c.Range(self))
	if !ok || last == math.MaxInt {
		return walkRange(c, self, func(it item) value { return c.Iterate(it.a) })
	}
	if last < first {
		return self
	}
	return c.IterateInts(first, 1, uint(last-first)+1, self)
}

// walkRange is the built-in Range#each.
func walkRange(c *call, self value, visit visitor) value {
	r := c.Range(self)
	if first, last, ok := integerBounds(c, r); ok {
		return unlessEnded(walkIntegers(c, first, last, visit), self)
	}
	v, endless := r.Begin, c.IsNil(r.End)
	if c.Kind(v) == rt.KindInt && (endless || c.Identical(r.End, infinity())) {
		if outcome := walkIntegers(c, c.Int(v), math.MaxInt-1, visit); ends(outcome) {
			return outcome
		}
		v = rt.Int(math.MaxInt)
	}
	if c.Kind(v) == rt.KindSymbol && c.Kind(r.End) == rt.KindSymbol {
		from, to := c.NewString(c.Symbol(v).String()), c.NewString(c.Symbol(r.End).String())
		return unlessEnded(walkStrings(c, from, to, r.Exclusive, func(it item) value {
			return visit(one(c.Symbol(it.a).Value()))
		}), self)
	}
	if text, ok := c.TryConvert(v, rt.KindString, "String", symToStr); ok {
		v = c.Copy(text)
		if !endless {
			return unlessEnded(walkStrings(c, text, r.End, r.Exclusive, visit), self)
		}
	}
	if !c.RespondTo(v, symSucc, false) {
		cannotIterate(c, v)
	}
	for ; ; v = c.Send(v, symSucc) {
		side := -1
		if !endless {
			side = relation(c, v, r.End)
		}
		if side > 0 || side == 0 && r.Exclusive {
			return self
		}
		if answer := visit(one(v)); ends(answer) || side == 0 {
			return unlessEnded(answer, self)
		}
	}
}

func walkStrings(c *call, from, to value, exclusive bool, visit visitor) value {
	return walkMethod(c, from, symUpto, rt.Invocation{Args: []value{to, rt.Bool(exclusive)}}, visit)
}

func rangeReverseEach(c *call, self value, _ arguments) value {
	r := c.Range(self)
	if c.IsNil(r.End) {
		cannotIterate(c, r.End)
	}
	if first, last, ok := integerBounds(c, r); ok && first > math.MinInt {
		for i := last; i >= first; i-- {
			if v := c.Iterate(rt.Int(i)); v.IsUnwinding() {
				return v
			}
		}
		return self
	}
	if !c.IsInteger(r.End) || !c.IsNil(r.Begin) && !c.IsInteger(r.Begin) {
		return reverseEach(c, self, nil)
	}
	return unless(stepping.Sequence{Begin: lastInteger(c, r), End: r.Begin, Step: rt.Int(-1)}.Iterate(c), self)
}

func rangeSize(c *call, self value, _ arguments) value {
	r := c.Range(self)
	if c.IsInteger(r.Begin) && (c.IsNil(r.End) || isNumeric(c, r.End)) {
		return integerCount(c, r)
	}
	if !c.RespondTo(r.Begin, symSucc, false) {
		cannotIterate(c, r.Begin)
	}
	return rt.Nil
}

func rangeReverseSize(c *call, self value, _ arguments) value {
	switch r := c.Range(self); {
	case c.IsNil(r.Begin) && c.IsInteger(r.End):
		return infinity()
	case c.IsNil(r.Begin) || c.IsNil(r.End):
		return cannotIterate(c, r.End)
	case !c.RespondTo(r.Begin, symSucc, false):
		return cannotIterate(c, r.End)
	}
	return rangeSize(c, self, nil)
}

func rangeCount(c *call, self value, args arguments) value {
	switch r := c.Range(self); {
	case len(args) > 0 || c.HasBlock():
	case c.IsNil(r.Begin) || c.IsNil(r.End):
		return infinity()
	case c.IsInteger(r.Begin) && c.IsInteger(r.End):
		return integerCount(c, r)
	}
	return countElements(c, self, args)
}

func rangeToArray(c *call, self value, _ arguments) value {
	refuseEndless(c, c.Range(self), "cannot convert endless range to an array")
	first, last, ok := plainIntegers(c, self)
	if !ok || first > last {
		return toArray(c, self, nil)
	}
	n := int(min(uint(last-first), math.MaxInt-1)) + 1
	out := c.NewArray(n)
	for i := range n {
		c.Step(1)
		out.Push(c, rt.Int(first+i))
	}
	return out.Value()
}

func rangeStep(c *call, self value, args arguments) value {
	r, step := c.Range(self), rt.Int(1)
	beginless, fromNumber := c.IsNil(r.Begin), isNumeric(c, r.Begin)
	textual := c.Kind(r.Begin) == rt.KindString || c.Kind(r.Begin) == rt.KindSymbol
	numbers := fromNumber && c.IsNil(r.End) || (fromNumber || beginless) && isNumeric(c, r.End)
	if len(args) > 0 {
		step = args[0]
	} else if !fromNumber && !numbers && !textual {
		c.Raise(rt.ArgumentError, "step is required for non-numeric ranges")
	}
	if fromNumber && isNumeric(c, step) && c.Equal(step, rt.Int(0)) {
		c.Raise(rt.ArgumentError, "step can't be 0")
	}
	s := stepping.Sequence{Begin: r.Begin, End: r.End, Step: step, Exclusive: r.Exclusive}
	numbers = numbers && isNumeric(c, step)
	switch {
	case !c.HasBlock() && numbers:
		return newSequence(c, self, c.Method().Name, args, false, s)
	case !c.HasBlock() && beginless:
		return c.Raise(rt.ArgumentError, "#step for non-numeric beginless ranges is meaningless")
	case !c.HasBlock():
		return blockless(c, self, args, nil)
	case beginless:
		return c.Raise(rt.ArgumentError, "#step iteration for beginless ranges is meaningless")
	case numbers:
		return unless(s.Iterate(c), self)
	case textual && c.Kind(step) == rt.KindInt:
		return stepBySkipping(c, self, c.Int(step))
	}
	return unless(stepByAdding(c, s), self)
}

// stepBySkipping yields the first element of a range, and then every nth.
func stepBySkipping(c *call, self value, n int) value {
	wait := 1
	return walkRange(c, self, func(it item) value {
		if wait--; wait != 0 {
			return rt.Nil
		}
		wait = n
		return c.Iterate(it.a)
	})
}

// stepByAdding yields nothing when a step leads away from the end.
func stepByAdding(c *call, s stepping.Sequence) value {
	endless, direction := c.IsNil(s.End), -1
	if !endless {
		direction = relation(c, s.Begin, s.End)
		if direction != 0 && direction != relation(c, s.Begin, c.Send(s.Begin, symPlus, s.Step)) {
			return rt.Nil
		}
	}
	for v := s.Begin; ; v = c.Send(v, symPlus, s.Step) {
		side := direction
		if !endless {
			side = relation(c, v, s.End)
		}
		if side == 0 && !s.Exclusive {
			return c.Iterate(v)
		}
		if side == 0 || side != direction {
			return rt.Nil
		}
		if answer := c.Iterate(v); answer.IsUnwinding() {
			return answer
		}
	}
}
