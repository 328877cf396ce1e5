package numeric

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[rational]("Rational")
	rt.Saved[complexNumber]("Complex")
	rt.Saved[generator]("Random")
}
