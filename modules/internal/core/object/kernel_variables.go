package object

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineKernelVariables(b *rt.Builder) {
	kernel := b.Class(rt.KernelModule)
	kernel.Def("instance_variables() -> Array", func(c *call, self value, _ arguments) value {
		return symbolArray(c, instanceVariables(c, self))
	})
	kernel.Def("instance_variable_get(name)", func(c *call, self value, args arguments) value {
		v, _ := c.Ivar(self, ivarName(c, self, args[0]))
		return v
	})
	kernel.Def("instance_variable_set(name, value)", func(c *call, self value, args arguments) value {
		name := ivarName(c, self, args[0])
		c.Decide()
		c.SetIvar(self, name, args[1])
		return args[1]
	})
	kernel.Def("instance_variable_defined?(name)", func(c *call, self value, args arguments) value {
		_, ok := c.Ivar(self, ivarName(c, self, args[0]))
		return rt.Bool(ok)
	})
	kernel.Def("remove_instance_variable(name)", func(c *call, self value, args arguments) value {
		name := ivarName(c, self, args[0])
		c.Decide()
		v, ok := c.RemoveIvar(self, name)
		if !ok {
			c.RaiseName(rt.NameError, self, name, "instance variable %s not defined", name)
		}
		return v
	})
	b.Kernel().Def("global_variables() -> Array", func(c *call, _ value, _ arguments) value {
		names := withPrefix(c.Interp().GlobalNames(), "$")
		for _, name := range [...]string{"$~", "$&", "$`", "$'", "$+"} { // which the compiler keeps
			names = append(names, rt.Intern(name))
		}
		return symbolArray(c, names)
	})
	b.Kernel().Def("local_variables() -> Array", localVariables)
}

func withPrefix(names []*rt.Symbol, prefix string) []*rt.Symbol {
	return slices.DeleteFunc(slices.Clone(names), func(name *rt.Symbol) bool { return !strings.HasPrefix(name.String(), prefix) })
}

// instanceVariables leaves out the ones that libraries hide.
func instanceVariables(c *call, v value) []*rt.Symbol { return withPrefix(c.IvarNames(v), "@") }

func isIdentifier(name string) bool {
	for i, r := range name {
		if r < utf8.RuneSelf && r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != ""
}

// variableName converts the name of a variable that must start with sigil.
func variableName(c *call, owner, v value, sigil, what string) *rt.Symbol {
	name := c.Symbol(v)
	if rest, ok := strings.CutPrefix(name.String(), sigil); !ok || !isIdentifier(rest) {
		c.RaiseName(rt.NameError, owner, name, "'%s' is not allowed as %s variable name", name, what)
	}
	return name
}

func ivarName(c *call, owner, v value) *rt.Symbol {
	return variableName(c, owner, v, "@", "an instance")
}

func localVariables(c *call, _ value, _ arguments) value {
	var names []*rt.Symbol
	seen := map[string]bool{}
	if frame := c.Caller(); frame != nil {
		for code := frame.Code; code != nil; code = code.Outer() {
			for _, local := range code.Func.Locals {
				if isIdentifier(local) && !seen[local] {
					seen[local] = true
					names = append(names, c.NewSymbol(local))
				}
			}
		}
	}
	return symbolArray(c, names)
}
