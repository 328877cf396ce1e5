package rt

import (
	"math"
	"slices"
	"time"
)

// Waiters is the threads that wait for one thing, such as a lock, in the order they came.
type Waiters struct{ threads []*Thread }

// Len is how many they are.
func (w *Waiters) Len() int { return len(w.threads) }

// Forever is the limit of a wait that has none.
const Forever = time.Duration(math.MaxInt64)

// WaitUntil lets other threads run until ready returns true, and reports false if limit
// passes first. It tries ready at once, and whenever the thread is woken. With a nil ready
// any waking ends the wait. On may be nil. It raises for an interrupt, a timeout or a deadlock.
func (c *Call) WaitUntil(on *Waiters, limit time.Duration, ready func() bool) bool {
	if ready != nil && ready() {
		return true
	}
	s := c.in.scheduler()
	var timer *event
	if limit != Forever {
		timer = s.after(limit)
		defer s.forget(timer)
	}
	for {
		c.decideOrder()
		woken := s.wait(on)
		c.checkRun()
		if woken && on != nil && s.interrupted() {
			s.wakeOne(on) // it was this thread's turn, and it will not take it
		}
		if s.deadlocked {
			s.deadlocked = false
			c.RaiseValue(s.deadlock(c))
		}
		c.in.Poll()
		timedOut := timer != nil && timer.over
		switch {
		case ready == nil:
			return woken || !timedOut
		case ready():
			return true
		case timedOut:
			return false
		}
	}
}

// wait gives way once, unless an interrupt is there already. It reports whether the
// thread was woken through on. An interrupt or an alarm is left for the next Poll.
func (s *scheduler) wait(on *Waiters) (woken bool) {
	t, r := s.current, s.in.run
	if s.accept(true) {
		return false
	}
	var ring *event
	var clock, started time.Time
	if len(r.alarms) > 0 {
		ring = s.after(time.Until(r.alarms[0].due))
		clock, started = s.clock, time.Now()
	}
	t.waiting, t.on = true, on
	if on != nil {
		on.threads = append(on.threads, t)
	}
	s.giveWay()
	woken = on != nil && t.on == nil
	if t.on != nil {
		i := slices.Index(on.threads, t)
		on.threads, t.on = slices.Delete(on.threads, i, i+1), nil
	}
	if ring != nil {
		s.forget(ring)
		s.in.skipAlarms(s.clock.Sub(clock) - time.Since(started))
		if ring.over && len(r.alarms) > 0 {
			r.alarms[0].due = time.Time{}
		}
	}
	s.accept(true)
	return woken
}

// interrupted reports whether the running thread's next Poll will raise.
func (s *scheduler) interrupted() bool {
	alarms := s.in.run.alarms
	return len(s.current.accepted) > 0 || len(alarms) > 0 && alarms[0].due.IsZero()
}

// WakeOne wakes the thread that has waited longest.
func (c *Call) WakeOne(w *Waiters) {
	if w.Len() > 0 {
		c.decideOrder()
		c.in.scheduler().wakeOne(w)
	}
}

// WakeAll wakes all the waiters.
func (c *Call) WakeAll(w *Waiters) {
	if w.Len() > 0 {
		c.decideOrder()
		c.in.scheduler().wakeAll(w)
	}
}

// Wake wakes a live thread, which ends its sleep. Any other wait goes on.
func (c *Call) Wake(t *Thread) {
	c.decideOrder()
	c.in.scheduler().wake(t)
}

func (s *scheduler) wakeOne(w *Waiters) {
	if w.Len() > 0 {
		t := w.threads[0]
		w.threads, t.on = w.threads[1:], nil
		s.wake(t)
	}
}

func (s *scheduler) wakeAll(w *Waiters) {
	for w.Len() > 0 {
		s.wakeOne(w)
	}
}
