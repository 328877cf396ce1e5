package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	generatorClass = rt.NewClass(enumeratorClass, "Generator", rt.ObjectClass)
	yielderClass   = rt.NewClass(enumeratorClass, "Yielder", rt.ObjectClass)
	producerClass  = rt.NewClass(enumeratorClass, "Producer", rt.ObjectClass)
)

// generator runs the block of Enumerator.new, and yielder is what that block is given.
type (
	generator struct{ body value }
	yielder   struct{ block value }
)

// producer is the source of Enumerator.produce.
type producer struct {
	initial, step value
	seeded        bool
}

func defineGenerators(b *rt.Builder) {
	d := b.Class(generatorClass).Include(rt.EnumerableModule).Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, generator{})
	})
	d.Def("initialize(&block)", func(c *call, self value, _ arguments) value {
		rt.Write[generator](c, self).body = neededBlock(c)
		return self
	})
	d.Def("initialize_copy(other)", copyPayload[generator])
	d.Def("each(*args, &block)", generatorEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration)

	d = b.Class(yielderClass).Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, yielder{}) })
	d.Def("initialize(&block)", func(c *call, self value, _ arguments) value {
		rt.Write[yielder](c, self).block = neededBlock(c)
		return self
	})
	d.Def("yield(*values)", yielderYield)
	d.Def("<<(value)", func(c *call, self value, args arguments) value { return unless(yielderYield(c, self, args), self) }).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("to_proc() -> Proc", func(c *call, self value, _ arguments) value {
		return c.NewHoldingProc(-1, true, yieldToHeld, self).Value()
	})

	b.Class(producerClass).Allocator(rt.NoAllocator).Def("each(&block)", producerEach).Does(rt.ReturnsSelf | rt.Consumes).Uses(rt.Iteration)
	b.Class(enumeratorClass).Static().Def("produce(initial = nil, size: Float::INFINITY, &block)", produce).Does(rt.KeepsBlock | rt.Folds)
}

func neededBlock(c *call) value {
	if !c.HasBlock() {
		c.Raise(rt.LocalJumpError, "no block given")
	}
	return c.KeepBlock().Value()
}

func newGenerator(c *call, body *rt.Proc) value {
	return rt.NewData(c, generatorClass, generator{body.Value()})
}

func generatorEach(c *call, self value, args arguments) value {
	g := rt.Read[generator](c, self)
	if c.IsNil(g.body) {
		c.Raise(rt.ArgumentError, "uninitialized generator")
	}
	all := append([]value{rt.NewData(c, yielderClass, yielder{neededBlock(c)})}, args...)
	return c.IterateProc(c.Proc(g.body), rt.Invocation{Args: all, Keywords: c.KeywordsLast()})
}

func (y *yielder) proc(c *call) *rt.Proc {
	if c.IsNil(y.block) {
		c.Raise(rt.ArgumentError, "uninitialized yielder")
	}
	return c.Proc(y.block)
}

func yielderYield(c *call, self value, args arguments) value {
	return c.IterateProc(rt.Read[yielder](c, self).proc(c), rt.Invocation{Args: args, Keywords: c.KeywordsLast()})
}

func yieldToHeld(c *call, held []value, args arguments) value { return yielderYield(c, held[0], args) }

func produce(c *call, _ value, args arguments) value {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "no block given")
	}
	size := infinity()
	if given, ok := c.Keyword("size"); ok {
		size = givenSize(c, given)
	}
	source := rt.NewData(c, producerClass, producer{args.At(0), c.KeepBlock().Value(), len(args) > 0})
	return rt.NewData(c, enumeratorClass, enumerator{receiver: source, method: symEach, size: size})
}

func producerEach(c *call, self value, _ arguments) value {
	p := rt.Read[producer](c, self)
	v, step := p.initial, c.Proc(p.step)
	var outcome value
	end, ended := c.Rescue(func() {
		if !p.seeded {
			v = c.CallProc(step, rt.Nil)
		}
		for outcome = c.Iterate(v); !outcome.IsUnwinding(); outcome = c.Iterate(v) {
			v = c.CallProc(step, v)
		}
		if c.Interp().Pending.Kind == rt.UnwindRaise {
			c.Must(outcome) // so that a StopIteration from the block is rescued too
		}
	}, rt.StopIteration)
	if ended {
		outcome, _ = c.Ivar(end, rt.FieldResult)
	}
	return outcome
}
