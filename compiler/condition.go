package compiler

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// branch jumps to target if the truth of n is when, and otherwise falls through.
func (f *function) branch(n ast.Node, when bool, target *label) {
	saved := f.enter(n)
	defer f.exit(saved)
	switch n := n.(type) {
	case nil, *ast.Nil:
		f.jumpWhen(!when, target)
	case *ast.Bool:
		f.jumpWhen(when == n.Value, target)
	case *ast.Int, *ast.Float, *ast.String, *ast.Symbol:
		f.jumpWhen(when, target)
	case *ast.Seq:
		f.branch(f.allButLast(n), when, target)
	case *ast.And:
		f.branchLogical(n.Left, n.Right, false, when, target)
	case *ast.Or:
		f.branchLogical(n.Left, n.Right, true, when, target)
	case *ast.FlipFlop:
		f.branchOnFailure(when, target, func(off *label) { f.flipFlop(n, off) })
	case *ast.Defined:
		f.branchOnFailure(when, target, func(undefined *label) { f.checkDefined(n.Value, undefined) })
	case *ast.PatternTest:
		if n.Raises {
			f.jumpIf(f.operand(n, discard), when, target)
			return
		}
		f.branchOnFailure(when, target, func(mismatch *label) {
			f.pattern(n.Pattern, f.subject(n.Value), failure{label: mismatch})
		})
	case *ast.Call:
		result := f.temp()
		if op, ok := operatorFor(n); ok && op.IsTest() {
			f.operator(op, n, fusion(when), result)
		} else {
			f.call(n, result)
		}
		f.jumpIf(result, when, target)
	default:
		if f.isOwnBlock(n) {
			n = &ast.Call{Pos: f.pos, Name: "block_given?"}
		}
		f.jumpIf(f.operand(n, discard), when, target)
	}
}

func (f *function) jumpWhen(taken bool, target *label) {
	if taken {
		f.jump(target)
	}
}

func fusion(when bool) int {
	if when {
		return bytecode.FusedIf
	}
	return bytecode.FusedIfNot
}

// test emits a fused test and its jump.
func (f *function) test(op bytecode.Op, b, c int, when bool, target *label) {
	result := f.temp()
	f.emitX(op, fusion(when), result, b, c)
	f.jumpIf(result, when, target)
	f.top--
}

// branchOnFailure makes a branch of a check that jumps when it fails.
func (f *function) branchOnFailure(when bool, target *label, check func(failed *label)) {
	if !when {
		check(target)
		return
	}
	var failed label
	check(&failed)
	f.jump(target)
	f.bind(&failed)
}

// branchLogical branches on && or ||. The left side settles it if its truth is decisive.
func (f *function) branchLogical(left, right ast.Node, decisive, when bool, target *label) {
	var skip label
	if decisive == when {
		f.branch(left, decisive, target)
	} else {
		f.branch(left, decisive, &skip)
	}
	f.branch(right, when, target)
	f.bind(&skip)
}

// logical gives the value of && or ||.
func (f *function) logical(left, right ast.Node, decisive bool, dst int) {
	var l label
	switch dst {
	case discard:
		f.branch(left, decisive, &l)
		f.expr(right, discard)
		f.bind(&l)
	case tail:
		top := f.top
		value := f.operand(left, discard)
		f.jumpIf(value, !decisive, &l)
		f.leave(value)
		f.bind(&l)
		f.top = top
		f.expr(right, tail)
	default:
		result := f.scratch(dst)
		f.expr(left, result)
		f.jumpIf(result, decisive, &l)
		f.expr(right, result)
		f.bind(&l)
		f.move(dst, result)
	}
}

func (f *function) conditional(n *ast.If, dst int) {
	var other, done label
	if dst == discard && isInert(n.Then) {
		f.branch(n.Cond, true, &done)
		f.expr(n.Else, discard)
		f.bind(&done)
		return
	}
	f.branch(n.Cond, false, &other)
	f.expr(n.Then, dst)
	f.otherwise(&other, &done, n.Else, dst)
}

// otherwise ends a choice: the code so far goes on to done, and jumps to other
// evaluate n first.
func (f *function) otherwise(other, done *label, n ast.Node, dst int) {
	if other.last == 0 {
		f.unreachable(func() { f.expr(n, dst) })
	} else {
		f.jumpWhen(dst != discard || !isInert(n), done)
		f.bind(other)
		f.expr(n, dst)
	}
	f.bind(done)
}

// truth gives true or false for a node that only branch understands.
func (f *function) truth(n ast.Node, dst int) {
	f.conditional(&ast.If{Pos: f.pos, Cond: n, Then: &ast.Bool{Pos: f.pos, Value: true}, Else: &ast.Bool{Pos: f.pos}}, dst)
}

func (f *function) flipFlop(n *ast.FlipFlop, off *label) {
	var on, done label
	state := f.homeSlot(f.scope.home().flipFlops[n])
	f.branch(state, true, &on)
	f.branch(n.Begin, false, off)
	f.assign(state, &ast.Bool{Pos: n.Pos, Value: true}, discard)
	f.jumpWhen(n.Exclusive, &done)
	f.bind(&on)
	f.branch(n.End, false, &done)
	f.assign(state, nil, discard)
	f.bind(&done)
}

func (f *function) caseWhen(n *ast.Case, dst int) {
	subject := discard
	if n.Subject != nil {
		var values []ast.Node
		for i := range n.Whens {
			values = append(values, n.Whens[i].Values...)
		}
		subject = f.operand(n.Subject, discard, values...)
	}
	var next, done label
	for i, when := range n.Whens {
		if i > 0 {
			f.jump(&done)
			f.bind(&next)
			next = label{}
		}
		var body label
		for j, value := range when.Values {
			if j < len(when.Values)-1 {
				f.whenValue(value, subject, true, &body)
			} else {
				f.whenValue(value, subject, false, &next)
			}
		}
		f.bind(&body)
		f.expr(when.Body, dst)
	}
	f.otherwise(&next, &done, n.Else, dst)
}

func (f *function) whenValue(value ast.Node, subject int, when bool, target *label) {
	saved := f.enter(value)
	switch {
	case subject == discard && isSplat(value):
		f.branch(f.callOn(value, "any?"), when, target)
	case subject == discard:
		f.branch(value, when, target)
	case isSplat(value):
		list := f.operand(value, discard)
		f.emit(bytecode.CaseEqAny, list, list, subject)
		f.jumpIf(list, when, target)
	default:
		f.caseEqual(value, subject, when, target)
	}
	f.exit(saved)
}

// caseEqual branches on value === subject.
func (f *function) caseEqual(value ast.Node, subject int, when bool, target *label) {
	saved := f.enter(value)
	defer f.exit(saved)
	if imm, ok := immediate(value); ok {
		// Integer#=== asks any other kind of object whether it is equal.
		f.test(bytecode.EqI, subject, imm, when, target)
		return
	}
	var done label
	if within := f.withinIntegerRange(value, subject); within != nil {
		// An integer needs no Range to be made for it.
		var other label
		f.caseEqual(f.coreClass("Integer"), subject, false, &other)
		f.branch(within, when, target)
		f.jump(&done)
		f.bind(&other)
	}
	f.test(bytecode.CaseEq, f.keyOperand(value), subject, when, target)
	f.bind(&done)
}

// withinIntegerRange builds the comparisons for a literal range of integers.
func (f *function) withinIntegerRange(value ast.Node, subject int) ast.Node {
	r, ok := value.(*ast.Range)
	if !ok {
		return nil
	}
	bound := func(operator string, end ast.Node) ast.Node {
		switch end.(type) {
		case nil:
			return &ast.Bool{Pos: f.pos, Value: true}
		case *ast.Int:
			return f.callOn(f.slot(subject), operator, end)
		}
		return nil
	}
	below := "<="
	if r.Exclusive {
		below = "<"
	}
	low, high := bound(">=", r.Begin), bound(below, r.End)
	if low == nil || high == nil {
		return nil
	}
	return &ast.And{Pos: f.pos, Left: low, Right: high}
}
