package ifc

import (
	"errors"

	"github.com/adjutant/adjutant/risk"
)

// Call is a risky call about to be made.
type Call struct {
	Name    string
	Profile risk.Profile
	Site    Site
	// Effects are judged separately. With none, the call is one effect with
	// the profile's tags and no subject.
	Effects []Effect
	// Args gives the arguments by name, as plain Go data. It is called only
	// if a rule's condition reads them, and may be nil.
	Args func() map[string]any
	// Restrict, if set, lets a guard replace arguments by name. It gives the
	// effects of the call that results, and Args must reflect the change.
	Restrict func(rebuilt map[string]any) []Effect

	restricted bool
}

// Effect is one thing that a call does. A move has DeletesFiles on its source
// and WritesFiles on its destination; a hard link has WritesFiles on both.
type Effect struct {
	// Tags are the profile's when empty.
	Tags    []risk.Tag
	Subject Subject
	// SubjectLabel is the label of the values that the subject's name was made
	// from. It keeps a secret that was put in a path out of messages, reports
	// and logs, and counts as data if Data lacks it.
	SubjectLabel Label
	// Data is what flows into the effect.
	Data []Argument
	// Simulated says that the effect reaches nothing of the host's, so needs no grant.
	Simulated bool
	// Ungranted, if set, says that a grant of the host's own does not cover the
	// effect, and what to do about it. The call is denied as for any other grant.
	Ungranted string
}

// Argument is the label of everything reachable from one argument.
type Argument struct {
	Name  string
	Label Label
}

// Verdict lets a call go ahead.
type Verdict struct {
	// Result is the label that the call's result inherits: that of its
	// arguments, less what a rule released.
	Result Label
	// Rebuilt names the arguments that a guard replaced.
	Rebuilt []string

	gate   *Gate // nil when there is no log to tell
	number int
}

// Done tells the audit log whether the effect succeeded; effectErr's text is
// not logged. An error from Done is fatal to the run.
func (v Verdict) Done(effectErr error) error {
	if v.gate == nil {
		return nil
	}
	event := Event{Type: EffectEvent, Call: v.number, Status: "ok"}
	if effectErr != nil {
		event.Status = "failed"
	}
	return v.gate.record(event)
}

// Refusal is the gate's answer to a call that may not be made. A script can
// rescue it. Every other error from the gate is fatal to the run.
type Refusal struct {
	// Grant is true for a GrantDeniedError and false for a RiskFlowRejectedError.
	Grant bool
	// Label holds the origins whose values the refusal depended on, by which
	// the control label must rise.
	Label Label
	// Message names the rule, or the flag that would permit the call. It holds
	// no data that is barred from the output.
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// ErrTooManyCalls ends a run that has used up its risky calls.
var ErrTooManyCalls = errors.New("too many risky calls: make fewer, or raise --max-calls")

// ErrPaused ends a run whose ask was answered with Later.
var ErrPaused = errors.New("the run is paused until a call is approved or denied")

// Withheld stands in a record for a name that may not be shown.
const Withheld = "(withheld)"

// Match is one origin that reached a call, and what the flow rules said of it.
type Match struct {
	Provenance
	Via Via `json:"via"`
	// Tag is that of the effect it reached, and Argument the argument that held it.
	Tag      risk.Tag `json:"tag,omitempty"`
	Argument string   `json:"argument,omitempty"`
	Action   Action   `json:"action"`
	// Rule is empty if no rule matched.
	Rule     string `json:"rule,omitempty"`
	Released bool   `json:"released,omitempty"`
	// Entered is where the data came into the script. Raised, for control
	// only, is where it first decided what the script did.
	Entered Site `json:"entered,omitzero"`
	Raised  Site `json:"raised,omitzero"`
}

// Outcome says what happened to a call.
type Outcome string

// The outcomes.
const (
	Allowed  Outcome = "allowed"
	Rejected Outcome = "rejected"
	Pending  Outcome = "pending" // the answer was Later, so the call was not made
)

// Record is one decision, as a report lists it.
type Record struct {
	Call    string     `json:"call"`
	File    string     `json:"file"`
	Line    int        `json:"line"`
	Column  int        `json:"column,omitempty"`
	Tags    []risk.Tag `json:"tags"`
	Subject string     `json:"subject"`
	// Action is what the policy said, and Outcome what happened.
	Action  Action  `json:"action"`
	Outcome Outcome `json:"outcome"`
	// Rule is the id, or table and index, of the rule that decided. It is
	// "grants", "protected", "assessment", "reject-all" or "subject-too-long"
	// for those refusals, a table's bare name if nothing in it matched, and
	// empty if no rule was needed.
	Rule string `json:"rule"`
	// Matches are worst first. MoreMatches counts those left out.
	Matches     []Match `json:"matches"`
	MoreMatches int     `json:"more_matches,omitempty"`
	// AnsweredBy says who answered an ask, and Remembered that they did so earlier.
	AnsweredBy string `json:"answered_by,omitempty"`
	Remembered bool   `json:"remembered,omitempty"`
	// Fork is set if the call has a guard.
	Fork *Fork `json:"fork,omitempty"`
	// Withheld says that details were left out because they depend on data barred from the output.
	Withheld bool `json:"withheld,omitempty"`
}
