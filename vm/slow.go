package vm

import (
	"context"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// Slow is work that a native returns in place of its result, once it has read its
// arguments. The script's other threads run meanwhile, so it may run at the same time as
// any of the host's code. It must not use the [Call], and its result must be Go data.
type Slow func(ctx context.Context) (any, error)

// overlaps reports whether other threads are to run during the native's slow work. A
// simulation need not be slow where its native is, so a plan overlaps neither.
func (c *Call) overlaps() bool {
	if c.tape != nil && c.function.Simulate != nil && !c.tape.Replaying() && c.tape.Planning() {
		return false
	}
	return c.gated.Overlaps(c.gated.Slow())
}

// overlap does slow work while other threads run. A journal keeps its outcome apart from
// the native's steps, so that the run can pause meanwhile. Work is nil in a replay.
func (c *Call) overlap(name string, work Slow) outcome {
	var o outcome
	err := c.gated.Overlap(c.gated.Slow(), func(ctx context.Context, _ effect.Handler, tape rt.Tape) {
		if tape != nil && tape.Replaying() {
			o = recordedOutcome(tape)
			return
		}
		o = await(ctx, name, func() (any, error) { return work(ctx) })
		if tape != nil && ctx.Err() == nil {
			_ = tape.Note(o.step()) // a failure ends the run's context
		}
	})
	if err != nil {
		return outcome{err: err}
	}
	c.gated.ReadSourcesAgain()
	return o
}

func (o outcome) step() *rt.NativeStep {
	if o.err != nil {
		e := rubyError(o.err)
		return &rt.NativeStep{Op: stepRaise, Name: e.Class, Args: []data.Datum{data.Store(e.Message, nil)}}
	}
	opaque := func(x any) (data.Datum, bool) {
		_, isValue := x.(Value)
		return data.Datum{Kind: data.DatumOpaque}, isValue
	}
	return &rt.NativeStep{Op: stepReturn, Args: []data.Datum{data.Store(o.result, opaque)}}
}

func recordedOutcome(tape rt.Tape) outcome {
	step, err := tape.NextStep()
	if err == nil {
		err = tape.Note(step)
	}
	switch {
	case err != nil:
		return outcome{err: err}
	case step.Op == stepRaise:
		return outcome{err: &Error{Class: step.Name, Message: string(step.Args[0].Bytes)}}
	}
	return outcome{result: step.Args[0]}
}
