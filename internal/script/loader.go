package script

import (
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
)

// Loader finds the code that one interpreter's scripts require.
type Loader struct {
	Registry *modules.Registry
	// Running is the program being evaluated, or nil.
	Running *Program
	// Required says, by canonical path, which files have been loaded.
	Required map[string]bool

	// reading is set while a file of computed code is being read.
	reading bool
	// texts holds some texts of eval, compiled, and textBytes their size.
	texts     map[textKey]*Program
	textBytes int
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

// Sources returns what the runtime needs to find the code that a snapshot names.
func (l *Loader) Sources() rt.Sources {
	return rt.Sources{Library: l.Registry.Find, Compile: l.recompile}
}

// recompile compiles a script again, unless it is a library's that this process has.
func (l *Loader) recompile(name, source string, inherited []string) (*bytecode.Func, error) {
	compile := func() (*Program, error) { return Compile(name, source, inherited) }
	if isMade(inherited) {
		compile = func() (*Program, error) { return compileMade(name, source, inherited) }
	} else if feature, ok := strings.CutPrefix(name, rt.LibraryFilePrefix); ok {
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
