package gate

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/risk"
)

// A Question is one thing that a remembered answer is about.
type Question struct {
	Call    string
	Tag     risk.Tag
	Subject rules.Target
	// Rule names the action rule or guard that asked, and is empty for the flow rules.
	Rule string
	// Destination is the address that the call reaches. If its audience is unknown, or it
	// cannot be undone, one question has a digest of the arguments instead.
	Destination string
	Scope       Scope
}

// Scope says which subjects a Question is about.
type Scope uint8

// The scopes.
const (
	OneSubject Scope = iota
	OneFolder
	AnySubject
)

// Coverage is the origins that answers to one Question have covered.
type Coverage struct {
	Elevated Label
	// High is indexed by route: letting a secret steer a call is not letting it be sent.
	High [3]Label
	By   string
}

// A need is an answer that one of a call's effects must have.
type need struct {
	Question
	askedFlow
	// once says that no remembered answer will do.
	once bool
}

func (g *Gate) needs(j *judgement) []need {
	var needs []need
	add := func(asked askedFlow, rule string) {
		e := &j.effects[asked.effect]
		n := need{Question{Call: j.call.Name, Tag: asked.tag, Subject: e.Target, Rule: rule}, asked, j.call.held != nil || asked.high == topLabel}
		if asked.tag == risk.WritesOutput {
			n.Call, n.Subject = "", rules.Target{} // puts and print show the same reader the same thing
		}
		for _, n.Destination = range g.destinationsOf(j, e.Audience) {
			needs = append(needs, n)
		}
	}
	for _, r := range j.asks {
		asked := askedFlow{effect: r.effect, tag: r.tag}
		if j.call.Effects[r.effect].Hearers != nil { // what steers it may be all that tells two calls apart
			asked.elevated = g.labels.Join(j.data(), g.control)
		}
		add(asked, r.Name())
	}
	for _, asked := range j.asked {
		add(asked, "")
	}
	return needs
}

// destinationsOf returns what an answer about an effect is bound to, and "" for nothing.
func (g *Gate) destinationsOf(j *judgement, a rules.Audience) (addresses []string) {
	for _, d := range a.Destinations {
		addresses = append(addresses, d.Address)
	}
	// Having been paid once, or let into one place, does not entitle anyone to more.
	if a.Reach == rules.Unknown || len(addresses) > 0 && j.call.Profile.Has(risk.ModifiesData) && j.call.Profile.Reversible == risk.No {
		var args map[string]any
		if j.call.Args != nil {
			args = j.call.Args()
		}
		addresses = append(addresses, fmt.Sprintf("? %x", sha256.Sum256(fmt.Appendf(nil, "%#v", args))))
	}
	if len(addresses) == 0 {
		return []string{""}
	}
	return addresses
}

// widened returns the question that covers n's in a wider scope, if one can. None reaches
// another destination or host, or covers a secret.
func (g *Gate) widened(n need, s Scope, folder string) (Question, bool) {
	wide := Question{Call: n.Call, Tag: n.Tag, Rule: n.Rule, Scope: s}
	if s == OneFolder {
		wide.Subject = rules.Target{Kind: rules.File, Name: folder}
	} else if n.Subject.Kind == rules.Host && !g.rules.FirstRelease {
		wide.Subject = n.Subject
	}
	return wide, n.Destination == "" && (s == AnySubject || n.Subject.Kind == rules.File && subject.Within(n.Subject.Name, folder))
}

// recall finds who gave the answers that cover n.
func (g *Gate) recall(n need) (by string, ok bool) {
	m := g.memory()
	if n.once {
		return "", false
	}
	answered, elevated, high := false, n.elevated, n.high
	try := func(q Question, possible bool) {
		for _, c := range []*Coverage{m.Answers[q], m.answers[q]} {
			switch {
			case c == nil || !possible:
				continue
			case q.Scope != OneSubject:
				elevated = 0
			default:
				elevated, high = g.labels.Without(elevated, c.Elevated), g.labels.Without(high, c.High[n.via])
			}
			answered, by = true, c.By
		}
	}
	try(n.Question, true)
	try(g.widened(n, AnySubject, ""))
	for folder := range subject.Lineage(n.Subject.Name) {
		try(g.widened(n, OneFolder, folder))
	}
	return by, answered && elevated|high == 0
}

func (g *Gate) remember(needs []need, d ifc.Decision) {
	store := &g.mem.answers
	if d.Answer == ifc.ForInterpreter {
		store = &g.mem.Answers
	}
	cover := func(q Question) *Coverage {
		if (*store)[q] == nil {
			q.Subject.Name, q.Destination = strings.Clone(q.Subject.Name), strings.Clone(q.Destination)
			put(store, q, new(Coverage))
		}
		(*store)[q].By = d.By
		return (*store)[q]
	}
	for _, n := range needs {
		if n.once {
			continue
		}
		c := cover(n.Question)
		c.Elevated, c.High[n.via] = g.labels.Join(c.Elevated, n.elevated), g.labels.Join(c.High[n.via], n.high)
		if n.high != 0 && n.elevated == 0 {
			continue
		}
		if wide, ok := g.widened(n, AnySubject, ""); ok && d.WholeTool {
			cover(wide)
		} else if wide, ok := g.widened(n, OneFolder, subject.Key(d.Folder)); ok && d.Folder != "" {
			cover(wide)
		}
	}
}
