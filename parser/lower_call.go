package parser

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// operand lowers a primary and the calls made on it.
func (l *lowerer) operand(it *item, at place) ast.Node {
	if isStatementOnly(it.Type) {
		misplaced(it.token, "Make it a statement of its own.")
	}
	levels := 0
	for i := range it.suffixes {
		if kind := it.suffixes[i].Type; kind == syntax.Dot || kind == syntax.Scope || kind == syntax.Index {
			levels++
		}
	}
	l.descend(it.token, levels)
	c := caller{lowerer: l, rest: it.suffixes, place: at}
	n := c.head(it)
	for start := posOf(it.token); len(c.rest) > 0; {
		n = c.member(start, used(n))
	}
	if c.command {
		l.lastCommand = n
	}
	l.depth -= levels
	return n
}

// caller works through the suffixes of one operand.
type caller struct {
	*lowerer
	rest    []suffix
	place   place
	command bool // one of the calls is a command
}

// take returns the next suffix if it is of one of two kinds.
func (c *caller) take(a, b syntax.Kind) *suffix {
	if len(c.rest) == 0 || c.rest[0].Type != a && c.rest[0].Type != b {
		return nil
	}
	s := &c.rest[0]
	c.rest = c.rest[1:]
	return s
}

// called reports whether arguments or a block come next.
func (c *caller) called() bool {
	if len(c.rest) == 0 {
		return false
	}
	kind := c.rest[0].Type
	return kind != syntax.Dot && kind != syntax.Scope && kind != syntax.Index
}

func (c *caller) head(it *item) ast.Node {
	at := posOf(it.token)
	switch it.Type {
	case syntax.Ident, syntax.Const, syntax.MethodIdent:
		switch {
		case c.called() || it.Type == syntax.MethodIdent:
			call := &ast.Call{Pos: at, Name: it.Value}
			c.invocation(&call.Arguments)
			return call
		case it.Type == syntax.Const:
			return &ast.Const{Pos: at, Name: it.Value}
		}
		return c.identifier(at, it.Value)
	case syntax.Super:
		n := &ast.Super{Pos: at}
		n.Implicit = !c.invocation(&n.Arguments)
		return n
	case syntax.Yield:
		if !c.inMethod() && !c.home().yields && !c.defined {
			fail(at, "invalid-yield", "Invalid yield", "Only a method can yield. Elsewhere, take a &block and call it.")
		}
		return &ast.Yield{Pos: at, Args: c.blockless(it.token)}
	case syntax.Jump:
		return c.jump(it.token, c.blockless(it.token))
	}
	if it.construct != nil {
		return it.construct.lower(c.lowerer, it.token)
	}
	return c.leaf(it.token)
}

func (c *caller) blockless(keyword *token) []ast.Node {
	var a ast.Arguments
	c.invocation(&a)
	if a.Block != nil || a.BlockPass != nil {
		fail(posOf(keyword), "invalid-argument", "a block cannot be given to "+keyword.Value, "Pass a lambda as an ordinary argument.")
	}
	return a.Args
}

// member lowers the next call or constant in a chain.
func (c *caller) member(start ast.Pos, receiver ast.Node) ast.Node {
	if s := c.take(syntax.Index, syntax.Index); s != nil {
		call := &ast.Call{Pos: start, Receiver: receiver, Name: "[]"}
		if s.Pos.Line > int(start.Line) {
			call.Pos = posOf(s.token)
		}
		c.arguments(&call.Arguments, s.args, inCommand)
		c.attachBlock(&call.Arguments)
		return call
	}
	s := c.take(syntax.Dot, syntax.Scope)
	if s == nil {
		t := c.rest[0].token
		misplaced(t, hintFor(t, t))
	}
	name, at := "call", s.token
	if s.name != nil {
		name, at = s.name.Value, s.name
	}
	if at.Pos.Line > int(start.Line) {
		start = posOf(at)
	}
	if at.Type == syntax.Const && !c.called() {
		return &ast.Const{Pos: start, Scope: receiver, Name: name}
	}
	call := &ast.Call{Pos: start, Receiver: receiver, Name: name, SafeNav: s.Value == "&."}
	c.invocation(&call.Arguments)
	return call
}

// invocation lowers the arguments and block that come next, and reports whether
// there was a list of arguments.
func (c *caller) invocation(a *ast.Arguments) bool {
	s := c.take(syntax.CallParen, syntax.CallParen)
	if s == nil {
		if s = c.take(syntax.Command, syntax.InnerCommand); s != nil {
			c.command = true
			if c.place == inOperator {
				fail(posOf(s.token), "ambiguous-call", "arguments without parentheses are not allowed here",
					"Put the arguments in parentheses, or add the comma or operator that is missing before them.")
			}
		}
	}
	if s != nil {
		c.arguments(a, s.args, inCommand)
	}
	c.attachBlock(a)
	return s != nil
}

func (c *caller) attachBlock(a *ast.Arguments) {
	s := c.take(syntax.BlockOpen, syntax.CommandBlock)
	if s == nil {
		return
	}
	if a.BlockPass != nil {
		fail(posOf(s.token), "invalid-argument", "both block arg and actual block given", "Remove one of them.")
	}
	a.Block = c.block(s.token, s.block.Params.paramList, &s.block.guarded)
}

// arguments lowers a list. A lone argument is in the given place.
func (l *lowerer) arguments(a *ast.Arguments, list []argument, lone place) {
	if len(list) != 1 {
		lone = inOperator
	}
	if len(list) > 0 {
		a.Args = make([]ast.Node, 0, len(list))
	}
	var keywords *ast.Hash
	for i := range list {
		e := &list[i]
		refuse := func(message string) {
			fail(e.position(), "invalid-argument", message, "The order is positional arguments, then keywords, then a block.")
		}
		switch kind := e.Prefix.Type; {
		case a.BlockPass != nil:
			refuse("unexpected argument after a block argument")
		case kind == syntax.BlockPass:
			a.BlockPass = l.passed(e)
		case e.isPair():
			if keywords == nil {
				keywords = &ast.Hash{Pos: e.position()}
				a.Args = append(a.Args, keywords)
			}
			keywords.Pairs = append(keywords.Pairs, l.pair(e))
		case keywords != nil:
			refuse("unexpected argument after keyword arguments")
		case kind == syntax.Forward:
			l.forward(a, e.position())
			if e.Value.chain != nil {
				misplaced(e.Value.chain[0].token, "")
			}
		case kind == syntax.Splat:
			a.Args = append(a.Args, &ast.Splat{Pos: e.position(), Value: l.passed(e)})
		default:
			a.Args = append(a.Args, used(l.arg(e.Plain.chain, lone)))
		}
	}
}

func (e *argument) isPair() bool {
	kind := e.Prefix.Type
	return kind == syntax.Label || kind == syntax.StringLabel || kind == syntax.DoubleSplat || e.Dynamic != nil || e.Mapped.chain != nil
}

func (e *argument) position() ast.Pos {
	switch {
	case e.Plain.chain != nil:
		return posOf(e.Plain.chain[0].token)
	case e.Dynamic != nil:
		return posOf(&e.Dynamic.Open)
	}
	return posOf(&e.Prefix)
}

// passed lowers what follows *, ** or &: a value, or the anonymous parameter.
func (l *lowerer) passed(e *argument) ast.Node {
	if e.Value.chain != nil {
		return l.value(e.Value.chain)
	}
	at, name, home := e.position(), e.Prefix.Value, l.home()
	if owner := l.scope.Find(name); owner != &home.Locals || home.forwards {
		message := "no anonymous " + name + " parameter to pass on"
		if owner != nil && home.Has(name) && !home.forwards {
			message = "anonymous " + name + " parameter is also used within block"
		}
		fail(at, "invalid-argument", message, "Put a value after "+name+", or give the parameter a name.")
	}
	return &ast.Local{Pos: at, Name: name}
}

func (l *lowerer) forward(a *ast.Arguments, at ast.Pos) {
	if !l.home().forwards {
		fail(at, "invalid-argument", "unexpected ... when the parent method is not forwarding", "Declare the method as def name(...).")
	}
	a.Args = append(a.Args,
		&ast.Splat{Pos: at, Value: &ast.Local{Pos: at, Name: ast.AnonymousRest}},
		&ast.Hash{Pos: at, Pairs: []ast.Pair{{Value: &ast.Local{Pos: at, Name: ast.AnonymousKeywords}}}})
	a.BlockPass = &ast.Local{Pos: at, Name: ast.AnonymousBlock}
}

func (l *lowerer) pair(e *argument) ast.Pair {
	at, name := e.position(), e.Prefix.Value
	switch {
	case e.Mapped.chain != nil:
		return ast.Pair{Key: l.value(e.Plain.chain), Value: l.value(e.Mapped.chain)}
	case e.Prefix.Type == syntax.DoubleSplat:
		return ast.Pair{Value: l.passed(e)}
	case e.Value.chain == nil && (e.Prefix.Type != syntax.Label || isPredicate(name)):
		fail(at, "invalid-argument", "this key needs a value", "Only a key that is spelled as a variable may go without.")
	case e.Dynamic != nil:
		return ast.Pair{Key: &ast.DynamicSymbol{Pos: at, Parts: l.parts(e.Dynamic.Parts)}, Value: l.value(e.Value.chain)}
	}
	p := ast.Pair{Key: symbol(at, name)}
	switch {
	case e.Value.chain != nil:
		p.Value = l.value(e.Value.chain)
	case syntax.IsConstName(name):
		p.Value = &ast.Const{Pos: at, Name: name}
	case l.scope.Find(name) != nil:
		p.Value = &ast.Local{Pos: at, Name: name}
	case syntax.NumberedParam(name) > 0:
		p.Value = l.identifier(at, name)
	default:
		p.Value = &ast.Call{Pos: at, Name: name}
	}
	return p
}

func (a *arrayLiteral) lower(l *lowerer, first *token) ast.Node {
	for i := range a.Args {
		if prefix := &a.Args[i].Prefix; prefix.Type == syntax.BlockPass || prefix.Type == syntax.Forward {
			misplaced(prefix, "It belongs among a call's arguments, not in an array.")
		}
	}
	var list ast.Arguments
	l.arguments(&list, a.Args, inOperator)
	return &ast.Array{Pos: posOf(first), Elements: list.Args}
}

func (h *hashLiteral) lower(l *lowerer, first *token) ast.Node {
	n := &ast.Hash{Pos: posOf(first), Braces: true, Pairs: make([]ast.Pair, len(h.Args))}
	for i := range h.Args {
		e := &h.Args[i]
		if !e.isPair() {
			fail(e.position(), "invalid-hash", "expected a key and a value in the hash",
				"Write key: value or key => value. For a set, write Set[...].")
		}
		n.Pairs[i] = l.pair(e)
	}
	return n
}

// topConst is ::Name.
type topConst struct{ name *token }

func (t topConst) lower(_ *lowerer, first *token) ast.Node {
	return &ast.Const{Pos: posOf(first), Name: t.name.Value, Top: true}
}
