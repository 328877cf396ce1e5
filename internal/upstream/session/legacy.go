package session

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

// legacy is the HTTP+SSE transport of 2024-11-05: all that the server says comes on one
// stream, whose first event gives the address to which messages are posted.
type legacy struct {
	session *Session
	stream  *http.Response
	// address is set before ready closes.
	address string
	ready   chan struct{}
}

func openLegacy(ctx context.Context, s *Session) (_ transport, err error) {
	t := &legacy{session: s, ready: make(chan struct{})}
	defer context.AfterFunc(ctx, func() { s.stop(context.Cause(ctx)) })()
	t.stream, err = s.options.openStream(s.ctx, http.Header{"Accept": {"text/event-stream"}})
	return t, err
}

func (t *legacy) read() {
	defer t.stream.Body.Close()
	s, base := t.session, t.stream.Request.URL
	err := new(place).readEvents(t.stream.Body, t.session.options.maxMessage(), func(name string, data []byte) bool {
		switch {
		case isMessage(name):
			s.receive(data, nil)
		case name == "endpoint" && t.address == "":
			address, err := base.Parse(strings.TrimSpace(string(data)))
			if err != nil || origin(address) != origin(base) {
				s.fail(errors.New("it wants its messages at another origin, which would be given its credentials"))
				return false
			}
			t.address = address.String()
			close(t.ready)
		}
		return true
	})
	if isTooLarge(err) {
		s.fail(err)
		return
	}
	// Proxies close idle streams, so the next call starts a new session.
	s.stop(ErrExpired)
	s.fail(errors.New("its stream of events ended, and it may have acted"))
}

func (t *legacy) send(ctx context.Context, m *outgoing) error {
	select {
	case <-t.ready:
	case <-t.session.ctx.Done():
		return t.session.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	response, err := t.session.options.exchange(ctx, http.MethodPost, t.address, m, http.Header{"Content-Type": {"application/json"}})
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// close has nothing to do, since the stream ends with the session's context.
func (*legacy) close() error { return nil }
