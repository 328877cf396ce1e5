package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/risk"
)

// Lint calls warn for each of the policy's own entries that can never match or
// can tie with another.
func (s *Set) Lint(warn func(at Place, message string)) {
	report := func(at Place, message string) {
		if message != "" {
			warn(at, message)
		}
	}
	own := s.own()
	for i := range own.Marks {
		report(own.Marks[i].Place, lintPattern(own.Marks, i))
	}
	for i := range own.Flows {
		report(own.Flows[i].Place, cmp.Or(s.lintFlow(&own.Flows[i]), shadow(own.Flows, i, (*FlowRule).shadows)))
	}
	for i := range own.Actions {
		if r := &own.Actions[i]; r.Tag == risk.WritesOutput || r.Tag == risk.OpensSecret {
			report(r.Place, fmt.Sprintf("can never match: action rules do not judge output or %s; use a flow rule", risk.OpensSecret))
		} else {
			report(r.Place, shadow(own.Actions, i, (*ActionRule).shadows))
		}
	}
}

func lintPattern(patterns []Mark, index int) string {
	p := &patterns[index]
	for i := range patterns[:index] {
		switch other := &patterns[i]; {
		case other.Priority > p.Priority && other.includes(&p.Pattern):
			return fmt.Sprintf("can never win: %s matches all that it does at a higher priority", other.Place)
		case other.Priority == p.Priority && other.Sensitivity != p.Sensitivity && other.mayMeet(&p.Pattern):
			return fmt.Sprintf("can tie with %s at priority %d, %s against %s: give one a higher priority",
				other.Place, p.Priority, p.Sensitivity, other.Sensitivity)
		}
	}
	return ""
}

func (s *Set) lintFlow(r *FlowRule) string {
	switch {
	case r.Sensitivity.Given && r.Sensitivity.Value == None:
		return "can never match: data of sensitivity None is always allowed"
	case r.Argument != "" && !r.Via.matches(ViaData):
		return "can never match: only data arrives in an argument"
	case r.Via.Given && r.Via.Value == ViaSubject && !r.Origin.mayMeet(&r.Subject):
		return "can never match: via subject, the origin is the subject, but their patterns differ"
	case r.Origin.kind == 0 || r.Origin.kind == Program:
		return ""
	}
	patterns := slices.Concat(s.own().Marks, s.standard().Marks)
	for i := range patterns {
		if m := &patterns[i]; m.Sensitivity != None && r.Sensitivity.matches(m.Sensitivity) && m.mayMeet(&r.Origin) {
			return ""
		}
	}
	return "can never match unless the host labels the data itself: no sensitivity pattern labels its origin as it requires"
}

// shadow finds an earlier rule that matches all that the one at index does.
func shadow[T interface{ Where() Place }](rules []T, index int, shadows func(earlier, later *T) bool) string {
	for i := range rules[:index] {
		if shadows(&rules[i], &rules[index]) {
			return fmt.Sprintf("can never match: %s comes first and matches all that it does", rules[i].Where())
		}
	}
	return ""
}

// Where returns the place of the rule that embeds it.
func (at Place) Where() Place { return at }

func (o Optional[T]) includes(other Optional[T]) bool { return !o.Given || o == other }

func (c *Condition) includes(other *Condition) bool {
	return c == nil || other != nil && c.Text == other.Text
}

func (r *Rule) includes(other *Rule) bool {
	return (r.Tag == "" || r.Tag == other.Tag) && r.Call.includes(&other.Call) && r.Subject.includes(&other.Subject)
}

func (r *FlowRule) shadows(later *FlowRule) bool {
	return r.Sensitivity.includes(later.Sensitivity) && r.Via.includes(later.Via) && r.Foreign.includes(later.Foreign) &&
		r.Reader.includes(later.Reader) && r.When.includes(later.When) && (r.Tag == risk.OpensSecret) == (later.Tag == risk.OpensSecret) &&
		(r.Argument == "" || r.Argument == later.Argument) && r.includes(&later.Rule) && r.Origin.includes(&later.Origin)
}

func (r *ActionRule) shadows(later *ActionRule) bool {
	return r.Reversible.includes(later.Reversible) && r.Severity.includes(later.Severity) &&
		r.Audience.includes(later.Audience) && r.When.includes(later.When) && r.includes(&later.Rule)
}

// includes reports whether p certainly matches all that other does.
func (p *Pattern) includes(other *Pattern) bool {
	switch {
	case p.kind == 0:
		return true
	case p.kind != other.kind || p.port != "" && p.port != other.port:
		return false
	case p.text == "" || p.typ == other.typ && p.text == other.text:
		return true
	case p.typ == Glob && (p.forms[0].text == "**" || p.kind != File && p.forms[0].text == "*"):
		return true
	case other.text == "":
		return false
	case other.typ == Exact:
		return p.matches(other.example())
	}
	// A folder's glob includes every glob that starts inside the folder.
	if p.typ != Glob || other.typ != Glob || p.kind != File {
		return false
	}
	folder := p.forms[0]
	return folder.text == folder.prefix+"/**" && strings.HasPrefix(other.forms[0].text, folder.prefix+"/")
}

// example gives what an exact pattern matches.
func (p *Pattern) example() Target { return Target{Kind: p.kind, Name: p.forms[0].text, Port: p.port} }

// mayMeet is false only if no name can match both patterns.
func (p *Pattern) mayMeet(other *Pattern) bool {
	switch {
	case p.kind == 0 || other.kind == 0:
		return true
	case p.kind != other.kind || p.port != "" && other.port != "" && p.port != other.port:
		return false
	case p.text == "" || other.text == "":
		return true
	case p.typ == Exact:
		t := p.example()
		t.Port = cmp.Or(t.Port, other.port)
		return other.matches(t)
	case other.typ == Exact:
		return other.mayMeet(p)
	case p.typ == Builtin || other.typ == Builtin:
		return true
	}
	a, b := p.forms[0], other.forms[0]
	return (strings.HasPrefix(a.prefix, b.prefix) || strings.HasPrefix(b.prefix, a.prefix)) &&
		(strings.HasSuffix(a.suffix, b.suffix) || strings.HasSuffix(b.suffix, a.suffix))
}
