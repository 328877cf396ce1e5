package ifc

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
)

// A compiler turns a Document into rules, and keeps the first fault.
type compiler struct {
	policy *Policy
	// standard says that the document is the standard layer.
	standard bool
	// facts, if set, stands in for the guards' files.
	facts func(name string) FactsFunc
	fault *PolicyError
}

func (c *compiler) check(line int, what string, err error) {
	if err != nil && c.fault == nil {
		c.fault = &PolicyError{c.policy.name, line, fmt.Sprintf("%s: %v", what, err)}
	}
}

func (c *compiler) compile(d *Document) {
	p, set := c.policy, c.policy.set()
	p.document, set.Own, set.Open = d, c.layer(d), d.Extends == ExtendsStandard
	if d.Extends != ExtendsNone {
		set.Standard = standardLayer
	}
	for kind := range rules.GrantKinds {
		for _, name := range *d.Grants.list(kind) {
			c.check(d.lines[name], "an entry of "+rules.GrantNames[kind], set.Grants.Add(kind, name, p.dir))
		}
	}
	for _, name := range d.Unconfined {
		c.check(d.lines[name], "an entry of unconfined", set.Unconfined.Add(rules.RunGrant, name, p.dir))
	}
	for _, text := range d.Trusted {
		trust, err := rules.NewTrust(text)
		c.check(d.lines[text], "an entry of trusted", err)
		set.Trusted = append(set.Trusted, trust)
	}
	p.tools = map[string]ToolEntry{}
	for i, e := range d.Tools {
		var err error
		if earlier, taken := p.tools[e.Tool]; taken {
			err = fmt.Errorf("%q already has an entry on line %d: merge the two", e.Tool, earlier.line)
		} else if e.Root != "" {
			e.Root, err = subject.Absolute(e.Root, p.dir)
		}
		c.check(e.line, fmt.Sprintf("tools[%d]", i), err)
		p.tools[e.Tool] = e
	}
}

func (c *compiler) layer(d *Document) *rules.Layer {
	l := &rules.Layer{HasActions: d.ActionRules != nil}
	for i, p := range d.Patterns {
		at := c.place(p.ID, "sensitivity_patterns", i, p.line)
		l.Marks = append(l.Marks, rules.Mark{Pattern: c.pattern(p.Pattern, at.Name), Place: at, Priority: p.Priority, Sensitivity: rules.Sensitivity(p.Sensitivity)})
	}
	slices.SortStableFunc(l.Marks, func(a, b rules.Mark) int { return cmp.Compare(b.Priority, a.Priority) })
	for i, r := range d.FlowRules {
		l.Flows = append(l.Flows, rules.FlowRule{
			Rule: c.rule(r.Rule, "risk_flow_rules", i), Origin: c.pattern(r.Origin, "origin"), Argument: r.Argument, Release: r.Release,
			Sensitivity: term[rules.Sensitivity](r.Sensitivity), Via: term[rules.Via](r.Via), Foreign: given(r.Foreign), Reader: given(r.Reader),
		})
	}
	for i, r := range d.ActionRules {
		l.Actions = append(l.Actions, rules.ActionRule{
			Rule: c.rule(r.Rule, "action_rules", i), Reversible: given(r.Reversible), Severity: given(r.Severity), Audience: term[rules.Reach](r.Audience),
		})
	}
	for _, g := range d.Guards {
		l.Guards = append(l.Guards, c.guard(g))
	}
	return l
}

func given[T comparable](key *T) rules.Optional[T] {
	if key == nil {
		return rules.Optional[T]{}
	}
	return rules.Optional[T]{Value: *key, Given: true}
}

func term[To, From ~uint8](key *From) rules.Optional[To] {
	o := given(key)
	return rules.Optional[To]{Value: To(o.Value), Given: o.Given}
}

func (c *compiler) place(id, table string, index, line int) rules.Place {
	return rules.Place{Name: cmp.Or(id, fmt.Sprintf("%s[%d]", table, index)), Line: line, Standard: c.standard}
}

func (c *compiler) pattern(p Pattern, what string) rules.Pattern {
	typ := max(slices.Index(patternTypeNames, p.Type), 0)
	compiled, err := rules.NewPattern(rules.Kind(p.Kind), rules.PatternType(typ), p.Pattern, c.policy.dir)
	c.check(p.line, what, err)
	return compiled
}

func (c *compiler) call(name string, line int) (p rules.Pattern) {
	if name != "" {
		var err error
		p, err = rules.NamePattern(rules.Tool, name)
		c.check(line, "call", err)
	}
	return p
}

func (c *compiler) expression(compile func(string) (*rules.Condition, error), text, key string, line int) *rules.Condition {
	if text == "" {
		return nil
	}
	compiled, err := compile(text)
	c.check(line, key, err)
	return compiled
}

func (c *compiler) rule(r Rule, table string, index int) rules.Rule {
	return rules.Rule{
		Tag: r.Tag, Action: rules.Action(r.Action), Call: c.call(r.Call, r.line), Subject: c.pattern(r.Subject, "subject"),
		When: c.expression(rules.CompileCondition, r.When, "when", r.whenLine), Place: c.place(r.ID, table, index, r.line),
	}
}

func (c *compiler) guard(g Guard) rules.Guard {
	compiled := rules.Guard{Rule: rules.Rule{Call: c.call(g.Call, g.line), Place: rules.Place{Name: g.ID, Line: g.line}}}
	for _, v := range g.Invariants {
		compiled.Invariants = append(compiled.Invariants, rules.Invariant{
			Name: v.ID, Holds: c.expression(rules.CompileInvariant, v.Holds, "holds", v.line), Weight: v.Weight, Approval: v.Approval, Indicator: v.Indicator,
		})
	}
	for _, r := range g.Rebuild {
		compiled.Rebuild = append(compiled.Rebuild, rules.Rebuilder{Argument: r.Argument, Value: c.expression(rules.CompileRebuild, r.Value, "value", r.line)})
	}
	switch {
	case g.Facts == "":
	case c.facts != nil:
		compiled.Facts = c.facts(g.Facts)
	default:
		file, err := subject.Absolute(g.Facts, c.policy.dir)
		if err == nil {
			_, err = readFacts(file)
		}
		c.check(g.factsLine, "facts", cmp.Or(err, c.policy.set().Protect(file, false)))
		compiled.Facts = func(context.Context) (map[string]any, error) { return readFacts(file) }
	}
	return compiled
}
