package audit

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
)

// shownRunLetters is enough of a run's name to tell runs apart by eye.
const shownRunLetters = 8

// Filter selects entries. The zero Filter selects all. Call, Subject, Outcome
// and Asked each select only decisions.
type Filter struct {
	Run          string // the start of a run's name
	Since, Until time.Time
	Call         string // part of the call's name
	Subject      string // part of the name of a subject or origin
	Outcome      ifc.Outcome
	Asked        bool // only where the policy asked
}

func (f Filter) selects(e *Entry) bool {
	if !strings.HasPrefix(e.Run, strings.ToUpper(f.Run)) || e.Time.Before(f.Since) || !f.Until.IsZero() && e.Time.After(f.Until) {
		return false
	}
	d := e.Decision
	if d == nil {
		return f.Call == "" && f.Subject == "" && f.Outcome == "" && !f.Asked
	}
	named := strings.Contains(d.Subject, f.Subject) ||
		slices.ContainsFunc(e.Effects, func(e ifc.LoggedEffect) bool { return strings.Contains(e.Subject.Name, f.Subject) }) ||
		slices.ContainsFunc(d.Matches, func(m ifc.Match) bool { return strings.Contains(m.Origin, f.Subject) })
	return named && strings.Contains(d.Call, f.Call) && (f.Outcome == "" || f.Outcome == d.Outcome) && (!f.Asked || d.Action == ifc.Ask)
}

// Show writes the selected entries of a log or bundle as a timeline for a person.
func Show(w io.Writer, log io.Reader, filter Filter) error {
	if filter.Outcome != "" && filter.Outcome != ifc.Allowed && filter.Outcome != ifc.Rejected {
		return fmt.Errorf("unknown outcome %q: use %s or %s", filter.Outcome, ifc.Allowed, ifc.Rejected)
	}
	out := bufio.NewWriter(w)
	for e, err := range Entries(log) {
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		if !filter.selects(&e) {
			continue
		}
		margin := fmt.Sprintf("%5d  %s  %-*.*s  ", e.Seq, e.Time.UTC().Format(time.RFC3339), shownRunLetters, shownRunLetters, e.Run)
		for _, line := range describe(&e) {
			if _, err := fmt.Fprintln(out, printable(margin+line)); err != nil {
				return err
			}
			margin = strings.Repeat(" ", len(margin))
		}
	}
	return out.Flush()
}

func describe(e *Entry) []string {
	line := func(word any, format string, args ...any) []string {
		return []string{fmt.Sprintf("%-8s  ", word) + fmt.Sprintf(format, args...)}
	}
	switch {
	case e.Decision != nil:
		d := e.Decision
		lines := line(d.Outcome, "#%d %s at %s:%d%s", e.Call, strings.TrimSpace(d.Call+" "+d.Subject), d.File, d.Line, grounds(d))
		for _, m := range d.Matches {
			lines = append(lines, line("", "  %s", describeMatch(m))...)
		}
		if d.MoreMatches > 0 {
			lines = append(lines, line("", "  and %d more", d.MoreMatches)...)
		}
		return lines
	case e.Type == ifc.StartEvent:
		return line(e.Type, "%s (%.19s) under policy %.19s", e.Script, e.ScriptDigest, e.PolicyDigest)
	case e.Type == ifc.EffectEvent:
		return line(e.Type, "#%d %s", e.Call, e.Status)
	case e.Type == ifc.LowerEvent:
		lines := line(e.Type, "the host lowered the control label: %s", e.Reason)
		for _, p := range e.Lowered {
			lines = append(lines, line("", "  %s %s %s", p.Sensitivity, p.Kind, p.Origin)...)
		}
		return lines
	case e.Type == ChangeEvent:
		return line(e.Type, "%s", e.Reason)
	case e.Torn != nil:
		return line(e.Type, "a writer died after %d bytes of an entry", e.Torn.Bytes)
	}
	return line(e.Type, "%s", e.Status)
}

func grounds(d *ifc.Record) string {
	text := ""
	if d.Rule != "" {
		text = fmt.Sprintf(", %s by %s", d.Action, d.Rule)
	}
	if d.Action == ifc.Ask {
		text += ", answered by " + cmp.Or(d.AnsweredBy, "the host")
	}
	if d.Remembered {
		text += " earlier"
	}
	if f := d.Fork; f != nil {
		text += fmt.Sprintf(", guard %s selected %s", f.Guard, f.Selected)
		if f.Changed {
			text += ", which changed before the effect"
		}
	}
	return text
}

func describeMatch(m ifc.Match) string {
	text := fmt.Sprintf("%s %s %s via %s under %s", m.Sensitivity, m.Kind, m.Origin, m.Via, m.Tag)
	if m.Entered.Line > 0 {
		text += ", read at " + m.Entered.String()
	}
	if m.Raised.Line > 0 {
		text += ", branched on at " + m.Raised.String()
	}
	return text
}

// printable keeps a name that a script chose from forging lines or steering the terminal.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
