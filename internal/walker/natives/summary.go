package natives

import (
	"cmp"
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax"
	"github.com/adjutant/adjutant/internal/walker"
)

// summarizer describes the classes and methods that a library's Ruby defines as if
// they were natives.
type summarizer struct {
	library *walker.Library
	summary *rt.Summary
}

// place is the body that a statement stands in.
type place struct {
	// nesting holds the full names of the classes around it, outermost first.
	nesting []string
	// static is set in class << self, and functions after module_function.
	static, functions bool
}

func summarize(library *walker.Library, summary *rt.Summary) {
	tree := library.Source
	library.Source, library.Summarized = nil, true
	library.Sends = sends(tree)
	summarizer{library, summary}.body(tree.Body, &place{nesting: []string{"Object"}})
}

// sends returns the names that a library's calls have, or that it could pass to send.
func sends(tree *ast.Program) map[string]bool {
	names := map[string]bool{"initialize": true, "method_missing": true}
	// The source has been compiled, so it has no unknown node.
	_ = ast.Walk(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Call:
			names[n.Name], names[n.Name+"="] = true, true // it may be assigned to
		case *ast.Def:
			names[n.Name] = true // by super, or by a computed name
		case *ast.Symbol:
			names[n.Name] = true
		}
		return true
	})
	return names
}

func (s summarizer) class(name string) *walker.Class {
	class := s.library.Classes[name]
	if class == nil {
		class = new(walker.Class)
		s.library.Classes[name] = class
	}
	return class
}

func qualify(outer, name string) string {
	if outer == "Object" {
		return name
	}
	return outer + "::" + name
}

// resolve returns the full name of the class that a constant names, or "".
func (s summarizer) resolve(n ast.Node, at *place) string {
	constant, ok := n.(*ast.Const)
	switch {
	case !ok:
		return ""
	case constant.Scope != nil:
		return qualify(cmp.Or(s.resolve(constant.Scope, at), "Object"), constant.Name)
	}
	for _, outer := range slices.Backward(at.nesting) {
		if name := qualify(outer, constant.Name); !constant.Top && s.library.Classes[name] != nil {
			return name
		}
	}
	return constant.Name
}

func (s summarizer) body(n ast.Node, at *place) {
	owner := at.nesting[len(at.nesting)-1]
	open := func(path *ast.Const, body ast.Node) *walker.Class {
		name := qualify(owner, path.Name)
		if path.Scope != nil || path.Top {
			name = s.resolve(path, at)
		}
		class := s.class(name)
		s.body(body, &place{nesting: append(slices.Clip(at.nesting), name)})
		return class
	}
	switch n := n.(type) {
	case *ast.Seq:
		for _, statement := range n.Stmts {
			s.body(statement, at)
		}
	case *ast.Class:
		super := s.resolve(n.Super, at)
		class := open(n.Path, n.Body)
		class.Super = cmp.Or(class.Super, super)
	case *ast.Module:
		open(n.Path, n.Body).Module = true
	case *ast.SingletonClass:
		s.body(n.Body, &place{nesting: at.nesting, static: true})
	case *ast.Def:
		s.define(&place{at.nesting, at.static || n.Singleton != nil, at.functions}, n.Name)
	case *ast.Alias:
		if name, ok := n.New.(*ast.Symbol); ok {
			s.define(at, name.Name)
		}
	case *ast.Assign:
		if constant, ok := n.Target.(*ast.Const); ok {
			s.constant(owner, constant.Name, n.Value, at)
		}
	case *ast.Call:
		s.macro(n, at)
	}
}

func (s summarizer) constant(owner, name string, value ast.Node, at *place) {
	class := s.class(owner)
	if call, ok := value.(*ast.Call); ok && (call.Name == "new" || call.Name == "define") {
		switch maker := s.resolve(call.Receiver, at); maker {
		case "Class", "Struct", "Data":
			made := s.class(qualify(owner, name))
			if maker == "Class" && len(call.Args) > 0 {
				made.Super = s.resolve(call.Args[0], at)
			}
			inner := &place{nesting: append(slices.Clip(at.nesting), qualify(owner, name))}
			s.macro(call, inner)
			if call.Block != nil {
				s.body(call.Block.Body, inner)
			}
			return
		}
	}
	if other := s.resolve(value, at); s.library.Classes[other] != nil {
		put(&class.Aliases, name, other)
	} else {
		put(&class.Constants, name, "Object")
	}
}

// macro notes what a call in a class's body defines.
func (s summarizer) macro(call *ast.Call, at *place) {
	class := s.class(at.nesting[len(at.nesting)-1])
	switch call.Name {
	case "include", "prepend", "extend":
		for _, arg := range call.Args {
			if module := s.resolve(arg, at); module != "" && (at.static || call.Name == "extend") {
				class.Extends = append(class.Extends, module)
			} else if module != "" {
				class.Includes = append(class.Includes, module)
			}
		}
		return
	case "private_constant":
		return
	case "module_function":
		if len(call.Args) == 0 {
			at.functions = true
		}
		at = &place{nesting: at.nesting, functions: true}
	}
	// Any name that it holds may become a method or a constant, as with attr_accessor
	// or a loop of define_method. The source has been compiled, so it has no unknown node.
	_ = ast.Walk(call, func(n ast.Node) bool {
		name := ""
		switch n := n.(type) {
		case *ast.Def:
			s.body(n, at)
			return false
		case *ast.Symbol:
			name = n.Name
		case *ast.String:
			name = n.Value
		}
		switch {
		case name == "":
		case syntax.IsConstName(name):
			put(&class.Constants, name, "Object")
		default:
			s.define(at, name)
			s.define(at, name+"=")
		}
		return true
	})
	if call.Block != nil { // which may define methods whose names are computed
		s.define(at, "method_missing")
	}
}

func (s summarizer) define(at *place, name string) {
	owner := at.nesting[len(at.nesting)-1]
	class := s.class(owner)
	native := func(separator string) *walker.Native {
		return &walker.Native{
			Name: owner + separator + name, Streams: s.summary.Streams[name], Calls: s.summary.Calls[name],
			Opaque: slices.Contains(s.summary.Listens, name),
		}
	}
	if (at.static || at.functions) && class.ClassMethods[name] == nil {
		put(&class.ClassMethods, name, native("."))
	}
	if !at.static && class.Methods[name] == nil {
		put(&class.Methods, name, native("#"))
	}
}
