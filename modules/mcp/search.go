package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/rank"
)

// These keep an answer to some thousands of tokens, however many tools there are.
const (
	maxMatches      = 8
	maxPageBytes    = 12_000
	maxListedNames  = 40
	maxQueryBytes   = 800
	maxInstructions = 2000
	// briefInstructions is for a server that a search finds without naming it.
	briefInstructions = 400
)

// A search waits a little for servers that are starting, and longer if it finds nothing without them.
const (
	briefPatience = 2 * time.Second
	longPatience  = 10 * time.Second
)

// Search describes, for a model, the tools that best match a query: their Ruby
// signatures, results, descriptions and risks under a policy. A module's name returns its
// server's instructions too, and an empty query returns an outline of every module.
func (s *Servers) Search(ctx context.Context, policy *ifc.Policy, query string) string {
	query = upstream.Clip(query, maxQueryBytes)
	s.set().Glance(ctx, briefPatience)
	found, matching := s.find(query)
	if matching == 0 && (query != "" || s.outline() == "") {
		s.set().Glance(ctx, longPatience)
		found, matching = s.find(query)
	}
	var page strings.Builder
	var shown []*upstream.Server
	for _, d := range found {
		profile := newTool(d, policy).profile
		entry := fmt.Sprintf("%s  # Risk: %v, severity %s\n\n", d.Describe(), profile.Tags, profile.Severity)
		if page.Len() > 0 && page.Len()+len(entry) > maxPageBytes {
			break
		}
		page.WriteString(entry)
		matching--
		if !slices.Contains(shown, d.Server) {
			shown = append(shown, d.Server)
		}
	}
	switch outline := s.outline(); {
	case matching > 0:
		fmt.Fprintf(&page, "%d more tools match less well.\n", matching)
	case len(found) > 0:
	case outline == "":
		page.WriteString("There are no tools.\n")
	case query != "":
		page.WriteString("No tool matches. These are the modules:\n" + outline)
	default:
		page.WriteString(outline)
	}
	for _, one := range s.set().Servers() {
		tools, failure := one.State()
		switch {
		case failure != nil:
			fmt.Fprintf(&page, "%s is unavailable: %s\n", one.Module, upstream.Clip(failure.Error(), briefInstructions))
		case strings.EqualFold(query, one.Module) || strings.EqualFold(query, one.Name):
			page.WriteString(methodsOf(one, tools, maxListedNames*10) + instructionsOf(one, maxInstructions))
		case slices.Contains(shown, one):
			page.WriteString(instructionsOf(one, briefInstructions))
		}
	}
	return page.String()
}

// find returns the best tools for a query, and how many match at all. One that the
// query names exactly comes first.
func (s *Servers) find(query string) (found []*upstream.Tool, matching int) {
	if query == "" {
		return nil, 0
	}
	var all []*upstream.Tool
	var documents []*rank.Document
	spelt := strings.Join(data.Words(query), "_")
	for _, one := range s.set().Servers() {
		tools, _ := one.State()
		method := strings.TrimPrefix(spelt, strings.Join(data.Words(one.Module), "_")+"_")
		for _, d := range tools {
			all, documents = append(all, d), append(documents, d.Document())
			if d.Method == method || d.Method == spelt || d.Name == query {
				found = append(found, d)
			}
		}
	}
	best, matching := rank.Best(documents, query, maxMatches)
	for _, i := range best {
		if !slices.Contains(found, all[i]) {
			found = append(found, all[i])
		}
	}
	return found[:min(len(found), maxMatches)], max(matching, len(found))
}

// outline lists each module's methods, or as many as fit when there are many modules.
func (s *Servers) outline() string {
	const typicalName = 24
	var page strings.Builder
	servers := s.set().Servers()
	for _, one := range servers {
		tools, _ := one.State()
		page.WriteString(methodsOf(one, tools, min(maxListedNames, maxPageBytes/typicalName/len(servers))))
	}
	return page.String()
}

func methodsOf(one *upstream.Server, tools []*upstream.Tool, most int) string {
	var names []string
	for _, d := range tools[:min(len(tools), most)] {
		names = append(names, d.Method)
	}
	if len(tools) > most {
		names = append(names, fmt.Sprintf("and %d more", len(tools)-most))
	}
	if names == nil {
		return ""
	}
	return one.Module + ": " + strings.Join(names, ", ") + "\n"
}

func instructionsOf(one *upstream.Server, limit int) string {
	text := one.Instructions()
	switch {
	case text == "":
		return ""
	case len(text) > limit && limit < maxInstructions:
		return fmt.Sprintf("# %s's server says: %s (Search for %[1]s to read more.)\n", one.Module, upstream.Clip(text, limit))
	}
	return fmt.Sprintf("# %s's server says: %s\n", one.Module, upstream.Clip(text, limit))
}
