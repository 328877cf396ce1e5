package object

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A script is no process, so the only signals that reach it are EXIT and those
// that it sends itself. A signal to the host cancels the run.

// traps holds the handlers that this evaluation has set, by signal number. Each
// is something to call, a command or nil.
type traps struct{ handlers map[int]value }

func defineTraps(b *rt.Builder) {
	for _, owner := range []rt.Definer{b.Kernel(), b.Class(signalModule).Static()} {
		owner.Def("trap(signal, command = nil, &block)", trap).Yields("Integer")
	}
}

// signalNumber takes a signal's name or number. EXIT is 0.
func signalNumber(c *call, v value) int {
	if k := c.Kind(v); k != rt.KindSymbol && k != rt.KindString {
		n := c.Int(v)
		if n < 0 || n > len(signalNames) {
			c.Raise(rt.ArgumentError, "invalid signal number (%d)", n)
		}
		return n
	}
	name := strings.TrimPrefix(c.Symbol(v).String(), "SIG")
	n := slices.Index(signalNames[:], name) + 1
	if n == 0 && name != "EXIT" {
		c.Raise(rt.ArgumentError, "unsupported signal 'SIG%s'", name)
	}
	return n
}

func trap(c *call, _ value, args arguments) value {
	number, handler := signalNumber(c, args[0]), args.At(1)
	if number > 0 {
		switch name := signalNames[number-1]; name {
		case "KILL", "STOP":
			c.Raise(rt.ArgumentError, "Invalid argument - SIG%s", name)
		case "SEGV", "BUS", "ILL", "FPE", "VTALRM":
			c.Raise(rt.ArgumentError, "can't trap reserved signal: SIG%s", name)
		}
	}
	if len(args) == 1 {
		handler = needBlock(c, "tried to create Proc object without a block").Value()
	} else if k := c.Kind(handler); k == rt.KindString || k == rt.KindSymbol {
		command, known := map[string]string{
			"": "IGNORE", "IGNORE": "IGNORE", "SIG_IGN": "IGNORE", "DEFAULT": "DEFAULT", "SIG_DFL": "DEFAULT",
			"SYSTEM_DEFAULT": "SYSTEM_DEFAULT", "EXIT": "EXIT",
		}[c.ToS(handler).Text()]
		if !known {
			c.RaiseExcluded("a trap that is a string of code", "give a block")
		}
		handler = c.NewString(command)
	}
	t := rt.Write[traps](c, rt.State[traps](c))
	if t.handlers == nil {
		t.handlers = map[int]value{}
		c.AtEnd(func() { t.handlers = nil })
	}
	previous, set := t.handlers[number]
	t.handlers[number] = handler
	if set {
		return previous
	}
	if number == 0 {
		c.AtExit(c.NewProc(0, false, func(c *call, _ value, _ arguments) value {
			DeliverSignal(c, rt.Int(0))
			return rt.Nil
		}))
	}
	return c.NewString("DEFAULT")
}

// DeliverSignal does what a script has asked to be done on a signal.
func DeliverSignal(c *rt.Call, signal rt.Value) {
	number := signalNumber(c, signal)
	handler, set := rt.Read[traps](c, rt.State[traps](c)).handlers[number]
	command := "DEFAULT"
	switch {
	case !set:
	case c.IsNil(handler):
		return
	case c.Kind(handler) == rt.KindString:
		command = c.Str(handler)
	default:
		c.Send(handler, rt.Intern("call"), rt.Int(number))
		return
	}
	switch {
	case number == 0, command == "IGNORE":
	case command == "EXIT":
		c.Send(rt.KernelModule.Value(), rt.Intern("exit"))
	case signalNames[number-1] == "INT":
		c.RaiseValue(c.New(rt.Interrupt, c.NewString("")))
	case !slices.Contains([]string{"CHLD", "CONT", "URG", "WINCH", "PIPE"}, signalNames[number-1]):
		c.RaiseValue(c.New(rt.SignalException, rt.Int(number)))
	}
}
