package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/adjutant/adjutant/modules/mcp"
)

// A mock is an HTTP server that misbehaves as real ones do, which the SDK's cannot.
type mock struct {
	// stateless has it speak 2026-07-28.
	stateless bool
	// tools is the JSON between the brackets of its list.
	tools string
	// first may deal with any request, and reports whether it has.
	first func(x *exchange) bool

	mu      sync.Mutex
	session int
	counts  map[string]int
}

// An exchange is one request to a mock.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	ID      json.RawMessage
	Method  string
	Params  struct {
		Name, URI string
		Cursor    *string
		Arguments json.RawMessage
	}
	// count is how many requests of this method there have been, with this one.
	count int
}

func (x *exchange) result(text string) bool {
	x.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(x, `{"jsonrpc":"2.0","id":%s,"result":%s}`, x.ID, text)
	return true
}

func (x *exchange) status(code int) bool {
	x.WriteHeader(code)
	return true
}

func (x *exchange) event(format string, args ...any) bool {
	x.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(x, format+"\n\n", args...)
	x.ResponseWriter.(http.Flusher).Flush()
	return true
}

// listed is a tool that only reads, with these properties.
func listed(name, properties string) string {
	return fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object","properties":{%s}},"annotations":{"readOnlyHint":true,"openWorldHint":false}}`, name, properties)
}

func (m *mock) count(method string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.counts[method]
}

func (m *mock) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.session++
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{ResponseWriter: w, request: r, Method: r.Method}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, x) // a GET has no body
	m.mu.Lock()
	session := fmt.Sprint("s", m.session)
	known := m.stateless || x.Method == "initialize" || r.Header.Get("Mcp-Session-Id") == session
	if known {
		m.counts[x.Method]++
	}
	x.count = m.counts[x.Method]
	m.mu.Unlock()
	const offer = `"capabilities":{"tools":{"listChanged":true}},"instructions":"Prices are in cents."`
	switch {
	case m.first != nil && known && m.first(x):
	case !known:
		x.status(http.StatusNotFound)
	case x.ID == nil:
		x.status(http.StatusAccepted)
	case x.Method == "server/discover":
		x.result(`{"supportedVersions":["2026-07-28"],` + offer + `}`)
	case x.Method == "initialize":
		w.Header().Set("Mcp-Session-Id", session)
		x.result(`{"protocolVersion":"2025-06-18",` + offer + `}`)
	case x.Method == "tools/list":
		x.result(`{"tools":[` + m.tools + `]}`)
	case x.Method == "tools/call":
		x.result(fmt.Sprintf(`{"content":[{"type":"text","text":%q}]}`, strings.ReplaceAll(string(x.Params.Arguments), `"`, "'")))
	default:
		x.status(http.StatusNotFound)
	}
}

func (m *mock) config(t testing.TB) mcp.Config {
	m.counts = map[string]int{}
	if m.tools == "" {
		m.tools = listed("echo", "")
	}
	web := httptest.NewServer(m)
	t.Cleanup(web.Close)
	return mcp.Config{Name: "shop", URL: web.URL}
}

func (m *mock) host(t testing.TB) *host { return newHost(t, trusting(t), mcp.Options{}, m.config(t)) }

// answering returns a mock whose tool, echo, has this result.
func answering(result string) *mock {
	return &mock{first: func(x *exchange) bool { return x.Method == "tools/call" && x.result(result) }}
}
