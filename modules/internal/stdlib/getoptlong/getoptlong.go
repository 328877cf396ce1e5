// Package getoptlong is Ruby's getoptlong library: options read from ARGV one at a time.
package getoptlong

import (
	_ "embed" // for getoptlong.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed getoptlong.rb
var source string

// Library is getoptlong.
var Library = &rt.Library{Names: []string{"getoptlong"}, Source: source}
