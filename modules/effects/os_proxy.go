package effects

import (
	"context"
	"net/netip"
	"net/url"
	"slices"

	"github.com/adjutant/adjutant/vm/effect"
)

// proxyKey holds, in a request's context, the proxy that the request goes through.
type proxyKey struct{}

func proxyIn(ctx context.Context) *url.URL {
	proxy, _ := ctx.Value(proxyKey{}).(*url.URL)
	return proxy
}

// proxyFor returns the host's proxy for a server, or nil to connect directly.
// A name that resolves here is held to the rule on private addresses. One that
// does not is left to the proxy, which is often the only one who can look it up.
func (h *Real) proxyFor(ctx context.Context, server *url.URL, granted []netip.Addr) (*url.URL, error) {
	if h.options.Proxy == nil {
		return nil, nil
	}
	proxy, err := h.options.Proxy(&url.URL{Scheme: server.Scheme, Host: server.Host})
	if err != nil {
		return nil, &effect.Error{Code: effect.EINVAL, Detail: "the host could not choose a proxy"}
	}
	if proxy == nil {
		return nil, nil
	}
	addrs, err := h.reachable(ctx, server.Hostname(), granted)
	if effect.CodeOf(err) == effect.PrivateAddress {
		return nil, err
	}
	if slices.ContainsFunc(addrs, netip.Addr.IsLoopback) {
		return nil, nil // the proxy's loopback is another machine's
	}
	return proxy, nil
}
