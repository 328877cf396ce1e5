package api

import (
	"cmp"
	"math"
	"net/http"
	"strings"

	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/playground"
	"github.com/adjutant/adjutant/internal/server/store"
)

// maxUpload is half a workspace.
const maxUpload = broker.MaxWorkspace / 2

func (s *server) agents(r *request) (any, error) {
	after, limit := r.name("after"), r.limitOrAll()
	if r.fault != nil {
		return nil, r.fault
	}
	agents, err := s.store.Agents(r.ctx, r.owner.ID, after, limit)
	return paged("agents", agents), err
}

func (s *server) agent(r *request) (any, error) {
	a, err := s.store.Agent(r.ctx, r.owner.ID, r.id)
	if err != nil {
		return nil, err
	}
	policy, err := s.store.PolicyText(r.ctx, a.ID, a.PolicyVersion)
	if err != nil {
		return nil, err
	}
	return warnedAgent{a, s.broker.PolicyWarnings(policy)}, nil
}

// A warnedAgent also says what its policy asks for and the server does not give.
type warnedAgent struct {
	*store.Agent
	Warnings []string `json:"warnings,omitempty"`
}

func (s *server) removeAgent(r *request) (any, error) {
	return nil, s.store.RemoveAgent(r.ctx, r.owner.ID, r.id)
}

func (s *server) addAgent(r *request) (any, error) {
	var body struct{ Name, Policy string }
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.Name == playground.AgentName {
		return nil, store.Refuse(store.Conflict, "the name %s is kept for the console's sample: choose another", body.Name)
	}
	policy := cmp.Or(body.Policy, broker.DefaultPolicy())
	warnings, err := s.broker.CheckPolicy(policy)
	if err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	a, err := s.store.AddAgent(r.ctx, r.owner.ID, body.Name, policy)
	return warnedAgent{a, warnings}, err
}

func (s *server) policies(r *request) (any, error) {
	before, limit := r.version("before", math.MaxInt64), r.limit()
	if r.fault != nil {
		return nil, r.fault
	}
	policies, err := s.store.Policies(r.ctx, r.owner.ID, r.id, before, limit)
	return paged("policies", policies), err
}

func (s *server) setPolicy(r *request) (any, error) {
	var body struct {
		Policy  string
		Version *int64
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.Policy) == "" {
		return nil, store.Refuse(store.Invalid, `"policy" must be a policy's text, in JSON or YAML`)
	}
	warnings, err := s.broker.CheckPolicy(body.Policy)
	if err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	a, err := s.store.SetPolicy(r.ctx, r.owner.ID, r.id, body.Policy, body.Version)
	return warnedAgent{a, warnings}, err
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
	after, limit := r.parameter("after"), r.number("limit", mostLimit, 1, mostLimit)
	if r.fault != nil {
		return nil, r.fault
	}
	files, err := s.broker.Files(r.ctx, r.owner.ID, r.id, after, int(limit))
	return paged("files", files), err
}

func (s *server) readFile(r *request) (any, error) {
	content, err := s.broker.ReadFile(r.ctx, r.owner.ID, r.id, r.parameter("path"))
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
	return nil, s.broker.WriteFile(r.ctx, r.owner.ID, r.id, r.parameter("path"), data)
}

func (s *server) removeFile(r *request) (any, error) {
	return nil, s.broker.RemoveFile(r.ctx, r.owner.ID, r.id, r.parameter("path"))
}

func (s *server) toolServers(*request) (any, error) {
	return map[string]any{"servers": s.broker.ToolServers()}, nil
}

func (s *server) tools(r *request) (any, error) {
	tools, err := s.broker.SearchTools(r.ctx, r.owner.ID, r.id, r.parameter("query"))
	return map[string]any{"tools": tools}, err
}
