// Package rss is Ruby's rss library: it reads RSS and Atom feeds, and makes them.
package rss

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/cgi"
	"github.com/adjutant/adjutant/modules/internal/stdlib/date"
	"github.com/adjutant/adjutant/modules/internal/stdlib/rexml"
)

var (
	//go:embed element.rb
	element string
	//go:embed formats.rb
	formats string
	//go:embed maker.rb
	maker string
)

// Library is rss.
var Library = &rt.Library{
	Names:   []string{"rss", "rss/2.0", "rss/1.0", "rss/atom", "rss/maker", "rss/parser", "rss/itunes", "rss/dublincore", "rss/content"},
	Needs:   []*rt.Library{rexml.Library, date.Time, cgi.Library},
	Source:  element + formats + maker,
	Summary: &rt.Summary{Streams: map[string][]string{"parse": {"read"}, "initialize": {"read"}}},
}
