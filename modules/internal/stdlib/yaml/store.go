package yaml

import (
	_ "embed" // for store.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed store.rb
var storeSource string

// Store is yaml/store: a hash kept in a file, which is not locked.
var Store = &rt.Library{Names: []string{"yaml/store"}, Needs: []*rt.Library{Library}, Source: storeSource}
