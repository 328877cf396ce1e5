// Package cycle hashes containers that may contain themselves.
package cycle

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	symHash = rt.Intern("hash")
	// tag is what a hash method throws on meeting its receiver again.
	tag = rt.NewSingleton("cycle", rt.ObjectClass)
)

// Hash is the hash that compute gives. Structures that contain themselves are
// equal however far they are unrolled, so the outermost call gives every one of
// them the same hash. It may answer rt.Unwinding.
func Hash(c *rt.Call, self rt.Value, compute func() uint64) rt.Value {
	var code uint64
	level := func() rt.Value {
		if c.Guard(symHash, self, rt.Nil, func() { code = compute() }) {
			return rt.Nil
		}
		thrown, _ := c.Throw(tag.Value(), rt.Nil)
		return thrown
	}
	if outermost := c.Guard(symHash, tag.Value(), tag.Value(), func() { c.Catch(tag.Value(), level) }); !outermost {
		if v := level(); v.IsUnwinding() {
			return v
		}
	}
	return rt.Int(int64(code))
}
