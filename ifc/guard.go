package ifc

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// FactsFunc returns a guard's trusted facts as plain Go data. It is called when a
// call is proposed, and again just before its effect. An error blocks the call.
type FactsFunc func(ctx context.Context) (map[string]any, error)

// Classifier looks at the arguments of one future of a guarded call. It returns a
// suspicion from 0 to 100, which is added to that future's risk, and the reason
// for it, which is logged and so must not quote them. An error counts as 100.
type Classifier func(ctx context.Context, call string, args map[string]any) (suspicion int, reason string, err error)

// WithFacts returns a copy of the policy in which the guard with this id takes its
// facts from the host.
func (p *Policy) WithFacts(id string, facts FactsFunc) (*Policy, error) {
	if !slices.ContainsFunc(p.keys().Guards, func(g Guard) bool { return g.ID == id }) {
		return nil, fmt.Errorf("the policy has no guard with the id %q", id)
	}
	next := *p
	next.set().Facts = map[string]rules.FactsFunc{}
	maps.Copy(next.set().Facts, p.set().Facts)
	next.set().Facts[id] = facts
	return &next, nil
}

// WithClassifier returns a copy of the policy whose guards also consult classify.
func (p *Policy) WithClassifier(classify Classifier) *Policy {
	next := *p
	next.set().Classifier = classify
	return &next
}

func readFacts(path string) (facts map[string]any, err error) {
	data, err := readLimited(path)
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
