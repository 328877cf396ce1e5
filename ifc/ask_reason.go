package ifc

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// Calls returns the request and its later ones.
func (r Request) Calls() []Request { return append([]Request{r}, r.Later...) }

// Reach returns every destination of the request's calls once, the most suspect first.
func (r Request) Reach() (all []Destination) {
	at := map[string]int{}
	made := map[Subject]bool{} // a list of calls does not need telling that one follows another
	for _, call := range r.Calls() {
		for _, d := range call.Destinations {
			d.MayGet = slices.DeleteFunc(slices.Clone(d.MayGet), func(p Provenance) bool { return made[p.Subject()] })
			if d.Address == "" {
				d.From = call.audienceName()
			}
			key := cmp.Or(d.Address, d.From)
			if _, listed := at[key]; !listed {
				at[key], all = len(all), append(all, Destination{Address: d.Address, Argument: d.Argument, Standing: d.Standing, From: d.From})
			}
			one := &all[at[key]]
			one.Gets, one.MayGet = union(one.Gets, d.Gets), union(one.MayGet, d.MayGet)
		}
		made[call.Subject] = call.Profile.Has(risk.ModifiesData)
	}
	slices.SortStableFunc(all, func(a, b Destination) int { return cmp.Compare(b.Standing, a.Standing) })
	return all
}

func union(a, b []Provenance) []Provenance {
	for _, p := range b {
		if !slices.Contains(a, p) {
			a = append(a, p)
		}
	}
	return a
}

func (r Request) audienceName() string {
	if r.Profile.Has(risk.ModifiesData) {
		return "whoever hears of " + r.Call + ", which the call does not say"
	}
	return "the service behind " + r.Call
}

// Reason returns the lines that a question opens with: who would get what. Nothing in
// them can control a terminal.
func (r Request) Reason() (lines []string) {
	var rests []string
	addresses := map[string][]string{}
	for _, d := range r.Reach() {
		rest := diag.Escape(d.From) + d.wordGets()
		if d.Address != "" {
			rest = " (" + diag.Escape(d.From) + ")" + d.wordGets()
		}
		if addresses[rest] == nil {
			rests = append(rests, rest)
		}
		addresses[rest] = append(addresses[rest], d.Address)
	}
	if len(rests) > 0 {
		lines = append(lines, "This would reach:")
	}
	for _, rest := range rests {
		first, gets, _ := strings.Cut(rest, gap)
		lines = append(lines, "  "+diag.Escape(strings.Join(addresses[rest], ", "))+first)
		for line := range strings.FieldsFuncSeq(gets, func(r rune) bool { return string(r) == gap }) {
			lines = append(lines, "    "+line)
		}
	}
	var grave []string
	for _, call := range r.Calls() {
		if call.Profile.Has(risk.ModifiesData) && call.Profile.Reversible == risk.No && !slices.Contains(grave, call.Call) {
			grave = append(grave, call.Call)
		}
	}
	if len(grave) > 0 {
		lines = append(lines, diag.Escape(strings.Join(grave, " and "))+" cannot be undone.")
	}
	return lines
}

// gap separates the lines about one destination. No text of a tool's can hold it, since that is escaped.
const gap = "\n"

func (d Destination) wordGets() (text string) {
	if len(d.Gets) > 0 {
		text += gap + "would get data from " + wordOrigins(d.Gets)
	}
	if rest := slices.DeleteFunc(slices.Clone(d.MayGet), func(p Provenance) bool { return slices.Contains(d.Gets, p) }); len(rest) > 0 {
		text += gap + "could be told what was read from " + wordOrigins(rest)
	}
	return text
}

// maxShownRecords keeps a list of records on one line.
const maxShownRecords = 8

// wordOrigins names each origin once, with its records.
func wordOrigins(origins []Provenance) string {
	var names []string
	records := map[string][]string{}
	for _, p := range origins {
		name := p.Origin
		if p.Kind != Tool {
			name = p.Subject().String()
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if p.Record != "" && !slices.Contains(records[name], p.Record) {
			records[name] = append(records[name], p.Record)
		}
	}
	for i, name := range names {
		listed := records[name]
		if more := len(listed) - maxShownRecords; more > 0 {
			listed = append(listed[:maxShownRecords], fmt.Sprintf("%d more", more))
		}
		if len(listed) > 0 {
			names[i] += " (" + strings.Join(listed, ", ") + ")"
		}
	}
	return diag.Escape(strings.Join(names, ", "))
}

// A Choice is one way to allow a request.
type Choice struct {
	// Name is once, script, conversation, tool or folder.
	Name string
	// Covers says exactly what it allows. It may hold any text.
	Covers   string
	Decision Decision
}

// Choices returns the ways to allow a request, the narrowest first.
func (r Request) Choices() []Choice {
	choices := []Choice{{"once", "Only this call", Decision{Answer: Once}}}
	if len(r.Later) > 0 {
		choices[0].Covers = fmt.Sprintf("Only these %d calls", 1+len(r.Later))
	}
	if r.Result != nil {
		return []Choice{{"once", "Release this result", Decision{Answer: Once}}}
	}
	var names []string
	for _, call := range r.Calls() {
		if !slices.Contains(names, call.Call) {
			names = append(names, call.Call)
		}
	}
	reach := r.Reach()
	unnamed := slices.ContainsFunc(r.Calls(), func(call Request) bool {
		return call.Profile.Has(risk.ModifiesData) && slices.ContainsFunc(call.Destinations, func(d Destination) bool { return d.Address == "" })
	})
	named := slices.ContainsFunc(reach, func(d Destination) bool { return d.Address != "" })
	same := "Any " + strings.Join(names, " or ")
	switch {
	case named && unnamed:
		same += " to the destinations shown or, if it names none, with the same arguments,"
	case unnamed:
		same += " with the same arguments,"
	case named:
		same += " to the destinations shown,"
	case r.Subject.Kind != Tool && r.Subject.Kind != 0:
		same += " on the same " + strings.ToLower(r.Subject.Kind.String()) + ","
	}
	same += " with data from the origins shown"
	choices = append(choices,
		Choice{"script", same + ", until this script ends", Decision{Answer: ForEvaluation}},
		Choice{"conversation", same + ", for this conversation", Decision{Answer: ForInterpreter}})
	// Widening covers no secret and no destination.
	if named || unnamed || slices.ContainsFunc(r.Matches, func(m Match) bool { return m.Sensitivity == High }) {
		return choices
	}
	choices = append(choices, Choice{"tool", "Any " + r.Call + " that names no destination, with any data but secrets, for this conversation", Decision{Answer: ForInterpreter, WholeTool: true}})
	if folder := path.Dir(r.Subject.Name); r.Subject.Kind == File {
		choices = append(choices, Choice{"folder", "Any " + r.Call + " beneath " + folder + ", with any data but secrets, for this conversation", Decision{Answer: ForInterpreter, Folder: folder}})
	}
	return choices
}
