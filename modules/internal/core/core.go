// Package core is Ruby's core classes, one sub-package for each family.
package core

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
	"github.com/adjutant/adjutant/modules/internal/core/collection"
	"github.com/adjutant/adjutant/modules/internal/core/enumerable"
	"github.com/adjutant/adjutant/modules/internal/core/format"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/modules/internal/core/pattern"
	"github.com/adjutant/adjutant/modules/internal/core/text"
)

// families lists the declarations of the core, in the order they are made.
var families = []func(*rt.Builder){
	object.Define,
	enumerable.Define,
	numeric.Define,
	text.Define,
	format.Define,
	pattern.Define,
	collection.Define,
	clock.Define,
	defineSealed,
}

// Define declares the core classes.
func Define(b *rt.Builder) {
	for _, define := range families {
		define(b)
	}
}
