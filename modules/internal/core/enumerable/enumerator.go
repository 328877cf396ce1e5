package enumerable

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stepping"
)

var enumeratorClass = rt.NewClass(rt.ObjectClass, "Enumerator", rt.ObjectClass)

// enumerator is the payload of Enumerator and of all its subclasses.
type enumerator struct {
	// The enumerator stands for receiver.method(*args). Method is nil until it is
	// initialized.
	receiver value
	method   *rt.Symbol
	args     []value
	keywords bool
	// Its size is what sizer computes, or else size, which is called if it can be.
	size  value
	sizer rt.Func

	// parts is the Array of what a Chain or a Product is made of, and reached
	// counts those that a Chain has started on.
	parts   value
	reached int
	// sequence is set for an ArithmeticSequence, and stage for a step of a Lazy.
	sequence *stepping.Sequence
	stage    *stage
	// bare says that inspect leaves the method out, and eager that the method is
	// Enumerator's rather than the one that Lazy overrides it with.
	bare, eager bool

	cursor *cursor
}

// Trace implements rt.Traceable.
func (e *enumerator) Trace(t *rt.Tracer) {
	t.Value(e.receiver)
	t.Values(e.args)
	t.Bytes(len(e.args) * int(rt.RegisterBytes))
	t.Value(e.size)
	t.Value(e.parts)
	if s := e.sequence; s != nil {
		t.Values([]value{s.Begin, s.End, s.Step})
	}
	if e.stage != nil {
		e.stage.trace(t)
	}
	if e.cursor != nil {
		e.cursor.trace(t)
	}
}

// CopyPayload implements rt.Copier.
func (e *enumerator) CopyPayload(c *call) {
	if e.cursor != nil && e.cursor.started {
		c.Raise(rt.TypeError, "can't copy execution context")
	}
	e.cursor = nil
}

func defineEnumerator(b *rt.Builder) {
	b.Class(rt.KernelModule).Def("to_enum, enum_for(method = :each, *args, &size)", toEnum)
	d := b.Class(enumeratorClass).Include(rt.EnumerableModule).Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, enumerator{})
	})
	d.Def("initialize(size = nil, &block)", enumeratorInitialize)
	d.Def("initialize_copy(other)", copyPayload[enumerator])
	d.Def("each(*args, &block)", enumeratorEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration)
	d.Def("size() -> Numeric", enumeratorSize).Uses(rt.NoProtocol)
	d.Def("with_index(offset = 0, &block)", withIndex).Uses(rt.Iteration).Enumerates(enumeratorSize)
	d.Def("each_with_index(&block)", withIndex).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(enumeratorSize)
	d.Def("with_object, each_with_object(memo, &block)", withObject).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(enumeratorSize)
	d.Def("inspect() -> String", enumeratorInspect)
	defineCursor(d)
}

func copyPayload[T any](c *call, self value, args arguments) value {
	if c.Identical(self, args[0]) {
		return self
	}
	payload := rt.Write[T](c, self)
	if c.ClassOf(self) != c.ClassOf(args[0]) {
		c.Raise(rt.TypeError, "initialize_copy should take same class object")
	}
	copied := *rt.Read[T](c, args[0])
	if copier, ok := any(&copied).(rt.Copier); ok {
		copier.CopyPayload(c)
	}
	*payload = copied
	return self
}

func keepArgs(c *call, args arguments) []value {
	if len(args) == 0 {
		return nil
	}
	c.Charge(len(args) * int(rt.RegisterBytes))
	return slices.Clone(args)
}

// NewEnumerator implements [rt.Builtins]. An enumerator over a Lazy is lazy too.
func NewEnumerator(c *call, self value, method *rt.Symbol, args arguments, keywords bool, size rt.Func) value {
	class := enumeratorClass
	if c.Kind(self) == rt.KindData && c.IsA(self, lazyClass) {
		class = lazyClass
	}
	return rt.NewData(c, class, enumerator{receiver: self, method: method, args: keepArgs(c, args), keywords: keywords, sizer: size})
}

func toEnum(c *call, self value, args arguments) value {
	method := symEach
	if len(args) > 0 {
		method, args = c.Symbol(args[0]), args[1:]
	}
	result := NewEnumerator(c, self, method, args, c.KeywordsLast(), nil)
	e := rt.Read[enumerator](c, result)
	if c.HasBlock() {
		e.size = c.KeepBlock().Value()
	}
	if c.ClassOf(result) == lazyClass {
		in := c.Interp()
		e.eager = in.OwnMethod(lazyClass, method) != nil && in.FindMethod(enumeratorClass, method) != nil
	}
	return result
}

func initialized(c *call, self value) *enumerator {
	e := rt.Read[enumerator](c, self)
	if e.method == nil {
		c.Raise(rt.ArgumentError, "uninitialized enumerator")
	}
	return e
}

func enumeratorInitialize(c *call, self value, args arguments) value {
	body := blockAsProc(c)
	e := rt.Write[enumerator](c, self)
	*e = enumerator{size: givenSize(c, args.At(0)), receiver: newGenerator(c, body), method: symEach}
	return self
}

// givenSize checks the size that a script gives an enumerator.
func givenSize(c *call, size value) value {
	if c.IsNil(size) || c.RespondTo(size, symCall, false) || c.Identical(size, infinity()) {
		return size
	}
	return c.Integer(size)
}

func (e *enumerator) invocation() rt.Invocation {
	return rt.Invocation{Args: e.args, Keywords: e.keywords}
}

// walk visits what the enumerator's method yields.
func (e *enumerator) walk(c *call, visit visitor) (outcome value) {
	c.Enter()
	switch {
	case e.eager || e.stage != nil:
		outcome = walkMethod(c, rt.NewData(c, enumeratorClass, *e), symEach, rt.Invocation{}, visit)
	case e.method == symEach && len(e.args) == 0:
		outcome = walk(c, e.receiver, visit)
	case e.method == symEachWithIndex && len(e.args) == 0 && c.Kind(e.receiver) != rt.KindData && c.IsBuiltin(e.receiver, e.method):
		outcome = walkIndexed(c, e.receiver, nil, visit)
	default:
		outcome = walkMethod(c, e.receiver, e.method, e.invocation(), visit)
	}
	c.Leave()
	return outcome
}

func enumeratorEach(c *call, self value, args arguments) value {
	e := initialized(c, self)
	if e.stage != nil && c.HasBlock() {
		return runPipeline(c, e, args)
	}
	if len(args) > 0 {
		longer := *e
		longer.args, longer.keywords = keepArgs(c, slices.Concat(e.args, args)), c.KeywordsLast()
		longer.size, longer.sizer, longer.cursor = rt.Nil, nil, nil
		e, self = &longer, rt.NewData(c, c.ClassOf(self), longer)
	}
	if !c.HasBlock() {
		return self
	}
	call := e.invocation()
	call.Block = c.Block()
	if e.eager {
		if m := c.Interp().FindMethod(enumeratorClass, e.method); m != nil {
			return c.Invoke(m, e.receiver, call)
		}
	}
	return c.IterateSend(e.receiver, e.method, call)
}

func enumeratorSize(c *call, self value, _ arguments) value {
	e := initialized(c, self)
	if e.sequence != nil {
		return e.sequence.Size(c)
	}
	if e.sizer != nil {
		c.Enter()
		size := e.sizer(c, e.receiver, e.args)
		c.Leave()
		return size
	}
	if c.IsNil(e.size) || !c.RespondTo(e.size, symCall, true) {
		return e.size
	}
	return c.SendWith(e.size, symCall, e.invocation())
}

// walkOwn is walk for Enumerator's own methods, which go straight to the
// enumerator's method even when a subclass overrides each.
func walkOwn(c *call, self value, visit visitor) value {
	switch e := initialized(c, self); {
	case e.sequence != nil:
		return unlessEnded(walk(c, self, visit), e.receiver)
	case c.IsNil(e.parts):
		return e.walk(c, visit)
	}
	return walk(c, self, visit)
}

func firstIndex(c *call, offset value) value {
	if c.IsNil(offset) {
		return rt.Int(0)
	}
	return c.Integer(offset)
}

func withIndex(c *call, self value, args arguments) value {
	next := firstIndex(c, args.At(0))
	if e := initialized(c, self); e.method == symChunk {
		return c.SendWith(e.receiver, e.method, rt.Invocation{Block: indexingProc(c, next)})
	}
	return walkOwn(c, self, func(it item) value {
		index := next
		next = successor(c, next)
		return c.IterateAll(it.value(c), index)
	})
}

// indexingProc is the block of with_index for a method that keeps it for later.
func indexingProc(c *call, first value) *rt.Proc {
	return c.NewHoldingProc(-1, false, callWithIndex, c.KeepBlock().Value(), c.ArrayOf(first))
}

func callWithIndex(c *call, held []value, args arguments) value {
	block, counter := c.Proc(held[0]), held[1]
	index := c.Array(counter).At(0)
	c.MutArray(counter).Set(c, 0, successor(c, index))
	return c.CallProc(block, c.Pack(args), index)
}

func withObject(c *call, self value, args arguments) value {
	memo := args[0]
	return unless(walkOwn(c, self, func(it item) value { return c.IterateAll(it.value(c), memo) }), memo)
}

// inspecting writes #<Class: …>, with body for the middle.
func inspecting(c *call, self value, body func(e *enumerator, out *rt.String)) value {
	e, out := rt.Read[enumerator](c, self), c.NewBuffer(64)
	out.Append(c, "#<"+c.ClassOf(self).String()+": ")
	if e.method == nil {
		out.Append(c, "uninitialized")
	} else if !c.Guard(symInspect, self, rt.Nil, func() { body(e, out) }) {
		out.Append(c, "...")
	}
	out.AppendByte(c, '>')
	return out.Value()
}

func enumeratorInspect(c *call, self value, _ arguments) value {
	return inspecting(c, self, func(e *enumerator, out *rt.String) {
		out.Append(c, c.Inspect(e.receiver))
		if !e.bare {
			out.AppendByte(c, ':')
			e.appendCall(c, out)
		}
	})
}

// appendCall writes the method and its arguments.
func (e *enumerator) appendCall(c *call, out *rt.String) {
	out.Append(c, e.method.String())
	separator := "("
	for i, arg := range e.args {
		out.Append(c, separator)
		separator = ", "
		text := c.Inspect(arg)
		if i == len(e.args)-1 && looksLikeKeywords(c, arg) && len(text) > 2 {
			text = text[1 : len(text)-1]
		}
		out.Append(c, text)
	}
	if len(e.args) > 0 {
		out.AppendByte(c, ')')
	}
}

func looksLikeKeywords(c *call, v value) bool {
	if c.Kind(v) != rt.KindHash {
		return false
	}
	for key := range c.Hash(v).All {
		if c.Kind(key) != rt.KindSymbol {
			return false
		}
	}
	return true
}
