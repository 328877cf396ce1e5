package gateway

import (
	"context"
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
	// maxJSONReport is half of the message that the SDKs' clients accept.
	maxJSONReport    = 8 << 20
	maxReportedCalls = 100
)

const killedThreadsText = "Threads killed because the script ended before they did: %d. A call that one had begun may or may not have acted, " +
	"and its later calls were not made. To wait for threads, call join on each, or use Parallel.each."

func textResult(text string, failed bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failed}
}

func jsonResult(v any, failed bool) (*sdk.CallToolResult, error) {
	text, err := json.Marshal(v)
	if err == nil && len(text) > maxJSONReport {
		err = errLargeReport
	}
	return textResult(string(text), failed), err
}

var errLargeReport = fmt.Errorf("the script ran, but its report is larger than %d MiB: print and return less", maxJSONReport>>20)

// boundedText refuses a report as soon as it is too large.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxJSONReport {
		return 0, errLargeReport
	}
	return b.text.Write(p)
}

func failure(err error) *sdk.CallToolResult {
	if e, ok := errors.AsType[*adjutant.Error](err); ok {
		return textResult(e.Markdown(), true)
	}
	return textResult(err.Error(), true)
}

// report returns a script's output and value or, after a failure, what a model needs
// to repair it without doing anything twice.
func (c *conversation) report(ctx context.Context, r *adjutant.Result) (*sdk.CallToolResult, error) {
	if c.JSON {
		var report boundedText
		err := r.WriteJSON(&report)
		return textResult(strings.TrimSuffix(report.text.String(), "\n"), r.Error != nil), err
	}
	attached := media{protocol: jobOf(ctx).protocol, names: map[string]string{}}
	var parts []string
	add := func(heading, text string, limit int) {
		if text != "" {
			parts = append(parts, heading+c.outputs.abridge(strings.TrimSuffix(text, "\n"), limit))
		}
	}
	stdout, stderr := attached.extract(r.Stdout), attached.extract(r.Stderr)
	if r.Error != nil {
		add("", r.Error.Markdown(), maxReplyBytes/3)
		add("\nOutput so far:\n", stdout, maxReplyBytes/2)
		add("\nStandard error:\n", stderr, maxAsideBytes)
		add("\nCalls so far; those allowed are not undone:\n", listCalls(r.Decisions), maxReplyBytes/2)
	} else {
		add("", stdout, maxReplyBytes)
		add("Standard error:\n", stderr, max(maxReplyBytes-len(stdout), maxAsideBytes))
		value, _ := r.Value.(string)
		value = attached.extract(value)
		// After output, a long value is usually only what the last loop returned.
		limit := max(maxReplyBytes-len(stdout)-len(stderr), maxAsideBytes)
		if stdout != "" && len(value) > limit {
			limit = maxAsideBytes / 3
		}
		switch {
		case r.Withheld:
			add("=> ", "(withheld: it depends on data that the policy keeps from the output)", maxAsideBytes)
		case value != "" && value != "nil":
			add("=> ", value, limit)
		case len(parts) == 0:
			add("=> ", "nil", maxAsideBytes)
		}
	}
	if r.KilledThreads > 0 {
		parts = append(parts, fmt.Sprintf(killedThreadsText, r.KilledThreads))
	}
	result := textResult(strings.Join(parts, "\n"), r.Error != nil)
	result.Content = append(result.Content, attached.blocks...)
	return result, nil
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
