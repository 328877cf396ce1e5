package walker

import (
	"fmt"
	"slices"
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// World is what the walker knows about natives. Its answers must not depend on
// what a script has done, and it must give the same pointer for the same thing.
type World interface {
	// Loaded lists the libraries that need no require, the core first.
	Loaded() []*Library
	// Require gives what require(feature) would load, or nil.
	Require(feature string) *Library
	// Features lists every name that Require knows.
	Features() []string
	// Files lists the files that the program can be seen to load, among those whose
	// [FileKey] has this first part and an accepted second.
	Files(from string, accepts func(path string) bool) []File
}

// File is a file of Ruby that a program may load.
type File struct {
	Path string
	// Program is nil if the file is code made at run time.
	Program *ast.Program
	// Foreign says that it is on the host's load path, and so not the script's own work.
	Foreign bool
}

// FileKey returns the two parts under which a [World] knows the file that a call of
// require, require_relative or load names, in the file from.
func FileKey(how, from, name string) (string, string) {
	if how == "require_relative" {
		return from, name
	}
	return "\x00" + how, name
}

// SiteKey is the second part of the key of a file whose path a call works out. The
// first is the file that the call stands in.
func SiteKey(call ast.Pos) string { return fmt.Sprintf("\x01%d:%d", call.Line, call.Column) }

// Library is a set of natives that load together. It must not change once the
// walker has seen it.
type Library struct {
	// Name is what a saved history calls it.
	Name string
	// Core marks the language's own classes, whose reflective methods the walker follows by their meaning.
	Core bool
	// Needs lists the libraries that load first.
	Needs []*Library
	// Classes holds what the library defines or adds to, by full name.
	Classes map[string]*Class
	// Globals gives the class of each global that is not plain data.
	Globals map[string]string
	// Source is the part written in Ruby. Its findings are reported at the
	// script's call.
	Source *ast.Program
	// Summarized says that Classes stands for Ruby that is not followed. A method of
	// such a library may call any method of a script's subclass.
	Summarized bool
	// Sends holds the names of the methods that such Ruby may call.
	Sends map[string]bool

	indexOnce sync.Once
	index     libraryIndex
}

// Class is a library's part of a class or module. An object that is alone of
// its kind, such as ENV, is an instance of a class that no constant names.
type Class struct {
	Module   bool
	Super    string // empty for Object, and where the library only adds to the class
	Includes []string
	Extends  []string
	// Methods and ClassMethods are keyed by the name a script calls.
	Methods, ClassMethods map[string]*Native
	// Constants gives the class of each constant's value, or "" for a number or symbol.
	// Nested classes need no entry.
	Constants map[string]string
	// Aliases gives the full name of the class that a constant is another name for.
	Aliases map[string]string
	// Autoloads gives the library that the first use of a constant requires.
	Autoloads map[string]string
}

// Native describes one method written in Go.
type Native struct {
	// Name is what reports call it: "File.delete", "Pathname#delete", "puts".
	Name    string
	Profile risk.Profile
	// Narrow gives the profile of a call from what the source shows of its arguments.
	Narrow   func(Arguments) risk.Profile
	Subjects []Subject
	// Signature holds its parameters. If nil, it takes any arguments.
	Signature *rt.Signature
	// Check, Instead and Fold are as the native declares them.
	Check   func(args []any, keywords map[string]any) error
	Instead string
	Fold    func(args []string) string
	MinArgs int
	Private bool
	// Traits and Protocols are as the native declares them.
	Traits    rt.Trait
	Protocols rt.Protocol
	// Once says that the block runs at most once.
	Once bool
	// Enumerates says that without a block it gives an enumerator.
	Enumerates bool
	// Opaque says that it may call any method of its arguments, keep them and
	// its block, and do the same to whatever another opaque native kept.
	Opaque bool
	// Returns lists the classes of the result. "Array<Pathname>" is a container
	// that holds them, "self" the receiver, "block" the block's result and "data"
	// plain data. With none, the result is plain data, anything reachable from the
	// call, or an instance of one of the library's classes.
	Returns []string
	// Yields lists the classes of the block's arguments, as Returns does.
	Yields []string
	// Calls lists the natives that it may call for the script: "File.open",
	// "File#write", or "#write" for that method of anything it was given.
	// "File.open(...)" says that it passes its own arguments on, and
	// "#write if name:" that it makes the call only when given that keyword.
	// "require find" says that it loads that library.
	Calls []string
	// Streams lists the methods that it may call on a file among its arguments. One
	// written "$stdout.<<" is called on that stream instead.
	Streams []string
}

// Subject says which argument a native acts on.
type Subject struct {
	// Kind is a provenance kind, such as "File" or "Host".
	Kind string
	// Keyword names the argument. If empty, Position counts from zero.
	Keyword  string
	Position int
	// Rest says that every later positional argument is a subject too.
	Rest bool
	// Tags says what is done to it. If empty, that is all of the profile's tags.
	Tags []risk.Tag
	// Simulated says that nothing real is touched, so no grant is needed.
	Simulated bool
}

// Arguments is what the source shows of one call's arguments. It never stands
// for a call with a splat.
type Arguments struct {
	Positional []Literal
	Keywords   map[string]Literal
}

// Literal is an argument, which is Known if it is a certain string or symbol.
type Literal struct {
	Text  string
	Known bool
}

// libraryIndex is what every analysis would otherwise work out again.
type libraryIndex struct {
	names []string // of classes, sorted
	// handles are the classes with an instance method that is risky or calls one.
	// The walker follows
	// their instances by class, and all others as plain data.
	handles []string
	// data lists by name the instance methods that plain data may have.
	data      map[string][]*Native
	dataNames []string
	// registries lists by class the constants that are hashes.
	registries map[string][]string
}

func (l *Library) hasSource() bool {
	return l != nil && (l.Source != nil || slices.ContainsFunc(l.Needs, (*Library).hasSource))
}

// universal reports whether a class holds the methods of every object or class.
func universal(class string) bool {
	switch class {
	case "Object", "Kernel", "BasicObject", "Module", "Class":
		return true
	}
	return false
}

func (l *Library) indexed() *libraryIndex {
	l.indexOnce.Do(func() {
		x := &l.index
		x.names = sortedKeys(l.Classes)
		x.data, x.registries = map[string][]*Native{}, map[string][]string{}
		for _, name := range x.names {
			class := l.Classes[name]
			for constant, of := range class.Constants {
				if of == "Hash" {
					x.registries[name] = append(x.registries[name], constant)
				}
			}
			slices.Sort(x.registries[name])
			switch {
			case universal(name):
			case l.hasRiskyMethod(name):
				if !class.Module {
					x.handles = append(x.handles, name)
				}
			default:
				for method, native := range class.Methods {
					x.data[method] = append(x.data[method], native)
				}
			}
		}
		x.dataNames = sortedKeys(x.data)
	})
	return &l.index
}

// hasRiskyMethod looks through a class and its superclasses in this library.
func (l *Library) hasRiskyMethod(name string) bool {
	for range len(l.Classes) {
		class := l.Classes[name]
		if class == nil || universal(name) {
			break
		}
		if class.hasRiskyMethod() {
			return true
		}
		name = class.Super
	}
	return false
}

func (c *Class) hasRiskyMethod() bool {
	for _, native := range c.Methods {
		if native.Profile.Risky() || len(native.Calls) > 0 {
			return true
		}
	}
	return false
}

func sortedKeys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
