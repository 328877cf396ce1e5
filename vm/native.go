package vm

import (
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// outcome is how a host's native ended.
type outcome struct {
	result any
	err    error
}

// run runs a host's native on a goroutine of its own, so that the evaluation can
// end on time without it.
func (c *Call) run(rc *rt.Call, self rt.Value, args rt.Args) rt.Value {
	c.call, c.ctx, c.owner = rc, rc.Context(), rc.Interp()
	c.self, c.args, c.block = self, slices.Clone(args), rc.KeepBlock()
	if given := rc.Keywords(); given != nil {
		c.keywords = make(map[string]rt.Value, given.Len())
		for key, value := range given.All {
			c.keywords[rc.Symbol(key).String()] = value
		}
	}
	if c.function.Profile.Risky() {
		c.authorize(rc)
	}

	run, leave := c.prepare(rc)
	defer leave()
	name, done := rc.Method().Native.Name, make(chan outcome, 1)
	go func() {
		o := outcome{err: fmt.Errorf("%s ended without returning", name)}
		defer func() {
			if r := recover(); r != nil {
				o.err = fmt.Errorf("%s panicked: %v", name, r)
			}
			done <- o
		}()
		result, err := run(c)
		o = outcome{result, err}
	}()
	var o outcome
	select {
	case o = <-done:
	case <-c.ctx.Done():
		o.err = c.ctx.Err()
	}

	c.mu.Lock()
	defer func() {
		c.call = nil
		c.mu.Unlock()
	}()
	c.noteOutcome(rc, o)
	if c.function.Profile.Risky() {
		rc.Done(c.gated.verdict, o.err)
	}
	if rc.CheckLive(); c.leaving != nil {
		panic(c.leaving)
	}
	if o.err != nil {
		c.raise(rc, o.err)
	}
	return c.from(o.result)
}

func (c *Call) raise(rc *rt.Call, err error) {
	e := rubyError(err)
	if e.raised != nil && e.owner == c.owner {
		panic(e.raised)
	}
	class := findClass(e.Class, c.classes)
	if class == nil || !c.owner.Inherits(class, rt.ExceptionClass) {
		class = rt.RuntimeError
	}
	rc.Raise(class, "%s", e.Message)
}

var symMessage = rt.Intern("message")

// do lends the interpreter to the native's goroutine for one piece of work.
func (c *Call) do(work func(rc *rt.Call)) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	rc := c.call
	if rc == nil || c.leaving != nil || c.ctx.Err() != nil {
		return ErrEnded
	}
	defer func() {
		if r := recover(); r != nil {
			c.leaving, err = c.owner.Recovered(r, rc), ErrEnded
		}
	}()
	u := rc.Protect(func() { work(rc) })
	if u == nil {
		return nil
	}
	if u.Kind != rt.UnwindRaise {
		panic(u)
	}
	e := &Error{Class: rc.ClassOf(u.Value).String(), Message: rc.ToS(rc.Send(u.Value, symMessage)).Text(), raised: u, owner: c.owner, origin: c.origin()}
	c.recheck(rc)
	return e
}
