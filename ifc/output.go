package ifc

import (
	"context"

	"github.com/adjutant/adjutant/risk"
)

// An outputKey is all that a decision about output depends on.
type outputKey struct {
	call, argument string
	subject        Subject
	data, control  Label
}

// An exposure is a label on its way to the output.
type exposure struct {
	label Label
	via   Via
}

var (
	outputTags = []risk.Tag{risk.WritesOutput}
	stdout     = Subject{Output, "stdout"}
)

// CheckOutput is Check for a call that only sends data labelled l to the
// script's caller. It is cheap enough for every line printed: unlabelled output
// is always allowed, and output repeated under the same labels is one decision.
func (g *Gate) CheckOutput(ctx context.Context, call string, at Site, l Label) error {
	if err := g.live(); err != nil || l|g.control == 0 {
		return err
	}
	if _, ok := g.memory().outputs[outputKey{call: call, subject: stdout, data: l, control: g.control}]; ok {
		return nil
	}
	_, err := g.Check(ctx, Call{
		Name: call, Profile: risk.Profile{Tags: outputTags}, Site: at,
		Effects: []Effect{{Tags: outputTags, Subject: stdout, Data: []Argument{{Label: l}}}},
	})
	return err
}

// outputKey reports whether c is plain output, whose decision can be reused.
func (g *Gate) outputKey(c *Call) (outputKey, bool) {
	e := &c.Effects[0]
	if len(c.Effects) > 1 || !isOutput(e) {
		return outputKey{}, false
	}
	key := outputKey{call: c.Name, subject: e.Subject, data: e.SubjectLabel, control: g.control}
	for _, arg := range e.Data {
		if arg.Label == 0 {
			continue
		}
		if key.data != 0 && arg.Name != key.argument {
			return outputKey{}, false
		}
		key.argument, key.data = arg.Name, g.labels.Join(key.data, arg.Label)
	}
	return key, true
}

func (g *Gate) checkOutput(ctx context.Context, c *Call, key outputKey) (Verdict, error) {
	if key.data|key.control == 0 {
		return Verdict{}, nil
	}
	m := g.memory()
	if result, ok := m.outputs[key]; ok {
		return Verdict{Result: result}, nil
	}
	verdict, err := g.check(ctx, c)
	if err == nil {
		put(&m.outputs, key, verdict.Result)
	}
	return verdict, err
}

// noteShown remembers what an allowed call gave the caller.
func (g *Gate) noteShown(j *judgement) {
	m := g.memory()
	if !g.labels.Covers(m.shown, j.result) {
		m.shown, m.shownAt = g.labels.Join(m.shown, j.result), j.call.Site
	}
	for i := range j.pairs {
		if p := &j.pairs[i]; p.action == Ask && p.tag == risk.WritesOutput && p.via != ViaSubject {
			m.approved[p.via] = g.labels.Join(m.approved[p.via], p.leaf)
			m.barred = nil
		}
	}
}

// Released gives the label that the next evaluation's control label starts as.
func (g *Gate) Released() Label { return g.labels.Join(g.control, g.memory().shown) }

// Barred reports whether data labelled l must be kept from the output: the
// flow rules reject it there, or ask and nobody has agreed in this evaluation.
func (g *Gate) Barred(l Label) bool { return l != 0 && g.barred(exposure{l, ViaData}) }

// ControlBarred is Barred for the control label. While it holds, whatever
// shows which way the script went, such as an error's position, is withheld.
func (g *Gate) ControlBarred() bool {
	return g.control != 0 && g.barred(exposure{g.control, ViaControl})
}

func (g *Gate) barred(e exposure) bool {
	m := g.memory()
	barred, ok := m.barred[e]
	if ok {
		return barred
	}
	subject := targetOf(stdout)
	rules := g.policy.ruleSet().flowsFor(nil, "", risk.WritesOutput, subject)
	g.labels.each(e.label, func(p Provenance, _ Site, leaf Label) {
		if r := firstFlow(rules, p, e.via, "", subject); r != nil && r.action != Allow {
			barred = barred || r.action == Reject || !g.labels.Covers(m.approved[e.via], leaf)
		}
	})
	put(&m.barred, e, barred)
	return barred
}
