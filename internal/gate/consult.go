package gate

import (
	"context"
	"errors"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// consulted returns what fresh does, unless a journal answers in its place.
func (g *Gate) consulted(ctx context.Context, about string, fresh func() (any, error)) (map[string]any, error) {
	var answer any
	var err error
	if g.config.Consult == nil {
		answer, err = fresh()
	} else {
		answer, err = g.config.Consult(ctx, about, fresh)
	}
	fields, _ := answer.(map[string]any)
	return fields, err
}

// factsOf fetches a guard's facts afresh.
func (g *Gate) factsOf(ctx context.Context, guard *rules.Guard) (map[string]any, error) {
	fetch := g.rules.Facts[guard.Name]
	if fetch == nil {
		fetch = guard.Facts
	}
	return g.consulted(ctx, guard.Name, func() (facts any, err error) {
		if fetch == nil {
			return map[string]any{}, nil
		}
		defer func() {
			if recover() != nil {
				err = errors.New("the host's facts panicked")
			}
		}()
		return fetch(ctx)
	})
}

const classifierFailed = "the classifier failed"

// suspect asks the classifier, which can add suspicion and never remove it.
func (g *Gate) suspect(ctx context.Context, call string, args map[string]any) (suspicion int, reason string) {
	if g.rules.Classifier == nil {
		return 0, ""
	}
	fields, _ := g.consulted(ctx, call, func() (answer any, _ error) {
		answer = map[string]any{"suspicion": int64(maxRisk), "reason": classifierFailed}
		defer func() { _ = recover() }() // a panic leaves that answer in place
		if n, why, err := g.rules.Classifier(ctx, call, cloneArgs(args)); err == nil {
			answer = map[string]any{"suspicion": int64(min(max(n, 0), maxRisk)), "reason": why}
		}
		return answer, nil
	})
	n, ok := fields["suspicion"].(int64)
	if !ok {
		return maxRisk, classifierFailed
	}
	reason, _ = fields["reason"].(string)
	return int(n), reason
}
