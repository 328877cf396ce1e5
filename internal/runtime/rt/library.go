package rt

import (
	"slices"
	"sync"
)

// Library is what require loads. It is declared once in a process, when the
// first interpreter asks for it, and shared from then on.
type Library struct {
	// Names lists what require may call it, the usual name first.
	Names []string
	// Doc says what the library is for, in the guide.
	Doc string
	// Needs lists the libraries to load first. It must include any whose classes
	// Define extends or inherits from.
	Needs []*Library
	// Define declares the library's natives. It may be nil.
	Define func(b *Builder)
	// Source is Ruby that runs after Define, in each interpreter that loads the
	// library. Backtraces and risky calls are attributed to its caller.
	Source string
	// Summary, if set, declares the risk of Source, so that the walker need not follow it.
	Summary *Summary

	once       sync.Once
	classes    []*Class
	natives    []*Native
	globals    map[*Symbol]*Global
	extensions []Extension
	exclusions []Exclusion
	order      uint32
	catalogued sync.Once
	contents   catalogue
}

// Summary declares that a library's Ruby makes no risky call but these. The walker
// then takes its methods for natives.
type Summary struct {
	// Streams lists, by the name of a method, what that method may call on a stream
	// among its arguments, or, written "$stdout.<<", on that stream.
	Streams map[string][]string
	// Calls lists, by the name of a method, the risky natives that it calls, as [Native.Calls] does.
	Calls map[string][]string
	// Listens names the methods that may call any method of their arguments, then or later.
	Listens []string
}

// Extension is one thing that a library adds to a class that is not its own.
// Loading the library puts it in the interpreter's overlay.
type Extension struct {
	Class *Class
	// One of these is set.
	Method   *Method
	Constant *Constant
	Include  *Class
}

// coreLibrary is what every interpreter starts with.
var coreLibrary Library

// Boot declares the core table, the first time it is called.
func Boot(parts ...func(*Builder)) {
	coreLibrary.once.Do(func() {
		coreLibrary.Names = []string{"core"}
		coreLibrary.declare(append([]func(*Builder){declareBuiltin}, parts...)...)
		sealSymbols()
	})
}

// Core is the library that every interpreter starts with.
func Core() *Library { return &coreLibrary }

// Declare runs Define, and that of the libraries it needs, unless that is done.
func (l *Library) Declare() {
	l.once.Do(func() {
		for _, need := range l.Needs {
			need.Declare()
		}
		if l.Define != nil {
			l.declare(l.Define)
		}
	})
}

func (l *Library) declare(parts ...func(*Builder)) {
	b := &Builder{library: l}
	for _, part := range parts {
		part(b)
	}
	var pristine Interp
	var settle func(k *Class)
	settle = func(k *Class) {
		if k != nil && k.ancestors == nil && k.library == l {
			settle(k.super)
			k.ancestors = pristine.linearize(k)
		}
	}
	for _, k := range l.classes {
		settle(k)
		settle(k.class)
	}
}

// Classes lists the classes that a declared library owns.
func (l *Library) Classes() []*Class { return l.classes }

// Natives lists every method that a declared library defines.
func (l *Library) Natives() []*Native { return l.natives }

// Globals lists the global variables that a declared library computes.
func (l *Library) Globals() map[*Symbol]*Global { return l.globals }

// Extensions lists what a declared library adds to others' classes.
func (l *Library) Extensions() []Extension { return l.extensions }

// Loaded lists the libraries that this interpreter has loaded, in order.
func (in *Interp) Loaded() []*Library { return in.loaded }

// Load loads a library, reporting false if it was loaded already.
func (c *Call) Load(l *Library) bool {
	in := c.in
	if slices.Contains(in.loaded, l) {
		return false
	}
	c.Decide()
	l.Declare()
	for _, need := range l.Needs {
		c.Load(need)
	}
	in.install(l)
	if l.Source != "" {
		loaded := false
		defer func() { // a limit may stop it half-way, and a later require starts again
			if !loaded {
				in.loaded = slices.DeleteFunc(in.loaded, func(other *Library) bool { return other == l })
			}
		}()
		c.RunFile(in.Loader.Compile(c, l))
		loaded = true
	}
	return true
}

// install gives the interpreter the natives of a declared library.
func (in *Interp) install(l *Library) {
	for _, x := range l.extensions {
		switch {
		case x.Method != nil:
			in.storeMethod(x.Class, x.Method.Name, x.Method)
		case x.Constant != nil:
			in.storeConstant(x.Class, *x.Constant)
		default:
			in.mix(x.Class, x.Include, false)
		}
	}
	for name, computed := range l.globals {
		in.global(name).computed = computed
	}
	in.loaded = append(in.loaded, l)
}
