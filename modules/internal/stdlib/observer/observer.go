// Package observer is Ruby's observer library: objects that tell others when they change.
package observer

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed observer.rb
var source string

// Library is observer.
var Library = &rt.Library{Names: []string{"observer"}, Source: source}
