package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxMessageBytes bounds one message from a server, which is held before any
// script's meter can count it.
const maxMessageBytes = 64 << 20

var errTooLarge = fmt.Errorf("it sent a message larger than %d MiB", maxMessageBytes>>20)

// A wire is a connection that keeps results as they were sent. The SDK decodes
// them into maps and floats, which loses the order of keys and large integers.
type wire struct {
	sdk.Connection
	waiting sync.Map // of *tap, by jsonrpc.ID
	// broken is why reading ended.
	broken atomic.Pointer[error]
}

// A tap, in a request's context, receives that request's result.
type tap struct {
	// standIn, if set, is what the SDK is given to decode in the result's place.
	standIn json.RawMessage
	result  atomic.Pointer[json.RawMessage]
	id      atomic.Pointer[jsonrpc.ID]
}

type tapKey struct{}

// tapped makes one request of the SDK's, and gives its result, or nil if the SDK
// answered from its cache. It ends with ctx even if the server has stopped reading.
func (w *wire) tapped(ctx context.Context, standIn json.RawMessage, request func(context.Context) error) (json.RawMessage, error) {
	t, done := &tap{standIn: standIn}, make(chan error, 1)
	go func() {
		done <- request(context.WithValue(ctx, tapKey{}, t))
		if id := t.id.Load(); id != nil {
			w.waiting.Delete(*id)
		}
	}()
	select {
	case err := <-done:
		if result := t.result.Load(); result != nil && err == nil {
			return *result, nil
		}
		return nil, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Connect makes a wire its own transport.
func (w *wire) Connect(context.Context) (sdk.Connection, error) { return w, nil }

func (w *wire) Write(ctx context.Context, message jsonrpc.Message) error {
	request, _ := message.(*jsonrpc.Request)
	if t, ok := ctx.Value(tapKey{}).(*tap); ok && request != nil && request.IsCall() {
		t.id.Store(&request.ID)
		w.waiting.Store(request.ID, t)
	}
	return w.Connection.Write(ctx, message)
}

func (w *wire) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := w.Connection.Read(ctx)
	if err != nil {
		w.broken.CompareAndSwap(nil, &err)
	}
	if response, ok := message.(*jsonrpc.Response); ok && response.Error == nil {
		if found, ok := w.waiting.LoadAndDelete(response.ID); ok {
			t, result := found.(*tap), response.Result
			if t.result.Store(&result); t.standIn != nil {
				response.Result = t.standIn
			}
		}
	}
	return message, err
}

// An endpoint adds a server's headers to each HTTP request.
type endpoint struct {
	Config
	base http.RoundTripper
	// version is the agreed protocol, which the SDK cannot tell a connection that a wire hides.
	version atomic.Pointer[string]
}

const versionHeader = "Mcp-Protocol-Version"

func (e *endpoint) connect(ctx context.Context) (sdk.Connection, error) {
	client := &http.Client{Transport: e, CheckRedirect: e.checkRedirect}
	return (&sdk.StreamableClientTransport{Endpoint: e.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}).Connect(ctx)
}

// maxRedirects is enough for a server that adds a final slash.
const maxRedirects = 3

// checkRedirect keeps the credentials and the arguments at the configured origin.
func (*endpoint) checkRedirect(next *http.Request, earlier []*http.Request) error {
	origin := func(u *url.URL) string { return u.Scheme + "://" + u.Host }
	if origin(next.URL) != origin(earlier[0].URL) || len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects to %s: if that is right, give it as the url", origin(next.URL))
	}
	return nil
}

func (e *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range e.Headers {
		request.Header.Set(name, value)
	}
	if version := e.version.Load(); version != nil && request.Header.Get(versionHeader) == "" {
		request.Header.Set(versionHeader, *version)
	}
	response, err := e.base.RoundTrip(request)
	if err == nil && !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessageBytes)
	}
	return response, err
}
