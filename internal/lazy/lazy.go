// Package lazy puts off work that would otherwise be done as every process starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles pattern the first time that it is called.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
