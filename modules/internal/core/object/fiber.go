package object

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var fiberClass = rt.NewClass(rt.ObjectClass, "Fiber", rt.ObjectClass)

// fiber is the payload of a Fiber. One without a block stands for its thread's first.
type fiber struct {
	block     value
	coroutine *rt.Coroutine // nil until it is first resumed, and once it has ended
	suspend   func(value)
	killed    *rt.Unwind // what unwinds it, once it has been killed
	ended     bool
	active    bool // it is running, or has resumed another
	// passed is what crosses when it is resumed or ends. An exception to raise comes
	// with raises set, and a kill is nil with raises set.
	passed value
	raises bool
	// locals and storage are its thread's while it runs, and then hold those of its resumer.
	locals, storage value
}

// CopyPayload implements [rt.Copier].
func (f *fiber) CopyPayload(*call) { *f = fiber{ended: true} }

func defineFiber(b *rt.Builder) {
	class := b.Class(fiberClass).Allocator(func(c *call, class *rt.Class) value {
		requireThreads(c, "Fiber.new", "use Enumerator.new { |y| y << value } and call next on it")
		return rt.NewData(c, class, fiber{})
	})
	class.Def("initialize(blocking: false, storage: true, &block)", fiberInitialize).Does(rt.KeepsBlock)
	class.Def("resume(*arguments)", func(c *call, self value, args arguments) value { return resumeFiber(c, self, args, false) })
	class.Def("raise(*arguments)", func(c *call, self value, args arguments) value {
		exception := makeException(c, args)
		switch f := rt.Read[fiber](c, self); {
		case c.Identical(self, currentFiber(c)):
			return c.Fail(exception)
		case f.coroutine == nil && !f.ended:
			c.Raise(rt.FiberError, "cannot raise exception on unborn fiber")
		case f.ended:
			c.Raise(rt.FiberError, "dead fiber called")
		}
		return resumeFiber(c, self, arguments{exception}, true)
	})
	class.Def("kill() -> self", fiberKill)
	class.Def("alive?()", func(c *call, self value, _ arguments) value { return rt.Bool(!rt.Read[fiber](c, self).ended) })
	class.Def("storage()", func(c *call, self value, _ arguments) value {
		if !c.Identical(self, currentFiber(c)) {
			c.Raise(rt.ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to")
		}
		if storage := rt.Read[thread](c, currentThread(c)).storage; !c.IsNil(storage) {
			return c.Copy(storage)
		}
		return c.NewHash(0).Value()
	})
	class.Def("to_s, inspect() -> String", fiberInspect)
	b.Exclude(rt.Exclusion{Owner: fiberClass, Instance: true, Methods: "transfer", Instead: "use resume and Fiber.yield"})
	b.Exclude(rt.Exclusion{Owner: fiberClass, Methods: "schedule, set_scheduler", Instead: "use Thread.new or Parallel.map"})

	static, storage := class.Static(), localTable(fiberStorage)
	static.Def("yield(*values)", fiberYield)
	static.Def("current()", func(c *call, _ value, _ arguments) value { return currentFiber(c) })
	static.Def("scheduler, current_scheduler() -> nil", returns(rt.Nil))
	static.Def("[](key)", func(c *call, _ value, args arguments) value { return storage.get(c, currentThread(c), args) })
	static.Def("[]=(key, value)", func(c *call, _ value, args arguments) value { return storage.set(c, currentThread(c), args) })
}

func currentFiber(c *call) value {
	t := rt.Read[thread](c, currentThread(c))
	if c.IsNil(t.fiber) {
		t.fiber = rt.NewData(c, fiberClass, fiber{active: true})
	}
	return t.fiber
}

func fiberInitialize(c *call, self value, _ arguments) value {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "tried to create Proc object without a block")
	}
	storage, given := c.Keyword("storage")
	if !given || c.Kind(storage) == rt.KindTrue {
		storage = rt.Read[thread](c, currentThread(c)).storage
	} else if !c.IsNil(storage) && c.Kind(storage) != rt.KindHash {
		c.Raise(rt.ArgumentError, "storage must be a hash")
	}
	f := rt.Write[fiber](c, self)
	if f.active || f.coroutine != nil {
		c.Raise(rt.FiberError, "cannot initialize a fiber that has started")
	}
	f.block, f.storage = c.KeepBlock().Value(), c.Copy(storage)
	return self
}

func resumeFiber(c *call, self value, args arguments, raises bool) value {
	f := rt.Read[fiber](c, self)
	switch {
	case f.ended:
		c.Raise(rt.FiberError, "attempt to resume a terminated fiber")
	case f.active && c.Identical(self, currentFiber(c)):
		c.Raise(rt.FiberError, "attempt to resume the current fiber")
	case f.active && c.IsNil(f.block):
		c.Raise(rt.FiberError, "attempt to resume a resuming fiber")
	case f.active:
		c.Raise(rt.FiberError, "attempt to resume a resumed fiber (double resume)")
	case c.IsNil(f.block):
		c.Raise(rt.FiberError, "uninitialized Fiber")
	}
	c.Decide()
	if f.coroutine == nil {
		first, keywords := c.ArrayOf(args...), c.KeywordsLast()
		f.passed = first
		f.coroutine = c.NewCoroutine(func(c *call, suspend func(value)) { f.run(c, suspend, keywords) })
	} else {
		f.passed, f.raises = c.Pack(args), raises
	}
	t := rt.Read[thread](c, currentThread(c))
	resumer := t.fiber
	swap := func() { t.locals, f.locals, t.storage, f.storage = f.locals, t.locals, f.storage, t.storage }
	swap()
	t.fiber, f.active = self, true
	defer func() {
		swap()
		t.fiber, f.active = resumer, false
	}()
	if yielded, suspended := f.coroutine.Resume(c); suspended {
		return yielded
	}
	return f.passed
}

// run is the body of the fiber's coroutine.
func (f *fiber) run(c *call, suspend func(value), keywords bool) {
	defer func() { f.coroutine, f.suspend, f.killed, f.ended = nil, nil, nil, true }()
	f.suspend = suspend
	first := c.Array(f.passed).Values()
	u := c.Protect(func() { f.passed = c.CallProcWith(c.Proc(f.block), rt.Invocation{Args: first, Keywords: keywords}) })
	if u != nil && u != f.killed {
		panic(u)
	}
}

func (f *fiber) die(c *call) value {
	f.passed, f.killed = rt.Nil, &rt.Unwind{Kind: rt.UnwindThrow}
	return c.Abandon(f.killed)
}

func fiberYield(c *call, _ value, args arguments) value {
	f := rt.Read[fiber](c, currentFiber(c))
	if f.suspend == nil {
		c.Raise(rt.FiberError, "attempt to yield on a not resumed fiber")
	}
	f.suspend(c.Pack(args))
	raises := f.raises
	f.raises = false
	switch {
	case !raises:
		return f.passed
	case c.IsNil(f.passed):
		return f.die(c)
	}
	return c.Fail(f.passed)
}

func fiberKill(c *call, self value, _ arguments) value {
	f := rt.Read[fiber](c, self)
	c.Decide()
	switch {
	case f.suspend != nil && c.Identical(self, currentFiber(c)):
		return f.die(c)
	case f.coroutine != nil:
		resumeFiber(c, self, nil, true)
	case !f.active:
		f.ended = true
	}
	return self
}

func fiberInspect(c *call, self value, _ arguments) value {
	state := "created"
	switch f := rt.Read[fiber](c, self); {
	case f.ended:
		state = "terminated"
	case c.Identical(self, currentFiber(c)):
		state = "resumed"
	case f.coroutine != nil || f.active:
		state = "suspended"
	}
	return c.NewString(strings.TrimSuffix(c.DefaultToS(self), ">") + " (" + state + ")>")
}
