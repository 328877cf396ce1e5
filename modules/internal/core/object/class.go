package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineClass(b *rt.Builder) {
	class := b.Class(rt.ClassClass)
	class.Def("new(*arguments, &block)", construct).Is(rt.IntrinsicNew).Quickly(quickNewArray)
	class.Def("allocate()", func(c *call, self value, _ arguments) value { return c.Allocate(c.Class(self)) })
	class.Def("superclass() -> Class", func(c *call, self value, _ arguments) value {
		if super := c.Class(self).Superclass(); super != nil {
			return super.Value()
		}
		return rt.Nil
	})
	class.Def("subclasses() -> Array", func(c *call, self value, _ arguments) value {
		return classArray(c, c.Interp().Subclasses(c.Class(self)))
	})
	class.Def("attached_object()", func(c *call, self value, _ arguments) value {
		k := c.Class(self)
		if !k.IsSingleton() {
			c.Raise(rt.TypeError, "'%s' is not a singleton class", k)
		}
		if k == rt.MainSingleton {
			return c.Interp().Main()
		}
		return k.Attached()
	})
	class.Def("initialize(superclass = Object)", func(c *call, _ value, _ arguments) value {
		return c.Raise(rt.TypeError, "already initialized class")
	})
	class.Private().Def("inherited(subclass)", returns(rt.Nil))
	class.Undef("module_function", "append_features", "prepend_features", "extend_object")
	class.Static().Def("new(superclass = Object, &block) -> Class", func(c *call, _ value, args arguments) value {
		super := rt.ObjectClass
		if len(args) > 0 {
			if c.Kind(args[0]) != rt.KindClass {
				c.Raise(rt.TypeError, "superclass must be an instance of Class (given %s)", c.Describe(args[0]))
			}
			super = c.Class(args[0])
		}
		k := c.NewAnonymousClass(super)
		c.Inherited(k)
		runBody(c, k)
		return k.Value()
	}).Once()
}

func construct(c *call, self value, args arguments) value {
	object := c.Allocate(c.Class(self))
	c.SendWith(object, symInitialize, c.Forward(args))
	return object
}
