package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/ifc"
)

// These keep an answer to some thousands of tokens, however many tools there are.
const (
	maxMatches       = 8
	maxListedNames   = 40
	maxSignature     = 2000
	fullDescription  = 800
	briefDescription = 200
)

// searchPatience is how long a search waits for servers that are starting.
const searchPatience = 10 * time.Second

// Search describes, for a model, the tools that best match a query: their Ruby
// signatures, descriptions and risks under a policy. An empty query gives an
// outline of every module.
func (s *Servers) Search(ctx context.Context, policy *ifc.Policy, query string) string {
	ctx, cancel := context.WithTimeout(ctx, searchPatience)
	defer cancel()
	_ = s.settle(ctx, func(*server) bool { return true }) // the answer names those that are not ready

	type match struct {
		*tool
		score int
	}
	var matches []match
	var outline, faults strings.Builder
	terms := words(clip(query, fullDescription))
	for _, one := range s.list {
		tools, failure := one.state()
		if failure != nil {
			fmt.Fprintf(&faults, "%s is unavailable: %s\n", one.module, failure)
		}
		var names []string
		for _, d := range tools {
			names = append(names, d.method)
			if score := d.score(one.module, terms); score > 0 {
				matches = append(matches, match{newTool(one, d, policy), score})
			}
		}
		if len(names) > maxListedNames {
			names = append(names[:maxListedNames], fmt.Sprintf("and %d more", len(tools)-maxListedNames))
		}
		if len(names) > 0 {
			fmt.Fprintf(&outline, "%s: %s\n", one.module, strings.Join(names, ", "))
		}
	}
	var page strings.Builder
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	for _, m := range matches[:min(len(matches), maxMatches)] {
		m.describe(&page)
	}
	switch {
	case len(matches) > maxMatches:
		fmt.Fprintf(&page, "%d more tools match less well.\n", len(matches)-maxMatches)
	case len(matches) == 0 && outline.Len() == 0:
		page.WriteString("There are no tools.\n")
	case len(matches) == 0 && len(terms) > 0:
		page.WriteString("No tool matches. These are the modules:\n" + outline.String())
	case len(matches) == 0:
		page.WriteString(outline.String())
	}
	return page.String() + faults.String()
}

// score counts a term for more in a tool's name than in its module's, and for
// least in its description.
func (d *definition) score(module string, terms []string) (score int) {
	if len(terms) == 0 {
		return 0
	}
	name := words(d.Name)
	for _, place := range []struct {
		words  []string
		weight int
	}{{name, 4}, {words(module), 3}, {words(clip(d.Description, fullDescription)), 1}} {
		for _, term := range terms {
			if slices.ContainsFunc(place.words, func(word string) bool { return sameStem(word, term) }) {
				score += place.weight
			}
		}
	}
	if strings.HasSuffix("_"+strings.Join(terms, "_"), "_"+d.method) {
		score += 4
	}
	return score
}

func sameStem(a, b string) bool {
	const shortestStem = 4
	return a == b || min(len(a), len(b)) >= shortestStem && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// resultType describes what the tool returns, and is empty if it has no schema for that.
func (d *definition) resultType() string {
	if len(d.OutputSchema) == 0 {
		return ""
	}
	result := shapeOf(d.OutputSchema)
	if len(result.fields) == 1 && isWrapper(result.fields[0].name) {
		result = result.fields[0].shape
	}
	return clip(result.String(), maxSignature)
}

func (t *tool) signature() string {
	return fmt.Sprintf("%s.%s(%s)", t.server.module, t.method, clip(t.input.parameters(), maxSignature))
}

// describe keeps the server's words inside comments, one line each.
func (t *tool) describe(page *strings.Builder) {
	page.WriteString(t.signature())
	if result := t.resultType(); result != "" {
		page.WriteString(" -> " + result)
	}
	fmt.Fprintf(page, "\n  # %s\n", cmp.Or(clip(t.Description, fullDescription), t.Name))
	for _, f := range t.input.fields[:min(len(t.input.fields), maxListedNames)] {
		note := f.description
		if f.fallback != nil {
			note += " Default: " + string(f.fallback)
		}
		if note != "" {
			fmt.Fprintf(page, "  # %s: %s\n", f.keyword(), clip(note, briefDescription))
		}
	}
	fmt.Fprintf(page, "  # Risk: %v, severity %s\n\n", t.profile.Tags, t.profile.Severity)
}

// clip makes text one line of at most about limit bytes.
func clip(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}
