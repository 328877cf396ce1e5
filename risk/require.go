package risk

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
)

// require follows require, require_relative and autoload.
func (a *analysis) require(how string, features value) {
	names := a.names(features)
	certain := a.assurance(len(names)) == replaces
	for _, name := range names {
		switch {
		case how == "require_relative":
			if p := a.world.Relative(a.scope.source.program, name); p != nil {
				a.loadFile(&source{program: p, library: a.scope.source.library}, certain)
			}
		case isPattern(name):
			for _, feature := range a.world.Features() {
				if matches(name, feature) {
					a.load(a.world.Require(feature), false)
				}
			}
		default:
			a.load(a.world.Require(strings.TrimSuffix(name, ".rb")), certain)
		}
	}
}

// load adds a library's natives, and follows its Ruby.
func (a *analysis) load(library *Library, certain bool) {
	h := a.heap
	if library == nil || slices.Contains(h.libraries, library) {
		return
	}
	h.libraries = append(h.libraries, library)
	a.onUndo(func() { h.libraries = h.libraries[:len(h.libraries)-1] })
	a.relayout()
	a.defined(anyConstant)
	for _, feature := range library.Requires {
		a.load(a.world.Require(feature), certain)
	}
	if library.Source != nil {
		a.loadFile(&source{program: library.Source, library: true}, certain)
	}
}

// loadFile follows a file, unless that was done before. Its top level runs once
// however it is reached, but only a certain require can replace definitions.
func (a *analysis) loadFile(src *source, certain bool) {
	h, p := a.heap, src.program
	same := func(other *ast.Program) bool { return other == p }
	if slices.ContainsFunc(h.required, same) {
		return
	}
	// A file that was compiled again takes the place of its older self.
	was := h.required
	h.required = append(slices.DeleteFunc(slices.Clone(was), func(other *ast.Program) bool { return other.File == p.File }), p)
	a.onUndo(func() { h.required = was })
	a.earn(p)

	saved, active := a.cursor, a.active
	file := a.newActivation(a.fileScope(src), nil)
	file.scope.own = declare(p.Locals)
	a.act.edges = append(a.act.edges, &edge{place: place{pos: a.site.Position(), path: a.path}, to: file, step: Step{Kind: "require of", Name: p.File}})
	a.cursor, a.active = cursor{act: file, scope: file.scope, site: p}, nil
	a.statement(p.Body, certain)
	a.cursor, a.active = saved, active
}
