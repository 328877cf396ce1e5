package parser

import (
	"fmt"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// Precedences, loosest first. Assignment has none: it takes the one operand to
// its left, and everything to its right.
const (
	precNone = iota
	precTernary
	precRange
	precOr
	precAnd
	precEquality
	precComparison
	precBitOr
	precBitAnd
	precShift
	precSum
	precProduct
	precPower
	precUnary
)

func precedence(op *token) int {
	switch op.Type {
	case syntax.Question:
		return precTernary
	case syntax.Range:
		return precRange
	case syntax.Operator:
	default:
		return precNone
	}
	switch op.Value {
	case "||":
		return precOr
	case "&&":
		return precAnd
	case "<", "<=", ">", ">=":
		return precComparison
	case "|", "^":
		return precBitOr
	case "&":
		return precBitAnd
	case "<<", ">>":
		return precShift
	case "+", "-":
		return precSum
	case "*", "/", "%":
		return precProduct
	case "**":
		return precPower
	}
	return precEquality
}

// place says what may start at some point of a chain. Each allows all before it.
type place uint8

const (
	inOperator   place = iota
	inCommand          // a call with arguments and no parentheses
	inAssignment       // the assignment of such a call
	inStatement        // the assignment of a list, and alias, undef and END
)

// folder builds the tree of one chain by precedence climbing.
type folder struct {
	*lowerer
	rest chain
}

// fold lowers c, which must be used up by the given method of folder.
func (l *lowerer) fold(c chain, level func(folder) (ast.Node, chain)) ast.Node {
	levels := nestingDepth
	for i := range c {
		if !c[i].isOperand && c[i].Type != syntax.Comma {
			levels++
		}
	}
	l.descend(c[0].token, levels)
	n, rest := level(folder{l, c})
	if len(rest) > 0 {
		hint := ""
		if rest[0].Type == syntax.Comma {
			hint = "A list needs [ ], and a call's ( must follow its name with no space."
		}
		misplaced(rest[0].token, hint)
	}
	l.depth -= levels
	return n
}

func (l *lowerer) statement(c chain) ast.Node {
	return l.fold(c, func(f folder) (ast.Node, chain) { n := f.modified(); return n, f.rest })
}

// expression lowers a condition, or any other expression whose value is used.
func (l *lowerer) expression(e expression) ast.Node {
	return used(l.fold(e.chain, func(f folder) (ast.Node, chain) { n := f.logic(inCommand); return n, f.rest }))
}

// arg lowers c, which may be absent and need not have a value.
func (l *lowerer) arg(c chain, at place) ast.Node {
	if c == nil {
		return nil
	}
	return l.fold(c, func(f folder) (ast.Node, chain) { n := f.binary(precTernary, at); return n, f.rest })
}

// value lowers c, which may be absent, for its value.
func (l *lowerer) value(c chain) ast.Node { return used(l.arg(c, inOperator)) }

func (f *folder) at(kind syntax.Kind) bool {
	return len(f.rest) > 0 && !f.rest[0].isOperand && f.rest[0].Type == kind
}

func (f *folder) shift() *item {
	it := &f.rest[0]
	f.rest = f.rest[1:]
	return it
}

// modified reads a statement and its modifiers.
func (f *folder) modified() ast.Node {
	jumps, first := len(f.scope.jumps), f.rest
	start := posOf(first[0].token)
	n := f.simple()
	for f.at(syntax.Modifier) || f.at(syntax.RescueModifier) {
		bodyFirst := first[0].Type == syntax.Begin && first[:len(first)-len(f.rest)].isPrimary()
		switch word := f.shift().Value; word {
		case "rescue":
			n = f.rescued(n, f.simple)
		case "if":
			n = &ast.If{Pos: start, Cond: condition(f.logic(inCommand)), Then: n}
		case "unless":
			n = &ast.If{Pos: start, Cond: condition(f.logic(inCommand)), Else: n, Unless: true}
		default:
			n = &ast.While{Pos: start, Cond: condition(f.logic(inCommand)), Body: n, Until: word == "until", BodyFirst: bodyFirst}
			f.scope.jumps = f.scope.jumps[:jumps]
		}
	}
	return n
}

// rescued gives body a rescue modifier, whose fallback comes next.
func (l *lowerer) rescued(body ast.Node, fallback func() ast.Node) ast.Node {
	was := l.scope.rescuing
	l.scope.rescuing = true
	n := fallback()
	l.scope.rescuing = was
	return &ast.Begin{Pos: body.Position(), Body: body, Rescues: []ast.Rescue{{Pos: n.Position(), Body: n}}}
}

// simple reads a statement without modifiers.
func (f *folder) simple() ast.Node {
	if n := multipleTargets(f.rest); n > 0 {
		return f.multiAssign(n)
	}
	if first := &f.rest[0]; isStatementOnly(first.Type) && first.suffixes == nil {
		return f.shift().construct.lower(f.lowerer, first.token)
	}
	return f.logic(inStatement)
}

func isStatementOnly(kind syntax.Kind) bool {
	return kind == syntax.Alias || kind == syntax.Undef || kind == syntax.Phase
}

// logic reads expressions joined by and and or.
func (f *folder) logic(at place) ast.Node {
	n := f.negation(at)
	for f.at(syntax.Logic) {
		n = logical(f.shift().Value == "and", n, f.negation(inCommand))
	}
	return n
}

func logical(and bool, left, right ast.Node) ast.Node {
	if and {
		return &ast.And{Pos: left.Position(), Left: used(left), Right: right}
	}
	return &ast.Or{Pos: left.Position(), Left: used(left), Right: right}
}

func (f *folder) negation(at place) ast.Node {
	if f.at(syntax.Not) {
		return negate(f.shift().token, f.negation(inCommand))
	}
	n := f.binary(precTernary, at)
	if f.at(syntax.Match) {
		op := f.shift()
		return &ast.PatternTest{Pos: n.Position(), Value: used(n), Pattern: op.construct.lower(f.lowerer, op.token), Raises: op.Value == "=>"}
	}
	return n
}

func negate(op *token, n ast.Node) ast.Node {
	return &ast.Call{Pos: posOf(op), Receiver: condition(n), Name: "!"}
}

// binary reads operands joined by operators no looser than least.
func (f *folder) binary(least int, at place) ast.Node {
	start := f.rest[0].token
	left := f.unary(at)
	for len(f.rest) > 0 {
		prec := precedence(f.rest[0].token)
		if prec < least {
			break
		}
		left = f.join(posOf(start), left, f.shift().token, prec)
		if prec == precRange || prec == precEquality {
			f.refuseChain(prec)
		}
	}
	return left
}

func (f *folder) refuseChain(prec int) {
	if len(f.rest) > 0 && precedence(f.rest[0].token) == prec {
		op := f.rest[0].token
		fail(posOf(op), "non-associative", fmt.Sprintf("unexpected '%s'; this operator does not chain", op.Value),
			"Add parentheses, or join two comparisons with &&.")
	}
}

// join reads what follows a binary operator, and applies it to left.
func (f *folder) join(start ast.Pos, left ast.Node, op *token, prec int) ast.Node {
	switch prec {
	case precTernary:
		n := &ast.If{Pos: start, Cond: condition(left), Then: f.binary(precTernary, inOperator)}
		if !f.at(syntax.Colon) {
			misplaced(f.rest[0].token, "Put this branch of the ternary in parentheses.")
		}
		f.shift()
		n.Else = f.binary(precTernary, inOperator)
		return n
	case precRange:
		n := &ast.Range{Pos: start, Begin: used(left), Exclusive: op.Value == "..."}
		if len(f.rest) > 0 && (f.rest[0].isOperand || isPrefix(f.rest[0].Type, argReach)) {
			n.End = used(f.binary(prec+1, inOperator))
		}
		return n
	case precAnd, precOr:
		return logical(prec == precAnd, left, f.binary(prec+1, inOperator))
	case precPower:
		prec--
	}
	call := &ast.Call{Pos: start, Receiver: used(left), Name: op.Value}
	call.Args = []ast.Node{used(f.binary(prec+1, inOperator))}
	if op.Value == "=~" {
		return f.matchAssign(call)
	}
	return call
}

func (l *lowerer) matchAssign(call *ast.Call) ast.Node {
	re, ok := call.Receiver.(*ast.Regexp)
	if !ok || len(re.Parts) != 1 {
		return call
	}
	text, ok := re.Parts[0].(*ast.String)
	if !ok {
		return call
	}
	names := syntax.CaptureLocals(text.Value, re.Flags)
	if len(names) == 0 {
		return call
	}
	for _, name := range names {
		l.assign(re.Pos, name)
	}
	return &ast.MatchAssign{Pos: call.Pos, Match: call, Names: names}
}

// unary reads an operand with its prefix operators, or an assignment.
func (f *folder) unary(at place) ast.Node {
	it := f.shift()
	if it.isOperand {
		if f.at(syntax.Assign) || f.at(syntax.OpAssign) {
			return f.assignment(it, at)
		}
		return f.operand(it, at)
	}
	switch it.Type {
	case syntax.Beginless:
		n := &ast.Range{Pos: posOf(it.token), End: used(f.binary(precRange+1, inOperator)), Exclusive: it.Value == "..."}
		f.refuseChain(precRange)
		return n
	case syntax.Defined:
		return f.definedness(it.token, func() ast.Node { return f.binary(precTernary, inOperator) })
	case syntax.Not:
		if at == inOperator {
			misplaced(it.token, "Use ! here, or write not(...).")
		}
		return negate(it.token, f.binary(precTernary, inCommand))
	case syntax.Unary:
	default:
		misplaced(it.token, "A splat belongs among arguments, in an array or in an assignment.")
	}
	name, least := it.Value, precUnary
	switch name {
	case "!":
		if at == inAssignment {
			at = inOperator
		}
		return negate(it.token, f.binary(least, min(at, inCommand)))
	case "-":
		name, least = "-@", precPower
	case "+":
		name = "+@"
	}
	return &ast.Call{Pos: posOf(it.token), Receiver: used(f.binary(least, inOperator)), Name: name}
}

// definedness lowers defined?, inside which a jump needs nowhere to go.
func (l *lowerer) definedness(keyword *token, operand func() ast.Node) ast.Node {
	was := l.defined
	l.defined = true
	n := &ast.Defined{Pos: posOf(keyword), Value: operand()}
	l.defined = was
	return n
}

// keywordCall is not(…) or defined?(…), which bind as tightly as a call.
type keywordCall struct{ *group }

func (k keywordCall) lower(l *lowerer, first *token) ast.Node {
	if first.Value == "not" {
		return negate(first, k.group.lower(l, first))
	}
	return l.definedness(first, func() ast.Node { return k.group.lower(l, first) })
}

// condition gives ranges and regexps the meaning they have as a test.
func condition(n ast.Node) ast.Node { return asTest(used(n)) }

func asTest(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.And:
		n.Left, n.Right = asTest(n.Left), asTest(n.Right)
	case *ast.Or:
		n.Left, n.Right = asTest(n.Left), asTest(n.Right)
	case *ast.Regexp:
		return withGlobal(n, "=~", "$_")
	case *ast.Range:
		if n.Begin != nil && n.End != nil {
			return &ast.FlipFlop{Pos: n.Pos, Begin: flipFlopEnd(n.Begin), End: flipFlopEnd(n.End), Exclusive: n.Exclusive}
		}
	}
	return n
}

// flipFlopEnd makes an integer stand for that line of the input.
func flipFlopEnd(n ast.Node) ast.Node {
	if _, ok := n.(*ast.Int); ok {
		return withGlobal(n, "==", "$.")
	}
	return asTest(n)
}

func withGlobal(n ast.Node, op, global string) ast.Node {
	return callWith(n.Position(), n, op, &ast.Global{Pos: n.Position(), Name: global})
}

func callWith(at ast.Pos, receiver ast.Node, name string, arg ast.Node) *ast.Call {
	return &ast.Call{Pos: at, Receiver: receiver, Name: name, Arguments: ast.Arguments{Args: []ast.Node{arg}}}
}
