// Package tsort is Ruby's tsort library: topological order and strongly connected components.
package tsort

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed tsort.rb
var source string

// Library is tsort.
var Library = &rt.Library{Names: []string{"tsort"}, Source: source}
