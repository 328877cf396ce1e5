package subject

import (
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// Port returns a URL's own port, or else the usual one for http and https. For
// any other scheme it may be empty.
func Port(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "http":
		return "80"
	case u.Scheme == "https":
		return "443"
	}
	return ""
}

// HostOf returns the name of the host that a URL reaches, with its port if that is known.
func HostOf(u *url.URL) string {
	name := strings.ToLower(u.Hostname())
	if port := Port(u); port != "" {
		return net.JoinHostPort(name, port)
	}
	return name
}

// ParseHost is [HostOf] for text that is a URL, a host name, or a name and a port.
func ParseHost(text string) (name string, ok bool) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme == "" || u.Hostname() == "" {
		if scheme, _, found := strings.Cut(text, "://"); found && !strings.ContainsAny(scheme, "/?#") {
			return "", false
		}
		u, err = url.Parse("//" + text)
	}
	if err != nil || u.Hostname() == "" {
		return "", false
	}
	return HostOf(u), true
}

// SplitHost returns a host in the spelling in which hosts are compared, and its
// port if it has one.
func SplitHost(name string) (host, port string) {
	host = name
	if strings.Contains(name, ":") {
		var err error
		if host, port, err = net.SplitHostPort(name); err != nil {
			host = strings.Trim(name, "[]")
		}
		if addr, err := netip.ParseAddr(host); err == nil {
			host = addr.Unmap().String()
		}
	}
	return strings.TrimSuffix(strings.ToLower(host), "."), port
}

// IsLoopback reports whether a host, without its port, is this machine by its name or address alone.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}
