package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// maxShownArgument and maxShownArguments keep a question on one screen, without
// letting one long argument push another off it.
const (
	maxShownArgument  = 400
	maxShownArguments = 20
)

// confirm asks whether a script may run, given its assessment.
func confirm(ctx context.Context, page string) bool {
	_, accepted := ask(ctx, prompt{message: page + "\nRun it?", fields: map[string]any{}})
	return accepted
}

// A scope is one answer to how far an approval goes.
type scope struct {
	name, title string
	decision    ifc.Decision
}

func (c *conversation) decide(ctx context.Context, r ifc.Request) ifc.Decision {
	scopes := []scope{
		{"once", "This call", ifc.Decision{Answer: ifc.Once}},
		{"script", "The same call, until this script ends", ifc.Decision{Answer: ifc.ForEvaluation}},
		{"conversation", "The same call, for this conversation", ifc.Decision{Answer: ifc.ForInterpreter}},
	}
	secret := slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return m.Sensitivity == ifc.High })
	if !secret { // widening covers only Elevated origins
		scopes = append(scopes, scope{"tool", "Any call of " + diag.Escape(r.Call) + ", for this conversation", ifc.Decision{Answer: ifc.ForInterpreter, WholeTool: true}})
	}
	var names, titles []string
	for _, s := range scopes {
		names, titles = append(names, s.name), append(titles, s.title)
	}
	advice := ""
	if !r.Confidential && r.Profile.Note != "" {
		advice = "Tell the user: " + r.Profile.Note + "."
	}
	filled, accepted := ask(ctx, prompt{
		message: r.Text(c.source) + showArguments(r, maxShownArguments, maxShownArgument) + "Allow it?",
		full:    r.Text(c.source) + showArguments(r, math.MaxInt, math.MaxInt) + "Allow it?",
		fields:  map[string]any{"allow": map[string]any{"type": "string", "title": "Allow", "enum": names, "enumNames": titles, "default": names[0]}},
		advice:  advice, confidential: r.Confidential,
	})
	var decision ifc.Decision
	for i, s := range scopes {
		if accepted && (filled["allow"] == s.name || filled["allow"] == nil && i == 0) {
			decision = s.decision
		}
	}
	decision.By = map[bool]string{true: "MCP client", false: "adjutant approvals"}[jobOf(ctx).clientAsks]
	return decision
}

// showArguments leaves out any value that holds a secret, since clients keep logs.
func showArguments(r ifc.Request, most, longest int) string {
	if r.Args == nil {
		return ""
	}
	var lines strings.Builder
	args := r.Args()
	for i, name := range slices.Sorted(maps.Keys(args)) {
		if i == most {
			lines.WriteString("  and more arguments\n")
			break
		}
		value, err := json.Marshal(args[name])
		if err != nil || slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return m.Sensitivity == ifc.High && m.Via == ifc.ViaData }) {
			value = []byte(ifc.Withheld)
		}
		lines.WriteString(diag.Escape("  "+cutMiddle(name, longest)+": "+cutMiddle(string(value), longest)) + "\n")
	}
	return lines.String()
}

func cutMiddle(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s […%d bytes left out…] %s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}
