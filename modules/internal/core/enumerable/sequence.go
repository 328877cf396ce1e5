package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stepping"
)

var sequenceClass = rt.NewClass(enumeratorClass, "ArithmeticSequence", enumeratorClass)

func defineSequence(b *rt.Builder) {
	d := b.Class(sequenceClass).Allocator(rt.NoAllocator)
	d.Static().Undef("new")
	d.Def("begin()", func(c *call, self value, _ arguments) value { return sequenceOf(c, self).Begin })
	d.Def("end()", func(c *call, self value, _ arguments) value { return sequenceOf(c, self).End })
	d.Def("step()", func(c *call, self value, _ arguments) value { return sequenceOf(c, self).Step })
	d.Def("exclude_end?()", func(c *call, self value, _ arguments) value { return rt.Bool(sequenceOf(c, self).Exclusive) })
	d.Def("size() -> Numeric", func(c *call, self value, _ arguments) value { return startingSequence(c, self).Size(c) }).Uses(rt.NoProtocol)
	d.Def("each(&block)", sequenceEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration)
	d.Def("first(n = nil)", sequenceFirst).Does(rt.Consumes).Uses(rt.Iteration)
	d.Def("last(n = nil)", sequenceLast).Uses(rt.Iteration)
	d.Def("==, ===, eql?(other)", sequenceEqual)
	d.Def("hash() -> Integer", sequenceHash)
	d.Def("inspect() -> String", sequenceInspect)
}

func newSequence(c *call, receiver value, method *rt.Symbol, args arguments, keywords bool, s stepping.Sequence) value {
	return rt.NewData(c, sequenceClass, enumerator{
		receiver: receiver, method: method, args: keepArgs(c, args), keywords: keywords, sequence: &s,
	})
}

func sequenceOf(c *call, self value) *stepping.Sequence {
	s := rt.Read[enumerator](c, self).sequence
	if s == nil {
		c.Raise(rt.ArgumentError, "uninitialized enumerator")
	}
	return s
}

// startingSequence is sequenceOf for the methods that need a first element.
func startingSequence(c *call, self value) *stepping.Sequence {
	s := sequenceOf(c, self)
	if c.IsNil(s.Begin) {
		cannotIterate(c, s.Begin)
	}
	return s
}

func sequenceEach(c *call, self value, _ arguments) value {
	if !c.HasBlock() {
		return self
	}
	return unless(startingSequence(c, self).Iterate(c), self)
}

func sequenceFirst(c *call, self value, args arguments) value {
	if len(args) > 0 {
		return first(c, self, args)
	}
	s := sequenceOf(c, self)
	if c.IsNil(s.Begin) || !c.IsNil(s.End) && c.Compare(s.Begin, s.End)*c.Compare(s.Step, rt.Int(0)) > 0 {
		return rt.Nil
	}
	return s.Begin
}

func sequenceLast(c *call, self value, args arguments) value {
	s := startingSequence(c, self)
	if c.IsNil(s.End) {
		c.Raise(rt.RangeError, "cannot get the last element of endless arithmetic sequence")
	}
	size := c.Integer(s.Size(c))
	last := c.Send(s.Begin, symPlus, c.Send(s.Step, symTimes, c.Send(size, symMinus, rt.Int(1))))
	switch {
	case len(args) > 0:
		return lastElements(c, size, args[0], last, s.Step)
	case c.Identical(size, rt.Int(0)):
		return rt.Nil
	}
	return last
}

// lastElements gives the last wanted of size evenly spaced elements.
func lastElements(c *call, size, wanted, last, step value) value {
	if wanted = c.Integer(wanted); c.Compare(wanted, size) > 0 {
		wanted = size
	}
	n := arrayLength(c, wanted)
	out, v := c.NewArray(n), c.Send(last, symMinus, c.Send(step, symTimes, wanted))
	for range n {
		v = c.Send(v, symPlus, step)
		out.Push(c, v)
	}
	return out.Value()
}

func arrayLength(c *call, v value) int {
	n := c.Int(v)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative array size")
	}
	return n
}

func sequenceEqual(c *call, self value, args arguments) value {
	other, ok := rt.As[enumerator](c, args[0])
	if !ok || other.sequence == nil {
		return rt.False
	}
	a, b := sequenceOf(c, self), other.sequence
	return rt.Bool(c.Equal(a.Begin, b.Begin) && c.Equal(a.End, b.End) && c.Equal(a.Step, b.Step) && a.Exclusive == b.Exclusive)
}

func sequenceHash(c *call, self value, _ arguments) value {
	s := sequenceOf(c, self)
	return hashOf(c, s.Begin, s.End, s.Step, rt.Bool(s.Exclusive))
}

func hashOf(c *call, parts ...value) value {
	h := uint64(len(parts))
	for _, part := range parts {
		h = rt.Mix(h, c.HashOf(part))
	}
	return rt.Int(int64(h))
}

func sequenceInspect(c *call, self value, _ arguments) value {
	e, out := initialized(c, self), c.NewBuffer(32)
	receiver := c.Inspect(e.receiver)
	if c.Kind(e.receiver) == rt.KindRange {
		receiver = "(" + receiver + ")"
	}
	out.Append(c, "("+receiver+".")
	e.appendCall(c, out)
	out.AppendByte(c, ')')
	return out.Value()
}
