package effects

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// attemptTimeout is how long one address may take while others wait their turn.
const attemptTimeout = 3 * time.Second

// reserved holds the ranges that do not lead to the public internet, besides
// those that package netip has a predicate for.
var reserved = sync.OnceValue(func() []netip.Prefix {
	var prefixes []netip.Prefix
	for _, p := range []string{
		"0.0.0.0/8",      // this network
		"100.64.0.0/10",  // carrier-grade NAT, and overlay networks
		"192.0.0.0/24",   // protocol assignments
		"198.18.0.0/15",  // benchmarking
		"240.0.0.0/4",    // future use
		"::/96",          // IPv4-compatible
		"64:ff9b:1::/48", // local NAT64
		"2001::/32",      // Teredo
		"2002::/16",      // 6to4
		"fec0::/10",      // site-local
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(p))
	}
	return prefixes
})

func isPublic(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if netip.MustParsePrefix("64:ff9b::/96").Contains(addr) { // NAT64 reaches the IPv4 address inside
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(reserved(), func(p netip.Prefix) bool { return p.Contains(addr) })
}

// lookup returns a host's addresses, or none.
func (h *Real) lookup(ctx context.Context, host string) []netip.Addr {
	var found []netip.Addr
	addr, err := netip.ParseAddr(host)
	switch {
	case err == nil:
		found = []netip.Addr{addr}
	case h.options.LookupHost != nil:
		found, err = h.options.LookupHost(ctx, host)
	default:
		found, err = net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	}
	if err != nil {
		return nil
	}
	return found
}

// reachable looks host up once and keeps the addresses that may be dialled.
// Dialling those, not the name, leaves a second answer nothing to change.
func (h *Real) reachable(ctx context.Context, host string, granted []netip.Addr) ([]netip.Addr, error) {
	found := h.lookup(ctx, host)
	if len(found) == 0 {
		return nil, &effect.Error{Code: effect.UnknownHost, Detail: "no address found for " + host}
	}
	var allowed []netip.Addr
	for _, addr := range found {
		if addr = addr.Unmap(); isPublic(addr) || slices.Contains(granted, addr) {
			allowed = append(allowed, addr)
		}
	}
	if len(allowed) == 0 {
		first := found[0].Unmap()
		return nil, &effect.Error{
			Code:   effect.PrivateAddress,
			Detail: fmt.Sprintf("%s has the address %s, which is not public and needs a grant of its own (--allow-net %[2]s)", host, first),
		}
	}
	return allowed, nil
}

func (h *Real) dial(ctx context.Context, address string, granted []netip.Addr) (net.Conn, error) {
	if proxyIn(ctx) != nil { // the address is the proxy's, which the host chose
		return (&net.Dialer{Timeout: defaultTimeout}).DialContext(ctx, "tcp", address)
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addrs, err := h.reachable(ctx, host, granted)
	if err != nil {
		return nil, err
	}
	var conn net.Conn
	for i, addr := range addrs {
		dialer := net.Dialer{Timeout: attemptTimeout}
		if i == len(addrs)-1 {
			dialer.Timeout = defaultTimeout
		}
		if conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(addr.String(), port)); err == nil {
			break
		}
	}
	return conn, err
}
