package object

import (
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	mutexClass            = rt.NewClass(threadClass, "Mutex", rt.ObjectClass)
	conditionClass        = rt.NewClass(threadClass, "ConditionVariable", rt.ObjectClass)
	monitorClass          = rt.NewClass(rt.ObjectClass, "Monitor", rt.ObjectClass)
	monitorMixin          = rt.NewModule(rt.ObjectClass, "MonitorMixin")
	monitorConditionClass = rt.NewClass(monitorMixin, "ConditionVariable", rt.ObjectClass)

	fieldMonitor = rt.Intern("monitor")
)

// lock is the payload of a Mutex or a Monitor. It has no label of its own: whatever
// decides that a lock is taken or released raises the control label.
type lock struct {
	self, owner value
	depth       int
	waiters     rt.Waiters
}

// CopyPayload implements [rt.Copier]. A copy is not locked.
func (l *lock) CopyPayload(*call) { *l = lock{} }

// condition is the payload of a ConditionVariable. Monitor is that of one made by new_cond.
type condition struct {
	monitor value
	waiters rt.Waiters
}

// CopyPayload implements [rt.Copier].
func (v *condition) CopyPayload(*call) { v.waiters = rt.Waiters{} }

func defineLocks(b *rt.Builder) {
	mutex := b.Class(mutexClass).Allocator(newLock)
	b.Class(rt.ObjectClass).Const("Mutex", mutexClass.Value())
	mutex.Def("lock() -> self", mutexLock).Uses(rt.NoProtocol)
	mutex.Def("unlock() -> self", mutexUnlock).Uses(rt.NoProtocol)
	mutex.Def("synchronize(&block) -> block", synchronize(mutexLock, mutexUnlock)).Once()
	mutex.Def("try_lock() -> Boolean", func(c *call, self value, _ arguments) value { return rt.Bool(lockOf(c, self).try(c)) })
	mutex.Def("locked?()", isLocked)
	mutex.Def("owned?()", isOwned)
	mutex.Def("sleep(seconds = nil) -> Integer", func(c *call, self value, args arguments) value {
		return lockOf(c, self).sleep(c, nil, args.At(0))
	})

	monitor, mixin := b.Class(monitorClass).Allocator(newLock), b.Class(monitorMixin)
	monitor.Def("enter, mon_enter() -> nil", monitorEnter)
	monitor.Def("exit, mon_exit() -> nil", monitorExit)
	monitor.Def("try_enter() -> Boolean", monitorTry)
	mixin.Def("mon_enter() -> nil", monitorEnter)
	mixin.Def("mon_exit() -> nil", monitorExit)
	mixin.Private().Def("mon_initialize()", returns(rt.Nil))
	for _, d := range [...]rt.Definer{monitor, mixin} {
		d.Def("synchronize, mon_synchronize(&block) -> block", synchronize(monitorEnter, monitorExit)).Once()
		d.Def("mon_try_enter, try_mon_enter() -> Boolean", monitorTry)
		d.Def("mon_locked?()", isLocked)
		d.Def("mon_owned?()", isOwned)
		d.Def("mon_check_owner() -> nil", func(c *call, self value, _ arguments) value {
			ownMonitor(c, self)
			return rt.Nil
		})
		d.Def("new_cond()", func(c *call, self value, _ arguments) value {
			return rt.NewData(c, monitorConditionClass, condition{monitor: lockOf(c, self).self})
		})
	}
	defineConditions(b)
}

func newLock(c *call, class *rt.Class) value {
	self := rt.NewData(c, class, lock{})
	rt.Read[lock](c, self).self = self
	return self
}

// lockOf returns the lock of a Mutex or Monitor, or the one that MonitorMixin keeps in an object.
func lockOf(c *call, self value) *lock {
	l, ok := rt.As[lock](c, self)
	if !ok {
		if !c.IsA(self, monitorMixin) {
			return rt.Read[lock](c, self)
		}
		monitor, made := c.Ivar(self, fieldMonitor)
		if !made {
			monitor = newLock(c, monitorClass)
			c.SetIvar(self, fieldMonitor, monitor)
		}
		return lockOf(c, monitor)
	}
	if c.IsNil(l.self) { // a copy
		c.Decide()
		l.self = self
	}
	if l.depth > 0 && !c.Identical(l.owner, mainThread(c)) && rt.Read[thread](c, l.owner).live == nil {
		l.owner, l.depth = rt.Nil, 0 // a stop ended its thread
	}
	return l
}

func (l *lock) isOwn(c *call) bool { return l.depth > 0 && c.Identical(l.owner, currentThread(c)) }

func (l *lock) try(c *call) bool {
	c.Decide()
	if l.depth > 0 {
		return false
	}
	l.owner, l.depth = currentThread(c), 1
	if t := rt.Read[thread](c, l.owner); t.spawned {
		c.Charge(2 * rt.SizeOf(new(value)))
		t.held = append(t.held, l.self)
	}
	return true
}

func (l *lock) take(c *call) { c.WaitUntil(&l.waiters, rt.Forever, func() bool { return l.try(c) }) }

func (l *lock) release(c *call) {
	c.Decide()
	t := rt.Read[thread](c, l.owner)
	for i, held := range slices.Backward(t.held) {
		c.Step(1)
		if rt.Read[lock](c, held) == l {
			t.held = slices.Delete(t.held, i, i+1)
			break
		}
	}
	l.owner, l.depth = rt.Nil, 0
	c.WakeOne(&l.waiters)
}

func (l *lock) mustOwn(c *call) {
	switch {
	case l.depth == 0:
		c.Raise(rt.ThreadError, "Attempt to unlock a mutex which is not locked")
	case !l.isOwn(c):
		c.Raise(rt.ThreadError, "Attempt to unlock a mutex which is locked by another thread/fiber")
	}
}

// sleep waits without the lock, and takes it again however the wait ends. It returns
// the whole seconds that it slept, or nil if the time ran out.
func (l *lock) sleep(c *call, on *rt.Waiters, seconds value) (slept value) {
	limit := rt.Forever
	if !c.IsNil(seconds) {
		limit = waitLimit(c, rt.Float(interval(c, seconds)))
	}
	l.mustOwn(c)
	depth, start := l.depth, c.Effects().Now()
	l.release(c)
	c.Ensure(func() {
		if c.WaitUntil(on, limit, nil) {
			slept = rt.Int(int(c.Effects().Now().Sub(start) / time.Second))
		}
	}, func() {
		c.WithMasks([]rt.Mask{{Class: rt.BasicObjectClass, Timing: rt.Never}}, func() {
			l.take(c)
			l.depth = depth
		})
	})
	return slept
}

func isLocked(c *call, self value, _ arguments) value { return rt.Bool(lockOf(c, self).depth > 0) }

func isOwned(c *call, self value, _ arguments) value { return rt.Bool(lockOf(c, self).isOwn(c)) }

func mutexLock(c *call, self value, _ arguments) value {
	l := lockOf(c, self)
	if l.isOwn(c) {
		c.Raise(rt.ThreadError, "deadlock; recursive locking")
	}
	l.take(c)
	return self
}

func mutexUnlock(c *call, self value, _ arguments) value {
	l := lockOf(c, self)
	l.mustOwn(c)
	l.release(c)
	return self
}

func monitorTry(c *call, self value, _ arguments) value {
	l := lockOf(c, self)
	if !l.isOwn(c) {
		return rt.Bool(l.try(c))
	}
	c.Decide()
	l.depth++
	return rt.True
}

func monitorEnter(c *call, self value, _ arguments) value {
	if !c.Truthy(monitorTry(c, self, nil)) {
		lockOf(c, self).take(c)
	}
	return rt.Nil
}

func ownMonitor(c *call, self value) *lock {
	l := lockOf(c, self)
	if !l.isOwn(c) {
		c.Raise(rt.ThreadError, "current fiber not owner")
	}
	return l
}

func monitorExit(c *call, self value, _ arguments) value {
	l := ownMonitor(c, self)
	c.Decide()
	if l.depth > 1 {
		l.depth--
	} else {
		l.release(c)
	}
	return rt.Nil
}

func synchronize(enter, exit rt.Func) rt.Func {
	return func(c *call, self value, _ arguments) (result value) {
		if !c.HasBlock() {
			c.Raise(rt.ThreadError, "must be called with a block")
		}
		enter(c, self, nil)
		l, in := lockOf(c, self), c.Interp()
		defer func() {
			if in.Live() != nil { // a stop runs no ensure clause, and the next evaluation must find the lock free
				l.owner, l.depth = rt.Nil, 0
			}
		}()
		c.Ensure(func() { result = c.YieldAll() }, func() { exit(c, self, nil) })
		return result
	}
}

func defineConditions(b *rt.Builder) {
	class := b.Class(conditionClass).Allocator(func(c *call, class *rt.Class) value {
		requireThreads(c, "ConditionVariable.new", insteadOfThread)
		return rt.NewData(c, class, condition{})
	})
	b.Class(rt.ObjectClass).Const("ConditionVariable", conditionClass.Value())
	class.Def("wait(mutex, seconds = nil) -> Integer", func(c *call, self value, args arguments) value {
		return lockOf(c, args[0]).sleep(c, &rt.Read[condition](c, self).waiters, args.At(1))
	})

	bound := b.Class(monitorConditionClass).Allocator(rt.NoAllocator)
	wait := func(c *call, self value, args arguments) value {
		v := rt.Read[condition](c, self)
		return rt.Bool(!c.IsNil(ownMonitor(c, v.monitor).sleep(c, &v.waiters, args.At(0))))
	}
	bound.Def("wait(seconds = nil) -> Boolean", wait)
	for _, name := range []string{"wait_while", "wait_until"} {
		until := name == "wait_until"
		bound.Def(name+"(&block) -> nil", func(c *call, self value, _ arguments) value {
			for c.Truthy(c.YieldAll()) != until {
				wait(c, self, nil)
			}
			return rt.Nil
		})
	}
	for _, d := range [...]rt.Definer{class, bound} {
		d.Def("signal() -> self", func(c *call, self value, _ arguments) value {
			c.WakeOne(&rt.Read[condition](c, self).waiters)
			return self
		})
		d.Def("broadcast() -> self", func(c *call, self value, _ arguments) value {
			c.WakeAll(&rt.Read[condition](c, self).waiters)
			return self
		})
	}
}
