package rt

import "slices"

// Timing says when a thread accepts an interrupt.
type Timing uint8

// The timings of Thread.handle_interrupt.
const (
	Immediate Timing = iota
	OnBlocking
	Never
)

// Mask gives the timing of the interrupts that are instances of a class. A kill is an Object.
type Mask struct {
	Class  *Class
	Timing Timing
}

// Interrupt has a live thread raise exception where it stands.
func (c *Call) Interrupt(t *Thread, exception Value) {
	c.Touch(exception)
	c.Decide()
	c.in.charge(2 * valueSize)
	t.interrupts = append(t.interrupts, exception)
	s := c.in.scheduler()
	if t == s.current {
		c.CheckInterrupts()
	} else if s.nextInterrupt(t, true) >= 0 {
		s.wake(t)
	}
}

// Kill ends a live thread where it stands, after its ensure clauses.
func (c *Call) Kill(t *Thread) {
	c.Decide()
	if !t.killed {
		t.killed = true
		c.Interrupt(t, Value{})
	}
}

// Interrupted reports whether an interrupt waits for the thread to accept it.
func (t *Thread) Interrupted() bool { return len(t.interrupts) > 0 }

// CheckInterrupts raises the running thread's first interrupt that is not masked.
func (c *Call) CheckInterrupts() {
	s := c.in.scheduler()
	s.accept(false)
	s.raiseAccepted()
}

// WithMasks runs body with these masks over the running thread's own. The last that fits decides.
func (c *Call) WithMasks(masks []Mask, body func()) {
	t := c.Thread()
	n := len(t.masks)
	c.Decide()
	c.Charge(2 * len(masks) * valueSize)
	t.masks = append(t.masks, masks...)
	c.Ensure(func() {
		c.CheckInterrupts()
		body()
	}, func() {
		t.masks = t.masks[:min(n, len(t.masks))]
		c.CheckInterrupts()
	})
}

// nextInterrupt returns the index of the first interrupt that t would accept, or -1.
func (s *scheduler) nextInterrupt(t *Thread, blocking bool) int {
	return slices.IndexFunc(t.interrupts, func(exception Value) bool {
		s.in.Fuel -= 1 + len(t.masks)
		for _, mask := range slices.Backward(t.masks) {
			if s.in.Inherits(exception.RawClassOf(), mask.Class) {
				return mask.Timing == Immediate || mask.Timing == OnBlocking && blocking
			}
		}
		return true
	})
}

// accept reports whether the running thread has an interrupt to raise at its next Poll.
func (s *scheduler) accept(blocking bool) bool {
	t := s.current
	if len(t.accepted) > 0 {
		return true
	}
	i := s.nextInterrupt(t, blocking)
	if i >= 0 {
		t.accepted = append(t.accepted, t.interrupts[i])
		t.interrupts = slices.Delete(t.interrupts, i, i+1)
	}
	return i >= 0
}

func (s *scheduler) raiseAccepted() {
	t := s.current
	if len(t.accepted) == 0 {
		return
	}
	exception := t.accepted[0]
	t.accepted = nil
	if exception.RawKind() == KindNil {
		panic(&Unwind{Kind: UnwindThrow}) // ensure clauses run, and nothing catches it
	}
	s.in.Call.RaiseValue(exception)
}
