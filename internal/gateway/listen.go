package gateway

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/internal/subject"
)

// sessionProtocols are those that have sessions. Without one, nothing would tie a
// client's requests to its conversation, so a newer client is asked to use one of these.
var sessionProtocols = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

const (
	sessionHeader = "Mcp-Session-Id"
	// headerPatience drops a connection that never says what it wants.
	headerPatience = 10 * time.Second
)

// HTTPOptions say who may use a gateway over HTTP.
type HTTPOptions struct {
	// Token is the bearer token that every request must have.
	Token string
	// Origins are those of the web pages that may send requests.
	Origins []string
	// MaxSessions bounds the conversations, and IdleTimeout ends one that has had no request for so long.
	MaxSessions int
	IdleTimeout time.Duration
}

// A listener is a gateway's conversations over HTTP, one for each session.
type listener struct {
	HTTPOptions
	gateway *gateway
	ctx     context.Context
	handler http.Handler

	mu            sync.Mutex
	conversations map[string]*conversation
	closing       sync.WaitGroup
}

// ServeHTTP serves streamable HTTP on a socket, until ctx ends.
func ServeHTTP(ctx context.Context, options Options, socket net.Listener, access HTTPOptions) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	g := newGateway(options, sessionProtocols)
	l := &listener{HTTPOptions: access, gateway: g, ctx: ctx, conversations: map[string]*conversation{}}
	l.handler = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return g.server }, &sdk.StreamableHTTPOptions{SessionTimeout: access.IdleTimeout})
	g.conversationOf = func(s *sdk.ServerSession) *conversation { return l.find(s.ID()) }
	g.server.AddReceivingMiddleware(l.withConversation)

	web := &http.Server{Handler: l, ReadHeaderTimeout: headerPatience, IdleTimeout: access.IdleTimeout}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	err := web.Serve(socket)
	if ctx.Err() != nil {
		err = nil
	}
	l.mu.Lock()
	cancel()
	l.mu.Unlock()
	for session := range g.server.Sessions() {
		_ = session.Close() // its client has been cut off
	}
	l.closing.Wait()
	return errors.Join(err, g.desk.Close())
}

func (l *listener) find(id string) *conversation {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conversations[id]
}

func (l *listener) full() error {
	return fmt.Errorf("the gateway has %d conversations, which is its most: end one, or wait for one to expire", l.MaxSessions)
}

// isOwnOrigin reports whether an origin is the gateway's own on loopback. Under any other
// name it could be a page whose DNS has been pointed here.
func isOwnOrigin(origin, host string) bool {
	name, _, _ := net.SplitHostPort(host)
	return origin == "http://"+host && subject.IsLoopback(name)
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin != "" {
		if !slices.Contains(l.Origins, origin) && !isOwnOrigin(origin, r.Host) {
			http.Error(w, "this origin is not allowed: see --allow-origin", http.StatusForbidden)
			return
		}
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Expose-Headers", sessionHeader)
		w.Header().Add("Vary", "Origin")
		if r.Method == http.MethodOptions {
			w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
			w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			return
		}
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || token == "" || subtle.ConstantTimeCompare([]byte(token), []byte(l.Token)) != 1 {
		w.Header().Set("WWW-Authenticate", `Bearer realm="adjutant"`)
		http.Error(w, "send the gateway's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		return
	}
	id := r.Header.Get(sessionHeader)
	l.mu.Lock()
	c, isFull := l.conversations[id], len(l.conversations) >= l.MaxSessions
	if c != nil && r.Method == http.MethodDelete {
		delete(l.conversations, id)
		c.cancel() // closing a session waits for its script
	}
	l.mu.Unlock()
	if id == "" && isFull {
		http.Error(w, l.full().Error(), http.StatusServiceUnavailable)
		return
	}
	l.handler.ServeHTTP(w, r)
}

// withConversation begins a conversation with each session, and ends it with the session.
func (l *listener) withConversation(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method == "initialize" {
			if err := l.begin(request.GetSession().(*sdk.ServerSession)); err != nil {
				return nil, err
			}
		}
		return next(ctx, method, request)
	}
}

func (l *listener) begin(session *sdk.ServerSession) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	id := session.ID()
	switch {
	case l.ctx.Err() != nil:
		return errEnded
	case l.conversations[id] != nil:
		return nil // the SDK refuses a second initialize
	case len(l.conversations) >= l.MaxSessions:
		return l.full()
	}
	c, err := l.gateway.newConversation(l.ctx)
	if err != nil {
		return err
	}
	l.conversations[id] = c
	l.closing.Go(func() {
		_ = session.Wait() // however it ended, nobody is left to tell
		l.mu.Lock()
		delete(l.conversations, id)
		l.mu.Unlock()
		_ = c.close()
	})
	return nil
}
