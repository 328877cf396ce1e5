package broker

import (
	"context"
	"errors"
	"time"

	"github.com/adjutant/adjutant/internal/server/store"
)

// eraseOld erases what has passed the retention period, and what has been removed from workspaces.
func (b *Broker) eraseOld(ctx context.Context) error {
	c := &chore{locked: map[string]bool{}}
	if b.options.Retention > 0 {
		cutoff := time.Now().Add(-b.options.Retention)
		c.each(b.store.Unused(ctx, cutoff))(func(agent store.Ref) error { return b.store.EmptyAgent(ctx, agent, cutoff) })
		// A long backlog takes several rounds, so that the rest of this one has its time.
		for more, began := true, time.Now(); more && c.failure == nil && time.Since(began) < storePatience/2; {
			more, c.failure = b.store.EraseRuns(ctx, cutoff)
		}
	}
	c.each(b.store.Untidy(ctx))(func(agent store.Ref) error {
		return b.store.TidyFiles(ctx, agent, func(read store.FileReader) (store.FileChanges, error) {
			w, err := loadWorkspace(read)
			if err != nil {
				return store.FileChanges{}, err
			}
			return w.whole(), nil
		})
	})
	for _, owner := range b.tools.owners() { // an owner may have been removed on any instance
		if _, err := b.store.Owner(ctx, owner); errors.Is(err, store.ErrNotFound) {
			c.failure = errors.Join(c.failure, b.tools.forget(owner))
		}
	}
	return errors.Join(c.failure, b.store.Reclaim(ctx))
}

// RemoveOwner signs an owner out, revokes its runs and erases all that it has.
func (b *Broker) RemoveOwner(ctx context.Context, operator store.Owner, name string) error {
	owner, err := b.store.OwnerNamed(ctx, name)
	if err != nil {
		return err
	}
	if owner.Operator {
		return store.Refuse(store.Conflict, "%s is the operator, and cannot be removed", name)
	}
	for {
		live, err := b.store.LockOut(ctx, owner.ID)
		if err != nil {
			return err
		}
		if len(live) == 0 {
			return b.store.RemoveOwner(ctx, operator.ID, owner)
		}
		for _, run := range live {
			if _, err := b.Revoke(ctx, store.Owner{ID: owner.ID, Name: operator.Name}, run.ID); err != nil {
				return err
			}
		}
	}
}
