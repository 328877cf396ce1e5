// Package pstore is Ruby's pstore library: a hash kept in a file, and changed in transactions.
package pstore

import (
	_ "embed" // for pstore.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed pstore.rb
var source string

// Library is pstore.
var Library = &rt.Library{Names: []string{"pstore"}, Source: source}
