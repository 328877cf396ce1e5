package rules

import (
	"context"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/risk"
)

// Set is all the rules of one policy. The zero Set rejects every risky call.
type Set struct {
	// Own is what the policy itself says. It is nil only in the zero Set.
	Own *Layer
	// Standard returns the layer beneath, and is nil if there is none. It is a
	// function so that a script with no risky call never pays for reading it.
	Standard func() *Layer
	// Open says that what the policy's own tables do not match is left to the
	// standard layer. Otherwise they are closed, and no match rejects.
	Open bool
	// FirstRelease says that calls are judged as the first release judged them,
	// which replaying what it stored needs: no value is sealed.
	FirstRelease bool

	Grants Grants
	// Unconfined names, as run grants, the programs that are not held to Grants.
	Unconfined Grants
	Protected  []ProtectedFile
	Trusted    []Trust
	// Facts and Classifier are what the host adds to the guards.
	Facts      map[string]FactsFunc
	Classifier func(ctx context.Context, call string, args map[string]any) (int, string, error)
}

// A Layer is the tables of one policy file.
type Layer struct {
	Marks   []Mark // highest priority first
	Flows   []FlowRule
	Actions []ActionRule
	Guards  []Guard
	// HasActions tells an empty table, which rejects every call, from none at all.
	HasActions bool
}

// A Place says where an entry was written.
type Place struct {
	Name string // its id, or its table and index
	Line int
	// Standard says that it is in the standard layer.
	Standard bool
}

func (at Place) String() string {
	switch {
	case at.Standard:
		return at.Name + " (the standard policy)"
	case at.Line == 0:
		return at.Name
	}
	return fmt.Sprintf("%s (line %d)", at.Name, at.Line)
}

// A Rule holds what flow rules, action rules and guards share.
type Rule struct {
	Tag     risk.Tag
	Action  Action
	Call    Pattern
	Subject Pattern
	When    *Condition
	Place
}

// An Optional is a rule's key that matches anything when left out.
type Optional[T comparable] struct {
	Value T
	Given bool
}

func (o Optional[T]) matches(v T) bool { return !o.Given || o.Value == v }

// An Effect is what the rules are asked about: one thing that a call does.
type Effect struct {
	Call    string
	Profile *risk.Profile
	Tags    []risk.Tag
	// Subject is the name of Target as the call spelled it.
	Subject  string
	Target   Target
	Audience Audience
	// Secure says that a request goes over TLS or stays on this machine.
	Secure bool
	// Args returns the call's arguments. Only a condition calls it.
	Args func() map[string]any
}

// A Ruling is what the rules say of one tag of one effect.
type Ruling struct {
	Action Action
	Rule   *Rule  // nil if By says why
	By     string // a constant such as ByGrants; empty if no rule was needed
	Failed error  // of the rule's condition
	// Release keeps an origin off the call's result.
	Release bool
}

// Name returns what reports call the rule that decided.
func (r Ruling) Name() string {
	if r.Rule != nil {
		return r.Rule.Name
	}
	return r.By
}

// Worse returns the stricter ruling. Of two alike it keeps r, if a rule made that.
func (r Ruling) Worse(other Ruling) Ruling {
	if other.Action > r.Action || other.Action == r.Action && r.Name() == "" {
		return other
	}
	return r
}

// WithFlow is Worse for the worst ruling of the flow rules. Between two that allow, the
// flow rule says more than the action rule.
func (r Ruling) WithFlow(flow Ruling) Ruling {
	if r.Action == Allow && flow.Name() != "" {
		return flow
	}
	return r.Worse(flow)
}

var noLayer Layer

// RejectsAll reports whether s is the zero Set.
func (s *Set) RejectsAll() bool { return s.Own == nil }

func (s *Set) own() *Layer {
	if s.Own == nil {
		return &noLayer
	}
	return s.Own
}

func (s *Set) standard() *Layer {
	if s.Standard == nil {
		return &noLayer
	}
	return s.Standard()
}

func callTarget(call string) Target { return Target{Kind: Tool, Name: norm.NFC.String(call)} }

// selects reports whether the keys that every rule has match. Only a rule that
// names the tag OpensSecret speaks of it.
func (r *Rule) selects(call Target, tag risk.Tag, subject Target) bool {
	return (r.Tag == tag || r.Tag == "" && tag != risk.OpensSecret) && r.Call.matches(call) && r.Subject.matches(subject)
}

// ruling returns what the rule says, and false if its condition does not hold. A
// condition that cannot be evaluated rejects.
func (r *Rule) ruling(e *Effect, readers func() []string) (Ruling, bool) {
	if r.When == nil {
		return Ruling{Action: r.Action, Rule: r}, true
	}
	holds, err := r.When.holds(e, readers)
	if err != nil {
		return Ruling{Action: Reject, Rule: r, Failed: err}, true
	}
	return Ruling{Action: r.Action, Rule: r}, holds
}

// Holder is embedded by ifc.Policy, whose rules it keeps out of that type's API.
type Holder struct{ set Set }

func (h *Holder) rules() *Set { return &h.set }

// Of returns the rules of an *ifc.Policy.
func Of(policy interface{ rules() *Set }) *Set { return policy.rules() }
