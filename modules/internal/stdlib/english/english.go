// Package english is Ruby's english library: readable names for the punctuation variables.
package english

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed english.rb
var source string

// Library is english.
var Library = &rt.Library{Names: []string{"English"}, Source: source}
