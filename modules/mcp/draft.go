package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/risk"
)

// Draft gives the standard policy with a profile for each tool, taken from the
// servers' annotations or else its name, and notes for the person who reviews it. It trusts no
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
		var guesses, guessedReads []string
		namespaces, common := namespacesOf(one.Name, tools), commonArguments(tools)
		for _, listed := range tools {
			d := withGuessedHints(listed, namespaces)
			if strings.Contains(d.Name, "*") {
				notes = append(notes, fmt.Sprintf("%s/%s is left unprofiled, since a policy cannot name it", one.Name, d.Name))
				continue
			}
			switch {
			case listed.Hints.ReadOnly:
				reading++
			case d.Hints.ReadOnly:
				guessedReads = append(guessedReads, diag.Escape(d.Name))
			case d.Hints.Destructive:
				destroying++
			}
			t := toolWith(d, ifc.ToolSettings{Trusted: true})
			t.about.Common = common
			p := t.profile
			if listed.Hints.Destructive && p.Severity == risk.Warning {
				p.Note = "by its name, it only adds"
			}
			entry := ifc.ToolEntry{
				Tool: one.Name + "/" + d.Name, Tags: p.Tags, Reversible: p.Reversible, Severity: p.Severity, Note: p.Note, Parties: t.about.Guess(),
			}
			doc.Tools = append(doc.Tools, entry)
			if guess := wordGuess(t.about, entry.Parties); guess != "" {
				guesses = append(guesses, diag.Escape(d.Name)+" "+guess)
			}
		}
		notes = append(notes, fmt.Sprintf("%s has %d tools: by its own word, %d only read and %d may destroy data. Check their profiles against what they do.",
			one.Name, len(tools), reading, destroying))
		if len(guessedReads) > 0 {
			notes = append(notes, fmt.Sprintf("%s does not say whether these change anything. By their names and descriptions they only read: %s.",
				one.Name, strings.Join(guessedReads, ", ")))
		}
		if len(guesses) > 0 {
			notes = append(notes, fmt.Sprintf("Who hears of %s's tools was guessed from their names and arguments: %s.", one.Name, strings.Join(guesses, "; ")))
		}
	}
	if len(failures) > 0 && len(failures) == len(s.set().Servers()) {
		return nil, nil, errors.Join(failures...)
	}
	return doc.JSON(), notes, nil
}

// withGuessedHints returns a tool with guesses for the hints that its server left out. They remove
// asks, so they are made only for a draft, which a person reviews.
func withGuessedHints(listed *upstream.Tool, namespaces []string) *upstream.Tool {
	about, hints, unstated := described(listed), listed.Hints, listed.Unstated
	switch {
	case hints.ReadOnly:
	case unstated.ReadOnly && unstated.Destructive && about.SeemsToRead(listed.Description, namespaces):
		hints.ReadOnly, hints.Destructive = true, false
	default:
		hints.Destructive = hints.Destructive && (!unstated.Destructive || !about.SeemsToAdd())
		hints.OpenWorld = hints.OpenWorld && (!unstated.OpenWorld || !about.SeemsPrivate())
	}
	return &upstream.Tool{Server: listed.Server, Name: listed.Name, Input: listed.Input, Hints: hints}
}

// namespacesOf returns the words that may stand before the verb in the names of a server's tools.
func namespacesOf(server string, tools []*upstream.Tool) []string {
	namespaces, seen := data.Words(server), map[string]int{}
	for _, d := range tools {
		if parts := data.Words(d.Name); len(parts) > 1 {
			if seen[parts[0]]++; seen[parts[0]] == 2 {
				namespaces = append(namespaces, parts[0])
			}
		}
	}
	return namespaces
}

// commonArguments returns the arguments that all of a server's tools take, if it has several.
func commonArguments(tools []*upstream.Tool) []string {
	const several = 3
	if len(tools) < several {
		return nil
	}
	return slices.DeleteFunc(described(tools[0]).Arguments, func(name string) bool {
		return slices.ContainsFunc(tools, func(d *upstream.Tool) bool { return d.Input.Field(name) == nil })
	})
}

// wordGuess says what was guessed of a tool, and returns "" for one that only reads.
func wordGuess(t party.Tool, p ifc.Parties) string {
	var parts []string
	add := func(applies bool, format string, names ...string) {
		if applies {
			parts = append(parts, strings.Replace(format, "%s", diag.Escape(strings.Join(names, ", ")), 1))
		}
	}
	add(t.IsGrave(), "pays, runs something or changes access")
	add(len(p.Destinations) > 0, "goes to %s", p.Destinations...)
	add(len(p.Records) > 0, "reaches whoever can read %s", p.Records...)
	add(p.UnknownAudience, "has an unknown audience")
	add(len(p.Places) > 0, "reads from %s", p.Places...)
	add(len(parts) == 0 && !t.ReadOnly, "changes only your own things")
	return strings.Join(parts, " and ")
}
