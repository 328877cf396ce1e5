package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	methodClass  = rt.NewClass(rt.ObjectClass, "Method", rt.ObjectClass)
	unboundClass = rt.NewClass(rt.ObjectClass, "UnboundMethod", rt.ObjectClass)

	symMethodMissing = rt.Intern("method_missing")
)

// methodObject is the payload of a Method, and without a receiver of an
// UnboundMethod.
type methodObject struct {
	method   *rt.Method
	name     *rt.Symbol
	class    *rt.Class // where the lookup started
	owner    *rt.Class // where it ended
	receiver value
}

func defineMethod(b *rt.Builder) {
	kernel, module := b.Class(rt.KernelModule), b.Class(rt.ModuleClass)
	kernel.Def("method(name) -> Method", objectMethod(publicOnly|protectedOnly|privateOnly))
	kernel.Def("public_method(name) -> Method", objectMethod(publicOnly))
	kernel.Def("singleton_method(name) -> Method", func(c *call, self value, args arguments) value {
		name := c.Symbol(args[0])
		m, ok := findAmong(c, singletonHolders(c, self), name)
		if !ok {
			c.RaiseName(rt.NameError, self, name, "undefined singleton method '%s' for '%s'", name, c.Inspect(self))
		}
		m.class, m.receiver = c.DispatchClass(self), self
		return rt.NewData(c, methodClass, m)
	})
	module.Def("instance_method(name) -> UnboundMethod", instanceMethod(publicOnly|protectedOnly|privateOnly))
	module.Def("public_instance_method(name) -> UnboundMethod", instanceMethod(publicOnly))

	bound, unbound := b.Class(methodClass), b.Class(unboundClass)
	defineMethodReflection(bound)
	defineMethodReflection(unbound)
	defineComposition(bound)
	bound.Def("call, [], ===(*arguments, &block)", methodCall).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	bound.Def("receiver()", func(c *call, self value, _ arguments) value { return rt.Read[methodObject](c, self).receiver })
	bound.Def("box()", returns(rt.Nil))
	bound.Def("to_proc() -> Proc", func(c *call, self value, _ arguments) value { return methodProc(c, self).Value() })
	bound.Def("curry(arity = nil) -> Proc", func(c *call, self value, args arguments) value { return curry(c, methodProc(c, self), args) })
	bound.Def("unbind() -> UnboundMethod", func(c *call, self value, _ arguments) value {
		m := *rt.Read[methodObject](c, self)
		m.receiver = rt.Nil
		return rt.NewData(c, unboundClass, m)
	})
	unbound.Def("bind(receiver) -> Method", func(c *call, self value, args arguments) value {
		return rt.NewData(c, methodClass, bind(c, self, args[0]))
	})
	unbound.Def("bind_call(receiver, *arguments, &block)", func(c *call, self value, args arguments) value {
		return c.Invoke(bind(c, self, args[0]).method, args[0], c.Forward(args[1:]))
	})
}

func defineMethodReflection(class rt.Definer) {
	class.Allocator(rt.NoAllocator).Static().Undef("new")
	read := func(declaration string, fn func(c *call, m *methodObject) value) {
		class.Def(declaration, func(c *call, self value, _ arguments) value { return fn(c, rt.Read[methodObject](c, self)) })
	}
	read("name() -> Symbol", func(_ *call, m *methodObject) value { return m.name.Value() })
	read("original_name() -> Symbol", func(_ *call, m *methodObject) value { return m.method.Original.Value() })
	read("owner()", func(_ *call, m *methodObject) value { return m.owner.Value() })
	read("arity() -> Integer", func(_ *call, m *methodObject) value { return rt.Int(methodArity(m.method)) })
	read("parameters() -> Array", func(c *call, m *methodObject) value { return parameterArray(c, methodParameters(m.method)) })
	read("source_location() -> Array", func(c *call, m *methodObject) value { return sourceLocation(c, methodCode(m.method)) })
	read("hash() -> Integer", func(c *call, m *methodObject) value {
		return rt.Int(int64(rt.Mix(c.IdentityHash(m.receiver), c.IdentityHash(m.method.Owner.Value()))))
	})
	class.Def("==, eql?(other)", func(c *call, self value, args arguments) value {
		if c.ClassOf(self) != c.ClassOf(args[0]) {
			return rt.False
		}
		a, b := rt.Read[methodObject](c, self), rt.Read[methodObject](c, args[0])
		return rt.Bool(c.Identical(a.receiver, b.receiver) && sameDefinition(a.method, b.method))
	})
	class.Def("super_method()", superMethod)
	class.Def("to_s, inspect() -> String", methodInspect)
}

func sameDefinition(a, b *rt.Method) bool {
	if a.Native != nil && b.Native != nil && a.Native.Name == symMethodMissing.String() {
		return a.Original == b.Original
	}
	if a.Code != nil && b.Code != nil {
		return a.Owner == b.Owner && a.Code.Func == b.Code.Func
	}
	return a.Kind == b.Kind && a.Owner == b.Owner && a.Native == b.Native && a.Ivar == b.Ivar && a.Proc == b.Proc
}

func findAmong(c *call, holders []*rt.Class, name *rt.Symbol) (methodObject, bool) {
	m, owner := c.Interp().MethodAmong(holders, name)
	return methodObject{method: m, name: name, owner: owner}, m != nil && m.Kind != rt.MethodUndefined
}

func raiseUnreachable(c *call, owner value, k *rt.Class, name *rt.Symbol, m methodObject, found bool) {
	what := "class"
	if k.IsModule() {
		what = "module"
	}
	switch {
	case found && m.method.Visibility == rt.Private:
		c.RaiseName(rt.NameError, owner, name, "method '%s' for %s '%s' is private", name, what, k)
	case found:
		c.RaiseName(rt.NameError, owner, name, "method '%s' for %s '%s' is protected", name, what, k)
	}
	c.RaiseName(rt.NameError, owner, name, "undefined method '%s' for %s '%s'", name, what, k)
}

func objectMethod(set visibilities) rt.Func {
	return func(c *call, self value, args arguments) value {
		k, name := c.DispatchClass(self), c.Symbol(args[0])
		m, found := findAmong(c, c.Interp().Ancestors(k), name)
		switch {
		case found && set.admit(m.method):
		case c.HasMethod(self, name, set != publicOnly):
			m = methodObject{method: missingMethod(k, name), name: name, owner: k}
		default:
			raiseUnreachable(c, self, k, name, m, found)
		}
		m.class, m.receiver = k, self
		return rt.NewData(c, methodClass, m)
	}
}

// missingMethod stands for a name that respond_to_missing? has owned up to.
func missingMethod(k *rt.Class, name *rt.Symbol) *rt.Method {
	_, native := rt.NewNative(rt.KernelModule, "method_missing(*arguments)", sendMissing)
	return &rt.Method{Name: name, Original: name, Owner: k, Kind: rt.MethodNative, Native: native}
}

func sendMissing(c *call, self value, args arguments) value {
	return c.SendMissing(self, c.Method().Original, rt.MissingMethod, c.Forward(args))
}

func instanceMethod(set visibilities) rt.Func {
	return func(c *call, self value, args arguments) value {
		k, name := c.Class(self), c.Symbol(args[0])
		m, found := findAmong(c, c.Interp().Ancestors(k), name)
		if !found || !set.admit(m.method) {
			raiseUnreachable(c, self, k, name, m, found)
		}
		m.class = k
		return rt.NewData(c, unboundClass, m)
	}
}

func methodCall(c *call, self value, args arguments) value {
	m := rt.Read[methodObject](c, self)
	return c.Invoke(m.method, m.receiver, c.Forward(args))
}

func methodProc(c *call, self value) *rt.Proc {
	arity := methodArity(rt.Read[methodObject](c, self).method)
	return c.NewHoldingProc(arity, true, callHeldMethod, self)
}

func callHeldMethod(c *call, held []value, args arguments) value { return methodCall(c, held[0], args) }

func bind(c *call, self, receiver value) methodObject {
	m := *rt.Read[methodObject](c, self)
	if owner := m.method.Owner; !owner.IsModule() && !c.IsA(receiver, owner) {
		if owner.IsSingleton() {
			c.Raise(rt.TypeError, "singleton method called for a different object")
		}
		c.Raise(rt.TypeError, "bind argument must be an instance of %s", owner)
	}
	m.class, m.receiver = c.DispatchClass(receiver), receiver
	return m
}

func superMethod(c *call, self value, _ arguments) value {
	m := rt.Read[methodObject](c, self)
	ancestors := c.Interp().Ancestors(m.class)
	super, ok := findAmong(c, ancestors[slices.Index(ancestors, m.method.Owner)+1:], m.method.Original)
	if !ok {
		return rt.Nil
	}
	super.class, super.receiver = m.class, m.receiver
	return rt.NewData(c, c.ClassOf(self), super)
}

func methodInspect(c *call, self value, _ arguments) value {
	m, kind := rt.Read[methodObject](c, self), c.ClassOf(self)
	class := m.class
	if kind == methodClass && c.Kind(m.receiver) != rt.KindClass {
		class = class.Real()
	}
	var where string
	switch {
	case kind == unboundClass:
		where = m.owner.String() + "#"
	case m.owner.IsSingleton() && m.owner == m.class:
		where = c.Inspect(m.receiver) + "."
	case m.owner.IsSingleton():
		where = c.Inspect(m.receiver) + "(" + c.Inspect(m.owner.Attached()) + ")."
	case m.owner == class:
		where = class.String() + "#"
	default:
		where = class.String() + "(" + m.owner.String() + ")#"
	}
	name := m.name.String()
	if m.method.Original != m.name {
		name += "(" + m.method.Original.String() + ")"
	}
	return c.NewString("#<" + kind.String() + ": " + where + name + signature(methodParameters(m.method)) + sourceSuffix(methodCode(m.method)) + ">")
}
