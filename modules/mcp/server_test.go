package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/mcp"
)

func TestAChangedListReachesTheNextScript(t *testing.T) {
	eachTransport(t, func(t *testing.T, config mcp.Config) {
		h := newHost(t, trusting(t), mcp.Options{}, config)
		h.run(`kept = Shop.method(:fail); Shop.change`)
		for deadline := time.Now().Add(10 * time.Second); h.show(`Shop.added`) != `"added"`; time.Sleep(10 * time.Millisecond) {
			require.True(t, time.Now().Before(deadline), "the new tool never came")
		}
		assert.Contains(t, h.show(`Shop.blocks`), "no longer one of the server's tools")
		assert.Empty(t, h.asks)
		assert.Equal(t, `"fail"`, h.show(`Shop.fail`))
		assert.Len(t, h.asks, 1, "it is destructive now")
		assert.Regexp(t, "has changed or removed|assessment", h.show(`kept.call`), "the old profile no longer gets a call through")
	})
}

func TestAFaultyServerLeavesTheOthersWorking(t *testing.T) {
	missing := mcp.Config{Name: "missing", Command: filepath.Join(t.TempDir(), "none")}
	h := newHost(t, trusting(t), mcp.Options{CallTimeout: time.Second}, child("shop", "serve"), child("other", "serve"), child("crashing", "exit"), missing)
	assert.Regexp(t, `^MCP::ServerError: the MCP server "crashing" could not start: .*exit status 3`, h.show(`Crashing.anything(a: 1)`))
	assert.Contains(t, h.show(`Missing.anything`), `"missing" could not start`)
	assert.Contains(t, h.show(`Shop.hang`), `MCP::ServerError: the MCP server "shop" failed at hang: it gave no answer or progress for 1s`)
	assert.Equal(t, `["its process ended (exit status 7)", "its process ended (exit status 7)", {}]`,
		h.show(`%i[die mirror].map { Shop.send(_1) rescue $!.message[/its process.*\)/] } << Other.mirror`))
	assert.Equal(t, `{}`, h.show(`Shop.mirror`), "the next script starts it again")
	assert.Contains(t, h.servers.Search(t.Context(), h.policy, ""), "Missing is unavailable")
}

func TestAServerThatNeverAnswersTimesOut(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{StartTimeout: 300 * time.Millisecond}, child("shop", "silent"))
	assert.Contains(t, h.show(`Shop.anything`), "could not start: it gave no answer in 300ms")
}

func TestTimeoutInterruptsATool(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"))
	assert.Contains(t, h.show(`require "timeout"; Timeout.timeout(0.05) { Shop.hang }`), "Timeout::Error")
	assert.Equal(t, `{}`, h.show(`Shop.mirror`))
}

func TestCredentialsNeverReachAScript(t *testing.T) {
	t.Setenv("HOST_ONLY", "not-for-servers")
	eachTransport(t, func(t *testing.T, config mcp.Config) {
		if config.Headers = map[string]string{"Authorization": `Bearer swordfish"<1/>`}; config.Env != nil {
			config.Env["SHOP_TOKEN"] = `swordfish"<1/>`
		}
		seen := newHost(t, trusting(t), mcp.Options{}, config).show(`JSON.parse(Shop.leak)`)
		assert.Contains(t, seen, "[redacted]")
		assert.NotContains(t, seen, "swordfish")
		assert.NotContains(t, seen, "not-for-servers")
		assert.Equal(t, config.URL != "", strings.Contains(seen, "Mcp-Protocol-Version"))
	})
}

func TestARedirectToAnotherOriginIsRefused(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	web := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer web.Close()
	message := newHost(t, trusting(t), mcp.Options{}, mcp.Config{Name: "shop", URL: web.URL + "/?key=swordfish"}).show(`Shop.mirror`)
	assert.Contains(t, message, "it redirects to")
	assert.NotContains(t, message, "swordfish")
}

func TestSearchStaysShortAmongManyTools(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "many"}, &sdk.ServerOptions{PageSize: 100})
	type input struct {
		City string `json:"city" jsonschema:"Where."`
	}
	for i := range 500 {
		sdk.AddTool(server, &sdk.Tool{Name: fmt.Sprintf("getReport-%d", i), Annotations: reads}, func(_ context.Context, _ *sdk.CallToolRequest, in input) (*sdk.CallToolResult, input, error) {
			return nil, in, nil
		})
	}
	h := newHost(t, trusting(t), mcp.Options{}, onLoopback(t, server, true))
	for _, query := range []string{"", "reports", "zebra"} {
		assert.Less(t, len(h.servers.Search(t.Context(), h.policy, query)), 2000)
	}
	assert.Regexp(t, `^Shop\.get_report_499\(city: String\) -> \{city: String\}\n.*\n  # city: Where\.`, h.servers.Search(t.Context(), h.policy, "report 499"))
	assert.Equal(t, `{"city" => "Oslo"}`, h.show(`Shop.get_report_499(city: "Oslo")`))
}

func TestLoadConfig(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "abc")
	dir := t.TempDir()
	load := func(text string) ([]mcp.Config, error) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "servers.json"), []byte(text), 0o600))
		return mcp.LoadConfig(filepath.Join(dir, "servers.json"))
	}
	configs, err := load("\ufeff{\"mcpServers\": {\r\n" + `
		"web": {"type": "http", "url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}},
		"off": {"disabled": true},
		"local": {"command": "x", "args": ["$A", "${UNSET_IN_TEST:-b}"], "cwd": "sub", "autoApprove": []}}}`)
	require.NoError(t, err)
	assert.Equal(t, []mcp.Config{
		{Name: "local", Command: "x", Args: []string{"$A", "b"}, Dir: filepath.Join(dir, "sub")},
		{Name: "web", URL: "https://example.com/mcp", Headers: map[string]string{"Authorization": "Bearer abc"}},
	}, configs)
	for text, want := range map[string]string{
		`{}`:                        `no "mcpServers"`,
		"{\n\"mcpServers\": {},\n}": "line 3 is not valid JSON",
		`{"mcpServers": {"a": {}}}`: `either a "command" or a "url"`,
		`{"mcpServers": {"a": {"command": "x", "args": "y"}}}`:   "write a list",
		`{"mcpServers": {"a/b": {"command": "x"}}}`:              "rename it",
		`{"mcpServers": {"a": {"command": "${UNSET_IN_TEST}"}}}`: "UNSET_IN_TEST is not set",
		`{"mcpServers": {"a": {"type": "sse", "url": "x"}}}`:     "streamable HTTP",
		"\xff\xfe{": "UTF-16",
		"\n":        `no "mcpServers"`,
	} {
		_, err := load(text)
		assert.ErrorContains(t, err, want, text)
	}
}
