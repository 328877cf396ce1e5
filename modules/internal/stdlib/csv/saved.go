package csv

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[table]("CSV::Table")
	rt.Saved[row]("CSV::Row")
	rt.Saved[page]("CSV page")
	rt.Saved[stream]("CSV", "cells")
	rt.SavedEnum[mode](modeNames[:]...)
	rt.SavedFunc("CSV converter", convertField)
}
