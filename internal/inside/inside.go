// Package inside lets the project's own commands see what hosts cannot.
package inside

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Runtime gives the runtime of an *adjutant.Interpreter, for use on the goroutine
// that is running its script or between evaluations. The root package sets it.
var Runtime func(interpreter any) *rt.Interp
