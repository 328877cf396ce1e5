package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineKernelConversion(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("Array(value) -> Array", func(c *call, _ value, args arguments) value {
		if a, ok := c.AsArray(args[0]); ok {
			return a.Value()
		}
		if a, ok := c.TryConvert(args[0], rt.KindArray, "Array", symToA); ok {
			return a
		}
		return c.ArrayOf(args[0])
	})
	kernel.Def("String(value) -> String", func(c *call, _ value, args arguments) value {
		if s, ok := c.AsString(args[0]); ok {
			return s.Value()
		}
		s, ok := c.TryConvert(args[0], rt.KindString, "String", symToS)
		if !ok {
			c.Raise(rt.TypeError, "can't convert %s into String", c.TypeName(args[0]))
		}
		return s
	})
	kernel.Def("Hash(value) -> Hash", func(c *call, _ value, args arguments) value {
		v := args[0]
		if h, ok := c.AsHash(v); ok {
			return h.Value()
		}
		if !c.IsNil(v) && (c.Kind(v) != rt.KindArray || c.Array(v).Len() > 0) {
			c.Raise(rt.TypeError, "can't convert %s into Hash", c.ClassOf(v))
		}
		return c.NewHash(0).Value()
	})
}
