package gem

import (
	_ "embed" // for dependency.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed dependency.rb
var dependencySource string

// Dependency is Gem::Dependency, which loads when it is first named.
var Dependency = &rt.Library{Names: []string{"rubygems/dependency"}, Source: dependencySource, Summary: new(rt.Summary)}
