package gateway

import (
	"context"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// confirm asks whether a script may run, given its assessment.
func confirm(ctx context.Context, page string) bool {
	_, accepted := ask(ctx, prompt{message: page + "\nRun it?", fields: map[string]any{}})
	return accepted
}

func (c *conversation) decide(ctx context.Context, r ifc.Request) ifc.Decision {
	choices := r.Choices()
	var names, titles []string
	for _, choice := range choices {
		names, titles = append(names, choice.Name), append(titles, diag.Escape(choice.Covers))
	}
	advice := ""
	if !r.Confidential && r.Profile.Note != "" {
		advice = "Tell the user: " + r.Profile.Note + "."
	}
	filled, accepted := ask(ctx, prompt{
		message: r.Text(c.source) + "Allow it?",
		full:    r.FullText(c.source) + "Allow it?",
		fields:  map[string]any{"allow": map[string]any{"type": "string", "title": "Allow", "enum": names, "enumNames": titles, "default": names[0]}},
		advice:  advice, confidential: r.Confidential,
	})
	var decision ifc.Decision
	for i, choice := range choices {
		if accepted && (filled["allow"] == choice.Name || filled["allow"] == nil && i == 0) {
			decision = choice.Decision
		}
	}
	decision.By = map[bool]string{true: "MCP client", false: "adjutant approvals"}[jobOf(ctx).clientAsks]
	return decision
}
