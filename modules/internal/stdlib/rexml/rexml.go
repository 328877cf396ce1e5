// Package rexml is Ruby's rexml library: XML as a tree, read from text, searched with XPath and written out.
// A document type is kept as text, and nothing that it names is fetched.
package rexml

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/strscan"
)

var (
	//go:embed entities.rb
	entities string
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
	//go:embed stream.rb
	stream string
	//go:embed tokens.rb
	tokens string
)

// Library is rexml.
var Library = &rt.Library{
	Names:  []string{"rexml/document", "rexml", "rexml/xpath", "rexml/element", "rexml/text", "rexml/security", "rexml/parsers/baseparser", "rexml/xmltokens", "rexml/formatters/default", "rexml/formatters/pretty", "rexml/formatters/transitive"},
	Needs:  []*rt.Library{strscan.Library},
	Source: entities + node + element + parse + format + xpath + tokens,
	Summary: &rt.Summary{
		Streams: map[string][]string{"initialize": {"read", "[]"}, "context=": {"[]"}, "parse_stream": {"read"}, "write": {"<<", "$stdout.<<"}},
		Calls:   map[string][]string{"parse_stream": {"require rexml/parsers/streamparser"}},
		Listens: []string{"parse_stream"},
	},
}

// Streams is the parsers that report a document's parts as they come, and build no tree.
var Streams = &rt.Library{
	Names:  []string{"rexml/streamlistener", "rexml/sax2listener", "rexml/parsers/streamparser", "rexml/parsers/pullparser", "rexml/parsers/sax2parser"},
	Needs:  []*rt.Library{Library},
	Source: stream,
	Summary: &rt.Summary{
		Streams: map[string][]string{"initialize": {"read"}},
		Listens: []string{"initialize", "listen", "add_listener"},
	},
}
