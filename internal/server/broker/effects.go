package broker

import (
	"context"
	"errors"
	"strings"

	"go.opentelemetry.io/otel/attribute"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/vm/effect"
)

// serve carries out one request of the run's worker.
func (e *execution) serve(ctx context.Context, r *worker.Request) (any, error) {
	labels := store.Labels{Control: r.Control, Written: r.Written}
	switch {
	case r.Output != nil:
		stream := map[effect.Stream]string{effect.Stdout: "stdout", effect.Stderr: "stderr"}[r.Output.Stream]
		return nil, e.must(ctx, func(ctx context.Context) error {
			return e.store.Note(ctx, e.ref, labels, store.Event{Type: "output", Stream: stream, Message: r.Output.Text})
		})
	case r.Note != "":
		return nil, e.must(ctx, func(ctx context.Context) error {
			return e.store.Note(ctx, e.ref, labels, store.Event{Type: "note", Message: r.Note})
		})
	case r.Record != nil:
		return nil, e.must(ctx, func(ctx context.Context) error { return e.log(ctx, labels, *r.Record) })
	case r.File != nil:
		return e.file(ctx, labels, *r.File)
	case r.Facts != "":
		facts, err := e.store.Facts(ctx, e.run, r.Facts)
		return facts, e.unlessRefused(err)
	case r.Resource != nil:
		answer, err := e.perform(ctx, e.run, *r.Resource)
		return answer, e.unlessRefused(err)
	case r.HTTP != nil:
		return e.outside(ctx, "Net::HTTP", func(ctx context.Context) (any, error) { return e.network.request(ctx, *r.HTTP) })
	case r.Tool != nil:
		return e.outside(ctx, r.Tool.Name, func(ctx context.Context) (any, error) { return e.tools.call(ctx, e.store, e.ref.Owner, r.Tool.Request) })
	}
	return nil, e.fail(errors.New("the worker made a request that has no meaning"))
}

// fail stops the run. The worker is not told why: it could be the store's own words.
func (e *execution) fail(err error) error {
	e.stop(err)
	return errors.New("the run was stopped")
}

// must runs a transaction that the run cannot go on without.
func (e *execution) must(ctx context.Context, transact func(context.Context) error) error {
	ctx, cancel := detached(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- transact(ctx) }()
	select {
	case err := <-done:
		if err != nil {
			return e.fail(err)
		}
		return nil
	case <-e.ctx.Done(): // cleaning up does not wait for a store that hangs
		return e.fail(nil)
	}
}

// unlessRefused passes on what a script may rescue, and stops the run for anything else.
func (e *execution) unlessRefused(err error) error {
	if code := store.CodeOf(err); err == nil || code != "" && code != store.GrantEnded || errors.Is(err, context.Canceled) {
		return err
	}
	return e.fail(err)
}

func (e *execution) log(ctx context.Context, labels store.Labels, event ifc.Event) error {
	e.effects.Lock()
	defer e.effects.Unlock()
	own := event.Call
	switch event.Type {
	case ifc.StartEvent, ifc.DecisionEvent:
	case ifc.EffectEvent:
		if event.Call = e.calls[own]; event.Call == 0 {
			return errors.New("the worker logged an effect that had no decision")
		}
		delete(e.calls, own)
	default:
		return errors.New("the worker logged an event that is not its to log")
	}
	number, err := e.logEvent(ctx, e.run, labels, "script", event)
	if event.Type == ifc.DecisionEvent {
		e.calls[own] = number
	}
	return err
}

// outside makes a call that no transaction can cover, if the grant is live just before it.
func (e *execution) outside(ctx context.Context, name string, call func(context.Context) (any, error)) (any, error) {
	if err := e.must(ctx, func(ctx context.Context) error {
		r, err := e.store.Run(ctx, e.ref.Owner, e.ref.ID)
		if err != nil {
			return err
		}
		return r.Live()
	}); err != nil {
		return nil, err
	}
	ctx, span := e.span(ctx, e.run, "tool.call", attribute.String("adjutant.call", strings.ToValidUTF8(name, "?")))
	result, err := call(ctx)
	finish(span, err)
	return result, err
}

func (e *execution) file(ctx context.Context, labels store.Labels, op effect.FileOp) (result effect.FileResult, err error) {
	var failure error
	var done effect.FileResult
	err = e.must(ctx, func(ctx context.Context) (err error) {
		e.effects.Lock()
		defer e.effects.Unlock()
		if e.workspace == nil {
			e.workspace, err = loadWorkspace(func(visit func(store.FileChange) error) error { return e.store.Workspace(ctx, e.run.Agent, visit) })
			if err != nil {
				return err
			}
		}
		if done, failure = e.workspace.perform(op); failure != nil || !op.Op.Changes() {
			if labels.Control == nil && labels.Written == nil {
				return nil
			}
			return e.store.Note(ctx, e.ref, labels)
		}
		changes, whole := e.workspace.unsaved()
		return e.store.ChangeFiles(ctx, e.ref, labels, changes, whole)
	})
	if err != nil {
		return result, err
	}
	return done, failure
}
