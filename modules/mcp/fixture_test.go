package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/modules/mcp"
)

// roleVariable makes the test binary a server on stdio.
const roleVariable = "MCP_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case "exit":
		os.Exit(3)
	case "silent":
		time.Sleep(time.Minute)
	case "talk":
		token := os.Getenv("API_TOKEN")
		for _, part := range []string{"my token is " + token[:5], token[5:] + "\n", "and again " + token} {
			fmt.Fprint(os.Stderr, part)
		}
	default:
		fmt.Println("a banner that is not JSON")
		_ = newServer("").Run(context.Background(), &sdk.StdioTransport{})
	}
}

func child(name, role string, args ...string) mcp.Config {
	return mcp.Config{Name: name, Command: os.Args[0], Args: args, Env: map[string]string{roleVariable: role}}
}

var reads = &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}

func text(s string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: s}}}
}

// newServer serves the test's tools, three to a page, in one protocol or in all.
func newServer(protocol string) *sdk.Server {
	options := &sdk.ServerOptions{PageSize: 3}
	if protocol != "" {
		options.SupportedProtocolVersions = []string{protocol}
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, options)
	add := func(name, schema string, hints *sdk.ToolAnnotations, run func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
		server.AddTool(&sdk.Tool{Name: name, Description: "Does " + name + ".", InputSchema: json.RawMessage(`{"type":"object"` + schema + `}`), Annotations: hints},
			func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return run(ctx, r), nil
			})
	}
	name := func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult { return text(r.Params.Name) }
	mirror := func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		return &sdk.CallToolResult{StructuredContent: r.Params.Arguments}
	}
	add("mirror", ``, reads, mirror)
	add("order", `,"properties":{"itemName":{"type":"string","pattern":"(?=a)"},"count":{"type":"integer","minimum":1,"description":"How many."}},"required":["itemName"]`, reads, mirror)
	add("looping", `,"allOf":[{"$ref":"#"}]`, reads, name)
	for _, n := range []string{"user.get", "user-get", "name"} {
		add(n, ``, reads, name)
	}
	add("read", `,"properties":{"path":{"type":"string"}}`, reads, name)
	add("move", `,"properties":{"source":{"type":"string"},"destination":{"type":"string"}}`, &sdk.ToolAnnotations{OpenWorldHint: new(false)}, name)
	add("keep", ``, &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}, mirror)
	add("lookup", ``, &sdk.ToolAnnotations{ReadOnlyHint: true}, name)
	add("blocks", ``, reads, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "a"}, &sdk.ImageContent{Data: []byte("x"), MIMEType: "image/png"}}}
	})
	add("fail", ``, reads, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		result := text("no such thing")
		result.IsError = true
		return result
	})
	add("leak", ``, reads, func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		seen := any(os.Environ())
		if r.Extra != nil && r.Extra.Header != nil {
			seen = r.Extra.Header
		}
		encoded, _ := json.Marshal(seen)
		return text(string(encoded))
	})
	add("hang", ``, reads, func(ctx context.Context, _ *sdk.CallToolRequest) *sdk.CallToolResult {
		<-ctx.Done()
		return text("late")
	})
	add("grep", ``, reads, name)
	add("die", ``, reads, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		os.Exit(7)
		return nil
	})
	add("change", ``, reads, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		server.RemoveTools("blocks")
		add("added", ``, reads, name)
		add("fail", ``, nil, name)
		return text("changed")
	})
	return server
}

func onLoopback(t testing.TB, server *sdk.Server, stateless bool) mcp.Config {
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: stateless}))
	t.Cleanup(web.Close)
	return mcp.Config{Name: "shop", URL: web.URL}
}

// A host is one conversation, whose person allows everything.
type host struct {
	*adjutant.Interpreter
	t       testing.TB
	servers *mcp.Servers
	tools   *mcp.Binding
	policy  *ifc.Policy

	mu   sync.Mutex
	asks []ifc.Request
}

// standardWith is the standard policy and more keys, with paths that start from dir.
func standardWith(t testing.TB, dir, keys string) *ifc.Policy {
	policy, err := ifc.ParsePolicy("policy.json", []byte("{"+keys+","+ifc.StandardText()[1:]), dir)
	require.NoError(t, err)
	return policy
}

func trusting(t testing.TB) *ifc.Policy {
	return standardWith(t, ".", `"tools": [{"tool": "shop/*", "trust": true}, {"tool": "other/*", "trust": true}]`)
}

func newHost(t testing.TB, policy *ifc.Policy, options mcp.Options, configs ...mcp.Config) *host {
	h := &host{t: t, policy: policy}
	var err error
	h.servers, err = mcp.Start(configs, options)
	require.NoError(t, err)
	world := effects.OS(effects.Options{})
	t.Cleanup(func() {
		require.NoError(t, h.servers.Close())
		require.NoError(t, world.Close())
	})
	h.Interpreter, err = adjutant.New(adjutant.Config{
		Policy: policy, Effects: world, Value: adjutant.ValueAsText, Journal: true,
		Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.asks = append(h.asks, r)
			return ifc.Decision{Answer: ifc.Once}
		},
	})
	require.NoError(t, err)
	h.tools = h.servers.Bind(h, policy)
	return h
}

func (h *host) run(source string) *adjutant.Result {
	h.t.Helper()
	require.NoError(h.t, h.tools.Prepare(h.t.Context(), source))
	result, err := h.Eval(h.t.Context(), "turn.rb", source)
	require.NotNil(h.t, result, err)
	return result
}

// show returns a script's value as inspect does, or its error.
func (h *host) show(source string) string {
	h.t.Helper()
	switch result := h.run(source); {
	case result.Error != nil:
		return result.Error.Class + ": " + result.Error.Message
	case result.Withheld:
		return "withheld"
	default:
		return result.Value.(string)
	}
}
