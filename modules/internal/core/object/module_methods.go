package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineModuleMethods(b *rt.Builder) {
	module := b.Class(rt.ModuleClass)
	module.Def("attr_reader(*names) -> Array", attributes(rt.MethodReader))
	module.Def("attr_writer(*names) -> Array", attributes(rt.MethodWriter))
	module.Def("attr_accessor(*names) -> Array", attributes(rt.MethodReader, rt.MethodWriter))
	module.Def("attr(*names) -> Array", func(c *call, self value, args arguments) value {
		kinds := []rt.MethodKind{rt.MethodReader}
		if len(args) == 2 && (c.Kind(args[1]) == rt.KindTrue || c.Kind(args[1]) == rt.KindFalse) {
			if c.Truthy(args[1]) {
				kinds = append(kinds, rt.MethodWriter)
			}
			args = args[:1]
		}
		return attributes(kinds...)(c, self, args)
	})
	module.Def("define_method(name, body = nil, &block) -> Symbol", moduleDefineMethod)
	module.Def("alias_method(name, original) -> Symbol", func(c *call, self value, args arguments) value {
		name := c.Symbol(args[0])
		c.AliasMethod(c.Class(self), name, c.Symbol(args[1]))
		return name.Value()
	})
	module.Def("remove_method(*names)", eachName((*call).RemoveMethod))
	module.Def("undef_method(*names)", eachName((*call).UndefMethod))
	module.Def("public_class_method(*names)", classVisibility(rt.Public))
	module.Def("private_class_method(*names)", classVisibility(rt.Private))
	private := module.Private()
	private.Def("public(*names)", setVisibility(rt.Public))
	private.Def("private(*names)", setVisibility(rt.Private))
	private.Def("protected(*names)", setVisibility(rt.Protected))
	private.Def("module_function(*names)", setVisibility(rt.ModuleFunction))
	private.Def("ruby2_keywords(*names)", markKeywords)
}

func markKeywords(c *call, self value, args arguments) value {
	for _, v := range args {
		k, name := c.Class(self), c.Symbol(v)
		switch code := methodCode(c.NeedMethod(k, name)); {
		case c.Interp().OwnMethod(k, name) == nil:
			skipKeywords(c, name.String(), "can only set in method defining module")
		case code == nil:
			skipKeywords(c, name.String(), "method not defined in Ruby")
		default:
			markKeywordsOf(c, code, name.String(), "method")
		}
	}
	return rt.Nil
}

func skipKeywords(c *call, name, reason string) {
	c.Warn("Skipping set of ruby2_keywords flag for " + name + " (" + reason + ")")
}

// markKeywordsOf passes over code that has no splat, or takes keywords itself.
func markKeywordsOf(c *call, code *rt.Code, name, kind string) {
	if p := &code.Func.Params; !p.Rest || p.Post > 0 || len(p.Keywords) > 0 || p.KeywordRest {
		skipKeywords(c, name, kind+" accepts keywords or post arguments or "+kind+" does not accept argument splat")
		return
	}
	c.Decide()
	code.MarksKeywords = true
}

// eachName makes a native that does something to a class for each name it is given.
func eachName(do func(c *call, k *rt.Class, name *rt.Symbol)) rt.Func {
	return func(c *call, self value, args arguments) value {
		for _, name := range args {
			do(c, c.Class(self), c.Symbol(name))
		}
		return self
	}
}

// defaultVisibility is what a bare private or its like has set, if the caller is
// in the body of k.
func defaultVisibility(c *call, k *rt.Class) rt.Visibility {
	if frame := c.Caller(); frame != nil {
		if s := frame.Definee(); s.Class == k && s.Outer != nil {
			return s.Visibility
		}
	}
	return rt.Public
}

func attributes(kinds ...rt.MethodKind) rt.Func {
	return func(c *call, self value, args arguments) value {
		k, defined := c.Class(self), c.NewArray(len(args)*len(kinds))
		visibility := defaultVisibility(c, k)
		if visibility == rt.ModuleFunction {
			visibility = rt.Private
		}
		for _, arg := range args {
			name := c.Symbol(arg)
			if !isIdentifier(name.String()) {
				c.RaiseName(rt.NameError, self, name, "invalid attribute name '%s'", name)
			}
			for _, kind := range kinds {
				defined.Push(c, defineAccessor(c, k, name, c.NewSymbol("@"+name.String()), kind, visibility).Value())
			}
		}
		return defined.Value()
	}
}

func defineAccessor(c *call, k *rt.Class, name, variable *rt.Symbol, kind rt.MethodKind, visibility rt.Visibility) *rt.Symbol {
	if kind == rt.MethodWriter {
		name = c.NewSymbol(name.String() + "=")
	}
	c.DefineMethod(k, name, &rt.Method{Original: name, Owner: k, Kind: kind, Visibility: visibility, Ivar: variable})
	return name
}

func moduleDefineMethod(c *call, self value, args arguments) value {
	k := c.Class(self)
	return defineMethodFrom(c, k, args, defaultVisibility(c, k))
}

func defineMethodFrom(c *call, k *rt.Class, args arguments, visibility rt.Visibility) value {
	name := c.Symbol(args[0])
	var m *rt.Method
	if len(args) == 1 {
		m = rt.ProcMethod(k, name, needBlock(c, noBlockForProc))
	} else if c.Kind(args[1]) == rt.KindProc {
		m = rt.ProcMethod(k, name, c.Proc(args[1]))
	} else if source, ok := rt.As[methodObject](c, args[1]); ok {
		if owner := source.method.Owner; !owner.IsModule() && !c.Interp().Inherits(k, owner) {
			if owner.IsSingleton() {
				c.Raise(rt.TypeError, "can't bind singleton method to a different class")
			}
			c.Raise(rt.TypeError, "bind argument must be a subclass of %s", owner)
		}
		m = source.method.Rehome(k)
	} else {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Proc/Method/UnboundMethod)", c.ClassOf(args[1]))
	}
	c.DefineMethod(k, name, m.With(visibility))
	return name.Value()
}

func setVisibility(visibility rt.Visibility) rt.Func {
	return func(c *call, self value, args arguments) value {
		k := c.Class(self)
		if visibility == rt.ModuleFunction && !k.IsModule() {
			c.Raise(rt.TypeError, "module_function must be called for modules")
		}
		if frame := c.Caller(); len(args) == 0 && frame != nil {
			c.Decide()
			frame.Definee().Visibility = visibility
		}
		changeVisibility(c, k, args, visibility)
		return c.Pack(args)
	}
}

func classVisibility(visibility rt.Visibility) rt.Func {
	return func(c *call, self value, args arguments) value {
		changeVisibility(c, c.SingletonClass(self), args, visibility)
		return self
	}
}

func changeVisibility(c *call, k *rt.Class, names arguments, visibility rt.Visibility) {
	if len(names) == 1 && c.Kind(names[0]) == rt.KindArray {
		names = slices.Clone(c.Array(names[0]).Values())
	}
	for _, v := range names {
		name := c.Symbol(v)
		if visibility != rt.ModuleFunction {
			c.SetVisibility(k, name, visibility)
			continue
		}
		m := c.Interp().OwnMethod(k, name)
		if m == nil || m.Kind == rt.MethodUndefined {
			m = c.NeedMethod(k, name)
		}
		c.SetVisibility(k, name, rt.Private)
		singleton := c.SingletonClass(k.Value())
		c.DefineMethod(singleton, name, m.With(rt.Public).Rehome(singleton))
	}
}
