package ifc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/risk"
)

// ToolSettings is what a policy says about one tool of an MCP server.
type ToolSettings struct {
	// Profile is nil unless the policy sets it outright.
	Profile *risk.Profile
	// Trusted lets the server's own annotations stand in for a missing Profile.
	Trusted bool
	// Subjects lists the arguments that name what a call acts on. Nil leaves that
	// to a guess, and an empty list says that none does.
	Subjects []ToolSubject
	// Root is the absolute folder that the tool's relative paths start from, if known.
	Root string
	// NeedsGrants holds the tool's subjects to the grants, as a script's own are.
	NeedsGrants bool
}

// ToolSubject says that the text in an argument, at any depth, names subjects of a kind.
type ToolSubject struct {
	Argument string
	Kind     Kind
}

type toolEntry struct {
	place
	tool                 string
	profile              risk.Profile
	trusted, needsGrants optional[bool]
	subjects             []ToolSubject
	root                 string
}

// Tool gives the settings of a tool. Each comes from the tool's own entry, and
// failing that from its server's.
func (p *Policy) Tool(server, tool string) ToolSettings {
	var s ToolSettings
	for _, name := range []string{server + "/*", server + "/" + tool} {
		e := p.ruleSet().tools[name]
		if e.profile.Risky() {
			e.profile.Tags = slices.Clone(e.profile.Tags)
			s.Profile = &e.profile
		}
		if e.subjects != nil {
			s.Subjects = slices.Clone(e.subjects)
		}
		s.Trusted, s.NeedsGrants = e.trusted.or(s.Trusted), e.needsGrants.or(s.NeedsGrants)
		s.Root = cmp.Or(e.root, s.Root)
	}
	return s
}

func (o optional[T]) or(other T) T {
	if o.set {
		return o.value
	}
	return other
}

func (l *loader) toolEntry(e *toolEntry) (*place, value) {
	d := &l.decoder
	var tag int
	var subject ToolSubject
	var kind uint8
	v := l.nested([]key{
		{"tool", "The tool as server/tool, or server/* for all of a server's.", l.text(&e.tool)},
		{"trust", "Let the server's annotations lower the profile.", l.mark(&e.trusted.set, l.boolean(&e.trusted.value))},
		{"tags", "The profile's risk tags.", l.then(l.list(l.then(choice(d, l.tags, &tag), func() error {
			e.profile.Tags = append(e.profile.Tags, risk.Tag(l.tags[tag]))
			return nil
		})), func() error {
			if !slices.ContainsFunc(e.profile.Tags, func(t risk.Tag) bool { return t != risk.WritesOutput }) {
				return errors.New("every tool call passes the gate: give a tool that only reads the tag ReadsFiles")
			}
			return nil
		})},
		{"reversible", "The profile's reversibility; Yes by default.", choice(d, reversibilityNames(), &e.profile.Reversible)},
		{"severity", "The profile's severity; Info by default.", choice(d, severityNames(), &e.profile.Severity)},
		{"note", "What a person who is asked should know.", l.text(&e.profile.Note)},
		{"subjects", "The arguments that name files or hosts, in place of a guess.", l.then(l.list(l.then(l.nested([]key{
			{"argument", "The argument's name in the tool's schema.", l.text(&subject.Argument)},
			{"kind", "What it names.", choice(d, []string{File.String(), Host.String()}, &kind)},
		}, "argument", "kind"), func() error {
			e.subjects = append(e.subjects, ToolSubject{subject.Argument, []Kind{File, Host}[kind]})
			return nil
		})), func() error {
			e.subjects = append([]ToolSubject{}, e.subjects...)
			return nil
		})},
		{"root", "The folder that the tool's relative paths start from.", l.then(l.text(&e.root), func() (err error) {
			e.root, err = absolute(e.root, l.policy.dir)
			return err
		})},
		{"needs_grants", "Hold the subjects to the grants.", l.mark(&e.needsGrants.set, l.boolean(&e.needsGrants.value))},
	}, "tool")
	return &e.place, l.then(v, func() error {
		server, tool, _ := strings.Cut(e.tool, "/")
		if server == "" || tool == "" || strings.Contains(server, "*") || tool != "*" && strings.Contains(tool, "*") {
			return fmt.Errorf("write the tool as server/tool or server/*, not %q", clip(e.tool))
		}
		if earlier, taken := l.rules.tools[e.tool]; taken {
			return fmt.Errorf("%q already has an entry on line %d: merge the two", e.tool, earlier.line)
		}
		put(&l.rules.tools, e.tool, *e)
		return e.profile.Validate()
	})
}

func reversibilityNames() []string {
	return []string{risk.Yes.String(), risk.Depends.String(), risk.No.String()}
}

func severityNames() []string {
	return []string{risk.Info.String(), risk.Warning.String(), risk.Error.String()}
}
