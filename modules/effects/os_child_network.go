package effects

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	"github.com/adjutant/adjutant/internal/subject"
)

// childDialer connects for a confined program as the handler does for a script,
// but attaches no credential.
type childDialer struct {
	*Real
	private func(port int) []netip.Addr
}

func (d childDialer) granted(port int) []netip.Addr {
	if d.private == nil {
		return nil
	}
	return d.private(port)
}

func (d childDialer) Admits(to netip.AddrPort) bool {
	return isPublic(to.Addr()) || slices.Contains(d.granted(int(to.Port())), to.Addr())
}

func (d childDialer) Lookup(ctx context.Context, host string) []netip.Addr {
	return d.lookup(ctx, host)
}

func (d childDialer) RoundTrip(req *http.Request) (*http.Response, error) {
	port, _ := strconv.Atoi(subject.Port(req.URL))
	proxy, err := d.proxyFor(req.Context(), req.URL, d.granted(port))
	if err != nil {
		return nil, err
	}
	if proxy != nil {
		req = viaProxy(req, proxy)
	}
	return d.transport(d.granted(port)).RoundTrip(req)
}

func (d childDialer) Dial(ctx context.Context, host string, port int) (net.Conn, error) {
	address := net.JoinHostPort(host, strconv.Itoa(port))
	proxy, err := d.proxyFor(ctx, &url.URL{Scheme: "https", Host: address}, d.granted(port))
	if err != nil {
		return nil, err
	}
	if proxy != nil {
		return d.tunnel(ctx, proxy, address)
	}
	return d.dial(ctx, address, d.granted(port))
}

// tunnel reaches an address through the host's proxy.
func (d childDialer) tunnel(ctx context.Context, proxy *url.URL, address string) (net.Conn, error) {
	if proxy.Scheme != "http" && proxy.Scheme != "https" {
		return nil, errors.New("a program can use only an http or https proxy")
	}
	conn, err := (&net.Dialer{Timeout: defaultTimeout}).DialContext(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), subject.Port(proxy)))
	if err != nil {
		return nil, err
	}
	if proxy.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: proxy.Hostname(), RootCAs: d.options.RootCAs, MinVersion: tls.VersionTLS12})
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(proxy.User.Username()+":"+password)))
	}
	in := bufio.NewReader(conn)
	var response *http.Response
	if err = req.Write(conn); err == nil {
		response, err = http.ReadResponse(in, req)
	}
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the host's proxy answered %d", response.StatusCode)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return bufferedConn{conn, in}, nil
}

// bufferedConn is a connection of which some bytes have been read ahead.
type bufferedConn struct {
	net.Conn
	in *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.in.Read(p) }
