package risk

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Tree returns the assessment for a person to read: a summary, the way to the worst
// call drawn as a tree, and a line for each finding and each error. Calls that only print are
// counted rather than listed. Nothing in it can control a terminal.
func (as *Assessment) Tree() string { return as.findingsText() + as.errorsText() }

func (as *Assessment) errorsText() string {
	if len(as.Errors) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\nCertain errors:\n")
	for _, e := range as.Errors {
		fmt.Fprintf(&b, "  %s  %s (%s)\n", as.place(e.File, e.Line), printable(e.Message), printable(e.Class))
		if e.Hint != "" {
			fmt.Fprintf(&b, "    hint: %s\n", printable(e.Hint))
		}
	}
	if as.Refused {
		b.WriteString("The script would change something and then fail, so it will not be started.\n")
	}
	return b.String()
}

func (as *Assessment) findingsText() string {
	var b strings.Builder
	worst := as.Worst()
	if worst == nil {
		return printable(as.File) + ": no risky calls\n"
	}
	s := as.Summary
	fmt.Fprintf(&b, "%s: %s\n", printable(as.File), describe(Profile{Tags: s.Tags, Reversible: s.Reversible, Severity: s.Severity}))
	if as.GaveUp != "" {
		fmt.Fprintf(&b, "\nThe script could not be followed: %s.\nAny of %d risky calls is possible. Split it into simpler scripts for a precise assessment.\n",
			as.GaveUp, len(as.Findings))
		return b.String()
	}
	if !onlyPrints(worst) {
		as.writeWorst(&b, worst)
	}
	b.WriteString("\nFindings:\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	printing := 0
	for i := range as.Findings {
		if f := &as.Findings[i]; onlyPrints(f) {
			printing++
		} else {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s%s\n", as.place(f.File, f.Line), f.Severity, f.headline(), joinTags(f.Tags), f.caveats())
		}
	}
	_ = table.Flush() // a strings.Builder takes everything
	if printing > 0 {
		fmt.Fprintf(&b, "  %d %s only output\n", printing, choose(printing == 1, "call writes", "calls write"))
	}
	return b.String()
}

func (as *Assessment) writeWorst(b *strings.Builder, worst *Finding) {
	b.WriteString("\nWorst path:\n")
	branch := "  "
	for i, step := range worst.Path {
		fmt.Fprintf(b, "%s%s at %s%s\n", branch, printable(strings.TrimSpace(step.Kind+" "+step.Name)),
			as.place(step.File, step.Line), choose(step.Repeats, " (repeats)", ""))
		branch = "  " + strings.Repeat("   ", i) + "└─ "
	}
	fmt.Fprintf(b, "%s%s at %s: %s\n", branch, worst.headline(), as.place(worst.File, worst.Line), describe(worst.Profile))
}

func onlyPrints(f *Finding) bool {
	return len(f.Tags) == 1 && f.Has(WritesOutput) && f.Call != ComputedCode
}

func (as *Assessment) place(file string, line int) string {
	if file == as.File || file == "" {
		return "line " + strconv.Itoa(line)
	}
	return printable(file) + ":" + strconv.Itoa(line)
}

// headline is the call with what it acts on.
func (f *Finding) headline() string {
	var targets []string
	for _, t := range f.Targets {
		names := make([]string, len(t.Names))
		for i, name := range t.Names {
			names[i] = strconv.Quote(name)
		}
		targets = append(targets, choose(len(names) > 0, strings.Join(names, " or "), "?"))
	}
	if strings.Trim(strings.Join(targets, ""), "?") == "" {
		return printable(f.Call)
	}
	return printable(f.Call) + " " + strings.Join(targets, ", ")
}

func (f *Finding) caveats() string {
	return choose(f.Iterated, ", iterated", "") + choose(f.Resolved, "", ", one of several possible")
}

func describe(p Profile) string {
	text := fmt.Sprintf("%s, %s, ", joinTags(p.Tags), p.Severity)
	switch {
	case p.Reversible == Yes:
		return text + "reversible"
	case p.Reversible == No:
		return text + "not reversible"
	case p.Note != "":
		return text + "reversibility depends (" + printable(p.Note) + ")"
	}
	return text + "reversibility depends"
}

func joinTags(tags []Tag) string {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = printable(string(tag))
	}
	return strings.Join(names, " + ")
}

// printable quotes text that holds a control character or reorders what is shown.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}
