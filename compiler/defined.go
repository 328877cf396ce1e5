package compiler

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

func (f *function) defined(n *ast.Defined, dst int) {
	var undefined, done label
	f.checkDefined(n.Value, &undefined)
	f.loadConstant(dst, description(n.Value))
	f.otherwise(&undefined, &done, nil, dst)
}

// unwrap sees through parentheses around a single statement.
func unwrap(n ast.Node) ast.Node {
	for {
		seq, ok := n.(*ast.Seq)
		if !ok || len(seq.Stmts) > 1 {
			return n
		}
		if len(seq.Stmts) == 0 {
			return nil
		}
		n = seq.Stmts[0]
	}
}

// description is what defined? says of n when it is defined.
func description(n ast.Node) string {
	switch n := unwrap(n).(type) {
	case nil, *ast.Nil:
		return "nil"
	case *ast.Self:
		return "self"
	case *ast.Bool:
		if n.Value {
			return "true"
		}
		return "false"
	case *ast.Local:
		return "local-variable"
	case *ast.InstanceVar:
		return "instance-variable"
	case *ast.ClassVar:
		return "class variable"
	case *ast.Global:
		return "global-variable"
	case *ast.Const:
		return "constant"
	case *ast.Assign, *ast.OpAssign, *ast.MultiAssign:
		return "assignment"
	case *ast.Yield:
		return "yield"
	case *ast.Super:
		return "super"
	case *ast.MatchAssign:
		return "method"
	case *ast.Call:
		if n.Block == nil {
			return "method"
		}
	}
	return "expression"
}

// checkDefined jumps unless n is defined. That can take evaluating receivers and
// scopes, and an exception from one of them means that it is not.
func (f *function) checkDefined(n ast.Node, undefined *label) {
	var done label
	before, calls := f.assigned, f.evaluations
	h := f.protect(bytecode.Rescue, f.top, func() { f.probe(n, false, undefined) })
	f.top = h.Register
	if f.evaluations == calls || h.Start == h.End {
		return
	}
	f.jump(&done)
	f.handle(h, before)
	f.emit(bytecode.RestoreError, f.temps(2)+1, 0, 0)
	f.top = h.Register
	f.jump(undefined)
	f.bind(&done)
}

// probe jumps unless n is defined. With evaluate set it goes on to evaluate n,
// each part of it once, and returns the register of the result.
func (f *function) probe(n ast.Node, evaluate bool, undefined *label) int {
	top := f.top
	ask := func(what int, name string, subject int) {
		answer := f.temp()
		f.emitX(bytecode.Defined, what, answer, f.name(name), subject)
		f.jumpIf(answer, false, undefined)
	}
	n = unwrap(n)
	switch node := n.(type) {
	case *ast.InstanceVar:
		ask(bytecode.DefinedIvar, node.Name, 0)
	case *ast.ClassVar:
		ask(bytecode.DefinedClassVar, node.Name, 0)
	case *ast.Global:
		if ref, ok := matchReference(node.Name); !ok {
			ask(bytecode.DefinedGlobal, node.Name, 0)
		} else if !ref.whole {
			f.branch(node, false, undefined)
		}
	case *ast.Const:
		if scope := constScope(node); scope == nil {
			ask(bytecode.DefinedConst, node.Name, 0)
		} else {
			outside := f.probe(scope, true, undefined)
			ask(bytecode.DefinedScoped, node.Name, outside)
			n = &ast.Const{Pos: node.Pos, Scope: f.slot(outside), Name: node.Name}
		}
	case *ast.Call:
		if node.Block != nil {
			break
		}
		f.probeAll(node.Args, undefined)
		if node.Receiver == nil {
			ask(bytecode.DefinedSelfMethod, node.Name, 0)
			break
		}
		receiver := f.probe(node.Receiver, true, undefined)
		ask(bytecode.DefinedMethod, node.Name, receiver)
		call := *node
		call.Receiver = f.slot(receiver)
		n = &call
	case *ast.Yield:
		f.branch(&ast.Call{Pos: node.Pos, Name: "block_given?"}, false, undefined)
	case *ast.Super:
		ask(bytecode.DefinedSuper, "super", 0)
	case *ast.Array:
		f.probeAll(node.Elements, undefined)
	case *ast.Splat:
		f.probe(node.Value, false, undefined)
	case *ast.Hash:
		for _, pair := range node.Pairs {
			f.probeAll([]ast.Node{pair.Key, pair.Value}, undefined)
		}
	}
	if !evaluate {
		f.top = top
		return discard
	}
	f.evaluations++
	return f.operand(n, discard)
}

func (f *function) probeAll(nodes []ast.Node, undefined *label) {
	for _, n := range nodes {
		f.probe(n, false, undefined)
	}
}
