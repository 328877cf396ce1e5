package ifc

import "github.com/adjutant/adjutant/risk"

// Withheld stands in a record for a name that may not be shown.
const Withheld = "(withheld)"

// The names under which records and rules know the two decisions that are not calls.
const (
	// Opening is a look inside a sealed value.
	Opening = "open"
	// Release is showing the script's author a result that followed an opening.
	Release = "release"
)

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
	// for those refusals, "secrets" for a secret sent to its own host, "sealed"
	// for an opening that no rule names, a table's bare name if nothing in it
	// matched, and empty if no rule was needed.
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
