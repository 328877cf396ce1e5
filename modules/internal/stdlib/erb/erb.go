// Package erb is Ruby's erb library. A template is translated here into Ruby, which
// erb.rb evaluates.
package erb

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/cgi"
)

//go:embed erb.rb
var source string

// Library is erb.
var Library = &rt.Library{
	Names: []string{"erb", "erb/escape", "erb/util", "erb/version"}, Needs: []*rt.Library{cgi.Library}, Define: define, Source: source,
}

var translatorModule = rt.NewModule(rt.ObjectClass, "ERBTranslator")

// growth bounds the bytes of Ruby for one byte of a template, besides the variable's name.
const growth = 16

func define(b *rt.Builder) {
	native := b.Class(translatorModule).Static().Def("translate(template, trim_mode, variable) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		template, mode, variable := c.Str(args[0]), "", c.Str(args[2])
		if !c.IsNil(args[1]) {
			mode = c.ToS(args[1]).Text()
		}
		c.Step(len(template) / 8)
		c.Charge(rt.Product(len(template)+1, growth+len(variable)/2))
		return c.NewString(translate(template, mode, variable))
	})
	native.Fold = func(args []string) string { return translate(args[0], args[1], args[2]) }
}
