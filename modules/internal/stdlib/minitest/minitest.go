// Package minitest is Ruby's minitest library: test classes, specs, assertions and the usual report.
package minitest

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
)

var (
	//go:embed assertions.rb
	assertions string
	//go:embed run.rb
	run string
	//go:embed spec.rb
	spec string
)

// Library is minitest.
var Library = &rt.Library{
	Names:  []string{"minitest", "minitest/test", "minitest/spec"},
	Needs:  []*rt.Library{fs.StringIO},
	Source: assertions + run + spec,
}

// Autorun is minitest/autorun, which runs the tests when the script ends.
var Autorun = &rt.Library{Names: []string{"minitest/autorun"}, Needs: []*rt.Library{Library}, Source: "Minitest.autorun"}
