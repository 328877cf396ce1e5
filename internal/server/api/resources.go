package api

import "github.com/adjutant/adjutant/internal/server/store"

func (s *server) resources(r *request) (any, error) {
	after, limit := r.name("after"), r.limitOrAll()
	if r.fault != nil {
		return nil, r.fault
	}
	resources, err := s.store.Resources(r.ctx, r.owner.ID, after, limit)
	return paged("resources", resources), err
}

func (s *server) resource(r *request) (any, error) {
	switch version := r.version("version", -1); {
	case r.fault != nil:
		return nil, r.fault
	case version >= 0:
		return s.store.ResourceAt(r.ctx, r.owner.ID, r.id, version)
	}
	return s.store.Resource(r.ctx, r.owner.ID, r.id)
}

func (s *server) removeResource(r *request) (any, error) {
	return nil, s.store.RemoveResource(r.ctx, r.owner.ID, r.id)
}

func (s *server) putResource(r *request) (any, error) {
	var body struct {
		Document map[string]any
		Actions  store.Actions
		Version  *int64
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if r.Header.Get("If-None-Match") == "*" {
		body.Version = new(store.Absent)
	}
	put := &store.Resource{Name: r.id, Document: body.Document, Actions: body.Actions}
	return put, s.store.PutResource(r.ctx, r.owner.ID, put, body.Version)
}

func (s *server) receipts(r *request) (any, error) {
	from, before, limit := r.version("from", 0), r.version("before", -1), r.limit()
	switch {
	case r.fault != nil:
		return nil, r.fault
	case before >= 0 && from > 0:
		return nil, store.Refuse(store.Invalid, "give from, for the oldest first, or before, for the newest first, but not both")
	case before >= 0:
		receipts, err := s.store.ReceiptsBefore(r.ctx, r.owner.ID, r.id, before, limit)
		return paged("receipts", receipts), err
	}
	receipts, err := s.store.Receipts(r.ctx, r.owner.ID, r.id, from, limit)
	return paged("receipts", receipts), err
}

func (s *server) oracle(r *request) (any, error) { return s.store.Oracle(r.ctx, r.owner.ID) }
