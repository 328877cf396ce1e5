package broker

import (
	"context"
	"errors"
	"time"

	"github.com/adjutant/adjutant/internal/server/store"
)

const (
	// soon is how long output and changes of files wait to be stored with whatever comes next.
	soon = 100 * time.Millisecond
	// later is the same for decisions whose effects are inside the run.
	later = 500 * time.Millisecond
	// maxUnsaved is how many bytes of progress a script may be ahead of the store. Each step counts as stepBytes besides its data.
	maxUnsaved, stepBytes = 1 << 20, 2 << 10
)

// saving says when an execution's progress is next stored.
type saving struct {
	timer   *time.Timer
	due     time.Time
	unsaved int
	stopped bool
}

// takeTurn fails if the run is stopped first.
func (e *execution) takeTurn() error {
	select {
	case e.turn <- struct{}{}:
		return nil
	case <-e.ctx.Done():
		return e.fail(nil)
	}
}

func (e *execution) yield() { <-e.turn }

// fail stops the run. The worker is not told why: it could be the store's own words.
func (e *execution) fail(err error) error {
	e.stop(err)
	return errors.New("the run was stopped")
}

// gather adds to the run's progress, which is then stored within a delay. An error from add stops the run.
func (e *execution) gather(ctx context.Context, delay time.Duration, size int, add func(*store.Progress) error) error {
	if err := e.takeTurn(); err != nil {
		return err
	}
	err := add(&e.progress)
	e.saving.unsaved += stepBytes + size
	full := e.saving.unsaved > maxUnsaved
	if due := time.Now().Add(delay); e.saving.timer == nil || due.Before(e.saving.due) {
		e.cancelTimer()
		e.saving.due, e.saving.timer = due, time.AfterFunc(delay, func() { _ = e.save(e.ctx) }) // a failure stops the run
	}
	e.yield()
	if err != nil {
		return e.fail(err)
	} else if full {
		return e.save(ctx)
	}
	return nil
}

func (e *execution) cancelTimer() {
	if e.saving.timer != nil {
		e.saving.timer.Stop()
		e.saving.timer = nil
	}
}

// save stores the progress now.
func (e *execution) save(ctx context.Context) error {
	return e.transact(ctx, func(ctx context.Context, p *store.Progress) error {
		if p.Empty() {
			return nil
		}
		return e.store.Advance(ctx, e.ref, p)
	})
}

// transact runs a transaction that may store the progress, and waits for as long as the rows are locked.
// It returns a refusal that the script may rescue, and stops the run for any other failure.
func (e *execution) transact(ctx context.Context, do func(context.Context, *store.Progress) error) error {
	if err := e.takeTurn(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		defer e.yield()
		err := store.ErrBusy
		for errors.Is(err, store.ErrBusy) && ctx.Err() == nil && !e.saving.stopped {
			limited, cancel := detached(ctx)
			err = do(limited, &e.progress)
			cancel()
		}
		if e.progress.Empty() {
			e.cancelTimer()
			e.saving.unsaved = 0
		}
		if !errors.Is(err, store.ErrBusy) { // otherwise the script has given up waiting, and the progress is stored with its end
			err = e.unlessRefused(err)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-e.ctx.Done(): // cleaning up does not wait for a store that hangs
		return e.fail(nil)
	}
}

// unlessRefused passes on what a script may rescue, and stops the run for anything else.
func (e *execution) unlessRefused(err error) error {
	if refusal, ok := errors.AsType[*store.Refusal](err); err == nil || ok && !refusal.Final || errors.Is(err, context.Canceled) {
		return err
	}
	return e.fail(err)
}

// stopSaving leaves the rest of the progress to the run's end. It waits for a save that is
// under way, since the run has not gone well if that fails.
func (e *execution) stopSaving() {
	if e.takeTurn() == nil {
		e.saving.stopped = true
		e.cancelTimer()
		e.yield()
	}
}

func (e *execution) dropProgress() {
	e.turn <- struct{}{}
	defer e.yield()
	e.progress = store.Progress{}
}

func (e *execution) started(ctx context.Context) error {
	return e.gather(ctx, later, 0, func(p *store.Progress) error {
		p.Started(store.Worker{Instance: e.store.Instance, PID: e.process.PID, Confinement: e.process.Confinement})
		return nil
	})
}
