package rt

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// UnwindKind says why the stack is being unwound.
type UnwindKind uint8

// The reasons.
const (
	UnwindRaise  UnwindKind = iota // Value is the exception
	UnwindBreak                    // ends the call that Frame is making, with Value
	UnwindReturn                   // ends Frame, with Value
	UnwindJump                     // goes to Target in Frame
	UnwindThrow                    // goes back to the native that made it
	UnwindStop                     // ends the run: nothing rescues it, and no ensure clause runs
)

// Unwind is a way out of running code. Between script frames it travels as the
// answer [Unwinding], and through a native as a panic, so that no native has to
// pass errors along.
type Unwind struct {
	Header
	Kind   UnwindKind
	Value  Value
	Frame  *Frame
	Target int
	Stop   *Stop
}

// Parked is u as a value, to wait in a register while an ensure clause runs.
func (u *Unwind) Parked() Value {
	u.class, u.kind = BasicObjectClass, kindUnwind
	return u.Header.Value()
}

// RawParked is the Unwind that Parked made v from, or nil.
func (v Value) RawParked() *Unwind {
	if v.RawIs(kindUnwind) {
		return (*Unwind)(v.p)
	}
	return nil
}

// Stop says why a run ended early.
type Stop struct {
	Reason StopReason
	// Code is stable, such as "time-limit".
	Code    string
	Message string
	// Cause is the context's or the gate's error, if there was one.
	Cause error
	Trace []Location
}

// StopReason classifies a [Stop].
type StopReason uint8

// The reasons for a stop.
const (
	StopLimit     StopReason = iota
	StopCancelled            // the host's context ended
	StopRefused              // the gate refused for good
	StopFault                // the policy, the audit log or the interpreter itself failed
	StopPaused               // an ask is to be answered later
)

func (s *Stop) Error() string { return s.Message }

// Halt ends the run.
func (in *Interp) Halt(stop *Stop) {
	stop.Trace = locate(in.capture(1))
	in.run.stopped = &Unwind{Kind: UnwindStop, Stop: stop}
	panic(in.run.stopped)
}

// Abandon starts u without a panic. The native must return its answer at once.
func (c *Call) Abandon(u *Unwind) Value {
	c.decideUnwinding()
	c.in.Pending = u
	return Unwinding
}

// decideUnwinding says that what the call has read is why it ends early.
func (c *Call) decideUnwinding() {
	c.spill()
	if mutant.Off != mutant.Error && (mutant.Off != mutant.Spill || c.in.Gate.Sealed(c.total) == 0) {
		c.Decide()
	}
}

// spill says that the sealed data which the call carries counts as opened, since the
// way in which the call ends may depend on it. It cannot raise.
func (c *Call) spill() {
	if c.total != 0 && c.in.Gate.Sealed(c.total) != 0 && mutant.Off != mutant.Spill {
		c.in.Gate.Opened(c.total, c.in.Site())
	}
}

// Recovered makes sense of a recovered panic, and ends the calls made since
// base. A panic that is not an Unwind is a fault in a native, which ends the run
// and spares the host.
func (in *Interp) Recovered(r any, base *Call) *Unwind {
	u, ok := r.(*Unwind)
	if !ok {
		name := "the interpreter"
		if m := in.Call.method; m != nil && m.Native != nil {
			name = m.Native.Name
		}
		// The panic's text may quote data, so only the host sees it.
		u = &Unwind{Kind: UnwindStop, Stop: &Stop{
			Reason: StopFault, Code: "internal-error", Message: "internal error in " + name,
			Cause: fmt.Errorf("panic: %v\n%s", r, debug.Stack()), Trace: locate(in.capture(1)),
		}}
		in.run.stopped = u
	}
	for ; in.Call != base && in.Call != nil; in.Call = in.Call.parent {
		in.Call.flush()
		in.Call.decideUnwinding()
	}
	in.Call = base
	return u
}

// Protect runs body, and gives what ended it early, or nil. The caller passes
// on, with panic, whatever it does not handle. A stop is passed on already.
func (c *Call) Protect(body func()) *Unwind {
	// A panic from inside the deferred call would keep the stack of the last one,
	// and take quadratic time to leave many levels.
	u := c.attempt(body)
	if u != nil && u.Kind == UnwindStop {
		panic(u)
	}
	return u
}

func (c *Call) attempt(body func()) (u *Unwind) {
	in := c.in
	base, nesting := in.Call, in.Call.nesting
	defer func() {
		if r := recover(); r != nil {
			u = in.Recovered(r, base)
			base.nesting = nesting
		}
	}()
	body()
	return nil
}

// Enter runs body for the host, under a call of its own, and gives whatever
// ended it early, a stop included.
func (in *Interp) Enter(body func(c *Call)) (u *Unwind) {
	base := in.Call
	defer func() {
		if r := recover(); r != nil {
			u = in.Recovered(r, base)
		}
	}()
	c := in.PushCall(nil, nil, base.top)
	body(c)
	c.Finish(Value{}, Value{})
	return nil
}

// Rescue runs body, and gives the exception that it raised if that is one of
// the classes, or a StandardError when none is named.
func (c *Call) Rescue(body func(), classes ...*Class) (exception Value, raised bool) {
	u := c.Protect(body)
	if u == nil {
		return Value{}, false
	}
	if len(classes) == 0 {
		classes = []*Class{StandardError}
	}
	if u.Kind != UnwindRaise || !slices.ContainsFunc(classes, func(k *Class) bool { return c.IsA(u.Value, k) }) {
		panic(u)
	}
	return u.Value, true
}

// Ensure runs body and then cleanup, which may call script code, however body
// ends short of a stop. Go's defer is for cleaning up after those too.
func (c *Call) Ensure(body, cleanup func()) {
	u := c.Protect(body)
	if u != nil && u.Kind == UnwindRaise { // $! is the exception, as in an ensure clause
		defer func(before Value) { c.in.LastError = before }(c.in.LastError)
		c.in.LastError = u.Value
	}
	cleanup()
	if u != nil {
		panic(u)
	}
}

// catcher is a catch in progress.
type catcher struct {
	tag    Value
	unwind *Unwind
}

// Catch is Kernel#catch.
func (c *Call) Catch(tag Value, body func() Value) (result Value) {
	s, mine := c.in.stack, &Unwind{Kind: UnwindThrow}
	n := len(s.catchers)
	s.catchers = append(s.catchers, catcher{tag, mine})
	defer func() { s.catchers = s.catchers[:n] }()
	u := c.Protect(func() { result = body() })
	if result.IsUnwinding() {
		u = c.in.Pending
	}
	if u == mine {
		return mine.Value
	}
	if u != nil {
		panic(u)
	}
	return result
}

// Throw is Kernel#throw. It reports false if nothing catches tag, and otherwise
// the native must return its answer at once.
func (c *Call) Throw(tag, v Value) (Value, bool) {
	for _, catcher := range slices.Backward(c.in.stack.catchers) {
		if c.Identical(catcher.tag, tag) {
			catcher.unwind.Value = c.Labelled(v)
			return c.Abandon(catcher.unwind), true
		}
	}
	return Value{}, false
}
