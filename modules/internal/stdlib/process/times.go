package process

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	timesClass = rt.NewClass(processModule, "Tms", rt.ObjectClass)
	timeNames  = [...]string{"utime", "stime", "cutime", "cstime"}
)

// times is the payload of a Process::Tms. It has the reading of the CPU clock, all of
// which counts as the script's own, and none as the system's or a child's.
type times struct{ seconds float64 }

func (t *times) part(i int) rt.Value {
	if i > 0 {
		return rt.Float(0)
	}
	return rt.Float(t.seconds)
}

func defineTimes(b *rt.Builder) {
	b.Class(processModule).Static().Def("times -> Process::Tms", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return rt.NewData(c, timesClass, times{float64(forwards(c, c.Effects().Now())) / 1e9})
	})
	class := b.Class(timesClass).Allocator(func(c *rt.Call, class *rt.Class) rt.Value { return rt.NewData(c, class, times{}) })
	for i, name := range timeNames {
		class.Def(name+" -> Float", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return rt.Read[times](c, self).part(i) })
	}
	class.Def("to_a -> data", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		t := rt.Read[times](c, self)
		return c.ArrayOf(t.part(0), t.part(1), t.part(2), t.part(3))
	})
	class.Def("inspect, to_s -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return c.NewString("#<struct Process::Tms utime=" + c.Inspect(rt.Read[times](c, self).part(0)) + ", stime=0.0, cutime=0.0, cstime=0.0>")
	})
}
