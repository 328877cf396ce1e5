// Package stepping counts and walks evenly spaced numbers, for Numeric#step,
// Range#step and Enumerator::ArithmeticSequence.
package stepping

import (
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symPlus    = rt.Intern("+")
	symMinus   = rt.Intern("-")
	symTimes   = rt.Intern("*")
	symDiv     = rt.Intern("div")
	symToF     = rt.Intern("to_f")
	symLess    = rt.Intern("<")
	symGreater = rt.Intern(">")
)

// NewArithmeticSequence makes the enumerator that receiver.method(*args) gives
// without a block; with keywords, the last of args is a hash of them. The
// package that defines Enumerator::ArithmeticSequence sets it, once.
var NewArithmeticSequence func(c *rt.Call, receiver rt.Value, method *rt.Symbol, args rt.Args, keywords bool, s Sequence) rt.Value

// Sequence is Begin, Begin+Step and so on, as far as End, which may be nil.
type Sequence struct {
	Begin, End, Step rt.Value
	Exclusive        bool
}

// Floats is a sequence in floating point. Each element is computed from its
// index, so that rounding errors do not add up.
type Floats struct {
	Begin, End, Step float64
	Exclusive        bool
}

// Count is how many elements there are, which may be infinite. It forgives the
// rounding error of the operands, so 1.0 to 2.0 by 0.1 reaches 2.0.
func (f Floats) Count() float64 {
	const epsilon = 0x1p-52
	if f.Step == 0 {
		return math.Inf(1)
	}
	if math.IsInf(f.Step, 0) {
		if f.Step > 0 && f.Begin <= f.End || f.Step < 0 && f.Begin >= f.End {
			return 1
		}
		return 0
	}
	span := f.End - f.Begin
	steps := span / f.Step
	slack := min((math.Abs(f.Begin)+math.Abs(f.End)+math.Abs(span))/math.Abs(f.Step)*epsilon, 0.5)
	var count float64
	switch {
	case steps < 0 || steps == 0 && f.Exclusive:
		return 0
	case f.Exclusive:
		count = max(math.Floor(steps-slack), 0) + 1
	default:
		count = math.Floor(steps+slack) + 1
	}
	next := f.unclamped(count)
	if span > 0 && next < f.End || span < 0 && next > f.End || span != 0 && next == f.End && !f.Exclusive {
		count++
	}
	return count
}

// The conversion stops the compiler from fusing the two operations.
func (f Floats) unclamped(i float64) float64 { return float64(i*f.Step) + f.Begin }

// At is element i, which never lies past an inclusive end.
func (f Floats) At(i float64) float64 {
	if math.IsInf(f.Step, 0) || f.Step == 0 {
		return f.Begin
	}
	x := f.unclamped(i)
	if !f.Exclusive && (f.Step > 0 && x > f.End || f.Step < 0 && x < f.End) {
		return f.End
	}
	return x
}

// AsFloats gives s in floating point, if any of its parts is a Float.
func (s Sequence) AsFloats(c *rt.Call) (Floats, bool) {
	if c.Kind(s.Begin) != rt.KindFloat && c.Kind(s.End) != rt.KindFloat && c.Kind(s.Step) != rt.KindFloat {
		return Floats{}, false
	}
	f := Floats{Step: toFloat(c, s.Step), Begin: toFloat(c, s.Begin), Exclusive: s.Exclusive}
	if c.IsNil(s.End) {
		f.End = math.Copysign(math.Inf(1), f.Step)
	} else {
		f.End = toFloat(c, s.End)
	}
	return f, true
}

// toFloat takes anything with to_f, but for a string or a constant such as nil.
func toFloat(c *rt.Call, v rt.Value) float64 {
	switch kind := c.Kind(v); {
	case kind <= rt.KindTrue || kind == rt.KindString:
		c.Raise(rt.TypeError, "no implicit conversion to float from %s", strings.ToLower(c.TypeName(v)))
	case kind != rt.KindInt && kind != rt.KindFloat && c.RespondTo(v, symToF, true):
		v = c.Convert(v, rt.KindFloat, "Float", symToF)
	}
	return c.Float(v)
}

// Descends reports whether a step that is not zero goes downwards.
func Descends(c *rt.Call, step rt.Value) bool {
	if c.Kind(step) == rt.KindInt {
		return c.Int(step) < 0
	}
	positive, ok := c.TrySend(step, symGreater, rt.Int(0))
	if !ok {
		c.Raise(rt.TypeError, "0 can't be coerced into %s", c.ClassOf(step))
	}
	return !c.Truthy(positive)
}

// past reports whether x lies beyond the end.
func (s Sequence) past(c *rt.Call, x rt.Value, descends bool) bool {
	beyond, before := symGreater, symLess
	if descends {
		beyond, before = before, beyond
	}
	if s.Exclusive {
		return !c.Truthy(c.Send(x, before, s.End))
	}
	return c.Truthy(c.Send(x, beyond, s.End))
}

// Size is how many elements there are: an Integer, or Infinity.
func (s Sequence) Size(c *rt.Call) rt.Value {
	if f, ok := s.AsFloats(c); ok {
		if n := f.Count(); !math.IsInf(n, 0) {
			return c.Truncate(n)
		}
		return rt.Float(math.Inf(1))
	}
	if c.IsNil(s.End) || c.Equal(s.Step, rt.Int(0)) {
		return rt.Float(math.Inf(1))
	}
	descends := Descends(c, s.Step)
	if s.past(c, s.Begin, descends) {
		return rt.Int(0)
	}
	n := c.Send(c.Send(s.End, symMinus, s.Begin), symDiv, s.Step)
	if s.Exclusive && s.past(c, c.Send(s.Begin, symPlus, c.Send(n, symTimes, s.Step)), descends) {
		return n
	}
	return c.Send(n, symPlus, rt.Int(1))
}

// Iterate gives each element to the call's block. It answers rt.Unwinding,
// which the native must return at once, or else nil.
func (s Sequence) Iterate(c *rt.Call) rt.Value {
	if f, ok := s.AsFloats(c); ok {
		for i, n := 0.0, f.Count(); i < n; i++ {
			if v := c.Iterate(rt.Float(f.At(i))); v.IsUnwinding() {
				return v
			}
		}
		return rt.Nil
	}
	if c.Kind(s.Begin) == rt.KindInt && c.Kind(s.End) == rt.KindInt && c.Kind(s.Step) == rt.KindInt && c.Int(s.Step) != 0 {
		return iterateInts(c, c.Int(s.Begin), c.Int(s.End), c.Int(s.Step), s.Exclusive)
	}
	endless := c.IsNil(s.End) || c.Equal(s.Step, rt.Int(0))
	descends := !endless && Descends(c, s.Step)
	for x := s.Begin; endless || !s.past(c, x, descends); x = c.Send(x, symPlus, s.Step) {
		if v := c.Iterate(x); v.IsUnwinding() {
			return v
		}
	}
	return rt.Nil
}

func iterateInts(c *rt.Call, first, end, step int, exclusive bool) rt.Value {
	// Unsigned, because the distance between two integers may not fit one.
	distance, stride := uint(end-first), uint(step)
	if step < 0 {
		distance, stride = -distance, -stride
	}
	if first != end && first < end != (step > 0) || first == end && exclusive {
		return rt.Nil
	}
	if exclusive {
		distance--
	}
	return c.IterateInts(first, step, min(distance/stride, math.MaxUint-1)+1, rt.Nil)
}
