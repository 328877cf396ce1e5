// Package rake is Ruby's rake library: tasks, rules and lists of files.
package rake

import (
	_ "embed" // for rake.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed rake.rb
var source string

// Library is rake.
var Library = &rt.Library{Names: []string{"rake", "rake/file_list", "rake/dsl_definition"}, Source: source}
