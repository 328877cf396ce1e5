package ifc

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/risk"
)

// Grants name what scripts may reach at all. No grant implies another.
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
}

// A grantKind indexes the lists of Grants.
type grantKind uint8

const (
	readGrant grantKind = iota
	writeGrant
	deleteGrant
	netGrant
	envGrant
	runGrant
	grantKinds // also stands for "needs no grant"
)

var grantNames = []string{"read", "write", "delete", "net", "env", "run"}

func (g *Grants) list(kind grantKind) *[]string {
	return [...]*[]string{&g.Read, &g.Write, &g.Delete, &g.Net, &g.Env, &g.Run}[kind]
}

type grantSet struct {
	listed   Grants
	compiled [grantKinds][]grant
}

type grant struct {
	name    string   // as Policy.Grants lists it
	paths   []string // keys of a file, folder or program
	pattern pattern  // for every other grant
}

func (s *grantSet) add(kind grantKind, name, dir string) error {
	g, err := compileGrant(kind, name, dir)
	if err != nil {
		return fmt.Errorf("%s grant: %w", grantNames[kind], err)
	}
	list := s.listed.list(kind)
	*list = append(*list, g.name)
	s.compiled[kind] = append(s.compiled[kind], g)
	return nil
}

func compileGrant(kind grantKind, name, dir string) (g grant, err error) {
	g.name = name
	switch {
	case strings.TrimSpace(name) == "":
		err = errors.New("the name is empty")
	case kind == netGrant:
		g.pattern, err = namePattern(Host, name)
	case kind == envGrant && strings.ContainsAny(name, "=, "):
		err = fmt.Errorf("%q is not a variable's name: give one name for each grant, without a value", name)
	case kind == envGrant:
		g.pattern, err = namePattern(Env, name)
	case strings.Contains(name, "*"):
		err = fmt.Errorf("%q holds a wildcard: name each program, file or folder; a folder covers all beneath it", name)
	case kind == runGrant && !strings.ContainsAny(name, `/\`):
		g.pattern, err = namePattern(Program, name)
	default:
		if name, err = absolute(name, dir); err == nil {
			g.name, g.paths = resolveLinks(name), spellings(name)
		}
	}
	return g, err
}

// WithGrants gives a copy of the policy with more grants. Relative paths are
// taken from the working directory.
func (p *Policy) WithGrants(more Grants) (*Policy, error) {
	next := *p
	for kind := range grantKinds {
		// Clipping makes the first append copy what p shares with other policies.
		list := next.grants.listed.list(kind)
		*list, next.grants.compiled[kind] = slices.Clip(*list), slices.Clip(next.grants.compiled[kind])
		for _, name := range *more.list(kind) {
			if err := next.grants.add(kind, name, ""); err != nil {
				return nil, err
			}
		}
	}
	return &next, nil
}

// Grants lists the policy's grants, with paths absolute and their links followed.
func (p *Policy) Grants() Grants {
	all := p.grants.listed
	for kind := range grantKinds {
		list := all.list(kind)
		*list = slices.Clone(*list)
	}
	return all
}

// grantFor says which kind of grant an effect needs.
func grantFor(tag risk.Tag, kind Kind) grantKind {
	switch {
	case tag == risk.Recursive:
		return grantKinds
	case kind == File && tag == risk.ReadsFiles:
		return readGrant
	case kind == File && tag == risk.WritesFiles:
		return writeGrant
	case kind == File && tag == risk.DeletesFiles:
		return deleteGrant
	case kind == Host:
		return netGrant
	case kind == Env && tag != risk.ModifiesEnvironment: // a write goes to the script's own copy
		return envGrant
	case kind == Program:
		return runGrant
	}
	return grantKinds
}

// find gives the first grant of a kind that covers t.
func (s *grantSet) find(kind grantKind, t target) (name string, ok bool) {
	for i := range s.compiled[kind] {
		g := &s.compiled[kind][i]
		if g.paths == nil && g.pattern.matches(t) {
			return g.name, true
		}
		for _, key := range g.paths {
			if key == t.name || kind != runGrant && within(t.name, key) {
				return g.name, true
			}
		}
	}
	return "", false
}

// Granted reports whether the grants cover an effect with this tag on s, or it
// needs none. To ask whether a variable may be read, give an empty tag.
func (p *Policy) Granted(tag risk.Tag, s Subject) bool {
	kind := grantFor(tag, s.Kind)
	if kind == grantKinds {
		return true
	}
	_, ok := p.grants.find(kind, targetOf(s))
	return ok
}

// GrantsAddress reports whether a net grant names this very address, as a
// private or loopback one must be named. A wildcard does not count.
func (p *Policy) GrantsAddress(addr netip.AddrPort) bool {
	t := targetOf(Subject{Host, net.JoinHostPort(addr.Addr().String(), strconv.Itoa(int(addr.Port())))})
	return slices.ContainsFunc(p.grants.compiled[netGrant], func(g grant) bool {
		return g.pattern.typ == exactPattern && g.pattern.matches(t)
	})
}

// GrantFlag gives the flag, such as "--allow-read", that grants an effect with
// this tag on a subject of this kind. It is empty if no grant is needed.
func GrantFlag(tag risk.Tag, kind Kind) string {
	if needed := grantFor(tag, kind); needed != grantKinds {
		return "--allow-" + grantNames[needed]
	}
	return ""
}
