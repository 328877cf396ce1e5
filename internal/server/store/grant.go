package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/adjutant/adjutant/internal/server/resource"
)

const maxGrantedTools, maxToolName = 1000, 256

// Grant is all of a run's authority over resources and MCP tools.
type Grant struct {
	// State is "live", "ended", "revoked" or "expired".
	State     string             `json:"state"`
	Resources []resource.Granted `json:"resources"`
	Tools     resource.Tools     `json:"tools,omitempty"`
	Expires   time.Time          `json:"expires"`
}

const grantLive = "live"

// Live fails once the grant has ended.
func (r *Run) Live() error {
	state := r.Grant.State
	if state == grantLive && now().Before(r.Grant.Expires) {
		return nil
	} else if state == grantLive {
		state = string(Expired)
	}
	return final(GrantEnded, "the run's grant is %s: start a new run", state)
}

// Wanted is one resource that a new run asks for.
type Wanted struct {
	Name    string   `json:"name"`
	Actions []string `json:"actions"`
	Version *int64   `json:"version"`
}

// grantResources adds resources to a new run's grant.
func (t *tx) grantResources(r *Run, wanted []Wanted) error {
	r.Grant.Resources, r.Private.Resources = []resource.Granted{}, map[string]string{}
	for _, w := range wanted {
		found, err := t.resource(r.Owner, w.Name, "")
		if errors.Is(err, ErrNotFound) {
			return Refuse(NotFound, "there is no resource named %.64q", w.Name)
		} else if err != nil {
			return err
		}
		if _, listed := r.Private.Resources[w.Name]; listed {
			return Refuse(Invalid, "%s is listed twice: list it once, with all its actions", w.Name)
		}
		g := resource.Granted{Name: w.Name, Actions: []string{}, Version: found.Version}
		for _, action := range slices.Compact(slices.Sorted(slices.Values(w.Actions))) {
			if found.Actions[action] == "" {
				return Refuse(Invalid, "%s has no action named %.64q", w.Name, action)
			}
			g.Actions = append(g.Actions, action)
		}
		if w.Version != nil {
			g.Version = *w.Version
		}
		r.Grant.Resources, r.Private.Resources[w.Name] = append(r.Grant.Resources, g), found.private.ID
	}
	return nil
}

func checkTools(tools resource.Tools) error {
	if len(tools) > maxGrantedTools {
		return Refuse(Invalid, "a grant can list at most %d tools: use SERVER/* for all of a server's", maxGrantedTools)
	}
	for _, name := range tools {
		server, tool, _ := strings.Cut(name, "/")
		wellFormed := server != "" && tool != "" && !strings.Contains(server, "*") && (tool == "*" || !strings.Contains(tool, "*"))
		if name != "*" && !wellFormed || len(name) > maxToolName || strings.ContainsFunc(name, unicode.IsControl) {
			return Refuse(Invalid, `the tool %.64q must be written as "SERVER/TOOL", "SERVER/*" or "*"`, name)
		}
	}
	return nil
}

// AdmitTool stores a run's progress, and fails unless its grant is live and covers a tool of an MCP server.
func (s *Store) AdmitTool(ctx context.Context, ref Ref, p *Progress, server, tool string) error {
	return s.advance(ctx, ref, p, func(c *runChange) error {
		if c.Grant.Tools.Cover(server, tool) {
			return nil
		}
		name := server + "/" + tool
		return c.refuse(p, name, Refuse(GrantDenied, `the run's grant does not list the tool %.256q: start a run that has it in "tools"`, name))
	})
}
