// Package assess shows the runtime's natives to the risk walker.
package assess

import (
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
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

	added map[*rt.Library]*risk.Library
}

var (
	coreLibraries = sync.OnceValue(describeCore)
	// standardLibraries holds the *risk.Library of each *rt.Library that all
	// interpreters share.
	standardLibraries sync.Map
)

// Loaded implements risk.World.
func (w *World) Loaded() []*risk.Library {
	core := coreLibraries()
	loaded := core[:len(core):len(core)]
	for _, l := range w.Preloaded {
		loaded = append(loaded, w.library(l))
	}
	return loaded
}

// Require implements risk.World.
func (w *World) Require(feature string) *risk.Library {
	if l := w.Registry.Find(feature); l != nil {
		return w.library(l)
	}
	return nil
}

// Features implements risk.World.
func (w *World) Features() (features []string) {
	for _, l := range w.Registry.All() {
		features = append(features, l.Names...)
	}
	return features
}

// Relative implements risk.World for a program that names no other file.
func (w *World) Relative(*ast.Program, string) *ast.Program { return nil }

func (w *World) library(l *rt.Library) *risk.Library {
	if known, ok := standardLibraries.Load(l); ok {
		return known.(*risk.Library)
	}
	if known := w.added[l]; known != nil {
		return known
	}
	added := w.Registry.IsAdded(l)
	library := describeLibrary(l, added)
	for _, need := range l.Needs {
		library.Needs = append(library.Needs, w.library(need))
	}
	if l.Source != "" {
		library.Source = w.Source(l)
	}
	if added {
		if w.added == nil {
			w.added = map[*rt.Library]*risk.Library{}
		}
		w.added[l] = library
		return library
	}
	shared, _ := standardLibraries.LoadOrStore(l, library)
	return shared.(*risk.Library)
}
