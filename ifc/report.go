package ifc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/risk"
)

// An audience is who reads a decision, which settles what it may hold.
type audience uint8

const (
	hostAudience   audience = iota // sees everything
	callerAudience                 // sees what may reach the output
	logAudience                    // sees no labelled data
)

// maxLoggedSubjects bounds an entry for a call on a whole tree of files. Past
// it, the log keeps one effect for each further tag and grant.
const maxLoggedSubjects = 64

// maxMatches keeps a run that reads n origins from leaving n² matches behind.
func (a audience) maxMatches() int {
	return [...]int{hostAudience: math.MaxInt, callerAudience: 16, logAudience: 64}[a]
}

// A naming is what the name of a subject was made from.
type naming struct{ data, control Label }

func (g *Gate) hides(a audience, n naming) bool {
	switch {
	case a == hostAudience:
		return false
	case a == logAudience && n.data != 0:
		return true
	}
	return g.Barred(n.data) || n.control != 0 && g.barred(exposure{n.control, ViaControl})
}

// noteName remembers that an origin's name may itself be a secret, because the
// script computed it from one or first chose it under one's control.
func (g *Gate) noteName(p Provenance, data Label) {
	if p.Sensitivity == None && p.Kind != Program || data|g.control == 0 {
		return
	}
	m := g.memory()
	n, seen := m.namedBy[p.subject()]
	if n.data = g.labels.Join(n.data, data); !seen && !g.labels.knows(p) {
		n.control = g.control
	}
	if n != (naming{}) {
		put(&m.namedBy, Subject{p.Kind, strings.Clone(p.Origin)}, n)
		if !seen {
			g.labels.table().bytes += entryBytes + len(p.Origin)
		}
	}
}

func (g *Gate) provenanceFor(a audience, p Provenance) Provenance {
	if g.hides(a, g.memory().namedBy[p.subject()]) {
		p.Origin = Withheld
	}
	p.Origin = strings.Clone(clip(p.Origin))
	return p
}

func (g *Gate) subjectFor(a audience, e *Effect) Subject {
	switch {
	case a == hostAudience || e.Subject.Kind == 0 || e.Subject.Kind == Output:
		return e.Subject
	case g.hides(a, naming{e.SubjectLabel, g.control}):
		return Subject{e.Subject.Kind, Withheld}
	}
	return Subject{e.Subject.Kind, strings.Clone(clip(e.Subject.Name))}
}

// matchesFor lists each origin once for each way it reaches the call, at its worst.
func (g *Gate) matchesFor(a audience, j *judgement) (matches []Match, more int) {
	type route struct {
		Provenance
		via Via
		tag risk.Tag
	}
	matches = make([]Match, 0, min(len(j.pairs), a.maxMatches()))
	seen := map[route]bool{}
	for i := range j.pairs {
		p := &j.pairs[i]
		r := route{Provenance: p.provenance, via: p.via}
		if a == logAudience { // a policy drafted from the log needs a rule for each tag
			r.tag = p.tag
		}
		switch {
		case seen[r]:
		case len(matches) == a.maxMatches():
			more++
		default:
			seen[r] = true
			matches = append(matches, g.matchFor(a, j, p))
		}
	}
	return matches, more
}

func (g *Gate) matchFor(a audience, j *judgement, p *pair) Match {
	m := Match{
		Provenance: g.provenanceFor(a, p.provenance), Via: p.via, Tag: p.tag, Argument: clip(p.argument),
		Action: p.action, Released: p.released, Entered: p.entered,
	}
	if p.rule != nil {
		m.Rule = p.rule.name
	}
	switch p.via {
	case ViaControl:
		m.Raised = g.raisedAt(p.provenance)
	case ViaSubject:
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

func (g *Gate) recordFor(a audience, j *judgement) Record {
	c := j.call
	r := Record{
		Call: c.Name, File: c.Site.File, Line: c.Site.Line, Column: c.Site.Column, Tags: j.tags(),
		Subject: g.subjectFor(a, &c.Effects[j.effect]).Name,
		Action:  j.action, Outcome: Rejected, Rule: j.ruleName(),
		AnsweredBy: clip(j.answeredBy), Remembered: j.remembered, Fork: g.forkFor(a, j),
	}
	if j.allowed {
		r.Outcome = Allowed
	} else if j.pending {
		r.Outcome = Pending
	}
	r.Matches, r.MoreMatches = g.matchesFor(a, j)
	r.Withheld = r.Subject == Withheld
	return r
}

// report adds a decision to those that End gives. While control is barred from
// the output, the sequence of calls could spell out a secret, so it keeps only
// the first ask, the first refusal, and one record to stand for all the rest.
func (g *Gate) report(j *judgement) {
	if !g.ControlBarred() {
		g.records = append(g.records, g.recordFor(callerAudience, j))
		return
	}
	m := g.memory()
	r := Record{Call: Withheld, Tags: []risk.Tag{}, Outcome: Allowed, Matches: []Match{}}
	switch {
	case !j.allowed && !m.keptRejected:
		m.keptRejected, r = true, g.recordFor(callerAudience, j)
	case j.allowed && j.action == Ask && !m.keptAsked:
		m.keptAsked, r = true, g.recordFor(callerAudience, j)
	case j.allowed && !m.keptAllowed:
		m.keptAllowed = true
	default:
		return
	}
	r.File, r.Line, r.Column, r.MoreMatches, r.Fork, r.Withheld = "", 0, 0, 0, nil, true
	// Only the worst match stays, and without positions that the secret may have chosen.
	if r.Matches = r.Matches[:min(len(r.Matches), 1)]; len(r.Matches) == 1 {
		r.Matches[0].Entered, r.Matches[0].Raised, r.Matches[0].Argument = Site{}, Site{}, ""
	}
	g.records = append(g.records, r)
}

func (g *Gate) loggedEffects(j *judgement) []LoggedEffect {
	var logged []LoggedEffect
	for i := range j.call.Effects {
		e := &j.call.Effects[i]
		for _, tag := range e.Tags {
			next := LoggedEffect{Tag: tag, Subject: g.subjectFor(logAudience, e)}
			if kind := grantFor(tag, e.Subject.Kind); kind != grantKinds && !e.Simulated && j.by != byLongName {
				next.Grant, _ = g.policy.grants.find(kind, targetOf(e.Subject))
			}
			if len(logged) >= maxLoggedSubjects && next.Subject.Kind != 0 {
				next.Subject.Name = Withheld
			}
			if !slices.Contains(logged, next) {
				logged = append(logged, next)
			}
		}
	}
	return logged
}

func (g *Gate) refusal(j *judgement) *Refusal {
	r := &Refusal{Grant: j.by == byGrants || j.by == byProtection, Label: g.control, Message: g.message(j)}
	for i := range j.call.Effects {
		r.Label = g.labels.Join(r.Label, j.call.Effects[i].SubjectLabel)
	}
	switch {
	case j.sawArgs:
		r.Label = g.labels.Join(r.Label, j.data)
	case j.byFlow():
		// That an origin is present says nothing of its value, but the other
		// origins may have chosen whether it is.
		r.Label = g.labels.Join(r.Label, g.labels.without(j.data, j.pairs[0].leaf))
	}
	return r
}

// message words a refusal for the script's author.
func (g *Gate) message(j *judgement) string {
	subject := g.subjectFor(callerAudience, &j.call.Effects[j.effect])
	call := j.call.Name
	if subject.Kind != 0 && subject.Kind != Output && subject.Name != call {
		call += " on " + quote(subject.Name)
	}
	rule := j.ruleName()
	if j.rule != nil {
		rule = "the rule " + rule
	}
	switch {
	case j.fork != nil && j.fork.message(call) != "":
		return j.fork.message(call)
	case j.by == byAssessment:
		return call + " was refused because the script's assessment did not list it: call it by its name, with a plainer subject"
	case j.by == byLongName:
		return fmt.Sprintf("%s was refused: the name of its subject is longer than %d bytes", j.call.Name, maxSubjectBytes)
	case j.by == byRejectAll:
		return call + " was rejected: the reject-all policy permits no risky call"
	case j.by == byProtection:
		return call + " was denied: it would touch the policy, the audit log or its key, which no grant permits"
	case j.by == byGrants && j.call.Effects[j.effect].Ungranted != "":
		return call + " is not granted: " + j.call.Effects[j.effect].Ungranted
	case j.by == byGrants && subject.Name == Withheld:
		return fmt.Sprintf("%s is not granted: it needs %s for that subject", call, GrantFlag(j.tag, subject.Kind))
	case j.by == byGrants:
		return fmt.Sprintf("%s is not granted: run with %s %s", call, GrantFlag(j.tag, subject.Kind), quote(subject.Name))
	case j.by == byNoAction:
		return fmt.Sprintf("%s was rejected: no entry of action_rules matches it under %s, and one must allow it", call, j.tag)
	case j.failed != nil:
		return fmt.Sprintf("%s was rejected: the condition of %s could not be evaluated for these arguments", call, rule)
	case j.by == byNoFlow:
		return fmt.Sprintf("%s was rejected: %s, and no entry of risk_flow_rules allows that under %s", call, g.reach(j), j.tag)
	}
	text := fmt.Sprintf("%s was rejected by %s", call, rule)
	if j.action == Ask {
		text = fmt.Sprintf("%s needs approval under %s, and did not get it", call, rule)
	}
	if j.byFlow() {
		text += ": " + g.reach(j)
	}
	return text
}

// reach says how the worst origin reaches the call.
func (g *Gate) reach(j *judgement) string {
	m := g.matchFor(callerAudience, j, &j.pairs[0])
	if m.Via == ViaSubject {
		return fmt.Sprintf("it acts on a %s whose sensitivity is %s", m.Kind, m.Sensitivity)
	}
	text := fmt.Sprintf("%s data from %s %s", m.Sensitivity, m.Kind, quote(m.Origin))
	positions := !g.ControlBarred()
	if positions && m.Entered.Line > 0 {
		text += fmt.Sprintf(" (read at %s)", m.Entered)
	}
	switch {
	case m.Via == ViaData:
		return "it would be given " + text
	case positions && m.Raised.Line > 0:
		return fmt.Sprintf("%s decided at %s whether it is reached", text, m.Raised)
	}
	return text + " decided whether it is reached"
}

// quote makes a name safe to print, and to paste into a shell as one word.
func quote(name string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-:@+,=", r)
	}
	switch {
	case name == Withheld || name == topProvenance.Origin || name != "" && strings.TrimFunc(name, plain) == "":
		return name
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }):
		name = strconv.Quote(name)
		name = name[1 : len(name)-1]
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
