package object

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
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
	name.Def("local_variables() -> Array", func(c *call, self value, _ arguments) value {
		names := c.NewArray(0)
		for _, local := range rt.Read[rt.Exception](c, self).Locals() {
			names.Push(c, c.NewSymbol(local).Value())
		}
		return names.Value()
	})

	noMethod := b.Class(rt.NoMethodError)
	noMethod.Def("initialize(message = nil, name = nil, args = nil, private = false, receiver: nil)",
		initializeWith(rt.FieldName, rt.FieldArgs, rt.FieldPrivateCall))
	noMethod.Def("args()", field(rt.FieldArgs))
	noMethod.Def("private_call?()", func(c *call, self value, _ arguments) value {
		v, _ := c.Ivar(self, rt.FieldPrivateCall)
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
	b.Class(rt.SyntaxError).Def(`initialize(message = "compile error")`, func(c *call, self value, args arguments) value {
		if len(args) == 0 {
			args = arguments{c.NewString("compile error")}
		}
		return exceptionInitialize(c, self, args)
	})
	b.Class(rt.SyntaxError).Def("path()", field(fieldPath))
	b.Class(rt.LocalJumpError).Def("reason()", func(c *call, self value, _ arguments) value {
		if reason, ok := c.Ivar(self, rt.Intern("reason")); ok {
			return reason
		}
		return rt.Intern("noreason").Value()
	})
	b.Class(rt.LocalJumpError).Def("exit_value()", field(rt.Intern("exit_value")))
	b.Class(rt.UncaughtThrowError).Def("tag()", field(fieldTag))
	b.Class(rt.UncaughtThrowError).Def("value()", field(fieldValue))

	exit := b.Class(rt.SystemExit)
	exit.Def("initialize(status = 0, message = nil)", func(c *call, self value, args arguments) value {
		status := rt.Int(0)
		if k := c.Kind(args.At(0)); k == rt.KindInt || k == rt.KindTrue || k == rt.KindFalse {
			status, args = exitStatus(c, args[0]), args[1:]
		}
		c.SetIvar(self, rt.FieldStatus, status)
		return exceptionInitialize(c, self, args)
	})
	exit.Def("status() -> Integer", field(rt.FieldStatus))
	exit.Def("success?()", func(c *call, self value, _ arguments) value {
		status, _ := c.Ivar(self, rt.FieldStatus)
		return rt.Bool(c.IsNil(status) || c.Int(status) == 0)
	})
	defineSignals(b)
}

func field(name *rt.Symbol) rt.Func {
	return func(c *call, self value, _ arguments) value {
		v, _ := c.Ivar(self, name)
		return v
	}
}

func requiredField(name *rt.Symbol) rt.Func {
	return func(c *call, self value, _ arguments) value {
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
	return func(c *call, self value, args arguments) value {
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
