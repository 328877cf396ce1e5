// Package format is Ruby's two template languages: that of Kernel#format, printf
// and String#%, and that of Array#pack and String#unpack.
package format

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// The runtime's names, as every library spells them.
type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

var symWrite = rt.Intern("write")

// Define declares the methods that take a template.
func Define(b *rt.Builder) {
	b.Kernel().Def("format, sprintf(*arguments) -> String", func(c *call, _ value, args arguments) value {
		if len(args) == 0 {
			c.Raise(rt.ArgumentError, "too few arguments")
		}
		return sprintf(c, args[0], args[1:]).Value()
	}).Uses(rt.Conversion)
	b.Kernel().Def("printf(*arguments) -> nil", kernelPrintf).Does(rt.Prints).Uses(rt.Conversion | rt.Streaming).Calls("#write")
	str := b.Class(rt.StringClass)
	str.Def("%(arguments) -> String", func(c *call, self value, args arguments) value {
		if list, ok := c.AsArray(args[0]); ok {
			// A copy, since to_s may change the array.
			args = c.Array(c.ArrayOf(list.Values()...)).Values()
		}
		return sprintf(c, self, args).Value()
	}).Uses(rt.Conversion | rt.Coercion)
	str.Def("unpack(template, offset: 0, &block)", stringUnpack)
	str.Def("unpack1(template, offset: 0)", stringUnpack1)
	b.Class(rt.ArrayClass).Def("pack(template, buffer: nil) -> String", arrayPack)
}

func kernelPrintf(c *call, _ value, args arguments) value {
	switch {
	case len(args) == 0:
	case c.Kind(args[0]) == rt.KindString:
		c.Print(effect.Stdout, sprintf(c, args[0], args[1:]).Text())
	case len(args) == 1:
		c.Raise(rt.ArgumentError, "too few arguments")
	default:
		c.Send(args[0], symWrite, c.Labelled(sprintf(c, args[1], args[2:]).Value()))
	}
	return rt.Nil
}
