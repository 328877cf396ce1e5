package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// Draft gives the standard policy with a profile for each tool, taken from the
// servers' annotations, and notes for the person who reviews it. It trusts no
// server, so a tool that appears later is unprofiled. So are those of a server
// that cannot list them. It fails if none can.
func (s *Servers) Draft(ctx context.Context) (policy []byte, notes []string, err error) {
	if err := s.set().Settle(ctx, ""); err != nil {
		return nil, nil, err
	}
	doc := ifc.Document{Extends: ifc.ExtendsStandard}
	var failures []error
	for _, one := range s.set().Servers() {
		tools, failure := one.State()
		if failure != nil {
			failures = append(failures, failure)
			notes = append(notes, fmt.Sprintf("%v. It is left unprofiled, so each call of it will ask.", failure))
			continue
		}
		reading, destroying := 0, 0
		var guesses []string
		for _, d := range tools {
			if strings.Contains(d.Name, "*") {
				notes = append(notes, fmt.Sprintf("%s/%s is left unprofiled, since a policy cannot name it", one.Name, d.Name))
				continue
			}
			if d.Hints.ReadOnly {
				reading++
			} else if d.Hints.Destructive {
				destroying++
			}
			t := toolWith(d, ifc.ToolSettings{Trusted: true})
			p := t.profile
			entry := ifc.ToolEntry{
				Tool: one.Name + "/" + d.Name, Tags: p.Tags, Reversible: p.Reversible, Severity: p.Severity, Note: p.Note, Parties: t.settings.Parties,
			}
			doc.Tools = append(doc.Tools, entry)
			if guess := wordGuess(t.about, entry.Parties); guess != "" {
				guesses = append(guesses, diag.Escape(d.Name)+" "+guess)
			}
		}
		notes = append(notes, fmt.Sprintf("%s has %d tools: by its own word, %d only read and %d may destroy data. Check their profiles against what they do.",
			one.Name, len(tools), reading, destroying))
		if len(guesses) > 0 {
			notes = append(notes, fmt.Sprintf("Who hears of %s's tools was guessed from their names and arguments: %s.", one.Name, strings.Join(guesses, "; ")))
		}
	}
	if len(failures) > 0 && len(failures) == len(s.set().Servers()) {
		return nil, nil, errors.Join(failures...)
	}
	return doc.JSON(), notes, nil
}

// wordGuess says what was guessed of a tool, and returns "" for one that only reads.
func wordGuess(t party.Tool, p ifc.Parties) string {
	var parts []string
	add := func(applies bool, format string, names ...string) {
		if applies {
			parts = append(parts, strings.Replace(format, "%s", diag.Escape(strings.Join(names, ", ")), 1))
		}
	}
	add(t.IsGrave(), "pays or changes access")
	add(len(p.Destinations) > 0, "goes to %s", p.Destinations...)
	add(len(p.Records) > 0, "reaches whoever can read %s", p.Records...)
	add(p.UnknownAudience, "has an unknown audience")
	add(len(p.Places) > 0, "reads from %s", p.Places...)
	add(len(parts) == 0 && !t.ReadOnly, "changes only your own things")
	return strings.Join(parts, " and ")
}
