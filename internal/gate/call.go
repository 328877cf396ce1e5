package gate

import (
	"errors"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// Call is a risky call about to be made.
type Call struct {
	Name    string
	Profile risk.Profile
	Site    ifc.Site
	// ByHost says that the native is a host's, and may act without the effect handler.
	ByHost bool
	// Effects are judged separately. With none, the call is one effect with
	// the profile's tags and no subject.
	Effects []Effect
	// Args returns the arguments by name, as plain Go data. It is called only
	// if a rule's condition or a person reads them, and may be nil. It must
	// give ifc.Withheld in place of what is sealed.
	Args func() map[string]any
	// Restrict, if set, lets a guard replace arguments by name. It gives the
	// effects of the call that results, and Args must reflect the change.
	Restrict func(rebuilt map[string]any) []Effect

	restricted bool
	held       *ifc.HeldResult
}

// Effect is one thing that a call does. A move has DeletesFiles on its source
// and WritesFiles on its destination; a hard link has WritesFiles on both.
type Effect struct {
	// Tags are the profile's when empty.
	Tags    []risk.Tag
	Subject ifc.Subject
	// SubjectLabel is the label of the values that the subject's name was made
	// from. It keeps a secret that was put in a path out of messages, reports
	// and logs, and counts as data if Data lacks it.
	SubjectLabel Label
	// Data is what flows into the effect.
	Data []Argument
	// Simulated says that the effect reaches nothing of the host's, so needs no grant.
	Simulated bool
	// Own says that changing the file loses and steers nothing of anyone else's, although
	// it is named as secrets are: the script is making it, or wrote all that it holds.
	Own bool
	// Ungranted, if set, says that a grant of the host's own does not cover the
	// effect, and what to do about it. The call is denied as for any other grant.
	Ungranted string
	// Doubt, if set, is a reason to ask about the effect even if the rules allow it.
	Doubt string
	// Secure says that a request goes over TLS or stays on this machine.
	Secure bool
	// Hearers is nil if the call's profile does not say who hears of it.
	Hearers *Hearers
	// Payload, if set, returns more arguments for the person who is asked, such as a file's
	// content, with ifc.Withheld in place of what is sealed. No rule, plan or log gets them.
	Payload func() map[string]any
}

// Hearers is who hears of an effect, by its profile and its arguments.
type Hearers struct {
	Destinations []Destination
	// Unknown says that others hear of it too.
	Unknown bool
	// Unvouched says that the call passes on something which labels do not speak for, such as
	// an attachment or a link, so that it is not enough for a destination to be known.
	Unvouched bool
}

// Destination is one party that an effect reaches.
type Destination struct {
	// Address is parsed and spelled as readers are.
	Address string
	// Argument is the one that named it, and Label that argument's.
	Argument string
	Label    Label
	// Record, if set, is the record that the call changes and that this party can read.
	Record string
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
	event := ifc.Event{Type: ifc.EffectEvent, Call: v.number, Status: "ok"}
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
