package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// visibilities is a set of them.
type visibilities uint8

const (
	publicOnly    visibilities = 1 << rt.Public
	privateOnly   visibilities = 1 << rt.Private
	protectedOnly visibilities = 1 << rt.Protected
	notPrivate                 = publicOnly | protectedOnly
)

func (set visibilities) admit(m *rt.Method) bool {
	return m != nil && m.Kind != rt.MethodUndefined && set&(1<<m.Visibility) != 0
}

func defineMethodLists(b *rt.Builder) {
	kernel, module := b.Class(rt.KernelModule), b.Class(rt.ModuleClass)
	for _, family := range [...]struct {
		prefix string
		set    visibilities
	}{{"", notPrivate}, {"public_", publicOnly}, {"private_", privateOnly}, {"protected_", protectedOnly}} {
		module.Def(family.prefix+"instance_methods(inherit = true) -> Array", func(c *call, self value, args arguments) value {
			holders := []*rt.Class{c.Class(self)}
			if optionalFlag(c, args, 0) {
				holders = c.Interp().Ancestors(holders[0])
			}
			return methodNames(c, holders, family.set)
		})
		module.Def(family.prefix+"method_defined?(name, inherit = true)", func(c *call, self value, args arguments) value {
			k, name := c.Class(self), c.Symbol(args[0])
			if optionalFlag(c, args, 1) {
				return rt.Bool(family.set.admit(c.Interp().FindMethod(k, name)))
			}
			return rt.Bool(family.set.admit(c.Interp().OwnMethod(k, name)))
		})
		kernel.Def(family.prefix+"methods(all = true) -> Array", func(c *call, self value, args arguments) value {
			holders := c.Interp().Ancestors(c.DispatchClass(self))
			if !optionalFlag(c, args, 0) {
				if family.set == notPrivate {
					return singletonMethods(c, self, args)
				}
				holders = holders[:slices.Index(holders, c.ClassOf(self))+1]
			}
			return methodNames(c, holders, family.set)
		})
	}
	kernel.Def("singleton_methods(all = true) -> Array", singletonMethods)
	module.Def("undefined_instance_methods() -> Array", func(c *call, self value, _ arguments) value {
		undefined := slices.DeleteFunc(c.Interp().OwnMethods(c.Class(self)), func(m *rt.Method) bool { return m.Kind != rt.MethodUndefined })
		return arrayOf(c, undefined, func(m *rt.Method) value { return m.Name.Value() })
	})
}

func methodNames(c *call, holders []*rt.Class, set visibilities) value {
	names, seen := c.NewArray(0), map[*rt.Symbol]bool{}
	for _, k := range holders {
		for _, m := range c.Interp().OwnMethods(k) {
			c.Step(1)
			if !seen[m.Name] && set.admit(m) {
				names.Push(c, m.Name.Value())
			}
			seen[m.Name] = true
		}
	}
	return names.Value()
}

// singletonHolders lists where v's methods are looked up before its class.
func singletonHolders(c *call, v value) []*rt.Class {
	all := c.Interp().Ancestors(c.DispatchClass(v))
	return all[:len(all)-len(c.Interp().Ancestors(c.ClassOf(v)))]
}

func singletonMethods(c *call, self value, args arguments) value {
	holders := singletonHolders(c, self)
	if len(holders) > 0 && !optionalFlag(c, args, 0) {
		holders = []*rt.Class{c.DispatchClass(self)}
	}
	return methodNames(c, holders, notPrivate)
}
