package walker

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// require follows require, require_relative and load. Site is the call that spells
// the name, in the file from.
func (a *analysis) require(how string, features value, from *source, site ast.Pos) {
	names := a.names(features)
	certain := a.assurance(len(names)) == replaces && how != "load"
	key := SiteKey(site)
	if a.loadFiles(from, a.world.Files(from.program.File, func(path string) bool { return path == key }), certain) {
		return
	}
	for _, name := range names {
		first, _ := FileKey(how, from.program.File, name)
		fits := func(path string) bool {
			return path != "" && path[0] != key[0] && (matches(name, path) || isPattern(name) && matches(name, path+".rb"))
		}
		found := a.loadFiles(from, a.world.Files(first, fits), certain && !isPattern(name))
		switch {
		case how != "require":
		case isPattern(name):
			for _, feature := range a.world.Features() {
				// A library that computes a name is after a file of its own.
				if !matches(name, feature) || from.foreign {
					continue
				}
				// Following the Ruby of every library is too much work, so it counts as computed.
				if library := a.world.Require(feature); !strings.HasPrefix(name, wildcard) || !library.hasSource() {
					a.load(library, false)
					found = true
				}
			}
		default:
			library := a.world.Require(strings.TrimSuffix(name, ".rb"))
			a.load(library, certain)
			found = found || library != nil
		}
		switch {
		case a.mayLoadUnseen(how, name, found, from):
			a.loadComputed()
		case !found:
			a.doubts++
			a.blind = a.blind || !from.foreign
		}
	}
}

// loadFiles follows files, and reports whether there were any.
func (a *analysis) loadFiles(from *source, files []File, certain bool) bool {
	for _, file := range files {
		if file.Program == nil || !file.Foreign && a.mayHaveWritten(".rb") {
			a.loadComputed()
		}
		a.sawForeign = a.sawForeign || file.Foreign
		switch {
		case file.Foreign && a.outlining:
			a.outline(file.Program)
		case file.Program != nil:
			a.loadFile(&source{program: file.Program, library: from.library && !from.made, foreign: file.Foreign}, certain)
		}
	}
	return len(files) > 0
}

// mayLoadUnseen reports whether a name may lead to a file that the walker has not seen.
func (a *analysis) mayLoadUnseen(how, name string, found bool, from *source) bool {
	onPath := how == "require" && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "/")
	switch {
	case from.library && !from.made:
		return false
	case from.foreign:
		// It was seen in an earlier evaluation, when the files that it names were not needed.
		return !found && (from.epoch != a.epoch || !onPath || isPattern(name)) || strings.HasPrefix(name, wildcard)
	case isPattern(name):
		return !found || !onPath || strings.HasPrefix(name, wildcard)
	case onPath:
		return !found && a.holds(&a.heap.extendsPath, marked)
	}
	return !found && (how == "load" || from.epoch != a.epoch || a.mayHaveWritten(""))
}

// mayHaveWritten reports whether a call so far may make a file whose name visibly ends so.
func (a *analysis) mayHaveWritten(suffix string) bool {
	a.charge(len(a.reports) / 4)
	for _, r := range a.reports {
		if !r.profile.Changes() {
			continue
		}
		if suffix == "" || slices.ContainsFunc(slices.Concat(r.subjects...), func(name string) bool { return strings.HasSuffix(name, suffix) }) {
			return true
		}
	}
	return false
}

// loadComputed follows the loading of a file that is code made at run time.
func (a *analysis) loadComputed() {
	a.flag(&a.heap.loadsUnseen, marked)
	a.send(a.classNamed("File").value(), "read", &args{pos: []value{textValue}})
	a.computedCode(a.heap.main.value())
}

// autoload is what the first use of a constant requires.
type autoload struct {
	name     string
	features cell
	from     *source
	site     ast.Pos
}

func (a *analysis) autoload(classes value, in *args) {
	names := a.names(in.at(0))
	if slices.ContainsFunc(names, isPattern) {
		a.require("require", in.at(1), a.scope.source, a.site.Position())
		return
	}
	for _, class := range classes.only(kindClass) {
		for _, name := range names {
			m := class.module
			i := slices.IndexFunc(m.autoloads, func(old *autoload) bool { return old.name == name })
			if i < 0 {
				i, m.autoloads = len(m.autoloads), append(m.autoloads, &autoload{name: name, from: a.scope.source, site: a.site.Position()})
				a.onUndo(func() { m.autoloads = m.autoloads[:len(m.autoloads)-1] })
				a.defined(name)
				a.defined(anyConstant)
			}
			a.store(&m.autoloads[i].features, in.at(1))
		}
	}
}

// runAutoloads follows the files of a class's constants whose names fit a pattern.
func (a *analysis) runAutoloads(class *object, pattern string) {
	for _, part := range class.module.natives {
		if feature, promised := part.Autoloads[pattern]; promised {
			a.load(a.world.Require(feature), true)
		}
	}
	for _, promised := range class.module.autoloads {
		if class.module.constants.get(promised.name) == nil && matches(pattern, promised.name) {
			a.guarded(activeCall{class, promised.name, -2}, func() value {
				a.require("require", a.read(&promised.features), promised.from, promised.site)
				return value{}
			})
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
		if was[i].certain || was[i].program == p || p.Body == nil {
			return
		}
		h.required, certain = slices.Delete(slices.Clone(was), i, i+1), false
	}
	h.required = append(slices.Clip(h.required), requiredFile{p, certain})
	a.onUndo(func() { h.required = was })
	src.epoch = a.epoch
	before := a.work
	a.earn(p, choose(src.library, workPerLibraryNode, choose(src.foreign, workPerForeignNode, workPerNode)))
	if src.library {
		earned := min(a.work-before, maxLibraryWork-a.libraryWork)
		a.work, a.libraryWork = before+earned, a.libraryWork+earned
	}

	saved, active := a.cursor, a.active
	file := a.newActivation(a.fileScope(src), nil)
	file.scope.own = declare(p.Locals)
	a.act.edges = append(a.act.edges, &edge{place: place{pos: a.site.Position(), path: a.path, rescued: a.rescued}, to: file, step: risk.Step{Kind: "require of", Name: p.File}})
	a.cursor, a.active = cursor{act: file, scope: file.scope, site: p}, nil
	a.statement(p.Body, certain)
	a.cursor, a.active = saved, active
}
