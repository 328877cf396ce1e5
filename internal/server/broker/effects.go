package broker

import (
	"cmp"
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/vm/effect"
)

// serve carries out one request of the run's worker. What stays inside the run is gathered,
// and all that has been gathered is stored before an effect that does not.
func (e *execution) serve(ctx context.Context, r *worker.Request) (any, error) {
	if r.Control != nil || r.Written != nil {
		err := e.gather(ctx, later, 0, func(p *store.Progress) error {
			p.Raise(store.Labels{Control: r.Control, Written: r.Written})
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	switch {
	case r.Output != nil:
		stream := map[effect.Stream]string{effect.Stdout: "stdout", effect.Stderr: "stderr"}[r.Output.Stream]
		return nil, e.note(ctx, store.Event{Type: "output", Stream: stream, Message: r.Output.Text})
	case r.OutputCut:
		return nil, e.note(ctx, store.Event{Type: "cut", Message: "The timeline takes no more of this run's output. The run's result has all of it, unless the run is stopped."})
	case r.Note != "":
		return nil, e.note(ctx, store.Event{Type: "note", Message: r.Note})
	case r.Record != nil:
		return nil, e.log(ctx, *r.Record)
	case r.File != nil:
		return e.file(ctx, *r.File)
	case r.Facts != "":
		facts, err := e.store.Facts(ctx, e.run, r.Facts)
		return facts, e.unlessRefused(err)
	case r.Resource != nil && r.Ahead:
		return e.store.ReadAhead(ctx, e.ref, *r.Resource)
	case r.Resource != nil:
		return e.resource(ctx, *r.Resource)
	case r.HTTP != nil:
		return e.request(ctx, *r.HTTP)
	case r.Tool != nil:
		return e.tool(ctx, r.Tool)
	}
	return nil, e.fail(errors.New("the worker made a request that has no meaning"))
}

func (e *execution) note(ctx context.Context, event store.Event) error {
	return e.gather(ctx, soon, len(event.Message), func(p *store.Progress) error {
		p.Note(event)
		return nil
	})
}

func (e *execution) log(ctx context.Context, event ifc.Event) error {
	err := e.gather(ctx, later, 0, func(p *store.Progress) error { return e.logEvent(ctx, e.run, p, event) })
	if err == nil && event.Decision != nil && event.Decision.Outcome == ifc.Rejected { // a revocation must not hide the attempt that led to it
		return e.save(ctx)
	}
	return err
}

func (e *execution) resource(ctx context.Context, call resource.Call) (*resource.Answer, error) {
	answer := new(resource.Answer)
	err := e.transact(ctx, func(ctx context.Context, p *store.Progress) (err error) {
		*answer, err = e.perform(ctx, e.run, p, call)
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// request makes an HTTP request, if the grant is live just before it. No transaction can cover the request itself.
func (e *execution) request(ctx context.Context, request effect.Request) (response effect.Response, err error) {
	if err := e.transact(ctx, func(ctx context.Context, p *store.Progress) error { return e.store.Advance(ctx, e.ref, p) }); err != nil {
		return response, err
	}
	ctx, span := e.span(ctx, e.run, "tool.call", attribute.String("adjutant.call", "Net::HTTP"))
	response, err = e.network.request(ctx, request)
	finish(span, err)
	return response, err
}

// tool calls an MCP tool, if the grant is live and covers it. The names are those that the
// request will be sent to, whatever the worker has told its gate.
func (e *execution) tool(ctx context.Context, request []byte) ([]byte, error) {
	server, tool, err := upstream.AddresseeOf(request)
	if err != nil {
		return nil, e.fail(err)
	}
	err = e.transact(ctx, func(ctx context.Context, p *store.Progress) error {
		if tool == nil { // it only asks why the server is not running
			return e.store.Advance(ctx, e.ref, p)
		}
		return e.store.AdmitTool(ctx, e.ref, p, server, *tool)
	})
	if err != nil {
		return nil, err
	}
	name := server
	if tool != nil {
		name += "/" + *tool
	}
	ctx, span := e.span(ctx, e.run, "tool.call", attribute.String("adjutant.call", name))
	result, err := e.tools.call(ctx, e.store, e.ref.Owner, request)
	finish(span, err)
	return result, err
}

func (e *execution) file(ctx context.Context, op effect.FileOp) (result effect.FileResult, failure error) {
	delay := later
	if op.Op.Changes() {
		delay = soon
	}
	err := e.gather(ctx, delay, len(op.Data), func(p *store.Progress) (err error) {
		if e.workspace == nil {
			if e.workspace, err = loadWorkspace(e.store.Workspace(e.ctx, e.run.Agent)); err != nil {
				return err
			}
		}
		result, failure = e.workspace.perform(op)
		p.ChangeFiles(e.workspace.unsaved())
		return nil
	})
	return result, cmp.Or(err, failure)
}
