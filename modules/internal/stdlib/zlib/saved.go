package zlib

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() { rt.NotSaved[expander]("Zlib::Inflate") }
