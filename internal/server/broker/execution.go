package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"

	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
)

// killPatience is how long a killed worker has to be gone, before that is reported as unknown.
const killPatience = 3 * time.Second

// A stop is why a run is ended from outside its script.
type stop struct {
	status store.Status
	why    string
}

func (s *stop) Error() string { return s.why }

var (
	expiry = &stop{store.Expired, "The run's grant expired."}
	// endedElsewhere is never recorded: the run has its ending already.
	endedElsewhere = &stop{store.Revoked, "The run was ended."}
)

// An execution is a run on this instance, from its start or resumption to its end or pause.
type execution struct {
	*Broker
	ref  store.Ref
	run  *store.Run
	ctx  context.Context
	stop context.CancelCauseFunc

	process *worker.Process
	// settled is closed once cleanup says what became of the worker.
	settled chan struct{}
	cleanup store.Cleanup

	// turn is held by whoever uses what follows. It is a channel so that a stopped run need not wait for it.
	turn      chan struct{}
	workspace *workspace
	progress  store.Progress
	saving    saving
}

func (e *execution) execute(r *store.Run, job *worker.Job) {
	defer e.vacate(e)
	e.run = r
	ctx, span := e.span(e.ctx, r, "run.execute")
	defer span.End()
	ctx, cancel := context.WithDeadlineCause(ctx, r.Grant.Expires, expiry)
	defer cancel()
	// A worker keeps its own time limit. This is for one that has hung.
	ctx, cancel = context.WithTimeoutCause(ctx, 5*e.options.Ceiling.Timeout+time.Minute, &stop{store.Crashed, "The worker stopped answering."})
	defer cancel()

	outcome, err := e.attempt(ctx, job)
	e.stopSaving()
	ending := e.endingOf(outcome, cmp.Or(context.Cause(ctx), err))
	ctx, cleaning := e.tracer.Start(ctx, "run.cleanup")
	defer cleaning.End()
	var ask *worker.Ask
	if ending.Status == store.Waiting {
		ask = outcome.Ask
	}
	ending = e.conclude(ctx, ending, ask)
	cleaning.SetAttributes(attribute.String("adjutant.cleanup", string(ending.Cleanup)))
	span.SetAttributes(attribute.String("adjutant.status", string(ending.Status)))
	e.runs.WithLabelValues(string(ending.Status)).Inc()
}

func (e *execution) attempt(ctx context.Context, job *worker.Job) (_ *worker.Outcome, err error) {
	r := e.run
	job.Ceiling, job.Grant, job.GrantedTools = e.options.Ceiling, r.Grant.Resources, r.Grant.Tools
	job.Control, job.Written = r.Private.Control, r.Private.Inherited
	if job.Tools, err = e.tools.describe(ctx, e.store, r.Owner, job.Code); err != nil {
		return nil, err
	}
	stateOf := r.ID
	if job.Answer == nil { // a resumed script keeps the actions that it had
		if job.Actions, err = e.store.Actions(ctx, r.Owner); err != nil {
			return nil, err
		}
		stateOf, e.process = r.Agent, e.idle.take(r.Agent, r.Private.Revision)
	}
	if e.process == nil {
		if job.Policy, err = e.store.PolicyOf(ctx, r); err != nil {
			return nil, err
		}
		if job.State, err = e.store.State(ctx, stateOf); err != nil {
			return nil, err
		}
		if version := r.Private.StatePolicy; version != 0 && job.Answer == nil {
			if job.StatePolicy, err = e.store.PolicyText(ctx, r.Agent, version); err != nil {
				return nil, err
			}
		}
		if e.process, err = worker.Start(ctx, e.options.Ceiling.MaxMemory); err != nil {
			return nil, &stop{store.Crashed, fmt.Sprintf("The run had no worker: %v.", err)}
		}
	}
	if err := e.started(ctx); err != nil {
		return nil, err
	}
	outcome, err := e.process.Run(ctx, job, e.serve)
	if err != nil {
		return nil, &stop{store.Crashed, fmt.Sprintf("The worker died: %v.", err)}
	}
	return outcome, nil
}

func (e *execution) endingOf(o *worker.Outcome, err error) store.Ending {
	if s, ok := errors.AsType[*stop](err); ok {
		return store.Ending{Status: s.status, Why: s.why}
	}
	switch {
	case store.CodeOf(err) == store.GrantEnded: // if not by another instance, then by the clock
		return store.Ending{Status: expiry.status, Why: expiry.why}
	case store.CodeOf(err) != "":
		return store.Ending{Status: store.Crashed, Why: fmt.Sprintf("The run could not go on: %v.", err)}
	case err != nil:
		e.options.Log.Error("a run was stopped because the store failed", "run", e.ref.ID, "error", err)
		return store.Ending{Status: store.Crashed, Why: "The store failed, so the run was stopped."}
	case o.Failure != "":
		return store.Ending{Status: store.Crashed, Why: "The script could not be run: " + o.Failure}
	}
	ending := store.Ending{Status: store.Status(o.Status), Result: o.Result, State: o.State, Labels: store.Labels{Control: o.Control, Written: o.Written}}
	switch {
	case o.Ask != nil && o.State != nil:
		ending.Status, ending.Result = store.Waiting, nil
	case !ending.Status.Reported():
		return store.Ending{Status: store.Crashed, Why: "The worker gave a status that has no meaning."}
	case o.State == nil:
		ending.Why = "The run's variables are not kept, because " + o.Unkept + "."
	}
	return ending
}

// conclude deals with the worker first, whatever state the store is in, and then
// records the ending, for as long as that takes.
func (e *execution) conclude(ctx context.Context, ending store.Ending, ask *worker.Ask) store.Ending {
	if ending.State != nil && ask == nil {
		// It is in the pool before anyone hears of the end, so that the next run finds it.
		ending.Cleanup = store.Released
		e.idle.put(e.run.Agent, e.ref.ID, e.process)
	} else {
		ending.Cleanup = e.kill()
	}
	for delay := 100 * time.Millisecond; ; delay = min(2*delay, 2*time.Second) {
		r, err := e.record(ctx, ending, ask)
		switch {
		case errors.Is(err, store.ErrBusy) && e.ctx.Err() == nil:
			continue
		case ask != nil && store.CodeOf(err) != "":
			refused := e.endingOf(nil, err)
			ending, ask = store.Ending{Status: refused.Status, Why: refused.Why, Cleanup: ending.Cleanup, Labels: ending.Labels}, nil
			continue
		case err == nil && (ending.Cleanup != store.Released || r.Cleanup == store.Released), store.CodeOf(err) != "":
			return ending
		}
		// Either it was ended from outside, or the store is failing. A worker that a
		// newer run has taken is that run's, and shows that this ending was recorded.
		if ending.Cleanup == store.Released && e.idle.withdraw(e.ref.ID, e.process) {
			ending.Cleanup = e.kill()
		} else if ending.Cleanup == store.Released {
			return ending
		}
		if err == nil {
			e.dropProgress() // it has been stored
			continue
		}
		e.options.Log.Error("the end of a run is not recorded yet", "run", e.ref.ID, "error", err)
		if s, ok := errors.AsType[*stop](context.Cause(e.ctx)); ok && s.status == store.Revoked {
			ending, ask = store.Ending{Status: s.status, Why: s.why, Cleanup: ending.Cleanup, Labels: ending.Labels}, nil
		}
		select {
		case <-time.After(delay):
		case <-e.Broker.ctx.Done():
			return ending // another instance will find it abandoned
		}
	}
}

func (e *execution) record(ctx context.Context, ending store.Ending, ask *worker.Ask) (*store.Run, error) {
	ctx, cancel := detached(ctx)
	defer cancel()
	e.turn <- struct{}{}
	defer e.yield()
	ending.Progress = &e.progress
	if ask != nil {
		return nil, e.store.Pause(ctx, e.ref, e.queued(ask), ending)
	}
	return e.store.End(ctx, e.ref, ending)
}

func (b *Broker) queued(ask *worker.Ask) store.Ask {
	return store.Ask{
		Request: ask.Request, Arguments: ask.Arguments, Calls: ask.Calls, Whole: ask.Whole, Withheld: ask.Withheld,
		Held: ask.Held, Digest: ask.Digest, Life: b.options.ApprovalLife,
	}
}

// kill ends the worker, if there is one, and says whether that is certain. It is called once.
func (e *execution) kill() store.Cleanup {
	defer close(e.settled)
	e.cleanup = store.Verified
	if e.process != nil && !e.process.Kill(killPatience) {
		e.cleanup = store.Unknown
		e.options.Log.Error("a worker could not be seen to end", "run", e.ref.ID, "pid", e.process.PID)
	}
	return e.cleanup
}
