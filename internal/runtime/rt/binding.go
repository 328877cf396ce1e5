package rt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/syntax"
)

// EvalText is Ruby that is to be compiled at run time.
type EvalText struct {
	Source, File string
	// Line is the number of its first line.
	Line int
	// Scopes names the locals around it, outermost first.
	Scopes [][]string
	// InMethod says that it may yield.
	InMethod bool
	// Own says that the runtime wrote it, only to name locals, so no policy forbids it.
	Own bool
}

// Place is where the text of an eval runs: the locals, self, and the classes that
// constants are looked up in and methods are defined in.
type Place struct {
	Self             Value
	Scoping, Definee *Scoping
	scope            *Scope
	code             *Code // whose locals scope holds
	method           *Method
}

// CallerPlace returns the place of the script code that made the call.
func (c *Call) CallerPlace() Place {
	f := c.Caller()
	if f == nil {
		return c.TopPlace()
	}
	scope := f.OpenScope()
	c.in.escape(scope)
	return Place{*f.At(0), f.Code.Scoping, f.Definee(), scope, f.Code, f.Code.Method}
}

// TopPlace returns the top level of the script that is running.
func (c *Call) TopPlace() Place {
	in := c.in
	if in.TopCode == nil {
		c.Raise(RuntimeError, "no script is running, so there is no top level to evaluate in")
	}
	return Place{in.Main(), in.TopCode.Scoping, TopScoping(), &in.Top, in.TopCode, nil}
}

// PlaceOf returns the place where a kept block is written. It reports false for a
// proc that is written in Go.
func PlaceOf(p *Proc) (Place, bool) {
	if p.Code == nil {
		return Place{}, false
	}
	at := Place{p.Self, p.Code.Scoping, cmp.Or(p.Definee, p.Scope.definee), p.Scope, p.Code.outer, p.Code.Method}
	if at.code.isEval() && !p.AddsLocals() {
		at.scope, at.code = at.scope.Outer, at.code.outer // or each binding would nest the next one deeper
	}
	return at, true
}

// isEval reports whether the code is the holder of an eval's new locals.
func (code *Code) isEval() bool {
	return code.Func.Kind == bytecode.Block && code.Func.Made() != nil && code.Func.Script.Top == code.Func
}

// AddsLocals reports whether the text that [Call.Compile] made p of has locals of its own.
func (p *Proc) AddsLocals() bool {
	return slices.ContainsFunc(p.Code.outer.Func.Locals, syntax.IsLocalName)
}

// readable reports whether local i holds a value. A function that makes no block and
// names no binding leaves rubbish in its locals until it assigns them.
func readable(code *Code, scope *Scope, i int) bool {
	return (code.Func.Cleared || i < code.Func.Params.Count()) && !scope.From(1+i).first.IsMissing()
}

// Local returns the variable of that name, or nil.
func (at Place) Local(name string) *Value {
	for code, scope := at.code, at.scope; scope != nil; code, scope = code.outer, scope.Outer {
		if i := slices.Index(code.Func.Locals, name); i >= 0 && readable(code, scope, i) {
			return scope.From(1 + i).first
		}
	}
	return nil
}

// LocalNames lists the variables, innermost first.
func (at Place) LocalNames(c *Call) (names []string) {
	scopes, _ := at.layout(c, nil)
	seen := map[string]bool{}
	for _, scope := range slices.Backward(scopes) {
		for _, name := range scope {
			if syntax.IsLocalName(name) && !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}

// layout names the locals of each scope, outermost first, without those in hide.
func (at Place) layout(c *Call, hide []string) (scopes [][]string, inMethod bool) {
	for code, scope := at.code, at.scope; scope != nil; code, scope = code.outer, scope.Outer {
		names := slices.Clone(code.Func.Locals)
		c.Step(1 + len(names)*(1+len(hide))/8)
		for i, name := range names {
			if !readable(code, scope, i) || slices.Contains(hide, name) {
				names[i] = bytecode.Hidden
			}
		}
		scopes, inMethod = append(scopes, names), code.Func.Kind == bytecode.Method
	}
	slices.Reverse(scopes)
	return scopes, inMethod
}

// Compile returns text as a block that is written at a place. What the call has read
// by now, the text included, joins the control label.
func (c *Call) Compile(at Place, text EvalText) *Proc { return c.compile(at, text, nil) }

// Declare returns an empty block at a place, which has new locals of these names
// besides. They are nil, and hide any others of the same names.
func (c *Call) Declare(at Place, names ...string) *Proc {
	source := ""
	if len(names) > 0 {
		source = strings.Join(names, " = nil\n") + " = nil"
	}
	return c.compile(at, EvalText{Source: source, File: "(binding)", Own: true}, names)
}

func (c *Call) compile(at Place, text EvalText, hide []string) *Proc {
	in := c.in
	c.Decide()
	text.Scopes, text.InMethod = at.layout(c, hide)
	holder := NewCode(in.Loader.CompileText(c, text), at.Scoping, at.method)
	holder.outer = at.code
	in.Link(holder)
	values := make([]Value, 1+len(holder.Func.Locals))
	values[0] = at.Self
	in.charge(procSize + scopeSize + len(values)*valueSize)
	scope := &Scope{Registers: Registers{&values[0]}, Outer: at.scope, definee: at.Definee, size: len(values), escaped: true}
	return &Proc{Header: Header{class: ProcClass, kind: KindProc}, Code: holder.Children[0], Scope: scope, Self: at.Self}
}

// isWrittenIn reports whether code can run as a block of outer.
func (code *Code) isWrittenIn(outer *Code) bool {
	if !code.isEval() {
		return slices.Contains(outer.Func.Children, code.Func)
	}
	for depth, names := range slices.Backward(code.Func.Made().Scopes) {
		if outer == nil || (outer.Func.Kind == bytecode.Block) != (depth > 0) ||
			!slices.EqualFunc(names, outer.Func.Locals, func(seen, name string) bool { return seen == name || seen == bytecode.Hidden }) {
			return false
		}
		outer = outer.outer
	}
	return true
}

// ScriptCode returns the innermost function being run that is not a library's, or nil.
func (in *Interp) ScriptCode() *bytecode.Func {
	for s, f := in.stack, in.Frame; f != nil; s, f = s.resumer, s.resumerFrame {
		for ; f.Code != nil; f = f.Caller {
			if !f.Code.Library {
				return f.Code.Func
			}
		}
	}
	return nil
}

// ScriptFile returns the file that paths such as require_relative's start from.
func (in *Interp) ScriptFile() string {
	if fn := in.ScriptCode(); fn != nil && !strings.HasPrefix(fn.File, "(") {
		return fn.File
	}
	return in.Site().File
}
