package rt

import (
	"iter"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// Coroutine is native code that can stop in the middle, on a stack of its own,
// as an external enumerator does. One that a payload no longer holds is ended.
type Coroutine struct {
	in      *Interp
	stack   *stack // nil for one that a snapshot could not keep
	next    func() (Value, bool)
	stop    func()
	thread  *Thread // that made it, or nil for the main one
	failure *Unwind
	running bool
	mark    uint8
}

// coroutineSize is a goroutine, with the stack it soon grows.
const coroutineSize = 16 << 10

// maxResumers bounds coroutines that resume one another, each on a goroutine.
const maxResumers = 200

// closing is the panic that ends a parked coroutine.
var closing = &Unwind{Kind: UnwindStop, Stop: &Stop{Reason: StopCancelled, Code: "cancelled", Message: "the enumerator was closed"}}

// NewCoroutine prepares body, which must use the Call it is given and never c.
// It calls suspend to hand a value to Resume.
func (c *Call) NewCoroutine(body func(c *Call, suspend func(Value))) *Coroutine {
	in := c.in
	in.charge(coroutineSize)
	co := &Coroutine{in: in, stack: in.newStack(), thread: in.spawnedThread(), mark: in.mark}
	co.next, co.stop = iter.Pull(func(yield func(Value) bool) {
		root := in.Call
		defer func() {
			if r := recover(); r != nil {
				co.failure = in.Recovered(r, root)
			}
		}()
		body(root, func(v Value) {
			if in.stack != co.stack {
				in.Call.Raise(FiberError, "can't yield to an enumerator from outside its own run")
			}
			if mutant.Off != mutant.Suspend {
				in.Call.Decide() // what was read on the way here decides how far the source got
			}
			if !yield(root.Labelled(v)) {
				panic(closing)
			}
		})
	})
	if in.coroutines == nil {
		in.coroutines = map[*Coroutine]struct{}{}
	}
	in.coroutines[co] = struct{}{}
	return co
}

// Resume runs the coroutine until it suspends, and reports false if it ended
// instead. What it raises is raised here.
func (co *Coroutine) Resume(c *Call) (Value, bool) {
	in := co.in
	if co.stack == nil {
		c.RaiseNotKept("the place that this enumerator had reached")
	}
	if co.thread != in.spawnedThread() {
		c.Raise(FiberError, "fiber called across threads")
	}
	if co.running {
		c.Raise(FiberError, "attempt to resume the current fiber")
	}
	if co.stack.resumers = in.stack.resumers + 1; co.stack.resumers > maxResumers {
		c.RaiseTooDeep()
	}
	c.enterScript(nil)
	var v Value
	var suspended bool
	co.on(func() { v, suspended = co.next() })
	c.read(co.stack.rootCall.total)
	if !suspended {
		delete(in.coroutines, co)
	}
	if u := co.failure; u != nil && u != closing {
		co.failure = nil
		panic(u)
	}
	return v, suspended
}

// Close ends the coroutine where it stands, unless it is running.
func (co *Coroutine) Close() {
	if !co.running && co.stack != nil {
		pending := co.in.Pending
		co.on(co.stop)
		co.in.Pending = pending
		delete(co.in.coroutines, co)
	}
}

// on runs step with the coroutine's stack in place of the current one.
func (co *Coroutine) on(step func()) {
	in := co.in
	from, lastError := in.stack, in.LastError
	co.stack.resumer, co.stack.resumerFrame, co.running = from, in.Frame, true
	in.switchTo(co.stack)
	step()
	in.switchTo(from)
	co.stack.resumer, co.stack.resumerFrame, co.running = nil, nil, false
	in.LastError = lastError
}

// Trace implements [Traceable].
func (co *Coroutine) Trace(t *Tracer) {
	if co.mark == co.in.mark && co.running || co.stack == nil {
		return
	}
	co.mark = co.in.mark
	t.bytes += coroutineSize
	if !co.running {
		t.frames(co.stack)
		for c := co.stack.call; c != nil; c = c.parent {
			for _, h := range c.pins[:c.pinCount] {
				t.object(h)
			}
			t.bytes += c.held + callSize
		}
	}
}
