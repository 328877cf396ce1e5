package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	symFreeze          = rt.Intern("freeze")
	symInitializeClone = rt.Intern("initialize_clone")
	symInitializeCopy  = rt.Intern("initialize_copy")
	symInitializeDup   = rt.Intern("initialize_dup")
)

func defineKernelCopy(b *rt.Builder) {
	kernel := b.Class(rt.KernelModule)
	kernel.Def("dup()", kernelDup)
	kernel.Def("clone(freeze: nil)", kernelClone)
	kernel.Def("initialize_copy(original)", initializeCopy)
	viaCopy := func(c *call, self value, args arguments) value {
		c.Send(self, symInitializeCopy, args[0])
		return self
	}
	kernel.Private().Def("initialize_dup(original)", viaCopy)
	kernel.Private().Def("initialize_clone(original, freeze: nil)", viaCopy)
}

func initializeCopy(c *call, self value, args arguments) value {
	if c.Identical(self, args[0]) {
		return self
	}
	if c.IsFrozen(self) {
		c.RaiseFrozen(self)
	}
	if c.ClassOf(self) != c.ClassOf(args[0]) {
		c.Raise(rt.TypeError, "initialize_copy should take same class object")
	}
	return self
}

// isOwnCopy reports whether v has no identity apart from its value.
func isOwnCopy(c *call, v value) bool { return c.Kind(v) <= rt.KindBig }

// finishCopy calls the hook of a copy, unless that would only copy it again.
func finishCopy(c *call, copied value, hook *rt.Symbol, call rt.Invocation) {
	if !c.IsBuiltin(copied, hook) || !c.IsBuiltin(copied, symInitializeCopy) || c.Kind(copied) > rt.KindRange && !copiesPlainly(c, copied, hook) {
		c.SendWith(copied, hook, call)
	}
}

// copiesPlainly reports whether the built-in hooks of v are Kernel's, which only check.
func copiesPlainly(c *call, v value, hook *rt.Symbol) bool {
	in, class := c.Interp(), c.DispatchClass(v)
	return in.FindMethod(class, hook).Owner == rt.KernelModule && in.FindMethod(class, symInitializeCopy).Owner == rt.KernelModule
}

func kernelDup(c *call, self value, _ arguments) value {
	if isOwnCopy(c, self) {
		return self
	}
	copied := c.Copy(self)
	finishCopy(c, copied, symInitializeDup, rt.Invocation{Args: arguments{self}})
	return copied
}

func kernelClone(c *call, self value, _ arguments) value {
	freeze, _ := c.Keyword("freeze")
	if c.Kind(freeze) > rt.KindTrue {
		c.Raise(rt.ArgumentError, "unexpected value for freeze: %s", c.ClassOf(freeze))
	}
	if isOwnCopy(c, self) {
		if c.Kind(freeze) == rt.KindFalse {
			c.Raise(rt.ArgumentError, "can't unfreeze %s", c.ClassOf(self))
		}
		return self
	}
	copied := copyWithSingleton(c, self)
	call := rt.Invocation{Args: arguments{self}}
	if !c.IsNil(freeze) {
		call = rt.Invocation{Args: arguments{self, keywordHash(c, symFreeze, freeze)}, Keywords: true}
	}
	finishCopy(c, copied, symInitializeClone, call)
	if c.Truthy(freeze) || c.IsNil(freeze) && c.IsFrozen(self) {
		c.Freeze(copied)
	}
	return copied
}

func copyWithSingleton(c *call, v value) value {
	copied := c.Copy(v)
	if singleton := c.DispatchClass(v); singleton.IsSingleton() && c.Kind(v) != rt.KindClass {
		c.CopyDefinitions(c.SingletonClass(copied), singleton)
	}
	return copied
}

func keywordHash(c *call, name *rt.Symbol, v value) value {
	keywords := c.NewHash(1)
	keywords.Set(c, name.Value(), v)
	return keywords.Value()
}
