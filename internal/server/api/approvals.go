package api

import "github.com/adjutant/adjutant/internal/server/store"

func (s *server) approvals(r *request) (any, error) {
	status := choice(r, "status", store.Unanswered, store.Allowed, store.Denied, store.Lapsed)
	run, before, limit := r.name("run"), r.name("before"), r.limit()
	if err := r.checkFilters(); err != nil {
		return nil, err
	}
	approvals, err := s.store.Approvals(r.ctx, r.owner.ID, status, run, before, limit)
	return paged("approvals", approvals), err
}

func (s *server) approval(r *request) (any, error) { return s.store.Approval(r.ctx, r.owner.ID, r.id) }

func (s *server) wholeArguments(r *request) (any, error) {
	whole, err := s.store.WholeArguments(r.ctx, r.owner.ID, r.id)
	return map[string]any{"arguments": whole}, err
}

func (s *server) answer(r *request) (any, error) {
	var body struct{ Answer string }
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.Answer != "allow" && body.Answer != "deny" {
		return nil, store.Refuse(store.Invalid, `"answer" must be "allow" or "deny"`)
	}
	return s.broker.Answer(r.ctx, r.owner, r.id, body.Answer == "allow")
}
