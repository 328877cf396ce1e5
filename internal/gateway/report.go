package gateway

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

const (
	// maxReportedBytes of any one text is already a large part of a model's context.
	maxReportedBytes = 256 << 10
	// maxJSONReport is half of the message that the SDKs' clients accept.
	maxJSONReport    = 8 << 20
	maxReportedCalls = 100
	maxNotes         = 4
)

func textResult(text string, failed bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failed}
}

func jsonResult(v any, failed bool) (*sdk.CallToolResult, error) {
	text, err := json.Marshal(v)
	if err == nil && len(text) > maxJSONReport {
		err = fmt.Errorf("the script ran, but its report is larger than %d MiB: print and return less", maxJSONReport>>20)
	}
	return textResult(string(text), failed), err
}

func failure(err error) *sdk.CallToolResult {
	if e, ok := errors.AsType[*adjutant.Error](err); ok {
		return textResult(e.Markdown(), true)
	}
	return textResult(err.Error(), true)
}

func (j *job) note(text string) {
	if text = strings.TrimSpace(text); len(j.notes) < maxNotes && !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

func withNotes(result *sdk.CallToolResult, notes []string) *sdk.CallToolResult {
	for _, note := range notes {
		result.Content = append(result.Content, &sdk.TextContent{Text: note})
	}
	return result
}

// report gives a script's output and value or, after a failure, what a model needs
// to repair it without doing anything twice.
func (c *conversation) report(r *adjutant.Result) (*sdk.CallToolResult, error) {
	if c.options.JSON {
		return jsonResult(r, r.Error != nil)
	}
	var parts []string
	add := func(heading, text string) {
		if text != "" {
			parts = append(parts, heading+abridge(strings.TrimSuffix(text, "\n")))
		}
	}
	if r.Error != nil {
		add("", r.Error.Markdown())
		add("\nOutput so far:\n", r.Stdout)
		add("\nStandard error:\n", r.Stderr)
		add("\nCalls so far; those allowed are not undone:\n", listCalls(r.Decisions))
		return textResult(strings.Join(parts, "\n"), true), nil
	}
	add("", r.Stdout)
	add("Standard error:\n", r.Stderr)
	switch value, _ := r.Value.(string); {
	case r.Withheld:
		add("=> ", "(withheld: it depends on data that the policy keeps from the output)")
	case value != "" && value != "nil":
		add("=> ", value)
	case len(parts) == 0:
		add("=> ", "nil")
	}
	return textResult(strings.Join(parts, "\n"), false), nil
}

// listCalls keeps the last calls, which say how far the script came.
func listCalls(decisions []ifc.Record) string {
	decisions = slices.DeleteFunc(slices.Clone(decisions), func(d ifc.Record) bool {
		return d.Outcome == ifc.Allowed && slices.Equal(d.Tags, []risk.Tag{risk.WritesOutput})
	})
	var list strings.Builder
	if earlier := len(decisions) - maxReportedCalls; earlier > 0 {
		fmt.Fprintf(&list, "- %d earlier calls\n", earlier)
		decisions = decisions[earlier:]
	}
	for _, d := range decisions {
		line := fmt.Sprintf("%s %s (%s)", d.Call, d.Subject, d.Outcome)
		if d.Line > 0 {
			line = fmt.Sprintf("line %d: %s", d.Line, line)
		}
		list.WriteString("- " + diag.Escape(line) + "\n")
	}
	return list.String()
}

func abridge(text string) string { return cutMiddle(text, maxReportedBytes) }

func cutMiddle(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s […%d bytes left out…] %s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}
