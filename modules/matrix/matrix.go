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

// Library is matrix.
var Library = &rt.Library{Names: []string{"matrix"}, Source: errorsSource + matrixSource + algebraSource + vectorSource}
