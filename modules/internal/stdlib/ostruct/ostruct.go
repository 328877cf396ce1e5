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

	symTable   = rt.Intern("@table")
	symInspect = rt.Intern("inspect")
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
