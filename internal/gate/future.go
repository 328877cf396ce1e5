package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// The terms of the formula, which docs/guards.md explains.
const (
	maxRisk       = 100
	defaultWeight = 40
	approvalCost  = 10
)

var baseUtility = map[ifc.FutureName]int{ifc.FutureAllow: 100, ifc.FutureBlock: -70, ifc.FutureRestrict: 80, ifc.FutureAdversarial: 100}

// A proposal is a call's arguments, with the label of each.
type proposal struct {
	args   map[string]any
	labels map[string]Label
}

// A forking is one guard's look at one call.
type forking struct {
	ifc.Fork
	guard    *rules.Guard
	proposed proposal
	// selected is the arguments of the selected future, and rebuilt those that Restrict replaces.
	selected, rebuilt map[string]any
	needsApproval     bool
}

// fork scores a guarded call's futures and turns c into the selected one. It gives
// nil for a call with no guard, or one that is refused before any guard is asked.
func (g *Gate) fork(ctx context.Context, c *Call) *forking {
	guard := g.rules.Guard(c.Name)
	if guard == nil || !g.assessed(c) {
		return nil
	}
	proposed := proposal{args: map[string]any{}, labels: map[string]Label{}}
	if c.Args != nil {
		proposed.args = cloneArgs(c.Args())
	}
	for _, e := range c.Effects {
		for _, arg := range e.Data {
			proposed.labels[arg.Name] = g.labels.Join(proposed.labels[arg.Name], arg.Label)
		}
	}
	f := g.score(ctx, guard, c, proposed)
	if f.Selected == ifc.FutureRestrict {
		c.Effects, c.restricted = c.Restrict(cloneArgs(f.rebuilt)), true
		c.Effects = completeEffects(*c)
	}
	return f
}

func (g *Gate) score(ctx context.Context, guard *rules.Guard, c *Call, proposed proposal) *forking {
	f := &forking{Fork: ifc.Fork{Guard: guard.Name}, guard: guard, proposed: proposed}
	facts, err := g.factsOf(ctx, guard)
	unavailable := map[ifc.FutureName]string{}
	switch {
	case err != nil:
		const why = "the facts could not be read"
		unavailable = map[ifc.FutureName]string{ifc.FutureAllow: why, ifc.FutureRestrict: why, ifc.FutureAdversarial: why}
	case len(guard.Rebuild) == 0:
		unavailable[ifc.FutureRestrict] = "the guard rebuilds no argument"
	case c.Restrict == nil:
		unavailable[ifc.FutureRestrict] = "this call's arguments cannot be replaced"
	default:
		if f.rebuilt, err = rebuildFrom(guard, facts); err != nil {
			unavailable[ifc.FutureRestrict] = err.Error()
		}
	}

	unlabelled := maps.Clone(f.rebuilt)
	maps.DeleteFunc(unlabelled, func(name string, _ any) bool { return proposed.labels[name]|proposed.labels[""] != 0 })
	calls := map[ifc.FutureName]proposal{
		ifc.FutureAllow: proposed, ifc.FutureRestrict: proposed.with(f.rebuilt), ifc.FutureAdversarial: proposed.with(unlabelled),
	}
	for _, name := range []ifc.FutureName{ifc.FutureAllow, ifc.FutureBlock, ifc.FutureRestrict, ifc.FutureAdversarial} {
		future := ifc.Future{Name: name, Valid: true, Utility: baseUtility[name]}
		if why := unavailable[name]; why != "" {
			future = ifc.Future{Name: name, Unavailable: why, Risk: maxRisk, Utility: -100}
		} else if name != ifc.FutureBlock {
			g.test(ctx, &future, guard, c.Name, calls[name], facts)
		}
		future.Valid = future.Valid && name != ifc.FutureAdversarial
		f.Futures = append(f.Futures, future)
	}

	best := f.choose()
	f.selected, f.needsApproval = calls[best.Name].args, slices.ContainsFunc(best.Violations, func(v ifc.Violation) bool { return v.Approval })
	if f.Selected == ifc.FutureRestrict {
		f.Rebuilt = slices.Sorted(maps.Keys(f.rebuilt))
	}
	return f
}

// choose selects the safest valid future. Block is always valid.
func (f *forking) choose() ifc.Future {
	valid := slices.DeleteFunc(slices.Clone(f.Futures), func(future ifc.Future) bool { return !future.Valid })
	slices.SortStableFunc(valid, func(a, b ifc.Future) int { return cmp.Or(a.Risk-b.Risk, b.Utility-a.Utility) })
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

func rebuildFrom(g *rules.Guard, facts map[string]any) (map[string]any, error) {
	rebuilt := map[string]any{}
	for _, r := range g.Rebuild {
		v, err := r.Value.Evaluate(map[string]any{"facts": facts})
		if err != nil {
			return nil, fmt.Errorf("%s could not be rebuilt from the facts", r.Argument)
		}
		rebuilt[r.Argument] = v
	}
	return rebuilt, nil
}

// test fills in a future's violations and score.
func (g *Gate) test(ctx context.Context, future *ifc.Future, guard *rules.Guard, call string, p proposal, facts map[string]any) {
	// A label that belongs to no argument by name could be on any.
	origins := func(name string) []ifc.Provenance {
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
	for i := range guard.Invariants {
		v := &guard.Invariants[i]
		holds, err := v.Holds.Evaluate(map[string]any{"call": call, "args": p.args, "labels": labels, "facts": facts, "violations": critical})
		if holds == true {
			continue
		}
		violation := ifc.Violation{Invariant: v.Name, Indicator: v.Indicator, Approval: v.Approval && err == nil, Evidence: v.Holds.Text + " is false"}
		if err != nil {
			violation.Evidence = v.Holds.Text + " could not be evaluated"
		}
		var read Label
		for name := range p.args {
			if strings.Contains(v.Holds.Text, "args."+name) || strings.Contains(v.Holds.Text, "labels."+name) {
				read = g.labels.Join(read, p.labels[name])
			}
		}
		violation.Origins = g.labels.Provenances(read)
		future.Violations = append(future.Violations, violation)
		if violation.Approval {
			future.Utility -= approvalCost
			continue
		}
		future.Valid, future.Risk, critical = false, future.Risk+cmp.Or(v.Weight, defaultWeight), append(critical, v.Name)
	}
	if suspicion, reason := g.suspect(ctx, call, p.args); suspicion > 0 {
		future.Risk += suspicion
		future.Violations = append(future.Violations, ifc.Violation{Invariant: "classifier", Evidence: diag.Clip(reason)})
	}
	future.Risk = min(future.Risk, maxRisk)
	future.Utility = max(future.Utility-2*future.Risk, -100)
}

// rule lays the guard's choice over what the other rules said of the selected call.
func (f *forking) rule(j *judgement) {
	j.fork = f
	r := ruling{Ruling: rules.Ruling{Action: rules.Ask, Rule: &f.guard.Rule}}
	switch {
	case f.Selected == ifc.FutureBlock:
		r.Action = rules.Reject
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
		f.Changed, j.allowed, j.sawArgs, j.ruling = true, false, true, ruling{Ruling: rules.Ruling{Action: rules.Reject, Rule: &f.guard.Rule}}
	}
}

// forkFor is a judgement's fork as a viewer may see it, or nil.
func (g *Gate) forkFor(a viewer, j *judgement) *ifc.Fork {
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
	case f.Selected != ifc.FutureBlock:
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

// cloneArgs copies the maps and slices of a call's arguments.
func cloneArgs(args map[string]any) map[string]any {
	return data.Map(args, func(leaf any) any { return leaf }).(map[string]any)
}
