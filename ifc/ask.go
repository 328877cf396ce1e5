package ifc

import (
	"context"
	"slices"
	"strings"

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
	// Fork is set if the call has a guard. The request is about the selected future.
	Fork *Fork `json:"fork,omitempty"`
	// Confidential says that the request shows something barred from the
	// output, so it is for a person and not for the script's author.
	Confidential bool `json:"confidential,omitempty"`
	// Args gives the call's arguments, labelled data included. It may be nil,
	// and may be called only until the DecideFunc returns or its context ends.
	Args func() map[string]any `json:"-"`
}

// Answer says whether a call may go ahead, and for how long that holds.
type Answer uint8

// The answers. One that is remembered covers the same call, subject and origins.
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
	// every Elevated origin, and never a High one.
	WholeTool bool
	Folder    string
	// By names who answered, for the report and the audit log.
	By string
}

// DecideFunc answers an ask. It may run on another goroutine than the script.
// A panic denies the call. When ctx ends, the gate stops waiting for it.
type DecideFunc func(ctx context.Context, request Request) Decision

// An approval is one thing that an answer covers.
type approval struct {
	call    string
	tag     risk.Tag
	subject target
	rule    *rule // the action rule that asked; nil for a flow
	origin  Provenance
	via     Via
	scope   scope
}

type scope uint8

const (
	oneSubject scope = iota
	oneFolder
	anySubject
)

// widened gives the approval that covers a in a wider scope, if one can.
func (a approval) widened(s scope, folder string) (approval, bool) {
	wide := approval{call: a.call, tag: a.tag, rule: a.rule, scope: s}
	if s == oneFolder {
		wide.subject = target{kind: File, name: folder}
	}
	return wide, a.origin.Sensitivity != High && (s == anySubject || a.subject.kind == File && within(a.subject.name, folder))
}

// A need is an approval that one of a call's effects must have.
type need struct {
	approval
	effect int
}

func (j *judgement) needs() []need {
	var needs []need
	add := func(r *ruling, a approval) {
		a.call, a.tag, a.subject = j.call.Name, r.tag, targetOf(j.call.Effects[r.effect].Subject)
		if r.tag == risk.WritesOutput {
			a.call, a.subject = "", target{} // puts and print show the same reader the same thing
		}
		needs = append(needs, need{a, r.effect})
	}
	for i := range j.asks {
		add(&j.asks[i], approval{rule: j.asks[i].rule})
	}
	for i := range j.pairs {
		if p := &j.pairs[i]; p.action == Ask {
			a := approval{origin: p.provenance}
			if p.provenance.Sensitivity == High {
				a.via = p.via // letting a secret steer a call is not letting it be sent
			}
			add(&p.ruling, a)
		}
	}
	return needs
}

// recall finds who gave an answer that covers a.
func (m *gateMemory) recall(a approval) (by string, ok bool) {
	found := func(a approval, possible bool) bool {
		if by, ok = m.approvals[a]; !ok {
			by, ok = m.runApprovals[a]
		}
		return ok && possible
	}
	if found(a, a.origin != topProvenance) || found(a.widened(anySubject, "")) {
		return by, true
	}
	for folder := range lineage(a.subject.name) {
		if found(a.widened(oneFolder, folder)) {
			return by, true
		}
	}
	return "", false
}

func (m *gateMemory) remember(needs []need, d Decision) {
	store := &m.runApprovals
	if d.Answer == ForInterpreter {
		store = &m.approvals
	}
	folder := ""
	if d.Folder != "" {
		folder = pathKey(d.Folder)
	}
	for _, n := range needs {
		a := n.approval
		if wide, ok := a.widened(anySubject, ""); ok && d.WholeTool {
			a = wide
		} else if wide, ok := a.widened(oneFolder, folder); ok && folder != "" {
			a = wide
		}
		a.subject.name, a.origin.Origin = strings.Clone(a.subject.name), strings.Clone(a.origin.Origin)
		put(store, a, d.By)
	}
}

// ask settles a judgement whose action is Ask. Its error is fatal to the run.
func (g *Gate) ask(ctx context.Context, j *judgement) error {
	m := g.memory()
	open := slices.DeleteFunc(j.needs(), func(n need) bool {
		by, ok := m.recall(n.approval)
		if ok {
			j.answeredBy = by
		}
		return ok
	})
	if len(open) == 0 {
		j.allowed, j.remembered = true, true
		return nil
	}
	d := g.await(ctx, g.request(j, open))
	j.answeredBy = d.By
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// The run may have been revoked while the person was thinking.
	if err := g.live(); err != nil {
		return err
	}
	switch d.Answer {
	case ForEvaluation, ForInterpreter:
		m.remember(open, d)
		j.allowed = true
	case Later:
		j.pending = true
		return ErrPaused
	case Once:
		j.allowed = true
	}
	return nil
}

func (g *Gate) request(j *judgement, open []need) Request {
	c := j.call
	r := Request{
		Call: c.Name, Profile: c.Profile, Site: c.Site, Subject: c.Effects[j.effect].Subject,
		Rule: j.ruleName(), Args: c.Args, Fork: g.forkFor(hostAudience, j), Confidential: g.ControlBarred(),
	}
	r.Matches, _ = g.matchesFor(hostAudience, j)
	for _, m := range r.Matches {
		r.Confidential = r.Confidential || g.hides(callerAudience, g.mem.namedBy[m.subject()])
	}
	listed := map[Subject]bool{{}: true}
	for _, n := range open {
		e := &c.Effects[n.effect]
		if r.Confidential = r.Confidential || g.Barred(e.SubjectLabel); !listed[e.Subject] {
			listed[e.Subject] = true
			r.Subjects = append(r.Subjects, e.Subject)
		}
	}
	return r
}

// await calls the host on a goroutine of its own, so that neither a callback
// that ignores its context nor one that panics can take the run with it.
func (g *Gate) await(ctx context.Context, r Request) Decision {
	if g.decide == nil {
		return Decision{}
	}
	if waiting := g.run.Waiting; waiting != nil {
		waiting(true)
		defer waiting(false)
	}
	answered := make(chan Decision, 1)
	go func() {
		d := Decision{By: "(the decision callback panicked)"}
		defer func() {
			_ = recover() // its value may hold labelled data
			answered <- d
		}()
		d = g.decide(ctx, r)
	}()
	select {
	case d := <-answered:
		return d
	case <-ctx.Done():
		return Decision{}
	}
}
