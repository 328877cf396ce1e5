package gate

import (
	"math"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// A viewer is who reads a decision, which settles what it may hold.
type viewer uint8

const (
	hostViewer   viewer = iota // sees everything
	callerViewer               // sees what may reach the output
	logViewer                  // sees no labelled data
)

// maxLoggedSubjects bounds an entry for a call on a whole tree of files. Past
// it, the log keeps one effect for each further tag and grant.
const maxLoggedSubjects = 64

// maxMatches keeps a run that reads n origins from leaving n² matches behind.
func (a viewer) maxMatches() int {
	return [...]int{hostViewer: math.MaxInt, callerViewer: 16, logViewer: 64}[a]
}

// A Naming is what the name of a subject was made from.
type Naming struct{ Data, Control Label }

func (g *Gate) hides(a viewer, n Naming) bool {
	switch {
	case a == hostViewer:
		return false
	case a == logViewer && n.Data != 0:
		return true
	}
	return g.Barred(n.Data) || n.Control != 0 && g.barred(exposure{n.Control, ifc.ViaControl}) != 0
}

// noteName remembers that an origin's name may itself be a secret, because the
// script computed it from one or first chose it under one's control.
func (g *Gate) noteName(p ifc.Provenance, data Label) {
	if p.Sensitivity == ifc.None && p.Kind != ifc.Program || data|g.control == 0 {
		return
	}
	m := g.memory()
	n, seen := m.NamedBy[p.Subject()]
	n.Data = g.labels.Join(n.Data, data)
	if !seen && !g.labels.knows(p) {
		n.Control = g.barred(exposure{g.unseen(g.control), ifc.ViaControl})
	}
	if n != (Naming{}) {
		put(&m.NamedBy, ifc.Subject{Kind: p.Kind, Name: strings.Clone(p.Origin)}, n)
		if !seen {
			g.labels.table().bytes += entryBytes + len(p.Origin)
		}
	}
}

func (g *Gate) provenanceFor(a viewer, p ifc.Provenance) ifc.Provenance {
	if g.hides(a, g.memory().NamedBy[p.Subject()]) {
		p.Origin, p.Record, p.Readers = ifc.Withheld, "", ""
	}
	if a == logViewer { // they are taken from a tool's result
		p.Record, p.Readers = "", ""
	}
	p.Readers = diag.Clip(p.Readers)
	p.Origin = strings.Clone(diag.Clip(p.Origin))
	return p
}

func (g *Gate) subjectFor(a viewer, e *Effect) ifc.Subject {
	switch {
	case a == hostViewer || e.Subject.Kind == 0 || e.Subject.Kind == ifc.Output:
		return e.Subject
	case g.hides(a, Naming{e.SubjectLabel, g.unseen(g.control)}):
		return ifc.Subject{Kind: e.Subject.Kind, Name: ifc.Withheld}
	}
	return ifc.Subject{Kind: e.Subject.Kind, Name: strings.Clone(diag.Clip(e.Subject.Name))}
}

// matchesFor lists each origin once for each way it reaches the call, at its worst.
func (g *Gate) matchesFor(a viewer, j *judgement) (matches []ifc.Match, more int) {
	type way struct {
		origin ifc.Provenance
		via    ifc.Via
		tag    risk.Tag
	}
	matches = make([]ifc.Match, 0, min(len(j.pairs), a.maxMatches()))
	more = g.labels.Len(j.reaching[ifc.ViaData]) + g.labels.Len(j.reaching[ifc.ViaControl])
	seen := map[way]bool{}
	for i := range j.pairs {
		p := &j.pairs[i]
		untagged := way{origin: p.Provenance, via: p.via}
		if p.via == ifc.ViaSubject && !seen[untagged] {
			more++
		}
		w := untagged
		if a == logViewer { // a policy drafted from the log needs a rule for each tag
			w.tag = p.tag
		}
		if !seen[w] && len(matches) < a.maxMatches() {
			matches = append(matches, g.matchFor(a, j, p))
			if !seen[untagged] {
				more--
			}
		}
		seen[w], seen[untagged] = true, true
	}
	if len(j.pairs) == 0 { // it was refused before the flow rules
		more = 0
	}
	return matches, more
}

func (g *Gate) matchFor(a viewer, j *judgement, p *pair) ifc.Match {
	m := ifc.Match{
		Provenance: g.provenanceFor(a, p.Provenance), Via: p.via, Tag: p.tag, Argument: diag.Clip(p.argument),
		Action: ifc.Action(p.Action), Released: p.Release, Entered: p.Site,
	}
	if p.By != rules.ByNoFlow {
		m.Rule = p.Name()
	}
	switch p.via {
	case ifc.ViaControl:
		m.Raised = g.raisedAt(p.Provenance)
	case ifc.ViaSubject:
		m.Origin = g.subjectFor(a, &j.call.Effects[p.effect]).Name
	}
	return m
}

func (j *judgement) tags() []risk.Tag {
	tags := []risk.Tag{}
	for _, e := range j.call.Effects {
		for _, tag := range e.Tags {
			if !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

func (g *Gate) recordFor(a viewer, j *judgement) ifc.Record {
	c := j.call
	r := ifc.Record{
		Call: c.Name, File: c.Site.File, Line: c.Site.Line, Column: c.Site.Column, Tags: j.tags(),
		Subject: g.subjectFor(a, &c.Effects[j.effect]).Name,
		Action:  ifc.Action(j.Action), Outcome: ifc.Rejected, Rule: j.Name(),
		AnsweredBy: diag.Clip(j.answeredBy), Remembered: j.remembered, Fork: g.forkFor(a, j),
	}
	if j.allowed {
		r.Outcome = ifc.Allowed
	} else if j.pending {
		r.Outcome = ifc.Pending
	}
	r.Matches, r.MoreMatches = g.matchesFor(a, j)
	r.Withheld = r.Subject == ifc.Withheld
	return r
}

func (g *Gate) loggedEffects(j *judgement) []ifc.LoggedEffect {
	var logged []ifc.LoggedEffect
	for i := range j.call.Effects {
		e := &j.call.Effects[i]
		for _, tag := range e.Tags {
			next := ifc.LoggedEffect{Tag: tag, Subject: g.subjectFor(logViewer, e)}
			if kind := rules.GrantFor(tag, rules.Kind(e.Subject.Kind)); kind != rules.GrantKinds && !e.Simulated && j.By != rules.ByLongName {
				next.Grant, _ = g.rules.Grants.Find(kind, targetOf(e.Subject))
			}
			if len(logged) >= maxLoggedSubjects && next.Subject.Kind != 0 {
				next.Subject.Name = ifc.Withheld
			}
			if !slices.Contains(logged, next) {
				logged = append(logged, next)
			}
		}
	}
	return logged
}
