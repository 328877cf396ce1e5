package script

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script/hint"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/risk"
)

// Lint lists where a program requires a library that does not exist, or uses a
// part of Ruby that is left out.
func Lint(p *Program, registry *modules.Registry) []risk.Mistake {
	var calls []*ast.Call
	defined, rescued := map[string]bool{}, map[ast.Node]bool{}
	// The program has been compiled, so it has no unknown node.
	_ = ast.Walk(p.Tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Call:
			calls = append(calls, n)
		case *ast.Def:
			defined[n.Name] = true
		case *ast.Symbol: // attr_reader and define_method name methods so
			defined[n.Name] = true
		case *ast.Class:
			defined[n.Path.Name] = true
		case *ast.Module:
			defined[n.Path.Name] = true
		case *ast.Begin:
			if seq, ok := n.Body.(*ast.Seq); ok {
				for _, statement := range seq.Stmts {
					rescued[statement] = len(n.Rescues) > 0
				}
			}
			rescued[n.Body] = len(n.Rescues) > 0
		}
		return true
	})

	mayFindFiles := len(registry.LoadPath) > 0 || strings.Contains(p.Source, "$:") || strings.Contains(p.Source, "$LOAD_PATH")
	var faults []risk.Mistake
	for _, call := range calls {
		report := func(code, class, message, advice string) {
			faults = append(faults, risk.Mistake{
				Code: code, Class: class, Message: message, Hint: advice, File: p.Name(), Line: int(call.Line), Column: int(call.Column),
			})
		}
		if name, ok := requiredName(call); ok && !rescued[call] && registry.Find(name) == nil && !mayFindFiles && !isPath(name) {
			report("unknown-library", rt.LoadError.Name(), "cannot load such file -- "+name, hint.Library(name, registry.All()))
		} else if feature, instead := excluded(call, defined); feature != "" {
			report("excluded-feature", rt.NotImplementedError.Name(), feature+" is not available here", instead)
		}
	}
	return faults
}

func requiredName(call *ast.Call) (string, bool) {
	if call.Receiver == nil && call.Name == "require" && len(call.Args) == 1 {
		if literal, ok := call.Args[0].(*ast.String); ok {
			return literal.Value, true
		}
	}
	return "", false
}

// excluded names the left-out feature that call is, and what to write instead.
func excluded(call *ast.Call, defined map[string]bool) (feature, instead string) {
	constant, _ := call.Receiver.(*ast.Const)
	for _, x := range modules.Core().Exclusions() {
		switch {
		case !slices.Contains(strings.Split(x.Methods, ", "), call.Name):
		case call.Receiver == nil && !defined[call.Name] && (x.Instance || x.Owner == rt.KernelModule):
			return call.Name, x.Instead
		case constant != nil && constant.Scope == nil && !x.Instance && constant.Name == x.Owner.Name() && !defined[constant.Name]:
			return constant.Name + "." + call.Name, x.Instead
		}
	}
	return "", ""
}
