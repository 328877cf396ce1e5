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
		{"two teas", "Looking.\n```ruby\ntea = Shop.price(name: \"tea\")\ntea.fetc(\"cents\") * 2\n```"},
		{`(?s)undefined method 'fetc'.*Shop.price shop/price was allowed`, "```ruby\ntea.fetch(\"cents\") * 2\n```"},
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
