// Package delegate is Ruby's delegate library: objects that stand in for another.
package delegate

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed delegate.rb
var source string

// Library is delegate.
var Library = &rt.Library{Names: []string{"delegate"}, Source: source}
