package rules

// Package ifc gives these terms their public names and says what each means. Stored
// files hold the numbers.
type (
	// Kind is the sort of thing that a subject or an origin is.
	Kind uint8
	// Sensitivity is how closely data is guarded.
	Sensitivity uint8
	// Via is how an origin reaches a call.
	Via uint8
	// Action is what a rule says of a call.
	Action uint8
	// Reach is who hears of a call, as far as its profile and arguments show.
	Reach uint8
)

// The kinds.
const (
	File Kind = iota + 1
	Host
	Env
	UserInput
	Tool
	Program
	Output
)

// The sensitivities.
const (
	None Sensitivity = iota
	Elevated
	High
)

// The routes.
const (
	ViaData Via = iota
	ViaControl
	ViaSubject
)

// The actions.
const (
	Allow Action = iota
	Ask
	Reject
)

// The reaches.
const (
	Undeclared Reach = iota
	Own
	Known
	New
	Unknown
)

// The names by which policies spell the terms, in the order of their numbers.
var (
	KindNames        = []string{"Unknown", "File", "Host", "Env", "UserInput", "Tool", "Program", "Output"}
	SensitivityNames = []string{"None", "Elevated", "High"}
)

func (k Kind) String() string        { return KindNames[k] }
func (s Sensitivity) String() string { return SensitivityNames[s] }

// What decided a call when no written rule did.
const (
	ByAssessment = "assessment"
	ByRejectAll  = "reject-all"
	ByProtection = "protected"
	ByGrants     = "grants"
	ByLongName   = "subject-too-long"
	ByNoAction   = "action_rules"
	ByNoFlow     = "risk_flow_rules"
	BySecrets    = "secrets"
	BySealing    = "sealed"
)
