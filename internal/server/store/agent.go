package store

import (
	"cmp"
	"context"
	"errors"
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
		// StatePolicy is the version of the policy that its interpreter was stored under, or 0 for the present one.
		StatePolicy int64 `json:"state_policy,omitempty"`
		// Turns counts its runs.
		Turns int64 `json:"turns"`
		// Written is all that it had read when it last changed anything. The journal
		// knows which file holds what; without that, this joins the control label.
		Written []ifc.Provenance `json:"written,omitempty"`
		// Used is when it last had a run or an upload, in Unix microseconds. It is 0 if it has nothing to erase.
		Used int64 `json:"used,omitempty"`
	}
}

// Policy is one version of an agent's.
type Policy struct {
	Version int64     `json:"version"`
	Text    string    `json:"policy"`
	Created time.Time `json:"created"`
}

// AddAgent adds an agent with a policy that the caller has checked.
func (s *Store) AddAgent(ctx context.Context, owner, name, policy string) (a *Agent, err error) {
	if err := checkName("an agent", name); err != nil {
		return nil, err
	}
	err = s.write(ctx, owner, func(t *tx) error {
		a = &Agent{ID: NewID("agt"), Name: name, Control: []ifc.Provenance{}, Created: now()}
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
		} else if err != nil {
			return err
		}
		return t.audit(owner, policyChange(a, policy))
	})
	return a, err
}

// policyChange is the log's entry for an agent's latest policy.
func policyChange(a *Agent, text string) ifc.Event {
	return change("the agent %s (%s) was given version %d of its policy, whose text has the SHA-256 %s", a.Name, a.ID, a.PolicyVersion, Hash(text))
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
	return t.exec(`UPDATE agents SET body = $1, private = $2, used = $3 WHERE id = $4`, encode(a), encode(a.private), a.private.Used, a.ID)
}

// Agents lists the agents whose names come after one, in the database's order.
func (s *Store) Agents(ctx context.Context, owner, after string, limit int64) (Page[Agent], error) {
	return page(s.read(ctx), limit, func(a *Agent) string { return a.Name }, `SELECT body FROM agents WHERE owner = $1 AND name > $2 ORDER BY name`, owner, after)
}

// changeIdle changes an agent that has no run under way.
func (s *Store) changeIdle(ctx context.Context, owner, id string, change func(*tx, *Agent) error) (a *Agent, err error) {
	err = s.write(ctx, owner, func(t *tx) error {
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

// SetPolicy gives an agent a new policy. Its variables and labels stay.
// If a version is expected, that must be the present one.
func (s *Store) SetPolicy(ctx context.Context, owner, id, policy string, expected *int64) (*Agent, error) {
	return s.changeIdle(ctx, owner, id, func(t *tx, a *Agent) error {
		if expected != nil && *expected != a.PolicyVersion {
			return Refuse(VersionConflict, "the policy is now at version %d, and this change started from version %d: read it again", a.PolicyVersion, *expected)
		}
		// A worker that is waiting has the old policy.
		a.private.Revision, a.private.StatePolicy = "", cmp.Or(a.private.StatePolicy, a.PolicyVersion)
		return errors.Join(t.addPolicy(a, policy), t.audit(owner, policyChange(a, policy)))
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
	a.private.Revision, a.private.StatePolicy = "", 0
	return t.detach(a.ID, stateName)
}

// Policies lists the versions of an agent's policy that come before one, newest first.
func (s *Store) Policies(ctx context.Context, owner, id string, before, limit int64) (Page[Policy], error) {
	if _, err := s.Agent(ctx, owner, id); err != nil {
		return Page[Policy]{}, err
	}
	return page(s.read(ctx), limit, func(p *Policy) string { return decimal(p.Version) },
		`SELECT body FROM policies WHERE agent = $1 AND version < $2 ORDER BY version DESC`, id, before)
}

// PolicyText returns one version of an agent's policy.
func (s *Store) PolicyText(ctx context.Context, agent string, version int64) (string, error) {
	var p Policy
	err := s.read(ctx).scan(`SELECT body FROM policies WHERE agent = $1 AND version = $2`, args{agent, version}, stored{&p})
	return p.Text, err
}

// PolicyOf returns the text of a run's policy.
func (s *Store) PolicyOf(ctx context.Context, r *Run) (string, error) {
	return s.PolicyText(ctx, r.Agent, r.PolicyVersion)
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
