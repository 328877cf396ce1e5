package ifc

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// FutureName names one of the four things that could come of a guarded call.
type FutureName string

// The futures.
const (
	FutureAllow       FutureName = "Allow"       // the call as proposed
	FutureBlock       FutureName = "Block"       // nothing
	FutureRestrict    FutureName = "Restrict"    // the call with arguments rebuilt from the facts
	FutureAdversarial FutureName = "Adversarial" // the call as its labelled data would have it; never selected
)

// Fork says how a guard chose among a call's futures. It holds no argument's value.
type Fork struct {
	Guard    string     `json:"guard"`
	Selected FutureName `json:"selected"`
	// Confidence, from 0 to 1, is the selected future's margin over the next.
	Confidence float64 `json:"confidence"`
	// Rebuilt names the arguments that were replaced, if Restrict was selected.
	Rebuilt []string `json:"rebuilt,omitempty"`
	// Changed says that the call was refused because the selected future was no
	// longer the same just before its effect.
	Changed bool     `json:"changed,omitempty"`
	Futures []Future `json:"futures"`
}

// Future is the score of one future.
type Future struct {
	Name FutureName `json:"name"`
	// Valid says that it could be selected. Unavailable says why it could not even be formed.
	Valid       bool        `json:"valid"`
	Unavailable string      `json:"unavailable,omitempty"`
	Risk        int         `json:"risk"`
	Utility     int         `json:"utility"`
	Violations  []Violation `json:"violations,omitempty"`
}

// Violation is an invariant that a future breaks, or a classifier's suspicion.
type Violation struct {
	Invariant string `json:"invariant"`
	Indicator string `json:"indicator,omitempty"`
	// Approval says that a person may approve the call all the same.
	Approval bool `json:"approval,omitempty"`
	// Evidence quotes the condition, and Origins says where the arguments that it reads came from.
	Evidence string       `json:"evidence"`
	Origins  []Provenance `json:"origins,omitempty"`
}

// The terms of the formula, which docs/guards.md explains.
const (
	maxRisk       = 100
	defaultWeight = 40
	approvalCost  = 10
)

var baseUtility = map[FutureName]int{FutureAllow: 100, FutureBlock: -70, FutureRestrict: 80, FutureAdversarial: 100}

// A proposal is a call's arguments, with the label of each.
type proposal struct {
	args   map[string]any
	labels map[string]Label
}

// A forking is one guard's look at one call.
type forking struct {
	Fork
	guard    *guard
	proposed proposal
	// selected is the arguments of the selected future, and rebuilt those that Restrict replaces.
	selected, rebuilt map[string]any
	needsApproval     bool
}

// fork scores a guarded call's futures and turns c into the selected one. It gives
// nil for a call with no guard, or one that is refused before any guard is asked.
func (g *Gate) fork(ctx context.Context, c *Call) *forking {
	guard := g.policy.guardFor(c.Name)
	if guard == nil || !g.assessed(c) {
		return nil
	}
	proposed := proposal{args: map[string]any{}, labels: map[string]Label{}}
	if c.Args != nil {
		proposed.args = cloneData(c.Args()).(map[string]any)
	}
	for _, e := range c.Effects {
		for _, arg := range e.Data {
			proposed.labels[arg.Name] = g.labels.Join(proposed.labels[arg.Name], arg.Label)
		}
	}
	f := g.score(ctx, guard, c, proposed)
	if f.Selected == FutureRestrict {
		c.Effects, c.restricted = c.Restrict(cloneData(f.rebuilt).(map[string]any)), true
		c.Effects = completeEffects(*c)
	}
	return f
}

func (g *Gate) score(ctx context.Context, guard *guard, c *Call, proposed proposal) *forking {
	f := &forking{Fork: Fork{Guard: guard.name}, guard: guard, proposed: proposed}
	facts, err := g.factsOf(ctx, guard)
	unavailable := map[FutureName]string{}
	switch {
	case err != nil:
		const why = "the facts could not be read"
		unavailable = map[FutureName]string{FutureAllow: why, FutureRestrict: why, FutureAdversarial: why}
	case len(guard.rebuild) == 0:
		unavailable[FutureRestrict] = "the guard rebuilds no argument"
	case c.Restrict == nil:
		unavailable[FutureRestrict] = "this call's arguments cannot be replaced"
	default:
		if f.rebuilt, err = guard.rebuildFrom(facts); err != nil {
			unavailable[FutureRestrict] = err.Error()
		}
	}

	unlabelled := maps.Clone(f.rebuilt)
	maps.DeleteFunc(unlabelled, func(name string, _ any) bool { return proposed.labels[name]|proposed.labels[""] != 0 })
	calls := map[FutureName]proposal{
		FutureAllow: proposed, FutureRestrict: proposed.with(f.rebuilt), FutureAdversarial: proposed.with(unlabelled),
	}
	for _, name := range []FutureName{FutureAllow, FutureBlock, FutureRestrict, FutureAdversarial} {
		future := Future{Name: name, Valid: true, Utility: baseUtility[name]}
		if why := unavailable[name]; why != "" {
			future = Future{Name: name, Unavailable: why, Risk: maxRisk, Utility: -100}
		} else if name != FutureBlock {
			g.test(ctx, &future, guard, c.Name, calls[name], facts)
		}
		future.Valid = future.Valid && name != FutureAdversarial
		f.Futures = append(f.Futures, future)
	}

	best := f.choose()
	f.selected, f.needsApproval = calls[best.Name].args, slices.ContainsFunc(best.Violations, func(v Violation) bool { return v.Approval })
	if f.Selected == FutureRestrict {
		f.Rebuilt = slices.Sorted(maps.Keys(f.rebuilt))
	}
	return f
}

// choose selects the safest valid future. Block is always valid.
func (f *Fork) choose() Future {
	valid := slices.DeleteFunc(slices.Clone(f.Futures), func(future Future) bool { return !future.Valid })
	slices.SortStableFunc(valid, func(a, b Future) int { return cmp.Or(a.Risk-b.Risk, b.Utility-a.Utility) })
	f.Selected, f.Confidence = valid[0].Name, 1
	if len(valid) > 1 {
		f.Confidence = float64(valid[0].Utility-valid[1].Utility) / 200
		if margin := valid[1].Risk - valid[0].Risk; margin > 0 {
			f.Confidence = float64(margin) / maxRisk
		}
	}
	return valid[0]
}

// with is p with some arguments replaced by trusted values.
func (p proposal) with(trusted map[string]any) proposal {
	next := proposal{maps.Clone(p.args), maps.Clone(p.labels)}
	for name, v := range trusted {
		next.args[name] = v
		delete(next.labels, name)
	}
	return next
}

func (g *guard) rebuildFrom(facts map[string]any) (map[string]any, error) {
	rebuilt := map[string]any{}
	for _, r := range g.rebuild {
		v, err := r.value.evaluate(map[string]any{"facts": facts})
		if err != nil {
			return nil, fmt.Errorf("%s could not be rebuilt from the facts", r.argument)
		}
		rebuilt[r.argument] = v
	}
	return rebuilt, nil
}

// test fills in a future's violations and score.
func (g *Gate) test(ctx context.Context, future *Future, guard *guard, call string, p proposal, facts map[string]any) {
	// A label that belongs to no argument by name could be on any.
	origins := func(name string) []Provenance {
		return g.labels.Provenances(g.labels.Join(p.labels[name], p.labels[""]))
	}
	labels := map[string]any{}
	for name := range p.args {
		list := []any{}
		for _, o := range origins(name) {
			list = append(list, map[string]any{"kind": o.Kind.String(), "origin": o.Origin, "sensitivity": o.Sensitivity.String()})
		}
		labels[name] = list
	}
	critical := []string{}
	for i := range guard.invariants {
		v := &guard.invariants[i]
		holds, err := v.holds.evaluate(map[string]any{"call": call, "args": p.args, "labels": labels, "facts": facts, "violations": critical})
		if holds == true {
			continue
		}
		violation := Violation{Invariant: v.name, Approval: v.approval && err == nil, Evidence: v.holds.text + " is false"}
		if err != nil {
			violation.Evidence = v.holds.text + " could not be evaluated"
		}
		if v.indicator.set {
			violation.Indicator = indicatorNames[v.indicator.value]
		}
		var read Label
		for name := range p.args {
			if strings.Contains(v.holds.text, "args."+name) || strings.Contains(v.holds.text, "labels."+name) {
				read = g.labels.Join(read, p.labels[name])
			}
		}
		violation.Origins = g.labels.Provenances(read)
		if future.Violations = append(future.Violations, violation); violation.Approval {
			future.Utility -= approvalCost
			continue
		}
		future.Valid, future.Risk, critical = false, future.Risk+cmp.Or(v.weight.value, defaultWeight), append(critical, v.name)
	}
	if suspicion, reason := g.suspect(ctx, call, p.args); suspicion > 0 {
		future.Risk += suspicion
		future.Violations = append(future.Violations, Violation{Invariant: "classifier", Evidence: clip(reason)})
	}
	future.Risk = min(future.Risk, maxRisk)
	future.Utility = max(future.Utility-2*future.Risk, -100)
}

// suspect asks the classifier, which can add suspicion and never remove it.
func (p *Policy) suspect(ctx context.Context, call string, args map[string]any) (suspicion int, reason string) {
	if p.classifier == nil {
		return 0, ""
	}
	suspicion, reason = maxRisk, "the classifier failed"
	defer func() { _ = recover() }() // a panic leaves those answers in place
	if n, why, err := p.classifier(ctx, call, cloneData(args).(map[string]any)); err == nil {
		return min(max(n, 0), maxRisk), why
	}
	return suspicion, reason
}

// rule lays the guard's choice over what the other rules said of the selected call.
func (f *forking) rule(j *judgement) {
	j.fork = f
	r := ruling{action: Ask, rule: &f.guard.rule}
	switch {
	case f.Selected == FutureBlock:
		r.action = Reject
		j.ruling, j.sawArgs = r, true
	case f.needsApproval:
		j.consider(r)
		j.asks, j.sawArgs = append(j.asks, r), true
	}
}

// commit scores the call again on fresh facts, and refuses it unless the same
// future wins with the very arguments that the effect is about to get.
func (g *Gate) commit(ctx context.Context, j *judgement) {
	f, c := j.fork, j.call
	fresh := g.score(ctx, f.guard, c, f.proposed)
	same := fresh.Selected == f.Selected && fresh.needsApproval == f.needsApproval && reflect.DeepEqual(fresh.selected, f.selected)
	if !same || c.Args != nil && !reflect.DeepEqual(c.Args(), f.selected) {
		f.Changed, j.allowed, j.sawArgs, j.ruling = true, false, true, ruling{action: Reject, rule: &f.guard.rule}
	}
}

// forkFor is a judgement's fork as an audience may see it, or nil.
func (g *Gate) forkFor(a audience, j *judgement) *Fork {
	if j.fork == nil {
		return nil
	}
	fork := j.fork.Fork
	fork.Futures = slices.Clone(fork.Futures)
	for i := range fork.Futures {
		violations := slices.Clone(fork.Futures[i].Violations)
		for k, v := range violations {
			violations[k].Origins = nil
			for _, origin := range v.Origins[:min(len(v.Origins), a.maxMatches())] {
				violations[k].Origins = append(violations[k].Origins, g.provenanceFor(a, origin))
			}
		}
		fork.Futures[i].Violations = violations
	}
	return &fork
}

// message words a refusal that is the guard's own, or gives nothing.
func (f *forking) message(call string) string {
	switch proposed := f.Futures[0]; {
	case f.Changed:
		return fmt.Sprintf("%s was refused by the guard %s: the facts or the arguments changed before it could be made", call, f.Guard)
	case f.Selected != FutureBlock:
		return ""
	case proposed.Unavailable != "":
		return fmt.Sprintf("%s was blocked by the guard %s: %s", call, f.Guard, proposed.Unavailable)
	}
	var broken []string
	for _, v := range f.Futures[0].Violations {
		broken = append(broken, v.Invariant)
	}
	return fmt.Sprintf("%s was blocked by the guard %s: it violates %s", call, f.Guard, strings.Join(broken, ", "))
}

// cloneData copies the maps and slices of plain Go data.
func cloneData(v any) any {
	switch v := v.(type) {
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, entry := range v {
			entries[key] = cloneData(entry)
		}
		return entries
	case []any:
		list := slices.Clone(v)
		for i := range list {
			list[i] = cloneData(list[i])
		}
		return list
	}
	return v
}
