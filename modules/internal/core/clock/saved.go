package clock

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[moment]("Time")
	rt.SavedEnum[zoneKind]("unset", "local", "universal", "fixed", "scripted")
}
