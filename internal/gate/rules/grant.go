package rules

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/risk"
)

// GrantKind is one of the lists of grants.
type GrantKind uint8

// The lists.
const (
	ReadGrant GrantKind = iota
	WriteGrant
	DeleteGrant
	NetGrant
	EnvGrant
	RunGrant
	SecretGrant
	GrantKinds // also stands for "needs no grant"
)

// GrantNames spells the lists as a policy's keys do.
var GrantNames = [GrantKinds]string{"read", "write", "delete", "net", "env", "run", "secrets"}

// Grants is what scripts may reach at all.
type Grants [GrantKinds][]grant

type grant struct {
	name    string   // as Names lists it
	paths   []string // keys of a file, folder or program
	pattern Pattern  // for every other grant; a secret's variable
	host    Pattern  // of a secret
}

// Add grants name, taking a relative path from dir. A secret's name is VARIABLE=HOST,
// and grants both of those too.
func (g *Grants) Add(kind GrantKind, name, dir string) error {
	if err := g.add(kind, name, dir); err != nil || kind != SecretGrant {
		return err
	}
	binding := g[kind][len(g[kind])-1]
	return errors.Join(g.add(EnvGrant, binding.pattern.text, ""), g.add(NetGrant, binding.host.text, ""))
}

// Restore adds one grant that Names listed, and nothing that it implies.
func (g *Grants) Restore(kind GrantKind, name string) error { return g.add(kind, name, "") }

func (g *Grants) add(kind GrantKind, name, dir string) error {
	compiled, err := compileGrant(kind, name, dir)
	if err != nil {
		return fmt.Errorf("%s grant: %w", GrantNames[kind], err)
	}
	g[kind] = append(g[kind], compiled)
	return nil
}

// Clone returns grants that can be added to without changing g.
func (g Grants) Clone() Grants {
	for kind := range g {
		g[kind] = slices.Clip(g[kind])
	}
	return g
}

// Names lists the grants of a kind, with paths absolute and their links followed.
func (g *Grants) Names(kind GrantKind) (names []string) {
	for i := range g[kind] {
		names = append(names, g[kind][i].name)
	}
	return names
}

func compileGrant(kind GrantKind, name, dir string) (g grant, err error) {
	g.name = name
	switch {
	case strings.TrimSpace(name) == "":
		err = errors.New("the name is empty")
	case kind == SecretGrant:
		return compileBinding(name)
	case kind == NetGrant:
		g.pattern, err = NamePattern(Host, name)
	case kind == EnvGrant && strings.ContainsAny(name, "=, "):
		err = fmt.Errorf("%q is not a variable's name: give one name for each grant, without a value", name)
	case kind == EnvGrant:
		g.pattern, err = NamePattern(Env, name)
	case strings.Contains(name, "*"):
		err = fmt.Errorf("%q holds a wildcard: name each program, file or folder; a folder covers all beneath it", name)
	case kind == RunGrant && !strings.ContainsAny(name, `/\`):
		g.pattern, err = NamePattern(Program, name)
	default:
		if name, err = subject.Absolute(name, dir); err == nil {
			g.name, g.paths = subject.ResolveLinks(name), subject.Spellings(name)
		}
	}
	return g, err
}

// compileBinding does not quote the host in its errors, since the usual mistake is to
// write the secret's value there.
func compileBinding(text string) (g grant, err error) {
	variable, host, _ := strings.Cut(text, "=")
	variable, host = strings.TrimSpace(variable), strings.TrimSpace(host)
	if variable == "" || host == "" || strings.ContainsAny(variable, "*, ") {
		return g, errors.New("write NAME=HOST or NAME=HOST:PORT, with the name of one variable and the host that may be sent its value")
	}
	g.name = variable + "=" + host
	if g.host, err = NamePattern(Host, host); err != nil || strings.Trim(TargetOf(Host, host).Name, "*.") == "" {
		return g, fmt.Errorf("what follows %s= is not a host: write HOST or HOST:PORT, with no scheme or path, and not the secret's value", variable)
	}
	g.pattern, err = NamePattern(Env, variable)
	return g, err
}

func (g *Grants) binds(variable Target) bool {
	_, found := g.Find(SecretGrant, variable)
	return found
}

func (g *Grants) bound(variable, host Target) bool {
	return slices.ContainsFunc(g[SecretGrant], func(b grant) bool { return b.pattern.matches(variable) && b.host.matches(host) })
}

// BoundTo lists the variables that are bound to a host.
func (g *Grants) BoundTo(host Target) (variables []string) {
	for _, b := range g[SecretGrant] {
		if b.host.matches(host) {
			variables = append(variables, b.pattern.text)
		}
	}
	return variables
}

// HostsOf lists the hosts that a variable is bound to.
func (g *Grants) HostsOf(variable Target) (hosts []string) {
	for _, b := range g[SecretGrant] {
		if b.pattern.matches(variable) {
			hosts = append(hosts, b.host.text)
		}
	}
	return hosts
}

// GrantFor returns the kind of grant that an effect needs.
func GrantFor(tag risk.Tag, kind Kind) GrantKind {
	switch {
	case tag == risk.Recursive:
		return GrantKinds
	case kind == File && tag == risk.ReadsFiles:
		return ReadGrant
	case kind == File && tag == risk.WritesFiles:
		return WriteGrant
	case kind == File && tag == risk.DeletesFiles:
		return DeleteGrant
	case kind == Host:
		return NetGrant
	case kind == Env && tag != risk.ModifiesEnvironment: // a write goes to the script's own copy
		return EnvGrant
	case kind == Program:
		return RunGrant
	}
	return GrantKinds
}

// Find returns the first grant of a kind that covers t.
func (g *Grants) Find(kind GrantKind, t Target) (name string, ok bool) {
	for i := range g[kind] {
		one := &g[kind][i]
		if one.paths == nil && one.pattern.matches(t) {
			return one.name, true
		}
		for _, key := range one.paths {
			if key == t.Name || kind != RunGrant && subject.Within(t.Name, key) {
				return one.name, true
			}
		}
	}
	return "", false
}

// Cover reports whether the grants cover an effect with this tag on t, or it needs none.
func (g *Grants) Cover(tag risk.Tag, t Target) bool {
	kind := GrantFor(tag, t.Kind)
	if kind == GrantKinds {
		return true
	}
	_, ok := g.Find(kind, t)
	return ok
}

// NameAddress reports whether a net grant names this very address. A wildcard does not count.
func (g *Grants) NameAddress(addr netip.AddrPort) bool {
	t := TargetOf(Host, net.JoinHostPort(addr.Addr().String(), strconv.Itoa(int(addr.Port()))))
	return slices.ContainsFunc(g[NetGrant], func(one grant) bool { return one.pattern.typ == Exact && one.pattern.matches(t) })
}

// A ProtectedFile is one that no script may change, whatever the grants.
type ProtectedFile struct {
	Key string
	// Hidden forbids reading it as well.
	Hidden bool
}

// Protect adds a file, which need not exist yet, under each of its spellings.
func (s *Set) Protect(name string, hidden bool) error {
	abs, err := subject.Absolute(name, "")
	if err != nil {
		return err
	}
	s.Protected = slices.Clip(s.Protected)
	for _, key := range append(subject.Spellings(abs), subject.LinkKey(abs)) {
		s.Protected = append(s.Protected, ProtectedFile{key, hidden})
	}
	return nil
}

// Protects reports whether an effect with this tag on t is forbidden whatever the
// grants. A protected folder protects all that is beneath it.
func (s *Set) Protects(tag risk.Tag, t Target) bool {
	return t.Kind == File && slices.ContainsFunc(s.Protected, func(f ProtectedFile) bool {
		switch inside := subject.Within(t.Name, f.Key); tag {
		case risk.DeletesFiles:
			return inside || subject.Within(f.Key, t.Name)
		case risk.ReadsFiles, risk.Recursive:
			return inside && f.Hidden
		default:
			return inside
		}
	})
}

// Admit returns a rejection if a protection or the grants forbid an effect with this tag on t.
func (s *Set) Admit(tag risk.Tag, t Target) Ruling {
	switch {
	case s.Protects(tag, t):
		return Ruling{Action: Reject, By: ByProtection}
	case !s.Grants.Cover(tag, t):
		return Ruling{Action: Reject, By: ByGrants}
	}
	return Ruling{}
}
