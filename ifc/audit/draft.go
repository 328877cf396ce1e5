package audit

import (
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

// A draftRule is a rule in a form that a set can hold.
type draftRule struct {
	ifc.Rule
	origin      ifc.Pattern
	sensitivity ifc.Sensitivity
	via         ifc.Via
	release     bool
}

type set[T comparable] map[T]bool

type draft struct {
	tracking       ifc.Tracking
	grants         map[string]set[string] // by a policy's name for the list
	subjects       set[ifc.Subject]
	origins        map[ifc.Subject]ifc.Sensitivity
	guessed        set[ifc.SensitivityPattern]
	flows, actions set[draftRule]
	tags           set[risk.Tag]
	notes          set[string]
	// sent holds the secret variables that reached a host, and unsent the calls that were refused one.
	sent   set[string]
	unsent []loggedCall
}

// Draft gives, as JSON, the narrowest policy that allows the calls a log shows
// as allowed, and notes on what to review in it. Refused calls stay refused, except one
// that lacked only the binding of a secret to the single host that the log shows for it.
func Draft(log io.Reader) (policy []byte, notes []string, err error) {
	d := draft{
		tracking: ifc.TrackControl, grants: map[string]set[string]{}, subjects: set[ifc.Subject]{},
		origins: map[ifc.Subject]ifc.Sensitivity{}, guessed: set[ifc.SensitivityPattern]{},
		flows: set[draftRule]{}, actions: set[draftRule]{}, tags: set[risk.Tag]{}, notes: set[string]{}, sent: set[string]{},
	}
	for e, err := range Entries(log) {
		if err != nil {
			return nil, nil, err
		}
		if e.Tracking != "" {
			if err := d.tracking.UnmarshalText([]byte(e.Tracking)); err != nil {
				return nil, nil, fmt.Errorf("the log does not make a valid policy: %w", err)
			}
		}
		for _, name := range e.EnvGrants {
			d.grant("env", name)
		}
		if e.Decision != nil {
			d.add(e.Decision, e.Effects)
		}
	}
	d.bindUnsent()
	policy = d.document().JSON()
	if _, err = ifc.ParsePolicy("draft.json", policy, "", slices.Collect(maps.Keys(d.tags))...); err != nil {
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
		if len(secretsSent(r, effects)) > 0 {
			d.unsent = append(d.unsent, loggedCall{r, effects})
		}
		return
	}
	for _, b := range secretsSent(r, effects) {
		d.sent[b.name] = true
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
		call, subject = "", ifc.Pattern{}
	} else {
		d.actions[draftRule{Rule: ifc.Rule{Call: call, Tag: e.Tag, Subject: subject, Action: ifc.Allow}}] = true
	}
	for _, m := range r.Matches {
		if m.Tag != e.Tag || m.Via == ifc.ViaSubject && m.Origin != e.Subject.Name {
			continue
		}
		if isSecretVariable(m) && e.Subject.Kind == ifc.Host && e.Subject.Name != ifc.Withheld && (m.Rule == byBinding || r.Outcome != ifc.Allowed) {
			d.grant("secrets", m.Origin+"="+e.Subject.Name)
			continue
		}
		origin := ifc.Pattern{Kind: m.Kind}
		switch {
		case m.Kind == 0:
		case m.Origin != ifc.Withheld:
			origin.Pattern = m.Origin
		case m.Via == ifc.ViaSubject:
			guess := subject
			if guess.Pattern == "" {
				guess.Type, guess.Pattern = "glob", "**"
			}
			d.guessed[ifc.SensitivityPattern{Pattern: guess, Priority: guessedPriority + int(m.Sensitivity), Sensitivity: m.Sensitivity}] = true
		default:
			d.notef("the log withholds an origin that reached %s; the draft allows any %s %s there", r.Call, m.Sensitivity, m.Kind)
		}
		d.flows[draftRule{
			Rule:   ifc.Rule{Call: call, Tag: e.Tag, Subject: subject, Action: ifc.Allow},
			origin: origin, sensitivity: m.Sensitivity, via: m.Via, release: m.Released,
		}] = true
	}
}

// addSubject grants an effect's subject and gives the narrowest pattern for it.
func (d *draft) addSubject(call string, e ifc.LoggedEffect) ifc.Pattern {
	s := e.Subject
	p := ifc.Pattern{Kind: s.Kind, Pattern: s.Name}
	list := strings.TrimPrefix(ifc.GrantFlag(e.Tag, s.Kind), "--allow-")
	switch {
	case s.Name == ifc.Withheld && e.Grant == "", s.Kind == ifc.File && e.Grant == "":
		p.Pattern = "" // such as a temporary file, whose name differs in every run
	case s.Name == ifc.Withheld, e.Grant != "" && strings.Contains(s.Name, "*"):
		d.notef("the log cannot name a subject of %s; the draft keeps the whole %s grant %s", call, list, e.Grant)
		d.grant(list, e.Grant)
		p.Type, p.Pattern = "glob", e.Grant
		if s.Kind == ifc.File {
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

// patterns says what the log showed to be sensitive, and which secret-looking subjects were not.
func (d *draft) patterns() set[ifc.SensitivityPattern] {
	patterns := maps.Clone(d.guessed)
	for _, kind := range []ifc.Kind{ifc.File, ifc.Env} {
		patterns[ifc.SensitivityPattern{Pattern: ifc.Pattern{Kind: kind, Type: "builtin", Pattern: "secrets"}, Sensitivity: ifc.High}] = true
	}
	for s := range d.subjects {
		usual, err := ifc.Standard().Sensitivity(s)
		if _, labelled := d.origins[s]; !labelled && (err != nil || usual == ifc.High || len(d.guessed) > 0) {
			d.origins[s] = ifc.None
		}
	}
	for s, sensitivity := range d.origins {
		p := ifc.Pattern{Kind: s.Kind, Pattern: s.Name}
		if s.Name == "" {
			p.Type, p.Pattern = "regex", "^$"
		}
		patterns[ifc.SensitivityPattern{Pattern: p, Priority: seenPriority + int(sensitivity), Sensitivity: sensitivity}] = true
	}
	return patterns
}

// document stands alone, so that it allows what the log showed and nothing else.
func (d *draft) document() *ifc.Document {
	grant := func(list string) []string { return slices.Sorted(maps.Keys(d.grants[list])) }
	doc := &ifc.Document{
		Extends: ifc.ExtendsNone, Tracking: d.tracking, Patterns: sorted(d.patterns()), ActionRules: []ifc.ActionRule{},
		Grants: ifc.Grants{Read: grant("read"), Write: grant("write"), Delete: grant("delete"), Net: grant("net"), Env: grant("env"), Run: grant("run"), Secrets: grant("secrets")},
	}
	for _, r := range sorted(d.flows) {
		doc.FlowRules = append(doc.FlowRules, ifc.FlowRule{Rule: r.Rule, Origin: r.origin, Sensitivity: &r.sensitivity, Via: &r.via, Release: r.release})
	}
	// Output that no rule matches is allowed, so secrets need a rule of their own, after the rest.
	doc.FlowRules = append(doc.FlowRules, ifc.FlowRule{Rule: ifc.Rule{Tag: risk.WritesOutput, Action: ifc.Reject}, Sensitivity: new(ifc.High)})
	for _, r := range sorted(d.actions) {
		doc.ActionRules = append(doc.ActionRules, ifc.ActionRule{Rule: r.Rule})
	}
	return doc
}

// sorted puts the members in an order, so that one log always drafts one policy.
func sorted[T comparable](members set[T]) []T {
	texts := make(map[T]string, len(members))
	for member := range members {
		texts[member] = fmt.Sprintf("%#v", member)
	}
	return slices.SortedFunc(maps.Keys(members), func(a, b T) int { return strings.Compare(texts[a], texts[b]) })
}
