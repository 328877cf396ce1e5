package gate

import (
	"cmp"
	"slices"
	"sync"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/risk"
)

// maxSubjectBytes is twice the longest path on Linux. Work on a path grows with
// its length times its depth, and a script chooses both.
const maxSubjectBytes = 8 << 10

// A judgement lists this many of the origins that reach an effect in each way, so that a
// run which reads n origins does not leave n² matches behind. Those that only steered
// an allowed call say the least.
const (
	maxPairs        = 64
	maxAllowedPairs = 4
)

// byDoubt is what Record.Rule says of an effect that asks because of its Doubt.
const byDoubt = "doubt"

// A judgement is what the policy says of one call, and then what came of it.
type judgement struct {
	call    *Call
	effects []rules.Effect // the call's, as the rules see them
	output  bool           // some effect reaches the script's caller
	ruling                 // the worst one
	pairs   []pair         // some of them, worst first
	listed  map[listing]bool
	asks    []ruling // of the action rules
	asked   []askedFlow
	// reaching is all that reaches the call as data and as control.
	reaching       [2]Label
	released, kept Label
	result         Label
	// sawArgs says that a condition was evaluated, so the ruling may depend on any argument's value.
	sawArgs bool
	args    func() map[string]any
	fork    *forking

	allowed    bool
	pending    bool
	answeredBy string
	remembered bool
}

// A ruling is one verdict on one tag of one effect.
type ruling struct {
	rules.Ruling
	tag    risk.Tag
	effect int
}

// A pair is the ruling on one provenance that reaches one effect.
type pair struct {
	ruling
	Entry
	via      ifc.Via
	argument string
}

// A listing is a label whose pairs are listed already.
type listing struct {
	route
	label Label
}

// An askedFlow is the origins that the flow rules ask about under one tag of one effect.
type askedFlow struct {
	effect         int
	tag            risk.Tag
	via            ifc.Via
	elevated, high Label
}

// consider keeps the first of the worst rulings.
func (j *judgement) consider(r ruling) {
	if r.Action > j.Action || j.Name() == "" && r.Action == j.Action {
		j.ruling = r
	}
}

func rejectedBy(by string) ruling { return ruling{Ruling: rules.Ruling{Action: rules.Reject, By: by}} }

// byFlow reports whether the worst pair is what decided the call.
func (j *judgement) byFlow() bool {
	return len(j.pairs) > 0 && j.pairs[0].Rule == j.Rule && j.pairs[0].By == j.By
}

func (j *judgement) data() Label { return j.reaching[ifc.ViaData] }

// judge applies, in order, the assessment, the grants, the action rules and
// the flow rules. It neither asks nor records. It overwrites j, reusing its memory.
func (g *Gate) judge(c *Call, j *judgement) error {
	*j = judgement{call: c, effects: slices.Grow(j.effects[:0], len(c.Effects))[:len(c.Effects)], pairs: j.pairs[:0]}
	risky, args := false, j.readArgs
	for i := range c.Effects {
		e := &c.Effects[i]
		if len(e.Subject.Name) > maxSubjectBytes {
			j.ruling, j.effect = rejectedBy(rules.ByLongName), i
			return nil
		}
		j.effects[i] = rules.Effect{
			Call: c.Name, Profile: &c.Profile, Tags: e.Tags, Subject: e.Subject.Name, Target: targetOf(e.Subject), Secure: e.Secure, Args: args,
		}
		j.effects[i].Audience = g.audienceOf(&j.effects[i], e.Hearers)
		j.output = j.output || slices.Contains(e.Tags, risk.WritesOutput)
		risky = risky || !isOutput(e) && !isOpening(e)
		j.reaching[ifc.ViaData] = g.labels.Join(j.data(), g.labels.Join(e.SubjectLabel, g.dataOf(e)))
	}
	switch {
	case !risky:
	case !g.assessed(c):
		j.consider(rejectedBy(rules.ByAssessment))
	case g.rules.RejectsAll():
		j.consider(rejectedBy(rules.ByRejectAll))
	default:
		g.judgeGrants(j)
	}
	if j.Action == rules.Reject {
		return nil
	}
	if risky {
		g.judgeActions(j)
	}
	for i := range c.Effects {
		if err := g.judgeFlows(j, i); err != nil {
			return err
		}
	}
	slices.SortStableFunc(j.pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.Action, a.Action), cmp.Compare(b.Provenance.Sensitivity, a.Provenance.Sensitivity), cmp.Compare(a.via, b.via))
	})
	if len(j.pairs) > 0 && j.WithFlow(j.pairs[0].Ruling) != j.Ruling {
		j.ruling = j.pairs[0].ruling
	}
	// An origin leaves the result only if every pair that it is in as data released it.
	j.result = g.labels.Without(j.data(), g.labels.Without(j.released, j.kept))
	return nil
}

func (g *Gate) dataOf(e *Effect) (data Label) {
	for _, arg := range e.Data {
		data = g.labels.Join(data, arg.Label)
	}
	return data
}

// assessed reports whether the assessment listed a call. A restricted call was
// listed as it was proposed.
func (g *Gate) assessed(c *Call) bool {
	return c.restricted || g.run.Assessed == nil || isOpening(&c.Effects[0]) || g.run.Assessed(c.Name, c.Site, c.Effects)
}

func (g *Gate) judgeGrants(j *judgement) {
	for i, e := range j.call.Effects {
		for _, tag := range e.Tags {
			r := ruling{tag: tag, effect: i}
			if !e.Simulated {
				r.Ruling = g.rules.Admit(tag, j.effects[i].Target)
			}
			switch {
			case r.By == rules.ByProtection:
				j.ruling = r
				return
			case e.Ungranted != "":
				r.Ruling = rejectedBy(rules.ByGrants).Ruling
			}
			if r.Action == rules.Reject {
				j.consider(r)
			}
		}
	}
}

func (g *Gate) judgeActions(j *judgement) {
	for i := range j.call.Effects {
		e := &j.call.Effects[i]
		consider := func(r ruling) {
			j.consider(r)
			if r.Action == rules.Ask {
				j.asks = append(j.asks, r)
			}
		}
		readers := func() []string { return g.commonReaders(g.labels.Join(g.dataOf(e), g.control)) }
		for _, tag := range e.Tags {
			if j.Action != rules.Reject {
				consider(ruling{g.rules.Action(&j.effects[i], tag, readers), tag, i})
			}
		}
		if e.Doubt != "" {
			consider(ruling{rules.Ruling{Action: rules.Ask, By: byDoubt}, e.Tags[0], i})
		}
	}
}

// readArgs is how a condition gets the arguments.
func (j *judgement) readArgs() map[string]any {
	if j.args == nil {
		j.sawArgs, j.args = true, func() map[string]any { return map[string]any{} }
		if j.call.Args != nil {
			j.args = sync.OnceValue(j.call.Args)
		}
	}
	return j.args()
}

// controlAt returns the part of the control label that one tag of an effect is judged by.
func (g *Gate) controlAt(tag risk.Tag) Label {
	switch tag {
	case risk.OpensSecret:
		return 0
	case risk.WritesOutput:
		return g.unseen(g.control)
	}
	return g.control
}

func (g *Gate) judgeFlows(j *judgement, index int) error {
	e := &j.call.Effects[index]
	own, marking, err := g.classify(e.Subject, j.effects[index].Target)
	if err != nil {
		return err
	}
	g.noteName(own, e.SubjectLabel)
	if e.Own && marking.ContentOnly() && !slices.ContainsFunc(g.aliases(j.effects[index].Target.Name), rules.IsReadByName) {
		own.Sensitivity = ifc.None
	}
	data := g.dataOf(e)
	if own.Sensitivity == ifc.None && data|e.SubjectLabel|g.control == 0 {
		return nil
	}
	flows := &g.memory().flows
	for _, tag := range e.Tags {
		flows.Select(g.rules, &j.effects[index], tag)
		at := ruling{tag: tag, effect: index}
		for _, arg := range e.Data {
			g.judgeLabel(j, at, arg.Label, ifc.ViaData, arg.Name)
		}
		g.judgeLabel(j, at, g.labels.Without(e.SubjectLabel, data), ifc.ViaData, "")
		g.judgeLabel(j, at, g.controlAt(tag), ifc.ViaControl, "")
		if own.Sensitivity == ifc.None {
			continue
		}
		flow := flowOf(own, rules.ViaSubject, "")
		flow.Readers = []string{rules.Everyone} // acting on something tells nobody what it holds
		at.Ruling = flows.Judge(flow)
		j.pairs = append(j.pairs, pair{ruling: at, Entry: Entry{Provenance: own}, via: ifc.ViaSubject})
		if at.Action == rules.Ask {
			asked := askedFlow{effect: index, tag: tag, via: ifc.ViaSubject, elevated: g.labels.Of(own, ifc.Site{})}
			if own.Sensitivity == ifc.High {
				asked.elevated, asked.high = 0, asked.elevated
			}
			j.asked = append(j.asked, asked)
		}
	}
	return nil
}

// judgeLabel applies the selected flow rules to one label that reaches an effect.
func (g *Gate) judgeLabel(j *judgement, at ruling, l Label, via ifc.Via, argument string) {
	if l == 0 {
		return
	}
	flows := &g.mem.flows
	s := g.sort(flows, l, rules.Via(via), argument)
	j.reaching[via] = g.labels.Join(j.reaching[via], l)
	if via == ifc.ViaData {
		j.released, j.kept = g.labels.Join(j.released, s.released), g.labels.Join(j.kept, g.labels.Without(l, s.released))
	}
	if asks := s.parts[rules.Ask]; asks != [2]Label{} {
		j.asked = append(j.asked, askedFlow{at.effect, at.tag, via, asks[0], asks[1]})
	}
	if key, reusable := flows.Key(); reusable && len(j.effects) > 1 {
		same := listing{route{string(key), rules.Via(via), argument}, l}
		if j.listed[same] {
			return
		}
		put(&j.listed, same, true)
	}
	room := maxPairs
	for _, action := range []rules.Action{rules.Reject, rules.Ask, rules.Allow} {
		if action == rules.Allow && via == ifc.ViaControl {
			room = min(room, maxAllowedPairs)
		}
		for _, part := range slices.Backward(s.parts[action][:]) {
			for e := range g.labels.Entries(part) {
				if room == 0 {
					return
				}
				room--
				at.Ruling = flows.Judge(flowOf(e.Provenance, rules.Via(via), argument))
				j.pairs = append(j.pairs, pair{at, e, via, argument})
			}
		}
	}
}
