// Package testunit is Ruby's test/unit library: test cases, assertions and the usual report.
package testunit

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
)

var (
	//go:embed assertions.rb
	assertions string
	//go:embed run.rb
	run string
	//go:embed diff.rb
	diff string
)

var (
	// Diff shows and compares values for a failure's message. The walker need not follow it.
	Diff = &rt.Library{Names: []string{"test/unit/diff"}, Source: diff, Summary: new(rt.Summary)}
	// Parts is the classes of test/unit, which run nothing by themselves.
	Parts = &rt.Library{
		Names:  []string{"test/unit/assertions", "test/unit/testcase", "test/unit/testresult", "test/unit/testsuite", "test/unit/ui/console/testrunner"},
		Needs:  []*rt.Library{fs.StringIO, Diff},
		Source: assertions + run,
	}
	// Library is test/unit, which runs the tests when the script ends.
	Library = &rt.Library{Names: []string{"test/unit", "test-unit"}, Needs: []*rt.Library{Parts}, Source: "Test::Unit::AutoRunner.install"}
)
