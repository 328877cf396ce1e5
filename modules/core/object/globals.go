package object

import "github.com/adjutant/adjutant/internal/rt"

// globals is the state behind the variables that defineGlobals declares.
type globals struct {
	separator        Value // $/
	separatorChanged bool
	lineNumber       int
	lists            [2]Value // $: and $", made on first use
}

func readGlobals(c *Call) *globals { return rt.Read[globals](c, rt.State[globals](c)) }

func changeGlobals(c *Call) *globals { return rt.Write[globals](c, rt.State[globals](c)) }

func defineGlobals(b *rt.Builder) {
	b.Global("$*", rt.Global{Class: rt.ArrayClass, Get: func(c *Call) Value { return c.Const(rt.ObjectClass, rt.Intern("ARGV")) }})
	b.Global("$/", rt.Global{
		Class: rt.StringClass,
		Get: func(c *Call) Value {
			if g := readGlobals(c); g.separatorChanged {
				return g.separator
			}
			return c.Freeze(c.NewString("\n"))
		},
		Set: func(c *Call, v Value) {
			if !c.IsNil(v) && c.Kind(v) != rt.KindString {
				c.Raise(rt.TypeError, "value of $/ must be String")
			}
			g := changeGlobals(c)
			g.separator, g.separatorChanged = v, true
		},
	})
	b.Global("$.", rt.Global{
		Class: rt.IntegerClass,
		Get:   func(c *Call) Value { return rt.Int(readGlobals(c).lineNumber) },
		Set:   func(c *Call, v Value) { changeGlobals(c).lineNumber = c.Int(v) },
	})
	// Scripts add to the load path by habit. They may, but require never reads it.
	for i, names := range [...][2]string{{"$:", "$LOAD_PATH"}, {`$"`, "$LOADED_FEATURES"}} {
		list := rt.Global{Class: rt.ArrayClass, Get: func(c *Call) Value {
			g := readGlobals(c)
			if c.IsNil(g.lists[i]) {
				g.lists[i] = c.ArrayOf()
			}
			return g.lists[i]
		}}
		b.Global(names[0], list)
		b.Global(names[1], list)
	}
	b.Kernel().Def("__dir__() -> String", func(c *Call, _ Value, _ Args) Value {
		file := c.Const(rt.ObjectClass, rt.Intern("File"))
		path := c.Send(file, rt.Intern("expand_path"), c.NewString(c.Interp().Site().File))
		return c.Send(file, rt.Intern("dirname"), path)
	})
}
