// Package core is Ruby's core classes, one sub-package for each family.
package core

import (
	"github.com/adjutant/adjutant/internal/rt"
	"github.com/adjutant/adjutant/modules/core/clock"
	"github.com/adjutant/adjutant/modules/core/collection"
	"github.com/adjutant/adjutant/modules/core/enumerable"
	"github.com/adjutant/adjutant/modules/core/format"
	"github.com/adjutant/adjutant/modules/core/numeric"
	"github.com/adjutant/adjutant/modules/core/object"
	"github.com/adjutant/adjutant/modules/core/pattern"
	"github.com/adjutant/adjutant/modules/core/text"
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
}

// Define declares the core classes.
func Define(b *rt.Builder) {
	for _, define := range families {
		define(b)
	}
}
