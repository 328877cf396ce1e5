package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var signalModule = rt.NewModule(rt.ObjectClass, "Signal")

// signalNames is indexed by Linux's numbers, less one.
var signalNames = [...]string{
	"HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM",
	"STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS",
}

func defineSignals(b *rt.Builder) {
	defineTraps(b)
	module := b.Class(signalModule).Static()
	module.Def("list() -> Hash", func(c *call, _ value, _ arguments) value {
		list := c.NewHash(0)
		list.Set(c, c.NewString("EXIT"), rt.Int(0))
		for i, name := range signalNames {
			list.Set(c, c.NewString(name), rt.Int(i+1))
		}
		return list.Value()
	})
	module.Def("signame(number) -> String", func(c *call, _ value, args arguments) value {
		switch n := c.Int(args[0]); {
		case n == 0:
			return c.NewString("EXIT")
		case n > 0 && n <= len(signalNames):
			return c.NewString(signalNames[n-1])
		}
		return rt.Nil
	})

	signal := b.Class(rt.SignalException)
	signal.Def("initialize(signal, name = nil)", signalInitialize)
	signal.Def("signo() -> Integer", field(fieldSignal))
	signal.Def("signm() -> String", func(c *call, self value, _ arguments) value { return c.Send(self, symMessage) })
	b.Class(rt.Interrupt).Def(`initialize(message = "Interrupt")`, func(c *call, self value, args arguments) value {
		c.SetIvar(self, fieldSignal, rt.Int(slices.Index(signalNames[:], "INT")+1))
		return exceptionInitialize(c, self, args)
	})
}

func signalInitialize(c *call, self value, args arguments) value {
	if k := c.Kind(args[0]); k == rt.KindSymbol || k == rt.KindString {
		c.CheckArity(len(args), 1, 1)
	}
	number := signalNumber(c, args[0])
	if number == 0 {
		c.Raise(rt.ArgumentError, "invalid signal number (0)")
	}
	c.SetIvar(self, fieldSignal, rt.Int(number))
	if len(args) > 1 {
		return exceptionInitialize(c, self, args[1:])
	}
	return exceptionInitialize(c, self, arguments{c.NewString("SIG" + signalNames[number-1])})
}
