package broker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/modules/mcp"
)

// tools gives each owner connections of its own, since a server may remember what it is told.
type tools struct {
	configs []mcp.Config
	version string

	mu      sync.Mutex
	byOwner map[string]*mcp.Servers
}

func newTools(configs []mcp.Config, version string) (*tools, error) {
	for _, c := range configs {
		if strings.EqualFold(strings.Trim(c.Name, "_-. "), resource.Module) {
			return nil, fmt.Errorf("the name %q is taken by the protected resources: rename that MCP server", c.Name)
		}
	}
	return &tools{configs: configs, version: version, byOwner: map[string]*mcp.Servers{}}, nil
}

func (t *tools) of(ctx context.Context, s *store.Store, id string) (*mcp.Servers, error) {
	t.mu.Lock()
	servers := t.byOwner[id]
	t.mu.Unlock()
	if servers != nil {
		return servers, nil
	}
	owner, err := s.Owner(ctx, id)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byOwner[id] == nil {
		configs := make([]mcp.Config, len(t.configs))
		for i, c := range t.configs {
			configs[i] = personalise(c, owner.Name)
		}
		if servers, err = mcp.Start(configs, mcp.Options{Version: t.version}); err != nil {
			return nil, err
		}
		t.byOwner[id] = servers
	}
	return t.byOwner[id], nil
}

// personalise puts an owner's name, which is safe in a path or a URL, for each {owner}.
func personalise(c mcp.Config, owner string) mcp.Config {
	fill := strings.NewReplacer("{owner}", owner).Replace
	c.Dir, c.URL, c.Args, c.Env, c.Headers = fill(c.Dir), fill(c.URL), slices.Clone(c.Args), maps.Clone(c.Env), maps.Clone(c.Headers)
	for i := range c.Args {
		c.Args[i] = fill(c.Args[i])
	}
	for _, table := range []map[string]string{c.Env, c.Headers} {
		for key, value := range table {
			table[key] = fill(value)
		}
	}
	return c
}

func (t *tools) describe(ctx context.Context, s *store.Store, owner, code string) ([]byte, error) {
	if len(t.configs) == 0 {
		return nil, nil
	}
	servers, err := t.of(ctx, s, owner)
	if err != nil {
		return nil, err
	}
	return (*upstream.Set)(servers).Describe(ctx, code)
}

// checkServers refuses a grant that names a server which is not configured.
func (t *tools) checkServers(granted resource.Tools) error {
	for _, name := range granted {
		server, _, _ := strings.Cut(name, "/")
		if name != "*" && !slices.ContainsFunc(t.configs, func(c mcp.Config) bool { return c.Name == server }) {
			return store.Refuse(store.Invalid, "there is no MCP server named %.64q: /v1/servers lists them", server)
		}
	}
	return nil
}

func (t *tools) call(ctx context.Context, s *store.Store, owner string, request []byte) ([]byte, error) {
	servers, err := t.of(ctx, s, owner)
	if err != nil {
		return nil, errors.New("the MCP servers could not be started")
	}
	return (*upstream.Set)(servers).Serve(ctx, request)
}

// forget ends an owner's connections.
func (t *tools) forget(owner string) error {
	t.mu.Lock()
	servers := t.byOwner[owner]
	delete(t.byOwner, owner)
	t.mu.Unlock()
	if servers == nil {
		return nil
	}
	return servers.Close()
}

func (t *tools) owners() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Keys(t.byOwner))
}

func (t *tools) close() (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, servers := range t.byOwner {
		err = errors.Join(err, servers.Close())
	}
	return err
}

// ToolServers returns the names of the MCP servers.
func (b *Broker) ToolServers() []string {
	names := []string{}
	for _, c := range b.tools.configs {
		names = append(names, c.Name)
	}
	return names
}

// SearchTools returns the Ruby signatures of the MCP tools that match a query, under an agent's policy.
func (b *Broker) SearchTools(ctx context.Context, owner, agent, query string) (string, error) {
	a, err := b.store.Agent(ctx, owner, agent)
	if err != nil {
		return "", err
	}
	text, err := b.store.PolicyText(ctx, a.ID, a.PolicyVersion)
	if err != nil {
		return "", err
	}
	policy, err := worker.ParsePolicy(text, nil)
	if err != nil {
		return "", err
	}
	servers, err := b.tools.of(ctx, b.store, owner)
	if err != nil {
		return "", err
	}
	return servers.Search(ctx, policy, query), nil
}
