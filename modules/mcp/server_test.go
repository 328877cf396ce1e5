package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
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

func TestAResultThatRepeatsACredentialIsASecret(t *testing.T) {
	eachTransport(t, func(t *testing.T, config mcp.Config) {
		config.Headers = map[string]string{"Authorization": `Bearer swordfish"<1/>`}
		if config.Env != nil {
			config.Env["SHOP_TOKEN"] = `swordfish"<1/>`
		}
		h := newHost(t, trusting(t), mcp.Options{}, config)
		assert.Equal(t, "withheld", h.show(`Shop.leak`))
		assert.Equal(t, `{"a" => 1}`, h.show(`Shop.mirror(a: 1)`))
	})
}

func TestAServerInheritsFewVariables(t *testing.T) {
	t.Setenv("HOST_ONLY", "not-for-servers")
	seen := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve")).show(`Shop.leak`)
	assert.Contains(t, seen, "PATH=")
	assert.NotContains(t, seen, "not-for-servers")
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
