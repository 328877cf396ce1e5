// Package gate judges the risky calls of one interpreter, and keeps its labels.
package gate

import "github.com/adjutant/adjutant/ifc"

// The gate's types.
type (
	Label       = ifc.Label
	Labels      = ifc.Labels
	SavedLabels = ifc.SavedLabels
	Gate        = ifc.Gate
	Config      = ifc.GateConfig
	Run         = ifc.Run
	Call        = ifc.Call
	Effect      = ifc.Effect
	Argument    = ifc.Argument
	Verdict     = ifc.Verdict
	Refusal     = ifc.Refusal
)

// MaxLabels bounds every Label.
const MaxLabels = ifc.MaxLabels

// New returns a gate with an empty control label.
func New(c Config) *Gate { return ifc.NewGate(c) }

// The errors that end a run.
var (
	ErrTooManyCalls = ifc.ErrTooManyCalls
)
