// Package blocks holds what the collections have in common in treating a block.
package blocks

import "github.com/adjutant/adjutant/internal/rt"

// WarnUnused warns if a method was given both an argument and the block that it replaces.
func WarnUnused(c *rt.Call, args rt.Args) {
	if len(args) > 0 && c.HasBlock() {
		c.Warn("given block not used")
	}
}

// WarnDefault warns if a method was given both a default, as its second argument, and a block.
func WarnDefault(c *rt.Call, args rt.Args) {
	if len(args) > 1 && c.HasBlock() {
		c.Warn("block supersedes default value argument")
	}
}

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
