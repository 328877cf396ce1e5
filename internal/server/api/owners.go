package api

import "net/http"

func (s *server) owners(r *request) (any, error) {
	after, limit := r.name("after"), r.limit()
	if r.fault != nil {
		return nil, r.fault
	}
	owners, err := s.store.Owners(r.ctx, after, limit)
	return paged("owners", owners), err
}

func (s *server) addOwner(r *request) (any, error) {
	var body struct{ Name string }
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	owner, token, err := s.store.AddOwner(r.ctx, body.Name, false)
	r.status = http.StatusCreated
	return map[string]any{"owner": owner, "token": token}, err
}

func (s *server) removeOwner(r *request) (any, error) {
	return nil, s.broker.RemoveOwner(r.ctx, r.owner, r.id)
}
