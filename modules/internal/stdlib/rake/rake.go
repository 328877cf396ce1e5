// Package rake is Ruby's rake library: tasks, rules and lists of files.
package rake

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed rake.rb
var source string

//go:embed clean.rb
var clean string

//go:embed test_task.rb
var testTask string

// Clean is rake/clean, the tasks that remove what a build has made.
var Clean = &rt.Library{Names: []string{"rake/clean"}, Needs: []*rt.Library{Library}, Source: clean}

// TestTask is rake/testtask.
var TestTask = &rt.Library{Names: []string{"rake/testtask"}, Needs: []*rt.Library{Library}, Source: testTask}

// Library is rake.
var Library = &rt.Library{Names: []string{"rake", "rake/file_list", "rake/dsl_definition", "rake/tasklib", "rake/task", "rake/file_utils"}, Source: source}
