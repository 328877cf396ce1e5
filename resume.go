package adjutant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/internal/state/transaction"
)

// Resume is [Interpreter.Restore] for a paused journal, whose last evaluation
// then asks again and goes on. It returns what [Interpreter.Run] does, for that
// whole evaluation; the effect handler is given only the new output. If the policy has
// changed, the call that was put off and all later ones must pass the new one.
//
// A journal that has been resumed, or any copy of it, is refused with [ErrSpent]:
// see [Config.StateDir]. The run is stopped, with [ErrDiverged] and no result, before
// it overwrites or removes a file that changed during the pause.
func (in *Interpreter) Resume(ctx context.Context, j *Journal) (*Result, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	paused := j.state.PausedTurn()
	if paused == nil {
		return nil, errors.New("adjutant: the journal is not paused; Restore reads any journal")
	}
	if in.config.LookAhead {
		ctx = ahead.Resume(ctx, paused.Foreseen)
	}
	result, err := in.resumeOnce(ctx, j, paused)
	if err != nil {
		return nil, fmt.Errorf("adjutant: %w", err)
	}
	return in.repair(ctx, result)
}

// resumeOnce spends the journal, unless the run fails to go on and leaves no trace.
func (in *Interpreter) resumeOnce(ctx context.Context, j *Journal, paused *journal.Turn) (*Result, error) {
	store, err := in.config.transactions()
	if err != nil {
		return nil, err
	}
	if store.Dir == "" {
		return in.resumeGuarded(ctx, j, paused)
	}
	_, _ = store.Recover() // what it cannot put back stays for Recover to report
	tx, err := store.Begin(paused.ID, paused.Name)
	if errors.Is(err, ErrSpent) {
		return nil, fmt.Errorf("this journal, or a copy of it, has been resumed: %w", err)
	} else if err != nil {
		return nil, err
	}
	tx.Lenient = true
	// Once something lasting has happened, the files that record it must stay too.
	leave := in.through(tx, func(string) error { return tx.Unguard() })
	result, err := in.resumeGuarded(ctx, j, paused)
	leave()
	switch {
	case err == nil:
		_ = tx.Finish() // if that fails, the transaction stays for a recovery
		return result, nil
	case !tx.Guarded():
		return nil, errors.Join(fmt.Errorf("%w; what it did since the pause stays done", err), tx.Finish())
	}
	return nil, cmp.Or(tx.Rollback(), fmt.Errorf("%w; every file is as it was", err))
}

func (in *Interpreter) resumeGuarded(ctx context.Context, j *Journal, paused *journal.Turn) (*Result, error) {
	var since time.Time
	if transaction.Local(in.config.Effects) {
		since = paused.Ended
	}
	var conflict error
	world := in.tape.World
	guard := transaction.GuardPause(world, since, func(path string) error {
		if in.rt.Gate.ControlBarred() || in.rt.Gate.Barred(in.rt.EverRead()) {
			path = "a file" // its name may have been made from a secret
		}
		conflict = fmt.Errorf("%w: %s changed during the pause, so the run was stopped before it could overwrite or remove it", ErrDiverged, path)
		return in.tape.Halt(conflict)
	})
	in.tape.World, in.tape.Replayed = guard, guard.Saw
	defer func() { in.tape.World, in.tape.Replayed = world, nil }()
	result, err := in.conversation.Resume(ctx, j.state, in.limits)
	return result, cmp.Or(conflict, err)
}
