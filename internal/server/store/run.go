package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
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

// Statuses lists them all.
var Statuses = []Status{Running, Waiting, OK, "error", "syntax_error", "rejected", Limit, Cancelled, Revoked, Expired, Crashed}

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
	// Script is the file name by which decisions and errors refer to its code.
	Script string `json:"script,omitempty"`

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
	// Revision and StatePolicy are its agent's, when it started.
	Revision    string `json:"revision"`
	StatePolicy int64  `json:"state_policy,omitempty"`
	Labels
	// Inherited is the agent's Written, when it started.
	Inherited []ifc.Provenance `json:"inherited,omitempty"`
	// Resources has the id of each granted resource, by name, since a name can be used again.
	Resources map[string]string `json:"resources,omitempty"`
	// Changed says that it has changed a resource.
	Changed bool `json:"changed,omitempty"`
	// Request is the digest of its start, if that had a key.
	Request string `json:"request,omitempty"`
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

func (r *Run) scriptName() string {
	if !r.HasScript() {
		return ""
	}
	return fmt.Sprintf("turn%d.rb", r.Private.Turn)
}

// runColumns are the parts of a run that change, and that queries find it by.
type runColumns struct {
	status, verdict, cleanup, instance, approval string
	ended                                        int64
}

func (r *Run) columns() runColumns {
	return runColumns{string(r.Status), string(r.Verdict), string(r.Cleanup), r.Private.Instance, r.Approval, max(r.Ended.UnixMicro(), 0)}
}

// Run returns a run without its attachments.
func (s *Store) Run(ctx context.Context, owner, id string) (*Run, error) {
	return s.read(ctx).run(owner, id, "")
}

func (t *tx) run(owner, id, lock string) (*Run, error) {
	r := new(Run)
	return r, t.scan(`SELECT body, private FROM runs WHERE id = $1 AND owner = $2`+lock, args{id, owner}, stored{r}, stored{&r.Private})
}

// RunOfToken returns the run whose token this is, whether or not its grant is live.
func (s *Store) RunOfToken(ctx context.Context, token string) (*Run, error) {
	r := new(Run)
	err := s.read(ctx).scan(`SELECT body, private FROM runs WHERE token_hash = $1`, args{Hash(token)}, stored{r}, stored{&r.Private})
	if errors.Is(err, ErrNotFound) {
		err = ErrUnauthenticated
	}
	return r, err
}

// RunInFull returns a copy of a run, with its code, assessment and result.
func (s *Store) RunInFull(ctx context.Context, run *Run) (*Run, error) {
	r := *run
	var name string
	var content []byte
	const query = `SELECT name, data FROM attachments WHERE parent = $1 AND name IN ($2, $3, $4)`
	return &r, s.read(ctx).each(query, args{r.ID, codeName, assessmentName, resultName}, args{&name, &content}, func() error {
		switch {
		case name == codeName:
			r.Code = string(content)
		case name == assessmentName:
			r.Assessment = content
		case !r.Ended.IsZero(): // it may have ended since it was read
			r.Result = content
		}
		return nil
	})
}
