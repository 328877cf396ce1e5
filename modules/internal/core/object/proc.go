package object

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const noBlockForProc = "tried to create Proc object without a block"

func defineProc(b *rt.Builder) {
	proc := b.Class(rt.ProcClass)
	proc.Static().Def("new(*arguments, &block)", procNew)
	proc.Def("call, [], ===, yield(*arguments, &block)", func(c *call, self value, args arguments) value {
		return c.CallProcWith(c.Proc(self), c.Forward(args))
	}).Uses(rt.Iteration | rt.Conversion | rt.Hashing).Is(rt.IntrinsicCall)
	proc.Def("to_proc() -> Proc", itself)
	proc.Def("lambda?()", func(c *call, self value, _ arguments) value { return rt.Bool(c.Proc(self).Lambda) })
	proc.Def("arity() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(c.Proc(self).Arity()) })
	proc.Def("parameters(lambda: nil) -> Array", func(c *call, self value, _ arguments) value {
		p := c.Proc(self)
		strict := p.Lambda
		if v, _ := c.Keyword("lambda"); !c.IsNil(v) {
			strict = c.Truthy(v)
		}
		return parameterArray(c, procParameters(c, p, strict))
	})
	proc.Def("source_location() -> Array", func(c *call, self value, _ arguments) value { return sourceLocation(c, procCode(c, c.Proc(self))) })
	proc.Def("to_s, inspect() -> String", procInspect)
	proc.Def("==, eql?(other)", func(c *call, self value, args arguments) value {
		if c.Kind(args[0]) != rt.KindProc || c.ClassOf(self) != c.ClassOf(args[0]) {
			return rt.False
		}
		p, q := c.Proc(self), c.Proc(args[0])
		return rt.Bool(p.Code == q.Code && p.Scope == q.Scope && p.Native == q.Native && p.Lambda == q.Lambda)
	})
	proc.Def("hash() -> Integer", func(c *call, self value, _ arguments) value {
		var pos bytecode.Pos
		if code := c.Proc(self).Code; code != nil {
			pos = code.Func.Pos
		}
		return rt.Int(int64(rt.Mix(uint64(pos.Line), uint64(pos.Column))))
	})
	proc.Def("curry(arity = nil) -> Proc", func(c *call, self value, args arguments) value { return curry(c, c.Proc(self), args) })
	proc.Def("ruby2_keywords()", func(c *call, self value, _ arguments) value {
		switch p := c.Proc(self); {
		case c.IsFrozen(self):
			c.RaiseFrozen(self)
		case p.Code != nil:
			markKeywordsOf(c, p.Code, "proc", "proc")
		case procMethod(c, p) != nil:
			skipKeywords(c, "proc", "proc created from method")
		default:
			skipKeywords(c, "proc", "proc not defined in Ruby")
		}
		return self
	})
	defineComposition(proc)
}

func procNew(c *call, self value, args arguments) value {
	p := needBlock(c, noBlockForProc).Value()
	if class := c.Class(self); c.ClassOf(p) != class {
		p = c.Adopt(c.Copy(p), class)
	}
	if !c.IsBuiltin(p, symInitialize) {
		c.SendWith(p, symInitialize, c.Forward(args))
	}
	return p
}

// procMethod is the method that p was made from, or nil.
func procMethod(c *call, p *rt.Proc) *methodObject {
	if p.Native == nil || len(p.Native.Holds) != 1 {
		return nil
	}
	m, _ := rt.As[methodObject](c, p.Native.Holds[0])
	return m
}

func procCode(c *call, p *rt.Proc) *rt.Code {
	if m := procMethod(c, p); m != nil {
		return methodCode(m.method)
	}
	return p.Code
}

func sourceLocation(c *call, code *rt.Code) value {
	if code == nil || code.Library {
		return rt.Nil
	}
	return c.ArrayOf(c.NewString(code.Func.File), rt.Int(code.Func.Pos.Line))
}

// sourceSuffix is how an inspection ends for code that a script wrote.
func sourceSuffix(code *rt.Code) string {
	if code == nil || code.Library {
		return ""
	}
	return fmt.Sprintf(" %s:%d", code.Func.File, code.Func.Pos.Line)
}

func procInspect(c *call, self value, _ arguments) value {
	p := c.Proc(self)
	text := strings.TrimSuffix(c.DefaultToS(self), ">") + sourceSuffix(p.Code)
	if p.Native != nil && p.Native.Symbol != nil {
		text += "(&" + c.Inspect(p.Native.Symbol.Value()) + ")"
	}
	if p.Lambda {
		text += " (lambda)"
	}
	if procMethod(c, p) != nil {
		text += " from method"
	}
	return c.NewString(text + ">")
}

// defineComposition declares the operators that Proc and Method share.
func defineComposition(class rt.Definer) {
	class.Def(">>(callable) -> Proc", func(c *call, self value, args arguments) value { return compose(c, self, args[0]) })
	class.Def("<<(callable) -> Proc", func(c *call, self value, args arguments) value { return compose(c, args[0], self) }).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
}

func compose(c *call, first, second value) value {
	if !c.RespondTo(first, symCall, true) || !c.RespondTo(second, symCall, true) {
		c.Raise(rt.TypeError, "callable object is expected")
	}
	lambda := c.Kind(first) != rt.KindProc || c.Proc(first).Lambda
	return c.NewHoldingProc(-1, lambda, callComposed, first, second).Value()
}

func callComposed(c *call, held []value, args arguments) value {
	return c.Send(held[1], symCall, c.SendWith(held[0], symCall, c.Forward(args)))
}

func curry(c *call, p *rt.Proc, args arguments) value {
	least, most := argumentRange(procParameters(c, p, true))
	count := least
	if !c.IsNil(args.At(0)) {
		count = c.Int(args[0])
		if p.Lambda {
			c.CheckArity(count, least, most)
		}
	}
	return curried(c, p.Value(), count, c.ArrayOf())
}

// curried makes a proc that calls target once it has count arguments, and until
// then gives another like itself.
func curried(c *call, target value, count int, given value) value {
	return c.NewHoldingProc(-1, c.Proc(target).Lambda, callCurried, target, rt.Int(count), given).Value()
}

func callCurried(c *call, held []value, args arguments) value {
	target, count, given := held[0], c.Int(held[1]), held[2]
	all := c.ArrayOf(c.Array(given).Values()...)
	c.MutArray(all).Append(c, args...)
	if c.Array(all).Len() < count {
		return curried(c, target, count, all)
	}
	return c.CallProcWith(c.Proc(target), rt.Invocation{Args: c.Array(all).Values(), Block: c.Block()})
}
