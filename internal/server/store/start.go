package store

import (
	"context"
	"encoding/base32"
	"errors"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
)

// NewRun describes a run to start.
type NewRun struct {
	ID              string
	Code            string
	Resources       []Wanted
	Tools           resource.Tools
	Life            time.Duration
	Once            Once
	TraceID, SpanID string
}

// Once makes a start safe to repeat. If Key is set, the owner can have only one run with that key.
type Once struct {
	Key string
	// Request is a digest of what was asked for, which a repeat must match.
	Request string
}

// AddRun starts a run of an idle agent, and returns its token. If it has a script, this instance holds it.
func (s *Store) AddRun(ctx context.Context, owner, agent string, n NewRun) (r *Run, token string, err error) {
	if err := checkTools(n.Tools); err != nil {
		return nil, "", err
	}
	token = newToken("run")
	if n.Once.Key != "" {
		token = s.repeatableToken(n.ID)
	}
	_, err = s.changeIdle(ctx, owner, agent, func(t *tx, a *Agent) error {
		r = &Run{
			ID: n.ID, Owner: owner, Agent: agent, AgentName: a.Name, PolicyVersion: a.PolicyVersion,
			Status: Running, Verdict: Clean, Cleanup: NoWorker, TraceID: n.TraceID, Created: now(),
			Grant: Grant{State: grantLive, Tools: n.Tools, Expires: now().Add(n.Life)},
			Private: RunPrivate{
				SpanID: n.SpanID, Revision: a.private.Revision, StatePolicy: a.private.StatePolicy,
				Labels: Labels{Control: a.Control}, Inherited: a.private.Written, Request: n.Once.Request,
			},
		}
		if err := t.grantResources(r, n.Resources); err != nil {
			return err
		}
		a.private.Turns++
		a.Run, r.Private.Turn = r.ID, a.private.Turns
		c := &runChange{tx: t, Run: r}
		if n.Code != "" {
			r.Cleanup, r.Private.Instance = Pending, s.Instance
			r.Script = r.scriptName()
		} else {
			c.log(ifc.Event{Type: ifc.StartEvent, Script: "(calls over HTTP)"})
		}
		c.event(Event{Type: "created", Message: "The run was given a fresh grant."})
		if err := c.insert(token, n.Once.Key); err != nil {
			return err
		}
		return errors.Join(t.attach(r.ID, codeName, []byte(n.Code)), c.saveHistory())
	})
	return r, token, err
}

func (c *runChange) insert(token, key string) error {
	const query = `INSERT INTO runs (id, owner, agent, token_hash, status, verdict, cleanup, instance, approval, created, expires, body, private, start_key)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, '', $9, $10, $11, $12, $13)`
	k := c.columns()
	row := args{
		c.ID, c.Owner, c.Agent, Hash(token), k.status, k.verdict, k.cleanup, k.instance,
		c.Created.UnixMicro(), c.Grant.Expires.UnixMicro(), encode(c.Run), encode(c.Private),
	}
	if key == "" {
		return c.exec(query, append(row, nil)...)
	}
	err := c.scan(query+` ON CONFLICT DO NOTHING RETURNING id`, append(row, Hash(key)), new(string))
	if errors.Is(err, ErrNotFound) {
		return Refuse(Conflict, "another start has just used that Idempotency-Key")
	}
	return err
}

// repeatableToken works out a run's token from the server's key, so that a repeat of its start can be given it although only its hash is stored.
func (s *Store) repeatableToken(id string) string {
	return "adj_run_" + base32.StdEncoding.EncodeToString(s.derive("token of " + id))[:26]
}

// Repeated returns the run that an earlier start with the same key made, and its token. The run is nil if there is none.
func (s *Store) Repeated(ctx context.Context, owner string, once Once) (*Run, string, error) {
	if once.Key == "" {
		return nil, "", nil
	}
	r := new(Run)
	switch err := s.read(ctx).scan(`SELECT body, private FROM runs WHERE owner = $1 AND start_key = $2`, args{owner, Hash(once.Key)}, stored{r}, stored{&r.Private}); {
	case errors.Is(err, ErrNotFound):
		return nil, "", nil
	case err != nil:
		return nil, "", err
	case r.Private.Request != once.Request:
		return nil, "", Refuse(Conflict, "that Idempotency-Key started %s, with another request: use a new key for a new start", r.ID)
	}
	return r, s.repeatableToken(r.ID), nil
}
