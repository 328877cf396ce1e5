// Package optparse is Ruby's optparse library: options of a command line, and their help text.
package optparse

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed optparse.rb
var source string

// Library is optparse.
var Library = &rt.Library{Names: []string{"optparse"}, Source: source}
