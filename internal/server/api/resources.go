package api

import (
	"math"

	"github.com/adjutant/adjutant/internal/server/store"
)

func (s *server) resources(r *request) (any, error) {
	after := r.name("after")
	if r.fault != nil {
		return nil, r.fault
	}
	resources, err := s.store.Resources(r.ctx, r.owner.ID, after)
	return map[string]any{"resources": resources}, err
}

func (s *server) resource(r *request) (any, error) { return s.store.Resource(r.ctx, r.owner.ID, r.id) }

func (s *server) putResource(r *request) (any, error) {
	var body struct {
		Document map[string]any
		Actions  store.Actions
		Version  *int64
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	put := &store.Resource{Name: r.id, Document: body.Document, Actions: body.Actions}
	return put, s.store.PutResource(r.ctx, r.owner.ID, put, body.Version)
}

func (s *server) receipts(r *request) (any, error) {
	from, limit := r.number("from", 0, 0, math.MaxInt64), r.limit()
	if r.fault != nil {
		return nil, r.fault
	}
	receipts, err := s.store.Receipts(r.ctx, r.owner.ID, r.id, from, limit)
	return map[string]any{"receipts": receipts}, err
}

func (s *server) oracle(r *request) (any, error) { return s.store.Oracle(r.ctx, r.owner.ID) }
