package ifc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// ToolEntry is what a policy says about one tool, or about all of a server's.
type ToolEntry struct {
	// Tool is server/tool or server/*. A host's own tools have the server "host".
	Tool string `json:"tool"`
	// With any tag, these four are the tool's risk profile.
	Tags       []risk.Tag         `json:"tags,omitempty"`
	Reversible risk.Reversibility `json:"reversible,omitzero"`
	Severity   risk.Severity      `json:"severity,omitzero"`
	Note       string             `json:"note,omitempty"`
	// Trust lets the server's own annotations stand in for a missing profile.
	Trust *bool `json:"trust,omitempty"`
	// Subjects lists the arguments that name what a call acts on. Nil leaves that
	// to a guess, and an empty list says that none does.
	Subjects []ToolSubject `json:"subjects,omitzero"`
	// Root is the folder that the tool's relative paths start from.
	Root string `json:"root,omitempty"`
	// NeedsGrants holds the tool's subjects to the grants, as a script's own are.
	NeedsGrants *bool `json:"needs_grants,omitempty"`
	Parties

	line int
}

func (e *ToolEntry) profile() risk.Profile {
	return risk.Profile{Tags: slices.Clone(e.Tags), Reversible: e.Reversible, Severity: e.Severity, Note: e.Note}
}

// Parties says who hears of a tool's calls, and who can already read its results.
// In each list, names joined by slashes, as in "owner/repo", stand for the one
// place that those arguments name together.
type Parties struct {
	// Destinations lists the arguments that choose who receives a call or gains access.
	// An empty list says that nobody does, and nil that it is not known.
	Destinations []string `json:"destinations,omitzero"`
	// Records lists the arguments that name a record which the call changes. Whoever
	// can read that record is a destination.
	Records []string `json:"records,omitempty"`
	// UnknownAudience says that the call also reaches people whom nothing above names.
	UnknownAudience bool `json:"unknown_audience,omitempty"`
	// Readers lists the fields of a result that say who can read the record they are in.
	Readers []string `json:"readers,omitzero"`
	// Places lists the arguments that name the place which is read, such as a channel.
	Places []string `json:"places,omitempty"`
}

// Over returns p, with what it leaves out taken from beneath.
func (p Parties) Over(beneath Parties) Parties {
	if p.Destinations == nil && p.Records == nil && !p.UnknownAudience {
		p.Destinations, p.Records, p.UnknownAudience = beneath.Destinations, beneath.Records, beneath.UnknownAudience
	}
	if p.Readers == nil {
		p.Readers = beneath.Readers
	}
	if p.Places == nil {
		p.Places = beneath.Places
	}
	return p
}

// ToolSubject says that the text in an argument, at any depth, names subjects of a kind.
type ToolSubject struct {
	Argument string `json:"argument"`
	Kind     Kind   `json:"kind"`
}

// ToolSettings is what holds for one tool: its own [ToolEntry] over its server's.
type ToolSettings struct {
	// Profile is nil unless the policy sets it outright.
	Profile  *risk.Profile
	Trusted  bool
	Subjects []ToolSubject
	// Root is absolute, or empty.
	Root        string
	NeedsGrants bool
	Parties
}

// Tool returns the settings of a tool.
func (p *Policy) Tool(server, tool string) ToolSettings {
	var s ToolSettings
	for _, name := range []string{server + "/*", server + "/" + tool} {
		e := p.tools[name]
		if profile := e.profile(); profile.Risky() {
			s.Profile = &profile
		}
		if e.Subjects != nil {
			s.Subjects = slices.Clone(e.Subjects)
		}
		s.Trusted, s.NeedsGrants = *cmp.Or(e.Trust, &s.Trusted), *cmp.Or(e.NeedsGrants, &s.NeedsGrants)
		s.Root, s.Parties = cmp.Or(e.Root, s.Root), e.Over(s.Parties)
	}
	return s
}

func (l *loader) toolEntry(e *ToolEntry) value {
	d := &l.decoder
	tags := entries(d, "", &e.Tags, func(tag *risk.Tag) value { return word(d, l.tags, tag) })
	return l.then(at(&e.line, l.nested([]key{
		{"tool", "The tool as server/tool, or server/* for all of a server's.", l.text(&e.Tool)},
		{"trust", "Let the server's annotations lower the profile.", optional(&e.Trust, l.boolean)},
		{"tags", "The profile's risk tags.", l.then(tags, func() error {
			if !slices.ContainsFunc(e.Tags, func(t risk.Tag) bool { return t != risk.WritesOutput }) {
				return errors.New("every tool call passes the gate: give a tool that only reads the tag ReadsFiles")
			}
			return nil
		})},
		{"reversible", "The profile's reversibility; Yes by default.", choice(d, reversibilityNames, &e.Reversible)},
		{"severity", "The profile's severity; Info by default.", choice(d, severityNames, &e.Severity)},
		{"note", "What a person who is asked should know.", l.text(&e.Note)},
		{"subjects", "The arguments that name files or hosts, in place of a guess.", entries(d, "", &e.Subjects, l.toolSubject)},
		{"root", "The folder that the tool's relative paths start from.", l.text(&e.Root)},
		{"needs_grants", "Hold the subjects to the grants.", optional(&e.NeedsGrants, l.boolean)},
		{"destinations", "The arguments that choose who receives the call or gains access; [] for nobody.", l.texts(&e.Destinations)},
		{"records", "The arguments that name a record which the call changes, whose readers are destinations.", l.texts(&e.Records)},
		{"unknown_audience", "The call also reaches people whom its arguments do not name.", l.boolean(&e.UnknownAudience)},
		{"readers", "The fields of a result that say who can read a record.", l.texts(&e.Readers)},
		{"places", "The arguments that name the place which is read.", l.texts(&e.Places)},
	}, "tool")), func() error {
		server, tool, _ := strings.Cut(e.Tool, "/")
		if server == "" || tool == "" || strings.Contains(server, "*") || tool != "*" && strings.Contains(tool, "*") {
			return fmt.Errorf("write the tool as server/tool or server/*, not %q", diag.Clip(e.Tool))
		}
		return e.profile().Validate()
	})
}

func (l *loader) toolSubject(s *ToolSubject) value {
	var kind uint8
	return l.nested([]key{
		{"argument", "The argument's name in the tool's schema.", l.text(&s.Argument)},
		{"kind", "What it names.", l.then(choice(&l.decoder, []string{File.String(), Host.String()}, &kind), func() error {
			s.Kind = []Kind{File, Host}[kind]
			return nil
		})},
	}, "argument", "kind")
}
