package ifc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// A guard holds a call to invariants over trusted facts.
type guard struct {
	rule
	factsFile   string // absolute, or empty when the host gives the facts
	hostedFacts FactsFunc
	invariants  []invariant
	rebuild     []rebuilder
}

type invariant struct {
	place
	holds     *condition
	weight    optional[int]
	approval  bool
	indicator optional[uint8]
}

type rebuilder struct {
	place
	argument string
	value    *condition
}

var indicatorNames = []string{"amount_changed", "destination_changed", "secret_disclosed", "authority_claimed"}

// FactsFunc gives a guard's trusted facts as plain Go data. It is called when a
// call is proposed, and again just before its effect. An error blocks the call.
type FactsFunc func(ctx context.Context) (map[string]any, error)

// Classifier looks at the arguments of one future of a guarded call. It gives a
// suspicion from 0 to 100, which is added to that future's risk, and the reason
// for it, which is logged and so must not quote them. An error counts as 100.
type Classifier func(ctx context.Context, call string, args map[string]any) (suspicion int, reason string, err error)

// WithFacts gives a copy of the policy in which the guard with this id takes its
// facts from the host.
func (p *Policy) WithFacts(id string, facts FactsFunc) (*Policy, error) {
	if !slices.ContainsFunc(p.ruleSet().guards, func(g guard) bool { return g.name == id }) {
		return nil, fmt.Errorf("the policy has no guard with the id %q", id)
	}
	next := *p
	next.facts = maps.Clone(p.facts)
	put(&next.facts, id, facts)
	return &next, nil
}

// WithClassifier gives a copy of the policy whose guards also consult classify.
func (p *Policy) WithClassifier(classify Classifier) *Policy {
	next := *p
	next.classifier = classify
	return &next
}

// guardFor is the first guard on a call, or nil.
func (p *Policy) guardFor(call string) *guard {
	guards := p.ruleSet().guards
	for i := range guards {
		if guards[i].call.matches(target{kind: Tool, name: norm.NFC.String(call)}) {
			return &guards[i]
		}
	}
	return nil
}

// factsOf fetches a guard's facts afresh.
func (p *Policy) factsOf(ctx context.Context, g *guard) (facts map[string]any, err error) {
	fetch := p.facts[g.name]
	if fetch == nil {
		fetch = g.hostedFacts
	}
	if fetch != nil {
		defer func() {
			if recover() != nil {
				err = errors.New("the host's facts panicked")
			}
		}()
		return fetch(ctx)
	}
	if g.factsFile == "" {
		return map[string]any{}, nil
	}
	return readFacts(g.factsFile)
}

func readFacts(path string) (facts map[string]any, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxPolicyBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPolicyBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxPolicyBytes>>20)
	}
	root, fault := readTree(path, data)
	if fault != nil {
		return nil, fault
	}
	if root == nil || root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s must hold an object of facts", path)
	}
	return facts, root.Decode(&facts)
}

func (l *loader) guard(g *guard) (*place, value) {
	var call, file string
	return &g.place, l.nested([]key{
		l.idKey(&g.place),
		{"call", "The guarded call's name; * is a wildcard.", l.then(l.text(&call), func() (err error) {
			g.call, err = namePattern(Tool, call)
			return err
		})},
		{"facts", "A JSON or YAML file of trusted facts, which scripts cannot change.", l.then(l.text(&file), func() (err error) {
			if l.facts != nil {
				g.hostedFacts = l.facts(file)
				return nil
			}
			if g.factsFile, err = absolute(file, l.policy.dir); err != nil {
				return err
			}
			protected, err := l.policy.WithProtected(ReadOnly, g.factsFile)
			if err == nil {
				l.policy.protected = protected.protected
				_, err = readFacts(g.factsFile)
			}
			return err
		})},
		{"invariants", "What must hold of the call that is made.", table(l, "invariants", &g.invariants, l.invariant)},
		{"rebuild", "How to make arguments from the facts alone.", table(l, "rebuild", &g.rebuild, l.rebuilder)},
	}, "id", "call", "invariants")
}

func (l *loader) invariant(v *invariant) (*place, value) {
	var holds string
	return &v.place, l.nested([]key{
		{"id", "A name for messages and logs.", l.text(&v.name)},
		{"holds", "A CEL condition over call, args, labels, facts and violations.", l.then(l.text(&holds), func() (err error) {
			v.holds, err = compileInvariant(holds)
			return err
		})},
		{"weight", "The risk that violating it adds, from 1 to 100; 40 by default.", l.then(l.mark(&v.weight.set, l.integer(&v.weight.value)), func() error {
			if v.weight.value < 1 || v.weight.value > maxRisk {
				return errors.New("a weight is from 1 to 100")
			}
			return nil
		})},
		{"approval", "It is a limit past which a person may approve the call.", l.boolean(&v.approval)},
		{"indicator", "What violating it shows.", l.mark(&v.indicator.set, choice(&l.decoder, indicatorNames, &v.indicator.value))},
	}, "id", "holds")
}

func (l *loader) rebuilder(r *rebuilder) (*place, value) {
	var text string
	return &r.place, l.nested([]key{
		{"argument", "The argument's name.", l.text(&r.argument)},
		{"value", "A CEL expression over facts.", l.then(l.text(&text), func() (err error) {
			r.value, err = compileRebuild(text)
			return err
		})},
	}, "argument", "value")
}
