package gem

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed dependency.rb
var dependencySource string

// Dependency is Gem::Dependency, which loads when it is first named.
var Dependency = &rt.Library{Names: []string{"rubygems/dependency"}, Source: dependencySource, Summary: new(rt.Summary)}

//go:embed platform.rb
var platformSource string

// Platform is Gem::Platform, which loads when it is first named.
var Platform = &rt.Library{Names: []string{"rubygems/platform"}, Source: platformSource, Summary: new(rt.Summary)}
