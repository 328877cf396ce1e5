package gem

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[version]("Gem::Version")
	rt.Saved[requirement]("Gem::Requirement")
	rt.Saved[activated]("activated gems")
}
