package parser

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

func (e *ifExpr) lower(l *lowerer, first *token) ast.Node {
	l.descend(first, len(e.Elsifs))
	n := &ast.If{Pos: posOf(first), Cond: condition(l.expression(e.Cond)), Then: l.body(e.statements)}
	last := n
	for i := range e.Elsifs {
		clause := &e.Elsifs[i]
		if first.Value == "unless" {
			misplaced(&clause.Keyword, "unless takes no elsif; rewrite it with if.")
		}
		next := &ast.If{Pos: posOf(&clause.Keyword), Cond: condition(l.expression(clause.Cond)), Then: l.body(clause.statements)}
		last.Else, last = next, next
	}
	if e.Else != nil {
		last.Else = l.body(e.Else.statements)
	}
	if first.Value == "unless" {
		n.Then, n.Else, n.Unless = n.Else, n.Then, true
	}
	l.depth -= len(e.Elsifs)
	return n
}

func (e *whileExpr) lower(l *lowerer, first *token) ast.Node {
	jumps := len(l.scope.jumps)
	n := &ast.While{Pos: posOf(first), Cond: condition(l.expression(e.Cond)), Body: l.body(e.statements), Until: first.Value == "until"}
	l.scope.jumps = l.scope.jumps[:jumps]
	return n
}

func (e *forExpr) lower(l *lowerer, first *token) ast.Node {
	n := &ast.For{Pos: posOf(first)}
	if c := e.Targets.chain; isTargetList(c) {
		n.Target = l.targets(c)
	} else {
		n.Target = l.settable(l.target(&c[0]))
	}
	n.Collection = l.expression(e.Collection)
	jumps := len(l.scope.jumps)
	n.Body = l.body(e.statements)
	l.scope.jumps = l.scope.jumps[:jumps]
	return n
}

func (e *caseExpr) lower(l *lowerer, first *token) ast.Node {
	var subject ast.Node
	if e.Subject.chain != nil {
		subject = l.expression(e.Subject)
	}
	if len(e.Ins) > 0 {
		if subject == nil {
			misplaced(&e.Ins[0].Keyword, "Put the value to match after case.")
		}
		n := &ast.CaseIn{Pos: posOf(first), Subject: subject}
		for _, clause := range e.Ins {
			n.Clauses = append(n.Clauses, l.in(clause.inClause))
		}
		n.Else = l.otherwise(e.Else)
		return n
	}
	n := &ast.Case{Pos: posOf(first), Subject: subject, Whens: make([]ast.When, len(e.Whens))}
	for i := range e.Whens {
		when := &e.Whens[i]
		n.Whens[i] = ast.When{Pos: posOf(&when.Keyword), Values: l.listed(when.Values), Body: l.body(when.statements)}
	}
	n.Else = l.otherwise(e.Else)
	return n
}

// otherwise lowers an else clause, keeping an empty one apart from none.
func (l *lowerer) otherwise(clause *elseClause) ast.Node {
	if clause == nil {
		return nil
	}
	return orNil(l.body(clause.statements), &clause.Keyword)
}

func (l *lowerer) listed(list []listed) []ast.Node {
	var nodes []ast.Node
	for i := range list {
		if e := &list[i]; e.One.chain != nil {
			nodes = append(nodes, l.value(e.One.chain))
		} else {
			nodes = append(nodes, &ast.Splat{Pos: posOf(&e.Splat), Value: l.value(e.Many.chain)})
		}
	}
	return nodes
}

func (e *beginExpr) lower(l *lowerer, first *token) ast.Node {
	return orNil(l.guarded(first, &e.guarded), first)
}

func (l *lowerer) guarded(first *token, g *guarded) ast.Node {
	body, h := l.body(g.statements), g.Handlers.handlerClauses
	if h == nil {
		return body
	}
	n := &ast.Begin{Pos: posOf(first), Body: body}
	was := l.scope.rescuing
	for i := range h.Rescues {
		clause := &h.Rescues[i]
		r := ast.Rescue{Pos: posOf(&clause.Keyword), Classes: l.listed(clause.Classes)}
		if clause.Target.chain != nil {
			r.Target = l.settable(l.target(&clause.Target.chain[0]))
		}
		l.scope.rescuing = true
		r.Body = l.body(clause.statements)
		l.scope.rescuing = was
		n.Rescues = append(n.Rescues, r)
	}
	if h.Else != nil && h.Rescues == nil {
		fail(posOf(&h.Else.Keyword), "unexpected-token", "else without rescue is useless",
			"Add a rescue clause, or check for an extra 'end' or a missing 'if' above.")
	}
	n.Else = l.otherwise(h.Else)
	if h.Ensure != nil {
		l.scope.rescuing = false
		n.Ensure = l.body(h.Ensure.statements)
		l.scope.rescuing = was
	}
	return n
}

// jump lowers return, break, next, redo or retry.
func (l *lowerer) jump(keyword *token, args []ast.Node) ast.Node {
	at, s := posOf(keyword), l.scope
	var value ast.Node
	if len(args) > 0 {
		value = args[0]
		if _, splat := value.(*ast.Splat); splat || len(args) > 1 {
			value = &ast.Array{Pos: value.Position(), Elements: args}
		} else if hash, ok := value.(*ast.Hash); ok {
			hash.Braces = true
		}
	}
	switch keyword.Value {
	case "return":
		for s.kind == singletonScope {
			s = s.parent
		}
		if (s.kind == classScope || s.kind == topScope && s != l.scope) && !l.defined {
			fail(at, "invalid-jump", "Invalid return in class/module body", "Use it inside a method.")
		}
		return &ast.Return{Pos: at, Value: value}
	case "retry":
		if !s.rescuing && !l.defined {
			fail(at, "invalid-jump", "Invalid retry without rescue", "Use it directly inside a rescue clause.")
		}
		return &ast.Retry{Pos: at}
	}
	if !l.defined {
		s.jumps = append(s.jumps, keyword)
	}
	switch keyword.Value {
	case "break":
		return &ast.Break{Pos: at, Value: value}
	case "next":
		return &ast.Next{Pos: at, Value: value}
	}
	return &ast.Redo{Pos: at}
}

func (e *phaseExpr) body() statements {
	if e.Open.Value != "{" {
		misplaced(&e.Open, "BEGIN and END take their code in braces.")
	}
	return e.statements
}

// lower makes END a call of at_exit. Its block shares the locals around it.
func (e *phaseExpr) lower(l *lowerer, first *token) ast.Node {
	if first.Value == "BEGIN" {
		misplaced(first, "BEGIN is allowed only as a statement at the top level.")
	}
	at, jumps := posOf(first), len(l.scope.jumps)
	block := &ast.Block{Pos: at, Body: l.body(e.body())}
	l.scope.jumps = l.scope.jumps[:jumps]
	return &ast.Call{Pos: at, Name: "at_exit", Arguments: ast.Arguments{Block: block}}
}

func (l *lowerer) in(clause *inClause) ast.In {
	n := ast.In{Pos: posOf(&clause.Keyword), Pattern: clause.Patterns.lower(l, &clause.Keyword)}
	if word := &clause.Modifier; word.Type == syntax.Modifier {
		if n.Unless = word.Value == "unless"; !n.Unless && word.Value != "if" {
			misplaced(word, "A pattern's guard starts with if or unless.")
		}
		n.Guard = condition(l.expression(clause.Guard))
	}
	n.Body = l.body(clause.statements)
	return n
}
