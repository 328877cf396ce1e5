// Package rss is Ruby's rss library: it reads RSS and Atom feeds, and makes them.
package rss

import (
	_ "embed" // for rss.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/date"
	"github.com/adjutant/adjutant/modules/internal/stdlib/rexml"
)

//go:embed rss.rb
var source string

// Library is rss.
var Library = &rt.Library{
	Names:   []string{"rss", "rss/2.0", "rss/1.0", "rss/atom", "rss/maker"},
	Needs:   []*rt.Library{rexml.Library, date.Time},
	Source:  source,
	Summary: &rt.Summary{Streams: map[string][]string{"parse": {"read"}, "initialize": {"read"}}},
}
