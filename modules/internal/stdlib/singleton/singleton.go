// Package singleton is Ruby's singleton library: classes with one instance.
package singleton

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed singleton.rb
var source string

// Library is singleton.
var Library = &rt.Library{Names: []string{"singleton"}, Source: source}
