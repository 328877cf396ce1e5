// Package session is one connection to an MCP server: on stdio, over streamable HTTP
// or over the older HTTP+SSE, in any version of the protocol from 2024-11-05 to 2026-07-28.
//
// The SDK's client is not used, because a gateway must pass on what it cannot.
// It decodes results into maps and floats, which loses the order of keys and large
// integers; it ends a whole session at one refused request or malformed reply; and it
// cannot send an empty cursor. Here a result stays as the server wrote it, and a
// failure belongs to its own request.
package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// MaxMessageBytes bounds one message from a server, which is held before any script's
// meter can count it.
const MaxMessageBytes = 64 << 20

// tooLarge is the error for a message past a limit of this many bytes.
type tooLarge int

func (limit tooLarge) Error() string {
	text := fmt.Sprintf("it sent a message larger than %d MiB", limit>>20)
	if limit < MaxMessageBytes {
		text += ": ask it for less, or raise --max-memory"
	}
	return text
}

func isTooLarge(err error) bool {
	_, is := errors.AsType[tooLarge](err)
	return is
}

var (
	errClosed = errors.New("the host has closed it")

	// ErrExpired is the error of a request that the server turned away because it has
	// forgotten the session. The request did nothing, so a new session may repeat it.
	ErrExpired = errors.New("it has forgotten the session")
)

// A Refusal is a JSON-RPC error that a server returned.
type Refusal struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (r *Refusal) Error() string { return r.Message }

// A Session is safe for concurrent use.
type Session struct {
	// Offer is what the server said of itself when the session began.
	Offer

	options   *Options
	transport transport
	// protocol is the agreed version, or nil before there is one.
	protocol atomic.Pointer[string]
	// ctx ends, with the reason, when no new request can be made.
	ctx  context.Context
	stop context.CancelCauseFunc

	// changed says that the tools may have changed since they were listed, and
	// notified that the server will say so when they do.
	changed, notified atomic.Bool

	mu      sync.Mutex
	lastID  int64
	pending map[string]*call
}

// A transport carries a session's messages. It passes those that arrive to [Session.receive].
type transport interface {
	// send delivers a message. For a request it may return only once the reply has come.
	send(ctx context.Context, m *outgoing) error
	close() error
}

// An outgoing message is ready to be sent.
type outgoing struct {
	method string
	body   []byte
	header http.Header
	// call is set for a request.
	call *call
}

// A call is a request that is waiting for its reply.
type call struct {
	ctx    context.Context
	method string
	// silence ends the call once the server has said nothing for too long. It may be nil.
	silence *silence

	once   sync.Once
	done   chan struct{}
	result json.RawMessage
	err    error
}

func (c *call) finish(result json.RawMessage, err error) {
	c.once.Do(func() {
		c.result, c.err = result, err
		close(c.done)
	})
}

func (c *call) finished() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Err returns why the session has ended, or nil while it can be used.
func (s *Session) Err() error { return context.Cause(s.ctx) }

// Close ends the session, its requests and the server's processes.
func (s *Session) Close() error {
	s.fail(errClosed)
	return s.transport.close()
}

// fail ends the session and every request in it.
func (s *Session) fail(cause error) {
	s.stop(cause)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.pending {
		c.finish(nil, cause)
	}
}

// A Request is one call of a method.
type Request struct {
	Method string
	Params map[string]any
	// Header is added to the HTTP request, under a protocol that mirrors arguments there.
	Header http.Header
}

// roundTrip sends a request once, and waits for its reply.
func (s *Session) roundTrip(ctx context.Context, r Request, quiet *silence) (json.RawMessage, error) {
	c := &call{ctx: ctx, method: r.Method, silence: quiet, done: make(chan struct{})}
	s.mu.Lock()
	s.lastID++
	number := s.lastID
	id := strconv.FormatInt(number, 10)
	s.pending[id] = c
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.pending, id)
	}()
	if err := s.Err(); err != nil {
		return nil, err
	}

	params, meta := map[string]any{}, map[string]any{}
	maps.Copy(params, r.Params)
	m := &outgoing{method: r.Method, call: c}
	if r.Method == methodDiscover || s.stateless() {
		meta[sdk.MetaKeyProtocolVersion], meta[sdk.MetaKeyClientInfo] = statelessProtocol, s.options.clientInfo()
		meta[sdk.MetaKeyClientCapabilities] = s.options.capabilities()
		m.header = standardHeaders(r)
	}
	if quiet != nil {
		meta["progressToken"] = id
	}
	if len(meta) > 0 {
		params["_meta"] = meta
	}
	var err error
	if m.body, err = encode(map[string]any{"id": number, "method": r.Method, "params": params}); err != nil {
		return nil, err
	}
	go func() { // a server that has stopped reading must not hold up the caller
		if err := s.transport.send(ctx, m); err != nil && ctx.Err() == nil {
			c.finish(nil, err)
		}
	}()
	select {
	case <-c.done:
		return c.result, c.err
	case <-ctx.Done():
	}
	// Over stateless HTTP, closing the request's stream is what cancels it.
	if _, overHTTP := s.transport.(*streamable); s.protocol.Load() != nil && (!overHTTP || !s.stateless()) {
		go s.tell(map[string]any{"method": "notifications/cancelled", "params": map[string]any{"requestId": number}})
	}
	return nil, context.Cause(ctx)
}

// post sends a message that has no reply.
func (s *Session) post(ctx context.Context, message map[string]any) error {
	body, err := encode(message)
	if err != nil {
		return err
	}
	return s.transport.send(ctx, &outgoing{body: body})
}

// tell is post for a message whose loss costs the server no more than a wait.
func (s *Session) tell(message map[string]any) {
	ctx, cancel := context.WithTimeout(s.ctx, s.options.Patience)
	defer cancel()
	_ = s.post(ctx, message)
}

// sleep reports whether all of d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
