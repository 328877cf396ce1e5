package compiler

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// loop is a while loop that is being compiled.
type loop struct {
	dst        int
	cleanups   int
	test, body int // addresses; -1 for one that is still to come
	next, done label
}

func (f *function) while(n *ast.While, dst int) {
	result := dst
	if dst >= 0 {
		result = f.scratch(dst)
	}
	outer := f.loop
	l := &loop{dst: result, cleanups: f.cleanups, test: -1, body: -1}
	f.loop = l
	var finished label
	top := f.pc()
	if !n.BodyFirst {
		l.test = top
		f.branch(n.Cond, n.Until, &finished)
	}
	l.body = f.redoTarget()
	f.expr(n.Body, discard)
	f.bind(&l.next)
	if n.BodyFirst {
		l.next = label{}
		f.branch(n.Cond, n.Until, &finished)
		f.bind(&l.next)
	}
	f.jumpBack(bytecode.Loop, top)
	f.loop = outer
	f.bind(&finished)
	f.expr(nil, result)
	f.bind(&l.done)
	f.deliver(result, dst)
}

func (f *function) redoTarget() int {
	if f.scope.hasRedo {
		f.landing = f.pc()
	}
	return f.pc()
}

// forParams gives the block of a for loop a nameless parameter for each target.
func forParams(n *ast.For) (*ast.Params, []ast.Node) {
	list, ok := n.Target.(*ast.Targets)
	if !ok || len(list.Items) == 1 {
		return &ast.Params{Required: make([]ast.Param, 1)}, []ast.Node{n.Target}
	}
	splat := slices.IndexFunc(list.Items, isSplat)
	if splat < 0 {
		return &ast.Params{Required: make([]ast.Param, len(list.Items))}, list.Items
	}
	return &ast.Params{Required: make([]ast.Param, splat), Rest: "%rest", Post: make([]ast.Param, len(list.Items)-splat-1)}, list.Items
}

func (f *function) forLoop(n *ast.For, dst int) {
	window := f.base(dst)
	site := bytecode.Site{Name: "each", Receiver: f.operand(n.Collection, window)}
	block := f.unit.newFunction(f, n, "")
	_, targets := forParams(n)
	for i, target := range targets {
		if target = unsplat(target); target != nil {
			block.store(target, 1+i)
		}
	}
	site.Block = f.adopt(block.compile(n.Body))
	f.emitCall(bytecode.SendBlock, dst, window, site)
}

func (f *function) leave(register int) {
	if f.cleanups > 0 {
		f.emit(bytecode.LeaveThrough, register, 0, 0)
	} else {
		f.emit(bytecode.Leave, register, 0, 0)
	}
}

// jumpOut jumps forwards to a label of the innermost loop.
func (f *function) jumpOut(target *label) {
	if f.cleanups > f.loop.cleanups {
		f.jumpOn(bytecode.JumpThrough, 0, target)
	} else {
		f.jump(target)
	}
}

func (f *function) returnFrom(n *ast.Return) {
	switch {
	case f.scope.kind == bytecode.Block && !f.lambda:
		f.emit(bytecode.Return, f.operand(n.Value, discard), 0, 0)
	case f.scope.kind == bytecode.ClassBody && !f.scope.singleton:
		refuse(n.Pos, codeInvalidJump, "Invalid return in class/module body", "Put the rest of the body under an if.")
	case f.scope.singleton:
		value := f.slot(f.operand(n.Value, discard))
		f.expr(setReturning(n.Pos, true), discard)
		f.expr(value, tail)
	default:
		f.expr(n.Value, tail)
	}
}

// returning is a global that no script can name. It is true while a return is
// leaving the body of a singleton class for the method around it.
const returning = "%returning"

func setReturning(pos ast.Pos, value bool) ast.Node {
	return &ast.Assign{Pos: pos, Target: &ast.Global{Pos: pos, Name: returning}, Value: &ast.Bool{Pos: pos, Value: value}}
}

// singletonClass runs the body, and then returns if the body did.
func (f *function) singletonClass(n *ast.SingletonClass, dst int) {
	object := f.operand(n.Target, dst)
	if !f.unit.scopes[n].returns {
		f.emit(bytecode.SingletonClass, dst, object, f.child(n, "singleton class", n.Body))
		return
	}
	var done label
	result := f.temp()
	f.emit(bytecode.SingletonClass, result, object, f.child(n, "singleton class", n.Body))
	f.branch(&ast.Global{Pos: n.Pos, Name: returning}, false, &done)
	f.expr(setReturning(n.Pos, false), discard)
	f.expr(&ast.Return{Pos: n.Pos, Value: f.slot(result)}, discard)
	f.bind(&done)
	f.move(dst, result)
}

// needBlock refuses a jump that is in neither a loop nor a block.
func (f *function) needBlock(keyword string) {
	if f.scope.kind != bytecode.Block {
		refuse(f.pos, codeInvalidJump, "Invalid "+keyword, "Use "+keyword+" inside a loop or a block. To leave a method, use return.")
	}
}

func (f *function) breakOut(n *ast.Break) {
	switch {
	case f.loop != nil:
		f.expr(n.Value, f.loop.dst)
		f.jumpOut(&f.loop.done)
	case f.lambda:
		f.expr(n.Value, tail)
	default:
		f.needBlock("break")
		f.emit(bytecode.Break, f.operand(n.Value, discard), 0, 0)
	}
}

func (f *function) next(n *ast.Next) {
	l := f.loop
	if l == nil {
		f.needBlock("next")
		f.expr(n.Value, tail)
		return
	}
	f.expr(n.Value, discard)
	if l.test >= 0 && f.cleanups == l.cleanups {
		f.jumpBack(bytecode.Loop, l.test)
	} else {
		f.jumpOut(&l.next)
	}
}

func (f *function) redo() {
	target, cleanups := f.start, 0
	if l := f.loop; l == nil {
		f.needBlock("redo")
	} else if target, cleanups = l.body, l.cleanups; target < 0 {
		refuse(f.pos, codeInvalidJump, "Invalid redo", "Use redo in the body of the loop, not in its condition.")
	}
	if f.cleanups > cleanups {
		f.jumpBack(bytecode.JumpThrough, target)
	} else {
		f.jumpBack(bytecode.Loop, target)
	}
}
