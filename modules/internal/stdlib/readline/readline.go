// Package readline is Ruby's readline library, for a script that has no terminal.
package readline

import (
	_ "embed" // for readline.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed readline.rb
var source string

// Library is readline.
var Library = &rt.Library{Names: []string{"readline", "reline"}, Source: source}
