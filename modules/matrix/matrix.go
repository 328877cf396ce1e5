// Package matrix is Ruby's matrix library: Matrix and Vector, without the
// eigenvalue and LUP decompositions.
package matrix

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/rt"
)

var (
	//go:embed errors.rb
	errorsSource string
	//go:embed matrix.rb
	matrixSource string
	//go:embed algebra.rb
	algebraSource string
	//go:embed vector.rb
	vectorSource string
)

var (
	// Library is matrix.
	Library = &rt.Library{Names: []string{"matrix"}, Define: define, Source: errorsSource + matrixSource + algebraSource + vectorSource}

	// module is included by both classes.
	module = rt.NewModule(rt.ObjectClass, "ExceptionForMatrix")
)

// define declares number, which gives its argument back. It tells the walker
// that an element is a number, without which every product of two elements would
// lead back into the whole library.
func define(b *rt.Builder) {
	b.Class(module).Private().Def("number(element) -> Float", func(_ *rt.Call, _ rt.Value, args rt.Args) rt.Value { return args[0] })
}
