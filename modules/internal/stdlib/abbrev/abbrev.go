// Package abbrev is Ruby's abbrev library: the abbreviations that name one word of a list.
package abbrev

import (
	_ "embed" // for abbrev.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed abbrev.rb
var source string

// Library is abbrev.
var Library = &rt.Library{Names: []string{"abbrev"}, Source: source}
