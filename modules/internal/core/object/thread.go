package object

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// thread is the payload of a Thread. It outlasts the running thread, and its evaluation.
type thread struct {
	live    *rt.Thread // nil for the main thread
	spawned bool
	joiners rt.Waiters
	// start holds its block and arguments, and held the locks that it has taken.
	start, held []value
	origin      string

	result, failure value
	name            value
	priority        int
	// locals belong to the running fiber, and variables to the thread. Each is a hash or nil.
	locals, variables value
	// fiber is the Fiber that is running, and storage its Fiber#storage.
	fiber, storage value
	quiet, aborts  bool
}

// CopyPayload implements [rt.Copier].
func (*thread) CopyPayload(c *call) { c.Raise(rt.TypeError, "allocator undefined for Thread") }

// threadDefaults is what new threads start with.
type threadDefaults struct{ quiet, aborts bool }

var (
	symInitializeThread = rt.Intern("initialize")
	symThreadReport     = rt.Intern("full_message")
)

func defineThread(b *rt.Builder) {
	class := b.Class(threadClass).Allocator(rt.NoAllocator)
	b.Class(rt.Fatal)
	static := class.Static()
	static.Def("new(*arguments, &block)", threadNew).Once()
	static.Def("start, fork(*arguments, &block)", func(c *call, self value, args arguments) value {
		if !c.HasBlock() {
			c.Raise(rt.ArgumentError, "tried to create Proc object without a block")
		}
		return startThread(c, rt.NewData(c, c.Class(self), thread{}), args)
	}).Once()
	static.Def("current() -> Thread", func(c *call, _ value, _ arguments) value { return currentThread(c) })
	static.Def("main() -> Thread", func(c *call, _ value, _ arguments) value { return mainThread(c) })
	static.Def("list()", threadList)
	static.Def("pass() -> nil", func(c *call, _ value, _ arguments) value {
		c.Pass()
		return rt.Nil
	})
	static.Def("stop() -> nil", func(c *call, _ value, _ arguments) value {
		if !c.HasThreads() {
			c.Raise(rt.ThreadError, "stopping only thread\n\tnote: use sleep to stop forever")
		}
		c.WaitUntil(nil, rt.Forever, nil)
		return rt.Nil
	})
	static.Def("exit()", func(c *call, _ value, _ arguments) value { return threadKill(c, currentThread(c), nil) })
	static.Def("kill(thread)", func(c *call, _ value, args arguments) value { return threadKill(c, args[0], nil) })
	static.Def("handle_interrupt(timings, &block) -> block", handleInterrupt).Once()
	static.Def("pending_interrupt?(error = nil)", func(c *call, _ value, _ arguments) value { return rt.Bool(c.Thread().Interrupted()) })

	class.Def("initialize(*arguments, &block)", threadInitialize).Once()
	class.Def("join(limit = nil) -> self", threadJoin)
	class.Def("value()", func(c *call, self value, _ arguments) value {
		c.Must(threadJoin(c, self, nil))
		return rt.Read[thread](c, self).result
	})
	class.Def("kill, terminate, exit() -> self", threadKill)
	class.Def("raise(*arguments) -> nil", threadRaise)
	class.Def("wakeup() -> self", threadWakeup)
	class.Def("run() -> self", func(c *call, self value, _ arguments) value {
		threadWakeup(c, self, nil)
		c.Pass()
		return self
	})
	class.Def("alive?()", func(c *call, self value, _ arguments) value { return rt.Bool(liveThread(c, self).Alive()) })
	class.Def("stop?()", func(c *call, self value, _ arguments) value { return rt.Bool(threadState(c, self) != "run") })
	class.Def("status() -> String | Boolean", threadStatus)
	class.Def("to_s, inspect() -> String", threadInspect)
	class.Def("backtrace(start = 0, length = nil) -> Array", threadBacktrace(frameArray))
	class.Def("backtrace_locations(start = 0, length = nil) -> Array", threadBacktrace(locationArray))
	class.Def("pending_interrupt?(error = nil)", func(c *call, self value, _ arguments) value {
		t := liveThread(c, self)
		return rt.Bool(t.Alive() && t.Interrupted())
	})
	defineThreadSettings(class)
	defineThreadLocals(class)
	defineLocks(b)
	defineQueues(b)
	defineFiber(b)
}

// requireThreads raises in a turn of the first release, which left threads out.
func requireThreads(c *call, feature, instead string) {
	if c.FirstRelease() {
		c.RaiseExcluded(feature, instead)
	}
}

func mainThread(c *call) value {
	main := rt.State[thread](c)
	if c.ClassOf(main) == rt.ObjectClass {
		c.Adopt(main, threadClass)
	}
	return main
}

func currentThread(c *call) value {
	if object := c.ThreadObject(); !c.IsNil(object) {
		return object
	}
	return mainThread(c)
}

// liveThread returns the running thread behind a Thread, or nil if it has ended.
func liveThread(c *call, self value) *rt.Thread {
	t := rt.Read[thread](c, self)
	if !c.Identical(self, mainThread(c)) {
		return t.live
	}
	return c.MainThread()
}

func threadNew(c *call, class value, args arguments) value {
	requireThreads(c, "Thread.new", insteadOfThread)
	self := rt.NewData(c, c.Class(class), thread{})
	initialize := c.Forward(args)
	c.SendWith(self, symInitializeThread, initialize)
	if !rt.Read[thread](c, self).spawned {
		c.Raise(rt.ThreadError, "uninitialized thread - check '%s#initialize'", c.Class(class))
	}
	return self
}

func threadInitialize(c *call, self value, args arguments) value {
	if !c.HasBlock() {
		c.Raise(rt.ThreadError, "must be called with a block")
	}
	if rt.Read[thread](c, self).spawned || c.Identical(self, mainThread(c)) {
		c.Raise(rt.ThreadError, "already initialized thread")
	}
	return startThread(c, self, args)
}

func startThread(c *call, self value, args arguments) value {
	requireThreads(c, "Thread.start", insteadOfThread)
	t, defaults := rt.Read[thread](c, self), rt.Read[threadDefaults](c, rt.State[threadDefaults](c))
	block, keywords := c.KeepBlock(), c.KeywordsLast()
	c.Charge(len(args) * rt.SizeOf(new(value)))
	t.start, t.quiet = append([]value{block.Value()}, args...), defaults.quiet
	t.storage = c.Copy(rt.Read[thread](c, currentThread(c)).storage)
	t.live = c.Spawn(self, block, func(c *call) { t.run(c, self, block, keywords) })
	t.spawned, t.origin = true, fmt.Sprintf(" %s:%d", t.live.Origin().File, t.live.Origin().Line)
	return self
}

// run is the whole life of a thread.
func (t *thread) run(c *call, self value, block *rt.Proc, keywords bool) {
	defer func() { t.live, t.start = nil, nil }()
	u := c.Protect(func() {
		c.CheckLive()
		c.CheckInterrupts()
		t.result = c.CallProcWith(block, rt.Invocation{Args: t.start[1:], Keywords: keywords})
	})
	for len(t.held) > 0 {
		rt.Read[lock](c, t.held[len(t.held)-1]).release(c)
	}
	if u != nil && u.Kind == rt.UnwindRaise {
		t.fail(c, self, u.Value)
	}
	c.WakeAll(&t.joiners)
}

// fail deals with the exception that ended the thread. An exit ends the whole script.
func (t *thread) fail(c *call, self, exception value) {
	exits := c.IsA(exception, rt.SystemExit)
	if !exits {
		t.failure = exception
	}
	if !exits && !t.quiet {
		c.Protect(func() { // the policy may keep the report from the output
			c.Fresh(func(c *call) value {
				report := c.Str(c.Send(exception, symThreadReport))
				c.Print(effect.Stderr, c.Inspect(self)+" terminated with exception (report_on_exception is true):\n"+strings.TrimSuffix(report, "\n")+"\n")
				return rt.Nil
			})
		})
	}
	if exits || t.aborts || rt.Read[threadDefaults](c, rt.State[threadDefaults](c)).aborts {
		c.Interrupt(c.MainThread(), exception)
	}
}

// waitLimit converts a number of seconds, or nil for no limit. A negative one is zero.
func waitLimit(c *call, seconds value) time.Duration {
	if c.IsNil(seconds) {
		return rt.Forever
	}
	limit := c.Float(seconds)
	if limit >= rt.Forever.Seconds()/2 {
		return rt.Forever
	} else if limit > 0 {
		return time.Duration(limit * float64(time.Second))
	}
	return 0
}

func threadJoin(c *call, self value, args arguments) value {
	t, live := rt.Read[thread](c, self), liveThread(c, self)
	if !c.IsNil(args.At(0)) && !c.IsA(args[0], rt.NumericClass) {
		c.Raise(rt.TypeError, "timeout must be non-negative Float or Integer")
	}
	switch limit := waitLimit(c, args.At(0)); {
	case live == c.Thread():
		c.Raise(rt.ThreadError, "Target thread must not be current thread")
	case live == c.MainThread():
		c.Raise(rt.ThreadError, "Target thread must not be main thread")
	case !c.WaitUntil(&t.joiners, limit, func() bool { return t.live == nil }):
		return rt.Nil
	}
	if !c.IsNil(t.failure) {
		return c.Fail(t.failure)
	}
	return self
}

func threadKill(c *call, self value, _ arguments) value {
	switch t := liveThread(c, self); {
	case t == c.MainThread():
		exit := c.NewError(rt.SystemExit, "exit")
		c.SetIvar(exit, rt.FieldStatus, rt.Int(0))
		c.Interrupt(t, exit)
	case t.Alive():
		c.Kill(t)
	}
	return self
}

func threadRaise(c *call, self value, args arguments) value {
	c.CheckArity(len(args), 0, 3)
	if !liveThread(c, self).Alive() {
		return rt.Nil
	}
	exception := c.NewError(rt.RuntimeError, "unhandled exception")
	if len(args) > 0 {
		exception = makeException(c, args)
	}
	if t := liveThread(c, self); t.Alive() { // making the exception ran script code
		c.Interrupt(t, exception)
		c.Pass()
	}
	return rt.Nil
}

func threadWakeup(c *call, self value, _ arguments) value {
	t := liveThread(c, self)
	if !t.Alive() {
		c.Raise(rt.ThreadError, "killed thread")
	}
	c.Wake(t)
	return self
}

func threadState(c *call, self value) string {
	switch t := liveThread(c, self); {
	case !t.Alive():
		return "dead"
	case t.Waiting():
		return "sleep"
	}
	return "run"
}

func threadStatus(c *call, self value, _ arguments) value {
	if state := threadState(c, self); state != "dead" {
		return c.NewString(state)
	}
	if c.IsNil(rt.Read[thread](c, self).failure) {
		return rt.False
	}
	return rt.Nil
}

func threadInspect(c *call, self value, _ arguments) value {
	t, name := rt.Read[thread](c, self), ""
	if !c.IsNil(t.name) {
		name = "@" + c.Str(t.name)
	}
	return c.NewString(strings.TrimSuffix(c.DefaultToS(self), ">") + name + t.origin + " " + threadState(c, self) + ">")
}

func threadBacktrace(convert func(*call, []rt.Location) value) rt.Func {
	return func(c *call, self value, args arguments) value {
		if t := liveThread(c, self); t.Alive() {
			return chooseFrames(c, c.BacktraceOf(t), 0, args, convert)
		}
		return rt.Nil
	}
}

func threadList(c *call, _ value, _ arguments) value {
	list := c.NewArray(0)
	list.Push(c, mainThread(c))
	for _, t := range c.Threads()[1:] {
		c.Step(1)
		list.Push(c, t.Object)
	}
	return list.Value()
}

func handleInterrupt(c *call, _ value, args arguments) (result value) {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "block is needed.")
	}
	var masks []rt.Mask
	for class, timing := range c.Hash(args[0]).All {
		i := slices.Index([]string{"immediate", "on_blocking", "never"}, c.Symbol(timing).String())
		if i < 0 {
			c.Raise(rt.ArgumentError, "unknown mask signature")
		}
		masks = append(masks, rt.Mask{Class: c.Class(class), Timing: rt.Timing(i)})
	}
	in := c.Interp()
	slices.SortStableFunc(masks, func(a, b rt.Mask) int { return len(in.Ancestors(a.Class)) - len(in.Ancestors(b.Class)) })
	c.WithMasks(masks, func() { result = c.YieldAll() })
	return result
}
