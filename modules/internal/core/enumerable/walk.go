package enumerable

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// visitor takes one item. It answers stop or rt.Unwinding to end the walk, and
// otherwise the value that yield is to have.
type visitor func(it item) value

// stop ends a walk early. No native may return it.
var stop = rt.Missing

func ends(answer value) bool { return answer.IsMissing() || answer.IsUnwinding() }

func stopIf(done bool) value {
	if done {
		return stop
	}
	return rt.Nil
}

// unless is result, unless the walk that gave outcome is unwinding.
func unless(outcome, result value) value {
	if outcome.IsUnwinding() {
		return outcome
	}
	return result
}

// plainArray is source if it is an array whose each is the built-in one.
func plainArray(c *call, source value) (*rt.Array, bool) {
	if c.Kind(source) == rt.KindArray && c.IsBuiltin(source, symEach) {
		return c.Array(source), true
	}
	return nil, false
}

// plainIntegers gives the first and last element of a range of machine integers
// whose each is the built-in one.
func plainIntegers(c *call, source value) (first, last int, ok bool) {
	if c.Kind(source) != rt.KindRange || !c.IsBuiltin(source, symEach) {
		return 0, 0, false
	}
	return integerBounds(c, c.Range(source))
}

// maxPresize is the most room that is made on the strength of a range's ends.
const maxPresize = 1 << 16

// sizeHint is how much room to make for one value per element of source.
func sizeHint(c *call, source value) int {
	switch c.Kind(source) {
	case rt.KindArray:
		return c.Array(source).Len()
	case rt.KindHash:
		return c.Hash(source).Len()
	case rt.KindRange:
		if first, last, ok := integerBounds(c, c.Range(source)); ok && first <= last {
			return int(min(uint(last-first), maxPresize)) + 1
		}
	}
	return 0
}

// walk visits what source.each yields. It answers what ended it early, or else
// what each returned.
func walk(c *call, source value, visit visitor) value {
	switch kind := c.Kind(source); {
	case kind != rt.KindArray && kind != rt.KindHash && kind != rt.KindRange && kind != rt.KindData:
	case !c.IsBuiltin(source, symEach):
	case kind == rt.KindArray:
		for a, i := c.Array(source), 0; i < a.Len(); i++ {
			c.Step(1)
			if answer := visit(item{a: a.At(i)}); ends(answer) {
				return answer
			}
		}
		return source
	case kind == rt.KindHash:
		return walkHash(c, source, visit)
	case kind == rt.KindRange:
		return walkRange(c, source, visit)
	case c.ClassOf(source) == enumeratorClass:
		return initialized(c, source).walk(c, visit)
	}
	return walkMethod(c, source, symEach, rt.Invocation{}, visit)
}

func walkHash(c *call, source value, visit visitor) value {
	for key, value := range c.Hash(source).All {
		c.Step(1)
		if answer := visit(item{key, value, entry}); ends(answer) {
			return answer
		}
	}
	return source
}

func walkIntegers(c *call, first, last int, visit visitor) value {
	for i := first; i <= last; i++ {
		c.Step(1)
		if answer := visit(item{a: rt.Int(i)}); ends(answer) {
			return answer
		}
		if i == math.MaxInt {
			break
		}
	}
	return rt.Nil
}

// walkWith is walk for the methods that pass their arguments on to each.
func walkWith(c *call, source value, args arguments, visit visitor) value {
	if len(args) == 0 {
		return walk(c, source, visit)
	}
	return walkMethod(c, source, symEach, c.Forward(args), visit)
}

func walkMethod(c *call, receiver value, method *rt.Symbol, call rt.Invocation, visit visitor) value {
	result, finished := c.SendBlock(receiver, method, call, func(args arguments) (value, bool) {
		it := one(args.At(0))
		if len(args) != 1 {
			it = itemOf(c, args)
		}
		answer := visit(it)
		return answer, !answer.IsMissing()
	})
	if !finished {
		return stop
	}
	return result
}

// walkIndexed visits each element of source together with its index.
func walkIndexed(c *call, source value, args arguments, visit visitor) value {
	index := -1
	return unlessEnded(walkWith(c, source, args, func(it item) value {
		index++
		return visit(item{it.value(c), rt.Int(index), double})
	}), source)
}

// unlessEnded is result, unless the walk that gave outcome ended early.
func unlessEnded(outcome, result value) value {
	if ends(outcome) {
		return outcome
	}
	return result
}

// asker is how a block is called: item.pass or item.offer.
type asker func(it item, c *call) value

// answers runs the block for every element, and gives use each with its answer.
//
// The block runs whatever it answers, yet a call that has read a labelled answer
// raises the control label at its next yield. So from the first answer that may be
// labelled, use waits until the last yield is over.
func answers(c *call, source value, ask asker, use func(it item, answer value)) {
	if a, ok := plainArray(c, source); ok {
		arrayAnswers(c, a, use)
		return
	}
	var waiting backlog
	walk(c, source, func(it item) value {
		var answer value
		if it.shape == single {
			answer = c.Yield(it.a)
		} else {
			it = it.settled(c)
			answer = c.Must(ask(it, c))
		}
		if waiting.Array == nil && !c.MayBeLabelled(answer) {
			use(it, answer)
		} else {
			waiting.hold(c, it, answer)
		}
		return rt.Nil
	})
	waiting.release(c, use)
}

// arrayAnswers is answers for an array, whose items need no record of their shape.
func arrayAnswers(c *call, a *rt.Array, use func(it item, answer value)) {
	var waiting *rt.Array // each element, and then its answer
	for i := 0; i < a.Len(); i++ {
		v := a.At(i)
		answer := c.Yield(v)
		if waiting == nil {
			if !c.MayBeLabelled(answer) {
				use(one(v), answer)
				continue
			}
			waiting = c.NewArray(2 * max(a.Len()-i, 1))
			c.Retain(waiting)
		}
		waiting.Push(c, v)
		waiting.Push(c, answer)
	}
	for i := 0; waiting != nil && i < waiting.Len(); i += 2 {
		c.Step(1)
		use(one(waiting.At(i)), waiting.At(i+1))
	}
}

// backlog holds each item that has to wait, followed by its answer as another.
type backlog struct{ record }

func (b *backlog) hold(c *call, it item, answer value) {
	if b.Array == nil {
		b.Array = c.NewArray(0)
		c.Retain(b.Array)
	}
	b.add(c, it)
	b.add(c, one(answer))
}

func (b *backlog) release(c *call, use func(it item, answer value)) {
	for i := 0; b.Array != nil && i < b.count(); i += 2 {
		c.Step(1)
		use(b.item(c, i), b.item(c, i+1).a)
	}
}

// elements is a new array of all that source yields.
func elements(c *call, source value, args arguments) *rt.Array {
	out := c.NewArray(sizeHint(c, source))
	walkWith(c, source, args, func(it item) value {
		out.Push(c, it.value(c))
		return rt.Nil
	})
	return out
}
