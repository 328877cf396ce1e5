package parser

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// matcher lowers one whole pattern.
type matcher struct {
	*lowerer
	bound syntax.Locals
	// choosing counts the alternatives around this point, inside which no
	// variable may be bound.
	choosing int
}

// lower lowers a pattern at the top level, where a list needs no brackets.
func (list *patternList) lower(l *lowerer, first *token) ast.Node {
	m := &matcher{lowerer: l}
	if only := &list.Items[0]; len(list.Items) == 1 && only.Plain != nil && !list.Trailing {
		return m.pattern(only.Plain)
	}
	return m.collection(posOf(first), nil, list)
}

func badPattern(at ast.Pos, message, hint string) { fail(at, "invalid-pattern", message, hint) }

func (m *matcher) bind(at ast.Pos, name string) string {
	if name[0] != '_' {
		if m.choosing > 0 {
			badPattern(at, "variable capture in alternative pattern: "+name, "Bind the whole choice with => name, or start the name with _.")
		}
		if m.bound.Has(name) {
			badPattern(at, "duplicated variable name "+name, "To match the same value again, write ^"+name+".")
		}
	}
	m.bound.Add(name)
	m.assign(at, name)
	return name
}

func (m *matcher) pattern(p *pattern) ast.Node {
	choices := len(p.Choices) - 1
	m.depth += choices + len(p.Names) + 1
	m.choosing += choices
	n := m.primary(&p.Choices[0])
	if m.depth > maxDepth {
		tooDeep(n.Position())
	}
	for i := range choices {
		n = &ast.AltPattern{Pos: n.Position(), Left: n, Right: m.primary(&p.Choices[i+1])}
	}
	m.choosing -= choices
	for i := range p.Names {
		t := &p.Names[i].Token
		n = &ast.BindPattern{Pos: n.Position(), Pattern: n, Name: m.bind(posOf(t), t.Value)}
	}
	m.depth -= choices + len(p.Names) + 1
	return n
}

func (m *matcher) primary(p *patternPrimary) ast.Node {
	var value ast.Node
	switch {
	case p.Path != nil:
		value = m.constPath(p.Path)
		if p.Open.Type != 0 {
			return m.collection(value.Position(), value, p.Inside)
		}
	case p.Bare.Type == syntax.LBrace:
		return m.hash(posOf(&p.Bare), nil, p.Items)
	case p.Bare.Type == syntax.LBracket:
		return m.array(posOf(&p.Bare), nil, p.Items)
	case p.Group != nil:
		return m.pattern(p.Group)
	case p.Pinned.chain != nil:
		value = m.pinned(p.Pinned.chain)
	case p.Upto.Type != 0:
		value = &ast.Range{Pos: posOf(&p.Upto), End: m.literal(p.Limit.chain), Exclusive: p.Upto.Value == "..."}
	case p.Range.Type != 0:
		begin := m.literal(p.Value.chain)
		value = &ast.Range{Pos: begin.Position(), Begin: begin, End: m.literal(p.End.chain), Exclusive: p.Range.Value == "..."}
	case p.Value.chain[0].Type == syntax.Ident:
		t := p.Value.chain[0].token
		return &ast.BindPattern{Pos: posOf(t), Name: m.bind(posOf(t), t.Value)}
	default:
		value = m.literal(p.Value.chain)
	}
	return &ast.ValuePattern{Pos: value.Position(), Value: value}
}

func (m *matcher) constPath(path []token) ast.Node {
	m.descend(&path[0], len(path))
	var n ast.Node
	for i := range path {
		if path[i].Type == syntax.Const {
			n = &ast.Const{Pos: posOf(&path[0]), Scope: n, Name: path[i].Value, Top: i == 1}
		}
	}
	m.depth -= len(path)
	return n
}

func (m *matcher) literal(c chain) ast.Node {
	if c == nil {
		return nil
	}
	switch t := c[0].token; t.Type {
	case syntax.Number, syntax.String, syntax.Symbol, syntax.Quote, syntax.Keyword, syntax.Lambda:
	default:
		badPattern(posOf(t), "unexpected "+describe(t)+" in a pattern", "To match against a value, pin it: ^name or ^(expression).")
	}
	return m.value(c)
}

func (m *matcher) pinned(c chain) ast.Node {
	n := m.value(c)
	switch t := c[0].token; t.Type {
	case syntax.LParen, syntax.InstanceVar, syntax.ClassVar, syntax.Global:
	default:
		if _, ok := n.(*ast.Local); !ok {
			badPattern(posOf(t), describe(t)+": no such local variable", "Pin any other expression as ^(expression).")
		}
	}
	return n
}

// collection lowers a list whose first item says whether it matches a hash.
func (m *matcher) collection(at ast.Pos, class ast.Node, list *patternList) ast.Node {
	if list != nil && list.Items[0].Plain == nil && list.Items[0].Prefix.Type != syntax.Splat {
		return m.hash(at, class, list)
	}
	return m.array(at, class, list)
}

// restToken returns the one token after * or **, or nil for a bare one.
func restToken(it *patternItem) *token {
	if it.Value == nil {
		return nil
	}
	p := &it.Value.Choices[0]
	if len(it.Value.Choices) > 1 || it.Value.Names != nil || p.Value.chain == nil || p.Range.Type != 0 {
		misplaced(&it.Prefix, "Only a variable's name may follow it in a pattern.")
	}
	return p.Value.chain[0].token
}

func (m *matcher) restName(it *patternItem) string {
	t := restToken(it)
	if t == nil {
		return ""
	}
	if t.Type != syntax.Ident {
		misplaced(t, "Only a variable's name may follow a splat in a pattern.")
	}
	return m.bind(posOf(t), t.Value)
}

func (m *matcher) array(at ast.Pos, class ast.Node, list *patternList) ast.Node {
	n := &ast.ArrayPattern{Pos: at, Const: class}
	if list == nil {
		return n
	}
	for i := range list.Items {
		switch it := &list.Items[i]; {
		case it.Plain != nil && n.HasRest:
			n.After = append(n.After, m.pattern(it.Plain))
		case it.Plain != nil:
			n.Before = append(n.Before, m.pattern(it.Plain))
		case it.Prefix.Type != syntax.Splat:
			misplaced(&it.Prefix, "Put a hash pattern in braces when it is inside an array pattern.")
		case !n.HasRest:
			n.HasRest, n.Rest = true, m.restName(it)
		case n.Before == nil && n.After != nil && i == len(list.Items)-1 && !list.Trailing:
			return &ast.FindPattern{Pos: at, Const: class, Before: n.Rest, Middle: n.After, After: m.restName(it)}
		default:
			misplaced(&it.Prefix, "A pattern may have one splat, or one at each end.")
		}
	}
	if list.Trailing && n.HasRest {
		badPattern(at, "unexpected ',' at the end of a pattern with a splat", "Remove the comma.")
	}
	n.HasRest = n.HasRest || list.Trailing
	return n
}

func (m *matcher) hash(at ast.Pos, class ast.Node, list *patternList) ast.Node {
	n := &ast.HashPattern{Pos: at, Const: class}
	if list == nil {
		return n
	}
	var keys syntax.Locals
	for i := range list.Items {
		it := &list.Items[i]
		key, keyAt := it.Prefix.Value, posOf(&it.Prefix)
		switch {
		case it.Plain != nil || it.Prefix.Type == syntax.Splat || n.HasRest || n.NoRest:
			badPattern(at, "expected a key in the hash pattern", "Write symbol keys as key: pattern, and put **rest last.")
		case it.Prefix.Type == syntax.DoubleSplat:
			if t := restToken(it); t != nil && t.Type == syntax.Keyword && t.Value == "nil" {
				n.NoRest = true
			} else {
				n.HasRest, n.Rest = true, m.restName(it)
			}
			continue
		case keys.Has(key):
			badPattern(keyAt, "duplicated key name", "Match each key once.")
		case it.Value != nil:
			n.Pairs = append(n.Pairs, ast.PatternPair{Key: key, Pattern: m.pattern(it.Value)})
		case !syntax.IsLocalName(key):
			badPattern(keyAt, "key must be valid as local variables", "Give this key a pattern.")
		default:
			n.Pairs = append(n.Pairs, ast.PatternPair{Key: key, Pattern: &ast.BindPattern{Pos: keyAt, Name: m.bind(keyAt, key)}})
		}
		keys.Add(key)
	}
	return n
}
