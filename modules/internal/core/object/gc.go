package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

var gcModule = rt.NewModule(rt.ObjectClass, "GC")

// defineGC accepts what benchmarks habitually call. The collector is the host's,
// so a script can neither steer it nor see it run.
func defineGC(b *rt.Builder) {
	gc := b.Class(gcModule)
	gc.Def("garbage_collect(**options)", returns(rt.Nil))
	gc.Static().Def("start, compact(**options)", returns(rt.Nil)).Uses(rt.Iteration)
	gc.Static().Def("count, total_time() -> Integer", returns(rt.Int(0))).Uses(rt.Ordering)
	gc.Static().Def("stress()", returns(rt.False))
	gc.Static().Def("stress=(enabled)", returns(rt.False))
	gc.Static().Def("stat(key = nil)", func(c *call, _ value, args arguments) value {
		if c.Kind(args.At(0)) == rt.KindSymbol {
			return rt.Int(0)
		}
		stats := c.NewHash(0)
		stats.SetDefault(rt.Int(0), nil)
		return stats.Value()
	})
	setDisabled := func(disabled bool) rt.Func {
		return func(c *call, _ value, _ arguments) value {
			s := changeSettings(c)
			was := s.gcDisabled
			s.gcDisabled = disabled
			return rt.Bool(was)
		}
	}
	gc.Static().Def("disable()", setDisabled(true))
	gc.Static().Def("enable()", setDisabled(false))
}
