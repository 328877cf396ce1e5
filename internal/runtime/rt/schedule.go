package rt

import (
	"container/heap"
	"container/list"
	"math"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/traffic"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// sliceSteps is how long a thread runs without waiting before it gives way: some
// milliseconds, where CRuby allows a hundred.
const sliceSteps = 1 << 20

// A scheduler chooses which thread of one evaluation runs. It is made when first needed.
//
// Threads take turns in the order in which they became ready. The only thing that
// differs from run to run is when each [event] ends, and a journal records that.
type scheduler struct {
	in            *Interp
	main, current *Thread
	live          list.List
	ready         []*Thread
	endings       Waiters // woken when any thread ends
	sliceEnd      int64   // in the run's steps
	deadlocked    bool

	// choices counts the times that a thread was chosen, and lastEvent the events.
	choices, lastEvent int64
	events             map[int64]*event // that a thread waits for
	timers             timers
	// clock is the latest time that the handler has told or slept to.
	clock time.Time

	calls   int // events that are calls
	traffic lanes
}

// An event is the end of a sleep or of a call.
type event struct {
	id     int64
	thread *Thread
	over   bool

	// A timer is due by the handler's clock. That may stand still while threads are
	// busy, so it is also due at the latest by the real one.
	due, latest time.Time
	index       int // in the heap

	// A call's done is closed when it has returned.
	done   chan struct{}
	branch Branch
}

func (in *Interp) scheduler() *scheduler {
	r := in.run
	if r.threads == nil {
		s := &scheduler{in: in, events: map[int64]*event{}, sliceEnd: math.MaxInt64}
		s.main = &Thread{resume: make(chan struct{}, 1), stack: in.stack}
		s.main.place, s.current = s.live.PushBack(s.main), s.main
		s.traffic.Control = traffic.New(r.limits.MaxConcurrent, r.limits.MaxPerServer)
		s.traffic.news, s.traffic.unjoined = make(chan struct{}, 1), map[*event]bool{}
		r.threads = s
	}
	return r.threads
}

func (s *scheduler) all(yield func(*Thread) bool) {
	for e := s.live.Front(); e != nil && yield(e.Value.(*Thread)); {
		e = e.Next()
	}
}

// wake makes a waiting thread ready.
func (s *scheduler) wake(t *Thread) {
	if t.waiting {
		t.waiting = false
		s.ready = append(s.ready, t)
	}
}

// giveWay runs other threads until the current one is chosen again. The caller has made it
// ready or waiting, and afterwards looks whether the run has been stopped.
func (s *scheduler) giveWay() {
	t := s.current
	if next := s.next(); next != t {
		s.handTo(next)
		<-t.resume
	} else {
		s.startSlice()
	}
	t.waiting = false
}

// handTo lets t run. From then on the caller must not touch the interpreter.
func (s *scheduler) handTo(t *Thread) {
	in, from := s.in, s.current
	from.swapMatch()
	from.stack, from.lastError, from.pending, from.alarms = in.stack, in.LastError, in.Pending, in.run.alarms
	in.switchTo(t.stack)
	s.current, in.LastError, in.Pending, in.run.alarms = t, t.lastError, t.pending, t.alarms
	t.swapMatch()
	if !from.Alive() {
		*from = Thread{}
	}
	s.startSlice()
	if body := t.body; body != nil {
		t.body = nil
		go s.run(t, body)
	} else {
		t.resume <- struct{}{}
	}
}

func (s *scheduler) startSlice() {
	r := s.in.run
	s.sliceEnd = math.MaxInt64
	if s.live.Len() > 1 {
		s.sliceEnd = r.steps + r.fuelled - int64(s.in.Fuel) + sliceSteps
	}
}

// next returns the thread that is to run, and waits for an event if none is ready. A
// stop or a deadlock goes to the main thread.
func (s *scheduler) next() (t *Thread) {
	in := s.in
	defer func(base *Call) {
		if r := recover(); r != nil { // in the effect handler
			in.Recovered(r, base)
			t = s.main
		}
	}(in.Call)
	s.choices++
	for in.Live() == nil {
		if e := s.nextEvent(len(s.ready) == 0); e != nil {
			s.forget(e)
			e.over = true
			s.wake(e.thread)
		} else if len(s.ready) > 0 {
			t, s.ready = s.ready[0], s.ready[1:]
			return t
		} else if len(s.events) == 0 {
			s.deadlocked = true
			break
		}
	}
	return s.main
}

// nextEvent returns an event that has ended, or nil. If no thread is ready it waits for one.
func (s *scheduler) nextEvent(idle bool) (e *event) {
	if len(s.events) == 0 {
		return nil
	}
	tape := s.in.Tape
	if tape == nil {
		return s.firstToEnd(idle)
	}
	switch id, guided := tape.NextWake(s.choices); {
	case !guided:
		e = s.firstToEnd(idle)
	case s.events[id] != nil:
		e = s.events[id]
		s.waitFor(e)
	case idle:
		_ = tape.Wake(s.choices, 0) // the record ends here or differs, and either ends the run's context
	}
	if e == nil || s.in.Live() != nil || tape.Wake(s.choices, e.id) != nil {
		return nil
	}
	return e
}

func (s *scheduler) firstToEnd(idle bool) *event {
	for s.in.Live() == nil {
		if id, ok := s.traffic.takeFinished(); ok {
			if e := s.events[id]; e != nil {
				return e
			}
			continue // its thread was interrupted
		}
		var first *event
		var timeout <-chan time.Time
		if len(s.timers) > 0 {
			first = s.timers[0]
			left := s.timeLeft(first)
			switch {
			case left <= 0:
				return first
			case idle && s.calls == 0:
				s.waitFor(first)
				return first
			case idle:
				timeout = time.After(left)
			}
		}
		if !idle {
			break
		}
		select {
		case <-s.traffic.news:
		case <-timeout:
		case <-s.in.run.ctx.Done():
		}
	}
	return nil
}

// waitFor blocks until e has really ended, or the run has.
func (s *scheduler) waitFor(e *event) {
	ctx := s.in.run.ctx
	if e.done != nil {
		select {
		case <-e.done:
		case <-ctx.Done():
		}
		return
	}
	if tape := s.in.Tape; (tape == nil || !tape.Replaying()) && s.timeLeft(e) > 0 {
		_ = s.world().Sleep(ctx, e.due.Sub(s.now())) // only the end of the run fails it
	}
	if e.due.After(s.clock) {
		s.clock = e.due
	}
}

func (s *scheduler) timeLeft(e *event) time.Duration {
	return min(e.due.Sub(s.now()), time.Until(e.latest))
}

func (s *scheduler) now() time.Time {
	if now := s.world().Now(); now.After(s.clock) {
		s.clock = now
	}
	return s.clock
}

// expect adds an event that the running thread is about to wait for.
func (s *scheduler) expect(e *event) *event {
	s.lastEvent++
	e.id, e.thread, s.events[s.lastEvent] = s.lastEvent, s.current, e
	if e.done == nil {
		heap.Push(&s.timers, e)
	} else {
		s.calls++
	}
	return e
}

func (s *scheduler) after(d time.Duration) *event {
	return s.expect(&event{due: s.now().Add(d), latest: time.Now().Add(d)})
}

// forget takes out an event that has ended, or that its thread no longer waits for. It may be nil.
func (s *scheduler) forget(e *event) {
	if e == nil || s.events[e.id] == nil {
		return
	}
	delete(s.events, e.id)
	if e.done == nil {
		heap.Remove(&s.timers, e.index)
	} else {
		s.calls--
	}
}

// PollScript is Poll at a place in script code, where the thread may have to give way.
func (in *Interp) PollScript() {
	in.Poll()
	if s := in.run.threads; s != nil && in.run.steps > s.sliceEnd {
		s.preempt()
	}
}

// preempt ends the slice of a thread that does not wait. Where a slice ends depends on
// the size of all that was read, so that decides what runs next. With a secret among
// it the thread runs on instead.
func (s *scheduler) preempt() {
	in := s.in
	if in.loadsLibrary() || in.Gate.Barred(in.everRead) && !in.Gate.ControlBarred() {
		s.startSlice()
		return
	}
	if mutant.Off != mutant.Schedule {
		in.RaiseControl(in.everRead)
	}
	s.pass()
}

// loadsLibrary reports whether a library is half defined, which no other thread should see.
func (in *Interp) loadsLibrary() bool {
	for f := in.Frame; f.Code != nil; f = f.Caller {
		if f.Code.Library && f.Code.Func.Kind != bytecode.Method && f.Code.Func.Kind != bytecode.Block {
			return true
		}
	}
	return false
}

func (s *scheduler) pass() {
	s.ready = append(s.ready, s.current)
	s.giveWay()
	s.in.Call.checkRun()
	s.accept(false)
	s.in.Poll()
}

// Pass lets the threads that are ready run first.
func (c *Call) Pass() {
	if c.HasThreads() {
		c.decideOrder()
		c.in.run.threads.pass()
	}
}

// decideOrder says that what the call has read decides which thread runs next.
func (c *Call) decideOrder() {
	if mutant.Off != mutant.Schedule {
		c.flush()
		c.Decide()
	}
}

// timers is a heap, soonest first.
type timers []*event

func (h timers) Len() int { return len(h) }

func (h timers) Less(i, j int) bool {
	return h[i].due.Before(h[j].due) || h[i].due.Equal(h[j].due) && h[i].id < h[j].id
}

func (h timers) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timers) Push(x any) {
	e := x.(*event)
	e.index, *h = len(*h), append(*h, e)
}

func (h *timers) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return e
}
