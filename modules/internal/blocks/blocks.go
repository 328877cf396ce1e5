// Package blocks calls a block in the ways that several collections need.
package blocks

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Spread is Call.Iterate, but a lambda of several parameters takes v apart as a
// plain block would.
func Spread(c *rt.Call, v rt.Value) rt.Value {
	if !c.Block().Lambda || c.BlockArity() < 2 {
		return c.Iterate(v)
	}
	parts := make([]rt.Value, c.BlockArity())
	if a, ok := c.AsArray(v); ok {
		copy(parts, a.Values())
	} else {
		parts[0] = v
	}
	return c.IterateAll(parts...)
}
