package compiler

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// compileEval compiles the text of an eval as two blocks. The outer one is never run:
// it only lays out the locals that the text adds, which a binding keeps. The inner
// one, its only child, is the text.
func compileEval(tree *ast.Program) (*bytecode.Func, error) {
	var around *function
	a := &analysis{scopes: map[ast.Node]*scope{}}
	for depth, names := range tree.Context.Scopes {
		s := &scope{kind: bytecode.Block, parent: a.scope, depth: depth, locals: names, shared: make([]bool, len(names))}
		if depth == 0 {
			s.kind = bytecode.Top
		}
		a.scope, around = s, &function{parent: around, scope: s, readEarly: make([]bool, len(names))}
	}
	if around == nil {
		refuseTree(tree.Pos, "the context of an eval has no scope")
	}
	body := &ast.Call{Pos: tree.Pos, Name: "proc", Arguments: ast.Arguments{Block: &ast.Block{Pos: tree.Pos, Body: tree.Body}}}
	a.inScope(tree, bytecode.Block, &ast.Params{}, tree.Locals, body)
	u := &unit{Program: tree, scopes: a.scopes}
	top := u.newFunction(around, tree, "").compile(body)
	return top, bytecode.VerifyEval(top, tree.Context.Scopes)
}
