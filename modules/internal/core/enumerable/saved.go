package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[enumerator]("Enumerator")
	rt.Saved[generator]("Enumerator::Generator")
	rt.Saved[yielder]("Enumerator::Yielder")
	rt.Saved[producer]("Enumerator::Producer")
	rt.SavedEnum[shape]("single", "entry", "double", "empty", "spread")

	rt.SavedFunc("size of a collection", sizeOf)
	rt.SavedFunc("size of each_slice", sliceCount)
	rt.SavedFunc("size of each_cons", consCount)
	rt.SavedFunc("size of a Chain", chainSize)
	rt.SavedFunc("size of a Product", productSize)

	rt.SavedFunc("Yielder#to_proc", yieldToHeld)
	rt.SavedFunc("with_index", callWithIndex)
	rt.SavedFunc("chunk", yieldGroups)

	// The other stages of a Lazy are named where they are declared.
	rt.SavedFunc("Lazy.new", startCustom)
	rt.SavedFunc("Lazy#with_index", startWithIndex)
	rt.SavedFunc("Lazy#zip", startZip)
	rt.SavedFunc("Lazy#zip of arrays", startZipOfArrays)
}
