package object

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/pattern"
)

// globals is the state behind the variables that defineGlobals declares.
type globals struct {
	separator        value // $/
	separatorChanged bool
	fieldSeparators  [3]value // $, $\ and $;
	lists            [2]value // $: and $", made on first use
}

func readGlobals(c *call) *globals { return rt.Read[globals](c, rt.State[globals](c)) }

func changeGlobals(c *call) *globals { return rt.Write[globals](c, rt.State[globals](c)) }

func defineGlobals(b *rt.Builder) {
	b.Global("$*", rt.Global{Class: rt.ArrayClass, Get: func(c *call) value { return c.Const(rt.ObjectClass, rt.Intern("ARGV")) }})
	recordSeparator := rt.Global{
		Class: rt.StringClass,
		Get: func(c *call) value {
			if g := readGlobals(c); g.separatorChanged {
				return g.separator
			}
			return c.Freeze(c.NewString("\n"))
		},
		Set: func(c *call, v value) {
			if !c.IsNil(v) && c.Kind(v) != rt.KindString {
				c.Raise(rt.TypeError, "value of $/ must be String")
			}
			g := changeGlobals(c)
			g.separator, g.separatorChanged = v, true
		},
	}
	b.Global("$/", recordSeparator)
	b.Global("$-0", recordSeparator)
	b.Global("$.", rt.Global{
		Class: rt.IntegerClass,
		Get:   func(c *call) value { return c.LineNumber() },
		Set:   func(c *call, v value) { c.SetLineNumber(rt.Int(c.Int(v))) },
	})
	defineSeparators(b)
	for _, name := range [...]string{"$-a", "$-l", "$-p", "$="} {
		b.Global(name, rt.Global{Get: func(*call) value { return rt.False }})
	}
	for i, names := range [...][]string{{"$:", "$LOAD_PATH", "$-I"}, {`$"`, "$LOADED_FEATURES"}} {
		list := rt.Global{Class: rt.ArrayClass, Get: func(c *call) value {
			g := readGlobals(c)
			if c.IsNil(g.lists[i]) {
				list := c.NewArray(0)
				if names[0] == "$:" {
					for _, folder := range c.Interp().Loader.LoadPath() {
						list.Push(c, c.NewString(folder))
					}
				}
				g.lists[i] = list.Value()
			}
			return g.lists[i]
		}}
		for _, name := range names {
			b.Global(name, list)
		}
	}
	b.Kernel().Def("__dir__() -> String", func(c *call, _ value, _ arguments) value {
		file := c.Const(rt.ObjectClass, rt.Intern("File"))
		path := c.Send(file, rt.Intern("expand_path"), c.NewString(c.Interp().ScriptFile()))
		return c.Send(file, rt.Intern("dirname"), path)
	})
}

// defineSeparators declares the deprecated defaults of join, print and split.
func defineSeparators(b *rt.Builder) {
	for i, name := range [...]string{"$,", `$\`, "$;"} {
		b.Global(name, rt.Global{
			Class: rt.StringClass,
			Get:   func(c *call) value { return readGlobals(c).fieldSeparators[i] },
			Set: func(c *call, v value) {
				switch {
				case c.IsNil(v):
				case c.Kind(v) == rt.KindString || name == "$;" && c.IsA(v, pattern.RegexpClass):
					c.WarnDeprecated("non-nil '" + name + "' is deprecated")
				case name == "$;":
					c.Raise(rt.TypeError, "value of $; must be String or Regexp")
				default:
					c.Raise(rt.TypeError, "value of %s must be String", name)
				}
				changeGlobals(c).fieldSeparators[i] = v
			},
		})
	}
}
