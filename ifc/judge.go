package ifc

import (
	"cmp"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/risk"
)

// What Record.Rule says when no written rule decided.
const (
	byAssessment = "assessment"
	byRejectAll  = "reject-all"
	byProtection = "protected"
	byGrants     = "grants"
	byLongName   = "subject-too-long"
	byNoAction   = "action_rules"
	byNoFlow     = "risk_flow_rules"
)

// maxSubjectBytes is twice the longest path on Linux. Work on a path grows with
// its length times its depth, and a script chooses both.
const maxSubjectBytes = 8 << 10

// A judgement is what the policy says of one call, and then what came of it.
type judgement struct {
	call   *Call
	output bool // some effect reaches the script's caller
	ruling      // the worst one
	pairs  []pair
	asks   []ruling // of the action rules
	data   Label    // all the arguments
	result Label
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
	action Action
	tag    risk.Tag
	effect int
	rule   *rule  // nil if by says why
	by     string // a constant above
	failed error  // of the rule's condition
}

func (r *ruling) ruleName() string {
	if r.rule != nil {
		return r.rule.name
	}
	return r.by
}

// A pair is the ruling on one provenance that reaches one effect.
type pair struct {
	ruling
	provenance Provenance
	via        Via
	released   bool
	leaf       Label
	argument   string
	entered    Site
}

// consider keeps the first of the worst rulings.
func (j *judgement) consider(r ruling) {
	if r.action > j.action || j.ruleName() == "" && r.action == j.action {
		j.ruling = r
	}
}

// byFlow reports whether the worst pair is what decided the call.
func (j *judgement) byFlow() bool {
	return len(j.pairs) > 0 && j.pairs[0].rule == j.rule && j.pairs[0].by == j.by
}

// judge applies, in order, the assessment, the grants, the action rules and
// the flow rules. It neither asks nor records.
func (g *Gate) judge(c *Call) (*judgement, error) {
	j := &judgement{call: c}
	targets := make([]target, len(c.Effects))
	risky := false
	for i := range c.Effects {
		e := &c.Effects[i]
		if len(e.Subject.Name) > maxSubjectBytes {
			j.ruling = ruling{action: Reject, effect: i, by: byLongName}
			return j, nil
		}
		targets[i] = targetOf(e.Subject)
		j.output = j.output || slices.Contains(e.Tags, risk.WritesOutput)
		risky = risky || !isOutput(e)
		j.data = g.labels.Join(j.data, e.SubjectLabel)
		for _, arg := range e.Data {
			j.data = g.labels.Join(j.data, arg.Label)
		}
	}
	switch {
	case !risky:
	case !g.assessed(c):
		j.consider(ruling{action: Reject, by: byAssessment})
	case g.policy.rejectsAll():
		j.consider(ruling{action: Reject, by: byRejectAll})
	default:
		g.judgeGrants(j, targets)
	}
	if j.action == Reject {
		return j, nil
	}
	rules := g.policy.ruleSet()
	if rules.hasActions {
		j.judgeActions(rules, targets)
	}
	for i := range c.Effects {
		if err := g.judgeFlows(j, rules, i, targets[i]); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(j.pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.action, a.action), cmp.Compare(b.provenance.Sensitivity, a.provenance.Sensitivity), cmp.Compare(a.via, b.via))
	})
	if len(j.pairs) > 0 {
		// Between two that allow, the flow rule says more than the action rule.
		if j.action == Allow && j.pairs[0].rule != nil {
			j.ruling = j.pairs[0].ruling
		}
		j.consider(j.pairs[0].ruling)
	}
	j.result = g.resultLabel(j)
	return j, nil
}

// assessed reports whether the assessment listed a call. A restricted call was
// listed as it was proposed.
func (g *Gate) assessed(c *Call) bool {
	return c.restricted || g.run.Assessed == nil || g.run.Assessed(c.Name, c.Site, c.Effects)
}

func (g *Gate) judgeGrants(j *judgement, targets []target) {
	for i, e := range j.call.Effects {
		for _, tag := range e.Tags {
			if e.Ungranted != "" {
				j.consider(ruling{action: Reject, tag: tag, effect: i, by: byGrants})
			}
			if !e.Simulated && g.policy.protects(tag, targets[i]) {
				j.ruling = ruling{action: Reject, tag: tag, effect: i, by: byProtection}
				return
			}
			if kind := grantFor(tag, e.Subject.Kind); !e.Simulated && kind != grantKinds {
				if _, ok := g.policy.grants.find(kind, targets[i]); !ok {
					j.consider(ruling{action: Reject, tag: tag, effect: i, by: byGrants})
				}
			}
		}
	}
}

// onlyReads reports whether tag, on an effect with these tags, stands for
// reading files: Recursive only says how the effect's other tags are done.
func onlyReads(tag risk.Tag, tags []risk.Tag) bool {
	return tag == risk.ReadsFiles || tag == risk.Recursive && len(tags) == 2 && slices.Contains(tags, risk.ReadsFiles)
}

func (j *judgement) judgeActions(rules *ruleSet, targets []target) {
	for i, e := range j.call.Effects {
		for _, tag := range e.Tags {
			if tag == risk.WritesOutput || j.action == Reject {
				continue
			}
			r := j.firstAction(rules, &e, tag, targets[i])
			r.tag, r.effect = tag, i
			if j.consider(r); r.action == Ask {
				j.asks = append(j.asks, r)
			}
		}
	}
}

func (j *judgement) firstAction(rules *ruleSet, e *Effect, tag risk.Tag, subject target) ruling {
	c, call := j.call, norm.NFC.String(j.call.Name)
	for i := range rules.actions {
		r := &rules.actions[i]
		if !r.reversible.matches(c.Profile.Reversible) || !r.severity.matches(c.Profile.Severity) || !r.selects(call, tag, subject) {
			continue
		}
		if r.when != nil {
			holds, err := r.when.holds(c.Name, j.lazyArgs(), e.Subject.Name, e.Tags)
			if err != nil {
				return ruling{action: Reject, rule: &r.rule, failed: err}
			}
			if !holds {
				continue
			}
		}
		return ruling{action: r.action, rule: &r.rule}
	}
	return ruling{action: Reject, by: byNoAction}
}

func (j *judgement) lazyArgs() func() map[string]any {
	if j.args == nil {
		j.args = sync.OnceValue(func() map[string]any {
			if j.sawArgs = true; j.call.Args == nil {
				return map[string]any{}
			}
			return j.call.Args()
		})
	}
	return j.args
}

func (g *Gate) judgeFlows(j *judgement, rules *ruleSet, index int, subject target) error {
	e := &j.call.Effects[index]
	sensitivity, _, err := g.policy.classify(subject)
	if err != nil {
		return err
	}
	own := Provenance{e.Subject.Kind, e.Subject.Name, sensitivity}
	g.noteName(own, e.SubjectLabel)
	var data Label
	for _, arg := range e.Data {
		data = g.labels.Join(data, arg.Label)
	}
	if sensitivity == None && data|e.SubjectLabel|g.control == 0 {
		return nil
	}
	m := g.memory()
	for _, tag := range e.Tags {
		m.candidate = rules.flowsFor(m.candidate[:0], j.call.Name, tag, subject)
		unmatched := ruling{action: Reject, tag: tag, effect: index, by: byNoFlow}
		if tag == risk.WritesOutput || onlyReads(tag, e.Tags) {
			unmatched.action, unmatched.by = Allow, ""
		}
		reach := func(via Via, argument string) func(Provenance, Site, Label) {
			return func(p Provenance, entered Site, leaf Label) {
				next := pair{ruling: unmatched, provenance: p, via: via, leaf: leaf, argument: argument, entered: entered}
				if r := firstFlow(m.candidate, p, via, argument, subject); r != nil {
					next.action, next.rule, next.by, next.released = r.action, &r.rule, "", r.release && via == ViaData
				}
				j.pairs = append(j.pairs, next)
			}
		}
		for _, arg := range e.Data {
			g.labels.each(arg.Label, reach(ViaData, arg.Name))
		}
		g.labels.each(g.labels.without(e.SubjectLabel, data), reach(ViaData, ""))
		g.labels.each(g.control, reach(ViaControl, ""))
		if sensitivity != None {
			reach(ViaSubject, "")(own, Site{}, 0)
		}
	}
	return nil
}

// flowsFor appends the rules that could apply to an effect, whatever reaches it.
func (s *ruleSet) flowsFor(rules []*flowRule, call string, tag risk.Tag, subject target) []*flowRule {
	call, name := norm.NFC.String(call), sketchOf(subject.name)
	for i := range s.flows {
		if r := &s.flows[i]; r.subject.mayMatch(name) && r.selects(call, tag, subject) {
			rules = append(rules, r)
		}
	}
	return rules
}

func firstFlow(rules []*flowRule, p Provenance, via Via, argument string, subject target) *flowRule {
	if p == topProvenance {
		return worstFlow(rules, via, argument)
	}
	var origin target
	var name sketch
	for _, r := range rules {
		if !r.takes(via, argument) || !r.sensitivity.matches(p.Sensitivity) {
			continue
		}
		if origin.kind == 0 && (r.origin.kind != 0 || r.foreign.set) {
			origin = targetOf(p.subject())
			name = sketchOf(origin.name)
		}
		if r.origin.mayMatch(name) && r.origin.matches(origin) && (!r.foreign.set || r.foreign.value == (origin.party() != subject.party())) {
			return r
		}
	}
	return nil
}

func (r *flowRule) takes(via Via, argument string) bool {
	return r.via.matches(via) && (r.argument == "" || r.argument == argument)
}

// worstFlow judges the top label, which may hold any origin: it gives the worst
// rule up to the first that matches all High data, and nil for no such rule.
func worstFlow(rules []*flowRule, via Via, argument string) *flowRule {
	var worst *flowRule
	for _, r := range rules {
		if !r.takes(via, argument) {
			continue
		}
		general := r.sensitivity.matches(High) && r.origin.kind == 0 && !r.foreign.set
		if (general || r.action != Allow) && (worst == nil || r.action > worst.action) {
			worst = r
		}
		if general || r.action == Reject {
			return worst
		}
	}
	if worst != nil && (worst.tag == risk.WritesOutput || worst.tag == risk.ReadsFiles) {
		return worst // it is stricter than no match, which allows under these tags
	}
	return nil
}

// resultLabel drops an origin only if every pair that it is in as data released it.
func (g *Gate) resultLabel(j *judgement) Label {
	var released, kept Label
	for i := range j.pairs {
		if p := &j.pairs[i]; p.released {
			released = g.labels.Join(released, p.leaf)
		}
	}
	if released == 0 {
		return j.data
	}
	for i := range j.pairs {
		if p := &j.pairs[i]; p.via == ViaData && !p.released && g.labels.Covers(released, p.leaf) {
			kept = g.labels.Join(kept, p.leaf)
		}
	}
	return g.labels.Join(g.labels.without(j.data, released), kept)
}
