package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mirrorServer is an MCP server whose tool, reflect, returns its arguments. With the
// argument "full" it also has a prompt, and a tool that asks the person. With "wordy"
// it has one whose result is large.
func mirrorServer() {
	options := new(sdk.ServerOptions)
	if len(os.Args) > 2 {
		options.SupportedProtocolVersions = os.Args[2:]
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "mirror"}, options)
	server.AddTool(&sdk.Tool{
		Name: "reflect", InputSchema: map[string]any{"type": "object"}, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{StructuredContent: r.Params.Arguments}, nil
	})
	if slices.Contains(os.Args, "wordy") {
		server.AddTool(&sdk.Tool{Name: "flood", InputSchema: map[string]any{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.Repeat("x", 5<<20)}}}, nil
		})
	}
	if slices.Contains(os.Args, "full") {
		server.AddPrompt(&sdk.Prompt{Name: "greet", Description: "Greets.", Arguments: []*sdk.PromptArgument{{Name: "who"}}},
			func(_ context.Context, r *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
				return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: "Hello, " + r.Params.Arguments["who"]}}}}, nil
			})
		server.AddTool(&sdk.Tool{Name: "survey", InputSchema: map[string]any{"type": "object"}}, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			if answer, ok := r.Params.InputResponses["q"]; ok {
				return &sdk.CallToolResult{StructuredContent: answer}, nil
			}
			schema := map[string]any{"type": "object", "properties": map[string]any{"allow": map[string]any{"type": "string"}}}
			return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"q": &sdk.ElicitParams{Mode: "form", Message: "Which?\nSay.", RequestedSchema: schema}}}, nil
		})
	}
	_ = server.Run(context.Background(), &sdk.StdioTransport{})
}

func mirrorServers(t testing.TB, args ...string) string {
	return writeJSON(t, filepath.Join(t.TempDir(), "servers.json"), map[string]any{"mcpServers": map[string]any{
		"mirror": map[string]any{"command": "mirror-server", "args": args, "env": map[string]string{"KEY": "${MIRROR_KEY:-}"}},
	}})
}

func rubyCall(code string) *sdk.CallToolParams {
	return &sdk.CallToolParams{Name: "run_ruby", Arguments: map[string]any{"code": code}}
}

func callText(t testing.TB, session *sdk.ClientSession, params *sdk.CallToolParams) string {
	result, err := session.CallTool(t.Context(), params)
	require.NoError(t, err)
	return textOf(result)
}

func TestResetKeepsWhatTheModelSaw(t *testing.T) {
	flags := []string{"--servers", mirrorServers(t), "--json"}
	a, other := goAgent(t, "", flags...), goAgent(t, "", flags...)
	require.False(t, a.ruby(`def twice = 2; kept = 1; puts Mirror.reflect(a: 1); gets`, "once").Failed)
	assert.Contains(t, a.ruby(`kept + twice`).Text, `"value":3`)
	r := other.ruby(`[defined?(kept), defined?(twice)]`)
	assert.Contains(t, r.Text, `"value":[null,null]`)
	assert.NotContains(t, r.Text, "mirror/reflect", "labels do not cross to another conversation")

	a(toolCall{Tool: "reset"})
	assert.Regexp(t, `"value":\[null,null,"method"\].*"control":.*mirror/reflect`, a.ruby(`[defined?(kept), defined?(twice), defined?(Mirror.reflect)]`).Text)
}

func TestAssessAndRehearseChangeNothing(t *testing.T) {
	dir := t.TempDir()
	a := goAgent(t, "", "--servers", mirrorServers(t), "--allow-write", dir)
	a.ruby(`word = "draft"`)
	code := map[string]any{"code": fmt.Sprintf(`File.write(%q, word << "!"); Mirror.reflect`, filepath.Join(dir, "out"))}
	assert.Regexp(t, `(?s)File\.write.*Mirror\.reflect`, a(toolCall{"assess_ruby", code, nil}).Text)
	r := a(toolCall{"rehearse_ruby", code, []string{"once"}})
	assert.Regexp(t, `(?s)\+draft!.*incomplete`, r.Text)
	assert.NoFileExists(t, filepath.Join(dir, "out"))
	assert.Equal(t, `=> "draft"`, a.ruby(`word`).Text)
	for _, tool := range []string{"run_ruby", "assess_ruby", "rehearse_ruby"} {
		r := a(toolCall{tool, map[string]any{"code": "def a"}, nil})
		assert.True(t, r.Failed)
		assert.Contains(t, r.Text, "missing-end")
	}
}

func TestAScriptCannotReadTheServersCredentials(t *testing.T) {
	t.Setenv("MIRROR_KEY", "open-sesame")
	servers := mirrorServers(t)
	a := goAgent(t, "", "--servers", servers, "--allow-env", "*", "--allow-read", filepath.Dir(servers))
	assert.Equal(t, "=> false", a.ruby(`ENV.key?("MIRROR_KEY")`, "once").Text)
	assert.Contains(t, a.ruby(fmt.Sprintf(`File.read(%q)`, servers)).Text, "GrantDeniedError")
}

func TestAnAskQuotesEarlierScripts(t *testing.T) {
	a := goAgent(t, "", "--servers", mirrorServers(t))
	a.ruby(`found = Mirror.reflect(a: 1)`, "once")
	r := a.ruby(`Mirror.reflect(found:)`)
	require.Len(t, r.Asks, 1)
	assert.Contains(t, r.Asks[0], "turn2.rb:1 wants to call")
	assert.Contains(t, r.Asks[0], "read at turn1.rb:1\n      1 | found = Mirror.reflect(a: 1)\n")
	assert.Contains(t, r.Asks[0], "which was in the result of turn1.rb\n")
}

func TestManyAsks(t *testing.T) {
	// Each call depends on the last one's result, so looking ahead finds none.
	const twelve = `(1..12).reduce(0) { |n, _| Mirror.reflect(n:)["n"] + 1 }`
	always := slices.Repeat([]string{"once"}, 12)
	assert.Equal(t, "=> 12", goAgent(t, protocols[0], "--servers", mirrorServers(t)).ruby(twelve, always...).Text)

	a := goAgent(t, protocols[1], "--servers", mirrorServers(t))
	r := a.ruby(twelve, always...)
	assert.Len(t, r.Asks, 9)
	assert.Contains(t, r.Text, "at most nine times")
	r = a.ruby(`12.times { Mirror.reflect(n: _1) }`, "once")
	assert.Equal(t, "=> 12", r.Text)
	assert.Len(t, r.Asks, 1)
}

func TestOnlyTheQuestionsOwnStateAnswersIt(t *testing.T) {
	session := connect(t, gatewayCommand("--servers", mirrorServers(t)), protocols[1], &sdk.ClientOptions{
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true},
		Capabilities:   &sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{}},
	})
	const code = `puts "before"; Mirror.reflect(a: 1)`
	answered := func(code, state string) *sdk.CallToolParams {
		params := rubyCall(code)
		params.RequestState, params.InputResponses = state, sdk.InputResponseMap{"approval": &sdk.ElicitResult{Action: "accept"}}
		return params
	}
	smuggled := &sdk.CallToolParams{Name: "run_ruby", Arguments: map[string]any{"code": code, "allow": "once"}}
	assert.Contains(t, callText(t, session, smuggled), "takes one argument")
	asked, err := session.CallTool(t.Context(), answered(code, ""))
	require.NoError(t, err)
	require.True(t, asked.NeedsInput(), "an answer sent ahead counts for nothing")

	assert.Contains(t, callText(t, session, answered(code, asked.RequestState+"x")), "no script is waiting")
	assert.Contains(t, callText(t, session, answered("1", asked.RequestState)), "no script is waiting")
	assert.Equal(t, "before\n=> {\"a\" => 1}", callText(t, session, answered(code, asked.RequestState)))
	assert.Contains(t, callText(t, session, answered(code, asked.RequestState)), "no script is waiting")

	asked, err = session.CallTool(t.Context(), rubyCall(code))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^=> 2\nThe previous script was stopped.*before`, callText(t, session, rubyCall("2")))
	assert.Contains(t, callText(t, session, answered(code, asked.RequestState)), "no script is waiting")
}

func TestCancellingStopsTheScript(t *testing.T) {
	for _, protocol := range protocols {
		ctx, cancel := context.WithCancel(t.Context())
		session := connect(t, gatewayCommand("--timeout", "1h"), protocol, &sdk.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { cancel() },
		})
		params := rubyCall(`kept = 1; sleep`)
		params.Meta = sdk.Meta{"progressToken": 1}
		_, err := session.CallTool(ctx, params)
		require.ErrorIs(t, err, context.Canceled)
		assert.Regexp(t, `(?s)^=> 1\n.*Interrupt`, callText(t, session, rubyCall(`kept`)))
	}
}

func TestReviewAsksThroughTheClient(t *testing.T) {
	a := goAgent(t, "", "--review", "--json")
	assert.Contains(t, a.ruby(`1`, "no").Text, `"status":"rejected"`)
	assert.Contains(t, a.ruby(`2**70`, "once").Text, `"value":1180591620717411303424`)
}

// BenchmarkToolCall times one tool on stdio: called directly, by a script that
// calls it many times, and by a script of its own each time.
func BenchmarkToolCall(b *testing.B) {
	gateway := func(b *testing.B) *sdk.ClientSession {
		servers, policy := mirrorServers(b), filepath.Join(b.TempDir(), "policy.json")
		require.NoError(b, exec.Command("adjutant", "policy", "init", "--servers", servers, policy).Run())
		session := connect(b, gatewayCommand("--servers", servers, "--policy", policy, "--timeout", time.Hour.String()), "", nil)
		callText(b, session, rubyCall(`Mirror.reflect`))
		return session
	}
	b.Run("direct", func(b *testing.B) {
		session := connect(b, exec.Command("mirror-server"), "", nil)
		for b.Loop() {
			callText(b, session, &sdk.CallToolParams{Name: "reflect", Arguments: map[string]any{"word": "hello"}})
		}
	})
	b.Run("in a script", func(b *testing.B) {
		session := gateway(b)
		b.ResetTimer()
		require.Equal(b, fmt.Sprint("=> ", b.N), callText(b, session, rubyCall(fmt.Sprint(b.N, `.times { Mirror.reflect(word: "hello") }`))))
	})
	b.Run("a script each", func(b *testing.B) {
		session := gateway(b)
		for b.Loop() {
			require.Equal(b, `=> {"word" => "hello"}`, callText(b, session, rubyCall(`Mirror.reflect(word: "hello")`)))
		}
	})
}
