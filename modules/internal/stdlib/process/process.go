// Package process is what a script knows of its process and of others: ENV,
// ARGV, Process, system and backticks, and the library open3.
package process

import (
	"fmt"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	processModule = rt.NewModule(rt.ObjectClass, "Process")
	statusClass   = rt.NewClass(processModule, "Status", rt.ObjectClass)
)

// The clocks, with Linux's numbers.
const (
	clockRealTime = iota
	clockMonotonic
	clockProcessCPU
	clockThreadCPU
	clockMonotonicRaw
)

// Define declares what needs no require.
func Define(b *rt.Builder) {
	defineEnv(b)
	defineCommands(b)
	defineStatus(b)
	b.Class(rt.ObjectClass).LazyConst("ARGV", rt.ArrayClass, func(c *rt.Call) rt.Value {
		argv := c.NewArray(0)
		for _, arg := range c.Interp().Script.Args {
			argv.Push(c, c.NewString(arg))
		}
		return argv.Value()
	})

	module := b.Class(processModule)
	for id, name := range []string{"REALTIME", "MONOTONIC", "PROCESS_CPUTIME_ID", "THREAD_CPUTIME_ID"} {
		module.Const("CLOCK_"+name, rt.Int(id))
	}
	module.Const("CLOCK_MONOTONIC_RAW", rt.Int(clockMonotonicRaw))
	pid := func(c *rt.Call) rt.Value { return rt.Int(c.Effects().Process().PID) }
	b.Global("$$", rt.Global{Class: rt.IntegerClass, Get: pid})
	static := module.Static()
	static.Def("pid -> Integer", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return pid(c) })
	static.Def("argv0 -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.Global(rt.Intern("$0")) })
	static.Def("uid, euid -> Integer", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return rt.Int(c.Effects().Process().UID) })
	static.Def("gid, egid -> Integer", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return rt.Int(c.Effects().Process().GID) })
	static.Def("clock_gettime(clock, unit = :float_second) -> Numeric", clockGetTime)
	defineTimes(b)
	for _, name := range []string{"exit", "exit!", "abort"} {
		static.Def(name+"(*args) -> nil", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			return c.Send(rt.KernelModule.Value(), rt.Intern(name), args...)
		}).Does(rt.Exits)
	}

	static.Def("kill(signal, *pids) -> Integer", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		for _, target := range args[1:] {
			if !c.Equal(target, pid(c)) {
				c.RaiseExcluded("signalling another process", "run a program to its end with system or Open3.capture3")
			}
			if !c.Equal(args[0], rt.Int(0)) { // which only asks whether the process exists
				object.DeliverSignal(c, args[0])
			}
		}
		return rt.Int(len(args) - 1)
	})

	const toTheEnd = "run the program to its end with system or Open3.capture3"
	exclude(b.Kernel(), "spawn, exec, fork", toTheEnd)
	exclude(b.Kernel(), "select, syscall", "use File, Net::HTTP or system, which wait for their results")
	exclude(static, "spawn, exec, fork, daemon, detach, wait, wait2, waitall, waitpid, waitpid2", toTheEnd)
}

func exclude(d rt.Definer, names, instead string) {
	d.Def(names+"(*args) -> nil", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return c.RaiseExcluded(c.Method().Original.String(), instead)
	}).LeaveOut(instead)
}

// epoch is when the script first read a clock that only goes forwards.
type epoch struct{ start time.Time }

// forwards reads such a clock, in nanoseconds. Starting from the date keeps a reading
// from telling when the first was taken.
func forwards(c *rt.Call, now time.Time) int64 {
	e := rt.Read[epoch](c, rt.State[epoch](c))
	if e.start.IsZero() {
		e.start = now
	}
	return e.start.UnixNano() + int64(now.Sub(e.start))
}

// clockGetTime counts CPU time as time passed, since the host's process may be
// running many scripts.
func clockGetTime(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	now, unit := c.Effects().Now(), "float_second"
	if !c.IsNil(args.At(1)) {
		unit = c.Symbol(args[1]).String()
	}
	nanoseconds := now.UnixNano()
	switch c.Int(args[0]) {
	case clockRealTime:
	case clockMonotonic, clockMonotonicRaw, clockProcessCPU, clockThreadCPU:
		nanoseconds = forwards(c, now)
	default:
		disk.RaiseCode(c, effect.EINVAL, "", "clock_gettime")
	}
	size := time.Second
	for _, name := range []string{"second", "millisecond", "microsecond", "nanosecond"} {
		switch unit {
		case name:
			return rt.Int(nanoseconds / int64(size))
		case "float_" + name:
			return rt.Float(float64(nanoseconds) / float64(size))
		}
		size /= 1000
	}
	return c.Raise(rt.ArgumentError, "unexpected unit: %s", unit)
}

// status is the payload of a Process::Status.
type status struct{ pid, code, signal int }

// lastStatus is $?. The value has its own label.
type lastStatus struct{ status rt.Value }

func lastStatusOf(c *rt.Call) *lastStatus {
	return rt.Read[lastStatus](c, rt.ThreadState[lastStatus](c))
}

func (s status) String() string {
	names := map[int]string{1: "HUP", 2: "INT", 3: "QUIT", 6: "ABRT", 9: "KILL", 11: "SEGV", 13: "PIPE", 14: "ALRM", 15: "TERM"}
	switch {
	case s.signal == 0:
		return fmt.Sprintf("pid %d exit %d", s.pid, s.code)
	case names[s.signal] == "":
		return fmt.Sprintf("pid %d signal %d", s.pid, s.signal)
	}
	return fmt.Sprintf("pid %d SIG%s (signal %d)", s.pid, names[s.signal], s.signal)
}

func (s status) bits() int { return s.code<<8 | s.signal }

func defineStatus(b *rt.Builder) {
	last := func(c *rt.Call) rt.Value { return lastStatusOf(c).status }
	b.Global("$?", rt.Global{Class: statusClass, Get: last})
	b.Class(processModule).Static().Def("last_status -> Process::Status", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return last(c)
	})

	class := b.Class(statusClass).Allocator(rt.NoAllocator)
	class.Static().Undef("new")
	def := func(declaration string, answer func(c *rt.Call, s status) rt.Value) {
		class.Def(declaration, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return answer(c, *rt.Read[status](c, self)) })
	}
	only := func(condition bool, v rt.Value) rt.Value {
		if condition {
			return v
		}
		return rt.Nil
	}
	def("pid -> Integer", func(_ *rt.Call, s status) rt.Value { return rt.Int(s.pid) })
	def("to_i -> Integer", func(_ *rt.Call, s status) rt.Value { return rt.Int(s.bits()) })
	def("exitstatus -> Integer", func(_ *rt.Call, s status) rt.Value { return only(s.signal == 0, rt.Int(s.code)) })
	def("termsig -> Integer", func(_ *rt.Call, s status) rt.Value { return only(s.signal != 0, rt.Int(s.signal)) })
	def("success?", func(_ *rt.Call, s status) rt.Value { return only(s.signal == 0, rt.Bool(s.code == 0)) })
	def("exited?", func(_ *rt.Call, s status) rt.Value { return rt.Bool(s.signal == 0) })
	def("signaled?", func(_ *rt.Call, s status) rt.Value { return rt.Bool(s.signal != 0) })
	def("stopped?, coredump?", func(*rt.Call, status) rt.Value { return rt.False })
	def("stopsig -> nil", func(*rt.Call, status) rt.Value { return rt.Nil })
	def("to_s -> String", func(c *rt.Call, s status) rt.Value { return c.NewString(s.String()) })
	def("inspect -> String", func(c *rt.Call, s status) rt.Value { return c.NewString("#<Process::Status: " + s.String() + ">") })
	class.Def("==(other)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return rt.Bool(c.Equal(rt.Int(rt.Read[status](c, self).bits()), args[0]))
	})
}
