package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/internal/upstream/session"
)

// withResources adds two tools that stand for a server's resources. As tools they are
// searched for, profiled, judged and labelled like any other read.
func withResources(tools []*Tool) []*Tool {
	for _, t := range []*Tool{{
		Name: "list_resources", Hints: Hints{ReadOnly: true}, builtin: listResources,
		Description:  "List the server's resources, and the URI templates of those that it does not list.",
		InputSchema:  json.RawMessage(`{"type":"object","additionalProperties":false}`),
		OutputSchema: json.RawMessage(`{"type":"object","required":["resources","templates"],"properties":{"resources":` + listOf("uri") + `,"templates":` + listOf("uriTemplate") + `}}`),
	}, {
		// A server may fetch whatever URI it is given.
		Name: "read_resource", Hints: Hints{ReadOnly: true, OpenWorld: true}, builtin: readResource,
		Description: `Read a resource. It returns its text, a Hash with its bytes in Base64 under "blob", or an Array of these for one that has several parts.`,
		InputSchema: json.RawMessage(`{"type":"object","required":["uri"],"properties":{"uri":{"type":"string"}},"additionalProperties":false}`),
	}} {
		for slices.ContainsFunc(tools, func(own *Tool) bool { return methodName(own.Name) == t.Name }) {
			t.Name += "_mcp"
		}
		tools = append(tools, t)
	}
	return tools
}

func listOf(key string) string {
	const text = `{"type":"string"}`
	return fmt.Sprintf(`{"type":"array","items":{"type":"object","required":[%q,"name"],"properties":{%[1]q:%s,"name":%[2]s,"description":%[2]s,"mimeType":%[2]s}}}`, key, text)
}

func listResources(ctx context.Context, current *session.Session, _ json.RawMessage) (json.RawMessage, error) {
	resources, err := current.List(ctx, "resources/list", "resources")
	if err != nil {
		return nil, err
	}
	templates, err := current.List(ctx, "resources/templates/list", "resourceTemplates")
	if _, hasNone := errors.AsType[*session.Refusal](err); err != nil && !hasNone {
		return nil, err
	}
	return fmt.Appendf(nil, `{"resources":%s,"templates":%s}`, list(resources.Items), list(templates.Items)), nil
}

func readResource(ctx context.Context, current *session.Session, arguments json.RawMessage) (json.RawMessage, error) {
	var given struct{ URI string }
	if err := json.Unmarshal(arguments, &given); err != nil {
		return nil, err
	}
	raw, err := current.Call(ctx, session.Request{Method: "resources/read", Params: map[string]any{"uri": given.URI}})
	if err != nil {
		return nil, err
	}
	var result struct{ Contents blocks }
	if json.Unmarshal(raw, &result) != nil {
		return nil, errors.New("its answer is not a resource")
	}
	values := make([]json.RawMessage, len(result.Contents))
	for i, part := range result.Contents {
		var known struct{ Text json.RawMessage }
		values[i] = json.RawMessage(part)
		if json.Unmarshal(part, &known) == nil && known.Text != nil {
			values[i] = known.Text
		}
	}
	return oneOrList(values), nil
}
