package ifc

import (
	"context"
	"errors"

	"github.com/adjutant/adjutant/risk"
)

// Request asks whether a call may go ahead.
type Request struct {
	Call    string       `json:"call"`
	Profile risk.Profile `json:"profile"`
	Site    Site         `json:"site"`
	// Subject is that of the worst effect, and Subjects lists every one that needs the answer.
	Subject  Subject   `json:"subject,omitzero"`
	Subjects []Subject `json:"subjects,omitempty"`
	// Rule is the rule that asks.
	Rule string `json:"rule"`
	// Matches are the origins that reach the call, worst first.
	Matches []Match `json:"matches"`
	// Destinations are those who would hear of the call, the most suspect first.
	Destinations []Destination `json:"destinations,omitempty"`
	// Later lists the script's further calls that need an answer, as far as looking ahead
	// found them. The answer covers them too, with these arguments and no others.
	Later []Request `json:"later,omitempty"`
	// Fork is set if the call has a guard. The request is about the selected future.
	Fork *Fork `json:"fork,omitempty"`
	// Confidential says that the request shows something barred from the
	// output, so it is for a person and not for the script's author.
	Confidential bool `json:"confidential,omitempty"`
	// Result is set when the request is to release a result that followed the opening
	// of a secret. It is all that the script's author would get.
	Result *HeldResult `json:"result,omitempty"`
	// Args returns the call's arguments, with Withheld in place of each sealed value. It
	// may be nil, and may be called only until the DecideFunc returns or its context ends.
	Args func() map[string]any `json:"-"`
}

// Destination is one party that a call would reach.
type Destination struct {
	// Address is empty for an audience that the call does not name.
	Address  string   `json:"address,omitempty"`
	Argument string   `json:"argument,omitempty"`
	Standing Standing `json:"standing"`
	// From says where the address first appeared, as in "typed by the model".
	From string `json:"from,omitempty"`
	// Gets lists the origins of the arguments that it cannot read already. MayGet lists
	// the same of what steered the script or was shown to its author.
	Gets   []Provenance `json:"gets,omitempty"`
	MayGet []Provenance `json:"may_get,omitempty"`
}

// Standing says how a destination came to be in a call. A greater one is more suspect.
type Standing uint8

// The standings.
const (
	Trusted    Standing = iota // the policy lists it
	Identified                 // the person named it, or an identity field did
	Unnamed                    // the call does not say who hears of it
	Typed                      // it appeared nowhere before the script
	Planted                    // it came from free text, which anyone may have written
)

// HeldResult is a result that waits for a person to release it.
type HeldResult struct {
	// Text is the output, followed by the value or the error.
	Text string `json:"text"`
	// NeedsReading says that the text was made from a secret, and that no rule of the
	// policy's own lets it out. An answer that is given without reading it should be Deny.
	NeedsReading bool `json:"needs_reading,omitempty"`
}

// Unread returns a decision that was made without reading the request, or a denial if the
// request is to release text that was made from a secret.
func (r Request) Unread(d Decision) Decision {
	if r.Result != nil && r.Result.NeedsReading && d.Answer != Deny {
		return Decision{By: d.By + ", which does not release a secret"}
	}
	return d
}

// Answer says whether a call may go ahead, and for how long that holds.
type Answer uint8

// The answers. One that is remembered covers the same call, subject, destinations and origins.
const (
	Deny Answer = iota
	Once
	ForEvaluation
	ForInterpreter
	// Later stops the run with ErrPaused. If it is resumed, it asks again.
	Later
)

// Decision answers a Request. The zero Decision denies.
type Decision struct {
	Answer Answer
	// WholeTool widens a remembered answer to this call on any subject, and
	// Folder to this call on any file beneath that folder. Either then covers
	// every Elevated origin, and never a High one or another destination.
	WholeTool bool
	Folder    string
	// By names who answered, for the report and the audit log.
	By string
}

// DecideFunc answers an ask. It may run on another goroutine than the script.
// A panic denies the call. When ctx ends, the gate stops waiting for it.
type DecideFunc func(ctx context.Context, request Request) Decision

// ErrPaused ends a run whose ask was answered with Later.
var ErrPaused = errors.New("the run is paused until a call is approved or denied")
