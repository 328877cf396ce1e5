package object

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineModuleConstants(b *rt.Builder) {
	module := b.Class(rt.ModuleClass)
	module.Def("constants(inherit = true) -> Array", func(c *call, self value, args arguments) value {
		return symbolArray(c, constantNames(c, constantHolders(c, c.Class(self), optionalFlag(c, args, 0))))
	})
	module.Def("const_get(name, inherit = true)", constGet)
	module.Def("const_defined?(name, inherit = true)", constDefined)
	module.Def("const_source_location(name, inherit = true) -> Array", constSourceLocation)
	module.Def("const_set(name, value)", func(c *call, self value, args arguments) value {
		c.SetConst(c.Class(self), constantName(c, self, c.Symbol(args[0]).String()), args[1])
		return args[1]
	})
	module.Def("const_missing(name)", func(c *call, self value, args arguments) value {
		return c.RaiseUninitialized(c.Class(self), c.Symbol(args[0]))
	})
	module.Private().Def("remove_const(name)", removeConst)
	module.Def("private_constant(*names)", markConstants(func(k *rt.Constant) { k.Private = true }))
	module.Def("public_constant(*names)", markConstants(func(k *rt.Constant) { k.Private = false }))
	module.Def("deprecate_constant(*names)", markConstants(func(k *rt.Constant) { k.Deprecated = true }))
	module.Static().Def("constants(inherit = true) -> Array", func(c *call, self value, args arguments) value {
		holders := constantHolders(c, c.Class(self), optionalFlag(c, args, 0))
		if len(args) == 0 && c.Class(self) == rt.ModuleClass {
			holders = append(nesting(c), c.Interp().Ancestors(rt.ObjectClass)...)
		}
		return symbolArray(c, constantNames(c, holders))
	})
	defineClassVariables(module)
}

func markConstants(mark func(*rt.Constant)) rt.Func {
	return eachName(func(c *call, k *rt.Class, name *rt.Symbol) {
		constant := *ownConstant(c, k, name)
		mark(&constant)
		c.MarkConst(k, constant)
	})
}

func isConstantName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return (unicode.IsUpper(first) || unicode.IsTitle(first)) && isIdentifier(name)
}

func isConstantPath(path string) bool {
	for name := range strings.SplitSeq(strings.TrimPrefix(path, "::"), "::") {
		if !isConstantName(name) {
			return false
		}
	}
	return true
}

func constantName(c *call, owner value, name string) *rt.Symbol {
	symbol := c.NewSymbol(name)
	if !isConstantName(name) {
		c.RaiseName(rt.NameError, owner, symbol, "wrong constant name %s", name)
	}
	return symbol
}

// constantHolders lists the classes whose constants count as those of k.
func constantHolders(c *call, k *rt.Class, inherit bool) []*rt.Class {
	if !inherit {
		return []*rt.Class{k}
	}
	ancestors := c.Interp().Ancestors(k)
	if i := slices.Index(ancestors, rt.ObjectClass); i >= 0 && k != rt.ObjectClass {
		return ancestors[:i]
	}
	return ancestors
}

func constantNames(c *call, holders []*rt.Class) (names []*rt.Symbol) {
	seen := map[*rt.Symbol]bool{}
	for _, k := range holders {
		for _, constant := range c.Interp().OwnConstants(k) {
			c.Step(1)
			if !seen[constant.Name] && !constant.Private {
				names = append(names, constant.Name)
			}
			seen[constant.Name] = true
		}
	}
	return names
}

// followPath looks up each name of A::B::C with step, which is given the
// constant and its owner if there is one, and reports whether to go on.
func followPath(c *call, self value, args arguments, step func(k *rt.Class, name *rt.Symbol, found *rt.Constant, owner *rt.Class) (value, bool)) value {
	var path string
	if c.Kind(args[0]) == rt.KindSymbol {
		path = constantName(c, self, c.Symbol(args[0]).String()).String()
	} else if path = c.Str(args[0]); !isConstantPath(path) {
		constantName(c, self, path)
	}
	v, inherit, first := self, optionalFlag(c, args, 1), true
	if strings.HasPrefix(path, "::") {
		v, path = rt.ObjectClass.Value(), path[len("::"):]
	}
	for part := range strings.SplitSeq(path, "::") {
		if c.Kind(v) != rt.KindClass {
			c.Raise(rt.TypeError, "%s does not refer to class/module", path)
		}
		k, name := c.Class(v), c.NewSymbol(part)
		found, owner := c.Interp().OwnConstant(k, name), k
		if inherit && found == nil {
			found, owner = c.Interp().FindConstant(k, name, first)
		}
		var more bool
		if v, more = step(k, name, found, owner); !more {
			break
		}
		first = false
	}
	return v
}

func constGet(c *call, self value, args arguments) value {
	return followPath(c, self, args, func(k *rt.Class, name *rt.Symbol, found *rt.Constant, owner *rt.Class) (value, bool) {
		if found == nil {
			return c.ConstMissing(k, name), true
		}
		c.WarnIfDeprecated(owner, found)
		return c.ConstantValue(owner, found), true
	})
}

// findPath is the constant that a path leads to, or nil.
func findPath(c *call, self value, args arguments) (last *rt.Constant) {
	remaining := 0
	if c.Kind(args[0]) == rt.KindString {
		remaining = strings.Count(strings.TrimPrefix(c.Str(args[0]), "::"), "::")
	}
	followPath(c, self, args, func(_ *rt.Class, _ *rt.Symbol, found *rt.Constant, owner *rt.Class) (value, bool) {
		last = found
		if found == nil || remaining == 0 { // asking does not set off an autoload
			return rt.Nil, false
		}
		remaining--
		return c.ConstantValue(owner, found), true
	})
	return last
}

func constDefined(c *call, self value, args arguments) value {
	return rt.Bool(findPath(c, self, args) != nil)
}

func constSourceLocation(c *call, self value, args arguments) value {
	switch constant := findPath(c, self, args); {
	case constant == nil:
		return rt.Nil
	case constant.File == "":
		return c.ArrayOf()
	default:
		return c.ArrayOf(c.NewString(constant.File), rt.Int(constant.Line))
	}
}

func ownConstant(c *call, k *rt.Class, name *rt.Symbol) *rt.Constant {
	constant := c.Interp().OwnConstant(k, name)
	if constant == nil {
		c.RaiseName(rt.NameError, k.Value(), name, "constant %s::%s not defined", k, name)
	}
	return constant
}

func removeConst(c *call, self value, args arguments) value {
	k, name := c.Class(self), c.Symbol(args[0])
	if !isConstantName(name.String()) {
		c.RaiseName(rt.NameError, self, name, "'%s' is not allowed as a constant variable name", name)
	}
	constant := ownConstant(c, k, name)
	c.WarnIfDeprecated(k, constant)
	v := c.ConstantValue(k, constant)
	c.RemoveConst(k, name)
	return v
}

func defineClassVariables(module rt.Definer) {
	nameOf := func(c *call, self, v value) *rt.Symbol { return variableName(c, self, v, "@@", "a class") }
	module.Def("class_variable_get(name)", func(c *call, self value, args arguments) value {
		k, name := c.Class(self), nameOf(c, self, args[0])
		v, ok := c.ClassVar(k, name)
		if !ok {
			c.RaiseName(rt.NameError, self, name, "uninitialized class variable %s in %s", name, k)
		}
		return v
	})
	module.Def("class_variable_set(name, value)", func(c *call, self value, args arguments) value {
		c.SetClassVar(c.Class(self), nameOf(c, self, args[0]), args[1])
		return args[1]
	})
	module.Def("class_variable_defined?(name)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.Interp().HasClassVar(c.Class(self), nameOf(c, self, args[0])))
	})
	module.Def("class_variables(inherit = true) -> Array", func(c *call, self value, args arguments) value {
		holders := []*rt.Class{c.Class(self)}
		if optionalFlag(c, args, 0) {
			holders = c.Interp().ClassVarScopes(holders[0])
		}
		var names []*rt.Symbol
		for _, k := range holders {
			names = append(names, c.Interp().OwnClassVars(k)...)
		}
		return symbolArray(c, names)
	})
	module.Def("remove_class_variable(name)", func(c *call, self value, args arguments) value {
		k, name := c.Class(self), nameOf(c, self, args[0])
		if !c.Interp().HasClassVar(k, name) {
			c.RaiseName(rt.NameError, self, name, "class variable %s not defined for %s", name, k)
		}
		if !slices.Contains(c.Interp().OwnClassVars(k), name) {
			c.RaiseName(rt.NameError, self, name, "cannot remove %s for %s", name, k)
		}
		return c.RemoveClassVar(k, name)
	})
}
