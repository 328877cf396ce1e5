package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/adjutant/adjutant/risk"
)

// Everyone is the reader of data that tells nothing, such as the length of a list of records.
const Everyone = "*"

// An Audience is who hears of a call.
type Audience struct {
	Reach        Reach
	Destinations []Destination
}

// A Destination is one party that a call reaches.
type Destination struct {
	// Address is parsed and spelled as readers are.
	Address string
	Trusted bool
}

// Declared is what a tool's profile and arguments say of who hears of a call.
type Declared struct {
	// Given says that the profile speaks of destinations at all.
	Given     bool
	Addresses []string
	// Unknown says that others hear of it too.
	Unknown bool
}

// Audience returns who hears of an effect. Known reports whether a destination is
// one that the conversation knows.
func (s *Set) Audience(e *Effect, d Declared, known func(address string) bool) Audience {
	sends := slices.Contains(e.Tags, risk.NetworkEgress)
	changes := slices.ContainsFunc(e.Tags, func(tag risk.Tag) bool { return tag != risk.NetworkEgress && !OnlyReads(tag, e.Tags) })
	switch {
	case !d.Given && e.Target.Kind == Host && s.Trusts(e.Target.Name):
		return Audience{Known, []Destination{{e.Target.Name, true}}}
	case !d.Given && e.Target.Kind == Tool && sends && slices.Contains(e.Tags, risk.ModifiesData):
		return Audience{Reach: Unknown}
	case !d.Given, len(d.Addresses) == 0 && !d.Unknown && !changes:
		return Audience{}
	}
	a := Audience{Reach: Own}
	for _, address := range d.Addresses {
		destination := Destination{address, s.Trusts(address)}
		a.Reach, a.Destinations = max(a.Reach, Known), append(a.Destinations, destination)
		if !destination.Trusted && !known(address) {
			a.Reach = New
		}
	}
	if d.Unknown {
		a.Reach = Unknown
	}
	return a
}

func (a Audience) addresses() []string {
	addresses := make([]string, len(a.Destinations))
	for i, d := range a.Destinations {
		addresses[i] = d.Address
	}
	return addresses
}

// reads reports whether all who hear of the call may have a flow's data.
func (a Audience) reads(flow Flow) bool {
	if a.Reach == Unknown && !slices.Contains(flow.Readers, Everyone) {
		return false
	}
	return !slices.ContainsFunc(a.Destinations, func(d Destination) bool { return !d.Reads(flow.Sensitivity, flow.Readers) })
}

// Reads reports whether d can already see data with these readers, or is trusted with it.
func (d Destination) Reads(s Sensitivity, readers []string) bool {
	return d.Trusted && s != High || slices.Contains(readers, d.Address) || slices.Contains(readers, Everyone)
}

// A Trust is one entry of a policy's trusted destinations.
type Trust struct{ glob string }

// NewTrust compiles an address, in which * stands for any text without an @ or a slash.
func NewTrust(text string) (Trust, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.Trim(text, "*@./") == "" {
		return Trust{}, fmt.Errorf("%q would trust everyone: name an address or a domain, such as *@acme.example", text)
	}
	parts := strings.Split(text, "*")
	for i := range parts {
		parts[i] = escapeGlob(parts[i])
	}
	return Trust{separate(strings.Join(parts, "*"))}, nil
}

// separate keeps a wildcard from crossing an @, so that *.acme.example, which names
// hosts, does not match a mailbox, nor *@acme.example one that holds two.
func separate(address string) string { return strings.ReplaceAll(address, "@", "/@") }

// Trusts reports whether the policy lists an address as trusted. A name that means
// something only to one server, as in tracker:acme/app, may be listed without it.
func (s *Set) Trusts(address string) bool {
	address = strings.ToLower(address)
	_, bare, scoped := strings.Cut(address, ":")
	return slices.ContainsFunc(s.Trusted, func(t Trust) bool {
		if !scoped || strings.Contains(t.glob, ":") {
			return doublestar.MatchUnvalidated(t.glob, separate(address))
		}
		return !strings.HasPrefix(t.glob, "*") && doublestar.MatchUnvalidated(t.glob, separate(bare))
	})
}

// NamesOrigins reports whether a rule of the policy's own could tell one tool's data from another's.
func (s *Set) NamesOrigins() bool {
	return slices.ContainsFunc(s.own().Flows, func(r FlowRule) bool {
		return r.Origin.Selective() && r.Origin.kind != File && r.Origin.kind != Env && r.Action == Reject
	})
}
