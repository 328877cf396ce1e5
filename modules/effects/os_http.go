package effects

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

const (
	defaultTimeout = 60 * time.Second // Net::HTTP's, for opening and for reading
	idleTimeout    = 30 * time.Second
	maxHeaderBytes = 1 << 20
)

// httpClient keeps connections for as long as the granted private addresses stay
// the same, so that none outlives the grant under which it was dialled.
type httpClient struct {
	mu        sync.Mutex
	granted   []netip.Addr
	transport *http.Transport
}

func (c *httpClient) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}
}

func (h *Real) transport(granted []netip.Addr) *http.Transport {
	c := &h.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.transport != nil {
		if slices.Equal(c.granted, granted) {
			return c.transport
		}
		c.transport.CloseIdleConnections()
	}
	granted = slices.Clone(granted)
	c.granted = granted
	// Proxy stays nil: a proxy would do the connecting, out of dial's sight.
	c.transport = &http.Transport{
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return h.dial(ctx, address, granted)
		},
		TLSClientConfig:        &tls.Config{RootCAs: h.options.RootCAs, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:    defaultTimeout,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	return c.transport
}

func newRequest(ctx context.Context, req effect.Request) (*http.Request, error) {
	out, err := http.NewRequestWithContext(ctx, req.Method, req.URL, bytes.NewReader(req.Body))
	if err != nil || out.URL.Hostname() == "" || out.URL.Scheme != "http" && out.URL.Scheme != "https" {
		return nil, &effect.Error{Code: effect.EINVAL, Detail: "a request needs a method and an http or https URL"}
	}
	if strings.EqualFold(req.Method, http.MethodConnect) {
		return nil, &effect.Error{Code: effect.EPERM, Detail: "CONNECT is refused: it would reach a host that was not judged"}
	}
	// net/http takes Host from the URL whatever the header says, so a script
	// cannot address another site through a granted one.
	for name, values := range req.Header {
		for _, value := range values {
			out.Header.Add(name, value)
		}
	}
	out.Header.Del("Upgrade")
	return out, nil
}

// HTTP implements [effect.Handler].
func (h *Real) HTTP(ctx context.Context, req effect.Request) (effect.Response, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	var connected atomic.Bool
	var handshakeFailed atomic.Bool
	watchdog := time.AfterFunc(cmp.Or(req.OpenTimeout, defaultTimeout), func() {
		if connected.Load() {
			stop(failure(effect.ReadTimeout))
		} else {
			stop(failure(effect.OpenTimeout))
		}
	})
	defer watchdog.Stop()
	progress := func() { watchdog.Reset(cmp.Or(req.ReadTimeout, defaultTimeout)) }

	out, err := newRequest(httptrace.WithClientTrace(running, &httptrace.ClientTrace{
		TLSHandshakeDone: func(_ tls.ConnectionState, err error) { handshakeFailed.Store(err != nil) },
		GotConn:          func(httptrace.GotConnInfo) { connected.Store(true); progress() },
		WroteRequest:     func(httptrace.WroteRequestInfo) { progress() },
	}), req)
	if err != nil {
		return effect.Response{}, err
	}
	secrets := attach(h.options.Credentials, out)
	response, err := exchange(h.transport(req.Private), out, limitOf(h.options.MaxResponse, req.MaxBody), progress)
	switch {
	case err == nil:
		redact(&response, secrets)
		return response, nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case running.Err() != nil:
		err = context.Cause(running)
	case handshakeFailed.Load():
		err = &effect.Error{Code: effect.TLSFailure, Detail: err.Error()}
	default:
		err = networkFailure(err, connected.Load(), secrets)
	}
	return effect.Response{}, err
}

func networkFailure(err error, connected bool, secrets []string) error {
	_, known := errors.AsType[*effect.Error](err)
	_, system := errors.AsType[syscall.Errno](err)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case known || system:
		return portable(err)
	case !connected && timeout != nil && timeout.Timeout():
		return failure(effect.OpenTimeout)
	case !connected:
		return &effect.Error{Code: effect.EINVAL, Detail: redactText(err.Error(), secrets)}
	}
	return &effect.Error{Code: effect.BadResponse, Detail: redactText(err.Error(), secrets)}
}

func exchange(transport http.RoundTripper, req *http.Request, limit int64, progress func()) (effect.Response, error) {
	in, err := transport.RoundTrip(req)
	if err != nil {
		return effect.Response{}, err
	}
	defer func() { _ = in.Body.Close() }()
	if in.StatusCode == http.StatusSwitchingProtocols {
		// Its body is the raw connection, which no context would interrupt.
		return effect.Response{}, errors.New("the server switched protocols")
	}
	if in.ContentLength > limit && req.Method != http.MethodHead {
		return effect.Response{}, tooLarge("the response", limit)
	}
	progress()
	body, err := io.ReadAll(io.LimitReader(watchedReader{in.Body, progress}, limit+1))
	if err != nil {
		return effect.Response{}, err
	}
	if int64(len(body)) > limit {
		return effect.Response{}, tooLarge("the response", limit)
	}
	_, reason, _ := strings.Cut(in.Status, " ")
	return effect.Response{Status: in.StatusCode, Reason: reason, Header: lowerNames(in.Header), Body: body}, nil
}

func lowerNames(header map[string][]string) map[string][]string {
	lower := make(map[string][]string, len(header))
	for name, values := range header {
		name = strings.ToLower(name)
		lower[name] = append(lower[name], values...)
	}
	return lower
}

type watchedReader struct {
	io.Reader
	progress func()
}

func (r watchedReader) Read(p []byte) (int, error) {
	defer r.progress()
	return r.Reader.Read(p)
}
