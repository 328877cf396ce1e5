// Package parallel is the interface of the parallel gem, on the runtime's threads.
package parallel

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed parallel.rb
var source string

// Library is parallel.
var Library = &rt.Library{Names: []string{"parallel"}, Source: source}
