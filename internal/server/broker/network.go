package broker

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// maxResponse keeps one response well inside an agent's history.
const maxResponse = 8 << 20

// network makes scripts' requests. An owner writes its own policy, so the operator's
// list bounds what any policy, or a worker gone wrong, can reach from this machine.
type network struct {
	*effects.Real
	allowed *ifc.Policy
}

func newNetwork(hosts []string) (*network, error) {
	allowed, err := ifc.RejectAll().WithGrants(ifc.Grants{Net: hosts})
	return &network{effects.OS(effects.Options{Env: map[string]string{}, MaxResponse: maxResponse}), allowed}, err
}

func (n *network) request(ctx context.Context, req effect.Request) (effect.Response, error) {
	refusal := &effect.Error{Code: effect.EACCES, Detail: "the server's operator has not allowed this host: it needs adjutant-server --allow-net"}
	address, err := url.Parse(req.URL)
	if err != nil {
		return effect.Response{}, refusal
	}
	port := subject.Port(address)
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || !n.allowed.Granted(risk.NetworkEgress, ifc.Subject{Kind: ifc.Host, Name: subject.HostOf(address)}) {
		return effect.Response{}, refusal
	}
	req.Private = slices.DeleteFunc(req.Private, func(a netip.Addr) bool { return !n.allowed.GrantsAddress(netip.AddrPortFrom(a, uint16(number))) })
	return n.HTTP(ctx, req)
}

// covers reports whether the operator allows all that a policy's grant of a host does.
func (n *network) covers(grant string) bool {
	if _, _, err := net.SplitHostPort(grant); err != nil { // it is for every port, and only such a grant will have port 1
		grant = net.JoinHostPort(strings.Trim(grant, "[]"), "1")
	}
	return n.allowed.Granted(risk.NetworkEgress, ifc.Subject{Kind: ifc.Host, Name: grant})
}
