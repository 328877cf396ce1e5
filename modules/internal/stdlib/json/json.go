// Package json is Ruby's json library: a parser that builds Ruby values in one
// pass, and a generator that honours a class's own to_json.
package json

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
	"github.com/adjutant/adjutant/vm/effect"
)

type (
	value = rt.Value
	call  = rt.Call
	args  = rt.Args
)

// Library is what require "json" loads.
var Library = &rt.Library{Names: []string{"json", "json/ext", "json/common"}, Define: define}

var (
	jsonModule     = rt.NewModule(rt.ObjectClass, "JSON")
	jsonError      = rt.NewClass(jsonModule, "JSONError", rt.StandardError)
	parserError    = rt.NewClass(jsonModule, "ParserError", jsonError)
	nestingError   = rt.NewClass(jsonModule, "NestingError", parserError)
	generatorError = rt.NewClass(jsonModule, "GeneratorError", jsonError)
	stateClass     = rt.NewClass(jsonModule, "State", rt.ObjectClass)
	fragmentClass  = rt.NewClass(jsonModule, "Fragment", rt.ObjectClass)
)

var (
	symToJSON  = rt.Intern("to_json")
	symRead    = rt.Intern("read")
	symWrite   = rt.Intern("write")
	symCall    = rt.Intern("call")
	symStore   = rt.Intern("[]=")
	symAppend  = rt.Intern("<<")
	symLine    = rt.Intern("line")
	symColumn  = rt.Intern("column")
	symInvalid = rt.Intern("invalid_object")
	symJSON    = rt.Intern("json")
)

// defaultMaxNesting is the json gem's.
const defaultMaxNesting = 100

func define(b *rt.Builder) {
	module := b.Class(jsonModule)
	module.StringConst("VERSION", "2.18.0")
	module.Const("NaN", rt.Float(math.NaN()))
	module.Const("Infinity", rt.Float(math.Inf(1)))
	module.Const("MinusInfinity", rt.Float(math.Inf(-1)))
	b.Class(jsonError)
	reader(b.Class(parserError), symLine)
	reader(b.Class(parserError), symColumn)
	b.Class(nestingError)
	reader(b.Class(generatorError), symInvalid)
	reader(b.Class(fragmentClass), symJSON)
	b.Class(fragmentClass).Private().Def("initialize(json)", func(c *call, self value, a args) value {
		c.SetIvar(self, symJSON, c.String(a[0]).Value())
		return self
	})

	functions := module.Functions()
	for suffix, defaults := range [...]parseOptions{{maxNesting: defaultMaxNesting}, {allowNaN: true}} {
		bang := "!"[:suffix]
		functions.Def("parse"+bang+"(source, options = nil) -> data", func(c *call, _ value, a args) value {
			return parse(c, a[0], defaults.with(c, a.At(1)))
		})
		functions.Def("load_file"+bang+"(path, options = nil) -> data", func(c *call, _ value, a args) value {
			text := c.Send(c.Const(rt.ObjectClass, rt.Intern("File")), symRead, a[0])
			return parse(c, text, defaults.with(c, a.At(1)))
		}).Calls("File.read(...)")
	}
	functions.Def("load, unsafe_load(source, visitor = nil, options = nil) -> data", jsonLoad).Calls("#read")
	functions.Def("generate, fast_generate(value, options = nil) -> String", func(c *call, _ value, a args) value {
		return generate(c, a[0], compact.with(c, a.At(1)))
	}).Sealed(aroundSecrets)
	functions.Def("pretty_generate(value, options = nil) -> String", func(c *call, _ value, a args) value {
		return generate(c, a[0], pretty.with(c, a.At(1)))
	}).Sealed(aroundSecrets)
	functions.Def("dump(value, io = nil, limit = nil, options = nil)", jsonDump).Calls("#write").Sealed(func(c *call, self value, a args, plain rt.Func) (value, bool) {
		if len(a) > 1 { // it would write to a stream
			return rt.Nil, false
		}
		return aroundSecrets(c, self, a, plain)
	})
	module.Static().Def("[](value, options = nil) -> data", parseOrGenerate)
	b.Kernel().Def("JSON(value, options = nil) -> data", parseOrGenerate)
	for _, form := range [...]struct {
		name   string
		layout format
	}{{"j", compact}, {"jj", pretty}} {
		b.Class(rt.KernelModule).Private().Def(form.name+"(*values) -> nil", func(c *call, _ value, a args) value {
			for _, v := range a {
				c.Print(effect.Stdout, c.Str(generate(c, v, form.layout))+"\n")
			}
			return rt.Nil
		}).Does(rt.Shows | rt.Prints)
	}

	defineState(b)
	defineAdditions(b)
	defineCoder(b)
	b.Class(rt.ObjectClass).Def("to_json(state = nil, *rest) -> String", func(c *call, self value, a args) value {
		return generateOwn(c, c.ToS(self).Value(), compact.with(c, a.At(0)))
	})
	for _, class := range []*rt.Class{rt.HashClass, rt.ArrayClass, rt.StringClass, rt.IntegerClass, rt.FloatClass, rt.NilClass, rt.TrueClass, rt.FalseClass} {
		b.Class(class).Def("to_json(state = nil, *rest) -> String", func(c *call, self value, a args) value {
			return generateOwn(c, self, compact.with(c, a.At(0)))
		}).Sealed(aroundSecrets)
	}
}

// aroundSecrets is the sealed form of generating.
var aroundSecrets = sealed.Splicing(sealed.JSON)

func reader(class rt.Definer, name *rt.Symbol) {
	class.Def(name.String()+"() -> data", func(c *call, self value, _ args) value {
		v, _ := c.Ivar(self, name)
		return v
	})
}

func parseOrGenerate(c *call, _ value, a args) value {
	if source, ok := c.AsString(a[0]); ok {
		return parse(c, source.Value(), parseOptions{maxNesting: defaultMaxNesting}.with(c, a.At(1)))
	}
	return generate(c, a[0], compact.with(c, a.At(1)))
}

func jsonLoad(c *call, _ value, a args) value {
	source, options := a[0], parseOptions{maxNesting: defaultMaxNesting, allowNaN: true, allowBlank: true, additions: true}
	if c.Kind(a.At(1)) == rt.KindHash {
		options = options.with(c, a[1])
	} else {
		options.visitor = a.At(1)
		options = options.with(c, a.At(2))
	}
	if _, ok := c.AsString(source); !ok && c.RespondTo(source, symRead, false) {
		source = c.Send(source, symRead)
	}
	if options.allowBlank && (c.IsNil(source) || c.String(source).Len() == 0) {
		source = c.NewString("null")
	}
	return parse(c, source, options)
}

func jsonDump(c *call, _ value, a args) (text value) {
	options, stream := format{allowNaN: true}, rt.Nil
	for _, arg := range a[1:] {
		switch c.Kind(arg) {
		case rt.KindNil:
		case rt.KindHash:
			options = options.with(c, arg)
		case rt.KindInt:
			options.maxNesting = c.Int(arg)
		default:
			stream = arg
		}
	}
	if _, raised := c.Rescue(func() { text = generate(c, a[0], options) }, nestingError); raised {
		c.Raise(rt.ArgumentError, "exceed depth limit")
	}
	if c.IsNil(stream) {
		return text
	}
	c.Send(stream, symWrite, text)
	return stream
}

// eachOption visits the entries of an options hash, which may be nil.
func eachOption(c *call, options value, visit func(name string, v value)) {
	if !c.Truthy(options) {
		return
	}
	for key, v := range c.Hash(options).All {
		c.Step(1)
		if c.Kind(key) == rt.KindSymbol {
			visit(c.Symbol(key).String(), v)
		}
	}
}

// toMaxNesting reads the option, where 0 stands for no limit.
func toMaxNesting(c *call, v value) int {
	if !c.Truthy(v) {
		return 0
	}
	return c.Int(v)
}
