package resource

import "github.com/adjutant/adjutant/internal/data"

// MaxDepth bounds a document, so that Ruby's JSON can read it inside an [Answer].
const MaxDepth = 64

// Storable reports whether an object is no deeper than [MaxDepth], and has no number that JSON lacks.
func Storable(object map[string]any) bool { return data.Storable(object, MaxDepth) }
