package vm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/risk"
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
	last   *journal.Step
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
)

// origin is the step that gave a value or an error.
type origin struct {
	transcript *transcript
	step       *journal.Step
}

// lostInReplay is the payload of an object that a risky native made before a replay.
type lostInReplay struct{}

// prepare gives what is to run for this call, and what to do once it has.
func (c *Call) prepare(rc *rt.Call) (run func(*Call) (any, error), leave func()) {
	f, name := c.function, rc.Method().Native.Name
	if c.tape, _ = c.owner.Effects.(*journal.Tape); c.tape == nil {
		return f.Run, func() {}
	}
	run, replaying := f.Run, c.tape.Replaying()
	var err error
	switch {
	case replaying || !c.tape.Rehearsing:
	case f.Simulate != nil:
		run, c.simulating = f.Simulate, true
	case !f.Simulated && slices.ContainsFunc(f.Profile.Tags, changesWorld):
		err = c.tape.Halt(&journal.Incomplete{What: name})
	}
	leave = func() {}
	if err == nil && (f.Profile.Risky() || f.isTool || f.Simulate != nil) {
		var args any
		if c.gated.args != nil {
			args = c.gated.args()
		}
		c.transcript = &transcript{values: c.inputs(), errors: map[int64]error{}}
		if leave, err = c.tape.Enter(name, args); replaying {
			run = (*Call).replay
		}
	}
	if err != nil {
		run = func(*Call) (any, error) { return nil, err }
	}
	return run, leave
}

func changesWorld(tag risk.Tag) bool {
	return tag != risk.ReadsFiles && tag != risk.Recursive && tag != risk.WritesOutput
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
func (t *transcript) number(o origin) (convert.Datum, bool) {
	if o.transcript != t {
		return convert.Datum{Kind: convert.DatumOpaque}, false
	}
	if o.step.Kept == 0 {
		o.step.Kept, t.values = int64(len(t.values)), append(t.values, Value{})
	}
	return convert.Datum{Kind: convert.DatumRef, Number: o.step.Kept}, true
}

func (t *transcript) refer(x any) (convert.Datum, bool) {
	v, ok := x.(Value)
	if !ok || v.owner == nil {
		return convert.Datum{}, ok
	}
	d, made := t.number(v.origin)
	if !made {
		if i := slices.IndexFunc(t.values, func(input Value) bool { return input.owner != nil && input.value == v.value }); i >= 0 {
			d = convert.Datum{Kind: convert.DatumRef, Number: int64(i)}
		}
	}
	return d, true
}

// note records a step before it is taken.
func (c *Call) note(rc *rt.Call, op uint8, name string, args ...any) {
	if t := c.transcript; t != nil {
		t.last = &journal.Step{Op: op, Name: name, Args: convert.Store(args, t.refer).Items}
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
		opaque := func(x any) (convert.Datum, bool) { _, ok := x.(Value); return convert.Datum{}, ok }
		_ = c.tape.Witness(convert.Store(o.result, opaque), e.Class, e.Message) // a failure ends the run's context
	} else if o.err == nil {
		c.note(rc, stepReturn, "", o.result)
	} else if raised, ok := c.transcript.number(e.origin); ok {
		c.note(rc, stepReraise, "", raised)
	} else {
		c.note(rc, stepRaise, e.Class, e.Message)
	}
}

func rubyError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if f, ok := errors.AsType[*journal.Failure](err); ok && f.Class != "" {
		return &Error{Class: f.Class, Message: f.Message}
	}
	return &Error{Class: "RuntimeError", Message: err.Error()}
}

// recalled is the value that a recorded step refers to.
func (c *Call) recalled(d convert.Datum) (Value, bool) {
	if d.Kind == convert.DatumNil {
		return Value{}, true
	}
	if d.Kind == convert.DatumRef && c.transcript != nil && d.Number < int64(len(c.transcript.values)) {
		return c.transcript.values[d.Number], true
	}
	if c.tape != nil {
		_ = c.tape.Halt(fmt.Errorf("%w: a risky native used a value that it kept from an earlier call, or that is not plain data", journal.ErrDiverged))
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

func (c *Call) repeat(step *journal.Step) (v Value, err error) {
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
	case stepPrint:
		err = c.Print(step.Name)
	case stepNewObject:
		return c.NewObject(step.Name, lostInReplay{})
	default:
		err = c.tape.Halt(fmt.Errorf("%w: it holds an unknown step", journal.ErrDiverged))
		return v, errors.Join(ErrEnded, err)
	}
	return v, err
}

// taped is the effect handler of a native that a replay runs again.
type taped struct{ *journal.Tape }

// Tool keeps the class of a tool's error, which the tape would not know.
func (t taped) Tool(ctx context.Context, call effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	return t.Tape.Tool(ctx, call, func(ctx context.Context) (json.RawMessage, error) {
		result, err := invoke(ctx)
		if e, ok := errors.AsType[*Error](err); ok {
			err = &journal.Failure{Class: e.Class, Message: e.Message}
		}
		return result, err
	})
}
