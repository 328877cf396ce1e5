package walker

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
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
			} else {
				a.blind = true
			}
		case isPattern(name):
			for _, feature := range a.world.Features() {
				if matches(name, feature) {
					a.load(a.world.Require(feature), false)
				}
			}
		default:
			library := a.world.Require(strings.TrimSuffix(name, ".rb"))
			if library == nil {
				a.doubts++
				a.blind = true
			}
			a.load(library, certain)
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
	for _, need := range library.Needs {
		a.load(need, certain)
	}
	if library.Source != nil {
		a.loadFile(&source{program: library.Source, library: true}, certain)
	}
}

type requiredFile struct {
	program *ast.Program
	certain bool
}

// loadFile follows a file, unless that was done before. Its top level runs once
// however it is reached, but only a certain require can replace definitions.
func (a *analysis) loadFile(src *source, certain bool) {
	h, p := a.heap, src.program
	// A file is loaded once, but may have been compiled again, and changed, since
	// a require that perhaps did not run.
	was := h.required
	i := slices.IndexFunc(was, func(f requiredFile) bool { return f.program.File == p.File })
	if i >= 0 {
		if was[i].certain || was[i].program == p {
			return
		}
		h.required, certain = slices.Delete(slices.Clone(was), i, i+1), false
	}
	h.required = append(slices.Clip(h.required), requiredFile{p, certain})
	a.onUndo(func() { h.required = was })
	a.earn(p, choose(src.library, workPerLibraryNode, workPerNode))

	saved, active := a.cursor, a.active
	file := a.newActivation(a.fileScope(src), nil)
	file.scope.own = declare(p.Locals)
	a.act.edges = append(a.act.edges, &edge{place: place{pos: a.site.Position(), path: a.path, rescued: a.rescued}, to: file, step: risk.Step{Kind: "require of", Name: p.File}})
	a.cursor, a.active = cursor{act: file, scope: file.scope, site: p}, nil
	a.statement(p.Body, certain)
	a.cursor, a.active = saved, active
}
