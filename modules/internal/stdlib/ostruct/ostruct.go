// Package ostruct is Ruby's ostruct library: objects whose attributes appear as they are assigned.
package ostruct

import (
	_ "embed"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed ostruct.rb
var source string

var (
	// Library is ostruct.
	Library = &rt.Library{Names: []string{"ostruct"}, Define: define, Source: source}

	// protocols holds what other natives call on an OpenStruct. In Ruby, the
	// walker would follow each of these from every native that is given one.
	protocols = rt.NewModule(rt.ObjectClass, "OpenStructProtocols")

	symTable      = rt.Intern("@table")
	symOpenStruct = rt.Intern("OpenStruct")
	symInspect    = rt.Intern("inspect")
)

func define(b *rt.Builder) {
	d := b.Class(protocols)
	d.Def("==(other) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return rt.Bool(c.IsA(args[0], protocols) && c.Equal(table(c, self), table(c, args[0])))
	})
	d.Def("eql?(other) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return rt.Bool(c.IsA(args[0], protocols) && c.Eql(table(c, self), table(c, args[0])))
	})
	d.Def("hash() -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Int(int64(c.HashOf(table(c, self)) >> 2))
	})
	d.Def("inspect, to_s() -> String", inspect)
	d.Private().Def("respond_to_missing?(name, private = false) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		name := c.NewSymbol(strings.TrimSuffix(c.Symbol(args[0]).String(), "="))
		_, known := c.Hash(table(c, self)).Get(c, name.Value())
		return rt.Bool(known)
	})
	d.Private().Def("shadows!(name) -> Boolean", shadows)
	d.Private().Def("refuse_change!() -> nil", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		refusal := c.NewError(rt.FrozenError, "can't modify frozen %s: %s", c.ClassOf(self), c.Str(inspect(c, self, nil)))
		c.SetIvar(refusal, rt.FieldReceiver, self)
		return c.RaiseValue(refusal)
	})
}

// shadows reports whether a field needs a method of its own. Fields are served by
// method_missing, so only one does whose name is taken by a method of every OpenStruct.
func shadows(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	in, name := c.Interp(), c.Symbol(args[0])
	if text := name.String(); strings.HasSuffix(text, "!") || text == "initialize" || text == "method_missing" {
		return rt.False
	}
	base := c.Class(c.Const(rt.ObjectClass, symOpenStruct))
	found := in.FindMethod(c.ClassOf(self), name)
	return rt.Bool(found != nil && in.FindMethod(base, name) != nil && in.Inherits(base, found.Owner))
}

// table is the fields, of which there are none before initialize has run.
func table(c *rt.Call, self rt.Value) rt.Value {
	if fields, ok := c.Ivar(self, symTable); ok {
		return fields
	}
	return c.NewHash(0).Value()
}

func inspect(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	out := c.NewBuffer(0)
	out.Append(c, "#<"+c.Inspect(c.ClassOf(self).Value()))
	entered := c.Guard(symInspect, self, rt.Nil, func() {
		separator := " "
		for name, value := range c.Hash(table(c, self)).All {
			out.Append(c, separator+c.ToS(name).Text()+"=")
			out.Append(c, c.Inspect(value))
			separator = ", "
		}
	})
	if !entered {
		out.Append(c, " ...")
	}
	out.Append(c, ">")
	return out.Value()
}
