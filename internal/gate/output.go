package gate

import (
	"context"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/risk"
)

// An outputKey is all that a decision about output depends on.
type outputKey struct {
	call, argument string
	subject        ifc.Subject
	data, control  Label
}

// An exposure is a label on its way to the output.
type exposure struct {
	label Label
	via   ifc.Via
}

var (
	outputTags = []risk.Tag{risk.WritesOutput}
	stdout     = ifc.Subject{Kind: ifc.Output, Name: "stdout"}
	anyOutput  = rules.Effect{
		Profile: &risk.Profile{Tags: outputTags}, Tags: outputTags, Subject: stdout.Name, Target: targetOf(stdout),
		Args: func() map[string]any { return map[string]any{} },
	}
)

// CheckOutput is Check for a call that only sends data labelled l to the
// script's caller. It is cheap enough for every line printed: unlabelled output
// is always allowed, and output repeated under the same labels is one decision. While
// the result is held, output is judged only with it, by [Gate.Release].
func (g *Gate) CheckOutput(ctx context.Context, call string, at ifc.Site, l Label) error {
	if err := g.live(); err != nil || l|g.control == 0 {
		return err
	}
	if m := g.memory(); m.holding {
		m.held = g.labels.Join(m.held, l)
		return nil
	}
	if _, ok := g.memory().outputs[outputKey{call: call, subject: stdout, data: l, control: g.control}]; ok {
		return nil
	}
	_, err := g.Check(ctx, outputCall(call, at, l))
	return err
}

func outputCall(name string, at ifc.Site, l Label) Call {
	return Call{
		Name: name, Profile: risk.Profile{Tags: outputTags}, Site: at,
		Effects: []Effect{{Tags: outputTags, Subject: stdout, Data: []Argument{{Label: l}}}},
	}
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

func (g *Gate) checkOutput(ctx context.Context, c Call, key outputKey) (Verdict, error) {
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
	m.shownNow = g.labels.Join(m.shownNow, g.labels.Join(j.result, g.control))
	if !g.labels.Covers(m.Shown, j.result) {
		m.Shown, m.ShownAt = g.labels.Join(m.Shown, j.result), j.call.Site
	}
	// Where nothing is sealed, an approval lifts the bar for the rest of the evaluation.
	for _, asked := range j.asked {
		if asked.tag == risk.WritesOutput && asked.via != ifc.ViaSubject && !g.seals() {
			m.approved[asked.via] = g.labels.Join(m.approved[asked.via], g.labels.Join(asked.elevated, asked.high))
			m.barred = nil
		}
	}
}

// Released returns the label that the next evaluation's control label starts as.
func (g *Gate) Released() Label { return g.labels.Join(g.control, g.memory().Shown) }

// Barred reports whether data labelled l must be kept from the output: the
// flow rules reject it there, or ask and nobody has agreed.
func (g *Gate) Barred(l Label) bool { return g.barred(exposure{l, ifc.ViaData}) != 0 }

// ControlBarred reports whether which way the script went must be kept from the output.
func (g *Gate) ControlBarred() bool {
	return g.mem != nil && g.mem.Opened != 0 || g.barred(exposure{g.unseen(g.control), ifc.ViaControl}) != 0
}

// unseen returns control less the secrets that a person has released, unless scripts can
// still look inside them. The author has seen all that those decided.
func (g *Gate) unseen(control Label) Label {
	if g.mem == nil || g.mem.Released == 0 {
		return control
	}
	return g.labels.Without(control, g.labels.Without(g.mem.Released, g.mem.Opened))
}

// barred returns the origins of an exposure that must be kept from the output.
func (g *Gate) barred(e exposure) Label {
	if e.label == 0 {
		return 0
	}
	m := g.memory()
	barred, ok := m.barred[e]
	if !ok {
		var flows rules.Flows
		flows.Select(g.rules, &anyOutput, risk.WritesOutput)
		s := g.sort(&flows, e.label, rules.Via(e.via), "")
		barred = g.labels.Join(g.part(&s, rules.Reject), g.labels.Without(g.part(&s, rules.Ask), m.approved[e.via]))
		put(&m.barred, e, barred)
	}
	return barred
}
