package object

import (
	_ "embed" // for ractor.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// This file is the main ractor, which libraries use to freeze their constants and to
// keep their caches. Any other is a thread, and is in ractor.rb.

//go:embed ractor.rb
var ractorSource string

// Ractors loads when a script first makes a ractor or a port.
var Ractors = &rt.Library{Names: []string{"ractor"}, Source: ractorSource}

// withRactors is new, which ractor.rb carries out.
func withRactors(c *call, self value, args arguments) value {
	c.Load(Ractors)
	return c.SendWith(self, rt.Intern("__new__"), c.Forward(args))
}

var (
	ractorClass = rt.NewClass(rt.ObjectClass, "Ractor", rt.ObjectClass)
	ractorError = rt.NewClass(ractorClass, "Error", rt.StandardError)
)

// mainRactor is the payload of Ractor.main.
type mainRactor struct{}

func currentRactor(c *call, _ value, _ arguments) value {
	current := rt.State[mainRactor](c)
	if c.ClassOf(current) != ractorClass {
		c.Adopt(current, ractorClass)
	}
	return current
}

func defineRactor(b *rt.Builder) {
	b.Class(ractorError)
	b.Class(rt.NewClass(ractorClass, "IsolationError", ractorError))
	ractor := b.Class(ractorClass)
	static := ractor.Static()
	static.Def("new(*arguments, &block)", withRactors)
	b.Class(rt.NewClass(ractorClass, "Port", rt.ObjectClass)).Static().Def("new(*arguments)", withRactors)
	static.Def("current, main()", currentRactor)
	static.Def("main?()", returns(rt.True))
	static.Def("count() -> Integer", returns(rt.Int(1)))
	ractor.Def("name()", returns(rt.Nil))
	for _, d := range [...]rt.Definer{ractor, static} {
		d.Def("[](key)", ractorLocal)
		d.Def("[]=(key, value)", setRactorLocal)
	}
	static.Def("store_if_absent(key, &block)", func(c *call, self value, args arguments) value {
		if v, ok := c.Ivar(currentRactor(c, self, nil), localName(c, args[0])); ok {
			return v
		}
		return setRactorLocal(c, self, arguments{args[0], c.Yield(rt.Nil)})
	}).Once()
	static.Def("make_shareable(object, copy: false)", func(c *call, _ value, args arguments) value {
		root := args[0]
		if c.Flag("copy", false) {
			marshal := c.Const(rt.ObjectClass, rt.Intern("Marshal"))
			root = c.Send(marshal, rt.Intern("load"), c.Send(marshal, rt.Intern("dump"), root))
		}
		eachHeld(c, root, func(v value) {
			if !c.IsFrozen(v) {
				c.Send(v, symFreeze)
			}
		})
		return root
	})
	static.Def("shareable?(object)", func(c *call, _ value, args arguments) value {
		frozen := true
		eachHeld(c, args[0], func(v value) { frozen = frozen && c.IsFrozen(v) })
		return rt.Bool(frozen)
	})
}

func localName(c *call, key value) *rt.Symbol { return c.NewSymbol("." + c.Symbol(key).String()) }

// localsOf returns the ractor that self is, or else the main one.
func localsOf(c *call, self value) value {
	if c.Kind(self) == rt.KindClass {
		return currentRactor(c, self, nil)
	}
	return self
}

func ractorLocal(c *call, self value, args arguments) value {
	v, _ := c.Ivar(localsOf(c, self), localName(c, args[0]))
	return v
}

func setRactorLocal(c *call, self value, args arguments) value {
	c.SetIvar(localsOf(c, self), localName(c, args[0]), args[1])
	return args[1]
}

// eachHeld visits root and all that it holds, once each. It passes over classes.
func eachHeld(c *call, root value, visit func(value)) {
	pending, seen := c.NewArray(1), c.NewHash(0)
	seen.CompareByIdentity(c)
	pending.Push(c, root)
	setClass := c.Class(c.Const(rt.ObjectClass, rt.Intern("Set")))
	for pending.Len() > 0 {
		c.Step(1)
		v := pending.Pop()
		if _, again := seen.Get(c, v); again || c.Kind(v) == rt.KindClass {
			continue
		}
		seen.Set(c, v, rt.True)
		visit(v)
		switch kind := c.Kind(v); {
		case kind == rt.KindArray:
			pending.Append(c, c.Array(v).Values()...)
		case kind == rt.KindHash:
			fallback, _ := c.Hash(v).Default()
			pending.Push(c, fallback)
			for key, held := range c.Hash(v).All {
				pending.Append(c, key, held)
			}
		case kind == rt.KindRange:
			pending.Append(c, c.Range(v).Begin, c.Range(v).End)
		case c.IsA(v, setClass):
			pending.Append(c, c.Array(c.Send(v, symToA)).Values()...)
		}
		for _, name := range c.IvarNames(v) {
			if first := name.String()[0]; first == '@' || first == '.' { // a member of a record starts with a dot
				held, _ := c.Ivar(v, name)
				pending.Push(c, held)
			}
		}
	}
}
