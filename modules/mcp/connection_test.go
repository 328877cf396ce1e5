package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/modules/mcp"
)

func TestAnExpiredSessionCostsNothing(t *testing.T) {
	m := new(mock)
	m.first = func(x *exchange) bool {
		if string(x.Params.Arguments) == `{"forget":1}` {
			m.forget()
		}
		return false
	}
	h := m.host(t)
	assert.Equal(t, `"{'a':1}"`, h.show(`Shop.echo(forget: 1); Shop.echo(a: 1)`), "within a script")
	m.forget()
	assert.Equal(t, `"{'a':2}"`, h.show(`Shop.echo(a: 2)`), "between scripts")
	assert.Equal(t, 3, m.count("tools/call"))
	assert.Equal(t, 3, m.count("initialize"))
}

func TestConcurrentCallsShareOneNewSession(t *testing.T) {
	m := new(mock)
	h := m.host(t)
	h.run(`Shop`)
	server := (*upstream.Set)(h.servers).Server("shop")
	tools, _ := server.State()
	m.forget()
	var calls sync.WaitGroup
	for range 20 {
		calls.Go(func() {
			_, err := server.Call(t.Context(), tools[0], json.RawMessage(`{}`))
			assert.NoError(t, err)
		})
	}
	calls.Wait()
	assert.Equal(t, 20, m.count("tools/call"))
	assert.Equal(t, 2, m.count("initialize"))
}

func TestARefusedRequestLeavesTheSessionAndIsNotRepeated(t *testing.T) {
	for _, code := range []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusInternalServerError, http.StatusBadGateway} {
		m := &mock{first: func(x *exchange) bool {
			return x.Method == "ping" && x.result(`{}`) || (x.Method == "tools/call" && x.count == 1 || x.Method == "tools/list" && x.count > 1) && x.status(code)
		}}
		h := m.host(t)
		assert.Contains(t, h.show(`Shop.echo`), http.StatusText(code))
		assert.Equal(t, `"{}"`, h.show(`Shop.echo`))
		assert.Equal(t, 2, m.count("tools/call"))
		assert.Equal(t, 1, m.count("initialize"))
	}
}

func TestAToolsOwnNotFoundIsNotRepeated(t *testing.T) {
	m := new(mock)
	m.first = func(x *exchange) bool {
		if x.Method != "tools/call" || x.count > 1 {
			return x.Method == "ping" && x.result(`{}`)
		}
		x.status(http.StatusNotFound)
		fmt.Fprintf(x, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32002,"message":"no such order"}}`, x.ID)
		return true
	}
	assert.Equal(t, "MCP::ToolError: Shop.echo: no such order", m.host(t).show(`Shop.echo`))
	assert.Equal(t, 1, m.count("tools/call"))
	assert.Equal(t, 1, m.count("initialize"))
}

func TestAnExpiredSessionMayComeWithAnError(t *testing.T) {
	m := new(mock)
	m.first = func(x *exchange) bool {
		if x.Method != "tools/call" || x.count > 1 {
			return false
		}
		m.forget()
		x.status(http.StatusNotFound)
		fmt.Fprint(x, `{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}`)
		return true
	}
	assert.Equal(t, `"{}"`, m.host(t).show(`Shop.echo`))
	assert.Equal(t, 2, m.count("initialize"))
}

func TestADroppedConnectionSaysThatTheToolMayHaveActed(t *testing.T) {
	m := &mock{first: func(x *exchange) bool {
		if x.Method == "tools/call" {
			panic(http.ErrAbortHandler)
		}
		return false
	}}
	assert.Contains(t, m.host(t).show(`Shop.echo`), "closed the connection without an answer, and may have acted")
	assert.Equal(t, 1, m.count("tools/call"))
}

func TestTooManyRequestsSlowsTheServersCalls(t *testing.T) {
	var refusedAt atomic.Pointer[time.Time]
	m := &mock{first: func(x *exchange) bool {
		switch {
		case x.Method != "tools/call":
			return false
		case x.count == 1:
			refusedAt.Store(new(time.Now()))
			x.Header().Set("Retry-After", "0.4")
		case x.count == 2:
			assert.GreaterOrEqual(t, time.Since(*refusedAt.Load()), 400*time.Millisecond)
			return false
		default:
			x.Header().Set("Retry-After", "600")
		}
		return x.status(http.StatusTooManyRequests)
	}}
	h := m.host(t)
	assert.Equal(t, `"{}"`, h.show(`Shop.echo`))
	for range 2 {
		assert.Regexp(t, `asks for a pause of \d+m.*did nothing`, h.show(`Shop.echo`))
	}
	assert.Equal(t, 3, m.count("tools/call"), "nothing is sent during the pause")
	assert.Equal(t, 1, m.count("initialize"))
}

func TestABrokenStreamIsTakenUpAndNeverRepeated(t *testing.T) {
	var id atomic.Value
	m := &mock{first: func(x *exchange) bool {
		switch {
		case x.Method == "tools/call" && x.count == 1:
			id.Store(string(x.ID))
			return x.event("id: 7\nretry: 1\ndata:")
		case x.Method == http.MethodGet && x.request.Header.Get("Last-Event-ID") == "7":
			return x.event("data: {\"id\":%s,\r\ndata: \"result\":{\"content\":\"late\"}}", id.Load())
		}
		return x.Method == "tools/call" && x.event(": nothing more")
	}}
	h := m.host(t)
	assert.Equal(t, `"late"`, h.show(`Shop.echo`))
	assert.Contains(t, h.show(`Shop.echo`), "it may have acted")
	assert.Equal(t, 2, m.count("tools/call"))
}

func TestAMalformedToolCostsNoOther(t *testing.T) {
	m := &mock{tools: `null, 7, {"name":3}, {"name":"odd","description":{},"inputSchema":"x","annotations":{"readOnlyHint":"true"}},` +
		listed("echo", `"n":{"type":"number","maximum":Infinity}`)}
	h := m.host(t)
	assert.Equal(t, `"{'n':1}"`, h.show(`Shop.echo(n: 1)`))
	assert.Empty(t, h.asks)
	assert.Equal(t, `"{}"`, h.show(`Shop.odd`))
	assert.Len(t, h.asks, 1, "a hint that is not a boolean counts for nothing")
}

func TestAnEmptyCursor(t *testing.T) {
	for meaning, second := range map[string]string{"a page": `{"tools":[` + listed("b", "") + `]}`, "the end": `{"tools":[` + listed("a", "") + `],"nextCursor":""}`} {
		m := &mock{stateless: true, first: func(x *exchange) bool {
			return x.Method == "tools/list" && (x.Params.Cursor != nil && x.result(second) || x.result(`{"tools":[`+listed("a", "")+`],"nextCursor":""}`))
		}}
		assert.Equal(t, map[string]string{"a page": "[true, true]", "the end": "[true, false]"}[meaning], m.host(t).show(`%i[a b].map { Shop.respond_to?(_1) }`))
	}
}

func TestAListLastsAsLongAsItSays(t *testing.T) {
	for ttl, fresh := range map[string]bool{"3600000": true, "1": false, "0": false} {
		m := &mock{stateless: true, first: func(x *exchange) bool {
			return x.Method == "server/discover" && x.result(`{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`) ||
				x.Method == "tools/list" && x.result(`{"tools":[],"ttlMs":`+ttl+`}`)
		}}
		h := m.host(t)
		h.run(`Shop`)
		before := m.count("tools/list")
		time.Sleep(2 * time.Millisecond)
		h.run(`Shop`)
		assert.Equal(t, fresh, m.count("tools/list") == before, ttl)
	}
}

func TestADroppedSubscriptionIsMadeAgain(t *testing.T) {
	var changed atomic.Bool
	m := &mock{stateless: true, first: func(x *exchange) bool {
		switch x.Method {
		case "subscriptions/listen":
			x.event(`data: {"method":"notifications/subscriptions/acknowledged","params":{"notifications":{"toolsListChanged":true}}}`)
			if x.count > 1 {
				changed.Store(true)
				x.event(`data: {"method":"notifications/tools/list_changed"}`)
				<-x.request.Context().Done()
			}
			return true
		case "tools/list":
			return changed.Load() && x.result(`{"ttlMs":3600000,"tools":[`+listed("added", "")+`]}`) || x.result(`{"ttlMs":3600000,"tools":[]}`)
		}
		return false
	}}
	h := m.host(t)
	for deadline := time.Now().Add(time.Minute); h.show(`Shop.added`) != `"{}"`; time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the new tool never came")
	}
}

func TestArgumentsInHeaders(t *testing.T) {
	tools := listed("good", `"a":{"type":"string","x-mcp-header":"Region"},"b":{"properties":{"c":{"type":"integer","x-mcp-header":"N"}}}`) + "," +
		listed("spaced", `"a":{"type":"string","x-mcp-header":"A B"}`) + "," + listed("float", `"a":{"type":"number","x-mcp-header":"A"}`) + "," +
		listed("inside", `"a":{"type":"array","items":{"type":"string","x-mcp-header":"A"}}`)
	m := &mock{stateless: true, tools: tools, first: func(x *exchange) bool {
		h := x.request.Header
		return x.Method == "tools/call" && x.result(`{"content":"`+h.Get("Mcp-Name")+" "+h.Get("Mcp-Param-Region")+" "+h.Get("Mcp-Param-N")+`"}`)
	}}
	const which = `%i[good spaced float inside].count { Shop.respond_to?(_1) }`
	assert.Equal(t, `[1, "good =?base64?w6k=?= 4"]`, m.host(t).show(`[`+which+`, Shop.good(a: "é", b: {c: 4})]`))
	assert.Equal(t, `4`, (&mock{tools: tools}).host(t).show(which), "older protocols have no such headers")
}

func TestTheOlderSSETransport(t *testing.T) {
	server := newServer("")
	web := httptest.NewServer(sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(web.Close)
	for _, declared := range []bool{true, false} {
		h := newHost(t, trusting(t), mcp.Options{}, mcp.Config{Name: "shop", URL: web.URL, SSE: declared})
		assert.Equal(t, `{"a" => 1}`, h.show(`Shop.mirror(a: 1)`))
	}
}

func TestAStuckServerHoldsUpNoOtherScript(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{StartTimeout: time.Hour}, child("stuck", "silent"), child("shop", "serve"), mcp.Config{Name: "bad", Err: errors.New("it is wrong")})
	assert.Equal(t, `[JSON, MCP::Error]`, h.show(`[JSON, MCP::Error]`))
	assert.Equal(t, `{}`, h.show(`note = "Stuck"; Shop.mirror # not Stuck`))
	assert.Equal(t, `MCP::ServerError: the MCP server "bad" could not start: it is wrong`, h.show(`Bad.anything`))
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	assert.Contains(t, h.servers.Search(ctx, h.policy, "mirror"), "Stuck is unavailable")
}

func TestAnEntrysOwnPathAndToolLists(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it makes a link")
	}
	dir := t.TempDir()
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(dir, "shop-server")))
	config := child("shop", "serve")
	config.Command, config.Env["PATH"] = "shop-server", dir
	config.EnabledTools, config.DisabledTools = []string{"m*"}, []string{"move"}
	assert.Equal(t, `[:mirror]`, newHost(t, trusting(t), mcp.Options{}, config).show(`%i[mirror move read].select { Shop.respond_to?(_1) }`))
}

func TestAJournalDoesNotDependOnHowFastServersStarted(t *testing.T) {
	slow := newHost(t, trusting(t), mcp.Options{StartTimeout: time.Hour}, child("shop", "silent"))
	slow.run(`kept = MCP::Error`)
	journal, err := slow.Journal()
	require.NoError(t, err)
	quick := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"))
	require.NoError(t, quick.tools.Prepare(t.Context(), ""))
	require.NoError(t, quick.Restore(t.Context(), journal))
	assert.Equal(t, "MCP::Error", quick.show(`kept`))
}
