package json

import "github.com/adjutant/adjutant/internal/runtime/rt"

var (
	coderClass = rt.NewClass(jsonModule, "Coder", rt.ObjectClass)

	symOptions = rt.Intern("options")
	symAsJSON  = rt.Intern("as_json")
)

// defineCoder declares JSON::Coder, which writes only JSON's own types, and gives
// anything else to its block.
func defineCoder(b *rt.Builder) {
	class := b.Class(coderClass)
	class.Private().Def("initialize(options = nil, &block)", func(c *call, self value, a args) value {
		c.SetIvar(self, symOptions, a.At(0))
		if c.HasBlock() {
			c.SetIvar(self, symAsJSON, c.KeepBlock().Value())
		}
		return rt.Nil
	}).Does(rt.KeepsBlock)
	class.Def("dump, generate(value, io = nil)", func(c *call, self value, a args) value {
		options, _ := c.Ivar(self, symOptions)
		g := newGenerator(c, compact.with(c, options))
		g.asJSON, _ = c.Ivar(self, symAsJSON)
		g.strict = true
		g.value(a[0])
		if c.IsNil(a.At(1)) {
			return g.flush()
		}
		c.Send(a[1], symWrite, g.flush())
		return a[1]
	}).Calls("#write")
	load := func(c *call, self, text value) value {
		options, _ := c.Ivar(self, symOptions)
		return parse(c, text, parseOptions{maxNesting: defaultMaxNesting}.with(c, options))
	}
	class.Def("load, parse(source) -> data", func(c *call, self value, a args) value { return load(c, self, a[0]) })
	class.Def("load_file(path) -> data", func(c *call, self value, a args) value {
		return load(c, self, c.Send(c.Const(rt.ObjectClass, rt.Intern("File")), symRead, a[0]))
	}).Calls("File.read(...)")
}

// replace writes what a coder's block makes of a value or a key that JSON lacks.
func (g *generator) replace(v value, isKey bool) {
	c := g.c
	v = c.Send(g.asJSON, symCall, v, rt.Bool(isKey))
	switch kind := c.Kind(v); {
	case isKey && kind != rt.KindString && kind != rt.KindSymbol:
		g.fail(v, "%s not allowed as object key in JSON", c.ClassOf(v))
	case kind == rt.KindArray || kind == rt.KindHash:
		g.value(v)
	default: // the block is not asked twice
		block := g.asJSON
		g.asJSON = rt.Nil
		g.value(v)
		g.asJSON = block
	}
}
