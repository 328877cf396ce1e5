package compiler

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// A destination is a register or one of these. A temporary that is a destination
// holds nothing of value and may be used on the way; a local is written only by
// the last instruction.
const (
	discard = -1 // nobody wants the value
	tail    = -2 // the function ends with the value
)

// The compiler rewrites some constructs as simpler ones, with these nodes of its own.
type (
	// slot is a register of the function depth levels out. It can be assigned.
	slot struct {
		ast.Pos
		depth, register int
	}
	// kept is a value that is also copied to a register.
	kept struct {
		ast.Pos
		value    ast.Node
		register int
	}
	// objectClass is Object, whatever that name means here.
	objectClass struct{ ast.Pos }
)

func (f *function) slot(register int) *slot { return &slot{Pos: f.pos, register: register} }

// callOn builds a call with an explicit receiver.
func (f *function) callOn(receiver ast.Node, name string, args ...ast.Node) *ast.Call {
	return &ast.Call{Pos: f.pos, Receiver: receiver, Name: name, Arguments: ast.Arguments{Args: args}}
}

// coreClass builds ::name.
func (f *function) coreClass(name string) *ast.Const {
	return &ast.Const{Pos: f.pos, Name: name, Top: true}
}

// context is what compiling a node leaves as it found it.
type context struct {
	pos ast.Pos
	top int
}

func (f *function) enter(n ast.Node) context {
	saved := context{f.pos, f.top}
	if n != nil {
		f.pos = n.Position()
	}
	return saved
}

func (f *function) exit(saved context) { f.pos, f.top = saved.pos, saved.top }

// expr evaluates n, which may be nil, for a destination.
func (f *function) expr(n ast.Node, dst int) {
	saved := f.enter(n)
	switch {
	case f.statement(n, dst):
	case dst == tail:
		f.leave(f.operand(n, discard))
	case dst != discard:
		f.value(n, dst)
	case !isInert(n):
		f.value(n, f.temp())
	}
	f.exit(saved)
}

// deliver sends what a register holds to a destination.
func (f *function) deliver(register, dst int) {
	switch dst {
	case discard:
	case tail:
		f.leave(register)
	default:
		f.move(dst, register)
	}
}

// operand evaluates n and returns a register that will still hold its value
// once the later nodes have been evaluated: n's own if it has one, else spare if
// that is a temporary, else a new one.
func (f *function) operand(n ast.Node, spare int, later ...ast.Node) int {
	if assign, ok := n.(*ast.Assign); ok {
		if _, ok := assign.Target.(*ast.Local); ok && f.locate(assign.Target).depth == 0 {
			f.expr(n, discard)
			n = assign.Target
		}
	}
	if register, ok := f.inRegister(n); ok && !f.mayAssign(register, later...) {
		return register
	}
	register := f.scratch(spare)
	f.expr(n, register)
	return register
}

// inRegister finds n's value without emitting anything, if it can.
func (f *function) inRegister(n ast.Node) (int, bool) {
	switch n.(type) {
	case *ast.Self:
		return 0, true
	case *ast.Local, *slot:
		if at := f.locate(n); at.depth == 0 && !f.isOwnBlock(n) {
			f.noteRead(at)
			return at.register, true
		}
	}
	return 0, false
}

// statement compiles the nodes that make something of every kind of destination.
func (f *function) statement(n ast.Node, dst int) bool {
	switch n := n.(type) {
	case *ast.Seq:
		f.expr(f.allButLast(n), dst)
	case *ast.If:
		f.conditional(n, dst)
	case *ast.And:
		f.logical(n.Left, n.Right, false, dst)
	case *ast.Or:
		f.logical(n.Left, n.Right, true, dst)
	case *ast.Case:
		f.caseWhen(n, dst)
	case *ast.CaseIn:
		f.caseIn(n, dst)
	case *ast.PatternTest:
		f.patternTest(n, dst)
	case *ast.FlipFlop:
		f.truth(n, dst)
	case *ast.While:
		f.while(n, dst)
	case *ast.Begin:
		f.begin(n, dst)
	case *ast.Assign:
		f.assign(n.Target, n.Value, dst)
	case *ast.OpAssign:
		f.opAssign(n, dst)
	case *ast.MultiAssign:
		f.multiAssign(n, dst)
	case *ast.MatchAssign:
		f.matchAssign(n, dst)
	case *ast.Return:
		f.returnFrom(n)
	case *ast.Break:
		f.breakOut(n)
	case *ast.Next:
		f.next(n)
	case *ast.Redo:
		f.redo()
	case *ast.Retry:
		f.retryBody()
	case *ast.Alias:
		f.alias(n)
		f.expr(nil, dst)
	case *ast.Undef:
		f.undef(n)
		f.expr(nil, dst)
	default:
		return false
	}
	return true
}

// allButLast runs a sequence up to its last statement, which it returns.
func (f *function) allButLast(n *ast.Seq) ast.Node {
	if len(n.Stmts) == 0 {
		return nil
	}
	for _, stmt := range n.Stmts[:len(n.Stmts)-1] {
		f.expr(stmt, discard)
	}
	return n.Stmts[len(n.Stmts)-1]
}

// value compiles the nodes that need a register for their result.
func (f *function) value(n ast.Node, dst int) {
	switch n := n.(type) {
	case *ast.Self:
		f.move(dst, 0)
	case *ast.Local, *slot:
		if f.isOwnBlock(n) {
			f.emit(bytecode.GetBlock, dst, 0, 0)
		} else {
			f.load(f.locate(n), dst)
		}
	case *kept:
		f.expr(n.value, dst)
		f.move(n.register, dst)
	case *ast.InstanceVar:
		f.emit(bytecode.GetIvar, dst, f.ivar(n.Name), 0)
	case *ast.ClassVar:
		f.emit(bytecode.GetClassVar, dst, f.name(n.Name), 0)
	case *ast.Global:
		f.global(n, dst)
	case *ast.Const:
		f.constLookup(n, dst)
	case *objectClass:
		f.emit(bytecode.LoadObject, dst, 0, 0)
	case *ast.Defined:
		f.defined(n, dst)
	case *ast.Call:
		f.call(n, dst)
	case *ast.Super:
		f.super(n, dst)
	case *ast.Yield:
		f.yield(n, dst)
	case *ast.For:
		f.forLoop(n, dst)
	case *ast.Lambda:
		f.lambdaLiteral(n, dst)
	case *ast.Def:
		f.def(n, dst)
	case *ast.Class:
		f.class(bytecode.Class, n, n.Path, n.Super, n.Body, dst)
	case *ast.Module:
		f.class(bytecode.Module, n, n.Path, nil, n.Body, dst)
	case *ast.SingletonClass:
		f.singletonClass(n, dst)
	default:
		f.literal(n, dst)
	}
}
