// Package didyoumean is the part of Ruby's did_you_mean that scripts call: the spell checker and its two distances.
package didyoumean

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed spelling.rb
var source string

// Define declares the module, which CRuby has without require.
func Define(b *rt.Builder) { b.Class(rt.ObjectClass).Autoload("DidYouMean", "did_you_mean") }

// Library is did_you_mean.
var Library = &rt.Library{
	Names:  []string{"did_you_mean", "did_you_mean/levenshtein", "did_you_mean/jaro_winkler", "did_you_mean/spell_checker"},
	Source: source, Summary: new(rt.Summary),
}
