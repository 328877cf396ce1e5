// Package ostruct is Ruby's ostruct library: objects whose attributes appear as they are assigned.
package ostruct

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/rt"
)

//go:embed ostruct.rb
var source string

// Library is ostruct.
var Library = &rt.Library{Names: []string{"ostruct"}, Source: source}
