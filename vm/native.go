package vm

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/vm/effect"
)

// outcome is how a host's native ended.
type outcome struct {
	result any
	err    error
}

// run runs a host's native on a goroutine of its own, so that the evaluation can
// end on time without it.
func (c *Call) run(tc *toolcall.Call, run func(*Call) (any, error)) toolcall.Result {
	rc := tc.Call
	c.gated, c.call, c.ctx, c.owner = tc, rc, rc.Context(), rc.Interp()
	c.self, c.block, c.tape = tc.Self, rc.KeepBlock(), c.owner.Tape
	c.takeArguments(tc)
	for _, s := range c.function.ActsOn {
		if _, given := argumentFor(tc, s); given {
			c.subjects = append(c.subjects, tc.Subjects[len(c.subjects)].Subject)
		}
	}

	name := rc.Method().Native.Name
	o, slow, overlaps := c.runOwnPart(name, run)
	if overlaps {
		o = c.overlap(name, slow)
	}
	result := toolcall.Result{Data: o.result, Unwrap: c.unwrap, Unwind: c.leaving}
	if o.err != nil {
		e := rubyError(o.err)
		if result.Unwind == nil && e.owner == c.owner {
			result.Unwind = e.raised
		}
		result.Err = e.toolError(o.err)
	}
	return result
}

// runOwnPart runs the native, and any slow work that it returns unless that is to overlap.
func (c *Call) runOwnPart(name string, run func(*Call) (any, error)) (o outcome, slow Slow, overlaps bool) {
	run, leave := c.transcribe(run)
	defer leave()
	o = await(c.ctx, name, func() (any, error) { return run(c) })

	c.mu.Lock()
	rc := c.call
	c.call = nil
	c.mu.Unlock()
	slow, isSlow := o.result.(Slow)
	if isSlow && o.err == nil && c.leaving == nil {
		if c.overlaps() {
			c.note(rc, stepOverlap, "")
			return o, slow, true
		}
		o = await(c.ctx, name, func() (any, error) { return slow(c.ctx) })
	}
	c.noteOutcome(rc, o)
	return o, nil, false
}

// await starts a host's code, and waits until it or its context ends.
func await(ctx context.Context, name string, run func() (any, error)) outcome {
	done := make(chan outcome, 1)
	go func() {
		o := outcome{err: fmt.Errorf("%s ended without returning", name)}
		defer func() {
			if r := recover(); r != nil {
				o.err = fmt.Errorf("%s panicked: %v", name, r)
			}
			done <- o
		}()
		result, err := run()
		o = outcome{result, err}
	}()
	select {
	case o := <-done:
		return o
	case <-ctx.Done():
		return outcome{err: ctx.Err()}
	}
}

// rubyError returns the exception that a native's error stands for.
func rubyError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*effect.ToolError](err); ok {
		return &Error{Class: e.Class, Message: e.Error()}
	}
	return &Error{Class: "RuntimeError", Message: err.Error()}
}

// toolError returns e in the form that journals keep, with cause behind it.
func (e *Error) toolError(cause error) error {
	return &effect.ToolError{Class: e.Class, Err: worded{e.Message, cause}}
}

// worded is an error with the message that a script sees.
type worded struct {
	message string
	cause   error
}

func (w worded) Error() string { return w.message }

func (w worded) Unwrap() error { return w.cause }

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
	c.gated.Recheck()
	return e
}
