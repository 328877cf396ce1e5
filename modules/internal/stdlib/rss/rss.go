// Package rss is Ruby's rss library: it reads RSS and Atom feeds, and makes them.
package rss

import (
	_ "embed" // for rss.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed rss.rb
var source string

// Library is rss.
var Library = &rt.Library{Names: []string{"rss", "rss/2.0", "rss/1.0", "rss/atom", "rss/maker"}, Source: source}
