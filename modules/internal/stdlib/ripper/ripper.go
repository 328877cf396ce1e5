// Package ripper is the part of Ruby's ripper that scripts use on source code: its
// tokens, and whether it is valid.
package ripper

import (
	_ "embed" // for the Ruby files

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/strscan"
)

var (
	//go:embed lexer.rb
	lexer string
	//go:embed ripper.rb
	entry string
)

// Library is ripper.
var Library = &rt.Library{
	Names: []string{"ripper"}, Needs: []*rt.Library{strscan.Library}, Define: define, Source: lexer + entry,
	Summary: &rt.Summary{Streams: map[string][]string{"lex": {"read"}, "tokenize": {"read"}, "sexp": {"read"}}},
}

var ripperClass = rt.NewClass(rt.ObjectClass, "Ripper", rt.ObjectClass)

func define(b *rt.Builder) {
	b.Class(ripperClass).Static().Def("__check__(source) -> nil", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		// The code is never run, so no policy need forbid it.
		c.Interp().Loader.CompileText(c, rt.EvalText{Source: c.Str(args[0]), File: "-", Scopes: [][]string{nil}, InMethod: true, Own: true})
		return rt.Nil
	})
	b.Exclude(rt.Exclusion{Owner: ripperClass, Methods: "new, sexp_raw, slice", Instead: "use Ripper.lex"})
}
