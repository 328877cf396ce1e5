package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[set]("Set")
	rt.SavedFunc("Hash#to_proc", lookUpInHeld)
	rt.SavedFunc("size of a Hash", hashSize)
	rt.SavedFunc("size of Array#combination", combinationCount)
	rt.SavedFunc("size of Array#repeated_combination", repeatedCombinationCount)
}
