package store

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
)

// Status says how a run's execution went. It is one of these, or a report's status.
type Status string

// The statuses that the server gives.
const (
	Running   Status = "running"
	Waiting   Status = "waiting" // for an approval
	OK        Status = "ok"
	Limit     Status = "limit"
	Cancelled Status = "cancelled" // its instance was shut down
	Revoked   Status = "revoked"
	Expired   Status = "expired"
	Crashed   Status = "crashed" // its worker or its instance died
)

// Reported reports whether a script's report can end with this status.
func (s Status) Reported() bool {
	return slices.Contains([]Status{OK, "error", "syntax_error", "rejected", Limit, Cancelled}, s)
}

// Verdict says what the gate had to do about a run.
type Verdict string

// The verdicts, each of which replaces those before it.
const (
	Clean     Verdict = "clean"
	Approved  Verdict = "approved"
	Contained Verdict = "contained"
)

// Cleanup says what became of a run's worker.
type Cleanup string

// The states of cleanup.
const (
	NoWorker Cleanup = "none"
	Pending  Cleanup = "pending"
	Released Cleanup = "released" // it is idle, with no authority
	Verified Cleanup = "verified" // it is known to be gone
	Unknown  Cleanup = "unknown"
)

// Grant is all of a run's authority over resources.
type Grant struct {
	// State is "live", "ended", "revoked" or "expired".
	State     string             `json:"state"`
	Resources []resource.Granted `json:"resources"`
	Expires   time.Time          `json:"expires"`
}

const grantLive = "live"

// Worker is the process that a run has, or last had.
type Worker struct {
	Instance    string `json:"instance"`
	PID         int    `json:"pid"`
	Confinement string `json:"confinement"`
}

// Run is one script, or one loan of a token.
type Run struct {
	ID            string    `json:"id"`
	Owner         string    `json:"owner"`
	Agent         string    `json:"agent"`
	AgentName     string    `json:"agent_name"`
	PolicyVersion int64     `json:"policy_version"`
	Status        Status    `json:"status"`
	Verdict       Verdict   `json:"verdict"`
	Cleanup       Cleanup   `json:"cleanup"`
	Grant         Grant     `json:"grant"`
	Worker        *Worker   `json:"worker,omitempty"`
	Approval      string    `json:"approval,omitempty"`
	TraceID       string    `json:"trace_id"`
	Created       time.Time `json:"created"`
	Ended         time.Time `json:"ended,omitzero"`

	// These are filled by [Store.RunInFull] alone.
	Code       string          `json:"code,omitempty"`
	Assessment json.RawMessage `json:"assessment,omitempty"`
	Result     json.RawMessage `json:"result,omitempty"`

	Private RunPrivate `json:"-"`
}

// RunPrivate is what the API does not show of a run.
type RunPrivate struct {
	// Instance is the one that holds its worker.
	Instance string `json:"instance,omitempty"`
	// SpanID is that of the first span of its trace.
	SpanID string `json:"span_id"`
	// Turn is its place among its agent's runs.
	Turn int64 `json:"turn"`
	// Revision is its agent's, when it started.
	Revision string `json:"revision"`
	Labels
	// Inherited is the agent's Written, when it started.
	Inherited []ifc.Provenance `json:"inherited,omitempty"`
	// Events counts its timeline, and EndEvent is where in it the grant ended.
	Events   int64 `json:"events"`
	EndEvent int64 `json:"end_event,omitempty"`
}

// Labels are what a run must not be able to shed by being killed.
type Labels struct {
	Control []ifc.Provenance `json:"control,omitempty"`
	Written []ifc.Provenance `json:"written,omitempty"`
}

// HasScript reports whether it is more than the loan of a token.
func (r *Run) HasScript() bool { return r.Cleanup != NoWorker }

// Live fails once the grant has ended.
func (r *Run) Live() error {
	state := r.Grant.State
	if state == grantLive && now().Before(r.Grant.Expires) {
		return nil
	} else if state == grantLive {
		state = string(Expired)
	}
	return Refuse(GrantEnded, "the run's grant is %s: start a new run", state)
}

// Wanted is one resource that a new run asks for.
type Wanted struct {
	Name    string   `json:"name"`
	Actions []string `json:"actions"`
	Version *int64   `json:"version"`
}

// NewRun describes a run to start.
type NewRun struct {
	ID              string
	Code            string
	Resources       []Wanted
	Life            time.Duration
	Instance        string
	TraceID, SpanID string
}

// AddRun starts a run of an idle agent, and gives its token.
func (s *Store) AddRun(ctx context.Context, owner, agent string, n NewRun) (r *Run, token string, err error) {
	token = newToken("run")
	_, err = s.changeIdle(ctx, owner, agent, func(t *tx, a *Agent) error {
		granted, err := t.grant(owner, n.Resources)
		if err != nil {
			return err
		}
		r = &Run{
			ID: n.ID, Owner: owner, Agent: agent, AgentName: a.Name, PolicyVersion: a.PolicyVersion,
			Status: Running, Verdict: Clean, Cleanup: NoWorker, TraceID: n.TraceID, Created: now(),
			Grant:   Grant{State: grantLive, Resources: granted, Expires: now().Add(n.Life)},
			Private: RunPrivate{SpanID: n.SpanID, Revision: a.private.Revision, Labels: Labels{Control: a.Control}, Inherited: a.private.Written},
		}
		a.private.Turns++
		a.Run, r.Private.Turn = r.ID, a.private.Turns
		change := &runChange{tx: t, Run: r}
		if n.Code != "" {
			r.Cleanup, r.Private.Instance = Pending, n.Instance
		} else {
			change.log(ifc.Event{Type: ifc.StartEvent, Script: "(calls over HTTP)"})
		}
		change.event(Event{Type: "created", Message: "The run was given a fresh grant."})
		if err := t.exec(`INSERT INTO runs (id, owner, agent, token_hash, status, cleanup, instance, approval, expires, body, private)
			VALUES ($1, $2, $3, $4, '', '', '', '', $5, '', '')`, r.ID, owner, agent, Hash(token), r.Grant.Expires.UnixMicro()); err != nil {
			return err
		}
		return errors.Join(t.attach(r.ID, codeName, []byte(n.Code)), change.save())
	})
	return r, token, err
}

func (t *tx) grant(owner string, wanted []Wanted) ([]resource.Granted, error) {
	granted := []resource.Granted{}
	for _, w := range wanted {
		found, err := t.resource(owner, w.Name, "")
		if errors.Is(err, ErrNotFound) {
			return nil, Refuse(NotFound, "there is no resource named %.64q", w.Name)
		} else if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(granted, func(g resource.Granted) bool { return g.Name == w.Name }) {
			return nil, Refuse(Invalid, "%s is listed twice: list it once, with all its actions", w.Name)
		}
		g := resource.Granted{Name: w.Name, Actions: []string{}, Version: found.Version}
		for _, action := range slices.Compact(slices.Sorted(slices.Values(w.Actions))) {
			if found.Actions[action] == "" {
				return nil, Refuse(Invalid, "%s has no action named %.64q", w.Name, action)
			}
			g.Actions = append(g.Actions, action)
		}
		if w.Version != nil {
			g.Version = *w.Version
		}
		granted = append(granted, g)
	}
	return granted, nil
}

// Run gives a run without its attachments.
func (s *Store) Run(ctx context.Context, owner, id string) (*Run, error) {
	return s.read(ctx).run(owner, id, "")
}

func (t *tx) run(owner, id, lock string) (*Run, error) {
	r := new(Run)
	return r, t.scan(`SELECT body, private FROM runs WHERE id = $1 AND owner = $2`+lock, args{id, owner}, stored{r}, stored{&r.Private})
}

// RunOfToken gives the run whose token this is, whether or not its grant is live.
func (s *Store) RunOfToken(ctx context.Context, token string) (*Run, error) {
	r := new(Run)
	err := s.read(ctx).scan(`SELECT body, private FROM runs WHERE token_hash = $1`, args{Hash(token)}, stored{r}, stored{&r.Private})
	if errors.Is(err, ErrNotFound) {
		err = ErrUnauthenticated
	}
	return r, err
}

// RunInFull gives a run with its code, assessment and result.
func (s *Store) RunInFull(ctx context.Context, owner, id string) (*Run, error) {
	t := s.read(ctx)
	r, err := t.run(owner, id, "")
	if err != nil {
		return nil, err
	}
	var name string
	var data []byte
	return r, t.each(`SELECT name, data FROM attachments WHERE parent = $1 AND name <> $2`, args{id, stateName}, args{&name, &data}, func() error {
		switch name {
		case codeName:
			r.Code = string(data)
		case assessmentName:
			r.Assessment = data
		case resultName:
			r.Result = data
		}
		return nil
	})
}

// Runs lists an owner's runs, or only an agent's.
func (s *Store) Runs(ctx context.Context, owner, agent string, p Page) ([]Run, error) {
	if agent == "" {
		return page[Run](s.read(ctx), `SELECT body FROM runs WHERE owner = $1 AND id < $2 ORDER BY id DESC LIMIT $3`, owner, p.before(), p.Limit)
	}
	return page[Run](s.read(ctx), `SELECT body FROM runs WHERE owner = $1 AND agent = $2 AND id < $3 ORDER BY id DESC LIMIT $4`, owner, agent, p.before(), p.Limit)
}
