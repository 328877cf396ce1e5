package ifc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/risk"
)

// Question is a call to try against a policy without running anything.
type Question struct {
	Call    string
	Profile risk.Profile
	Subject Subject
	// Data and Control are the origins that reach the call; the policy says
	// how sensitive each is. Argument names the argument that holds Data.
	Data, Control []Subject
	Argument      string
	// Destinations are who would hear of the call, and Readers who can already read its
	// origins. Each is an address as reports spell it. A reader counts as known.
	Destinations, Readers []string
	// Args are what a rule's condition sees.
	Args map[string]any
}

// Explanation says what a policy makes of a Question, and why.
type Explanation struct {
	Action Action `json:"action"`
	// Rule is as in Record. Line is where it is written in the policy's own file, or 0.
	Rule string `json:"rule"`
	Line int    `json:"line,omitempty"`
	// Layer is "standard" if a rule of the standard policy decided, and otherwise "policy".
	Layer   string  `json:"layer"`
	Matches []Match `json:"matches"`
	// Steps tell the reasoning, a sentence each.
	Steps []string `json:"steps"`
}

// String returns the action on one line and the steps beneath it.
func (e Explanation) String() string {
	head := e.Action.String()
	if e.Rule != "" {
		head += ", by " + rules.Place{Name: e.Rule, Line: e.Line, Standard: e.Layer == ExtendsStandard}.String()
	}
	return strings.Join(append([]string{head}, e.Steps...), "\n  ") + "\n"
}

// ParseSubject reads KIND:NAME, such as "file:notes.txt" or "host:example.com",
// and makes a file's path canonical.
func ParseSubject(text string) (Subject, error) {
	kind, name, _ := strings.Cut(text, ":")
	if name == "" {
		return Subject{}, fmt.Errorf("%q is not KIND:NAME, such as file:notes.txt or host:example.com", text)
	}
	i, err := findName("kind", kindNames[1:], kind)
	if err != nil {
		return Subject{}, err
	}
	s := Subject{Kind(i + 1), name}
	if s.Kind == File {
		if name, err = subject.Absolute(name, ""); err != nil {
			return Subject{}, err
		}
		s.Name = subject.ResolveLinks(name)
	}
	return s, nil
}

// An explainer works out one Explanation.
type explainer struct {
	Explanation
	set    *rules.Set
	effect rules.Effect
	worst  rules.Ruling
}

// Explain judges a call just as the gate would, and says which rule decides it. It
// takes a request to go over TLS, and judges files and variables by their names alone.
func (p *Policy) Explain(q Question) (Explanation, error) {
	if !q.Profile.Risky() {
		return Explanation{}, errors.New("a call with no risk tag is never judged: give a tag")
	}
	x := explainer{set: p.set(), effect: rules.Effect{
		Call: q.Call, Profile: &q.Profile, Tags: q.Profile.Tags, Subject: q.Subject.Name, Target: q.Subject.target(),
		Secure: q.Subject.Kind == Host, Args: func() map[string]any { return q.Args },
	}}
	x.effect.Audience = p.set().Audience(&x.effect, rules.Declared{Given: q.Destinations != nil, Addresses: q.Destinations},
		func(address string) bool { return slices.Contains(q.Readers, address) })
	if p.Tracking() == TrackStrict {
		q.Control = slices.Concat(q.Control, q.Data)
	} else if p.Tracking() == TrackData {
		q.Control = nil
	}
	var flows []Match
	for _, via := range []Via{ViaSubject, ViaData, ViaControl} {
		for _, s := range map[Via][]Subject{ViaSubject: {q.Subject}, ViaData: q.Data, ViaControl: q.Control}[via] {
			sensitivity, err := x.classify(s, via)
			if err != nil {
				return Explanation{}, err
			}
			if m := (Match{Provenance: Provenance{Kind: s.Kind, Origin: s.Name, Sensitivity: sensitivity}, Via: via}); sensitivity != None {
				flows = append(flows, m)
			}
		}
	}
	x.Matches = []Match{}
	if x.admit() {
		x.judge(q, flows)
	}
	x.Action, x.Rule, x.Layer = Action(x.worst.Action), x.worst.Name(), "policy"
	if r := x.worst.Rule; r != nil && r.Standard {
		x.Layer = ExtendsStandard
	} else if r != nil {
		x.Line = r.Line
	}
	if x.worst.Failed != nil {
		x.stepf("the condition failed: %v", x.worst.Failed)
	}
	return x.Explanation, nil
}

func (x *explainer) stepf(format string, args ...any) {
	if step := fmt.Sprintf(format, args...); !slices.Contains(x.Steps, step) {
		x.Steps = append(x.Steps, step)
	}
}

func (x *explainer) classify(s Subject, via Via) (Sensitivity, error) {
	if s.Kind == 0 {
		return None, nil
	}
	marking, err := x.set.Classify(s.target())
	switch {
	case marking.Bound:
		x.stepf("%s is High, since it is bound to a host", s)
	case marking.By != nil:
		x.stepf("%s is %s by %s", s, marking.Sensitivity, marking.By.Place)
	default:
		x.stepf("%s matches no sensitivity pattern", s)
	}
	if s.Kind == Program && via != ViaSubject {
		return max(Sensitivity(marking.Sensitivity), Elevated), err
	}
	return Sensitivity(marking.Sensitivity), err
}

// admit applies what comes before the rules, and reports whether the call gets to them.
func (x *explainer) admit() bool {
	for _, tag := range x.effect.Tags {
		if x.set.RejectsAll() && tag != risk.WritesOutput {
			x.worst = rules.Ruling{Action: rules.Reject, By: rules.ByRejectAll}
			x.stepf("the reject-all policy permits no risky call")
		} else if x.worst = x.set.Admit(tag, x.effect.Target); x.worst.By == rules.ByGrants {
			x.stepf("it is not granted: run with %s %s", GrantFlag(tag, Kind(x.effect.Target.Kind)), x.effect.Subject)
		} else if x.worst.By == rules.ByProtection {
			x.stepf("it would touch the policy, the audit log or its key, which no grant permits")
		}
		if x.worst.Action == rules.Reject {
			return false
		}
	}
	return true
}

func (x *explainer) judge(q Question, flows []Match) {
	for _, tag := range x.effect.Tags {
		x.worst = x.worst.Worse(x.set.Action(&x.effect, tag, func() []string { return q.Readers }))
		if x.worst.By == rules.ByNoAction {
			x.stepf("no entry of action_rules matches it under %s, and one must allow it", tag)
			break
		}
	}
	var selected rules.Flows
	rulings := map[Match]rules.Ruling{}
	for _, tag := range x.effect.Tags {
		selected.Select(x.set, &x.effect, tag)
		for _, m := range flows {
			if m.Via == ViaData {
				m.Argument = q.Argument
			}
			r := selected.Judge(rules.Flow{
				Origin: m.Subject().target(), Sensitivity: rules.Sensitivity(m.Sensitivity), Readers: q.Readers, Via: rules.Via(m.Via), Argument: m.Argument,
			})
			m.Tag, m.Action, m.Released = tag, Action(r.Action), r.Release
			why := "as no flow rule matches"
			if r.Rule != nil {
				m.Rule, why = r.Rule.Name, "by "+r.Rule.String()
			} else if r.By == rules.BySecrets {
				m.Rule, why = r.By, "as it is bound to this host"
			}
			x.stepf("%s, via %s, under %s: %s %s", m.Subject(), m.Via, tag, m.Action, why)
			x.Matches, rulings[m] = append(x.Matches, m), r
		}
	}
	slices.SortStableFunc(x.Matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Action, a.Action), cmp.Compare(b.Sensitivity, a.Sensitivity), cmp.Compare(a.Via, b.Via))
	})
	if len(x.Matches) > 0 {
		x.worst = x.worst.WithFlow(rulings[x.Matches[0]])
	}
}
