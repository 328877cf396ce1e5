package convert

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Snapshot reads all of v, and returns a copy that no script can reach or change
// and that runs no script code when read again: what [ToGo] would turn into text
// is text already. The copy has no labels; they are in the call's total.
func Snapshot(c *rt.Call, v rt.Value) rt.Value { return snapshot(c, v, 0) }

func snapshot(c *rt.Call, v rt.Value, depth int) (result rt.Value) {
	c.Step(1)
	switch kind := c.Kind(v); {
	case kind == rt.KindString:
		s := c.String(v)
		return c.Substring(s, 0, s.Len())
	case kind < rt.KindString || kind == rt.KindProc:
		return v.RawRelabel(0)
	case kind != rt.KindArray && kind != rt.KindHash:
		if _, ok := rt.As[Object](c, v); ok {
			return v
		}
		return FromGo(c, toGo(c, v, depth), nil)
	}
	descend(c, v, depth, func() {
		if c.Kind(v) == rt.KindArray {
			from := c.Array(v)
			to := c.NewArray(from.Len())
			for i := 0; i < from.Len(); i++ {
				to.Push(c, snapshot(c, from.At(i), depth+1))
			}
			result = to.Value()
			return
		}
		to := c.NewHash(c.Hash(v).Len())
		for key, value := range c.Hash(v).All {
			to.Set(c, snapshot(c, key, depth+1), snapshot(c, value, depth+1))
		}
		result = to.Value()
	})
	return result
}
