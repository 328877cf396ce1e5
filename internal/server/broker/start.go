package broker

import (
	"context"

	"go.opentelemetry.io/otel/trace"

	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
)

// StartRun gives an agent a run under a fresh grant, and returns it with its token. For a
// repeat of an earlier start it returns that one's run.
func (b *Broker) StartRun(ctx context.Context, owner, agent string, n store.NewRun) (*store.Run, string, error) {
	if r, token, err := b.store.Repeated(ctx, owner, n.Once); r != nil || err != nil {
		return r, token, err
	}
	if err := b.tools.checkServers(n.Tools); err != nil {
		return nil, "", err
	}
	r, token, err := b.start(ctx, owner, agent, n)
	if store.CodeOf(err) == store.Conflict { // the earlier start may have been under way
		if r, token, err := b.store.Repeated(ctx, owner, n.Once); r != nil || err != nil {
			return r, token, err
		}
	}
	return r, token, err
}

func (b *Broker) start(ctx context.Context, owner, agent string, n store.NewRun) (r *store.Run, token string, err error) {
	ref := store.Ref{Owner: owner, ID: store.NewID("run")}
	var e *execution
	if n.Code != "" {
		if e, err = b.hold(ref); err != nil {
			return nil, "", err
		}
	}
	ctx, span := b.tracer.Start(ctx, "run.create", trace.WithNewRoot())
	defer span.End()
	n.ID, n.TraceID, n.SpanID = ref.ID, span.SpanContext().TraceID().String(), span.SpanContext().SpanID().String()
	ctx, cancel := detached(ctx)
	defer cancel()
	if r, token, err = b.store.AddRun(ctx, owner, agent, n); err == nil {
		span.SetAttributes(identity(r)...)
	}
	if e != nil && err != nil {
		b.vacate(e)
	} else if e != nil {
		go e.execute(r, &worker.Job{Name: r.Script, Code: n.Code})
	}
	return r, token, err
}

// Answer settles an approval, and goes on with the script that waited for it.
func (b *Broker) Answer(ctx context.Context, owner store.Owner, id string, allow bool) (*store.Approval, error) {
	status := store.Denied
	if allow {
		status = store.Allowed
	}
	a, err := b.store.Answer(ctx, owner.ID, id, status, owner.Name)
	if err == nil {
		_ = b.resume(store.Ref{Owner: owner.ID, ID: a.Run}) // upkeep tries again
	}
	return a, err
}

// resume goes on with a waiting run, if that can be done here and now.
func (b *Broker) resume(ref store.Ref) error {
	e, err := b.hold(ref)
	if err != nil {
		return err
	}
	ctx, cancel := detached(e.ctx)
	defer cancel()
	r, a, err := b.store.Resume(ctx, ref, b.store.Instance)
	if err != nil {
		b.vacate(e)
		return err
	}
	e.progress.Approval = a.ID
	answer := &worker.Answer{Digest: a.Digest, Allow: a.Status == store.Allowed, By: answeredBy(a)}
	go e.execute(r, &worker.Job{Answer: answer})
	return nil
}

func answeredBy(a *store.Approval) string {
	if a.Status == store.Lapsed {
		return "(the approval expired)"
	}
	return a.AnsweredBy
}
