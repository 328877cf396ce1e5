package ifc

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// Kind says what sort of thing data came from or a call acts on.
type Kind uint8

// The kinds. The zero Kind is "no subject".
const (
	File      = Kind(rules.File)      // named by canonical absolute path
	Host      = Kind(rules.Host)      // named "host" or "host:port"
	Env       = Kind(rules.Env)       // named by variable
	UserInput = Kind(rules.UserInput) // named by channel, such as "stdin"
	Tool      = Kind(rules.Tool)      // named "tool" or "server/tool"
	Program   = Kind(rules.Program)   // named as a run grant names it; its output is Elevated at least
	Output    = Kind(rules.Output)    // what goes back to the script's caller, such as "stdout"
)

var kindNames = rules.KindNames

func (k Kind) String() string { return nameOf(kindNames, k) }

// MarshalText returns the name that policies and reports use.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a name in any letter case.
func (k *Kind) UnmarshalText(text []byte) error { return parseName("kind", kindNames, text, k) }

// Sensitivity says how closely data is guarded. Greater is closer.
type Sensitivity uint8

// The sensitivities. Data of sensitivity None carries no label.
const (
	None     = Sensitivity(rules.None)
	Elevated = Sensitivity(rules.Elevated)
	High     = Sensitivity(rules.High)
)

var sensitivityNames = rules.SensitivityNames

func (s Sensitivity) String() string { return nameOf(sensitivityNames, s) }

// MarshalText returns the name that policies and reports use.
func (s Sensitivity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any letter case.
func (s *Sensitivity) UnmarshalText(text []byte) error {
	return parseName("sensitivity", sensitivityNames, text, s)
}

// Via says how an origin reaches a call.
type Via uint8

// The routes from an origin to a call.
const (
	ViaData    = Via(rules.ViaData)    // an argument derives from the origin
	ViaControl = Via(rules.ViaControl) // reaching the call depended on it
	ViaSubject = Via(rules.ViaSubject) // the call acts on it
)

var viaNames = []string{"data", "control", "subject"}

func (v Via) String() string { return nameOf(viaNames, v) }

// MarshalText returns the name that policies and reports use.
func (v Via) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a name in any letter case.
func (v *Via) UnmarshalText(text []byte) error { return parseName("via", viaNames, text, v) }

// Action is what a policy says about a call. Greater is worse.
type Action uint8

// The actions.
const (
	Allow  = Action(rules.Allow)
	Ask    = Action(rules.Ask)
	Reject = Action(rules.Reject)
)

var actionNames = []string{"Allow", "Ask", "Reject"}

func (a Action) String() string { return nameOf(actionNames, a) }

// MarshalText returns the name that policies and reports use.
func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads a name in any letter case.
func (a *Action) UnmarshalText(text []byte) error { return parseName("action", actionNames, text, a) }

// Audience says who hears of a call, as far as its profile and arguments show.
type Audience uint8

// The audiences.
const (
	AudienceUndeclared = Audience(rules.Undeclared) // nothing is declared, and the call sends no change away
	AudienceOwn        = Audience(rules.Own)        // nobody but the person
	AudienceKnown      = Audience(rules.Known)      // destinations that are each known or trusted
	AudienceNew        = Audience(rules.New)        // at least one destination that is neither
	AudienceUnknown    = Audience(rules.Unknown)    // people whom the arguments do not name
)

var audienceNames = []string{"undeclared", "own", "known", "new", "unknown"}

func (a Audience) String() string { return nameOf(audienceNames, a) }

// MarshalText returns the name that policies use.
func (a Audience) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads a name in any letter case.
func (a *Audience) UnmarshalText(text []byte) error {
	return parseName("audience", audienceNames, text, a)
}

// Tracking says which labels a risky call is checked against.
type Tracking uint8

// The tracking modes.
const (
	TrackControl Tracking = iota // the call's own labels and the control label
	TrackData                    // the call's own labels alone
	TrackStrict                  // as TrackControl, and every labelled read raises the control label
)

var trackingNames = []string{"control", "data", "strict"}

func (t Tracking) String() string { return nameOf(trackingNames, t) }

// MarshalText returns the name that policies use.
func (t Tracking) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a name in any letter case.
func (t *Tracking) UnmarshalText(text []byte) error {
	return parseName("tracking", trackingNames, text, t)
}

// Subject is the thing a call acts on. The zero Subject is no subject.
type Subject struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
}

func (s Subject) String() string { return s.Kind.String() + " " + s.Name }

// Provenance is one origin of data.
type Provenance struct {
	Kind        Kind        `json:"kind"`
	Origin      string      `json:"origin"`
	Sensitivity Sensitivity `json:"sensitivity"`
	// ByContent says that what the origin holds made it a secret, whatever its name.
	ByContent bool `json:"by_content,omitempty"`
	// Record names the one record of a tool's result that the data came from.
	Record string `json:"record,omitempty"`
	// Readers lists those who can already see the data, sorted and separated by spaces.
	// With none, only the person can.
	Readers string `json:"readers,omitempty"`
}

// Subject returns the thing that the data came from.
func (p Provenance) Subject() Subject { return Subject{p.Kind, p.Origin} }

func (s Subject) target() rules.Target { return rules.TargetOf(rules.Kind(s.Kind), s.Name) }

// Site is a position in a script. Lines and columns count from 1.
type Site struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
}

func (s Site) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

func nameOf[T ~uint8](names []string, v T) string {
	if int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("invalid(%d)", v)
}

func parseName[T ~uint8](what string, names []string, text []byte, into *T) error {
	i, err := findName(what, names, string(text))
	if err == nil {
		*into = T(i)
	}
	return err
}

// findName ignores letter case and underscores, so "user_input" is UserInput.
func findName(what string, names []string, text string) (int, error) {
	bare := strings.ReplaceAll(text, "_", "")
	for i, name := range names {
		if strings.EqualFold(name, text) || strings.EqualFold(name, bare) {
			return i, nil
		}
	}
	return 0, unknownName(what, names, text)
}

func unknownName(what string, names []string, text string) error {
	if near := diag.Nearest(text, names); near != "" {
		return fmt.Errorf("unknown %s %q: did you mean %q?", what, diag.Clip(text), near)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, diag.Clip(text), strings.Join(names, ", "))
}
