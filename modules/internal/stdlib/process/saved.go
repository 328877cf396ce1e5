package process

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[times]("Process::Tms")
	rt.Saved[environment]("ENV")
	rt.Saved[status]("Process::Status")
	rt.Saved[epoch]("monotonic clock")
	rt.Saved[unconfinable]("lack of confinement", "why")
	rt.Saved[lastStatus]("$?")
}
