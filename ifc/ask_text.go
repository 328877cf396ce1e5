package ifc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// maxShownMatches keeps a question on one screen.
const maxShownMatches = 5

// Text words the request for a person: who would get what, the calls, and where their
// data came from. Nothing in it can control a terminal. If source is not nil, it gives a
// script's text by its name, and the lines that matter are quoted. Long arguments are cut.
func (r Request) Text(source func(file string) string) string { return r.text(source, false) }

// FullText is Text with every argument whole. If it differs, the person must be offered it.
func (r Request) FullText(source func(file string) string) string { return r.text(source, true) }

func (r Request) text(source func(file string) string, whole bool) string {
	quote := func(at Site) []string {
		if source != nil {
			if line := diag.Line(source(at.File), at.Line); line != "" {
				return []string{fmt.Sprintf("  %5d | %s", at.Line, strings.TrimSpace(line))}
			}
		}
		return nil
	}
	lines := []string{fmt.Sprintf("%s wants to call %s %v", r.Site, r.Call, r.Profile.Tags)}
	switch {
	case r.Result != nil:
		lines[0] = "The result of " + r.Site.File + " depends on a secret, and waits for you to release it"
	case r.Profile.Has(risk.OpensSecret):
		lines[0] = r.Site.String() + " wants to look inside a secret"
	}
	lines = append(lines, quote(r.Site)...)
	if r.Subject.Name != "" && r.Result == nil {
		lines = append(lines, "  on "+r.Subject.String())
	}
	matches := r.Matches
	if slices.ContainsFunc(r.Destinations, func(d Destination) bool { return d.Address != "" }) && r.Subject.Kind == Tool { // the reason has named the others
		matches = slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m.Sensitivity != High })
	}
	// What is said of the subject goes on from the line that names it.
	matches = slices.Clone(matches)
	if i := slices.IndexFunc(matches, func(m Match) bool { return m.Via == ViaSubject }); i > 0 {
		subject := matches[i]
		matches = slices.Insert(slices.Delete(matches, i, i+1), 0, subject)
	}
	for _, m := range matches[:min(len(matches), maxShownMatches)] {
		origin := fmt.Sprintf("%s %s (%s)", m.Kind, m.Origin, m.Sensitivity)
		if m.Record != "" {
			origin = m.Record + " of " + origin
		}
		switch {
		case m.Via == ViaSubject:
			lines = append(lines, "  which is "+origin)
		case m.Via == ViaControl && m.Raised.Line == 0:
			lines = append(lines, fmt.Sprintf("  steered by %s, which was in the result of %s", origin, cmp.Or(m.Raised.File, "an earlier script")))
		case m.Via == ViaControl:
			lines = append(lines, fmt.Sprintf("  steered by %s, which was shown or decided a branch at %s", origin, m.Raised))
			lines = append(lines, quote(m.Raised)...)
		default:
			lines = append(lines, fmt.Sprintf("  with data from %s, read at %s", origin, m.Entered))
			lines = append(lines, quote(m.Entered)...)
		}
	}
	if f := r.Fork; f != nil && len(f.Rebuilt) > 0 {
		lines = append(lines, fmt.Sprintf("  with %s rebuilt from the facts by the guard %s", strings.Join(f.Rebuilt, ", "), f.Guard))
	}
	if more := len(matches) - maxShownMatches; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more origins", more))
	}
	lines = append(lines, fmt.Sprintf("  %s asks. Severity %s, reversible: %s.", r.Rule, r.Profile.Severity, r.Profile.Reversible))
	if r.Result != nil {
		lines = append(lines, "  The script's author would get:")
		for line := range strings.Lines(r.Result.Text) {
			lines = append(lines, "    | "+strings.TrimSuffix(line, "\n"))
		}
	}
	if r.Profile.Note != "" {
		lines = append(lines, "  Note: "+r.Profile.Note)
	}
	for i, line := range lines {
		lines[i] = diag.Escape(line)
	}
	if len(r.Later) > 0 {
		lines = append(lines, fmt.Sprintf("The script goes on to more calls, and one answer covers all %d:", 1+len(r.Later)))
	}
	return strings.Join(slices.Concat(r.Reason(), lines, r.callLines(whole)), "\n") + "\n"
}
