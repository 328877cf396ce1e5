// Package benchmark is Ruby's benchmark library: timing a block, and tables of timings.
package benchmark

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed benchmark.rb
var source string

// Library is benchmark.
var Library = &rt.Library{Names: []string{"benchmark"}, Source: source}
