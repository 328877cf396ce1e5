package compiler

import "github.com/adjutant/adjutant/ast"

// hazardBudget is how many nodes are searched for an assignment before giving up
// and copying the local. It keeps compilation linear.
const hazardBudget = 48

// hazard is a search for something that could assign one local.
type hazard struct {
	name   string
	shared bool
	budget int
	found  bool
}

// mayAssign reports whether evaluating the nodes could change a register.
func (f *function) mayAssign(register int, nodes ...ast.Node) bool {
	if !f.isLocal(register) {
		return false
	}
	h := &f.unit.hazard
	*h = hazard{name: f.scope.locals[register-1], shared: f.scope.shared[register-1], budget: hazardBudget}
	for _, n := range nodes {
		if ast.Walk(n, h.visit) != nil || h.found {
			return true
		}
	}
	return false
}

func (h *hazard) visit(n ast.Node) bool {
	if h.budget--; h.budget < 0 {
		h.found = true
	}
	switch n := n.(type) {
	case *slot, *ast.Block:
		// What a block assigns is shared, and its call has been seen.
		return false
	case *ast.Call:
		h.found = h.found || h.shared && !isArithmetic(n)
	case *ast.Yield, *ast.Super, *ast.For, *ast.Splat, *ast.Case, *ast.CaseIn, *ast.PatternTest,
		*ast.Class, *ast.Module, *ast.SingletonClass:
		h.found = h.found || h.shared
	}
	assignedLocals(n, func(name string) { h.found = h.found || name == h.name })
	return !h.found
}

// isArithmetic picks out the operators that are taken not to run a block which
// assigns the other operand. [] and << are not among them: procs and yielders
// are called that way.
func isArithmetic(n *ast.Call) bool {
	switch n.Name {
	case "+", "-", "*", "/", "%", "&", "|", "^", "-@", "<", "<=", ">", ">=", "==", "!=", "!":
		return n.Block == nil
	}
	return false
}

// isInert reports whether evaluating n can have no effect and cannot raise.
func isInert(n ast.Node) bool {
	switch n.(type) {
	case *ast.Local, *ast.InstanceVar, *slot:
		return true
	}
	return isLiteral(n)
}

// isLiteral reports whether n means the same whenever it is evaluated.
func isLiteral(n ast.Node) bool {
	switch n.(type) {
	case nil, *ast.Nil, *ast.Self, *ast.Bool, *ast.Int, *ast.Float, *ast.Rational, *ast.Imaginary, *ast.String, *ast.Symbol:
		return true
	}
	return false
}
