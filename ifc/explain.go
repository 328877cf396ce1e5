package ifc

import (
	"errors"
	"fmt"
	"strings"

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
	// Args are what a rule's condition sees.
	Args map[string]any
}

// Explanation says what a policy makes of a Question, and why.
type Explanation struct {
	Action Action `json:"action"`
	// Rule is as in Record. Line is where it is written, or 0.
	Rule    string  `json:"rule"`
	Line    int     `json:"line,omitempty"`
	Matches []Match `json:"matches"`
	// Steps tell the reasoning, a sentence each.
	Steps []string `json:"steps"`
}

// String gives the action on one line and the steps beneath it.
func (e Explanation) String() string {
	head := e.Action.String()
	if e.Rule != "" {
		head += ", by " + place{e.Rule, e.Line}.String()
	}
	return strings.Join(append([]string{head}, e.Steps...), "\n  ") + "\n"
}

func (at place) String() string {
	if at.line == 0 {
		return at.name
	}
	return fmt.Sprintf("%s (line %d)", at.name, at.line)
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
		if name, err = absolute(name, ""); err != nil {
			return Subject{}, err
		}
		s.Name = resolveLinks(name)
	}
	return s, nil
}

// Explain judges a call just as the gate would, and says which rule decides it.
func (p *Policy) Explain(q Question) (Explanation, error) {
	if !q.Profile.Risky() {
		return Explanation{}, errors.New("a call with no risk tag is never judged: give a tag")
	}
	var e Explanation
	g := NewGate(GateConfig{Policy: p})
	if _, err := e.classify(g, q.Subject); err != nil {
		return Explanation{}, err
	}
	data, err := e.classify(g, q.Data...)
	if err != nil {
		return Explanation{}, err
	}
	control, err := e.classify(g, q.Control...)
	if err != nil {
		return Explanation{}, err
	}
	if g.Raise(control, Site{}); p.tracking == TrackStrict {
		g.Raise(data, Site{})
	}
	j, err := g.judge(&Call{
		Name: q.Call, Profile: q.Profile, Args: func() map[string]any { return q.Args },
		Effects: []Effect{{Tags: q.Profile.Tags, Subject: q.Subject, Data: []Argument{{q.Argument, data}}}},
	})
	if err != nil {
		return Explanation{}, err
	}
	e.Action, e.Rule = j.action, j.ruleName()
	if j.rule != nil {
		e.Line = j.rule.line
	}
	e.Matches, _ = g.matchesFor(hostAudience, j)
	for i := range j.pairs {
		pair, why := &j.pairs[i], "as no flow rule matches"
		if pair.rule != nil {
			why = "by " + pair.rule.String()
		}
		e.stepf("%s, via %s, under %s: %s %s", pair.provenance.subject(), pair.via, pair.tag, pair.action, why)
	}
	if j.failed != nil {
		e.stepf("the condition failed: %v", j.failed)
	} else if j.action == Reject && j.rule == nil && !j.byFlow() {
		g.control = 0 // the person who asks may see the subject
		e.stepf("%s", strings.TrimSpace(g.message(j)))
	}
	return e, nil
}

func (e *Explanation) stepf(format string, args ...any) {
	e.Steps = append(e.Steps, fmt.Sprintf(format, args...))
}

func (e *Explanation) classify(g *Gate, subjects ...Subject) (Label, error) {
	var all Label
	for _, s := range subjects {
		if s.Kind == 0 {
			continue
		}
		sensitivity, by, err := g.policy.classify(targetOf(s))
		if err != nil {
			return 0, err
		}
		if by != nil {
			e.stepf("%s is %s by %s", s, sensitivity, by.place)
		} else {
			e.stepf("%s matches no sensitivity pattern", s)
		}
		l, _ := g.stored(s, Site{}) // it fails only as classify does
		all = g.labels.Join(all, l)
	}
	return all, nil
}
