package object

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax"
)

func defineLoading(b *rt.Builder) {
	kernel, module := b.Kernel(), b.Class(rt.ModuleClass)
	kernel.Def("load(path, wrap = false) -> Boolean", func(c *call, _ value, args arguments) value {
		if c.Truthy(args.At(1)) {
			c.RaiseExcluded("load into a module", "put the file's code inside a module")
		}
		c.Interp().Loader.Load(c, pathText(c, args[0]))
		return rt.True
	})
	module.Def("autoload(name, feature) -> nil", autoload)
	module.Def("autoload?(name, inherit = true) -> String", promisedFeature)
	inCaller := func(fn rt.Func) rt.Func {
		return func(c *call, _ value, args arguments) value {
			if frame := c.Caller(); frame != nil {
				return fn(c, frame.Code.Scoping.Class.Value(), args)
			}
			return fn(c, rt.ObjectClass.Value(), args)
		}
	}
	kernel.Def("autoload(name, feature) -> nil", inCaller(autoload))
	kernel.Def("autoload?(name, inherit = true) -> String", inCaller(promisedFeature))
}

func autoload(c *call, self value, args arguments) value {
	name, feature := autoloadName(c, args[0]), strings.Clone(pathText(c, args[1]))
	if text := name.String(); !syntax.IsConstName(text) || !syntax.IsLocalName("_"+text) {
		c.RaiseName(rt.NameError, self, name, "autoload must be constant name: %s", name)
	}
	if feature == "" {
		c.Raise(rt.ArgumentError, "empty file name")
	}
	c.Autoload(c.Class(self), name, feature)
	return rt.Nil
}

func autoloadName(c *call, v value) *rt.Symbol {
	if c.Kind(v) == rt.KindSymbol {
		return c.Symbol(v)
	}
	return c.NewSymbol(c.Str(v))
}

func promisedFeature(c *call, self value, args arguments) value {
	class, name := c.Class(self), autoloadName(c, args[0])
	constant := c.Interp().OwnConstant(class, name)
	if len(args) < 2 || c.Truthy(args[1]) {
		constant, _ = c.Interp().FindConstant(class, name, false)
	}
	if constant == nil || constant.Feature == "" {
		return rt.Nil
	}
	return c.NewString(constant.Feature)
}
