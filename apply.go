package adjutant

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/internal/state/rehearsal"
)

// Apply carries out a complete plan, as the interpreter's next evaluation. The
// interpreter must be as it was rehearsed, or restored to that.
//
// First it rehearses once more, which puts the asks to [Config.Decide] again. If
// the plan was edited, an ask is denied, or anything that the script read or
// would overwrite has changed, it does nothing and returns no result; the error
// then is [ErrTampered] or [ErrDiverged]. Otherwise it returns what
// [Interpreter.Run] does. Every call passes the gate, and the script is stopped
// before any that is not the plan's.
func (in *Interpreter) Apply(ctx context.Context, plan *Plan) (*Result, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	checked, err := in.checkPlan(ctx, plan)
	if err != nil {
		return nil, fmt.Errorf("adjutant: nothing was done: %w", err)
	}
	p, err := in.conversation.Compile(checked.Input)
	if err != nil {
		return nil, err
	}
	result, _, err := in.conversation.Evaluate(ctx, p, checked.Input, journal.Apply, checked)
	if err != nil {
		halt(in.rt.Gate, result, StatusRejected, "left-plan", fmt.Errorf("stopped after the calls so far: %w", err))
	}
	return in.repair(ctx, result)
}

// checkPlan rehearses a plan's script again, and returns that turn.
func (in *Interpreter) checkPlan(ctx context.Context, plan *Plan) (*journal.Turn, error) {
	record, policy := &plan.record, in.tape.Policy
	if plan.firstRelease {
		policy = policy.FirstRelease()
	}
	stale := func(what string) error { return fmt.Errorf("%w: %s; rehearse again", ErrDiverged, what) }
	switch {
	case plan.edited():
		return nil, fmt.Errorf("the plan is not as it was rehearsed: %w", ErrTampered)
	case !plan.Complete:
		return nil, ErrIncomplete
	case record.Policy != policy.Digest():
		return nil, fmt.Errorf("%w: the policy or its grants are not those of the rehearsal", ErrDiverged)
	case record.Head != in.conversation.Head():
		return nil, stale("the interpreter has done other things since")
	}
	guide := record.Turn
	if plan.firstRelease {
		guide = guide.OfFirstRelease(policy)
	}
	input := guide.Input
	input.Limits = in.limits
	p, err := in.compile(input.Name, input.Source)
	if err != nil || !slices.Equal(conversation.FilesOf(p.script), input.Files) {
		return nil, stale("a file that it loads has changed")
	}
	twin, err := in.conversation.Rehearse(ctx, record.Time)
	if err != nil {
		return nil, err
	}
	defer twin.Close()
	_, turn, err := twin.Evaluate(ctx, p.script, input, journal.Check, guide)
	changed, _ := errors.AsType[*journal.Changed](err)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case changed != nil && changed.Path != "":
		return nil, stale(plan.nameOf(changed.Path) + " has changed")
	case changed != nil && changed.Declined():
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w; rehearse again", err)
	}
	if path, differs := rehearsal.FirstDifference(record.Files, rehearsal.Fingerprints(twin.Overlay.Changes())); differs {
		return nil, stale(plan.nameOf(path) + " has changed")
	}
	return turn, nil
}
