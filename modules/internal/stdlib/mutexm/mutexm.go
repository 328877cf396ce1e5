// Package mutexm is Ruby's mutex_m library: a mutex as a module.
package mutexm

import (
	_ "embed" // for mutexm.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed mutexm.rb
var source string

// Library is mutex_m.
var Library = &rt.Library{Names: []string{"mutex_m"}, Source: source}
