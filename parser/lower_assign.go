package parser

import (
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// assignment reads the operator and value that follow a target.
func (f *folder) assignment(it *item, at place) ast.Node {
	start, target, op := posOf(it.token), f.target(it), f.shift()
	if op.Type == syntax.Assign {
		f.settable(target)
	}
	valueAt := inOperator
	if at >= inAssignment {
		valueAt = inAssignment
	}
	var value ast.Node
	if at == inStatement && op.Type == syntax.Assign {
		var isList bool
		if value, isList = f.values(); isList {
			f.endStatement()
			return &ast.Assign{Pos: start, Target: target, Value: value}
		}
	} else {
		value = f.binary(precTernary, valueAt)
	}
	if f.at(syntax.RescueModifier) {
		// Only after a command may the fallback be one.
		fallbackAt := inOperator
		if f.lastCommand == value {
			fallbackAt = inAssignment
		}
		f.shift()
		value = f.rescued(value, func() ast.Node { return f.binary(precTernary, fallbackAt) })
	}
	if op.Type == syntax.Assign {
		return &ast.Assign{Pos: start, Target: target, Value: used(value)}
	}
	return &ast.OpAssign{Pos: start, Target: target, Op: strings.TrimSuffix(op.Value, "="), Value: used(value)}
}

// endStatement refuses an operator after what can only be a whole statement.
func (f *folder) endStatement() {
	if len(f.rest) > 0 && !f.at(syntax.Modifier) && !f.at(syntax.RescueModifier) {
		misplaced(f.rest[0].token, "Put the assignment in parentheses.")
	}
}

// values reads the right side of an assignment, where a list needs no brackets.
func (f *folder) values() (n ast.Node, isList bool) {
	start := posOf(f.rest[0].token)
	var list []ast.Node
	for at := inAssignment; ; at = inOperator {
		if f.at(syntax.Splat) {
			star := f.shift()
			if len(f.rest) == 0 || !f.rest[0].isOperand && !isPrefix(f.rest[0].Type, argReach) {
				misplaced(star.token, "Put a value after it.")
			}
			n = &ast.Splat{Pos: posOf(star.token), Value: used(f.binary(precTernary, inOperator))}
		} else {
			n = f.binary(precTernary, at)
			if list == nil && !f.at(syntax.Comma) {
				return n, false
			}
		}
		list = append(list, used(n))
		if !f.at(syntax.Comma) {
			return &ast.Array{Pos: start, Elements: list}, true
		}
		f.shift()
	}
}

// multipleTargets returns how many items come before the = of the multiple
// assignment that c starts with, or 0 if it starts with none.
func multipleTargets(c chain) int {
	for i := range c {
		switch kind := c[i].Type; {
		case c[i].isOperand, kind == syntax.Comma, kind == syntax.TrailingComma, kind == syntax.Splat:
		case kind == syntax.Assign && isTargetList(c[:i]):
			return i
		default:
			return 0
		}
	}
	return 0
}

func isTargetList(c chain) bool {
	return len(c) > 1 || !c[0].isOperand || nestedTargets(&c[0]) != nil
}

// nestedTargets returns what is inside parentheses such as (a, b), or nil.
func nestedTargets(it *item) chain {
	if g, ok := it.construct.(*group); ok && it.suffixes == nil && len(g.Stmts) == 1 && isTargetList(g.Stmts[0].chain) {
		return g.Stmts[0].chain
	}
	return nil
}

func (f *folder) multiAssign(targets int) ast.Node {
	n := &ast.MultiAssign{Pos: posOf(f.rest[0].token), Targets: f.targets(f.rest[:targets])}
	f.rest = f.rest[targets+1:]
	n.Value, _ = f.values()
	if f.at(syntax.RescueModifier) {
		f.shift()
		n.Value = f.rescued(n.Value, f.simple)
	}
	used(n.Value)
	f.endStatement()
	return n
}

func (l *lowerer) targets(c chain) *ast.Targets {
	if len(c) == 1 && c[0].isOperand {
		return l.targets(nestedTargets(&c[0]))
	}
	list := &ast.Targets{Pos: posOf(c[0].token)}
	hasSplat := false
	for f := (folder{l, c}); len(f.rest) > 0; {
		switch it := f.shift(); {
		case it.Type == syntax.Splat && !hasSplat:
			splat := &ast.Splat{Pos: posOf(it.token)}
			if len(f.rest) > 0 && f.rest[0].isOperand {
				splat.Value = l.listedTarget(f.shift())
			}
			list.Items, hasSplat = append(list.Items, splat), true
		case !it.isOperand:
			misplaced(it.token, "A list of targets may hold one splat, and no other operator.")
		case nestedTargets(it) != nil:
			list.Items = append(list.Items, l.targets(nestedTargets(it)))
		default:
			list.Items = append(list.Items, l.listedTarget(it))
		}
		if f.at(syntax.Comma) || f.at(syntax.TrailingComma) && !hasSplat {
			f.shift()
		} else if len(f.rest) > 0 {
			misplaced(f.rest[0].token, "")
		}
	}
	return list
}

func (l *lowerer) listedTarget(it *item) ast.Node {
	n := l.settable(l.target(it))
	if call, ok := n.(*ast.Call); ok && call.SafeNav {
		fail(call.Pos, "invalid-target", "&. inside multiple assignment destination", "Assign it in a statement of its own.")
	}
	return n
}

// target lowers an operand that is assigned to, declaring it if it is a local.
func (l *lowerer) target(it *item) ast.Node {
	at := posOf(it.token)
	refuse := func(message, hint string) { fail(at, "invalid-target", message, hint) }
	var last *suffix
	if len(it.suffixes) > 0 {
		last = &it.suffixes[len(it.suffixes)-1]
	}
	switch {
	case last != nil && (last.Type == syntax.Index || last.name != nil && !isPredicate(last.name.Value)):
	case last != nil:
		refuse("cannot assign to the result of this call", "To compare, use ==.")
	case it.Type == syntax.Ident:
		l.assign(at, it.Value)
		return &ast.Local{Pos: at, Name: it.Value}
	case it.Type == syntax.Global && isMatchGlobal(it.Value):
		refuse("Can't set variable "+it.Value, "It is set by the last regexp match.")
	case it.Type == syntax.Keyword:
		refuse("Can't assign to "+it.Value, "Choose another name, or to compare, use ==.")
	case it.Type != syntax.Global && it.Type != syntax.InstanceVar && it.Type != syntax.ClassVar &&
		it.Type != syntax.Const && it.Type != syntax.TopScope:
		refuse("only a variable, a constant, an attribute or an index can be assigned to", "To compare, use ==.")
	}
	n := l.operand(it, inOperator)
	if call, ok := n.(*ast.Call); ok && (call.BlockPass != nil || hasKeywords(call.Args)) {
		refuse("an index that is assigned to takes no keywords or block", "Put a hash index in braces.")
	}
	return n
}

// settable refuses a constant as a target inside a method.
func (l *lowerer) settable(target ast.Node) ast.Node {
	if c, ok := target.(*ast.Const); ok && l.inMethod() {
		fail(c.Pos, "dynamic-constant", "dynamic constant assignment",
			"Use a lower-case local, or move the constant out of the method.")
	}
	return target
}

func hasKeywords(args []ast.Node) bool {
	if len(args) == 0 {
		return false
	}
	hash, ok := args[len(args)-1].(*ast.Hash)
	return ok && !hash.Braces
}

func isPredicate(name string) bool { return !syntax.IsNameByte(name[len(name)-1]) }

func isMatchGlobal(name string) bool { return strings.Contains("&`'+123456789", name[1:2]) }
