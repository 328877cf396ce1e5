package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/playground"
	"github.com/adjutant/adjutant/internal/server/store"
)

// maxUpload is half a workspace.
const maxUpload = broker.MaxWorkspace / 2

func (s *server) agents(r *request) (any, error) {
	agents, err := s.store.Agents(r.ctx, r.owner.ID)
	return map[string]any{"agents": agents}, err
}

func (s *server) agent(r *request) (any, error) { return s.store.Agent(r.ctx, r.owner.ID, r.id) }

func (s *server) addAgent(r *request) (any, error) {
	var body struct{ Name, Policy string }
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.Name == playground.AgentName {
		return nil, store.Refuse(store.Conflict, "the name %s is kept for the console's sample: choose another", body.Name)
	}
	policy := cmp.Or(body.Policy, broker.DefaultPolicy())
	if err := broker.CheckPolicy(policy); err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	return s.store.AddAgent(r.ctx, r.owner.ID, body.Name, policy)
}

func (s *server) policies(r *request) (any, error) {
	policies, err := s.store.Policies(r.ctx, r.owner.ID, r.id, 100)
	return map[string]any{"policies": policies}, err
}

func (s *server) setPolicy(r *request) (any, error) {
	var body struct{ Policy string }
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.Policy) == "" {
		return nil, store.Refuse(store.Invalid, `"policy" must be a policy's text, in JSON or YAML`)
	}
	if err := broker.CheckPolicy(body.Policy); err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	return s.store.SetPolicy(r.ctx, r.owner.ID, r.id, body.Policy)
}

func (s *server) resetAgent(r *request) (any, error) {
	var body struct{ Reason string }
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.Reason) == "" || len(body.Reason) > 1000 {
		return nil, store.Refuse(store.Invalid, `a reset lowers labels, so the log needs a "reason" of at most 1000 bytes`)
	}
	return s.store.ResetAgent(r.ctx, r.owner.ID, r.id, body.Reason)
}

func (s *server) files(r *request) (any, error) {
	files, err := s.broker.Files(r.ctx, r.owner.ID, r.id)
	return map[string]any{"files": files}, err
}

func (s *server) readFile(r *request) (any, error) {
	content, err := s.broker.ReadFile(r.ctx, r.owner.ID, r.id, r.URL.Query().Get("path"))
	if err != nil {
		return nil, err
	}
	return r.write("application/octet-stream", []byte(content))
}

func (s *server) writeFile(r *request) (any, error) {
	if !store.IsName(r.id) {
		return nil, store.ErrNotFound
	}
	data, err := r.body(maxUpload)
	if err != nil {
		return nil, err
	}
	return nil, s.broker.WriteFile(r.ctx, r.owner.ID, r.id, r.URL.Query().Get("path"), data)
}

func (s *server) tools(r *request) (any, error) {
	tools, err := s.broker.SearchTools(r.ctx, r.owner.ID, r.id, r.URL.Query().Get("query"))
	return map[string]any{"tools": tools}, err
}
