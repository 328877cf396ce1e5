package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var lazyClass = rt.NewClass(enumeratorClass, "Lazy", enumeratorClass)

// stage is one step of a lazy pipeline. Its enumerator's receiver is the step before.
type stage struct {
	// start prepares one run. It gives the visitor that takes the stage's input
	// and passes its output to emit, or nil if the stage wants no input.
	start starter
	// block is the stage's block, if it has one, and operand its converted argument.
	block   *rt.Proc
	operand value
}

type starter func(r *pipeline, s *stage, emit visitor) visitor

func (s *stage) trace(t *rt.Tracer) {
	t.Bytes(rt.SizeOf(s))
	t.Value(s.operand)
	if s.block != nil {
		t.Value(s.block.Value())
	}
}

// pipeline is one run through the stages.
type pipeline struct {
	*call
	// state holds what the stages gather, where the memory meter finds it.
	state *rt.Array
}

func defineLazy(b *rt.Builder) {
	b.Class(rt.EnumerableModule).Def("lazy()", lazy).Does(rt.Lazy).Uses(rt.Iteration)
	d := b.Class(lazyClass)
	d.Def("initialize(source, size = nil, &block)", lazyInitialize)
	d.Def("lazy()", func(_ *call, self value, _ arguments) value { return self }).Does(rt.Lazy).Uses(rt.Iteration)
	d.Def("force(*args) -> Array", toArray).Does(rt.Consumes)
	d.Def("eager()", func(c *call, self value, _ arguments) value {
		return rt.NewData(c, enumeratorClass, enumerator{receiver: self, method: symEach, sizer: sizeOf})
	})
	d.Def("to_enum, enum_for(method = :each, *args, &size)", toEnum)
	for _, name := range []string{"chunk", "chunk_while", "slice_after", "slice_before", "slice_when"} {
		d.Def(name+"(*args, &block)", func(c *call, self value, args arguments) value {
			result := c.Super(self, c.Forward(args))
			if c.IsA(result, lazyClass) {
				return result
			}
			return lazy(c, result, nil)
		}).Does(rt.KeepsBlock).Uses(rt.Iteration | rt.Comparison)
	}
	defineStages(d)
}

func lazy(c *call, self value, _ arguments) value {
	return rt.NewData(c, lazyClass, enumerator{receiver: self, method: symEach, sizer: sizeOf, bare: true})
}

func lazyInitialize(c *call, self value, args arguments) value {
	block := lazyBlock(c, "new")
	*rt.Write[enumerator](c, self) = enumerator{
		receiver: args[0], method: symEach, size: args.At(1), stage: &stage{start: startCustom, block: block},
	}
	return self
}

// startCustom is the stage of Lazy.new, whose block passes values on to a Yielder.
func startCustom(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) value {
		source := newGenerator(r.call, s.block)
		return unlessEnded(walkMethod(r.call, source, symEach, rt.Invocation{Args: it.values(r.call, nil)}, emit), rt.Nil)
	}
}

func lazyBlock(c *call, name string) *rt.Proc {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "tried to call lazy %s without a block", name)
	}
	return c.KeepBlock()
}

// addStage makes the Lazy that passes the elements of self through s.
func addStage(c *call, self value, args arguments, s stage, size rt.Func) value {
	return rt.NewData(c, lazyClass, enumerator{receiver: self, method: c.Method().Name, args: keepArgs(c, args), sizer: size, stage: &s})
}

// runPipeline gives the call's block what comes out of the stage of e.
func runPipeline(c *call, e *enumerator, args arguments) value {
	r := &pipeline{c, c.NewArray(0)}
	var visit visitor = func(it item) value { return offerWhole(it, c) }
	for depth := 0; ; depth++ {
		// Each stage calls the next, so their number is a depth of recursion.
		c.Step(1)
		if depth > c.Interp().MaxDepth {
			c.RaiseTooDeep()
		}
		if visit = e.stage.start(r, e.stage, visit); visit == nil {
			return rt.Nil
		}
		before, ok := rt.As[enumerator](c, e.receiver)
		if !ok || before.stage == nil {
			break
		}
		e = before
	}
	source := e.receiver
	if start, ok := rt.As[enumerator](c, source); ok && start.bare {
		source = start.receiver
	}
	return unless(walkWith(c, source, args, func(it item) value {
		if it.shape == empty {
			it.shape = single
		}
		return visit(it)
	}), rt.Nil)
}
