package effects

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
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
	// packings is the Accept-Encoding that Net::HTTP sends.
	packings = "gzip;q=1.0,deflate;q=0.6,identity;q=0.3"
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
	c.transport = &http.Transport{
		Proxy:              func(r *http.Request) (*url.URL, error) { return proxyIn(r.Context()), nil },
		DisableCompression: true,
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
	origin, target := effect.CutTarget(req.URL)
	out, err := http.NewRequestWithContext(ctx, req.Method, origin, bytes.NewReader(req.Body))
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
	out.GetBody = nil // or net/http would repeat a POST that has an Idempotency-Key
	out.Host = strings.TrimSuffix(out.Host, map[string]string{"http": ":80", "https": ":443"}[out.URL.Scheme])
	setTarget(out, "/"+strings.TrimPrefix(target, "/"))
	return out, nil
}

// setTarget has net/http send a path and query exactly as they were judged.
func setTarget(out *http.Request, target string) {
	u := out.URL
	var path string
	path, u.RawQuery, u.ForceQuery = strings.Cut(target, "?")
	u.Path, _ = url.PathUnescape(path)
	u.RawPath = path
	if u.RequestURI() == target {
		return
	}
	// An opaque path is sent as it is, but one that starts with two slashes would
	// be taken for a host. It goes in a whole URL, as any path does to a proxy.
	u.Opaque = path
	if strings.HasPrefix(path, "//") {
		u.Opaque = "//" + out.Host + path
	}
}

// viaProxy sends a request through a proxy.
func viaProxy(out *http.Request, proxy *url.URL) *http.Request {
	if u := out.URL; u.Scheme == "http" && u.Opaque != "" && !strings.HasPrefix(u.Opaque, "//") {
		u.Opaque = "//" + out.Host + u.Opaque
	}
	return out.WithContext(context.WithValue(out.Context(), proxyKey{}, proxy))
}

// HTTP implements [effect.Handler].
func (h *Real) HTTP(ctx context.Context, req effect.Request) (effect.Response, error) {
	var seen attempts
	for round := 1; ; round++ {
		response, err := h.attempt(ctx, req, &seen)
		lost := slices.Contains([]effect.Code{effect.Dropped, effect.ReadTimeout, effect.ECONNRESET, effect.ECONNABORTED, effect.EPIPE}, effect.CodeOf(err))
		idempotent := slices.Contains([]string{"GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE"}, req.Method)
		if !lost || !idempotent || seen.answered.Load() || max(round, int(seen.sent.Load())) > req.Retries {
			return response, err
		}
	}
}

// attempts is what has become of a request so far. It counts the times that
// net/http sends one again by itself, when a kept connection drops.
type attempts struct {
	sent     atomic.Int32
	answered atomic.Bool
}

func (h *Real) attempt(ctx context.Context, req effect.Request, seen *attempts) (effect.Response, error) {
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
		TLSHandshakeDone:     func(_ tls.ConnectionState, err error) { handshakeFailed.Store(err != nil) },
		GotConn:              func(httptrace.GotConnInfo) { connected.Store(true); seen.sent.Add(1); progress() },
		GotFirstResponseByte: func() { seen.answered.Store(true) },
		WroteRequest:         func(httptrace.WroteRequestInfo) { progress() },
	}), req)
	if err != nil {
		return effect.Response{}, err
	}
	proxy, err := h.proxyFor(running, out.URL, req.Private)
	if err != nil {
		return effect.Response{}, err
	}
	if proxy != nil {
		out = viaProxy(out, proxy)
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
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), strings.Contains(err.Error(), "server closed idle connection"):
		return failure(effect.Dropped)
	case !connected && timeout != nil && timeout.Timeout():
		return failure(effect.OpenTimeout)
	case !connected:
		return &effect.Error{Code: effect.EINVAL, Detail: redactText(err.Error(), secrets)}
	}
	return &effect.Error{Code: effect.BadResponse, Detail: redactText(err.Error(), secrets)}
}

func exchange(transport http.RoundTripper, req *http.Request, limit int64, progress func()) (effect.Response, error) {
	unpacks := req.Header.Get("Accept-Encoding") == "" && req.Header.Get("Range") == ""
	if unpacks {
		req.Header.Set("Accept-Encoding", packings)
	}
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
	var content io.Reader = watchedReader{in.Body, progress}
	packed := unpacks && in.Body != http.NoBody && in.Header.Get("Content-Range") == "" &&
		slices.Contains([]string{"gzip", "x-gzip", "deflate"}, strings.ToLower(in.Header.Get("Content-Encoding")))
	if packed {
		if content, err = unpack(content); err != nil {
			return effect.Response{}, err
		}
	}
	body, err := io.ReadAll(io.LimitReader(content, limit+1))
	short := errors.Is(err, io.ErrUnexpectedEOF) && in.ContentLength > 0 && !packed
	if err != nil && !short {
		return effect.Response{}, err
	}
	if int64(len(body)) > limit {
		return effect.Response{}, tooLarge("the response", limit)
	}
	if packed {
		in.Header.Del("Content-Encoding")
		if in.ContentLength >= 0 {
			in.Header.Set("Content-Length", strconv.Itoa(len(body)))
		}
	}
	if len(in.TransferEncoding) > 0 { // net/http takes it out of the header
		in.Header["Transfer-Encoding"] = in.TransferEncoding
	}
	_, reason, _ := strings.Cut(in.Status, " ")
	return effect.Response{Status: in.StatusCode, Reason: reason, Header: lowerNames(in.Header), Body: body, Short: short}, nil
}

// unpack goes by a body's first byte, as Net::HTTP does, since servers confuse
// the names of the two formats.
func unpack(packed io.Reader) (io.Reader, error) {
	r := bufio.NewReader(packed)
	switch first, err := r.Peek(1); {
	case errors.Is(err, io.EOF):
		return r, nil
	case err != nil:
		return nil, err
	case first[0] == 0x1f:
		return gzip.NewReader(r)
	}
	return zlib.NewReader(r)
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
