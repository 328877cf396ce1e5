// Package weakref is Ruby's weakref library. A script never sees the collector run, so a reference stays alive.
package weakref

import (
	_ "embed" // for weakref.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed weakref.rb
var source string

// Library is weakref.
var Library = &rt.Library{Names: []string{"weakref"}, Source: source}
