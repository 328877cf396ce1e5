package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// The priorities of drafted patterns, above all of the standard policy's. The
// sensitivity is added, so that two of them never tie.
const (
	guessedPriority = 100
	seenPriority    = 200
)

type draftPattern struct {
	Kind        ifc.Kind `json:"kind"`
	Type        string   `json:"pattern_type,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
	Priority    int      `json:"priority,omitempty"`
	Sensitivity string   `json:"sensitivity,omitempty"`
}

type draftRule struct {
	Call        string       `json:"call,omitempty"`
	Tag         risk.Tag     `json:"tag"`
	Subject     draftPattern `json:"subject,omitzero"`
	Origin      draftPattern `json:"origin,omitzero"`
	Sensitivity string       `json:"sensitivity,omitempty"`
	Via         string       `json:"via,omitempty"`
	Action      ifc.Action   `json:"action"`
	Release     bool         `json:"release,omitempty"`
}

type set[T comparable] map[T]bool

type draft struct {
	tracking       string
	grants         map[string]set[string] // by a policy's name for the list
	subjects       set[ifc.Subject]
	origins        map[ifc.Subject]ifc.Sensitivity
	guessed        set[draftPattern]
	flows, actions set[draftRule]
	tags           set[risk.Tag]
	notes          set[string]
}

// Draft gives, as JSON, the narrowest policy that allows the calls a log shows
// as allowed, and notes on what to review in it. Refused calls stay refused.
func Draft(log io.Reader) (policy []byte, notes []string, err error) {
	d := draft{
		tracking: ifc.TrackControl.String(), grants: map[string]set[string]{}, subjects: set[ifc.Subject]{},
		origins: map[ifc.Subject]ifc.Sensitivity{}, guessed: set[draftPattern]{},
		flows: set[draftRule]{}, actions: set[draftRule]{}, tags: set[risk.Tag]{}, notes: set[string]{},
	}
	for e, err := range Entries(log) {
		if err != nil {
			return nil, nil, err
		}
		if e.Tracking != "" {
			d.tracking = e.Tracking
		}
		for _, name := range e.EnvGrants {
			d.grant("env", name)
		}
		if e.Decision != nil {
			d.add(e.Decision, e.Effects)
		}
	}
	if policy, err = d.text(); err == nil {
		_, err = ifc.ParsePolicy("draft.json", policy, "", slices.Collect(maps.Keys(d.tags))...)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the log does not make a valid policy: %w", err)
	}
	return policy, slices.Sorted(maps.Keys(d.notes)), nil
}

func (d *draft) notef(format string, args ...any) {
	d.notes[printable(fmt.Sprintf(format, args...))] = true
}

func (d *draft) grant(list, name string) {
	if d.grants[list] == nil {
		d.grants[list] = set[string]{}
	}
	d.grants[list][name] = true
}

func (d *draft) add(r *ifc.Record, effects []ifc.LoggedEffect) {
	// A refusal also shows what is sensitive, and must not turn into a permission by leaving that out.
	for _, m := range r.Matches {
		if origin := (ifc.Subject{Kind: m.Kind, Name: m.Origin}); m.Origin != ifc.Withheld && m.Kind != 0 {
			d.origins[origin] = max(d.origins[origin], m.Sensitivity)
		}
	}
	if r.Outcome != ifc.Allowed {
		return
	}
	if r.Action == ifc.Ask {
		d.notef("%s was approved when asked; the draft allows it without asking", r.Call)
	}
	if r.MoreMatches > 0 {
		d.notef("more origins reached %s than the log lists; the draft may reject it", r.Call)
	}
	for _, e := range effects {
		d.addEffect(r, e)
	}
}

func (d *draft) addEffect(r *ifc.Record, e ifc.LoggedEffect) {
	d.tags[e.Tag] = true
	subject := d.addSubject(r.Call, e)
	call := r.Call
	if e.Tag == risk.WritesOutput {
		call, subject = "", draftPattern{}
	} else {
		d.actions[draftRule{Call: call, Tag: e.Tag, Subject: subject}] = true
	}
	for _, m := range r.Matches {
		if m.Tag != e.Tag || m.Via == ifc.ViaSubject && m.Origin != e.Subject.Name {
			continue
		}
		origin := draftPattern{Kind: m.Kind}
		switch {
		case m.Kind == 0:
		case m.Origin != ifc.Withheld:
			origin.Pattern = m.Origin
		case m.Via == ifc.ViaSubject:
			guess := subject
			if guess.Pattern == "" {
				guess.Type, guess.Pattern = "glob", "**"
			}
			guess.Priority, guess.Sensitivity = guessedPriority+int(m.Sensitivity), m.Sensitivity.String()
			d.guessed[guess] = true
		default:
			d.notef("the log withholds an origin that reached %s; the draft allows any %s %s there", r.Call, m.Sensitivity, m.Kind)
		}
		d.flows[draftRule{
			Call: call, Tag: e.Tag, Subject: subject, Origin: origin,
			Sensitivity: m.Sensitivity.String(), Via: m.Via.String(), Release: m.Released,
		}] = true
	}
}

// addSubject grants an effect's subject and gives the narrowest pattern for it.
func (d *draft) addSubject(call string, e ifc.LoggedEffect) draftPattern {
	s := e.Subject
	p := draftPattern{Kind: s.Kind, Pattern: s.Name}
	list := strings.TrimPrefix(ifc.GrantFlag(e.Tag, s.Kind), "--allow-")
	switch {
	case s.Name == ifc.Withheld && e.Grant == "", s.Kind == ifc.File && e.Grant == "":
		p.Pattern = "" // such as a temporary file, whose name differs in every run
	case s.Name == ifc.Withheld, e.Grant != "" && strings.Contains(s.Name, "*"):
		d.notef("the log cannot name a subject of %s; the draft keeps the whole %s grant %s", call, list, e.Grant)
		d.grant(list, e.Grant)
		if p.Type, p.Pattern = "glob", e.Grant; s.Kind == ifc.File {
			escape := strings.NewReplacer(`\`, `\\`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
			p.Pattern = escape.Replace(strings.TrimSuffix(filepath.ToSlash(e.Grant), "/")) + "/**"
		}
		return p
	case e.Grant != "":
		d.grant(list, s.Name)
	}
	if s.Name != "" && s.Name != ifc.Withheld && s.Kind != ifc.Output {
		d.subjects[s] = true
	}
	return p
}

// patterns keeps the standard policy's homes of secrets, and above them says what the log showed.
func (d *draft) patterns() (set[draftPattern], error) {
	var standard struct {
		Patterns []draftPattern `json:"sensitivity_patterns"`
	}
	if err := json.Unmarshal([]byte(ifc.StandardText()), &standard); err != nil {
		return nil, err
	}
	patterns := maps.Clone(d.guessed)
	for _, p := range standard.Patterns {
		if p.Sensitivity != ifc.Elevated.String() {
			patterns[p] = true
		}
	}
	for s := range d.subjects {
		usual, err := ifc.Standard().Sensitivity(s)
		if _, labelled := d.origins[s]; !labelled && (err != nil || usual == ifc.High || len(d.guessed) > 0) {
			d.origins[s] = ifc.None
		}
	}
	for s, sensitivity := range d.origins {
		p := draftPattern{Kind: s.Kind, Pattern: s.Name, Priority: seenPriority + int(sensitivity), Sensitivity: sensitivity.String()}
		if s.Name == "" {
			p.Type, p.Pattern = "regex", "^$"
		}
		patterns[p] = true
	}
	return patterns, nil
}

func (d *draft) text() ([]byte, error) {
	patterns, err := d.patterns()
	if err != nil {
		return nil, err
	}
	// Output that no rule matches is allowed, so secrets need a rule of their own, after the rest.
	guard := lines(set[draftRule]{{Tag: risk.WritesOutput, Sensitivity: ifc.High.String(), Action: ifc.Reject}: true})
	var grants []string
	for _, list := range slices.Sorted(maps.Keys(d.grants)) {
		grants = append(grants, fmt.Sprintf("%q: [%s]", list, strings.Join(lines(d.grants[list]), ", ")))
	}
	var b bytes.Buffer
	section := func(name, brackets string, lines []string) {
		fmt.Fprintf(&b, ",\n  %q: %c", name, brackets[0])
		if len(lines) > 0 {
			fmt.Fprintf(&b, "\n    %s\n  ", strings.Join(lines, ",\n    "))
		}
		b.WriteByte(brackets[1])
	}
	fmt.Fprintf(&b, "{\n  \"version\": 1,\n  \"tracking\": %q", d.tracking)
	section("grants", "{}", grants)
	section("sensitivity_patterns", "[]", lines(patterns))
	section("risk_flow_rules", "[]", append(lines(d.flows), guard...))
	section("action_rules", "[]", lines(d.actions))
	b.WriteString("\n}\n")
	return b.Bytes(), nil
}

// lines gives each member as JSON, sorted so that one log always drafts one policy.
func lines[T comparable](members set[T]) []string {
	var all []string
	for member := range members {
		text, _ := json.Marshal(member) // strings and names always marshal
		all = append(all, string(text))
	}
	slices.Sort(all)
	return all
}
