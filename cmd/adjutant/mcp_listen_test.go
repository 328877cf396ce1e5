package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listening starts a gateway on a free port, and returns its address and the token that it made.
func listening(t *testing.T, flags ...string) (address, token string) {
	ownHome(t)
	command, stderr := gatewayCommand(append(flags, "--listen", "0")...), new(transcript)
	command.Stderr = stderr
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		if runtime.GOOS == "windows" {
			require.NoError(t, command.Process.Kill())
			return
		}
		require.NoError(t, command.Process.Signal(os.Interrupt))
		require.NoError(t, command.Wait())
	})
	said := stderr.await(t, `listening at (http://127\.0\.0\.1:\d+/mcp) .* token in (.*)\n`)
	text, err := os.ReadFile(said[2])
	require.NoError(t, err)
	return said[1], strings.TrimSpace(string(text))
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func dialGateway(t *testing.T, address, token string) (*sdk.ClientSession, error) {
	return sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: address, HTTPClient: &http.Client{Transport: bearer(token)}, MaxRetries: -1}, nil)
}

func TestListeningNeedsTheTokenAndAKnownOrigin(t *testing.T) {
	address, token := listening(t, "--allow-origin", "https://app.example")
	for _, c := range []struct {
		token, origin string
		want          int
	}{
		{"", "", http.StatusUnauthorized}, {token + "x", "", http.StatusUnauthorized}, {token, "https://other.example", http.StatusForbidden},
		{token, "null", http.StatusForbidden}, {token, "https://app.example", http.StatusOK}, {token, "", http.StatusOK},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address,
			strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}`))
		require.NoError(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Origin": {c.origin}}
		response, err := bearer(c.token).RoundTrip(request)
		require.NoError(t, err)
		assert.Equal(t, c.want, response.StatusCode, c)
		require.NoError(t, response.Body.Close())
	}
}

func TestEachSessionIsAConversationWithinTheBounds(t *testing.T) {
	address, token := listening(t, "--max-sessions", "2")
	first, err := dialGateway(t, address, token)
	require.NoError(t, err)
	second, err := dialGateway(t, address, token)
	require.NoError(t, err)
	defer second.Close()
	callText(t, first, rubyCall(`kept = 1`))
	assert.Equal(t, "=> 1", callText(t, first, rubyCall(`kept`)))
	assert.Equal(t, "=> nil", callText(t, second, rubyCall(`defined?(kept)`)))
	_, err = dialGateway(t, address, token)
	require.ErrorContains(t, err, "Service Unavailable")
	require.NoError(t, first.Close())
	third, err := dialGateway(t, address, token)
	require.NoError(t, err)
	require.NoError(t, third.Close())
}

func TestAnIdleSessionMakesRoom(t *testing.T) {
	address, token := listening(t, "--max-sessions", "1", "--idle-timeout", "300ms")
	for made, deadline := 0, time.Now().Add(time.Minute); made < 2; time.Sleep(50 * time.Millisecond) {
		session, err := dialGateway(t, address, token)
		if err == nil {
			made++
			t.Cleanup(func() { _ = session.Close() }) // it may have expired
		}
		require.True(t, time.Now().Before(deadline), err)
	}
}

func TestTheTypeScriptClientOverHTTP(t *testing.T) {
	address, token := listening(t, "--servers", mirrorServers(t))
	a := typeScriptClient(t, "auto", address, token)
	r := a.ruby(`kept = Mirror.reflect(a: 1)`, "once")
	assert.Len(t, r.Asks, 1)
	assert.Equal(t, "2025-11-25", r.Protocol)
	assert.Equal(t, `=> {"a" => 1}`, a.ruby(`kept`).Text)
}

// The suite's other scenarios call tools, prompts and resources of its own sample server.
func TestTheProtocolsConformanceSuite(t *testing.T) {
	suite := nodeFile(t, "node_modules/@modelcontextprotocol/conformance/dist/index.js")
	address, token := listening(t, "--servers", mirrorServers(t, "full"), "--max-sessions", "100")
	target, err := url.Parse(address)
	require.NoError(t, err)
	// The suite cannot send a token.
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Transport: bearer(token), Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = target }, ErrorLog: log.New(io.Discard, "", 0),
	})
	defer proxy.Close()
	command := exec.Command("node", suite, "server", "--url", proxy.URL)
	command.Dir = t.TempDir()
	output, _ := command.CombinedOutput() // it fails for the other scenarios
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		assert.Regexp(t, `✓ `+scenario+`: [1-9]\d* passed, 0 failed`, string(output))
	}
}
