package object

import (
	"math"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// prettyWidth leaves the last of 80 columns empty, as CRuby does.
const prettyWidth = 79

var (
	printerClass = rt.NewClass(rt.ObjectClass, "PP", rt.ObjectClass)

	symAppend           = rt.Intern("<<")
	symPrettyPrint      = rt.Intern("pretty_print")
	symPrettyPrintCycle = rt.Intern("pretty_print_cycle")
)

func definePrettyPrint(b *rt.Builder) {
	b.Kernel().Def("pp(*values)", printEach(func(c *call, v value) string { return pretty(c, v, prettyWidth) })).Does(rt.Shows | rt.Prints).Uses(rt.Conversion)
	b.Class(rt.KernelModule).Def("pretty_inspect() -> String", func(c *call, self value, _ arguments) value {
		return c.NewString(pretty(c, self, prettyWidth))
	})
	class := b.Class(printerClass).Allocator(rt.NoAllocator)
	class.Static().Def("pp(value, out = $stdout, width = 79)", func(c *call, _ value, args arguments) value {
		width := prettyWidth
		if len(args) > 2 {
			width = c.Int(args[2])
		}
		return writeTo(c, args, pretty(c, args[0], width))
	}).Does(rt.Shows).Uses(rt.Conversion).Calls("#<<")
	class.Static().Def("singleline_pp(value, out = $stdout)", func(c *call, _ value, args arguments) value {
		return writeTo(c, args, strings.TrimSuffix(pretty(c, args[0], math.MaxInt), "\n"))
	}).Calls("#<<")
	definePrinter(class)
	defineUsualForms(b.Class(rt.KernelModule))
}

// defineUsualForms declares what super reaches from a script's own methods.
func defineUsualForms(kernel rt.Definer) {
	kernel.Def("pretty_print(printer) -> nil", func(c *call, self value, args arguments) value {
		show, _ := printer{c, args[0], rt.Write[document](c, args[0])}.usualForm(self)
		show()
		return rt.Nil
	}).Does(rt.Shows).Uses(rt.Conversion)
	kernel.Def("pretty_print_cycle(printer) -> nil", func(c *call, self value, args arguments) value {
		p := printer{c, args[0], rt.Write[document](c, args[0])}
		_, cycle := p.usualForm(self)
		p.text(c, cycle)
		return rt.Nil
	}).Uses(rt.Conversion)
}

func writeTo(c *call, args arguments, text string) value {
	if len(args) == 1 {
		c.Print(effect.Stdout, text)
		return c.Global(rt.Intern("$stdout"))
	}
	c.Send(args[1], symAppend, c.NewString(text))
	return args[1]
}

// definePrinter declares what a script's own pretty_print may call.
func definePrinter(class rt.Definer) {
	def := func(declaration string, fn func(p printer, args arguments)) {
		class.Def(declaration, func(c *call, self value, args arguments) value {
			fn(printer{c, self, rt.Write[document](c, self)}, args)
			return rt.Nil
		})
	}
	textAt := func(c *call, args arguments, i int, fallback string) string {
		if i < len(args) {
			return c.ToS(args[i]).Text()
		}
		return fallback
	}
	def("pp(value)", func(p printer, args arguments) { p.value(args[0]) })
	def("text(text, width = nil)", func(p printer, args arguments) { p.text(p.c, textAt(p.c, args, 0, "")) })
	def(`breakable(separator = " ", width = nil)`, func(p printer, args arguments) { p.breakable(p.c, textAt(p.c, args, 0, " ")) })
	def(`fill_breakable(separator = " ", width = nil)`, func(p printer, args arguments) {
		p.group(p.c, 0, "", "", func() { p.breakable(p.c, textAt(p.c, args, 0, " ")) })
	})
	def("comma_breakable()", func(p printer, _ arguments) { p.comma() })
	def("nest(indent, &block)", func(p printer, args arguments) { p.nest(p.c, p.c.Int(args[0]), p.yield) })
	def(`group(indent = 0, open = "", close = "", &block)`, func(p printer, args arguments) {
		indent := 0
		if len(args) > 0 {
			indent = p.c.Int(args[0])
		}
		p.group(p.c, indent, textAt(p.c, args, 1, ""), textAt(p.c, args, 2, ""), p.yield)
	})
	def("object_group(object, &block)", func(p printer, args arguments) { p.group(p.c, 1, "#<"+p.c.ClassOf(args[0]).String(), ">", p.yield) })
	def("object_address_group(object, &block)", func(p printer, args arguments) { p.group(p.c, 1, p.address(args[0]), ">", p.yield) })
	def("pp_object(object)", func(p printer, args arguments) { p.object(args[0]) })
	def("pp_hash(hash)", func(p printer, args arguments) { p.hash(p.c.Hash(args[0])) })
	def("seplist(list, separator = nil, method = :each, &block)", func(p printer, args arguments) {
		c, each, first := p.c, rt.Intern("each"), true
		if len(args) > 2 {
			each = c.Symbol(args[2])
		}
		c.SendBlock(args[0], each, rt.Invocation{}, func(item arguments) (value, bool) {
			if !first && c.IsNil(args.At(1)) {
				p.comma()
			} else if !first {
				c.Send(args[1], symCall)
			}
			first = false
			return c.YieldAll(item...), true
		})
	})
}

// printer adds values to the document of the PP object self.
type printer struct {
	c    *call
	self value
	*document
}

func pretty(c *call, v value, width int) string {
	self := rt.NewData(c, printerClass, document{})
	p := printer{c, self, rt.Write[document](c, self)}
	p.value(v)
	return p.render(c, width)
}

func (p printer) yield() { p.c.YieldAll() }

func (p printer) comma() {
	p.text(p.c, ",")
	p.breakable(p.c, " ")
}

func (p printer) address(v value) string { return strings.TrimSuffix(p.c.DefaultToS(v), ">") }

// after lets a value move to the next line, and be indented there.
func (p printer) after(separator string, v value) {
	p.group(p.c, 1, "", "", func() {
		p.breakable(p.c, separator)
		p.value(v)
	})
}

func (p printer) value(v value) {
	c := p.c
	if c.Kind(v) < rt.KindString {
		p.text(c, c.Inspect(v))
		return
	}
	show, cycle := p.form(v)
	if !c.Guard(symPrettyPrint, v, p.self, func() { p.group(c, 0, "", "", show) }) {
		if p.hasOwn(v, symPrettyPrintCycle) {
			c.Send(v, symPrettyPrintCycle, p.self)
		} else {
			p.text(c, cycle)
		}
	}
}

// form returns how to show v, and what stands for v within itself.
func (p printer) form(v value) (show func(), cycle string) {
	show, cycle = p.usualForm(v)
	if p.hasOwn(v, symPrettyPrint) {
		show = func() { p.c.Send(v, symPrettyPrint, p.self) }
	}
	return show, cycle
}

func (p printer) hasOwn(v value, name *rt.Symbol) bool {
	m := p.c.Interp().FindMethod(p.c.DispatchClass(v), name)
	return m != nil && (m.Kind != rt.MethodNative || m.Owner != rt.KernelModule)
}

// usualForm is form for a value that has no pretty_print of its own.
func (p printer) usualForm(v value) (show func(), cycle string) {
	c, class := p.c, p.c.ClassOf(v)
	switch kind, l := c.Kind(v), findLayout(c, class); {
	case kind < rt.KindString:
		return func() { p.text(c, c.Inspect(v)) }, ""
	case kind == rt.KindString:
		return func() { p.lines(c.String(v)) }, ""
	case kind == rt.KindArray:
		return func() { p.list("[", c.Array(v)) }, "[...]"
	case kind == rt.KindHash:
		return func() { p.hash(c.Hash(v)) }, "{...}"
	case class.IsShared() && class.Name() == "Set":
		return func() { p.list("Set[", c.Array(c.Send(v, symToA))) }, "Set[...]"
	case l != nil:
		return func() { p.record(v, l) }, "#<" + l.kind + " " + class.Name() + ":...>"
	}
	if m := c.Interp().FindMethod(c.DispatchClass(v), symInspect); m == nil || m.Owner == rt.KernelModule {
		return func() { p.object(v) }, p.address(v) + " ...>"
	}
	return func() { p.text(c, c.Inspect(v)) }, p.address(v) + " ...>"
}

func (p printer) lines(s *rt.String) {
	c, text := p.c, s.Text()
	if !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		p.text(c, c.Inspect(s.Value()))
		return
	}
	at := 0
	for line := range strings.Lines(text) {
		if at > 0 {
			p.text(c, " +")
			p.breakable(c, " ")
		}
		p.text(c, c.Inspect(c.NewStringAs(line, s.Encoding())))
		at += len(line)
	}
}

func (p printer) list(open string, a *rt.Array) {
	p.group(p.c, 1, open, "]", func() {
		for i := 0; i < a.Len(); i++ {
			if i > 0 {
				p.comma()
			}
			p.value(a.At(i))
		}
	})
}

func (p printer) hash(h *rt.Hash) {
	c, first := p.c, true
	p.group(c, 1, "{", "}", func() {
		for key, v := range h.All {
			if !first {
				p.comma()
			}
			first = false
			if c.Kind(key) != rt.KindSymbol {
				p.value(key)
				p.text(c, " =>")
			} else if name := c.Symbol(key).String(); isIdentifier(strings.TrimSuffix(strings.TrimSuffix(name, "?"), "!")) {
				p.text(c, name+":")
			} else {
				p.text(c, c.Inspect(c.NewString(name))+":")
			}
			p.after(" ", v)
		}
	})
}

func (p printer) fields(open string, names []*rt.Symbol, get func(i int) value) {
	p.group(p.c, 1, open, ">", func() {
		for i, name := range names {
			if i > 0 {
				p.text(p.c, ",")
			}
			p.breakable(p.c, " ")
			p.text(p.c, name.String()+"=")
			p.after("", get(i))
		}
	})
}

func (p printer) record(v value, l *layout) {
	open := "#<" + l.kind + " " + p.c.ClassOf(v).Name()
	if l.kind == "data" {
		open = strings.TrimSuffix(open, " ")
	}
	p.fields(open, l.members, func(i int) value { return l.get(p.c, v, i) })
}

func (p printer) object(v value) {
	names := inspectedVariables(p.c, v)
	slices.SortFunc(names, func(a, b *rt.Symbol) int { return strings.Compare(a.String(), b.String()) })
	p.fields(p.address(v), names, func(i int) value {
		x, _ := p.c.Ivar(v, names[i])
		return x
	})
}
