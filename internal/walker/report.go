package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// report is a risky call that an activation may make.
type report struct {
	place
	native  *Native
	profile risk.Profile
	// subjects has, for each of the native's, patterns or a lone wildcard.
	subjects [][]string
	resolved bool
	// site is the node that makes the call.
	site ast.Node
}

type reportKey struct {
	act    *activation
	pos    ast.Pos
	native *Native
}

// report records a call of a risky native. It gives false if the arguments
// rule the call out.
func (a *analysis) report(n *Native, in *args) bool {
	if a.unresolved && len(n.Subjects) > 0 {
		if n.Private && in.exactly(0) {
			return false
		}
		if subject, named := n.Subjects[0].argument(a, in); named && len(subject.objs) == 0 && subject.bits&isText == 0 {
			return false
		}
	}
	profile := n.Profile
	if n.Narrow != nil && !in.spread && !in.openKeywords {
		if profile = n.Narrow(a.shown(in)); !profile.Risky() {
			return true
		}
	}
	key := reportKey{a.act, a.site.Position(), n}
	r := a.reports[key]
	if r == nil {
		r = &report{place: a.here(), site: a.site, native: n, profile: profile, subjects: make([][]string, len(n.Subjects))}
		a.reports[key] = r
		a.act.reports = append(a.act.reports, r)
		a.charge(8)
	}
	r.profile = worse(r.profile, profile)
	r.iterated = r.iterated || a.iterated || in.many
	r.resolved = r.resolved || !a.unresolved
	for i, s := range n.Subjects {
		r.subjects[i] = addSubjects(r.subjects[i], a.subjectPatterns(s, in))
	}
	return true
}

// subjectPatterns lists all that one subject of a call may be.
func (a *analysis) subjectPatterns(s Subject, in *args) []string {
	subject, named := s.argument(a, in)
	if !named || subject.bits&^isNil != 0 || !subject.flat() {
		return anySubject
	}
	return a.names(subject)
}

var anySubject = []string{wildcard}

// addSubjects keeps the patterns that no other one covers.
func addSubjects(subjects, more []string) []string {
	for _, subject := range more {
		if slices.ContainsFunc(subjects, func(old string) bool { return matches(old, subject) }) {
			continue
		}
		subjects = slices.DeleteFunc(slices.Clone(subjects), func(old string) bool { return matches(subject, old) })
		if subjects = append(subjects, subject); len(subjects) > maxStrings {
			return anySubject
		}
	}
	return subjects
}

// argument gives the subject of a call, and whether the call passes one.
func (s Subject) argument(a *analysis, in *args) (v value, named bool) {
	if s.Keyword != "" {
		for _, k := range in.keywords {
			if k.name == s.Keyword {
				return a.join(k.value, in.unnamed), true
			}
		}
		return v, false
	}
	pos := in.pos
	if in.hasKeywords && !in.spread {
		pos = pos[:len(pos)-1]
	}
	if s.Position >= len(pos) {
		return v, false
	}
	if s.Rest {
		return (&args{pos: pos, rest: in.rest}).since(a, s.Position), true
	}
	return pos[s.Position], true
}

// shown gives what the source shows of a call's arguments.
func (a *analysis) shown(in *args) Arguments {
	literal := func(v value) Literal {
		if text := a.spelling(v); !isPattern(text) {
			return Literal{text, true}
		}
		return Literal{}
	}
	var shown Arguments
	for _, v := range in.pos[:len(in.pos)-choose(in.hasKeywords, 1, 0)] {
		shown.Positional = append(shown.Positional, literal(v))
	}
	if in.hasKeywords {
		shown.Keywords = make(map[string]Literal, len(in.keywords))
		for _, k := range in.keywords {
			shown.Keywords[k.name] = literal(k.value)
		}
	}
	return shown
}

// worse gives a profile that covers both.
func worse(p, q risk.Profile) risk.Profile {
	for _, tag := range q.Tags {
		if !p.Has(tag) {
			p.Tags = append(slices.Clip(p.Tags), tag)
		}
	}
	if q.Reversible > p.Reversible {
		p.Reversible, p.Note = q.Reversible, q.Note
	}
	p.Severity = max(p.Severity, q.Severity)
	return p
}
