package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
)

const maxAgents = 10_000

// Agent is one conversation's interpreter, workspace and policy.
type Agent struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	PolicyVersion int64  `json:"policy_version"`
	// Run is the one that has not ended, if any.
	Run string `json:"run,omitempty"`
	// Control is its control label, as of the last run that ended.
	Control []ifc.Provenance `json:"control"`
	Created time.Time        `json:"created"`

	private struct {
		// Revision is the run that left its interpreter's state. A worker from any other is stale.
		Revision string `json:"revision"`
		// Turns counts its runs.
		Turns int64 `json:"turns"`
		// Written is all that it had read when it last changed anything. The journal
		// knows which file holds what; without that, this joins the control label.
		Written []ifc.Provenance `json:"written,omitempty"`
	}
}

// Policy is one version of an agent's.
type Policy struct {
	Version int64     `json:"version"`
	Text    string    `json:"policy"`
	Created time.Time `json:"created"`
}

// AddAgent adds an agent with a policy that the caller has checked.
func (s *Store) AddAgent(ctx context.Context, owner, name, policy string) (*Agent, error) {
	if err := checkName("an agent", name); err != nil {
		return nil, err
	}
	a := &Agent{ID: NewID("agt"), Name: name, Control: []ifc.Provenance{}, Created: now()}
	return a, s.write(ctx, func(t *tx) error {
		if err := t.room("agents", owner, maxAgents); err != nil {
			return err
		}
		if err := t.addPolicy(a, policy); err != nil {
			return err
		}
		err := t.scan(`INSERT INTO agents (id, owner, name, body, private) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING id`,
			args{a.ID, owner, name, encode(a), encode(a.private)}, new(string))
		if errors.Is(err, ErrNotFound) {
			return Refuse(Conflict, "there is already an agent named %s", name)
		}
		return err
	})
}

func (t *tx) addPolicy(a *Agent, text string) error {
	a.PolicyVersion++
	return t.exec(`INSERT INTO policies (agent, version, body) VALUES ($1, $2, $3)`, a.ID, a.PolicyVersion, encode(Policy{a.PolicyVersion, text, now()}))
}

// Agent gives an agent by its id.
func (s *Store) Agent(ctx context.Context, owner, id string) (*Agent, error) {
	return s.read(ctx).agent(owner, id, "")
}

// AgentNamed gives an agent by its name.
func (s *Store) AgentNamed(ctx context.Context, owner, name string) (*Agent, error) {
	a := new(Agent)
	return a, s.read(ctx).scan(`SELECT body FROM agents WHERE owner = $1 AND name = $2`, args{owner, name}, stored{a})
}

func (t *tx) agent(owner, id, lock string) (*Agent, error) {
	a := new(Agent)
	return a, t.scan(`SELECT body, private FROM agents WHERE id = $1 AND owner = $2`+lock, args{id, owner}, stored{a}, stored{&a.private})
}

func (t *tx) saveAgent(a *Agent) error {
	return t.exec(`UPDATE agents SET body = $1, private = $2 WHERE id = $3`, encode(a), encode(a.private), a.ID)
}

// Agents lists an owner's agents by name.
func (s *Store) Agents(ctx context.Context, owner string) ([]Agent, error) {
	agents, err := list[Agent](s.read(ctx), `SELECT body FROM agents WHERE owner = $1`, owner)
	slices.SortFunc(agents, func(a, b Agent) int { return cmp.Compare(a.Name, b.Name) })
	return agents, err
}

// changeIdle changes an agent that has no run under way.
func (s *Store) changeIdle(ctx context.Context, owner, id string, change func(*tx, *Agent) error) (a *Agent, err error) {
	err = s.write(ctx, func(t *tx) error {
		if a, err = t.agent(owner, id, s.lock); err != nil {
			return err
		}
		if a.Run != "" {
			return Refuse(Conflict, "the agent is busy with %s: wait for that run, or revoke it", a.Run)
		}
		if err := change(t, a); err != nil {
			return err
		}
		return t.saveAgent(a)
	})
	return a, err
}

// SetPolicy gives an agent a new policy. Labels are worked out under one policy,
// so its interpreter starts afresh, with a control label that covers the old one's files.
func (s *Store) SetPolicy(ctx context.Context, owner, id, policy string) (*Agent, error) {
	return s.changeIdle(ctx, owner, id, func(t *tx, a *Agent) error {
		a.Control = union(a.Control, a.private.Written)
		return errors.Join(t.forget(a), t.addPolicy(a, policy))
	})
}

// ResetAgent forgets an agent's variables and labels, and logs why.
func (s *Store) ResetAgent(ctx context.Context, owner, id, reason string) (*Agent, error) {
	return s.changeIdle(ctx, owner, id, func(t *tx, a *Agent) error {
		event := ifc.Event{Type: ifc.LowerEvent, Reason: "reset of " + a.ID + ": " + reason}
		for _, origin := range a.Control {
			origin.Origin = ifc.Withheld // only a gate knows whether the name is a secret
			event.Lowered = union(event.Lowered, []ifc.Provenance{origin})
		}
		a.Control, a.private.Written = []ifc.Provenance{}, nil
		return errors.Join(t.forget(a), t.audit(owner, event))
	})
}

func (t *tx) forget(a *Agent) error {
	a.private.Revision = ""
	return t.detach(a.ID, stateName)
}

// Policies lists the latest versions of an agent's policy, newest first.
func (s *Store) Policies(ctx context.Context, owner, id string, limit int64) ([]Policy, error) {
	if _, err := s.Agent(ctx, owner, id); err != nil {
		return nil, err
	}
	return page[Policy](s.read(ctx), `SELECT body FROM policies WHERE agent = $1 ORDER BY version DESC LIMIT $2`, id, limit)
}

// PolicyOf gives the text of a run's policy.
func (s *Store) PolicyOf(ctx context.Context, r *Run) (string, error) {
	var p Policy
	err := s.read(ctx).scan(`SELECT body FROM policies WHERE agent = $1 AND version = $2`, args{r.Agent, r.PolicyVersion}, stored{&p})
	return p.Text, err
}

// union adds the origins that have is without.
func union(have, more []ifc.Provenance) []ifc.Provenance {
	if len(more) == 0 {
		return have
	}
	seen := make(map[ifc.Provenance]bool, len(have))
	for _, origin := range have {
		seen[origin] = true
	}
	for _, origin := range more {
		if !seen[origin] {
			have, seen[origin] = append(have, origin), true
		}
	}
	return have
}
