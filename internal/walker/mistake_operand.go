package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// mayMix is a quick test for an operator that has text on one side and none on the other.
func mayMix(left value, operator string, right value) bool {
	return len(operator) == 1 && (isOnlyText(left) && (operator == "*" || !isOnlyText(right)) || isOnlyNumber(left) && isOnlyText(right))
}

// isOnlyText and isOnlyNumber allow for nil, since any native is taken to return it.
func isOnlyText(v value) bool {
	return v.bits&(isNumber|isAtom) == 0 && v.flat() && (v.bits&isText != 0 || len(v.objs) > 0)
}

func isOnlyNumber(v value) bool { return v.bits&^isNil == isNumber && len(v.objs) == 0 }

// mixedOperands returns the error of arithmetic between text and a number, or nil. A
// receiver that is nil, a boolean or a symbol lacks the operator, and so fails too.
func (a *analysis) mixedOperands(leftNode ast.Node, left value, operator string, rightNode ast.Node, right value) *mistake {
	_, ofNil := rightNode.(*ast.Nil)
	var m *mistake
	switch {
	case operator == "+" && isOnlyText(left) && (ofNil || isOnlyNumber(right)):
		m = newMistake(rt.TypeError, "type", "no implicit conversion of "+describeOperand(rightNode)+" into String")
		m.Hint = "call to_s on it, or interpolate it"
	case operator == "*" && isOnlyText(left) && isOnlyText(right):
		m = newMistake(rt.TypeError, "type", "no implicit conversion of String into Integer")
	case slices.Contains([]string{"+", "-", "*", "/", "%"}, operator) && isOnlyNumber(left) && isOnlyText(right):
		m = newMistake(rt.TypeError, "type", "String can't be coerced into "+describeOperand(leftNode))
		m.Hint = "convert the text with to_i or to_f, or the number with to_s"
	default:
		return nil
	}
	if slices.ContainsFunc([]string{operator, "to_str", "to_int", "coerce", "method_missing"}, func(name string) bool {
		return slices.ContainsFunc(a.lookup(nil, name).defs, isScripted)
	}) {
		return nil
	}
	m.guardable = !showsClass(leftNode) || !showsClass(rightNode)
	return m
}

func (a *analysis) judgeOpAssign(n *ast.OpAssign, old, operand value) {
	var m *mistake
	if mayMix(old, n.Op, operand) {
		m = a.mixedOperands(n.Target, old, n.Op, n.Value, operand)
	}
	a.note(n, m)
}

// describeOperand names the class of nil or of a number, as far as its source shows it.
func describeOperand(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Nil:
		return "nil"
	case *ast.Int:
		return "Integer"
	case *ast.Float:
		return "Float"
	case *ast.Call:
		switch n.Name {
		case "size", "length", "count", "bytesize", "to_i":
			return "Integer"
		case "to_f":
			return "Float"
		}
	}
	return someNumber
}

const someNumber = "a number or boolean"

// showsClass reports whether an operand's class is the same whatever condition leads to it.
func showsClass(n ast.Node) bool {
	switch n.(type) {
	case *ast.String, *ast.Interpolation:
		return true
	}
	return describeOperand(n) != someNumber
}

// isSurelyNil reports whether n is nil itself, or a variable that holds it still. That the
// walker knows of no other value is not enough, since it follows some values only roughly.
func (a *analysis) isSurelyNil(n ast.Node, v value) bool {
	switch n := n.(type) {
	case *ast.Nil:
		return true
	case *ast.Local:
		c, _ := a.local(n.Name)
		assigned := a.nils[c]
		return assigned != nil && !a.holds(assigned, marked) && c.bits == isNil && v.bits == isNil && len(v.objs) == 0
	}
	return false
}

// noteNil records a statement that surely runs, if it sets a variable to nil.
func (a *analysis) noteNil(n *ast.Assign) {
	local, toLocal := n.Target.(*ast.Local)
	if _, ofNil := n.Value.(*ast.Nil); !toLocal || !ofNil || a.judge == nil {
		return
	}
	if a.nils == nil {
		a.nils = map[*cell]*cell{}
	}
	c, _ := a.local(local.Name)
	a.nils[c] = new(cell)
}
