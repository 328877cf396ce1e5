package broker

import (
	"context"
	"fmt"
	"strings"

	"go.opentelemetry.io/otel/trace"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
)

// maxPolicyBytes is less than the library's limit, since each call over HTTP reads the policy.
const maxPolicyBytes = 256 << 10

// DefaultPolicy is the standard policy, with the workspace granted.
func DefaultPolicy() string {
	return strings.Replace(ifc.StandardText(), `"read": [], "write": [], "delete": []`, `"read": ["."], "write": ["."], "delete": ["."]`, 1)
}

// CheckPolicy refuses a policy that a run could not load.
func CheckPolicy(text string) error {
	if len(text) > maxPolicyBytes {
		return store.Refuse(store.TooLarge, "a policy can be at most %d KiB: replace lists of names with globs", maxPolicyBytes>>10)
	}
	if _, err := worker.ParsePolicy(text, nil); err != nil {
		return store.Refuse(store.Invalid, "%v", err)
	}
	return nil
}

// StartRun gives an agent a run under a fresh grant, and the run's token.
func (b *Broker) StartRun(ctx context.Context, owner, agent string, n store.NewRun) (r *store.Run, token string, err error) {
	ref := store.Ref{Owner: owner, ID: store.NewID("run")}
	var e *execution
	if n.Code != "" {
		if e, err = b.hold(ref); err != nil {
			return nil, "", err
		}
	}
	ctx, span := b.tracer.Start(ctx, "run.create", trace.WithNewRoot())
	defer span.End()
	n.ID, n.Instance, n.TraceID, n.SpanID = ref.ID, b.instance, span.SpanContext().TraceID().String(), span.SpanContext().SpanID().String()
	ctx, cancel := detached(ctx)
	defer cancel()
	if r, token, err = b.store.AddRun(ctx, owner, agent, n); err == nil {
		span.SetAttributes(identity(r)...)
	}
	if e != nil && err != nil {
		b.vacate(e)
	} else if e != nil {
		go e.execute(r, &worker.Job{Name: fmt.Sprintf("turn%d.rb", r.Private.Turn), Code: n.Code})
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
		b.resume(store.Ref{Owner: owner.ID, ID: a.Run})
	}
	return a, err
}

// resume does nothing unless the run can go on here and now. If it can later, upkeep sees to that.
func (b *Broker) resume(ref store.Ref) {
	e, err := b.hold(ref)
	if err != nil {
		return
	}
	ctx, cancel := detached(e.ctx)
	defer cancel()
	r, a, err := b.store.Resume(ctx, ref, b.instance)
	if err != nil {
		b.vacate(e)
		return
	}
	answer := &worker.Answer{Digest: a.Digest, Allow: a.Status == store.Allowed, By: answeredBy(a)}
	go e.execute(r, &worker.Job{Answer: answer})
}

func answeredBy(a *store.Approval) string {
	if a.Status == store.Lapsed {
		return "(the approval expired)"
	}
	return a.AnsweredBy
}
