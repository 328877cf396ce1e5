package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// A script has one thread. What is written only to be safe among several, such
// as a lock or a thread-local variable, still works.

var (
	mutexClass   = rt.NewClass(threadClass, "Mutex", rt.ObjectClass)
	monitorClass = rt.NewClass(rt.ObjectClass, "Monitor", rt.ObjectClass)
	monitorMixin = rt.NewModule(rt.ObjectClass, "MonitorMixin")
	queueClass   = rt.NewClass(threadClass, "Queue", rt.ObjectClass)

	closedQueueError = rt.NewClass(rt.ObjectClass, "ClosedQueueError", rt.StopIteration)

	fieldLockDepth = rt.Intern("lock_depth")
)

// onlyThread is the payload of Thread.current.
type onlyThread struct{}

func defineThread(b *rt.Builder) {
	thread := b.Class(threadClass).Allocator(rt.NoAllocator)
	thread.Static().Def("current, main() -> Thread", func(c *call, _ value, _ arguments) value {
		current := rt.State[onlyThread](c)
		if c.ClassOf(current) != threadClass {
			c.Adopt(current, threadClass)
		}
		return current
	})
	thread.Static().Def("pass()", returns(rt.Nil))
	local := func(c *call, key value) *rt.Symbol { return c.NewSymbol("." + c.Symbol(key).String()) }
	thread.Def("[], thread_variable_get(key)", func(c *call, self value, args arguments) value {
		v, _ := c.Ivar(self, local(c, args[0]))
		return v
	}).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	thread.Def("[]=, thread_variable_set(key, value)", func(c *call, self value, args arguments) value {
		c.SetIvar(self, local(c, args[0]), args[1])
		return args[1]
	}).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	thread.Def("name()", returns(rt.Nil))
	thread.Def("key?, thread_variable?(key)", func(c *call, self value, args arguments) value {
		v, _ := c.Ivar(self, local(c, args[0]))
		return rt.Bool(!c.IsNil(v))
	}).Uses(rt.Iteration | rt.Conversion | rt.Hashing)

	b.Class(rt.ObjectClass).Const("Mutex", mutexClass.Value())
	mutex := b.Class(mutexClass)
	mutex.Def("lock()", lockOnce)
	mutex.Def("unlock()", unlock)
	mutex.Def("synchronize(&block)", synchronize(lockOnce)).Once()
	mutex.Def("locked?, owned?()", isLocked)
	mutex.Def("try_lock()", func(c *call, self value, _ arguments) value {
		free := lockDepth(c, self) == 0
		if free {
			lock(c, self, nil)
		}
		return rt.Bool(free)
	})
	for _, monitor := range [...]rt.Definer{b.Class(monitorClass), b.Class(monitorMixin)} {
		monitor.Def("mon_enter()", lock)
		monitor.Def("mon_exit()", unlock)
		monitor.Def("synchronize, mon_synchronize(&block)", synchronize(lock)).Once()
		monitor.Def("mon_locked?, mon_owned?()", isLocked)
	}
	b.Class(monitorClass).Def("enter()", lock)
	b.Class(monitorClass).Def("exit() -> nil", unlock)
	b.Class(monitorMixin).Private().Def("mon_initialize()", returns(rt.Nil))
	defineQueue(b)
}

func lockDepth(c *call, self value) int {
	if depth, ok := c.Ivar(self, fieldLockDepth); ok {
		return c.Int(depth)
	}
	return 0
}

func isLocked(c *call, self value, _ arguments) value { return rt.Bool(lockDepth(c, self) > 0) }

func lock(c *call, self value, _ arguments) value {
	c.SetIvar(self, fieldLockDepth, rt.Int(lockDepth(c, self)+1))
	return self
}

func lockOnce(c *call, self value, _ arguments) value {
	if lockDepth(c, self) > 0 {
		c.Raise(rt.ThreadError, "deadlock; recursive locking")
	}
	return lock(c, self, nil)
}

func unlock(c *call, self value, _ arguments) value {
	depth := lockDepth(c, self)
	if depth == 0 {
		c.Raise(rt.ThreadError, "Attempt to unlock a mutex which is not locked")
	}
	c.SetIvar(self, fieldLockDepth, rt.Int(depth-1))
	return self
}

func synchronize(enter rt.Func) rt.Func {
	return func(c *call, self value, _ arguments) (result value) {
		if !c.HasBlock() {
			c.Raise(rt.ThreadError, "must be called with a block")
		}
		enter(c, self, nil)
		c.Ensure(func() { result = c.YieldAll() }, func() { unlock(c, self, nil) })
		return result
	}
}

// queue is the payload of a Queue, which scripts also use as a plain work list.
type queue struct {
	items  value // an array
	closed bool
}

func defineQueue(b *rt.Builder) {
	b.Class(rt.ObjectClass).Const("Queue", queueClass.Value())
	b.Class(closedQueueError)
	class := b.Class(queueClass).Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, queue{items: c.ArrayOf()})
	})
	length := func(c *call, self value) int { return c.Array(rt.Read[queue](c, self).items).Len() }
	items := func(c *call, self value) *rt.Array { return c.MutArray(rt.Write[queue](c, self).items) }
	class.Def("initialize(items = [])", func(c *call, self value, args arguments) value {
		if len(args) > 0 {
			given := c.Array(c.Convert(args[0], rt.KindArray, "Array", symToA))
			items(c, self).Append(c, given.Values()...)
		}
		return self
	})
	class.Def("push, <<, enq(item)", func(c *call, self value, args arguments) value {
		if rt.Read[queue](c, self).closed {
			c.Raise(closedQueueError, "queue closed")
		}
		items(c, self).Push(c, args[0])
		return self
	}).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("pop, shift, deq(non_block = false, timeout: nil)", func(c *call, self value, args arguments) value {
		list := items(c, self)
		first := list.At(0)
		switch timeout, _ := c.Keyword("timeout"); {
		case list.Len() > 0:
			list.Shift(1)
		case c.Truthy(args.At(0)):
			c.Raise(rt.ThreadError, "queue empty")
		case c.IsNil(timeout) && !rt.Read[queue](c, self).closed:
			c.Raise(rt.ThreadError, "the queue is empty and no other thread can fill it: test empty? first")
		}
		return first
	}).Uses(rt.Iteration)
	class.Def("size, length() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(length(c, self)) }).Uses(rt.NoProtocol)
	class.Def("empty?()", func(c *call, self value, _ arguments) value { return rt.Bool(length(c, self) == 0) }).Uses(rt.NoProtocol)
	class.Def("closed?()", func(c *call, self value, _ arguments) value { return rt.Bool(rt.Read[queue](c, self).closed) })
	class.Def("clear()", func(c *call, self value, _ arguments) value {
		items(c, self).Resize(c, 0)
		return self
	}).Does(rt.Mutates)
	class.Def("close()", func(c *call, self value, _ arguments) value {
		rt.Write[queue](c, self).closed = true
		return self
	})
}
