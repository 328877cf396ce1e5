package adjutant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/internal/state/rehearsal"
	"github.com/adjutant/adjutant/internal/state/transaction"
	"github.com/adjutant/adjutant/modules/effects"
)

// Apply carries out a complete plan, as the interpreter's next evaluation. The
// interpreter must be as it was rehearsed, or restored to that.
//
// First it rehearses once more, which puts the asks to [Config.Decide] again. If
// the plan was edited, ends in an error or has been applied, an ask is denied, or
// anything that the script read or would overwrite has changed, it does nothing and
// returns no result; the error then is [ErrTampered], [ErrPlanFails], [ErrSpent] or
// [ErrDiverged]. Otherwise it returns what [Interpreter.Run] does. Every call passes
// the gate, and the script is stopped before any that is not the plan's.
//
// Unless the script ends well, every file is put back, and the error's hint names the
// calls that cannot be undone. If the process dies, [Recover] does that.
func (in *Interpreter) Apply(ctx context.Context, plan *Plan) (*Result, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	result, err := in.apply(ctx, plan)
	if err != nil {
		return nil, fmt.Errorf("adjutant: nothing was done: %w", err)
	}
	return in.repair(ctx, result)
}

func (in *Interpreter) apply(ctx context.Context, plan *Plan) (*Result, error) {
	if err := in.checkSetting(plan); err != nil {
		return nil, err
	}
	store, err := in.config.transactions()
	if err == nil && store.Dir == "" {
		store.Dir, err = os.MkdirTemp("", "adjutant-apply-")
		defer os.RemoveAll(store.Dir)
	}
	if err != nil {
		return nil, err
	}
	_, _ = store.Recover() // what it cannot put back stays for Recover to report
	tx, err := store.Begin(plan.record.Turn.ID, plan.Script)
	if errors.Is(err, ErrSpent) {
		return nil, fmt.Errorf("this plan has been applied: %w; rehearse again", err)
	} else if err != nil {
		return nil, err
	}
	checked, changes, err := in.checkPlan(ctx, plan)
	var p *script.Program
	if err == nil {
		p, err = in.conversation.Compile(checked.Input)
	}
	if err == nil {
		err = tx.Prepare(pathsOf(changes))
	}
	if err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}

	leave := in.through(tx, tx.Irreversible)
	result, _, err := in.conversation.Evaluate(ctx, p, checked.Input, journal.Apply, checked)
	leave()
	if err != nil {
		halt(in.rt.Gate, result, StatusRejected, "left-plan", fmt.Errorf("stopped: %w", cmp.Or(tx.Failure(), err)))
	} else if result.Error == nil {
		if err = tx.Commit(); err == nil {
			return result, nil
		}
		halt(in.rt.Gate, result, StatusRejected, "not-committed", fmt.Errorf("the changes could not be recorded in %s", store.Dir))
	}
	rollBack(tx, result)
	return result, nil
}

// pathsOf sorts changed paths into the files that are written in place, and the rest.
func pathsOf(changes []effects.Change) (rewritten, others []string) {
	for _, c := range changes {
		if c.Before != nil && c.After != nil && c.Before.Info.ID == c.After.Info.ID {
			rewritten = append(rewritten, c.Path)
		} else {
			others = append(others, c.Path)
		}
	}
	return rewritten, others
}

// rollBack ends a transaction whose script has failed, and says in its error what is left.
func rollBack(tx *transaction.Transaction, result *Result) {
	note := "Every file is as it was."
	if tx.Rollback() != nil {
		note = "Not every file could be put back. The next command tries again, and says why if it fails."
	}
	if calls := tx.Calls(); len(calls) > 0 && !result.Withheld {
		note += " These calls were begun and cannot be undone: " + strings.Join(calls, ", ") + "."
	}
	result.Error.Hint = strings.TrimSpace(result.Error.Hint + " " + note)
}

// through sends the interpreter's effects to a transaction, and tells lasting of the
// calls that cannot be undone, until leave is called.
func (in *Interpreter) through(tx *transaction.Transaction, lasting func(call string) error) (leave func()) {
	in.tape.World, in.lasting = tx, lasting
	return func() { in.tape.World, in.lasting = tx.Handler, nil }
}

func (c *core) allowed(call gate.Call) error {
	if c.lasting == nil || c.tape.Replaying() || !rehearsal.Irreversible(call) {
		return nil
	}
	return c.lasting(call.Name)
}

func stale(what string) error { return fmt.Errorf("%w: %s; rehearse again", ErrDiverged, what) }

func (in *Interpreter) policyOf(plan *Plan) *ifc.Policy {
	if plan.firstRelease {
		return in.tape.Policy.FirstRelease()
	}
	return in.tape.Policy
}

// checkSetting refuses what can be refused without looking at the world.
func (in *Interpreter) checkSetting(plan *Plan) error {
	switch {
	case plan.edited():
		return fmt.Errorf("the plan is not as it was rehearsed: %w", ErrTampered)
	case !plan.Complete:
		return ErrIncomplete
	case plan.Result.Status != StatusOK:
		return ErrPlanFails
	case plan.record.Policy != in.policyOf(plan).Digest():
		return fmt.Errorf("%w: the policy or its grants are not those of the rehearsal", ErrDiverged)
	case plan.record.Head != in.conversation.Head():
		return stale("the interpreter has done other things since")
	}
	return nil
}

// checkPlan rehearses a plan's script again, and returns that turn and its changes.
func (in *Interpreter) checkPlan(ctx context.Context, plan *Plan) (*journal.Turn, []effects.Change, error) {
	record := &plan.record
	guide := record.Turn
	if plan.firstRelease {
		guide = guide.OfFirstRelease(in.policyOf(plan))
	}
	input := guide.Input
	input.Limits = in.limits
	p, err := in.compile(ctx, input.Name, input.Source)
	if err != nil || !slices.Equal(conversation.FilesOf(p.script), input.Files) {
		return nil, nil, stale("a file that it loads has changed")
	}
	twin, err := in.conversation.Rehearse(ctx, record.Time)
	if err != nil {
		return nil, nil, err
	}
	defer twin.Close()
	_, turn, err := twin.Evaluate(ctx, p.script, input, journal.Check, guide)
	changed, _ := errors.AsType[*journal.Changed](err)
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case changed != nil && changed.Path != "":
		return nil, nil, stale(plan.nameOf(changed.Path) + " has changed")
	case changed != nil && changed.Declined():
		return nil, nil, err
	case err != nil:
		return nil, nil, fmt.Errorf("%w; rehearse again", err)
	}
	changes := twin.Overlay.Changes()
	if path, differs := rehearsal.FirstDifference(record.Files, rehearsal.Fingerprints(changes)); differs {
		return nil, nil, stale(plan.nameOf(path) + " has changed")
	}
	return turn, changes, nil
}
