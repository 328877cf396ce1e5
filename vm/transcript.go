package vm

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// A transcript is all that a risky native or a tool does with its Call. A replay
// does the same in the native's place, so its labels, output and calls of blocks
// come about again and its effect does not.
type transcript struct {
	// values are what a step can refer to by number: the receiver, the arguments,
	// and those results of steps that were used again. Only a replay keeps the last.
	values []Value
	errors map[int64]error
	last   *rt.NativeStep
}

// The steps. Journals store these numbers.
const (
	stepDecode uint8 = iota
	stepYield
	stepInvoke
	stepSend
	stepTruthy
	stepCompare
	stepSource
	stepPrint
	stepNewObject
	stepReturn
	stepRaise   // a new exception
	stepReraise // one that a step raised
	stepOrigins
	stepOverlap // it returned slow work, whose outcome is in a branch of the tape
)

// origin is the step that made a value or an error.
type origin struct {
	transcript *transcript
	step       *rt.NativeStep
}

// lostInReplay is the payload of an object that a risky native made before a replay.
type lostInReplay struct{}

// transcribe starts the call's transcript, if it needs one. It returns what is to run,
// which in a replay is not the native, and what to do once that has.
func (c *Call) transcribe(native func(*Call) (any, error)) (run func(*Call) (any, error), leave func()) {
	f := c.function
	if c.tape == nil || !f.Profile.Risky() && !f.isTool && f.Simulate == nil {
		return native, func() {}
	}
	var args any
	if f.Profile.Risky() {
		args = c.gated.Named
	}
	c.transcript = &transcript{values: c.inputs(), errors: map[int64]error{}}
	replaying := c.tape.Replaying()
	leave, err := c.tape.Enter(c.gated.Method().Native.Name, args)
	switch {
	case err != nil:
		return func(*Call) (any, error) { return nil, err }, leave
	case replaying:
		return (*Call).replay, leave
	}
	return native, leave
}

func (c *Call) inputs() []Value {
	block, _ := c.Block()
	values := append([]Value{c.Self(), block}, c.Args()...)
	for _, name := range slices.Sorted(maps.Keys(c.keywords)) {
		values = append(values, c.wrap(c.keywords[name]))
	}
	return values
}

// number gives the step's result a number, if it is one of this call's.
func (t *transcript) number(o origin) (data.Datum, bool) {
	if o.transcript != t {
		return data.Datum{Kind: data.DatumOpaque}, false
	}
	if o.step.Kept == 0 {
		o.step.Kept, t.values = int64(len(t.values)), append(t.values, Value{})
	}
	return data.Datum{Kind: data.DatumRef, Number: o.step.Kept}, true
}

func (t *transcript) refer(x any) (data.Datum, bool) {
	v, ok := x.(Value)
	if !ok || v.owner == nil {
		return data.Datum{}, ok
	}
	d, made := t.number(v.origin)
	if !made {
		if i := slices.IndexFunc(t.values, func(input Value) bool { return input.owner != nil && input.value == v.value }); i >= 0 {
			d = data.Datum{Kind: data.DatumRef, Number: int64(i)}
		}
	}
	return d, true
}

// note records a step before it is taken.
func (c *Call) note(rc *rt.Call, op uint8, name string, args ...any) {
	if t := c.transcript; t != nil {
		t.last = &rt.NativeStep{Op: op, Name: name, Args: data.Store(args, t.refer).Items}
		if c.tape.Note(t.last) != nil {
			rc.CheckLive()
		}
	}
}

// origin is the step being taken.
func (c *Call) origin() origin {
	if c.transcript == nil {
		return origin{}
	}
	return origin{c.transcript, c.transcript.last}
}

// noteOutcome records how the native ended. One that has no transcript is run
// again by a replay, and must end the same way.
func (c *Call) noteOutcome(rc *rt.Call, o outcome) {
	if c.tape == nil || c.ctx.Err() != nil || c.leaving != nil && c.leaving.Kind == rt.UnwindStop {
		return
	}
	e := new(Error)
	if o.err != nil {
		e, o.result = rubyError(o.err), nil
	}
	if c.transcript == nil {
		opaque := func(x any) (data.Datum, bool) { _, ok := x.(Value); return data.Datum{}, ok }
		_ = c.tape.Witness(data.Store(o.result, opaque), e.Class, e.Message) // a failure ends the run's context
	} else if o.err == nil {
		c.note(rc, stepReturn, "", o.result)
	} else if raised, ok := c.transcript.number(e.origin); ok {
		c.note(rc, stepReraise, "", raised)
	} else {
		c.note(rc, stepRaise, e.Class, e.Message)
	}
}

// recalled is the value that a recorded step refers to.
func (c *Call) recalled(d data.Datum) (Value, bool) {
	if d.Kind == data.DatumNil {
		return Value{}, true
	}
	if d.Kind == data.DatumRef && c.transcript != nil && d.Number < int64(len(c.transcript.values)) {
		return c.transcript.values[d.Number], true
	}
	if c.tape != nil {
		_ = c.tape.Diverged("a risky native used a value that it kept from an earlier call, or that is not plain data")
	}
	return Value{}, false
}

// replay takes the recorded steps in the native's place.
func (c *Call) replay() (any, error) {
	t := c.transcript
	for {
		step, err := c.tape.NextStep()
		if err != nil {
			return nil, err
		}
		switch step.Op {
		case stepReturn:
			return step.Args[0], nil
		case stepOverlap:
			return Slow(nil), nil
		case stepRaise:
			return nil, &Error{Class: step.Name, Message: string(step.Args[0].Bytes)}
		case stepReraise:
			return nil, t.errors[step.Args[0].Number]
		}
		v, err := c.repeat(step)
		if errors.Is(err, ErrEnded) && (c.ctx.Err() != nil || c.leaving != nil && c.leaving.Kind == rt.UnwindStop) {
			return nil, err
		}
		if step.Kept != 0 {
			t.values = append(t.values, make([]Value, max(int(step.Kept)+1-len(t.values), 0))...)
			t.values[step.Kept], t.errors[step.Kept] = v, err
			if e, ok := errors.AsType[*Error](err); ok {
				e.origin = origin{t, step}
			}
		}
	}
}

func (c *Call) repeat(step *rt.NativeStep) (v Value, err error) {
	args := make([]any, len(step.Args))
	for i := range args {
		args[i] = step.Args[i]
	}
	switch step.Op {
	case stepDecode:
		err = c.decode(args[0], new(any), step.Name)
		if step.Mismatch != "" { // what the native's own variable could not hold
			err = c.do(func(rc *rt.Call) { rc.Raise(rt.TypeError, "%s", step.Mismatch) })
		}
	case stepYield:
		return c.Yield(args...)
	case stepInvoke:
		return c.invoke(args)
	case stepSend:
		return c.Send(args[0], step.Name, args[1:]...)
	case stepTruthy:
		_, err = c.truthy(args[0])
	case stepCompare:
		_, err = c.Compare(args[0], args[1])
	case stepSource:
		err = c.Source(ifc.Subject{Kind: ifc.Kind(step.Args[0].Number), Name: step.Name})
	case stepOrigins:
		var origins []ifc.Provenance
		if err = json.Unmarshal([]byte(step.Name), &origins); err == nil {
			err = c.AddOrigins(origins...)
		}
	case stepPrint:
		err = c.Print(step.Name)
	case stepNewObject:
		return c.NewObject(step.Name, lostInReplay{})
	default:
		err = c.tape.Diverged("it holds an unknown step")
		return v, errors.Join(ErrEnded, err)
	}
	return v, err
}

// taped is the effect handler of a native that a replay runs again.
type taped struct{ effect.Handler }

// Tool keeps the class of a tool's error, which the tape would not know.
func (t taped) Tool(ctx context.Context, call effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	return t.Handler.Tool(ctx, call, func(ctx context.Context) (json.RawMessage, error) {
		result, err := invoke(ctx)
		if e, ok := errors.AsType[*Error](err); ok {
			err = e.toolError(err)
		}
		return result, err
	})
}
