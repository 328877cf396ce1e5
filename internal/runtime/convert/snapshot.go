package convert

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Snapshot reads all of v, and returns a copy that no script can reach or change
// and that runs no script code when read again: what [ToGo] would turn into text
// is text already. The copy has no labels; they are in the call's total. Only a sealed
// string stays sealed, unless it is a key.
func Snapshot(c *rt.Call, v rt.Value) rt.Value { return snapshot(c, v, 0) }

func snapshot(c *rt.Call, v rt.Value, depth int) (result rt.Value) {
	c.Step(1)
	switch kind := c.Kind(v); {
	case kind == rt.KindString:
		if text, sealed := c.SealedText(v); sealed {
			return c.NewText(text, c.EncodingOfSealed(v))
		}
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

// MapSealed returns a snapshot with each sealed string replaced by what with makes of it.
func MapSealed(c *rt.Call, snapshot rt.Value, with func(rt.Text, rt.Encoding) rt.Value) rt.Value {
	if !c.Interp().Gate.HasSecrets() {
		return snapshot
	}
	switch c.Kind(snapshot) {
	case rt.KindString:
		if text, sealed := c.SealedText(snapshot); sealed {
			return with(text, c.EncodingOfSealed(snapshot))
		}
	case rt.KindArray:
		from := c.Array(snapshot)
		to := c.NewArray(from.Len())
		for i := range from.Len() {
			to.Push(c, MapSealed(c, from.At(i), with))
		}
		return to.Value()
	case rt.KindHash:
		to := c.NewHash(c.Hash(snapshot).Len())
		for key, value := range c.Hash(snapshot).All {
			to.Set(c, key, MapSealed(c, value, with))
		}
		return to.Value()
	}
	return snapshot
}
