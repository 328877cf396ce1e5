// Package vm is what the author of a module writes against.
//
// A [Module] declares functions and classes, each with a risk profile. Its
// natives get a [Call], through which they read and make each [Value]. Reading
// through the Call is what carries labels from arguments to results, so a native
// needs no label logic of its own. Sub-package effect is the seam to the world
// outside.
package vm
