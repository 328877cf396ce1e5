// Package prism is the part of Ruby's prism with which scripts study source code:
// its tree, its comments and its visitor.
package prism

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/ripper"
)

var (
	//go:embed node.rb
	node string
	//go:embed tokens.rb
	tokens string
	//go:embed statements.rb
	statements string
	//go:embed expressions.rb
	expressions string
	//go:embed literals.rb
	literals string
	//go:embed patterns.rb
	patterns string
	//go:embed visitor.rb
	visitor string
)

// Tree is the nodes and what reads them.
var Tree = &rt.Library{
	Names: []string{"prism/node"}, Needs: []*rt.Library{ripper.Library},
	Source: node + tokens + statements + expressions + literals + patterns,
	Summary: &rt.Summary{
		Calls:   map[string][]string{"parse_file": {"File.read"}, "parse_file_success?": {"File.read"}},
		Listens: []string{"accept"},
	},
}

// Library is prism. The walker follows the visitor, which calls a script's methods.
var Library = &rt.Library{Names: []string{"prism"}, Needs: []*rt.Library{Tree}, Source: visitor}
