package ifc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/risk"
)

// Warning is something in a valid policy that is probably a mistake.
type Warning struct {
	Line    int    `json:"line"`
	Entry   string `json:"entry"` // its id, or its table and index
	Message string `json:"message"`
}

func (w Warning) String() string { return fmt.Sprintf("line %d: %s %s", w.Line, w.Entry, w.Message) }

// Lint lists, by line, entries that can never match and priorities that can
// tie. Each of the first is certain, though not all are found; a tie is
// reported unless the two patterns plainly cannot meet.
func (p *Policy) Lint() []Warning {
	var warnings []Warning
	warn := func(at place, message string) {
		if message != "" {
			warnings = append(warnings, Warning{at.line, at.name, message})
		}
	}
	rules := p.ruleSet()
	for i := range rules.patterns {
		warn(rules.patterns[i].place, lintPattern(rules.patterns, i))
	}
	for i := range rules.flows {
		warn(rules.flows[i].place, cmp.Or(p.lintFlow(&rules.flows[i]), shadow(rules.flows, i)))
	}
	for i := range rules.actions {
		if r := &rules.actions[i]; r.tag == risk.WritesOutput {
			warn(r.place, "can never match: action rules do not judge output; use a flow rule")
		} else {
			warn(r.place, shadow(rules.actions, i))
		}
	}
	slices.SortStableFunc(warnings, func(a, b Warning) int { return cmp.Compare(a.Line, b.Line) })
	return warnings
}

func lintPattern(patterns []sensitivityPattern, index int) string {
	p := &patterns[index]
	for i := range patterns[:index] {
		switch other := &patterns[i]; {
		case other.priority > p.priority && other.includes(&p.pattern):
			return fmt.Sprintf("can never win: %s matches all that it does at a higher priority", other.place)
		case other.priority == p.priority && other.sensitivity != p.sensitivity && other.mayMeet(&p.pattern):
			return fmt.Sprintf("can tie with %s at priority %d, %s against %s: give one a higher priority",
				other.place, p.priority, p.sensitivity, other.sensitivity)
		}
	}
	return ""
}

func (p *Policy) lintFlow(r *flowRule) string {
	switch {
	case r.sensitivity.set && r.sensitivity.value == None:
		return "can never match: data of sensitivity None is always allowed"
	case r.argument != "" && !r.via.matches(ViaData):
		return "can never match: only data arrives in an argument"
	case r.via.set && r.via.value == ViaSubject && !r.origin.mayMeet(&r.subject):
		return "can never match: via subject, the origin is the subject, but their patterns differ"
	case r.origin.kind == 0 || r.origin.kind == Program:
		return ""
	}
	patterns := p.ruleSet().patterns
	for i := range patterns {
		if s := &patterns[i]; s.sensitivity != None && r.sensitivity.matches(s.sensitivity) && s.mayMeet(&r.origin) {
			return ""
		}
	}
	return "can never match unless the host labels the data itself: no sensitivity pattern labels its origin as it requires"
}

// A shadower is a rule that can tell whether it matches all that a later one does.
type shadower[T any] interface {
	*T
	shadows(later *T) bool
	where() place
}

func shadow[T any, P shadower[T]](rules []T, index int) string {
	for i := range rules[:index] {
		if earlier := P(&rules[i]); earlier.shadows(&rules[index]) {
			return fmt.Sprintf("can never match: %s comes first and matches all that it does", earlier.where())
		}
	}
	return ""
}

func (at place) where() place { return at }

func (o optional[T]) includes(other optional[T]) bool { return !o.set || o == other }

func (r *rule) includes(other *rule) bool {
	return (r.tag == "" || r.tag == other.tag) && r.call.includes(&other.call) && r.subject.includes(&other.subject)
}

func (r *flowRule) shadows(later *flowRule) bool {
	return r.sensitivity.includes(later.sensitivity) && r.via.includes(later.via) && r.foreign.includes(later.foreign) &&
		(r.argument == "" || r.argument == later.argument) && r.includes(&later.rule) && r.origin.includes(&later.origin)
}

func (r *actionRule) shadows(later *actionRule) bool {
	return r.reversible.includes(later.reversible) && r.severity.includes(later.severity) &&
		(r.when == nil || later.when != nil && r.when.text == later.when.text) && r.includes(&later.rule)
}

// includes reports whether p certainly matches all that other does.
func (p *pattern) includes(other *pattern) bool {
	switch {
	case p.kind == 0:
		return true
	case p.kind != other.kind || p.port != "" && p.port != other.port:
		return false
	case p.text == "" || p.typ == other.typ && p.text == other.text:
		return true
	case p.typ == globPattern && (p.forms[0].text == "**" || p.kind != File && p.forms[0].text == "*"):
		return true
	case other.text == "":
		return false
	case other.typ == exactPattern:
		return p.matches(other.example())
	}
	// A folder's glob includes every glob that starts inside the folder.
	if p.typ != globPattern || other.typ != globPattern || p.kind != File {
		return false
	}
	folder := p.forms[0]
	return folder.text == folder.prefix+"/**" && strings.HasPrefix(other.forms[0].text, folder.prefix+"/")
}

// example gives what an exact pattern matches.
func (p *pattern) example() target { return target{p.kind, p.forms[0].text, p.port} }

// mayMeet is false only if no name can match both patterns.
func (p *pattern) mayMeet(other *pattern) bool {
	switch {
	case p.kind == 0 || other.kind == 0:
		return true
	case p.kind != other.kind || p.port != "" && other.port != "" && p.port != other.port:
		return false
	case p.text == "" || other.text == "":
		return true
	case p.typ == exactPattern:
		t := p.example()
		t.port = cmp.Or(t.port, other.port)
		return other.matches(t)
	case other.typ == exactPattern:
		return other.mayMeet(p)
	}
	a, b := p.forms[0], other.forms[0]
	return (strings.HasPrefix(a.prefix, b.prefix) || strings.HasPrefix(b.prefix, a.prefix)) &&
		(strings.HasSuffix(a.suffix, b.suffix) || strings.HasSuffix(b.suffix, a.suffix))
}
