package walker

import (
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// A library on the load path may be too much work to follow. The walker then tries
// again with only its outline: the calls in its text that name a risky native. The
// rest of the library is taken for computed code, whose own risky calls are refused.

// outlines is the part of an analysis that outlines libraries.
type outlines struct {
	// sawForeign says that a file on the load path was met, and outlining that such
	// files are not to be followed.
	sawForeign, outlining bool
	// outlinedCode makes the outlined calls.
	outlinedCode *activation
}

// outline notes the calls of a file, and of every file that it can be seen to load.
func (a *analysis) outline(p *ast.Program) {
	h := a.heap
	var calls []*ast.Call
	defined := map[string]bool{}
	required := h.required
	queue := []*ast.Program{p}
	for ; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if slices.ContainsFunc(required, func(f requiredFile) bool { return f.program.File == file.File }) {
			continue
		}
		required = append(slices.Clip(required), requiredFile{&ast.Program{File: file.File}, true})
		a.earn(file, workPerNode)
		// An unknown node has just ended the analysis.
		_ = ast.Walk(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Def:
				defined[n.Name] = true
			case *ast.Call:
				calls = append(calls, n)
				queue = append(queue, a.loadedBy(file, n)...)
			}
			return true
		})
	}
	was, outlined := h.required, h.outlined
	a.onUndo(func() { h.required, h.outlined = was, outlined })
	h.required = required

	risky, seen := a.riskyNames(), map[string]bool{}
	for _, call := range calls {
		class, ofConstant := call.Receiver.(*ast.Const)
		isFunction := call.Receiver == nil && !defined[call.Name]
		if isSend(call.Name) || !risky[call.Name] && !ofConstant || call.Receiver == nil && !isFunction {
			continue
		}
		short, key := shorten(call, class)
		if !seen[key] {
			seen[key], h.outlined = true, append(slices.Clip(h.outlined), short)
		}
	}
	a.work += workPerOutlinedCall * len(h.outlined)
	a.replace(&h.hasOutline, value{bits: marked})
	a.computedCode(h.main.value())
}

// loadedBy loads the library that a call names, and returns the files that it names.
func (a *analysis) loadedBy(file *ast.Program, call *ast.Call) (programs []*ast.Program) {
	how := choose(call.Name == "autoload", "require", call.Name)
	if how != "require" && how != "require_relative" && how != "load" || len(call.Args) == 0 {
		return nil
	}
	var pattern string
	switch name := call.Args[len(call.Args)-1].(type) {
	case *ast.String:
		pattern = name.Value
		if how == "require" {
			a.load(a.world.Require(strings.TrimSuffix(pattern, ".rb")), false)
		}
	case *ast.Interpolation:
		if start, ok := name.Parts[0].(*ast.String); ok {
			pattern = start.Value + wildcard
		}
	}
	first, _ := FileKey(how, file.File, pattern)
	site := SiteKey(call.Pos)
	for _, found := range slices.Concat(
		a.world.Files(first, func(path string) bool { return matches(pattern, path) }),
		a.world.Files(file.File, func(path string) bool { return path == site }),
	) {
		if found.Program != nil {
			programs = append(programs, found.Program)
		}
	}
	return programs
}

// riskyNames lists the names of the functions and instance methods that lead to a risky call.
func (a *analysis) riskyNames() map[string]bool {
	names := map[string]bool{"Pathname": true}
	for _, library := range a.heap.libraries {
		for _, class := range library.Classes {
			for name, n := range class.Methods {
				if n.Profile.Risky() || len(n.Calls) > 0 {
					names[name] = true
				}
			}
		}
	}
	return names
}

// shorten returns a call with nothing but its name, its constant and the literals
// that follow its first argument, which may narrow its risk. The key tells such calls apart.
func shorten(call *ast.Call, class *ast.Const) (short *ast.Call, key string) {
	short, key = &ast.Call{Name: call.Name}, call.Name
	switch {
	case class != nil:
		path := class.Name
		for outer, ok := class.Scope.(*ast.Const); ok; outer, ok = outer.Scope.(*ast.Const) {
			path = outer.Name + "::" + path
		}
		short.Receiver, key = &ast.Const{Name: path}, path+"."+key
	case call.Receiver != nil:
		short.Receiver, key = &ast.Self{}, "#"+key
	}
	for i, arg := range call.Args {
		text, isText := arg.(*ast.String)
		_, isSplat := arg.(*ast.Splat)
		switch {
		case isSplat:
			short.Args, key = append(short.Args, &ast.Splat{}), key+" *"
		case isText && i > 0 && len(text.Value) < longestMode:
			short.Args, key = append(short.Args, &ast.String{Value: text.Value}), key+" "+strconv.Quote(text.Value)
		default:
			short.Args, key = append(short.Args, &ast.Nil{}), key+" _"
		}
	}
	return short, key
}

// longestMode bounds the literals that are kept, such as the mode of File.open.
const longestMode = 24

// enterOutlined follows the outlined calls, which may be made on the handles in
// given, and returns the handles that they may give to a block.
func (a *analysis) enterOutlined(given value) value {
	if !a.holds(&a.heap.hasOutline, marked) {
		return value{}
	}
	if a.outlinedCode == nil {
		s, site := a.fileScope(nativeSource), new(ast.Nil)
		a.outlinedCode = a.newActivation(s, func() {
			a.site = site
			a.runOutlined(&s.block, &s.result)
		})
	}
	a.store(&a.outlinedCode.scope.block, handlesIn(given))
	a.enter(a.outlinedCode, risk.Step{}, true)
	return a.read(&a.outlinedCode.scope.result)
}

func handlesIn(v value) value {
	return value{objs: slices.DeleteFunc(slices.Clone(v.only(kindInstance)), func(o *object) bool { return !o.class.module.handle || o.guessed })}
}

// runOutlined makes the outlined calls. Those with no constant for a receiver are
// made on the handles that the library was given or has opened.
func (a *analysis) runOutlined(given, opened *cell) {
	a.read(&a.heap.hasOutline)
	a.unresolved = true
	for _, call := range a.heap.outlined {
		in := &args{implicit: call.Receiver == nil, many: true}
		for _, arg := range call.Args {
			switch arg := arg.(type) {
			case *ast.String:
				in.add(a, a.str(arg.Value))
			case *ast.Splat:
				in.spread = true
				in.add(a, dataValue)
			default:
				in.add(a, dataValue)
			}
		}
		recv := a.heap.main.value()
		switch r := call.Receiver.(type) {
		case *ast.Const:
			recv = a.libraryConstant(r.Name)
		case *ast.Self:
			recv = a.join(a.read(opened), a.read(given))
		}
		a.store(opened, handlesIn(a.reach(a.send(recv, call.Name, in))))
	}
}

// libraryConstant returns the constant at a path, if a standard library or the host
// defines it and it can lead to a risky call.
func (a *analysis) libraryConstant(path string) (v value) {
	for _, o := range a.constantAt(a.classNamed("Object"), path).from(kindInstance) {
		switch {
		case o.kind == kindInstance && o.class.module.handle,
			o.kind == kindClass && (o.module.scripted && a.isLibraryClass(o) || a.followed(o) && o.module.handle || a.hasRiskyClassMethod(o)):
			v = a.join(v, o.value())
		}
	}
	return v
}

// outlinedCalls returns the profile of each native that the outlined calls reach.
func (a *analysis) outlinedCalls() map[string]risk.Profile {
	if a.outlinedCode == nil {
		return nil
	}
	calls := map[string]risk.Profile{}
	seen := map[*activation]bool{a.outlinedCode: true}
	for queue := []*activation{a.outlinedCode}; len(queue) > 0; queue = queue[1:] {
		for _, r := range queue[0].reports {
			calls[r.native.Name] = worse(calls[r.native.Name], r.profile)
		}
		for _, e := range queue[0].edges {
			if !seen[e.to] && e.to.scope.source.library {
				seen[e.to], queue = true, append(queue, e.to)
			}
		}
	}
	return calls
}
