// Package yaml is Ruby's yaml library, Psych. Text is parsed by go.yaml.in/yaml,
// and its scalars are then read by Psych's rules; output is laid out as Psych's is.
//
// Loading makes an object of a class only if the caller permits it, and sets no
// instance variable that a script could not set.
package yaml

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/date"
)

type (
	value = rt.Value
	call  = rt.Call
	args  = rt.Args
)

// Library is what require "yaml" loads.
var Library = &rt.Library{Names: []string{"yaml", "psych"}, Needs: []*rt.Library{date.Library}, Define: define, Source: source}

// Nodes is the syntax tree, its events and the coder, which load when they are first named.
var Nodes = &rt.Library{Names: []string{"psych/nodes"}, Needs: []*rt.Library{Library}, Source: nodesSource + eventsSource}

// Y is psych/y, which prints values as documents.
var Y = &rt.Library{Names: []string{"psych/y"}, Needs: []*rt.Library{Library}, Source: "module Kernel\n  private def y(*values) = puts(Psych.dump_stream(*values))\nend"}

var (
	//go:embed psych.rb
	source string
	//go:embed nodes.rb
	nodesSource string
	//go:embed events.rb
	eventsSource string
)

var (
	psychModule       = rt.NewModule(rt.ObjectClass, "Psych")
	psychError        = rt.NewClass(psychModule, "Exception", rt.RuntimeError)
	syntaxError       = rt.NewClass(psychModule, "SyntaxError", psychError)
	disallowedClass   = rt.NewClass(psychModule, "DisallowedClass", psychError)
	badAlias          = rt.NewClass(psychModule, "BadAlias", psychError)
	aliasesNotEnabled = rt.NewClass(psychModule, "AliasesNotEnabled", badAlias)
	anchorNotDefined  = rt.NewClass(psychModule, "AnchorNotDefined", badAlias)
)

const (
	loadKeywords = "filename: nil, fallback: nil, symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true"
	safeKeywords = "permitted_classes: [], permitted_symbols: [], aliases: false, " + loadKeywords
	bytesPerStep = 8
)

func define(b *rt.Builder) {
	module := b.Class(psychModule)
	module.StringConst("VERSION", "5.3.1")
	b.Class(rt.ObjectClass).Const("YAML", psychModule.Value())
	for _, class := range []*rt.Class{psychError, disallowedClass, badAlias, aliasesNotEnabled, anchorNotDefined} {
		b.Class(class)
	}
	for _, name := range syntaxErrorFields {
		b.Class(syntaxError).Def(name+"() -> data", func(c *call, self value, _ args) value {
			v, _ := c.Ivar(self, rt.Intern(name))
			return v
		})
	}

	static := module.Static()
	defineTree(static)
	for _, form := range []struct {
		name, keywords string
		rules          rules
	}{
		{"load", safeKeywords, rules{symbols: true}},
		{"safe_load", safeKeywords, rules{}},
		{"unsafe_load", loadKeywords, trusting},
	} {
		static.Def(form.name+"(source, "+form.keywords+") -> data", func(c *call, _ value, a args) value {
			return newLoader(c, form.rules, a[0], rt.Nil).first()
		}).Calls("#read")
		static.Def(form.name+"_file(path, "+form.keywords+") -> data", func(c *call, _ value, a args) value {
			return newLoader(c, form.rules, send(c, constant(c, "File"), "read", a[0]), a[0]).first()
		}).Calls("File.read(...)")
	}
	static.Def("load_stream(source, "+loadKeywords+", &block) -> data", func(c *call, _ value, a args) value {
		return newLoader(c, trusting, a[0], rt.Nil).all()
	}).Yields("data").Calls("#read")
	static.Def("safe_load_stream(source, "+safeKeywords+", &block) -> data", func(c *call, _ value, a args) value {
		return newLoader(c, rules{}, a[0], rt.Nil).all()
	}).Yields("data").Calls("#read")

	static.Def("dump(value, io = nil, options = nil)", func(c *call, _ value, a args) value { return dumpTo(c, a, false) }).Calls("#write")
	static.Def("safe_dump(value, io = nil, options = nil)", func(c *call, _ value, a args) value { return dumpTo(c, a, true) }).Calls("#write")
	static.Def("dump_stream(*values) -> String", func(c *call, _ value, a args) value { return dump(c, a, rt.Nil, false) })
	static.Def("to_json(value) -> String", toJSON)
	b.Class(rt.ObjectClass).Def("to_yaml(options = nil) -> String", func(c *call, self value, a args) value {
		return dump(c, args{self}, a.At(0), false)
	})
}

func dumpTo(c *call, a args, safe bool) value {
	stream, options := a.At(1), a.At(2)
	if c.Kind(stream) == rt.KindHash {
		stream, options = rt.Nil, stream
	}
	text := dump(c, a[:1], options, safe)
	if c.IsNil(stream) {
		return text
	}
	send(c, stream, "write", text)
	return stream
}

func send(c *call, receiver value, method string, a ...value) value {
	return c.Send(receiver, rt.Intern(method), a...)
}

func constant(c *call, name string) value { return c.Const(rt.ObjectClass, rt.Intern(name)) }
