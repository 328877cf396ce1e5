package object

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	warningModule = rt.NewModule(rt.ObjectClass, "Warning")

	symCategory = rt.Intern("category")
	symPuts     = rt.Intern("puts")
	symWarn     = rt.Intern("warn")
	symWrite    = rt.Intern("write")

	// warningCategories starts with the one that is on by default.
	warningCategories = [...]string{"experimental", "deprecated", "performance", "strict_unused_block"}
)

func defineKernelOutput(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("puts(*values) -> NilClass", func(c *Call, _ Value, args Args) Value {
		c.Print(effect.Stdout, Lines(c, args))
		return rt.Nil
	})
	kernel.Def("print(*values) -> NilClass", func(c *Call, _ Value, args Args) Value {
		for _, v := range args {
			c.Print(effect.Stdout, c.ToS(v).Text())
		}
		return rt.Nil
	})
	kernel.Def("p(*values)", printEach(func(c *Call, v Value) string { return c.Inspect(v) + "\n" }))
	kernel.Def("putc(character)", func(c *Call, _ Value, args Args) Value {
		if c.Kind(args[0]) == rt.KindString {
			text := c.Str(args[0])
			_, size := utf8.DecodeRuneInString(text)
			c.Print(effect.Stdout, text[:size])
		} else {
			c.Print(effect.Stdout, string([]byte{byte(c.Int(args[0]))}))
		}
		return args[0]
	})
	kernel.Def("warn(*messages, uplevel: nil, category: nil) -> NilClass", kernelWarn)
	b.Class(rt.KernelModule).Def("display(port = $stdout) -> NilClass", func(c *Call, self Value, args Args) Value {
		if len(args) > 0 {
			c.Send(args[0], symWrite, self)
		} else {
			c.Print(effect.Stdout, c.ToS(self).Text())
		}
		return rt.Nil
	}).Calls("#write")

	warning := b.Class(warningModule)
	warning.Def("warn(message, category: nil) -> NilClass", warningWarn)
	warning.Static().Include(warningModule)
	warning.Static().Def("[](category)", func(c *Call, _ Value, args Args) Value { return rt.Bool(warns(c, args[0])) })
	warning.Static().Def("[]=(category, enabled)", func(c *Call, _ Value, args Args) Value {
		i := warningCategory(c, args[0])
		changeSettings(c).categoryChanged[i] = c.Truthy(args[1]) != (i == 0)
		return args[1]
	})
	warning.Static().Def("categories() -> Array", func(c *Call, _ Value, _ Args) Value {
		names := warningCategories
		names[0], names[1] = names[1], names[0]
		return arrayOf(c, names[:], func(name string) Value { return rt.Intern(name).Value() })
	})
}

// Lines is the text that puts writes for its arguments.
func Lines(c *Call, args Args) string {
	if len(args) == 0 {
		return "\n"
	}
	out := c.NewBuffer(0)
	for _, v := range args {
		if list, ok := c.AsArray(v); ok {
			appendList(c, out, list)
		} else {
			appendLine(c, out, c.ToS(v).Text())
		}
	}
	return out.Text()
}

func appendList(c *Call, out *rt.String, list *rt.Array) {
	if !c.Guard(symPuts, list.Value(), rt.Nil, func() {
		for i := 0; i < list.Len(); i++ {
			c.Step(1)
			if inner, ok := c.AsArray(list.At(i)); ok {
				appendList(c, out, inner)
			} else {
				appendLine(c, out, c.ToS(list.At(i)).Text())
			}
		}
	}) {
		appendLine(c, out, "[...]")
	}
}

func appendLine(c *Call, out *rt.String, text string) {
	out.Append(c, text)
	if !strings.HasSuffix(text, "\n") {
		out.AppendByte(c, '\n')
	}
}

// printEach makes p or pp, which return what they are given.
func printEach(show func(c *Call, v Value) string) rt.Func {
	return func(c *Call, _ Value, args Args) Value {
		for _, v := range args {
			c.Print(effect.Stdout, show(c, v))
		}
		return c.Pack(args)
	}
}

func warningCategory(c *Call, v Value) int {
	if c.Kind(v) != rt.KindSymbol {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Symbol)", c.TypeName(v))
	}
	i := slices.Index(warningCategories[:], c.Symbol(v).String())
	if i < 0 {
		c.Raise(rt.ArgumentError, "unknown category: %s", c.Symbol(v))
	}
	return i
}

func warns(c *Call, category Value) bool {
	i := warningCategory(c, category)
	return readSettings(c).categoryChanged[i] != (i == 0)
}

func kernelWarn(c *Call, _ Value, args Args) Value {
	if len(args) == 1 && c.Kind(args[0]) == rt.KindArray && c.Array(args[0]).Len() == 0 {
		return rt.Nil
	}
	category, _ := c.Keyword("category")
	if !c.IsNil(category) {
		category = c.Convert(category, rt.KindSymbol, "Symbol", rt.Intern("to_sym"))
	}
	if len(args) == 0 || readSettings(c).silent || !c.IsNil(category) && !warns(c, category) {
		return rt.Nil
	}
	prefix := ""
	if level, _ := c.Keyword("uplevel"); !c.IsNil(level) {
		n, frames := c.Int(level), callerFrames(c)
		if n < 0 {
			c.Raise(rt.ArgumentError, "negative level for uplevel option")
		}
		if prefix = "warning: "; n < len(frames) {
			prefix = fmt.Sprintf("%s:%d: warning: ", frames[n].File, frames[n].Line)
		}
	}
	call := rt.Invocation{Args: Args{c.NewString(prefix + Lines(c, args))}}
	if m := c.Interp().FindMethod(warningModule.Meta(), symWarn); m != nil && methodArity(m) != 1 {
		call = rt.Invocation{Args: append(call.Args, keywordHash(c, symCategory, category)), Keywords: true}
	}
	c.SendWith(warningModule.Value(), symWarn, call)
	return rt.Nil
}

func warningWarn(c *Call, _ Value, args Args) Value {
	if c.Kind(args[0]) != rt.KindString {
		c.Raise(rt.TypeError, "wrong argument type %s (expected String)", c.TypeName(args[0]))
	}
	if category, _ := c.Keyword("category"); c.IsNil(category) || warns(c, category) {
		c.Print(effect.Stderr, c.Str(args[0]))
	}
	return rt.Nil
}
