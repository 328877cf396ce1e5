package api

import (
	"slices"

	"github.com/adjutant/adjutant/internal/server/store"
)

func (s *server) approvals(r *request) (any, error) {
	status, page := store.ApprovalStatus(r.URL.Query().Get("status")), r.page()
	if known := []store.ApprovalStatus{store.Unanswered, store.Allowed, store.Denied, store.Lapsed}; status != "" && !slices.Contains(known, status) {
		r.fault = store.Refuse(store.Invalid, "status must be one of %q", known)
	}
	if r.fault != nil {
		return nil, r.fault
	}
	approvals, err := s.store.Approvals(r.ctx, r.owner.ID, status, page)
	return map[string]any{"approvals": approvals}, err
}

func (s *server) approval(r *request) (any, error) { return s.store.Approval(r.ctx, r.owner.ID, r.id) }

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
