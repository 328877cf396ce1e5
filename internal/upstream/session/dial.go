package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/upstream/config"
)

const (
	// statelessProtocol has no handshake: each request says what the client can do.
	statelessProtocol = "2026-07-28"
	// handshakeProtocol is the last version that starts with initialize.
	handshakeProtocol = "2025-11-25"

	methodDiscover = "server/discover"
	// discoverPatience is how long the handshake is held back, since some older
	// servers never answer a request that they do not know.
	discoverPatience = 2 * time.Second
)

var handshakeProtocols = []string{handshakeProtocol, "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"}

// Options say how to make sessions with one server.
type Options struct {
	config.Server
	// Version is the host's, as the server is told it.
	Version string
	// Patience bounds a call's wait for an answer or for progress.
	Patience time.Duration
	// MaxMessage, if set, lowers MaxMessageBytes.
	MaxMessage int
	// Elicits tells the server that it may put questions to a [Person].
	Elicits bool
	// Stderr takes the log of a server on stdio. Nil drops it.
	Stderr io.Writer
	// Secrets are struck from that log.
	Secrets *config.Secrets
	// Transport makes the HTTP requests.
	Transport http.RoundTripper
	// Tokens, if set, authorises the HTTP requests.
	Tokens Tokens

	// pace outlasts a session, as the server's limit does.
	pace pace
}

func (o *Options) maxMessage() int {
	return min(cmp.Or(o.MaxMessage, MaxMessageBytes), MaxMessageBytes)
}

func (o *Options) clientInfo() any {
	return map[string]string{"name": "adjutant", "version": o.Version}
}

func (o *Options) capabilities() any {
	if o.Elicits {
		return json.RawMessage(`{"elicitation":{"form":{}}}`)
	}
	return struct{}{}
}

// An Offer is what a server says that it has.
type Offer struct {
	Instructions string
	Capabilities struct{ Tools, Resources, Prompts *struct{ ListChanged bool } }
}

// Dial starts a session, with the newest protocol and transport that the server has.
func Dial(ctx context.Context, o *Options) (*Session, error) {
	if o.SSE {
		return dial(ctx, o, openLegacy, (*Session).shakeHands)
	}
	if o.URL == "" {
		s, err := dial(ctx, o, startChild, (*Session).negotiate)
		if err != nil && ctx.Err() == nil { // some older servers exit at a request that they do not know
			return dial(ctx, o, startChild, (*Session).shakeHands)
		}
		return s, err
	}
	s, err := dial(ctx, o, openStreamable, (*Session).negotiate)
	if e, ok := errors.AsType[*StatusError](err); ok && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, e.Code) {
		if older, err := dial(ctx, o, openLegacy, (*Session).shakeHands); err == nil {
			return older, nil
		}
	}
	return s, err
}

func dial(ctx context.Context, o *Options, open func(context.Context, *Session) (transport, error), begin func(*Session, context.Context) error) (_ *Session, err error) {
	s := &Session{options: o, pending: map[string]*call{}}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	if s.transport, err = open(ctx, s); err != nil {
		s.stop(err)
		return nil, err
	}
	if t, ok := s.transport.(interface{ read() }); ok {
		go t.read()
	}
	if err = begin(s, ctx); err != nil {
		_ = s.Close() // err says more
		return nil, err
	}
	return s, nil
}

func (s *Session) stateless() bool {
	protocol := s.protocol.Load()
	return protocol != nil && *protocol == statelessProtocol
}

// negotiate asks for the stateless protocol, and falls back on the handshake.
func (s *Session) negotiate(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var found struct {
		Offer
		SupportedVersions []string
	}
	discovered := make(chan struct{})
	go func() {
		defer close(discovered)
		if raw, err := s.roundTrip(ctx, Request{Method: methodDiscover}, nil); err == nil {
			_ = json.Unmarshal(raw, &found) // what does not fit is not offered
		}
	}()
	agreed := func() bool {
		select {
		case <-discovered:
			return slices.Contains(found.SupportedVersions, statelessProtocol)
		default:
			return false
		}
	}
	select {
	case <-discovered:
	case <-time.After(discoverPatience):
	}
	if !agreed() {
		err := s.shakeHands(ctx)
		if err == nil {
			return nil
		}
		select { // a server that was only slow may have nothing but the stateless protocol
		case <-discovered:
		case <-time.After(discoverPatience):
		}
		if !agreed() {
			return err
		}
	}
	s.Offer = found.Offer
	s.protocol.Store(new(statelessProtocol))
	if tools := s.Capabilities.Tools; tools != nil && tools.ListChanged {
		go s.subscribe()
	}
	return nil
}

func (s *Session) shakeHands(ctx context.Context) error {
	raw, err := s.roundTrip(ctx, Request{Method: "initialize", Params: map[string]any{
		"protocolVersion": handshakeProtocol, "clientInfo": s.options.clientInfo(), "capabilities": s.options.capabilities(),
	}}, nil)
	if err != nil {
		return err
	}
	var agreed struct {
		Offer
		ProtocolVersion string
	}
	_ = json.Unmarshal(raw, &agreed) // what does not fit is not offered
	if !slices.Contains(handshakeProtocols, agreed.ProtocolVersion) {
		return fmt.Errorf("it speaks version %.40q of the protocol, which is not known here", agreed.ProtocolVersion)
	}
	s.Offer = agreed.Offer
	s.protocol.Store(&agreed.ProtocolVersion)
	if err := s.post(ctx, map[string]any{"method": "notifications/initialized"}); err != nil {
		return err
	}
	if t, ok := s.transport.(*streamable); !ok {
		s.notified.Store(true)
	} else if s.options.Elicits {
		t.listen(ctx)
	}
	return nil
}

// subscribe keeps a subscription to changes of the tools. While there is none, the
// list is read again whenever it is needed.
func (s *Session) subscribe() {
	const firstPause, longestPause = 250 * time.Millisecond, time.Minute
	request := Request{Method: methodListen, Params: map[string]any{"notifications": map[string]bool{"toolsListChanged": true}}}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		began := time.Now()
		_, _ = s.roundTrip(s.ctx, request, nil) // however it ended, it has ended
		s.notified.Store(false)
		s.changed.Store(true)
		if time.Since(began) > longestPause {
			pause = firstPause
		}
		if !sleep(s.ctx, pause) {
			return
		}
	}
}
