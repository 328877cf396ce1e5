package yaml

import (
	_ "embed" // for store.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/pstore"
)

//go:embed store.rb
var storeSource string

// Store is yaml/store: a hash kept in a file.
var Store = &rt.Library{Names: []string{"yaml/store"}, Needs: []*rt.Library{Library, pstore.Library}, Source: storeSource}
