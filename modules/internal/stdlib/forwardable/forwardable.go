// Package forwardable is Ruby's forwardable library: methods that pass their call on to another object.
package forwardable

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed forwardable.rb
var source string

// Library is forwardable.
var Library = &rt.Library{Names: []string{"forwardable"}, Source: source}
