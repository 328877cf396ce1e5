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
	switch {
	case !r.Profile.Has(risk.ModifiesData):
		return "the service behind " + r.Call
	case slices.ContainsFunc(r.Destinations, func(d Destination) bool { return d.Address != "" }):
		return "anyone else who hears of " + r.Call
	}
	return "whoever hears of " + r.Call + ", which the call does not say"
}

// Reason returns the lines that a question opens with: who would get what. Nothing in
// them can control a terminal.
func (r Request) Reason() (lines []string) {
	// Destinations of which the same is said share their lines.
	type wording struct{ from, gets, mayGet string }
	var wordings []wording
	addresses := map[wording][]string{}
	for _, d := range r.Reach() {
		mayGet := slices.DeleteFunc(slices.Clone(d.MayGet), func(p Provenance) bool { return slices.Contains(d.Gets, p) })
		w := wording{d.From, wordOrigins(d.Gets), wordOrigins(mayGet)}
		if d.Address != "" {
			w.from = " (" + d.From + ")"
		}
		if addresses[w] == nil {
			wordings = append(wordings, w)
		}
		addresses[w] = append(addresses[w], d.Address)
	}
	if len(wordings) > 0 {
		lines = append(lines, "This would reach:")
	}
	for _, w := range wordings {
		lines = append(lines, "  "+diag.Escape(strings.Join(addresses[w], ", ")+w.from))
		if w.gets != "" {
			lines = append(lines, "    would get data from "+w.gets)
		}
		if w.mayGet != "" {
			lines = append(lines, "    could be told what was read from "+w.mayGet)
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
		if part := cmp.Or(p.Record, p.place()); part != "" && !slices.Contains(records[name], part) {
			records[name] = append(records[name], part)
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

// place returns the channel or the repository that a tool's data was read from, or "".
func (p Provenance) place() string {
	server, _, _ := strings.Cut(p.Origin, "/")
	if name, ok := strings.CutPrefix(p.Readers, server+":"); ok && !strings.ContainsAny(name, "@ ") {
		return name
	}
	return ""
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
	isFinal := func(call Request) bool {
		return call.Profile.Has(risk.ModifiesData) && call.Profile.Reversible == risk.No && len(call.Destinations) > 0
	}
	switch {
	case !slices.ContainsFunc(r.Calls(), func(call Request) bool { return !isFinal(call) }):
		same += " with the same arguments,"
	case named && (unnamed || slices.ContainsFunc(r.Calls(), isFinal)):
		same += " to the destinations shown or, if it names none or cannot be undone, with the same arguments,"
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
