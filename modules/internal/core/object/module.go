package object

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symAppendFeatures  = rt.Intern("append_features")
	symIncluded        = rt.Intern("included")
	symPrependFeatures = rt.Intern("prepend_features")
	symPrepended       = rt.Intern("prepended")
)

func defineModule(b *rt.Builder) {
	module := b.Class(rt.ModuleClass)
	module.Def("initialize(&block)", func(c *call, self value, _ arguments) value {
		runBody(c, c.Class(self))
		return rt.Nil
	}).Once()
	module.Def("name() -> String", func(c *call, self value, _ arguments) value {
		if name := c.Class(self).Name(); name != "" {
			return c.Freeze(nameText(c, name))
		}
		return rt.Nil
	})
	module.Def("to_s, inspect() -> String", func(c *call, self value, _ arguments) value {
		if k := c.Class(self); k == rt.MainSingleton {
			return c.NewString("#<Class:" + c.DefaultToS(c.Interp().Main()) + ">")
		}
		return nameText(c, c.Class(self).String())
	})
	module.Def("set_temporary_name(name)", setTemporaryName)
	module.Def("singleton_class?()", func(c *call, self value, _ arguments) value { return rt.Bool(c.Class(self).IsSingleton()) })
	module.Def("freeze()", func(c *call, self value, _ arguments) value { return c.Freeze(self) })
	module.Def("==(other)", identical)
	module.Def("===(value)", func(c *call, self value, args arguments) value { return rt.Bool(c.IsA(args[0], c.Class(self))) })
	module.Def("<=>(other)", moduleCompare)
	module.Def("<(other)", moduleRelation(-1, -1))
	module.Def("<=(other)", moduleRelation(-1, 0))
	module.Def(">(other)", moduleRelation(1, 1))
	module.Def(">=(other)", moduleRelation(0, 1))
	module.Def("class_eval, module_eval(*code, &block)", func(c *call, self value, args arguments) value {
		return evalAs(c, self, c.Class(self), args)
	}).Once()
	module.Def("class_exec, module_exec(*arguments, &block)", func(c *call, self value, args arguments) value {
		return runAs(c, self, c.Class(self), c.Forward(args))
	}).Once()
	module.Static().Def("nesting() -> Array", func(c *call, _ value, _ arguments) value { return classArray(c, nesting(c)) })
	defineMixins(module)
}

func defineMixins(module rt.Definer) {
	module.Def("ancestors() -> Array", func(c *call, self value, _ arguments) value {
		return classArray(c, c.Interp().Ancestors(c.Class(self)))
	})
	module.Def("included_modules() -> Array", func(c *call, self value, _ arguments) value {
		k := c.Class(self)
		return classArray(c, slices.DeleteFunc(slices.Clone(c.Interp().Ancestors(k)), func(a *rt.Class) bool { return a == k || !a.IsModule() }))
	})
	module.Def("include?(module)", func(c *call, self value, args arguments) value {
		k, other := c.Class(self), needModule(c, args[0])
		return rt.Bool(k != other && c.Interp().Inherits(k, other))
	}).Uses(rt.Ordering)
	module.Def("include(module, *modules)", mixWith(symAppendFeatures, symIncluded))
	module.Def("prepend(module, *modules)", mixWith(symPrependFeatures, symPrepended)).Does(rt.Mutates)
	private := module.Private()
	private.Def("append_features(target)", func(c *call, self value, args arguments) value {
		c.Include(mixTarget(c, args[0]), needModule(c, self))
		return self
	})
	private.Def("prepend_features(target)", func(c *call, self value, args arguments) value {
		c.Prepend(mixTarget(c, args[0]), needModule(c, self))
		return self
	})
	private.Def("extend_object(object)", func(c *call, self value, args arguments) value {
		if c.Kind(args[0]) > rt.KindBig && c.IsFrozen(args[0]) {
			c.RaiseFrozen(args[0])
		}
		c.Include(c.SingletonClass(args[0]), needModule(c, self))
		return args[0]
	})
	private.Def("included, extended, prepended(target)", returns(rt.Nil))
	private.Def("method_added, method_removed, method_undefined, const_added(name)", returns(rt.Nil))
}

// runBody runs the block of Class.new and its like, if there is one.
func runBody(c *call, k *rt.Class) {
	if c.HasBlock() {
		runAs(c, k.Value(), k, rt.Invocation{Args: arguments{k.Value()}})
	}
}

func nesting(c *call) (classes []*rt.Class) {
	if frame := c.Caller(); frame != nil {
		for s := frame.Code.Scoping; s.Outer != nil; s = s.Outer {
			classes = append(classes, s.Class)
		}
	}
	return classes
}

func needModule(c *call, v value) *rt.Class {
	if c.Kind(v) != rt.KindClass || !c.Class(v).IsModule() {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Module)", c.TypeName(v))
	}
	return c.Class(v)
}

func mixTarget(c *call, v value) *rt.Class {
	if c.Kind(v) != rt.KindClass {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Class)", c.TypeName(v))
	}
	return c.Class(v)
}

// mixWith makes include, prepend or extend, which leave the work to two hooks.
func mixWith(action, notice *rt.Symbol) rt.Func {
	return func(c *call, self value, args arguments) value {
		for _, module := range args {
			needModule(c, module)
		}
		for _, module := range slices.Backward(args) {
			c.Send(module, action, self)
			c.Send(module, notice, self)
		}
		return self
	}
}

func moduleCompare(c *call, self value, args arguments) value {
	if c.Kind(args[0]) != rt.KindClass {
		return rt.Nil
	}
	switch a, b := c.Class(self), c.Class(args[0]); {
	case a == b:
		return rt.Int(0)
	case c.Interp().Inherits(a, b):
		return rt.Int(-1)
	case c.Interp().Inherits(b, a):
		return rt.Int(1)
	}
	return rt.Nil
}

// moduleRelation makes an operator that is true when <=> gives low to high.
func moduleRelation(low, high int) rt.Func {
	return func(c *call, self value, args arguments) value {
		if c.Kind(args[0]) != rt.KindClass {
			c.Raise(rt.TypeError, "compared with non class/module")
		}
		order := moduleCompare(c, self, args)
		if c.IsNil(order) {
			return order
		}
		return rt.Bool(low <= c.Int(order) && c.Int(order) <= high)
	}
}

func setTemporaryName(c *call, self value, args arguments) value {
	k, name := c.Class(self), ""
	if isConstantPath(k.Name()) {
		c.Raise(rt.RuntimeError, "can't change permanent name")
	}
	if !c.IsNil(args[0]) {
		if name = c.Str(args[0]); name == "" {
			c.Raise(rt.ArgumentError, "empty class/module name")
		}
		if isConstantPath(name) {
			c.Raise(rt.ArgumentError, "the temporary name must not be a constant path to avoid confusion")
		}
	}
	c.Decide()
	c.Charge(len(name))
	k.SetName(name)
	return self
}

// nameText is a module's name, in US-ASCII if that can hold it.
func nameText(c *call, name string) value {
	text := c.String(c.NewString(name))
	if text.IsASCII() && !strings.HasPrefix(name, "#") {
		text.SetEncoding(rt.USASCII)
	}
	return text.Value()
}
