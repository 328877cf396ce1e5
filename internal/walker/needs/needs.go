// Package needs works out which grants an assessed script needs.
package needs

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/walker/natives"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Needs is what a script asks of the grants.
type Needs struct {
	// Grants lists those that would let every finding through.
	Grants []Grant
	// Denied lists the findings that the present grants are certain to refuse,
	// by their place in the assessment.
	Denied []int
}

// Grant is one grant that a script may need.
type Grant struct {
	// Flag is the command-line flag, and Name its value where the source shows one.
	Flag, Name string
	// Held says that the present grants surely cover it.
	Held bool
}

// Find compares an assessment with a policy's grants. It resolves paths through
// handler, and reads no file.
func Find(assessment *risk.Assessment, policy *ifc.Policy, handler effect.Handler) Needs {
	n := finder{
		Needs:  Needs{Grants: []Grant{}, Denied: []int{}},
		policy: policy, handler: handler, seen: map[Grant]bool{},
	}
	for i := range assessment.Findings {
		call := assessment.Findings[i].Call
		n.moves = n.moves || call == "Dir.chdir" || call == "FileUtils.cd"
		n.temporary = n.temporary || natives.Temporary(call)
	}
	for i := range assessment.Findings {
		if f := &assessment.Findings[i]; f.Resolved && n.finding(f) {
			n.Denied = append(n.Denied, i)
		}
	}
	n.Grants = slices.DeleteFunc(n.Grants, n.implied)
	slices.SortStableFunc(n.Grants, func(a, b Grant) int { return cmp.Compare(a.Flag, b.Flag) })
	return n.Needs
}

type finder struct {
	Needs
	policy  *ifc.Policy
	handler effect.Handler
	seen    map[Grant]bool
	// moves says that the script may change its working directory.
	moves bool
	// temporary says that a computed path may be in the private folder.
	temporary bool
	// lasting counts a path as refused only if the script cannot mend that by
	// replacing a link inside its grants.
	lasting bool
}

// finding adds what f needs, and reports whether it is certain to be denied.
func (n *finder) finding(f *risk.Finding) (denied bool) {
	for _, target := range f.Targets {
		var kind ifc.Kind
		if target.Simulated || kind.UnmarshalText([]byte(target.Kind)) != nil {
			continue
		}
		// Which of several tags a call has may depend on its arguments.
		needed, refused := 0, 0
		for _, tag := range target.Tags {
			if flag := ifc.GrantFlag(tag, kind); flag != "" {
				needed++
				if n.target(flag, tag, kind, target.Names) {
					refused++
				}
			}
		}
		denied = denied || needed > 0 && refused == needed
	}
	return denied
}

// target adds the grants for one effect, and reports whether all its names are refused.
func (n *finder) target(flag string, tag risk.Tag, kind ifc.Kind, names []string) (refused bool) {
	none := len(n.listed(flag)) == 0 && (kind != ifc.File || !n.temporary)
	if len(names) == 0 {
		n.add(Grant{Flag: flag})
		return none
	}
	refused = true
	for _, name := range names {
		need := Grant{Flag: flag}
		subject, exact := n.subject(kind, name, &need.Name)
		need.Held = subject.Name != "" && n.policy.Granted(tag, subject)
		if exact && n.lasting && kind == ifc.File {
			exact = !n.policy.Granted(tag, ifc.Subject{Kind: kind, Name: n.spelt(name)})
		}
		n.add(need)
		refused = refused && (none || exact && !need.Held)
	}
	return refused
}

// spelt returns a path made absolute, with no link followed.
func (n *finder) spelt(name string) string {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(n.handler.Process().Dir, name)
}

func (n *finder) add(need Grant) {
	if !n.seen[need] {
		n.seen[need] = true
		n.Grants = append(n.Grants, need)
	}
}

// implied reports whether a folder above a path is needed as well.
func (n *finder) implied(need Grant) bool {
	if need.Flag != "--allow-read" && need.Flag != "--allow-write" && need.Flag != "--allow-delete" {
		return false
	}
	for name := need.Name; name != "" && name != path.Dir(name) && path.Base(name) != ".."; {
		name = path.Dir(name)
		if n.seen[Grant{need.Flag, name, false}] || n.seen[Grant{need.Flag, name, true}] {
			return true
		}
	}
	return false
}

func (n *finder) listed(flag string) []string {
	g := n.policy.Grants()
	return map[string][]string{
		"--allow-read": g.Read, "--allow-write": g.Write, "--allow-delete": g.Delete,
		"--allow-net": g.Net, "--allow-env": g.Env, "--allow-run": g.Run,
	}[flag]
}

// subject works out from an argument's pattern what to grant, and what the gate
// would judge. That is exact unless a part of it is computed.
func (n *finder) subject(kind ifc.Kind, pattern string, grant *string) (s ifc.Subject, exact bool) {
	s.Kind = kind
	known, _, computed := strings.Cut(pattern, "*")
	switch kind {
	case ifc.File:
		if i := strings.IndexAny(pattern, "*?[{"); i >= 0 {
			computed, known = true, pattern[:strings.LastIndexByte(pattern[:i], '/')+1]
			if known == "" && pattern[0] == '*' {
				return s, false
			}
		}
		*grant = path.Clean(known)
		dir := ""
		if !subject.IsAbsolute(known) {
			if n.moves {
				return s, false
			}
			dir = n.handler.Process().Dir
		}
		resolved, err := subject.Resolve(context.Background(), n.handler, dir, known, false)
		s.Name = resolved
		// A link in last place is judged as itself or as its target, depending on the call.
		followed, _ := subject.Resolve(context.Background(), n.handler, dir, known, true)
		return s, !computed && err == nil && followed == resolved
	case ifc.Host:
		u, err := url.Parse(known)
		if err != nil || u.Host == "" || computed && u.Path == "" {
			if !computed && !strings.Contains(known, "/") {
				*grant, s.Name = known, known
			}
			return s, false // the port is not known
		}
		*grant = u.Host
		s.Name = subject.HostOf(u)
		return s, subject.Port(u) != ""
	case ifc.Program:
		program, _, hasArguments := strings.Cut(strings.TrimLeft(known, " "), " ")
		if !computed || hasArguments {
			*grant, s.Name = program, program
		}
		return s, false // a grant may name it by its path
	}
	if !computed {
		*grant, s.Name = known, known
	}
	return s, !computed
}

// Denial returns the message with which a policy's grants are sure to refuse a
// call, whatever the script has done before it, or "". Moved says that the working
// directory may not be the handler's.
func Denial(call *risk.Finding, moved bool, policy *ifc.Policy, handler effect.Handler) string {
	sure := *call
	// An argument that the source does not show may be an empty list or a temporary
	// file, and a variable that is not granted reads as unset.
	sure.Targets = slices.DeleteFunc(slices.Clone(call.Targets), func(t risk.Target) bool {
		return len(t.Names) == 0 || t.Kind == ifc.Env.String() || slices.ContainsFunc(t.Names, func(name string) bool {
			return strings.HasPrefix(name, "*") || strings.HasPrefix(name, "/dev/")
		})
	})
	n := finder{policy: policy, handler: handler, seen: map[Grant]bool{}, moves: moved, temporary: moved, lasting: true}
	if !n.finding(&sure) {
		return ""
	}
	var lacking []string
	for _, grant := range n.Grants {
		if !grant.Held {
			lacking = append(lacking, grant.Flag+" "+strconv.Quote(grant.Name))
		}
	}
	return call.Call + " is not granted: run with " + strings.Join(lacking, " ")
}

// Permits reports whether a policy's grants could let a call change something
// outside the interpreter's private folder.
func Permits(call *risk.Finding, moved bool, policy *ifc.Policy, handler effect.Handler) bool {
	n := finder{policy: policy, handler: handler, seen: map[Grant]bool{}, moves: moved}
	if len(call.Targets) == 0 && (strings.HasPrefix(call.Call, "File#") || natives.Temporary(call.Call)) {
		return !natives.Temporary(call.Call) && len(policy.Grants().Write) > 0
	}
	changing := *call
	changing.Targets = slices.Clone(call.Targets)
	for i := range changing.Targets {
		t := &changing.Targets[i]
		t.Tags = slices.DeleteFunc(slices.Clone(t.Tags), func(tag risk.Tag) bool { return tag == risk.ReadsFiles })
	}
	return !n.finding(&changing)
}
