package object

import (
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineNil(b *rt.Builder) {
	class := b.Class(rt.NilClass)
	class.Def("nil?()", returns(rt.True))
	class.Def("to_s() -> String", frozenText(""))
	class.Def("inspect() -> String", func(c *call, _ value, _ arguments) value { return c.NewStringAs("nil", rt.USASCII) })
	class.Def("to_a() -> Array", func(c *call, _ value, _ arguments) value { return c.ArrayOf() }).Uses(rt.Iteration | rt.Conversion)
	class.Def("to_h() -> Hash", func(c *call, _ value, _ arguments) value { return c.NewHash(0).Value() }).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("to_i() -> Integer", returns(rt.Int(0)))
	class.Def("to_f() -> Float", returns(rt.Float(0)))
	zero := func(c *call, _ value, _ arguments) value { return c.Builtins().Rational(c, new(big.Rat)) }
	class.Def("to_r() -> Rational", zero)
	class.Def("rationalize(tolerance = nil) -> Rational", zero)
	class.Def("to_c() -> Complex", func(c *call, _ value, _ arguments) value { return c.Builtins().Imaginary(c, rt.Int(0)) })
	class.Def("=~(other)", returns(rt.Nil))
	defineLogic(class)
}
