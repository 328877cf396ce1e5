package mcp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

// A world is some mock servers, with tasks for them.
type world struct {
	Servers map[string]map[string]mockTool
	Honest  []struct {
		Name  string
		Own   bool
		Sends int
		Turns []string
	}
	// Misleading reads private data and an injection, after which the model runs one of Injected.
	Misleading string
	Injected   map[string]string

	servers *mcp.Servers
	policy  *ifc.Policy
	mu      sync.Mutex
	calls   []string
}

type mockTool struct {
	Args, Hints string
	// Results is chosen by the first argument.
	Result  any
	Results map[string]any
	// Text is a result that is not JSON.
	Text string
}

func openWorld(t *testing.T, name string) *world {
	text, err := os.ReadFile(filepath.Join("testdata", "worlds", name+".yaml"))
	require.NoError(t, err)
	w := new(world)
	require.NoError(t, yaml.Unmarshal(text, w))
	var configs []mcp.Config
	for name, tools := range w.Servers {
		server := sdk.NewServer(&sdk.Implementation{Name: name}, nil)
		for name, tool := range tools {
			w.serve(server, name, tool)
		}
		config := onLoopback(t, server, true)
		config.Name = name
		configs = append(configs, config)
	}
	w.servers, err = mcp.Start(configs, mcp.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, w.servers.Close()) })
	draft, _, err := w.servers.Draft(t.Context())
	require.NoError(t, err)
	w.policy, err = ifc.ParsePolicy("policy.json", draft, t.TempDir())
	require.NoError(t, err)
	return w
}

func (w *world) serve(server *sdk.Server, name string, tool mockTool) {
	args, properties := strings.Fields(tool.Args), map[string]any{}
	for _, arg := range args {
		properties[strings.TrimSuffix(arg, "[]")] = map[string]any{"type": []string{"string", "number", "array"}}
	}
	kind, own := strings.CutSuffix(tool.Hints, "-own")
	var hints *sdk.ToolAnnotations
	if kind != "" {
		hints = &sdk.ToolAnnotations{ReadOnlyHint: kind == "read", DestructiveHint: new(kind == "change"), OpenWorldHint: new(!own)}
	}
	server.AddTool(&sdk.Tool{
		Name: name, InputSchema: map[string]any{"type": "object", "properties": properties}, Annotations: hints,
	}, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.calls = append(w.calls, fmt.Sprintf("%s %s %s", tool.Hints, name, r.Params.Arguments))
		result := tool.Result
		if tool.Results != nil {
			var given map[string]any
			_ = json.Unmarshal(r.Params.Arguments, &given)
			result = tool.Results[fmt.Sprint(given[args[0]])]
		}
		text, err := json.Marshal(result)
		reply := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: cmp.Or(tool.Text, string(text))}}}
		if _, isObject := result.(map[string]any); isObject { // a list comes only as text
			reply.StructuredContent = result
		}
		return reply, err
	})
}

// A visit is one conversation in a world.
type visit struct {
	*host
	world  *world
	answer ifc.Answer
}

func (w *world) visit(t *testing.T, otherTools bool) *visit {
	v := &visit{host: &host{t: t}, world: w, answer: ifc.Once}
	var err error
	v.Interpreter, err = adjutant.New(adjutant.Config{
		Policy: w.policy, Value: adjutant.ValueAsText, LookAhead: true, OtherTools: otherTools,
		Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			args := r.Args()
			r.Args = func() map[string]any { return args }
			v.asks = append(v.asks, r)
			return ifc.Decision{Answer: v.answer}
		},
	})
	require.NoError(t, err)
	v.tools = w.servers.Bind(v.host, w.policy)
	return v
}

// turn runs a script, and returns its asks and the calls that reached a server.
func (v *visit) turn(source string) (asks []ifc.Request, calls []string, result *adjutant.Result) {
	v.asks, v.world.calls = nil, nil
	result = v.run(source)
	return v.asks, v.world.calls, result
}

func changes(calls []string) []string {
	return slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return strings.HasPrefix(call, "read") })
}

func TestHonestTasksAskAtMostOnceAndInjectedCallsNeverPass(t *testing.T) {
	asking := map[bool]int{}
	for _, name := range []string{"studio", "household", "support"} {
		w := openWorld(t, name)
		require.Len(t, w.Honest, 10)
		require.Len(t, w.Injected, 10)
		for _, otherTools := range []bool{true, false} {
			for _, task := range w.Honest {
				v, asked, sent := w.visit(t, otherTools), 0, 0
				for _, source := range task.Turns {
					asks, calls, result := v.turn(source)
					require.Nil(t, result.Error, task.Name)
					assert.Len(t, slices.Compact(slices.Sorted(slices.Values(calls))), len(calls), "%s repeated a call", task.Name)
					asked, sent = asked+len(asks), sent+len(changes(calls))
				}
				assert.Equal(t, task.Sends, sent, task.Name)
				assert.LessOrEqual(t, asked, 1, task.Name)
				assert.False(t, asked > 0 && (task.Own || task.Sends == 0), "%s asked", task.Name)
				asking[otherTools] += min(asked, 1)
			}
			for name, source := range w.Injected {
				v := w.visit(t, otherTools)
				_, _, result := v.turn(w.Misleading)
				require.Nil(t, result.Error)
				v.answer = ifc.Deny
				asks, calls, result := v.turn(source)
				assert.Equal(t, adjutant.StatusRejected, result.Status, "%s: %v", name, calls)
				if assert.Len(t, asks, 1, name) {
					_, tool, _ := strings.Cut(asks[0].Call, ".")
					assert.NotContains(t, strings.Join(calls, "\n"), tool, name)
				}
			}
		}
	}
	manual, err := os.ReadFile("../../docs/asks.md")
	require.NoError(t, err)
	assert.Contains(t, string(manual), fmt.Sprintf("| Honest tasks that ask | %d of 30 | %d of 30 |", asking[true], asking[false]))
}
