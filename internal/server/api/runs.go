package api

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/server/store"
)

// How many seconds a grant lasts.
const (
	usualLife   = 60 * 60
	longestLife = 7 * 24 * usualLife
)

func (s *server) startRun(r *request) (any, error) {
	var body struct {
		Code      *string
		Resources []store.Wanted
		Tools     resource.Tools
		ExpiresIn int64 `json:"expires_in"`
	}
	wait := r.wait()
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.ExpiresIn < 0 || body.ExpiresIn > longestLife {
		return nil, store.Refuse(store.Invalid, "expires_in must be from 1 to %d seconds", longestLife)
	}
	once, err := r.once(body)
	if err != nil {
		return nil, err
	}
	n := store.NewRun{Resources: body.Resources, Tools: body.Tools, Once: once, Life: time.Duration(cmp.Or(body.ExpiresIn, usualLife)) * time.Second}
	if body.Code != nil {
		n.Code = cmp.Or(*body.Code, "\n") // an empty script is still a script
	}
	run, token, err := s.broker.StartRun(r.ctx, r.owner.ID, r.id, n)
	if err != nil {
		return nil, err
	}
	return struct {
		*store.Run
		Token string `json:"token"`
	}{s.started(r, run, wait), token}, nil
}

// started returns a new run as it is after the wait. The run exists, so the caller hears of it even if that fails.
func (s *server) started(r *request, run *store.Run, wait time.Duration) *store.Run {
	r.status = http.StatusCreated
	if latest, err := s.await(r, run.Ref(), wait); err == nil {
		return latest
	}
	return run
}

// await waits for a run to end or to need a person. One whose approval has been answered
// is about to go on, although it may still be waiting for its place.
func (s *server) await(r *request, ref store.Ref, wait time.Duration) (*store.Run, error) {
	deadline := time.Now().Add(wait)
	for answered := ""; ; {
		run, err := s.store.Await(r.ctx, ref, time.Until(deadline), func(run *store.Run) bool {
			return run.Status != store.Running && (run.Status != store.Waiting || run.Approval != answered)
		})
		if err != nil {
			return nil, err
		}
		if run.Status == store.Waiting && time.Now().Before(deadline) {
			approval, err := s.store.Approval(r.ctx, ref.Owner, run.Approval)
			if err == nil && approval.Status != store.Unanswered { // one that cannot be read needs a person
				answered = approval.ID
				continue
			}
		}
		return s.store.RunInFull(r.ctx, run)
	}
}

func (s *server) run(r *request) (any, error) {
	wait := r.wait()
	if r.fault != nil {
		return nil, r.fault
	}
	return s.await(r, r.ref(), wait)
}

func (s *server) runs(r *request) (any, error) {
	filter := store.RunFilter{
		Status: choice(r, "status", store.Statuses...), Verdict: choice(r, "verdict", store.Clean, store.Approved, store.Contained),
		Agent: r.name("agent"), Since: r.time("since"), Until: r.time("until"), Text: r.parameter("search"),
	}
	before, limit := r.name("before"), r.limit()
	if err := r.checkFilters(); err != nil {
		return nil, err
	}
	if filter.Agent != "" {
		named, err := s.store.AgentNamed(r.ctx, r.owner.ID, filter.Agent)
		if err == nil {
			filter.Agent = named.ID
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	runs, err := s.store.Runs(r.ctx, r.owner.ID, filter, before, limit)
	return paged("runs", runs), err
}

func (s *server) events(r *request) (any, error) {
	after, limit, wait := r.version("after", 0), r.limit(), r.wait()
	if r.fault != nil {
		return nil, r.fault
	}
	if _, err := s.store.Await(r.ctx, r.ref(), wait, func(run *store.Run) bool { return run.Private.Events > after }); err != nil {
		return nil, err
	}
	events, err := s.store.Events(r.ctx, r.owner.ID, r.id, after, limit)
	return paged("events", events), err
}

func (s *server) revoke(r *request) (any, error) { return s.broker.Revoke(r.ctx, r.owner, r.id) }

func (s *server) finish(r *request) (any, error) { return s.broker.Finish(r.ctx, r.owner.ID, r.id) }

func (s *server) call(r *request) (any, error) {
	var body struct {
		Resource, Action string
		Arguments        map[string]any
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	called, err := s.broker.Call(r.ctx, r.run, resource.Call{Resource: body.Resource, Action: body.Action, Arguments: body.Arguments})
	if err == nil && called.Approval != "" {
		r.status = http.StatusAccepted
	}
	return called, err
}
