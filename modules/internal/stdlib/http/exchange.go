package http

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/sealed"
	"github.com/adjutant/adjutant/modules/internal/stdlib/platform"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// responseShare is the part of the memory limit that one response may take.
	// It is held twice on its way to the script.
	responseShare = 4
	maxHost       = 253 // the longest name that DNS has
	maxPort       = 65535
	// forever stands for a timeout of nil. The run's own time limit still holds.
	forever = 24 * time.Hour
)

// A server is where requests go, and how long it may take.
type server struct {
	host       string
	port       int
	secure     bool
	named      gate.Label
	open, read time.Duration
	retries    int
	// strict makes an error of a body that is shorter than its Content-Length.
	strict bool
	// encoding is what response_body_encoding was set to.
	encoding rt.Value
	// user is the one in the URL, which only post_form sends.
	user *url.Userinfo
}

func (s server) address() string {
	if strings.Contains(s.host, ":") {
		return "[" + s.host + "]:" + strconv.Itoa(s.port)
	}
	return s.host + ":" + strconv.Itoa(s.port)
}

// authority is the value of the Host header.
func (s server) authority() string {
	return strings.TrimSuffix(s.address(), ":"+strconv.Itoa(usualPort(s.secure)))
}

func (s server) origin() string {
	if s.secure {
		return "https://" + s.address()
	}
	return "http://" + s.address()
}

func usualPort(secure bool) int {
	if secure {
		return 443
	}
	return 80
}

// validHost admits only spellings that mean the same to the gate and to the
// resolver, and that cannot end the host part of a URL early.
func validHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Zone() == ""
	}
	return host != "" && len(host) <= maxHost && !strings.ContainsFunc(strings.ToLower(host), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-_", r)
	}) && !strings.ContainsFunc(host, func(r rune) bool { return r > '~' })
}

// GrantedAddresses lists the addresses that a grant names, for this port.
func GrantedAddresses(policy *ifc.Policy, port int) (addrs []netip.Addr) {
	for _, grant := range policy.Grants().Net {
		addr, err := netip.ParseAddr(strings.Trim(grant, "[]"))
		if withPort, portErr := netip.ParseAddrPort(grant); portErr == nil {
			addr, err = withPort.Addr(), nil
		}
		if err == nil && policy.GrantsAddress(netip.AddrPortFrom(addr, uint16(port))) {
			addrs = append(addrs, addr.Unmap())
		}
	}
	return addrs
}

// An answer is a response that the script has yet to see.
type answer struct {
	message
	body []byte
	// repeats is the label of the secrets that the body repeats.
	repeats gate.Label
	secrets *secrets
}

// text is the body as Net::HTTP returns it: binary, unless it is all ASCII.
func (a answer) text(c *rt.Call) rt.Value {
	if a.repeats != 0 {
		return c.NewText(rt.Text{{Bytes: string(a.body), Label: a.repeats, Size: len(a.body), Derived: true}}, rt.Binary)
	}
	encoding := rt.UTF8
	if slices.ContainsFunc(a.body, func(b byte) bool { return b >= utf8.RuneSelf }) {
		encoding = rt.Binary
	}
	return fresh(c, func(c *rt.Call) rt.Value { return c.NewStringBytes(a.body, encoding) })
}

// fresh makes an object whose content has the call's labels.
func fresh(c *rt.Call, build func(*rt.Call) rt.Value) rt.Value {
	total := c.Total()
	return c.Fresh(func(c *rt.Call) rt.Value {
		c.AddLabel(total)
		return build(c)
	})
}

// exchange takes one request through the gate and makes it.
func exchange(c *rt.Call, s server, m message, body rt.Text) answer {
	if !validHost(s.host) || s.port < 1 || s.port > maxPort {
		c.Raise(platform.ResolutionError, "Failed to open TCP connection to %.300s (not a host and port: give a name in ASCII or an address, without a scheme or path)", s.address())
	}
	if strings.ContainsAny(m.method+m.path, "\r\n") {
		c.Raise(rt.ArgumentError, "A Request-Line must not contain CR or LF")
	}
	subject := ifc.Subject{Kind: ifc.Host, Name: s.address()}
	carried := secretsFor(c, subject)
	path := string(carried.send(c, "url", c.TextOf(m.value(c)), inPath))
	req := effect.Request{
		Method: m.method, URL: s.origin() + rooted(path), Body: carried.send(c, "body", body, nil), Retries: s.retries,
		Header: map[string][]string{}, OpenTimeout: s.open, ReadTimeout: s.read,
		MaxBody: c.Limits().MaxMemory / responseShare / c.Crowding(), Private: GrantedAddresses(c.Interp().Gate.Policy(), s.port),
	}
	for _, f := range m.header {
		if f.name == "host" && slices.Equal(f.values, []string{s.authority()}) {
			continue // the handler sends it
		}
		req.Header[f.name] = []string{strings.Join(f.values, ", ")}
		if !c.IsNil(f.sealed) {
			req.Header[f.name][0] = string(carried.send(c, "headers", sealed.Trim(c, c.TextOf(f.sealed), space, space), inField))
		}
	}
	if m.decodes {
		delete(req.Header, "accept-encoding") // the handler sends it, and unpacks the body
	}
	for argument, text := range []string{s.host + rooted(m.path), body.Masked()} {
		if l := c.Interp().Gate.Retyped("", text, argument == 0 && strings.Contains(text, "?"), c.Total() == 0); l != 0 {
			carried.data = append(carried.data, gate.Argument{Name: []string{"url", "body"}[argument], Label: l})
		}
	}
	verdict := c.Authorize(func() map[string]any {
		return map[string]any{"method": req.Method, "url": s.origin() + rooted(m.path), "host": s.host, "port": s.port, "path": rooted(m.path), "body": body.Masked()}
	}, gate.Effect{Subject: subject, SubjectLabel: s.named, Data: carried.data, Secure: s.isSecure(), Payload: m.header.payload})
	carried.entrust(c)
	response, err := rt.Await(c, rt.Slow{Server: subject.Name, Label: verdict.Result}, func(ctx context.Context, h effect.Handler) (effect.Response, error) {
		return h.HTTP(ctx, req)
	})
	c.Done(verdict, err)
	if err != nil {
		if carried.in(err.Error()) {
			c.Carry(carried.repeated(c))
		}
		raiseFailure(c, s, err)
	}
	c.Source(subject)
	if carried.in(response.Reason) {
		c.Carry(carried.repeated(c))
	}
	if response.Short && s.strict {
		c.Raise(rt.EOFError, "end of file reached")
	}
	a := answer{message: message{header: headerFrom(response.Header), method: m.method, status: response.Status, reason: response.Reason}, body: response.Body, secrets: carried}
	carried.sealFields(c, a.header)
	if carried.inBody(c, &response) {
		a.repeats = carried.repeated(c)
	}
	return a
}

func raiseFailure(c *rt.Call, s server, err error) {
	c.CheckLive()
	detail, opening := err.Error(), "Failed to open TCP connection to "+s.address()
	if e, ok := errors.AsType[*effect.Error](err); ok {
		detail = cmp.Or(e.Detail, detail)
	}
	switch code := effect.CodeOf(err); code {
	case effect.PrivateAddress:
		c.CheckGate(&gate.Refusal{Grant: true, Label: s.named, Message: privateMessage(c, s, detail)})
	case effect.UnknownHost:
		c.Raise(platform.ResolutionError, "%s (getaddrinfo: Name or service not known)", opening)
	case effect.OpenTimeout:
		c.Raise(constant(c, "Net", "OpenTimeout"), "%s (execution expired)", opening)
	case effect.ReadTimeout:
		c.Raise(constant(c, "Net", "ReadTimeout"), "Net::ReadTimeout")
	case effect.Dropped:
		c.Raise(rt.EOFError, "end of file reached")
	case effect.TLSFailure:
		c.Source(ifc.Subject{Kind: ifc.Host, Name: s.address()}) // it quotes the certificate
		c.Raise(constant(c, "OpenSSL", "SSL", "SSLError"), "%s (certificates are always verified)", detail)
	case effect.BadResponse, effect.TooLarge:
		c.Source(ifc.Subject{Kind: ifc.Host, Name: s.address()})
		c.Raise(badResponse, "%s", detail)
	case effect.EINVAL:
		c.Raise(rt.ArgumentError, "%s", detail)
	}
	disk.Raise(c, err, "", "connect(2) for "+strconv.Quote(s.host)+" port "+strconv.Itoa(s.port))
}

// privateMessage keeps a labelled name out of a refusal, which carries no label.
func privateMessage(c *rt.Call, s server, detail string) string {
	if c.Interp().Gate.Barred(s.named) {
		return "the host's address is not public, and needs a grant of its own (--allow-net ADDRESS)"
	}
	return detail
}

func timeoutOf(c *rt.Call, seconds rt.Value) time.Duration {
	if c.IsNil(seconds) {
		return forever
	}
	if f := c.Float(seconds); f < forever.Seconds() {
		return max(time.Duration(max(f, 0)*float64(time.Second)), 1)
	}
	return forever
}
