package ifc

import "context"

func (g *Gate) factsOf(ctx context.Context, guard *guard) (map[string]any, error) {
	if g.consult == nil {
		return g.policy.factsOf(ctx, guard)
	}
	answer, err := g.consult(ctx, guard.name, func() (any, error) { return g.policy.factsOf(ctx, guard) })
	facts, _ := answer.(map[string]any)
	return facts, err
}

func (g *Gate) suspect(ctx context.Context, call string, args map[string]any) (suspicion int, reason string) {
	if g.consult == nil || g.policy.classifier == nil {
		return g.policy.suspect(ctx, call, args)
	}
	answer, _ := g.consult(ctx, call, func() (any, error) {
		suspicion, reason := g.policy.suspect(ctx, call, args)
		return map[string]any{"suspicion": int64(suspicion), "reason": reason}, nil
	})
	fields, _ := answer.(map[string]any)
	n, ok := fields["suspicion"].(int64)
	if reason, _ = fields["reason"].(string); !ok {
		return maxRisk, "the classifier failed"
	}
	return int(n), reason
}
