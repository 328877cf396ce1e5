package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// defaultRetry is the pause before a stream is taken up again, unless the server gives one.
	defaultRetry = 500 * time.Millisecond
	// politePatience bounds a request that nothing depends on.
	politePatience = time.Second
)

// streamable is the streamable HTTP transport: one POST for each message.
type streamable struct {
	session *Session
	// id is the session's, if the server gave one.
	id atomic.Pointer[string]
}

func openStreamable(_ context.Context, s *Session) (transport, error) {
	return &streamable{session: s}, nil
}

func (t *streamable) header(accept string) http.Header {
	header := http.Header{"Accept": {accept}}
	if id := t.id.Load(); id != nil {
		header.Set(sessionHeader, *id)
	}
	if protocol := t.session.protocol.Load(); protocol != nil {
		header.Set(versionHeader, *protocol)
	}
	return header
}

func (t *streamable) send(ctx context.Context, m *outgoing) error {
	s, header := t.session, t.header("application/json, text/event-stream")
	header.Set("Content-Type", "application/json")
	response, err := s.options.exchange(ctx, http.MethodPost, s.options.URL, m, header)
	if refused, ok := errors.AsType[*StatusError](err); ok && header.Get(sessionHeader) != "" && m.call != nil {
		return t.diagnose(ctx, m, refused)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
		return fmt.Errorf("it closed the connection without an answer, and may have acted: %w", err)
	}
	if err != nil {
		return err
	}
	if id := response.Header.Get(sessionHeader); id != "" && m.method == "initialize" {
		t.id.Store(&id)
	}
	if m.call == nil {
		return response.Body.Close()
	}
	if isEventStream(response) {
		return t.follow(ctx, response, m.call)
	}
	defer response.Body.Close()
	limit := s.options.maxMessage()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	switch {
	case len(body) > limit:
		return tooLarge(limit)
	case err != nil:
		return fmt.Errorf("its reply broke off, and it may have acted: %w", err)
	}
	s.receive(body, m.call)
	return errMalformed // unless that has finished the call
}

// diagnose tells the refusal of one request from the end of the session. The protocol
// says the latter with 404. Many servers say 400, and some pass on a tool's own error as
// 404 after it has acted. A ping tells these apart.
func (t *streamable) diagnose(ctx context.Context, m *outgoing, refused *StatusError) error {
	s := t.session
	switch {
	case refused.Code == http.StatusNotFound && (refused.refusal == nil || m.method == "ping"):
		s.stop(ErrExpired) // other requests under way get their own answers
		return ErrExpired
	case refused.Code != http.StatusBadRequest && refused.Code != http.StatusNotFound || m.method == "ping":
		return refused
	}
	_, err := s.roundTrip(ctx, Request{Method: "ping"}, nil)
	if refused.Code == http.StatusNotFound && errors.Is(err, ErrExpired) {
		return ErrExpired
	}
	if e, ok := errors.AsType[*StatusError](err); ok && e.Code == http.StatusBadRequest || errors.Is(err, ErrExpired) {
		s.stop(ErrExpired)
		return fmt.Errorf("%s, and seems to have forgotten the session; the next call starts a new one", refused.Error())
	}
	return refused
}

// follow reads a request's stream until the reply, taking it up again if it breaks off.
func (t *streamable) follow(ctx context.Context, response *http.Response, c *call) error {
	var at place
	for {
		err := at.readEvents(response.Body, t.session.options.maxMessage(), func(name string, data []byte) bool {
			if isMessage(name) {
				t.session.receive(data, c)
			}
			return !c.finished()
		})
		_ = response.Body.Close() // it was only read
		if c.finished() || isTooLarge(err) {
			return err
		}
		if at.lastID == "" || t.session.stateless() || !sleep(ctx, cmp.Or(at.retry, defaultRetry)) {
			return errors.New("its reply broke off, and it may have acted")
		}
		if response, err = t.get(ctx, at); err != nil {
			return fmt.Errorf("its reply broke off, and it may have acted: %s", err.Error())
		}
	}
}

func (t *streamable) get(ctx context.Context, at place) (*http.Response, error) {
	header := t.header("text/event-stream")
	if at.lastID != "" {
		header.Set("Last-Event-ID", at.lastID)
	}
	return t.session.options.openStream(ctx, header)
}

func (o *Options) openStream(ctx context.Context, header http.Header) (*http.Response, error) {
	response, err := o.exchange(ctx, http.MethodGet, o.URL, new(outgoing), header)
	if err == nil && !isEventStream(response) {
		return nil, errors.Join(errors.New("it did not answer with a stream of events"), response.Body.Close())
	}
	return response, err
}

// listen opens the stream on which a server may send requests that it ties to no call,
// and keeps it open for as long as the server allows.
func (t *streamable) listen(ctx context.Context) {
	if t.id.Load() == nil {
		return
	}
	s := t.session
	opening, opened := context.WithTimeout(ctx, politePatience)
	go func() {
		defer opened()
		var at place
		for {
			response, err := t.get(s.ctx, at)
			opened()
			if err != nil {
				return
			}
			_ = at.readEvents(response.Body, t.session.options.maxMessage(), func(name string, data []byte) bool { // it is opened again
				if isMessage(name) {
					s.receive(data, nil)
				}
				return true
			})
			_ = response.Body.Close()
			if !sleep(s.ctx, max(at.retry, politePatience)) {
				return
			}
		}
	}()
	<-opening.Done()
}

func (t *streamable) close() error {
	if t.id.Load() == nil || errors.Is(t.session.Err(), ErrExpired) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), politePatience)
	defer cancel()
	o := t.session.options
	if response, _, err := o.attempt(ctx, http.MethodDelete, o.URL, new(outgoing), t.header("*/*"), ""); err == nil {
		return response.Body.Close()
	}
	return nil // the server will forget it by itself
}
