package ifc

import (
	"github.com/adjutant/adjutant/risk"
)

// Recorder keeps an audit log; package audit has one.
type Recorder interface {
	// Record returns once a DecisionEvent or LowerEvent would survive a crash.
	// After an error the gate allows nothing more in that evaluation.
	Record(Event) error
}

// EventType says what an Event tells of.
type EventType string

// The types of event.
const (
	StartEvent    EventType = "start"
	DecisionEvent EventType = "decision"
	EffectEvent   EventType = "effect"
	LowerEvent    EventType = "lower"
	EndEvent      EventType = "end"
)

// Event is one entry for the audit log. It holds no labelled data.
type Event struct {
	Type EventType `json:"type"`
	// Run is a random name that the events of one evaluation share.
	Run string `json:"run,omitempty"`

	// Of a StartEvent.
	Script       string `json:"script,omitempty"`
	ScriptDigest string `json:"script_digest,omitempty"`
	PolicyDigest string `json:"policy_digest,omitempty"`
	Tracking     string `json:"tracking,omitempty"`
	Assessment   any    `json:"assessment,omitempty"`

	// Call numbers a run's decisions from 1, and ties an EffectEvent to its decision.
	Call     int            `json:"call,omitempty"`
	Decision *Record        `json:"decision,omitempty"`
	Effects  []LoggedEffect `json:"effects,omitempty"`

	// Status is how an effect or a run ended.
	Status string `json:"status,omitempty"`

	// EnvGrants, of an EndEvent, are the grants under which variables were
	// read. Reading one is not a risky call, so no decision shows it.
	EnvGrants []string `json:"env_grants,omitempty"`

	// Of a LowerEvent.
	Reason  string       `json:"reason,omitempty"`
	Lowered []Provenance `json:"lowered,omitempty"`
}

// LoggedEffect is one tag on one subject, as the audit log keeps it.
type LoggedEffect struct {
	Tag     risk.Tag `json:"tag"`
	Subject Subject  `json:"subject,omitzero"`
	// Grant is the grant that covered the effect, if it needed one.
	Grant string `json:"grant,omitempty"`
}
