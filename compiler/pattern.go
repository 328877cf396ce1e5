package compiler

import (
	"math"
	"strconv"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// failure says what a pattern does when it does not match.
type failure struct {
	// label is where it jumps. Without one, it raises for subject and says why.
	label   *label
	subject int
	// elements, when set, keeps the subject's deconstruct for later clauses.
	elements int
}

// subject evaluates what is matched into a temporary, out of reach of the bindings.
func (f *function) subject(n ast.Node) int {
	register := f.temp()
	f.expr(n, register)
	return register
}

func (f *function) patternTest(n *ast.PatternTest, dst int) {
	if !n.Raises {
		f.truth(n, dst)
		return
	}
	subject := f.subject(n.Value)
	f.pattern(n.Pattern, subject, failure{subject: subject})
	f.expr(nil, dst)
}

func (f *function) caseIn(n *ast.CaseIn, dst int) {
	var done label
	fail := failure{subject: f.subject(n.Subject)}
	explained := len(n.Clauses) == 1 && n.Else == nil
	if !explained {
		fail.elements = f.subject(nil)
	}
	for _, clause := range n.Clauses {
		var next label
		if !explained {
			fail.label = &next
		}
		f.pattern(clause.Pattern, fail.subject, fail)
		if clause.Guard != nil {
			f.require(fail, func(when bool, l *label) { f.branch(clause.Guard, when != clause.Unless, l) },
				"guard clause does not return true")
		}
		f.expr(clause.Body, dst)
		f.jump(&done)
		f.bind(&next)
	}
	if n.Else != nil {
		f.expr(n.Else, dst)
	} else {
		f.emitX(bytecode.NoPattern, bytecode.MismatchPlain, fail.subject, 0, 0)
	}
	f.bind(&done)
}

// require fails unless a test passes. The test jumps if its result is when, and
// the reason is in the form that text takes.
func (f *function) require(fail failure, test func(when bool, l *label), reason ...any) {
	if fail.label != nil {
		test(false, fail.label)
		return
	}
	var passed label
	test(true, &passed)
	top := f.top
	f.emitX(bytecode.NoPattern, bytecode.MismatchReason, fail.subject, f.operand(f.text(reason...), discard), 0)
	f.top = top
	f.bind(&passed)
}

func (f *function) requireTrue(fail failure, register int, reason ...any) {
	f.require(fail, func(when bool, l *label) { f.jumpIf(register, when, l) }, reason...)
}

func (f *function) inspected(register int) ast.Node { return f.callOn(f.slot(register), "inspect") }

func (f *function) bindLocal(name string, register int) {
	f.store(&ast.Local{Pos: f.pos, Name: name}, register)
}

// pattern matches the value in a register, and falls through if it matches.
func (f *function) pattern(n ast.Node, value int, fail failure) {
	saved := f.enter(nil)
	switch n := n.(type) {
	case *ast.ValuePattern:
		f.valuePattern(n.Value, value, fail)
	case *ast.BindPattern:
		if n.Pattern != nil {
			f.pattern(n.Pattern, value, fail)
		}
		f.bindLocal(n.Name, value)
	case *ast.AltPattern:
		var right, matched label
		left := fail
		left.label = &right
		f.pattern(n.Left, value, left)
		f.jump(&matched)
		f.bind(&right)
		f.pattern(n.Right, value, fail)
		f.bind(&matched)
	case *ast.ArrayPattern:
		f.arrayPattern(n, value, fail)
	case *ast.FindPattern:
		f.findPattern(n, value, fail)
	case *ast.HashPattern:
		f.hashPattern(n, value, fail)
	default:
		refuseTree(f.pos, "%T is not a pattern", n)
	}
	f.exit(saved)
}

func (f *function) valuePattern(n ast.Node, value int, fail failure) {
	switch {
	case n == nil:
	case fail.label != nil:
		f.caseEqual(n, value, false, fail.label)
	default:
		expected := f.keyOperand(n)
		f.require(fail, func(when bool, l *label) { f.test(bytecode.CaseEq, expected, value, when, l) },
			f.inspected(expected), " === ", f.inspected(value), " does not return true")
	}
}

// elements returns the register of the value's deconstruct, once it has checked
// that there are count elements, or at least that many.
func (f *function) elements(class ast.Node, value, count int, atLeast bool, fail failure) int {
	f.valuePattern(class, value, fail)
	var known label
	list := fail.elements
	if list != 0 && value == fail.subject {
		f.jumpIf(list, true, &known)
	} else {
		list = f.temp()
	}
	f.emit(bytecode.Deconstruct, list, value, 0)
	f.requireTrue(fail, list, f.inspected(value), " does not respond to #deconstruct")
	f.bind(&known)
	expected := strconv.Itoa(f.fit(count, math.MaxInt16, "elements of a pattern"))
	if atLeast {
		expected += "+"
	}
	fits := f.temp()
	f.emitX(bytecode.PatternLength, flag(atLeast), fits, list, count)
	f.requireTrue(fail, fits, f.inspected(list), " length mismatch (given ", f.callOn(f.slot(list), "size"), ", expected "+expected+")")
	f.top = fits
	return list
}

func (f *function) arrayPattern(n *ast.ArrayPattern, value int, fail failure) {
	list := f.elements(n.Const, value, len(n.Before)+len(n.After), n.HasRest, fail)
	element := f.temp()
	for i, pattern := range n.Before {
		f.emit(bytecode.PatternAt, element, list, i)
		f.pattern(pattern, element, fail)
	}
	if n.Rest != "" {
		f.emitX(bytecode.PatternSlice, f.fit(len(n.After), math.MaxUint8, "patterns after a splat"), element, list, len(n.Before))
		f.bindLocal(n.Rest, element)
	}
	for i, pattern := range n.After {
		f.emit(bytecode.PatternAt, element, list, i-len(n.After))
		f.pattern(pattern, element, fail)
	}
}

func (f *function) findPattern(n *ast.FindPattern, value int, fail failure) {
	var next, found label
	count := len(n.Middle)
	list := f.elements(n.Const, value, count, true, fail)
	index, last, element := f.temp(), f.temp(), f.temp()
	f.emitWide(bytecode.LoadInt, index, 0)
	f.emit(bytecode.Size, last, list, 0)
	f.emit(bytecode.SubI, last, last, count)
	top := f.pc()
	f.require(fail, func(when bool, l *label) { f.test(bytecode.Le, index, last, when, l) },
		f.inspected(list), " does not match to find pattern")
	for i, pattern := range n.Middle {
		f.emit(bytecode.AddI, element, index, i)
		f.emit(bytecode.GetIndex, element, list, element)
		f.pattern(pattern, element, failure{label: &next})
	}
	f.jump(&found)
	f.bind(&next)
	f.emit(bytecode.AddI, index, index, 1)
	f.jumpBack(bytecode.Loop, top)
	f.bind(&found)
	if n.Before != "" {
		f.expr(f.callOn(f.slot(list), "take", f.slot(index)), element)
		f.bindLocal(n.Before, element)
	}
	if n.After != "" {
		f.emit(bytecode.AddI, index, index, count)
		f.expr(f.callOn(f.slot(list), "drop", f.slot(index)), element)
		f.bindLocal(n.After, element)
	}
}

func (f *function) hashPattern(n *ast.HashPattern, value int, fail failure) {
	f.valuePattern(n.Const, value, fail)
	names := make([]string, len(n.Pairs))
	for i, pair := range n.Pairs {
		names[i] = pair.Key
	}
	keys := add(f, &f.out.Keys, names, "hash patterns")
	mustBeEmpty := len(names) == 0 && !n.HasRest && !n.NoRest
	hash, element := f.temp(), f.temp()
	f.emitX(bytecode.DeconstructKeys, flag(n.Rest != "" || n.NoRest || mustBeEmpty), hash, value, keys)
	f.requireTrue(fail, hash, f.inspected(value), " does not respond to #deconstruct_keys")
	for _, pair := range n.Pairs {
		var present label
		key := bytecode.Symbol(pair.Key)
		f.emit(bytecode.PatternKey, element, hash, f.fit(f.constant(key), bytecode.MaxOperand, "literals"))
		f.jumpOn(bytecode.JumpIfGiven, element, &present)
		if fail.label != nil {
			f.jump(fail.label)
		} else {
			f.loadConstant(element, key)
			f.emitX(bytecode.NoPattern, bytecode.MismatchKey, fail.subject, hash, element)
		}
		f.bind(&present)
		f.pattern(pair.Pattern, element, fail)
	}
	requireEmpty := func(hash int, prefix string) {
		f.require(fail, func(when bool, l *label) { f.branch(f.callOn(f.slot(hash), "empty?"), when, l) },
			prefix, f.inspected(hash), " is not empty")
	}
	switch {
	case mustBeEmpty:
		requireEmpty(hash, "")
	case n.NoRest:
		f.emit(bytecode.PatternRest, element, hash, keys)
		requireEmpty(element, "rest of ")
	case n.Rest != "":
		f.emit(bytecode.PatternRest, element, hash, keys)
		f.bindLocal(n.Rest, element)
	}
}
