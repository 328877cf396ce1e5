package object

import (
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineBasicObject(b *rt.Builder) {
	basic := b.Class(rt.BasicObjectClass)
	basic.Const("BasicObject", rt.BasicObjectClass.Value())
	basic.Def("initialize()", returns(rt.Nil)).Is(rt.IntrinsicInitialize)
	basic.Def("==, equal?(other)", identical).Is(rt.IntrinsicIdentical).Quickly(quickIdentical)
	basic.Def("!()", func(c *call, self value, _ arguments) value { return rt.Bool(!c.Truthy(self)) })
	basic.Def("!=(other)", func(c *call, self value, args arguments) value {
		return rt.Bool(!c.Truthy(c.Send(self, symEqual, args[0])))
	}).Quickly(quickUnequal)
	basic.Def("__id__() -> Integer", objectID)
	basic.Def("__send__(*arguments, &block)", send).Is(rt.IntrinsicSend)
	basic.Def("instance_eval(*code, &block)", func(c *call, self value, args arguments) value {
		return evalAs(c, self, nil, args)
	}).Once()
	basic.Def("instance_exec(*arguments, &block)", func(c *call, self value, args arguments) value {
		return runAs(c, self, nil, c.Forward(args))
	}).Once()
	basic.Private().Def("method_missing(*arguments)", methodMissing).Is(rt.IntrinsicMissing)
	basic.Private().Def("singleton_method_added, singleton_method_removed, singleton_method_undefined(name)", returns(rt.Nil))
}

func identical(c *call, self value, args arguments) value { return rt.Bool(c.Identical(self, args[0])) }

func objectID(c *call, self value, _ arguments) value {
	switch c.Kind(self) {
	case rt.KindNil:
		return rt.Int(4)
	case rt.KindTrue:
		return rt.Int(20)
	case rt.KindFalse:
		return rt.Int(0)
	case rt.KindInt:
		n := new(big.Int).Lsh(c.Big(self), 1)
		return c.NewInteger(n.Add(n, big.NewInt(1)))
	}
	// A multiple of eight, so that it is not the id of an integer.
	return rt.Int(int64(c.IdentityHash(self) >> 2 &^ 7))
}

func send(c *call, self value, args arguments) value { return dispatch(c, self, args, false) }

func dispatch(c *call, self value, args arguments, public bool) value {
	if len(args) == 0 {
		c.Raise(rt.ArgumentError, "no method name given")
	}
	call := c.Forward(args[1:])
	call.Public = public
	return c.SendWith(self, c.Symbol(args[0]), call)
}

func methodMissing(c *call, self value, args arguments) value {
	if len(args) == 0 || c.Kind(args[0]) != rt.KindSymbol {
		c.Raise(rt.ArgumentError, "no method name given")
	}
	return c.RaiseNoMethod(self, c.Symbol(args[0]), args[1:], c.Interp().LastMissing)
}

// runAs runs the call's block with another self. A def in it goes to class, or
// if that is nil to the singleton class of self.
func runAs(c *call, self value, class *rt.Class, call rt.Invocation) value {
	block := c.Block()
	if block == nil {
		return c.Raise(rt.LocalJumpError, "no block given")
	}
	if block.Code != nil {
		block = c.Rebind(block, self, &rt.Scoping{Class: class, Instance: self, Outer: block.Code.Scoping})
	}
	call.Block = nil
	return c.CallProcWith(block, call)
}
