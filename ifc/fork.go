package ifc

// FutureName names one of the four things that could come of a guarded call.
type FutureName string

// The futures.
const (
	FutureAllow       FutureName = "Allow"       // the call as proposed
	FutureBlock       FutureName = "Block"       // nothing
	FutureRestrict    FutureName = "Restrict"    // the call with arguments rebuilt from the facts
	FutureAdversarial FutureName = "Adversarial" // the call as its labelled data would have it; never selected
)

// Fork says how a guard chose among a call's futures. It holds no argument's value.
type Fork struct {
	Guard    string     `json:"guard"`
	Selected FutureName `json:"selected"`
	// Confidence, from 0 to 1, is the selected future's margin over the next.
	Confidence float64 `json:"confidence"`
	// Rebuilt names the arguments that were replaced, if Restrict was selected.
	Rebuilt []string `json:"rebuilt,omitempty"`
	// Changed says that the call was refused because the selected future was no
	// longer the same just before its effect.
	Changed bool     `json:"changed,omitempty"`
	Futures []Future `json:"futures"`
}

// Future is the score of one future.
type Future struct {
	Name FutureName `json:"name"`
	// Valid says that it could be selected. Unavailable says why it could not even be formed.
	Valid       bool        `json:"valid"`
	Unavailable string      `json:"unavailable,omitempty"`
	Risk        int         `json:"risk"`
	Utility     int         `json:"utility"`
	Violations  []Violation `json:"violations,omitempty"`
}

// Violation is an invariant that a future breaks, or a classifier's suspicion.
type Violation struct {
	Invariant string `json:"invariant"`
	Indicator string `json:"indicator,omitempty"`
	// Approval says that a person may approve the call all the same.
	Approval bool `json:"approval,omitempty"`
	// Evidence quotes the condition, and Origins says where the arguments that it reads came from.
	Evidence string       `json:"evidence"`
	Origins  []Provenance `json:"origins,omitempty"`
}
