package confine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/vm/effect"
)

// lookupTimeout bounds the wait for the addresses of all the granted names.
const lookupTimeout = 5 * time.Second

// A Dialer reaches the hosts that have been granted, and applies the rule on
// private addresses.
type Dialer interface {
	http.RoundTripper
	// Dial opens a TCP connection.
	Dial(ctx context.Context, host string, port int) (net.Conn, error)
	// Lookup returns a name's addresses, whether they are public or not.
	Lookup(ctx context.Context, host string) []netip.Addr
	// Admits reports whether an address is public, or granted in its own right.
	Admits(addr netip.AddrPort) bool
}

// network is how a program reaches its hosts. It has no DNS, since a query could
// carry data to anyone. It names a host to a proxy on loopback, or finds the
// granted names in /etc/hosts.
type network struct {
	*rules
	dialer Dialer
	proxy  netip.AddrPort

	lookup sync.Once
	hosts  string
	names  sync.Map // each address in hosts, to the names that it has there
}

func (n *network) grants(host string, port int) bool {
	return n.bounds.Host != nil && n.bounds.Host(host, port)
}

func needsHost(address string) string {
	return "reaching " + address + " needs --allow-net " + address
}

// serveProxy starts the proxy, and returns what stops it.
func (n *network) serveProxy(ctx context.Context) (stop func(), err error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n.proxy = netip.MustParseAddrPort(listener.Addr().String())
	server := &http.Server{Handler: n, BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(listener) }() // it ends when the server is closed
	return func() { _ = errors.Join(server.Close(), listener.Close()) }, nil
}

// ServeHTTP answers a request to the proxy.
func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	port, err := strconv.Atoi(subject.Port(r.URL))
	if err != nil || host == "" || strings.ContainsFunc(host, func(c rune) bool { return c > '~' || c == '%' }) {
		http.Error(w, "a request to this proxy names a host in ASCII, and a port", http.StatusBadRequest)
		return
	}
	address := net.JoinHostPort(host, strconv.Itoa(port))
	fail := func(w http.ResponseWriter, _ *http.Request, err error) {
		if e, ok := errors.AsType[*effect.Error](err); ok && e.Code == effect.PrivateAddress {
			n.permits(e.Detail)
		}
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
	if !n.grants(host, port) {
		n.permits(needsHost(address))
		http.Error(w, needsHost(address), http.StatusForbidden)
		return
	}
	n.note(n.reached, address)
	if r.Method != http.MethodConnect {
		forward := httputil.ReverseProxy{
			Rewrite:   func(p *httputil.ProxyRequest) { p.Out.URL.RawQuery = p.In.URL.RawQuery },
			Transport: n.dialer, ErrorHandler: fail, ErrorLog: log.New(io.Discard, "", 0),
		}
		forward.ServeHTTP(w, r)
		return
	}
	server, err := n.dialer.Dial(r.Context(), host, port)
	if err != nil {
		fail(w, r, err)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	defer context.AfterFunc(r.Context(), func() { _ = server.Close() })()
	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		early, _ := buffered.Peek(buffered.Reader.Buffered())
		_, _ = server.Write(early)
		_, _ = io.Copy(server, client)
		if half, ok := server.(interface{ CloseWrite() error }); ok {
			_ = half.CloseWrite()
		}
	}()
	_, _ = io.Copy(client, server) // either side sees a failure as a closed connection
}

// hostsFile returns what the program sees as /etc/hosts: the names that are
// granted without a wildcard.
func (n *network) hostsFile(ctx context.Context) string {
	n.lookup.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		defer cancel()
		n.hosts = "127.0.0.1 localhost\n::1 localhost\n"
		for _, name := range n.bounds.Net {
			if host, _, err := net.SplitHostPort(name); err == nil {
				name = host
			}
			if _, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil || strings.Contains(name, "*") {
				continue
			}
			for _, addr := range n.dialer.Lookup(ctx, name) {
				known, _ := n.names.LoadOrStore(addr.Unmap(), []string(nil))
				n.names.Store(addr.Unmap(), append(known.([]string), name))
				n.hosts += fmt.Sprintln(addr.Unmap(), name)
			}
		}
	})
	return n.hosts
}

// mayConnect reports whether the program may connect straight to an address.
func (n *network) mayConnect(to netip.AddrPort) bool {
	if to == n.proxy {
		return true
	}
	names := []string{to.Addr().String()}
	if known, ok := n.names.Load(to.Addr()); ok {
		names = append(names, known.([]string)...)
	}
	for _, name := range names {
		if port := int(to.Port()); n.grants(name, port) && n.dialer.Admits(to) {
			n.note(n.reached, net.JoinHostPort(name, strconv.Itoa(port)))
			return true
		}
	}
	return n.permits(needsHost(to.String()))
}
