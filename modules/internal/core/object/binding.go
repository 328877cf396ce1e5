package object

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax"
)

var bindingClass = rt.NewClass(rt.ObjectClass, "Binding", rt.ObjectClass)

// binding is a place in a script, kept as a block that is written there.
type binding struct {
	// block is nil for the top level of whichever script is running.
	block value
	file  string
	line  int
}

func defineBinding(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("binding()", func(c *call, _ value, _ arguments) value { return newBinding(c, c.Declare(c.CallerPlace())) })
	kernel.Def("eval(text, binding = nil, file = nil, line = 1)", kernelEval)
	kernel.Def("local_variables() -> Array<Symbol>", func(c *call, _ value, _ arguments) value { return localNames(c, c.CallerPlace()) })
	b.Class(rt.ProcClass).Def("binding()", func(c *call, self value, _ arguments) value {
		block := c.ToProc(self)
		if _, ok := rt.PlaceOf(block); !ok {
			c.Raise(rt.ArgumentError, "Can't create Binding from C level Proc")
		}
		return newBinding(c, block)
	})

	class := b.Class(bindingClass).Allocator(rt.NoAllocator)
	class.Static().Undef("new", "allocate")
	b.Class(rt.ObjectClass).LazyConst("TOPLEVEL_BINDING", bindingClass, func(c *call) value {
		return rt.NewData(c, bindingClass, binding{file: "main"})
	})
	class.Def("eval(text, file = nil, line = 1)", func(c *call, self value, args arguments) value {
		return evalInBinding(c, self, textOf(c, args[0], args.At(1), args.At(2)))
	})
	class.Def("receiver()", func(c *call, self value, _ arguments) value { return placeOf(c, self).Self })
	class.Def("source_location() -> Array", func(c *call, self value, _ arguments) value {
		at := rt.Read[binding](c, self)
		return c.ArrayOf(c.NewString(at.file), rt.Int(at.line))
	})
	class.Def("local_variables() -> Array<Symbol>", func(c *call, self value, _ arguments) value { return localNames(c, placeOf(c, self)) })
	class.Def("local_variable_defined?(name)", func(c *call, self value, args arguments) value {
		return rt.Bool(placeOf(c, self).Local(nameOfLocal(c, self, args[0])) != nil)
	})
	class.Def("local_variable_get(name)", func(c *call, self value, args arguments) value {
		name := nameOfLocal(c, self, args[0])
		variable := placeOf(c, self).Local(name)
		if variable == nil {
			return c.RaiseName(rt.NameError, self, c.NewSymbol(name), "local variable '%s' is not defined for %s", name, c.Inspect(self))
		}
		return *variable
	})
	class.Def("local_variable_set(name, value)", func(c *call, self value, args arguments) value {
		name := nameOfLocal(c, self, args[0])
		if placeOf(c, self).Local(name) == nil {
			declareLocals(c, self, name)
		}
		variable := placeOf(c, self).Local(name)
		c.Decide() // which variable changes
		*variable = args[1]
		return args[1]
	})
	class.Private().Def("declare_locals(names) -> self", func(c *call, self value, args arguments) value {
		var names []string
		for _, name := range c.Array(args[0]).Values() {
			names = append(names, strings.Clone(nameOfLocal(c, self, name)))
		}
		declareLocals(c, self, names...)
		return self
	})
}

func newBinding(c *call, block *rt.Proc) value {
	site := c.Interp().Site()
	return rt.NewData(c, bindingClass, binding{block.Value(), site.File, site.Line})
}

func placeOf(c *call, v value) rt.Place {
	block := rt.Read[binding](c, v).block
	if c.IsNil(block) {
		return c.TopPlace()
	}
	at, ok := rt.PlaceOf(c.ToProc(block))
	if !ok {
		c.Raise(rt.RuntimeError, "this binding's variables could not be restored")
	}
	return at
}

func declareLocals(c *call, self value, names ...string) {
	keepLocals(c, self, c.Declare(placeOf(c, self), names...))
}

// keepLocals lets a binding see the locals that a block has added to it.
func keepLocals(c *call, self value, block *rt.Proc) {
	if block.AddsLocals() {
		rt.Write[binding](c, self).block = block.Value()
	}
}

func nameOfLocal(c *call, self, v value) string {
	var name string
	if c.Kind(v) == rt.KindSymbol {
		name = c.Symbol(v).String()
	} else {
		name = c.Str(v)
	}
	if !syntax.IsLocalName(name) {
		c.RaiseName(rt.NameError, self, c.NewSymbol(name), "'%s' is not allowed as a local variable name", name)
	}
	return name
}

func localNames(c *call, at rt.Place) value {
	names := c.NewArray(0)
	for _, name := range at.LocalNames(c) {
		names.Push(c, c.NewSymbol(name).Value())
	}
	return names.Value()
}

// textOf reads the arguments that every kind of eval has.
func textOf(c *call, source, file, line value) rt.EvalText {
	text := rt.EvalText{Source: strings.Clone(c.Str(source)), Line: 1}
	if c.IsNil(file) {
		site := c.Interp().Site()
		text.File = fmt.Sprintf("(eval at %s:%d)", site.File, site.Line)
	} else {
		text.File = strings.Clone(c.Str(file))
	}
	if !c.IsNil(line) {
		text.Line = c.Int(line)
	}
	return text
}

func kernelEval(c *call, _ value, args arguments) value {
	text := textOf(c, args[0], args.At(2), args.At(3))
	if c.IsNil(args.At(1)) {
		return c.CallProc(c.Compile(c.CallerPlace(), text))
	}
	if _, ok := rt.As[binding](c, args[1]); !ok {
		c.Raise(rt.TypeError, "wrong argument type %s (expected binding)", c.ClassOf(args[1]))
	}
	return evalInBinding(c, args[1], text)
}

func evalInBinding(c *call, self value, text rt.EvalText) value {
	block := c.Compile(placeOf(c, self), text)
	keepLocals(c, self, block)
	return c.CallProc(block)
}

// evalAs is instance_eval and class_eval, of a block or of text. A def goes to
// class, or if that is nil to the singleton class of self.
func evalAs(c *call, self value, class *rt.Class, args arguments) value {
	if c.HasBlock() {
		c.CheckArity(len(args), 0, 0)
		return runAs(c, self, class, rt.Invocation{Args: arguments{self}})
	}
	c.CheckArity(len(args), 1, 3)
	text, at := textOf(c, args[0], args.At(1), args.At(2)), c.CallerPlace()
	at.Self, at.Definee = self, &rt.Scoping{Class: class, Instance: self, Outer: at.Scoping}
	switch kind := c.Kind(self); {
	case class != nil:
		at.Scoping = at.Definee
	case kind == rt.KindClass:
		at.Scoping = &rt.Scoping{Class: c.SingletonClass(self), Outer: at.Scoping}
	default:
		at.Scoping = &rt.Scoping{Class: c.DispatchClass(self), Outer: at.Scoping}
	}
	return c.CallProc(c.Compile(at, text))
}
