package object

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	symCategory = rt.Intern("category")
	symLastLine = rt.Intern("$_")
	symPuts     = rt.Intern("puts")
	symWarn     = rt.Intern("warn")
	symWrite    = rt.Intern("write")

	// warningCategories starts with the one that is on by default.
	warningCategories = [...]string{"experimental", "deprecated", "performance", "strict_unused_block"}
)

func defineKernelOutput(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("puts(*values) -> NilClass", kernelPuts).Does(rt.Shows | rt.Prints).Uses(rt.Conversion)
	kernel.Def("print(*values) -> NilClass", func(c *call, _ value, args arguments) value {
		if len(args) == 0 {
			args = arguments{c.Global(symLastLine)}
		}
		for _, v := range args {
			c.Print(effect.Stdout, c.ToS(v).Text())
		}
		return rt.Nil
	}).Does(rt.Shows | rt.Prints).Uses(rt.Conversion)
	kernel.Def("p(*values)", printEach(func(c *call, v value) string { return c.Inspect(v) + "\n" })).Does(rt.Shows | rt.Prints).Uses(rt.Conversion)
	kernel.Def("putc(character)", func(c *call, _ value, args arguments) value {
		if c.Kind(args[0]) == rt.KindString {
			text := c.Str(args[0])
			_, size := utf8.DecodeRuneInString(text)
			c.Print(effect.Stdout, text[:size])
		} else {
			c.Print(effect.Stdout, string([]byte{byte(c.Int(args[0]))}))
		}
		return args[0]
	}).Does(rt.Prints)
	kernel.Def("warn(*messages, uplevel: nil, category: nil) -> NilClass", kernelWarn).Does(rt.Shows | rt.Prints).Uses(rt.Conversion)
	b.Class(rt.KernelModule).Def("display(port = $stdout) -> NilClass", func(c *call, self value, args arguments) value {
		if len(args) > 0 {
			c.Send(args[0], symWrite, self)
		} else {
			c.Print(effect.Stdout, c.ToS(self).Text())
		}
		return rt.Nil
	}).Does(rt.Prints).Uses(rt.Conversion | rt.Streaming).Calls("#write")

	warning := b.Class(rt.WarningModule)
	warning.Def("warn(message, category: nil) -> NilClass", warningWarn).Does(rt.Shows).Uses(rt.Conversion)
	warning.Static().Include(rt.WarningModule)
	warning.Static().Def("[](category)", func(c *call, _ value, args arguments) value { return rt.Bool(warns(c, args[0])) }).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	warning.Static().Def("[]=(category, enabled)", func(c *call, _ value, args arguments) value {
		i := warningCategory(c, args[0])
		changeSettings(c).categoryChanged[i] = c.Truthy(args[1]) != (i == 0)
		return args[1]
	}).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	warning.Static().Def("categories() -> Array", func(c *call, _ value, _ arguments) value {
		names := warningCategories
		names[0], names[1] = names[1], names[0]
		return arrayOf(c, names[:], func(name string) value { return rt.Intern(name).Value() })
	})
}

func kernelPuts(c *call, self value, args arguments) value {
	switch target, _ := c.Redirected(effect.Stdout); {
	case c.Overrides(effect.Stdout, symPuts) && !c.Identical(self, target):
		c.Send(target, symPuts, args...)
	case c.Overrides(effect.Stdout, symWrite):
		WriteLines(c, target, args)
	default:
		c.Print(effect.Stdout, Lines(c, args))
	}
	return rt.Nil
}

// Lines is the text that puts writes for its arguments.
func Lines(c *call, args arguments) string {
	if len(args) == 0 {
		return "\n"
	}
	out := c.NewBuffer(0)
	for _, v := range args {
		eachLine(c, v, func(text string) { appendLine(c, out, text) })
	}
	return out.Text()
}

// WriteLines is puts for a target whose write is the script's own, and so can
// tell how the text is divided.
func WriteLines(c *call, target value, args arguments) {
	write := func(texts ...string) {
		values := make(arguments, len(texts))
		for i, text := range texts {
			values[i] = c.Labelled(c.NewString(text))
		}
		c.Send(target, symWrite, values...)
	}
	if len(args) == 0 {
		write("\n")
	}
	m := c.Interp().FindMethod(c.DispatchClass(target), symWrite)
	for _, v := range args {
		eachLine(c, v, func(text string) {
			switch {
			case text == "":
				write("\n")
			case strings.HasSuffix(text, "\n"):
				write(text)
			case m != nil && methodArity(m) == 1:
				write(text)
				write("\n")
			default:
				write(text, "\n")
			}
		})
	}
}

func eachLine(c *call, v value, visit func(text string)) {
	list, ok := c.AsArray(v)
	if !ok {
		visit(c.ToS(v).Text())
	} else if !c.Guard(symPuts, list.Value(), rt.Nil, func() {
		for i := 0; i < list.Len(); i++ {
			c.Step(1)
			eachLine(c, list.At(i), visit)
		}
	}) {
		visit("[...]")
	}
}

func appendLine(c *call, out *rt.String, text string) {
	out.Append(c, text)
	if !strings.HasSuffix(text, "\n") {
		out.AppendByte(c, '\n')
	}
}

// printEach makes p or pp, which return what they are given.
func printEach(show func(c *call, v value) string) rt.Func {
	return func(c *call, _ value, args arguments) value {
		for _, v := range args {
			c.Print(effect.Stdout, show(c, v))
		}
		return c.Pack(args)
	}
}

func warningCategory(c *call, v value) int {
	if c.Kind(v) != rt.KindSymbol {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Symbol)", c.TypeName(v))
	}
	i := slices.Index(warningCategories[:], c.Symbol(v).String())
	if i < 0 {
		c.Raise(rt.ArgumentError, "unknown category: %s", c.Symbol(v))
	}
	return i
}

func warns(c *call, category value) bool {
	i := warningCategory(c, category)
	return readSettings(c).categoryChanged[i] != (i == 0)
}

func kernelWarn(c *call, _ value, args arguments) value {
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
			c.Raise(rt.ArgumentError, "negative level (%d)", n)
		}
		prefix = "warning: "
		if n < len(frames) {
			prefix = fmt.Sprintf("%s:%d: warning: ", frames[n].File, frames[n].Line)
		}
	}
	call := rt.Invocation{Args: arguments{c.NewString(prefix + Lines(c, args))}}
	if m := c.Interp().FindMethod(rt.WarningModule.Meta(), symWarn); m != nil && methodArity(m) != 1 {
		call = rt.Invocation{Args: append(call.Args, keywordHash(c, symCategory, category)), Keywords: true}
	}
	c.SendWith(rt.WarningModule.Value(), symWarn, call)
	return rt.Nil
}

func warningWarn(c *call, _ value, args arguments) value {
	if c.Kind(args[0]) != rt.KindString {
		c.Raise(rt.TypeError, "wrong argument type %s (expected String)", c.TypeName(args[0]))
	}
	if category, _ := c.Keyword("category"); c.IsNil(category) || warns(c, category) {
		c.Print(effect.Stderr, c.Str(args[0]))
	}
	return rt.Nil
}
