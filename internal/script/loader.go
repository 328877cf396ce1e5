package script

import (
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script/hint"
	"github.com/adjutant/adjutant/modules"
)

// Loader finds the code that one interpreter's scripts require.
type Loader struct {
	Registry *modules.Registry
	// Running is the program being evaluated, or nil.
	Running *Program
	// Required says, by canonical path, which files have been loaded.
	Required map[string]bool
}

// Require implements rt.Loader.
func (l *Loader) Require(c *rt.Call, name string) bool {
	library := l.Registry.Find(name)
	if library == nil {
		exception := c.NewError(rt.LoadError, "cannot load such file -- %s", name)
		e := rt.Write[rt.Exception](c, exception)
		e.Code, e.Hint = "unknown-library", hint.Library(name, l.Registry.All())
		c.SetIvar(exception, rt.Intern("path"), c.NewString(name))
		c.RaiseValue(exception)
	}
	return c.Load(library)
}

// librarySources holds the Program of each *rt.Library that has Ruby of its own.
var librarySources sync.Map

// libraryProgram compiles a library's Source, once in a process.
func libraryProgram(library *rt.Library) (*Program, error) {
	if p, ok := librarySources.Load(library); ok {
		return p.(*Program), nil
	}
	p, err := Compile(rt.LibraryFilePrefix+library.Names[0], library.Source, nil)
	if err != nil {
		return nil, err
	}
	shared, _ := librarySources.LoadOrStore(library, p)
	return shared.(*Program), nil
}

// Compile implements rt.Loader.
func (l *Loader) Compile(c *rt.Call, library *rt.Library) *bytecode.Func {
	p, err := libraryProgram(library)
	if err != nil {
		c.Raise(rt.LoadError, "%s", err)
	}
	return p.Top
}

// RequireRelative implements rt.Loader.
func (l *Loader) RequireRelative(c *rt.Call, name string) bool {
	var found *relative
	if l.Running != nil {
		found = l.Running.relatives[relativeKey{c.Interp().Site().File, name}]
	}
	switch {
	case found == nil:
		c.Raise(rt.LoadError, "require_relative takes a literal path, and runs in the evaluation that names it")
	case found.program == nil:
		c.Raise(rt.LoadError, "%s", found.failure)
	case l.Required[found.program.Name()]:
		return false
	}
	if l.Required == nil {
		l.Required = map[string]bool{}
	}
	file, loaded := found.program.Name(), false
	l.Required[file] = true
	defer func() { l.Required[file] = loaded }()
	c.RunFile(found.program.Top)
	loaded = true
	return true
}

// Sources returns what the runtime needs to find the code that a snapshot names.
func (l *Loader) Sources() rt.Sources {
	return rt.Sources{Library: l.Registry.Find, Compile: l.recompile}
}

// recompile compiles a script again, unless it is a library's that this process has.
func (l *Loader) recompile(name, source string, inherited []string) (*bytecode.Func, error) {
	compile := func() (*Program, error) { return Compile(name, source, inherited) }
	if feature, ok := strings.CutPrefix(name, rt.LibraryFilePrefix); ok {
		if library := l.Registry.Find(feature); library != nil && library.Source == source {
			compile = func() (*Program, error) { return libraryProgram(library) }
		}
	}
	p, err := compile()
	if err != nil {
		return nil, err
	}
	return p.Top, nil
}
