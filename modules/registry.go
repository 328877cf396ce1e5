// Package modules is the registry of what a script can require: Ruby's standard
// library, and the modules that a host registers. The interpreter keeps one, so a host
// has no need to import this package. Its sub-packages effects, mcp and sample are for hosts.
package modules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/builtins"
)

// Registry finds libraries by name. The zero value holds the standard ones.
type Registry struct {
	// LoadPath lists the absolute folders in which require looks for any other name.
	LoadPath []string
	added    []*rt.Library
}

// Core returns the core classes, which it declares once in a process.
func Core() *rt.Library {
	rt.Boot(always...)
	return rt.Core()
}

// Builtins returns what the runtime needs from the libraries.
func Builtins() rt.Builtins { return builtins.New() }

// builtIn lists what CRuby lets a script require although it is there already.
var builtIn = &rt.Library{Names: []string{
	"set", "pp", "pathname", "rational", "complex", "enumerator", "monitor", "rubygems", "rubygems/version",
	"rbconfig", "thread", "io/wait", "prettyprint", "fiber", "enumerator/lazy", "ruby2_keywords", "rubygems/requirement",
}}

// Add registers a library, refusing a name that is taken.
func (r *Registry) Add(l *rt.Library) error {
	for _, name := range l.Names {
		if r.Find(name) != nil {
			return fmt.Errorf("a module named %q is registered already", name)
		}
	}
	r.added = append(slices.Clip(r.added), l) // a copy of the registry may share the list
	return nil
}

// Find is the library that require means by name, or nil.
func (r *Registry) Find(name string) *rt.Library {
	name = strings.TrimSuffix(name, ".rb")
	for _, l := range r.All() {
		if slices.Contains(l.Names, name) {
			return l
		}
	}
	return nil
}

// IsAdded reports whether l was registered with Add.
func (r *Registry) IsAdded(l *rt.Library) bool { return slices.Contains(r.added, l) }

// All lists every library that can be required, the host's first.
func (r *Registry) All() []*rt.Library {
	return slices.Concat(r.added, standard, []*rt.Library{builtIn})
}

// IsStandard reports whether l is one of Ruby's own libraries, not the host's.
func (r *Registry) IsStandard(l *rt.Library) bool { return !slices.Contains(r.added, l) }
