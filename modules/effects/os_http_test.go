package effects_test

import (
	"compress/gzip"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

var loopback = []netip.Addr{netip.MustParseAddr("127.0.0.1")}

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func get(url string) effect.Request {
	return effect.Request{Method: http.MethodGet, URL: url, Private: loopback}
}

func TestOneRequestAndNoRedirect(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Location", "/next")
		w.WriteHeader(http.StatusFound)
		_, _ = fmt.Fprintln(w, r.Method, r.Host, r.Header.Get("X-Note"), string(body))
	})
	req := get(url)
	req.Method, req.Body = http.MethodPost, []byte("data")
	req.Header = map[string][]string{"x-note": {"hi"}, "host": {"other.test"}}
	response, err := realHandler(t, effects.Options{}).HTTP(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, http.StatusFound, response.Status)
	assert.Equal(t, "Found", response.Reason)
	assert.Equal(t, []string{"/next"}, response.Header["location"])
	assert.Equal(t, "POST "+strings.TrimPrefix(url, "http://")+" hi data\n", string(response.Body))
}

func TestAPrivateAddressNeedsItsOwnGrant(t *testing.T) {
	var hits atomic.Int32
	url := serve(t, func(http.ResponseWriter, *http.Request) { hits.Add(1) })
	h := realHandler(t, effects.Options{LookupHost: func(_ context.Context, name string) ([]netip.Addr, error) {
		if name == "shop.test" {
			return loopback, nil
		}
		return nil, nil
	}})
	for _, url := range []string{url, strings.Replace(url, "127.0.0.1", "shop.test", 1)} {
		req := get(url)
		_, err := h.HTTP(t.Context(), req)
		require.NoError(t, err)
		req.Private = nil // the connection just used must not be used again
		_, err = h.HTTP(t.Context(), req)
		assert.Equal(t, effect.PrivateAddress, effect.CodeOf(err))
	}
	assert.EqualValues(t, 2, hits.Load())
	_, err := h.HTTP(t.Context(), get("http://unknown.test/"))
	assert.Equal(t, effect.UnknownHost, effect.CodeOf(err))
}

func TestCertificatesAreVerified(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	_, err := realHandler(t, effects.Options{RootCAs: x509.NewCertPool()}).HTTP(t.Context(), get(server.URL))
	assert.Equal(t, effect.TLSFailure, effect.CodeOf(err))

	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	response, err := realHandler(t, effects.Options{RootCAs: roots}).HTTP(t.Context(), get(server.URL))
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, response.Status)
}

func TestFailuresHaveCodes(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/big":
			_, _ = w.Write(make([]byte, 1001))
		case "/packed":
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			_, _ = packer.Write(make([]byte, 100_000))
			_ = packer.Close()
		case "/short":
			panic(http.ErrAbortHandler)
		case "/stalled":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	h := realHandler(t, effects.Options{MaxResponse: 1000, LookupHost: func(context.Context, string) ([]netip.Addr, error) {
		<-t.Context().Done()
		return nil, nil
	}})
	for want, reqs := range map[effect.Code][]effect.Request{
		effect.TooLarge:    {get(url + "/big"), get(url + "/packed")},
		effect.Dropped:     {get(url + "/short")},
		effect.ReadTimeout: {{URL: url + "/stalled", Private: loopback, ReadTimeout: 20 * time.Millisecond}},
		effect.OpenTimeout: {{URL: "http://slow.test/", OpenTimeout: 20 * time.Millisecond}},
		effect.EPERM:       {{Method: "connect", URL: url, Private: loopback}},
		effect.EINVAL: {
			get("ftp://slow.test/"),
			{URL: url, Private: loopback, Header: map[string][]string{"a": {"b\r\nc: d"}}},
		},
	} {
		for _, req := range reqs {
			_, err := h.HTTP(t.Context(), req)
			assert.Equal(t, want, effect.CodeOf(err), "%s: %v", req.URL, err)
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := h.HTTP(ctx, get(url+"/stalled"))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestACredentialGoesOnlyToItsServer(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Echo", r.Header.Get("Authorization"))
		_, _ = fmt.Fprint(w, r.Header.Get("Authorization") == "Bearer s3cret", " ", r.Header.Get("Authorization"))
	}
	own, other := serve(t, echo), serve(t, echo)
	h := realHandler(t, effects.Options{Credentials: []effects.Credential{{Server: own, Value: "Bearer s3cret"}}})

	response, err := h.HTTP(t.Context(), get(own))
	require.NoError(t, err)
	assert.Equal(t, "true Bearer [redacted]", string(response.Body))
	assert.Equal(t, []string{"Bearer [redacted]"}, response.Header["x-echo"])

	response, err = h.HTTP(t.Context(), get(other))
	require.NoError(t, err)
	assert.Equal(t, "false ", string(response.Body))
}
