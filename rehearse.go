package adjutant

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/internal/state/rehearsal"
)

// Rehearse works out what a script would do if it were evaluated next. It runs the
// script in a copy of the interpreter, over a copy-on-write view, so no variable or
// file changes. It needs [Config.Journal].
//
// Asks go to [Config.Decide], and reads and GET requests are real. The labels
// of what the plan shows raise the control label of later evaluations, as output
// does. A script's own failure is in [Plan.Result], not in the error.
func (in *Interpreter) Rehearse(ctx context.Context, name, source string) (*Plan, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	p, err := in.compile(ctx, name, source)
	if err != nil {
		result, err := notStarted(err)
		if result == nil {
			return nil, err
		}
		return newPlan(name, result, rehearsal.View{}, planRecord{}), nil
	}
	now := in.tape.World.Now().UTC()
	twin, err := in.conversation.Rehearse(ctx, now)
	if err != nil {
		return nil, fmt.Errorf("adjutant: %w", err)
	}
	defer twin.Close()
	runtime := twin.Machine().Parts().Interp
	watcher := rehearsal.Watch(runtime)
	result, turn, halted := twin.Evaluate(ctx, p.script, in.settings(), journal.Live, nil)
	if runtime.Gate.Unreleased() {
		halted = nil // whether the script got as far as a halt depends on the secret
	}
	if incomplete, ok := errors.AsType[*journal.Incomplete](halted); ok {
		halt(runtime.Gate, result, StatusIncomplete, "no-simulation", incomplete)
	} else if halted != nil {
		halt(runtime.Gate, result, StatusLimit, "journal-limit", halted)
	}
	changes := twin.Overlay.Changes()
	view := watcher.View(changes, result.Decisions, in.rt.Gate.Survey())
	in.conversation.Show(view.Shown)
	return newPlan(name, result, view, planRecord{
		Policy: in.tape.Policy.Digest(), Head: in.conversation.Head(), Time: now, Turn: turn, Files: rehearsal.Fingerprints(changes),
	}), nil
}

// halt makes the reason for which the tape stopped a script its error.
func halt(g *gate.Gate, result *Result, status Status, code string, reason error) {
	e := result.Error
	if e == nil {
		e = &Error{Backtrace: []string{}}
	}
	e.Status, e.Code, e.Class, e.Message, e.Hint, e.cause = status, code, "PlanError", reason.Error(), "", reason
	if g.ControlBarred() {
		e.Message = withheldMessage
	}
	result.Value = nil
	result.fail(e)
}
