package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineBooleans(b *rt.Builder) {
	yes, no := b.Class(rt.TrueClass), b.Class(rt.FalseClass)
	yes.Def("to_s, inspect() -> String", frozenText("true"))
	no.Def("to_s, inspect() -> String", frozenText("false"))
	yes.Def("!()", returns(rt.False))
	no.Def("!()", returns(rt.True))
	defineLogic(yes)
	defineLogic(no)
}

// defineLogic declares the operators that true, false and nil share.
func defineLogic(class rt.Definer) {
	class.Def("&(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Truthy(self) && c.Truthy(args[0])) })
	class.Def("|(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Truthy(self) || c.Truthy(args[0])) })
	class.Def("^(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Truthy(self) != c.Truthy(args[0])) })
	class.Def("===(other)", identical)
}
