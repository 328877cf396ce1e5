package rt

import (
	"container/list"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
)

// Thread is one of a script's threads while it is alive. Each has a goroutine, but
// only the one that the [scheduler] has chosen runs, so nothing needs a lock.
type Thread struct {
	// Object is the thread as the script sees it. It is nil for the main thread.
	Object Value

	body   func(c *Call) // nil once it has started
	resume chan struct{}
	place  *list.Element // among the live threads, or nil once it has ended
	// waiting says that it is neither running nor ready to, and on where, if in a list.
	waiting bool
	on      *Waiters

	// What the interpreter holds for it while it runs.
	stack     *stack
	lastError Value
	pending   *Unwind
	alarms    []*alarm
	// block is what it runs, and match its own $~ or, while it runs, that of the others.
	block *Proc
	match Value
	state map[reflect.Type]Value

	interrupts []Value // exceptions, or nil for a kill
	accepted   []Value // at most one, to be raised at the next Poll
	masks      []Mask
	killed     bool
}

// threadSize is a goroutine, with the stack that it soon grows.
const threadSize = 16 << 10

// Trace implements [Traceable]. The scheduler counts the threads that are alive.
func (*Thread) Trace(*Tracer) {}

// Alive reports whether the thread has yet to end. It may be nil.
func (t *Thread) Alive() bool { return t != nil && t.place != nil }

// Waiting reports whether the thread waits for something other than its turn.
func (t *Thread) Waiting() bool { return t.waiting }

// Thread returns the running thread.
func (c *Call) Thread() *Thread { return c.in.scheduler().current }

// MainThread returns the thread that the evaluation started on.
func (c *Call) MainThread() *Thread { return c.in.scheduler().main }

// ThreadObject is the running thread's Object. It is cheaper than [Call.Thread] for
// a script that has no threads.
func (c *Call) ThreadObject() Value {
	if s := c.in.run.threads; s != nil {
		return s.current.Object
	}
	return Value{}
}

// Threads lists the threads that are alive, oldest first.
func (c *Call) Threads() []*Thread { return slices.Collect(c.in.scheduler().all) }

// spawnedThread returns the running thread, or nil if that is the main one.
func (in *Interp) spawnedThread() *Thread {
	if s := in.run.threads; s != nil && s.current != s.main {
		return s.current
	}
	return nil
}

// HasThreads reports whether any thread but the main one is alive.
func (c *Call) HasThreads() bool { return c.in.run.threads != nil && c.in.run.threads.live.Len() > 1 }

// Spawn starts a thread, which first runs when the current one gives way. Body must use
// the Call that it is given, never c, and object must keep alive what it has captured.
func (c *Call) Spawn(object Value, block *Proc, body func(c *Call)) *Thread {
	in := c.in
	s := in.scheduler()
	c.Decide()
	if limit := in.run.limits.MaxThreads; s.live.Len() > limit {
		in.limit("thread-limit", "has more than %d threads at once: use Parallel.map, or a few threads that share a Queue", limit)
	}
	in.charge(threadSize)
	t := &Thread{Object: object, body: body, block: block, resume: make(chan struct{}, 1), stack: in.newStack()}
	t.stack.origin = in.Site()
	t.place = s.live.PushBack(t)
	s.ready = append(s.ready, t)
	if s.live.Len() == 2 {
		s.startSlice()
	}
	return t
}

// run is a thread's goroutine.
func (s *scheduler) run(t *Thread, body func(c *Call)) {
	s.in.Enter(body) // a stop is in the run, where the main thread finds it
	s.live.Remove(t.place)
	t.place = nil
	s.wakeAll(&s.endings)
	s.handTo(s.next())
}

// ThreadState is [State] for what CRuby keeps for each thread.
func ThreadState[T any](c *Call) Value {
	t, key := c.in.spawnedThread(), reflect.TypeFor[T]()
	if t == nil {
		return State[T](c)
	}
	if t.state == nil {
		t.state = map[reflect.Type]Value{}
	}
	if _, ok := t.state[key]; !ok {
		t.state[key] = NewData(c, ObjectClass, *new(T))
	}
	return t.state[key]
}

// swapMatch exchanges the thread's $~ with that of the method which its block was
// written in. Threads share that method's locals, but not its $~.
func (t *Thread) swapMatch() {
	if t.block == nil || t.block.Code == nil || t.block.Code.Func.MatchRegister == 0 {
		return
	}
	fn, scope := t.block.Code.Func, t.block.Scope
	for range fn.MatchDepth - 1 {
		scope = scope.Outer
	}
	slot := scope.At(uint16(fn.MatchRegister))
	*slot, t.match = t.match, *slot
}

// UnfinishedThreads counts the threads that KillThreads would be the first to kill.
func (in *Interp) UnfinishedThreads() (n int) {
	if s := in.run.threads; s != nil {
		for t := range s.all {
			if t != s.main && !t.killed {
				n++
			}
		}
	}
	return n
}

// KillThreads kills every other thread and lets their ensure clauses run, as CRuby does
// when the main thread ends. It returns the stop that cut that short, or nil.
func (in *Interp) KillThreads() *Unwind {
	s := in.run.threads
	if s == nil || s.live.Len() == 1 {
		return nil
	}
	u := in.Enter(func(c *Call) {
		s.main.interrupts = nil
		for _, t := range c.Threads()[1:] {
			c.Kill(t)
		}
		c.WaitUntil(&s.endings, Forever, func() bool { return s.live.Len() == 1 })
	})
	if u != nil && u.Kind == UnwindStop {
		return u
	}
	return nil
}

// evaluationEnded unwinds the threads that are left, and runs none of their code.
var evaluationEnded = &Unwind{Kind: UnwindStop, Stop: &Stop{Reason: StopCancelled, Code: "cancelled", Message: "the evaluation has ended"}}

// end leaves no thread and no call behind. It runs on the main thread.
func (s *scheduler) end() {
	r := s.in.run
	stopped := r.stopped
	if stopped == nil {
		r.stopped = evaluationEnded
	} else if stopped.Stop.Reason == StopPaused {
		s.finishCalls(r.ctx)
	}
	for s.live.Len() > 1 {
		s.handTo(s.live.Back().Value.(*Thread))
		<-s.main.resume
	}
	s.traffic.close()
	s.main.place = nil
	r.stopped, r.threads = stopped, nil
}

// deadlock returns the error for when every thread waits for another.
func (s *scheduler) deadlock(c *Call) Value {
	const maxListed = 20
	var text strings.Builder
	fmt.Fprintf(&text, "No live threads left. Deadlock?\n%d threads, and each waits for another", s.live.Len())
	if s.live.Len() == 1 {
		text.Reset()
		text.WriteString("No live threads left. Deadlock?\nThere is no other thread to end this wait")
	}
	for i, t := range c.Threads() {
		name := fmt.Sprintf("thread %d", i)
		if i == 0 {
			name = "main thread"
		} else if i == maxListed {
			text.WriteString("\n* and more")
			break
		}
		place := t.Origin().String()
		if trace := c.BacktraceOf(t); len(trace) > 0 {
			place = trace[0].String()
		}
		fmt.Fprintf(&text, "\n* %s: %s", name, place)
	}
	exception := c.NewError(Fatal, "%s", text.String())
	exception.data().payload.(*Exception).Code = "deadlock"
	return exception
}

// Fatal is the class of a deadlock. As in CRuby, no constant names it.
var Fatal = NewClass(nil, "fatal", ExceptionClass)

// BacktraceOf is [Call.Backtrace] for any thread that is alive.
func (c *Call) BacktraceOf(t *Thread) []Location {
	in := c.in
	if t != c.Thread() {
		defer in.switchTo(in.stack)
		in.switchTo(t.stack)
	}
	return locate(in.capture(maxBacktrace))
}

// Origin is where the thread was started.
func (t *Thread) Origin() ifc.Site {
	root := t.stack
	for root.resumer != nil {
		root = root.resumer
	}
	return root.origin
}

// parked yields the stacks of every thread but the running one.
func (in *Interp) parked(yield func(*stack) bool) {
	s := in.run.threads
	if s == nil {
		return
	}
	for t := range s.all {
		for stack := t.stack; t != s.current && stack != nil; stack = stack.resumer {
			if !yield(stack) {
				return
			}
		}
	}
}

// trace counts what the threads hold apart from their stacks.
func (s *scheduler) trace(tracer *Tracer) {
	for t := range s.all {
		tracer.Bytes(threadSize + (cap(t.interrupts)+2*cap(t.masks))*valueSize)
		tracer.Values([]Value{t.Object, t.lastError, t.match})
		tracer.Values(t.interrupts)
		for _, v := range t.state {
			tracer.Value(v)
		}
	}
}
