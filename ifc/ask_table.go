package ifc

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// shownArguments returns each argument as JSON. Unless whole, what is long is cut and what
// holds a secret is left out, since the text may be kept in a client's log.
func (r Request) shownArguments(whole bool) map[string]string {
	shown := map[string]string{}
	if r.Args == nil {
		return shown
	}
	args := r.Args()
	for _, name := range slices.Sorted(maps.Keys(args)) {
		v := args[name]
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(v) != nil {
			fmt.Fprintf(&text, "%v", v)
		}
		value := strings.TrimSuffix(text.String(), "\n")
		switch {
		case whole:
		case slices.ContainsFunc(r.Matches, func(m Match) bool { return m.Sensitivity == High && m.Via == ViaData }):
			value = Withheld
		default:
			name, value = cutMiddle(name), cutMiddle(value)
		}
		addCell(shown, diag.Escape(name), diag.Escape(value))
	}
	return shown
}

// addCell never replaces a cell, since a script may choose names that are shown alike.
func addCell(row map[string]string, name, value string) {
	if _, taken := row[name]; taken {
		addCell(row, fmt.Sprintf("%s (%d)", name, len(row)), value)
		return
	}
	row[name] = value
}

// maxShownArgument keeps one long argument from pushing the others off the screen.
const maxShownArgument = 400

func cutMiddle(text string) string {
	if len(text) <= maxShownArgument {
		return text
	}
	head, tail := text[:maxShownArgument/2], text[len(text)-maxShownArgument/2:]
	return strings.ToValidUTF8(fmt.Sprintf("%s […%d bytes left out…] %s", head, len(text)-maxShownArgument, tail), "")
}

// callLines shows the request's calls. Those of one name are a table, beneath what they have in common.
func (r Request) callLines(whole bool) (lines []string) {
	var names []string
	rows := map[string][]map[string]string{}
	for _, call := range r.Calls() {
		if rows[call.Call] == nil {
			names = append(names, call.Call)
		}
		row := call.shownArguments(whole)
		isShown := call.Subject.Kind != Tool && len(call.Subjects) == 1 && slices.Contains(slices.Collect(maps.Values(row)), strconv.Quote(call.Subject.Name))
		isTheCall := call.Subject.Kind == Tool && !strings.HasPrefix(call.Subject.Name, "resources/") // one action serves many resources
		if !isTheCall && call.Subject.Name != "" && len(r.Later) > 0 && !isShown {
			var subjects []string
			for _, s := range call.Subjects {
				subjects = append(subjects, s.Name)
			}
			if argument, taken := row["(on)"]; taken {
				addCell(row, "(on)", argument)
			}
			row["(on)"] = diag.Escape(strings.Join(subjects, ", "))
		}
		rows[call.Call] = append(rows[call.Call], row)
	}
	for _, name := range names {
		if n := len(rows[name]); n > 1 {
			lines = append(lines, fmt.Sprintf("%s, %d times", diag.Escape(name), n))
		} else if len(r.Later) > 0 {
			lines = append(lines, diag.Escape(name))
		}
		lines = append(lines, table(rows[name])...)
	}
	return lines
}

func table(rows []map[string]string) (lines []string) {
	all := map[string]string{}
	for _, row := range rows {
		maps.Copy(all, row)
	}
	var columns []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if slices.ContainsFunc(rows, func(row map[string]string) bool { return row[name] != all[name] }) {
			columns = append(columns, name)
		} else {
			lines = append(lines, "  "+name+": "+all[name])
		}
	}
	if columns == nil {
		return lines
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "  #\t"+strings.Join(columns, "\t"))
	for i, row := range rows {
		fmt.Fprintf(w, "  %d", i+1)
		for _, name := range columns {
			fmt.Fprint(w, "\t", row[name])
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush() // it writes to memory
	return append(lines, strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")...)
}
