package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
)

func shopServers(t *testing.T) string {
	type item struct {
		Name string `json:"name"`
	}
	shop := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	sdk.AddTool(shop, &sdk.Tool{Name: "price"}, func(_ context.Context, _ *sdk.CallToolRequest, in item) (*sdk.CallToolResult, map[string]int, error) {
		return nil, map[string]int{"cents": 100 * len(in.Name)}, nil
	})
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return shop }, nil))
	t.Cleanup(web.Close)
	file := filepath.Join(t.TempDir(), "servers.json")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, `{"mcpServers": {"shop": {"url": %q}}}`, web.URL), 0o600))
	return file
}

func TestAModelRepairsItsScript(t *testing.T) {
	turns := []struct{ hears, says string }{
		{"two teas", "Looking.\n```ruby\ntea = Shop.price(name: \"tea\")\ntea.fetch(\"cent\") * 2\n```"},
		{`(?s)key not found.*Shop.price shop/price was allowed`, "```ruby\ntea.fetch(\"cents\") * 2\n```"},
		{`^=> 600$`, "Six dollars."},
	}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []message }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		assert.Equal(t, "/v1/chat/completions Bearer key", r.URL.Path+" "+r.Header.Get("Authorization"))
		assert.Contains(t, request.Messages[0].Content, "Shop.price(name: String)")
		turn := turns[len(request.Messages)/2-1]
		assert.Regexp(t, turn.hears, request.Messages[len(request.Messages)-1].Content)
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message{"assistant", turn.says}}}}))
	}))
	defer model.Close()

	asks := 0
	a := agent{chat: chat{model.URL + "/v1", "scripted", "key"}, servers: shopServers(t), log: io.Discard}
	a.decide = func(context.Context, ifc.Request) ifc.Decision {
		asks++
		return ifc.Decision{Answer: ifc.Once}
	}
	answer, err := a.work(t.Context(), "What do two teas cost?")
	require.NoError(t, err)
	assert.Equal(t, "Six dollars.", answer)
	assert.Equal(t, 1, asks)
}

func TestAnEndpointsRefusalIsReported(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "wrong key", http.StatusUnauthorized) }))
	defer model.Close()
	a := agent{chat: chat{url: model.URL}, decide: askOnTerminal(nil), log: io.Discard}
	_, err := a.work(t.Context(), "anything")
	assert.ErrorContains(t, err, "401 Unauthorized: wrong key")
}

// scripted returns an agent whose endpoint gives these answers in turn: a status, or a choice.
func scripted(t *testing.T, log io.Writer, answers ...any) agent {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		answer := answers[0]
		answers = answers[min(1, len(answers)-1):]
		if status, ok := answer.(int); ok {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			return
		}
		fmt.Fprintf(w, `{"choices": [%s]}`, answer)
	}))
	t.Cleanup(model.Close)
	return agent{chat: chat{url: model.URL}, decide: askOnTerminal(nil), log: log}
}

func choice(content, reason string) string {
	return fmt.Sprintf(`{"message": {"content": %q}, "finish_reason": %q}`, content, reason)
}

func TestOnlyAWholeReplyIsActedOn(t *testing.T) {
	const script = "```ruby\nputs 6 * 7\n"
	for _, first := range []string{choice(script, "length"), choice(script+"```", "length"), choice(script, "stop"), choice("The answer is", "length"), choice(script+"```\n"+script+"```", "stop")} {
		var log strings.Builder
		answer, err := scripted(t, &log, first, choice("Done.", "stop")).work(t.Context(), "anything")
		require.NoError(t, err)
		assert.Equal(t, "Done.", answer)
		assert.Equal(t, notRun+"\n", log.String(), first)
	}
}

func TestNoReplyIsAnError(t *testing.T) {
	for first, want := range map[string]string{
		`{"message": {"content": null}, "finish_reason": "tool_calls"}`: `finish_reason is "tool_calls"`,
		`{"message": {"content": null, "refusal": "I will not."}}`:      "I will not.",
		choice("Some", "content_filter"):                                "content_filter",
	} {
		_, err := scripted(t, io.Discard, first).work(t.Context(), "anything")
		assert.ErrorContains(t, err, want)
	}
}

func TestABusyEndpointIsTriedAgain(t *testing.T) {
	answer, err := scripted(t, io.Discard, http.StatusTooManyRequests, http.StatusServiceUnavailable, choice("Done.", "stop")).work(t.Context(), "anything")
	require.NoError(t, err)
	assert.Equal(t, "Done.", answer)
	_, err = scripted(t, io.Discard, http.StatusTooManyRequests).work(t.Context(), "anything")
	assert.ErrorContains(t, err, "429")
}
