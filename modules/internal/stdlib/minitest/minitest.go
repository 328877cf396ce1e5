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
	//go:embed report.rb
	report string
	//go:embed spec.rb
	spec string
	//go:embed mock.rb
	mock string
	//go:embed diff.rb
	diff string
	//go:embed benchmark.rb
	benchmark string
)

// Library is minitest.
var Library = &rt.Library{
	Names:  []string{"minitest", "minitest/test", "minitest/spec", "minitest/assertions", "minitest/pride"},
	Needs:  []*rt.Library{fs.StringIO, Diff},
	Source: assertions + run + report + spec,
}

// Diff words what differs in a failure. It is a library of its own so that the walker need not follow it.
var Diff = &rt.Library{Names: []string{"minitest/failure_text"}, Source: diff, Summary: new(rt.Summary)}

// Autorun is minitest/autorun, which runs the tests when the script ends.
var Autorun = &rt.Library{Names: []string{"minitest/autorun"}, Needs: []*rt.Library{Library, Mock}, Source: "Minitest.autorun"}

// Mock is minitest/mock. Minitest 6 leaves it to a gem, but scripts expect it with autorun, as in 5.
var Mock = &rt.Library{Names: []string{"minitest/mock"}, Needs: []*rt.Library{Library}, Source: mock}

// Benchmark is minitest/benchmark.
var Benchmark = &rt.Library{Names: []string{"minitest/benchmark"}, Needs: []*rt.Library{Library}, Source: benchmark}
