// Package matrix is Ruby's matrix library: Matrix and Vector.
package matrix

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	//go:embed errors.rb
	errorsSource string
	//go:embed matrix.rb
	matrixSource string
	//go:embed algebra.rb
	algebraSource string
	//go:embed lup.rb
	lupSource string
	//go:embed eigen.rb
	eigenSource string
	//go:embed vector.rb
	vectorSource string
)

// Library is matrix.
var Library = &rt.Library{
	Names: []string{"matrix"}, Define: define, Summary: new(rt.Summary),
	Source: errorsSource + matrixSource + algebraSource + lupSource + eigenSource + vectorSource,
}

// define declares __number__, which gives its receiver back. It tells the walker
// that an element is a number, without which every product of two elements would
// lead back into the whole library.
func define(b *rt.Builder) {
	b.Class(rt.BasicObjectClass).Private().Def("__number__() -> Float", func(_ *rt.Call, self rt.Value, _ rt.Args) rt.Value { return self })
}
