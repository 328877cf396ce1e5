package broker

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"

	"github.com/adjutant/adjutant/internal/server/store"
)

// revokePatience bounds each of a revocation's two waits: for the store, and for the cleanup.
const revokePatience = 5 * time.Second

// Revoke ends one run. If its worker is on this instance, that is killed before the
// store is asked anything. Otherwise its own instance sees the ending, and does so.
func (b *Broker) Revoke(ctx context.Context, owner store.Owner, id string) (*store.Run, error) {
	ref, reason := store.Ref{Owner: owner.ID, ID: id}, &stop{store.Revoked, "The run was revoked by " + owner.Name + "."}
	began, local := time.Now(), b.holder(ref)
	if local != nil {
		local.stop(reason)
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), revokePatience)
	defer cancel()
	r, err := b.store.End(limited, ref, store.Ending{Status: reason.status, Why: reason.why})
	if err != nil && store.CodeOf(err) == "" {
		b.options.Log.Error("a revocation is not recorded yet", "run", id, "error", err)
		return nil, store.Refuse(store.Unavailable, "the store is failing, so the revocation is not recorded yet. %s", local.fate())
	} else if err != nil {
		return nil, err
	}
	ctx, span := b.spanSince(ctx, r, "run.revoke", began)
	defer span.End()
	if settled, err := b.store.Await(ctx, ref, revokePatience, func(r *store.Run) bool { return r.Cleanup != store.Pending }); err == nil {
		r = settled
	}
	span.SetAttributes(attribute.String("adjutant.cleanup", string(r.Cleanup)))
	return r, nil
}

// fate says what is known of a revoked run's worker without the store.
func (e *execution) fate() string {
	if e == nil {
		return "This instance does not hold its worker: try again"
	}
	select {
	case <-e.settled:
		if e.cleanup == store.Verified {
			return "Its worker is gone, and this instance will record that when it can"
		}
	case <-time.After(killPatience):
	}
	return "The server could not tell whether its worker is gone: try again"
}

// Finish ends a run that has no script.
func (b *Broker) Finish(ctx context.Context, owner, id string) (*store.Run, error) {
	r, err := b.store.Run(ctx, owner, id)
	if err != nil {
		return nil, err
	}
	if r.HasScript() {
		return nil, store.Refuse(store.Conflict, "the run has a script, and ends with it: to stop it sooner, revoke it")
	}
	return b.store.End(ctx, r.Ref(), store.Ending{Status: store.OK})
}
