package main

import (
	_ "embed"
	"regexp"
	"strconv"
	"strings"
)

//go:embed values.txt
var valuesText string

// drawsPerRecipe values of each recipe are in the table at a time.
const drawsPerRecipe = 12

var (
	// choice is an innermost ‹a¦b›, with the star that repeats it.
	choice   = regexp.MustCompile(`‹([^‹›]*)›(∗?)`)
	interval = regexp.MustCompile(`^(-?\d+)…(-?\d+)$`)
)

// readValues fills the tables, and gives the kinds of receiver for each class.
func (g *generator) readValues() map[string][]string {
	receivers, kind := map[string][]string{}, ""
	for line := range strings.Lines(valuesText) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "== "):
			fields := strings.Fields(line)
			if kind = fields[1]; kind != "Block" {
				g.kinds = append(g.kinds, kind)
			}
			for _, class := range fields[2:] {
				receivers[class] = append(receivers[class], kind)
			}
		case choice.MatchString(line):
			for range drawsPerRecipe {
				g.recipes[g.add(kind, "")] = line
			}
		default:
			g.add(kind, line)
		}
	}
	return receivers
}

func (g *generator) add(kind, source string) int {
	g.ofKind[kind] = append(g.ofKind[kind], len(g.sources))
	g.sources = append(g.sources, source)
	return len(g.sources) - 1
}

// redraw makes new values from the recipes.
func (g *generator) redraw() {
	for place := range g.sources {
		if recipe, ok := g.recipes[place]; ok {
			g.sources[place] = g.follow(recipe)
		}
	}
}

func (g *generator) follow(recipe string) string {
	for choice.MatchString(recipe) {
		recipe = choice.ReplaceAllStringFunc(recipe, func(group string) string {
			parts, times := choice.FindStringSubmatch(group), 1
			if parts[2] != "" {
				times = g.random.IntN(6)
			}
			var text strings.Builder
			for range times {
				text.WriteString(g.choose(parts[1]))
			}
			return text.String()
		})
	}
	return recipe
}

func (g *generator) choose(alternatives string) string {
	chosen := pick(g, strings.Split(alternatives, "¦"))
	if ends := interval.FindStringSubmatch(chosen); ends != nil {
		low, _ := strconv.Atoi(ends[1])
		high, _ := strconv.Atoi(ends[2])
		return strconv.Itoa(low + g.random.IntN(high-low+1))
	}
	return chosen
}

// table is the Ruby that defines VALUES, each of which makes a fresh value.
func (g *generator) table() string {
	return "VALUES = [\n-> { (" + strings.Join(g.sources, ") },\n-> { (") + ") }\n]\n"
}
