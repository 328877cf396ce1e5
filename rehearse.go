package adjutant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/internal/state/rehearsal"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// Rehearse works out what a script would do if it were evaluated next. It
// restores the interpreter's journal into a second one and runs the script
// there, over a copy-on-write view, so no variable or file changes. It needs
// [Config.Journal].
//
// Asks go to [Config.Decide], and reads and GET requests are real. The labels
// of what the plan shows raise the control label of later evaluations, as output
// does. A script's own failure is in [Plan.Result], not in the error.
func (in *Interpreter) Rehearse(ctx context.Context, name, source string) (*Plan, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	now := in.tape.World.Now().UTC()
	twin, err := in.twin(ctx, now)
	if err != nil {
		return nil, err
	}
	defer twin.rt.Close()
	p, err := twin.compile(name, source)
	if err != nil {
		result, err := notStarted(err)
		if result == nil {
			return nil, err
		}
		return newPlan(name, result, rehearsal.View{}, planRecord{}), nil
	}

	watcher := rehearsal.Watch(twin.rt)
	result, turn, halted := twin.scriptTurn(ctx, p, twin.inputOf(p), journal.Live, nil)
	if incomplete, ok := errors.AsType[*journal.Incomplete](halted); ok {
		twin.halted(result, StatusIncomplete, "no-simulation", incomplete)
	} else if halted != nil {
		twin.halted(result, StatusLimit, "journal-limit", halted)
	}
	changes := twin.overlay.Changes()
	view := watcher.View(changes, result.Decisions)
	for _, origin := range view.Shown {
		if !slices.Contains(in.tape.Shown, origin) {
			in.tape.Shown = append(slices.Clip(in.tape.Shown), origin)
		}
	}
	return newPlan(name, result, view, planRecord{
		Policy: in.tape.Policy.Digest(), Head: twin.head, Time: now, Turn: turn, Files: rehearsal.Fingerprints(changes),
	}), nil
}

// Apply carries out a complete plan, as the interpreter's next evaluation. The
// interpreter must be as it was rehearsed, or restored to that.
//
// First it rehearses once more, which puts the asks to [Config.Decide] again. If
// the plan was edited, an ask is denied, or anything that the script read or
// would overwrite has changed, it does nothing and gives no result; the error
// then is [ErrTampered] or [ErrDiverged]. Otherwise it answers as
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
	result, _, err := in.followTurn(ctx, checked.Input, journal.Apply, checked)
	if result == nil {
		return nil, err
	}
	if err != nil {
		in.halted(result, StatusRejected, "left-plan", fmt.Errorf("stopped after the calls so far: %w", err))
	}
	return result, result.err()
}

// checkPlan rehearses a plan's script again, and gives that turn.
func (in *Interpreter) checkPlan(ctx context.Context, plan *Plan) (*journal.Turn, error) {
	record := &plan.record
	switch {
	case plan.edited():
		return nil, fmt.Errorf("the plan is not as it was rehearsed: %w", ErrTampered)
	case !plan.Complete:
		return nil, ErrIncomplete
	case record.Policy != in.tape.Policy.Digest():
		return nil, fmt.Errorf("%w: the policy or its grants are not those of the rehearsal", ErrDiverged)
	}
	twin, err := in.twin(ctx, record.Time)
	if err != nil {
		return nil, err
	}
	defer twin.rt.Close()
	stale := func(what string) error { return fmt.Errorf("%w: %s; rehearse again", ErrDiverged, what) }
	if twin.head != record.Head {
		return nil, stale("the interpreter has done other things since")
	}
	input := record.Turn.Input
	input.Limits = in.limits
	p, err := twin.compile(input.Name, input.Source)
	if err != nil || !slices.Equal(twin.inputOf(p).Files, input.Files) {
		return nil, stale("a file that it loads has changed")
	}
	_, turn, err := twin.scriptTurn(ctx, p, input, journal.Check, record.Turn)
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
	if path, differs := rehearsal.FirstDifference(record.Files, rehearsal.Fingerprints(twin.overlay.Changes())); differs {
		return nil, stale(plan.nameOf(path) + " has changed")
	}
	return turn, nil
}

// halted makes the reason for which the tape stopped a script its error.
func (in *Interpreter) halted(result *Result, status Status, code string, reason error) {
	e := result.Error
	if e == nil {
		e = &Error{Backtrace: []string{}}
	}
	e.Status, e.Code, e.Class, e.Message, e.Hint, e.cause = status, code, "PlanError", reason.Error(), "", reason
	if in.rt.Gate.ControlBarred() {
		e.Message = withheldMessage
	}
	result.Value = nil
	result.fail(e)
}

// twin is a copy of an interpreter that changes nothing real.
type twin struct {
	Interpreter
	overlay *effects.Overlay
	head    journal.Digest
}

// unheard keeps a rehearsal's output in its result alone.
type unheard struct{ *effects.Overlay }

func (unheard) Write(effect.Stream, []byte) error { return nil }

func (u unheard) Concurrent() effect.Handler {
	if !effect.IsConcurrent(u.Overlay) {
		return nil
	}
	return u
}

func (in *Interpreter) twin(ctx context.Context, now time.Time) (*twin, error) {
	log, err := in.tape.Log()
	if err != nil {
		return nil, fmt.Errorf("adjutant: %w", err)
	}
	t := &twin{overlay: effects.NewOverlay(in.tape.World, now), head: log.Head()}
	t.limits, t.args, t.value, t.registry = in.limits, in.args, in.value, in.registry
	t.tape = &journal.Tape{World: unheard{t.overlay}, Policy: in.tape.Policy, Ask: in.tape.Ask, Audit: in.tape.Audit, Rehearsing: true}
	return t, t.restore(ctx, log, len(log.Turns))
}
