package object

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/rt"
)

var (
	fieldSignal = rt.Intern("signo")
	fieldPath   = rt.Intern("path")
)

// defineExceptionFields declares what the subclasses of Exception add to it.
func defineExceptionFields(b *rt.Builder) {
	name := b.Class(rt.NameError)
	name.Def("initialize(message = nil, name = nil, receiver: nil)", initializeWith(rt.FieldName))
	name.Def("name()", field(rt.FieldName))
	name.Def("receiver()", requiredField(rt.FieldReceiver))

	noMethod := b.Class(rt.NoMethodError)
	noMethod.Def("initialize(message = nil, name = nil, args = nil, private = false, receiver: nil)",
		initializeWith(rt.FieldName, rt.FieldArgs, rt.Intern("private_call")))
	noMethod.Def("args()", field(rt.FieldArgs))
	noMethod.Def("private_call?()", func(c *Call, self Value, _ Args) Value {
		v, _ := c.Ivar(self, rt.Intern("private_call"))
		return rt.Bool(c.Truthy(v))
	})

	key := b.Class(rt.KeyError)
	key.Def("initialize(message = nil, receiver: nil, key: nil)", initializeWith())
	key.Def("key()", requiredField(rt.FieldKey))
	key.Def("receiver()", requiredField(rt.FieldReceiver))

	pattern := b.Class(rt.NoMatchingPatternKeyError)
	pattern.Def("initialize(message = nil, key: nil, matchee: nil)", initializeWith())
	pattern.Def("key()", requiredField(rt.FieldKey))
	pattern.Def("matchee()", requiredField(rt.FieldMatchee))

	frozen := b.Class(rt.FrozenError)
	frozen.Def("initialize(message = nil, receiver: nil)", initializeWith())
	frozen.Def("receiver()", requiredField(rt.FieldReceiver))

	b.Class(rt.StopIteration).Def("result()", field(rt.FieldResult))
	b.Class(rt.LoadError).Def("path()", field(fieldPath))
	b.Class(rt.SyntaxError).Def("path()", field(fieldPath))
	b.Class(rt.LocalJumpError).Def("reason()", field(rt.Intern("reason")))
	b.Class(rt.LocalJumpError).Def("exit_value()", field(rt.Intern("exit_value")))
	b.Class(rt.UncaughtThrowError).Def("tag()", field(fieldTag))
	b.Class(rt.UncaughtThrowError).Def("value()", field(fieldValue))

	exit := b.Class(rt.SystemExit)
	exit.Def("initialize(status = 0, message = nil)", func(c *Call, self Value, args Args) Value {
		status := rt.Int(0)
		if k := c.Kind(args.At(0)); k == rt.KindInt || k == rt.KindTrue || k == rt.KindFalse {
			status, args = exitStatus(c, args[0]), args[1:]
		}
		c.SetIvar(self, rt.FieldStatus, status)
		return exceptionInitialize(c, self, args)
	})
	exit.Def("status() -> Integer", field(rt.FieldStatus))
	exit.Def("success?()", func(c *Call, self Value, _ Args) Value {
		status, _ := c.Ivar(self, rt.FieldStatus)
		return rt.Bool(c.IsNil(status) || c.Int(status) == 0)
	})
	defineSignals(b)
}

func field(name *rt.Symbol) rt.Func {
	return func(c *Call, self Value, _ Args) Value {
		v, _ := c.Ivar(self, name)
		return v
	}
}

func requiredField(name *rt.Symbol) rt.Func {
	return func(c *Call, self Value, _ Args) Value {
		v, ok := c.Ivar(self, name)
		if !ok {
			c.Raise(rt.ArgumentError, "no %s is available", name)
		}
		return v
	}
}

// initializeWith makes an initialize that stores the arguments after the message
// in these fields, and each keyword in the field of its name.
func initializeWith(positional ...*rt.Symbol) rt.Func {
	return func(c *Call, self Value, args Args) Value {
		for i, name := range positional {
			c.SetIvar(self, name, args.At(i+1))
		}
		if keywords := c.Keywords(); keywords != nil {
			for name, v := range keywords.All {
				c.SetIvar(self, c.Symbol(name), v)
			}
		}
		return exceptionInitialize(c, self, args)
	}
}

// signalNames is indexed by Linux's numbers, less one.
var signalNames = [...]string{"HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"}

func defineSignals(b *rt.Builder) {
	signal := b.Class(rt.SignalException)
	signal.Def("initialize(signal, name = nil)", signalInitialize)
	signal.Def("signo() -> Integer", field(fieldSignal))
	signal.Def("signm() -> String", func(c *Call, self Value, _ Args) Value { return c.Send(self, symMessage) })
	b.Class(rt.Interrupt).Def(`initialize(message = "Interrupt")`, func(c *Call, self Value, args Args) Value {
		c.SetIvar(self, fieldSignal, rt.Int(slices.Index(signalNames[:], "INT")+1))
		return exceptionInitialize(c, self, args)
	})
}

func signalInitialize(c *Call, self Value, args Args) Value {
	var number int
	if k := c.Kind(args[0]); k == rt.KindSymbol || k == rt.KindString {
		c.CheckArity(len(args), 1, 1)
		name := strings.TrimPrefix(c.Symbol(args[0]).String(), "SIG")
		if number = slices.Index(signalNames[:], name) + 1; number == 0 {
			c.Raise(rt.ArgumentError, "unsupported signal 'SIG%s'", name)
		}
	} else if number = c.Int(args[0]); number < 1 || number > len(signalNames) {
		c.Raise(rt.ArgumentError, "invalid signal number (%d)", number)
	}
	c.SetIvar(self, fieldSignal, rt.Int(number))
	if len(args) > 1 {
		return exceptionInitialize(c, self, args[1:])
	}
	return exceptionInitialize(c, self, Args{c.NewString("SIG" + signalNames[number-1])})
}
