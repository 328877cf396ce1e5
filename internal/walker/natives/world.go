// Package natives describes the runtime's natives to the walker.
package natives

import (
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/walker"
)

// Registry is where one interpreter finds libraries.
type Registry interface {
	Find(name string) *rt.Library
	All() []*rt.Library
	// IsAdded reports whether the host registered a library.
	IsAdded(*rt.Library) bool
}

// World is the natives of one interpreter. It does no work until it is asked.
type World struct {
	Registry Registry
	// Source gives the syntax tree of a library's Ruby, or nil.
	Source func(*rt.Library) *ast.Program
	// Preloaded lists what the host has loaded.
	Preloaded []*rt.Library

	added map[*rt.Library]*walker.Library
}

var (
	coreLibraries = sync.OnceValue(describeCore)
	// standardLibraries holds the *walker.Library of each *rt.Library that all
	// interpreters share.
	standardLibraries sync.Map
)

// Loaded implements walker.World.
func (w *World) Loaded() []*walker.Library {
	core := coreLibraries()
	loaded := core[:len(core):len(core)]
	for _, l := range w.Preloaded {
		loaded = append(loaded, w.library(l))
	}
	return loaded
}

// Require implements walker.World.
func (w *World) Require(feature string) *walker.Library {
	if l := w.Registry.Find(feature); l != nil {
		return w.library(l)
	}
	return nil
}

// Features implements walker.World.
func (w *World) Features() (features []string) {
	for _, l := range w.Registry.All() {
		features = append(features, l.Names...)
	}
	return features
}

// Files implements walker.World for a program that names no other file.
func (w *World) Files(string, func(string) bool) []walker.File { return nil }

func (w *World) library(l *rt.Library) *walker.Library {
	if known, ok := standardLibraries.Load(l); ok {
		return known.(*walker.Library)
	}
	if known := w.added[l]; known != nil {
		return known
	}
	added := w.Registry.IsAdded(l)
	library := describeLibrary(l, added)
	library.Name = l.Names[0]
	for _, need := range l.Needs {
		library.Needs = append(library.Needs, w.library(need))
	}
	if l.Source != "" {
		library.Source = w.Source(l)
	}
	if l.Summary != nil && library.Source != nil {
		summarize(library, l.Summary)
	}
	if added {
		if w.added == nil {
			w.added = map[*rt.Library]*walker.Library{}
		}
		w.added[l] = library
		return library
	}
	shared, _ := standardLibraries.LoadOrStore(l, library)
	return shared.(*walker.Library)
}
