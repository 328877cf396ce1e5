package object

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symExtendObject       = rt.Intern("extend_object")
	symExtended           = rt.Intern("extended")
	symMatch              = rt.Intern("=~")
	symVariablesToInspect = rt.Intern("instance_variables_to_inspect")
)

func defineKernelObject(b *rt.Builder) {
	kernel := b.Class(rt.KernelModule)
	kernel.Def("class() -> Class", func(c *call, self value, _ arguments) value { return c.ClassOf(self).Value() }).Quickly(quickClass)
	kernel.Def("singleton_class() -> Class", func(c *call, self value, _ arguments) value { return c.SingletonClass(self).Value() })
	kernel.Def("is_a?, kind_of?(class)", func(c *call, self value, args arguments) value { return rt.Bool(c.IsA(self, c.Class(args[0]))) }).
		Quickly(quickIsA)
	kernel.Def("instance_of?(class)", func(c *call, self value, args arguments) value { return rt.Bool(c.ClassOf(self) == c.Class(args[0])) })
	kernel.Def("nil?()", returns(rt.False))
	kernel.Def("itself()", itself)
	kernel.Def("object_id() -> Integer", objectID)
	kernel.Def("hash() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(int64(c.IdentityHash(self))) }).
		Is(rt.IntrinsicHash)
	kernel.Def("eql?(other)", identical).Quickly(quickIdentical)
	kernel.Def("===(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Equal(self, args[0])) })
	kernel.Def("!~(other)", func(c *call, self value, args arguments) value {
		return rt.Bool(!c.Truthy(c.Send(self, symMatch, args[0])))
	})
	kernel.Def("<=>(other)", func(c *call, self value, args arguments) value {
		if c.Equal(self, args[0]) {
			return rt.Int(0)
		}
		return rt.Nil
	})
	kernel.Def("freeze()", func(c *call, self value, _ arguments) value { return c.Freeze(self) })
	kernel.Def("frozen?()", func(c *call, self value, _ arguments) value { return rt.Bool(c.IsFrozen(self)) })
	kernel.Def("to_s() -> String", func(c *call, self value, _ arguments) value { return c.NewString(c.DefaultToS(self)) })
	kernel.Def("inspect() -> String", kernelInspect)
	kernel.Private().Def("instance_variables_to_inspect()", returns(rt.Nil))
	kernel.Def("tap(&block)", func(c *call, self value, _ arguments) value {
		c.Yield(self)
		return self
	}).Once()
	kernel.Def("then, yield_self(&block)", func(c *call, self value, _ arguments) value { return c.Iterate(self) }).
		Once().Enumerates(returns(rt.Int(1)))
	kernel.Def("send(*arguments, &block)", send).Is(rt.IntrinsicSend)
	kernel.Def("public_send(*arguments, &block)", func(c *call, self value, args arguments) value { return dispatch(c, self, args, true) })
	kernel.Def("respond_to?(name, include_all = false)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.HasMethod(self, c.Symbol(args[0]), c.Truthy(args.At(1))) || hasRefinedMethod(c, self, c.Symbol(args[0])))
	}).Uses(rt.Responding).Is(rt.IntrinsicRespondTo)
	kernel.Private().Def("respond_to_missing?(name, include_all)", returns(rt.False)).Is(rt.IntrinsicRespondTo)
	kernel.Def("extend(module, *modules)", mixWith(symExtendObject, symExtended))
	kernel.Def("define_singleton_method(name, body = nil, &block) -> Symbol", func(c *call, self value, args arguments) value {
		return defineMethodFrom(c, c.SingletonClass(self), args, rt.Public)
	})

	main := b.Class(rt.MainSingleton)
	main.Def("to_s, inspect() -> String", func(c *call, _ value, _ arguments) value { return c.NewString("main") })
	onObject := func(fn rt.Func) rt.Func {
		return func(c *call, _ value, args arguments) value { return fn(c, rt.ObjectClass.Value(), args) }
	}
	main.Private().Def("include(module, *modules)", onObject(mixWith(symAppendFeatures, symIncluded)))
	main.Private().Def("public(*names)", onObject(setVisibility(rt.Public)))
	main.Private().Def("private(*names)", onObject(setVisibility(rt.Private)))
	main.Private().Def("ruby2_keywords(*names)", onObject(markKeywords))
	main.Private().Def("define_method(name, body = nil, &block) -> Symbol", onObject(moduleDefineMethod))
}

// inspectedVariables lists the instance variables that inspect and pp show.
func inspectedVariables(c *call, v value) []*rt.Symbol {
	names := instanceVariables(c, v)
	if len(names) == 0 {
		return nil
	}
	chosen, _ := c.TrySend(v, symVariablesToInspect)
	if c.IsNil(chosen) {
		return names
	}
	if c.Kind(chosen) != rt.KindArray {
		c.Raise(rt.TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, but it returned %s", c.ClassOf(chosen))
	}
	return slices.DeleteFunc(names, func(name *rt.Symbol) bool {
		return !slices.ContainsFunc(c.Array(chosen).Values(), func(x value) bool { return c.Identical(x, name.Value()) })
	})
}

func kernelInspect(c *call, self value, _ arguments) value {
	out := c.NewBuffer(64)
	out.Append(c, strings.TrimSuffix(c.DefaultToS(self), ">"))
	names := inspectedVariables(c, self)
	if !c.Guard(symInspect, self, rt.Nil, func() {
		separator := " "
		for _, name := range names {
			v, _ := c.Ivar(self, name)
			out.Append(c, separator+name.String()+"=")
			out.Append(c, c.Inspect(v))
			separator = ", "
		}
	}) {
		out.Append(c, " ...")
	}
	out.AppendByte(c, '>')
	return out.Value()
}
