package ifc

import (
	"net/netip"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/risk"
)

// Grants name what scripts may reach at all. Only a secret's grant implies others.
type Grants struct {
	// Read, Write and Delete are files, or folders with all beneath them.
	Read   []string `json:"read,omitempty"`
	Write  []string `json:"write,omitempty"`
	Delete []string `json:"delete,omitempty"`
	// Net is HOST, for any port, or HOST:PORT. HOST may hold * wildcards.
	Net []string `json:"net,omitempty"`
	// Env is names of variables, which may hold * wildcards.
	Env []string `json:"env,omitempty"`
	// Run is programs, each a bare name or a path.
	Run []string `json:"run,omitempty"`
	// Secrets is NAME=HOST or NAME=HOST:PORT. The variable, or the key of a granted .env
	// file, may be sent to that host. It grants the variable and the host.
	Secrets []string `json:"secrets,omitempty"`
}

func (g *Grants) list(kind rules.GrantKind) *[]string {
	return [rules.GrantKinds]*[]string{&g.Read, &g.Write, &g.Delete, &g.Net, &g.Env, &g.Run, &g.Secrets}[kind]
}

func (g *Grants) isEmpty() bool {
	for kind := range rules.GrantKinds {
		if len(*g.list(kind)) > 0 {
			return false
		}
	}
	return true
}

// bindings returns the hosts of each secret.
func (g *Grants) bindings() map[string][]string {
	hosts := map[string][]string{}
	for _, binding := range g.Secrets {
		name, host, _ := strings.Cut(binding, "=")
		hosts[name] = append(hosts[name], host)
	}
	return hosts
}

// WithGrants returns a copy of the policy with more grants. Relative paths are
// taken from the working directory.
func (p *Policy) WithGrants(more Grants) (*Policy, error) {
	next := *p
	next.set().Grants = p.set().Grants.Clone()
	for kind := range rules.GrantKinds {
		for _, name := range *more.list(kind) {
			if err := next.set().Grants.Add(kind, name, ""); err != nil {
				return nil, err
			}
		}
	}
	return &next, nil
}

// Grants lists the policy's grants, with paths absolute and their links followed.
func (p *Policy) Grants() (all Grants) {
	for kind := range rules.GrantKinds {
		*all.list(kind) = p.set().Grants.Names(kind)
	}
	return all
}

// Granted reports whether the grants cover an effect with this tag on s, or it
// needs none. To ask whether a variable may be read, give an empty tag.
func (p *Policy) Granted(tag risk.Tag, s Subject) bool { return p.set().Grants.Cover(tag, s.target()) }

// Unconfined reports whether the policy lets a program, named as a run grant names
// it, run with all the user's rights.
func (p *Policy) Unconfined(program string) bool {
	return p.set().Unconfined.Cover(risk.ExecutesCode, Subject{Kind: Program, Name: program}.target())
}

// GrantsAddress reports whether a net grant names this very address, as a
// private or loopback one must be named. A wildcard does not count.
func (p *Policy) GrantsAddress(addr netip.AddrPort) bool { return p.set().Grants.NameAddress(addr) }

// GrantFlag returns the flag, such as "--allow-read", that grants an effect with
// this tag on a subject of this kind. It is empty if no grant is needed.
func GrantFlag(tag risk.Tag, kind Kind) string {
	if needed := rules.GrantFor(tag, rules.Kind(kind)); needed != rules.GrantKinds {
		return "--allow-" + rules.GrantNames[needed]
	}
	return ""
}
