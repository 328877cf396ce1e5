package broker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/server/store"
)

// newsRest is the least time between two looks for runs that another instance has ended.
const newsRest = 20 * time.Millisecond

// startUpkeep starts the loops. Each has its own goroutine, so one that waits for the store holds up no other.
func (b *Broker) startUpkeep() {
	b.heard.Store(new(time.Now()))
	pace := min(b.options.Lease/5, time.Second)
	b.every(pace, "sending a heartbeat", func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, b.options.Lease)
		defer cancel()
		sent := time.Now()
		err := b.store.Heartbeat(ctx, b.store.Instance)
		if err == nil {
			b.heard.Store(&sent)
		}
		return err
	})
	b.every(pace, "", func(context.Context) error {
		b.idle.evict(b.options.RestAfter)
		if b.outOfTouch() { // it could be missing a revocation
			for _, e := range b.executions() {
				e.stop(&stop{store.Crashed, "The run's instance lost touch with the store."})
			}
		}
		return nil
	})
	b.every(newsRest, "looking for ended runs", b.killDoomed)
	b.every(b.options.Lease, "erasing old data", b.eraseOld)
	b.every(pace, "ending what is overdue", b.sweep)
}

func (b *Broker) outOfTouch() bool { return time.Since(*b.heard.Load()) > b.options.Lease }

// CheckHealth fails if this instance could not store a run.
func (b *Broker) CheckHealth(ctx context.Context) error {
	if b.outOfTouch() {
		return store.Refuse(store.Unavailable, "this instance has stored no heartbeat for %v", b.options.Lease)
	}
	return b.store.CheckHealth(ctx)
}

func (b *Broker) every(interval time.Duration, doing string, work func(context.Context) error) {
	b.working.Go(func() {
		ticker, failing := time.NewTicker(interval), false
		defer ticker.Stop()
		for {
			select {
			case <-b.ctx.Done():
				return
			case <-ticker.C:
			}
			ctx, cancel := context.WithTimeout(b.ctx, max(b.options.Lease, storePatience))
			err := work(ctx)
			cancel()
			if err != nil && !failing && b.ctx.Err() == nil {
				b.options.Log.Error("the store is failing", "while", doing, "error", err)
			}
			failing = err != nil
		}
	})
}

func (b *Broker) executions() []*execution {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.held))
}

func (b *Broker) killDoomed(ctx context.Context) error {
	b.store.AwaitNews(ctx)
	if len(b.executions()) == 0 {
		return nil
	}
	doomed, err := b.store.Doomed(ctx, b.store.Instance)
	for _, ref := range doomed {
		if e := b.holder(ref); e != nil {
			e.stop(endedElsewhere)
		}
	}
	return err
}

// A chore goes through lists of things, and keeps the failures.
type chore struct {
	failure error
	// locked has the owners whose rows were found locked. Their things wait for the next round, so that the others' need not.
	locked map[string]bool
}

func (c *chore) each(refs []store.Ref, err error) func(func(store.Ref) error) {
	c.failure = errors.Join(c.failure, err)
	return func(do func(store.Ref) error) {
		for _, ref := range refs {
			if c.locked[ref.Owner] {
				continue
			}
			switch err := do(ref); {
			case errors.Is(err, store.ErrBusy):
				c.locked[ref.Owner] = true
			case err != nil && store.CodeOf(err) == "":
				c.failure = errors.Join(c.failure, err)
				return
			}
		}
	}
}

// sweep does what is due to any run. Each step may be done by several instances at once.
func (b *Broker) sweep(ctx context.Context) error {
	c := &chore{locked: map[string]bool{}}
	each := c.each
	each(b.store.Overdue(ctx))(func(ref store.Ref) error {
		_, err := b.store.End(ctx, ref, store.Ending{Status: expiry.status, Why: expiry.why})
		return err
	})
	each(b.store.OverdueApprovals(ctx))(func(ref store.Ref) error {
		_, err := b.store.Answer(ctx, ref.Owner, ref.ID, store.Lapsed, "")
		return err
	})
	each(b.store.Resumable(ctx))(func(ref store.Ref) error {
		return b.resume(ref)
	})
	each(b.store.Held(ctx, b.store.Instance))(func(ref store.Ref) error { // a start that seemed to fail, and had not
		e, err := b.hold(ref)
		if err != nil {
			return nil
		}
		defer b.vacate(e)
		return b.store.Abandon(ctx, ref, b.store.Instance, store.Ending{Status: store.Crashed, Why: "The store failed as the run was starting.", Cleanup: store.Verified})
	})
	silent, err := b.store.Silent(ctx, b.store.Instance, b.options.Lease)
	for _, instance := range silent {
		// A worker exits when its parent does, but from here that cannot be seen.
		each(b.store.Held(ctx, instance))(func(ref store.Ref) error {
			return b.store.Abandon(ctx, ref, instance, store.Ending{Status: store.Crashed, Why: "The run's instance stopped answering.", Cleanup: store.Unknown})
		})
	}
	return errors.Join(c.failure, err)
}
