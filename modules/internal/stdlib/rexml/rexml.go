// Package rexml is Ruby's rexml library: XML as a tree, read from text, searched with XPath and written out.
// A document type is kept as text: no entity that it declares is expanded, and nothing is fetched.
package rexml

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/strscan"
)

var (
	//go:embed node.rb
	node string
	//go:embed element.rb
	element string
	//go:embed parse.rb
	parse string
	//go:embed format.rb
	format string
	//go:embed xpath.rb
	xpath string
)

// Library is rexml.
var Library = &rt.Library{
	Names:  []string{"rexml/document", "rexml", "rexml/xpath", "rexml/formatters/default", "rexml/formatters/pretty"},
	Needs:  []*rt.Library{strscan.Library},
	Source: node + element + parse + format + xpath,
}
