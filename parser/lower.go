package parser

import (
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

const (
	// maxDepth bounds the tree's depth, for the sake of all who recurse on it.
	// Each operator, call and elsif in a chain adds one level.
	maxDepth = 5000
	// nestingDepth is the levels that one nested construct is counted as, such
	// as a Block, its Begin and its Seq.
	nestingDepth = 3
)

type scopeKind uint8

const (
	topScope scopeKind = iota
	methodScope
	classScope
	singletonScope
	blockScope
)

type scope struct {
	syntax.Locals
	kind   scopeKind
	parent *scope

	hasParams bool // a block with an explicit list, even an empty one
	forwards  bool // a method declared with (...)
	usesIt    bool
	yields    bool // the text of an eval inside a method
	numbered  int  // the highest numbered parameter used
	inner     bool // a block inside this one uses numbered parameters
	rescuing  bool // inside a rescue clause, where retry is allowed
	// jumps holds each break, next and redo not yet known to be in a loop: a
	// while modifier comes after the statement that it makes a loop.
	jumps []*token
}

// lowerer builds the tree, visiting the source strictly in order because that
// decides which names are locals.
type lowerer struct {
	file    string
	scope   *scope
	depth   int
	defined bool // directly inside defined?, which never runs its operand
	// lastCommand is the latest call lowered that has arguments and no parentheses.
	lastCommand ast.Node
	encodings   literalEncodings
}

func lowerProgram(file string, src *source, locals []string, context *ast.Context, encodings literalEncodings) *ast.Program {
	l := &lowerer{file: file, encodings: encodings}
	l.open(topScope)
	known := &l.scope.Locals
	if context != nil {
		known = new(syntax.Locals)
		l.scope.Outer, l.scope.yields = known, context.InMethod
	}
	for _, name := range locals {
		known.Add(name)
	}
	program := &ast.Program{Pos: ast.Pos{Line: 1, Column: 1}, File: file, Context: context}
	var early, body []ast.Node
	for _, s := range src.Stmts {
		if phase, ok := s.chain[0].construct.(*phaseExpr); ok && s.chain[0].Value == "BEGIN" && s.isPrimary() {
			early = append(early, l.list(phase.body())...)
		} else {
			body = append(body, l.statement(s.chain))
		}
	}
	program.Body = sequence(append(early, body...))
	program.Locals = l.close()
	if src.Data.Type != 0 {
		program.Data = &src.Data.Value
	}
	return program
}

// isPrimary reports whether c is one operand without suffixes.
func (c chain) isPrimary() bool { return len(c) == 1 && c[0].isOperand && c[0].suffixes == nil }

func (l *lowerer) open(kind scopeKind) *scope {
	l.scope = &scope{kind: kind, parent: l.scope}
	if kind == blockScope {
		l.scope.Outer = &l.scope.parent.Locals
	}
	return l.scope
}

// close leaves a scope and returns its locals.
func (l *lowerer) close() []string {
	s := l.scope
	if len(s.jumps) > 0 && s.kind != blockScope {
		hint := "Use it inside a loop or a block."
		if s.kind == methodScope {
			hint += " To leave a method, use return."
		}
		fail(posOf(s.jumps[0]), "invalid-jump", "Invalid "+s.jumps[0].Value, hint)
	}
	l.scope = s.parent
	return s.Names
}

// home returns the innermost scope that is not a block.
func (l *lowerer) home() *scope {
	s := l.scope
	for s.kind == blockScope {
		s = s.parent
	}
	return s
}

func (l *lowerer) inMethod() bool { return l.home().kind == methodScope }

// descend counts levels of the tree; the caller takes them off again.
func (l *lowerer) descend(at *token, levels int) {
	if l.depth += levels; l.depth > maxDepth {
		tooDeep(posOf(at))
	}
}

// assign makes name a local, unless it already is one.
func (l *lowerer) assign(at ast.Pos, name string) {
	checkLocalName(at, name)
	l.scope.Assign(name)
}

func checkLocalName(at ast.Pos, name string) {
	if syntax.NumberedParam(name) > 0 {
		fail(at, "invalid-name", name+" is reserved for numbered parameters", "Choose another name.")
	}
}

// identifier is a lone name: a local, an implicit parameter or a call.
func (l *lowerer) identifier(at ast.Pos, name string) ast.Node {
	s := l.scope
	switch n := syntax.NumberedParam(name); {
	case s.Find(name) != nil:
	case s.kind == blockScope && (n > 0 || name == "it"):
		s.useImplicit(at, name, n)
	default:
		return &ast.Call{Pos: at, Name: name, Bare: true}
	}
	return &ast.Local{Pos: at, Name: name}
}

// useImplicit records a use of it, or of the numbered parameter n. They join the
// locals only when the block closes, so that an inner block gets its own.
func (s *scope) useImplicit(at ast.Pos, name string, n int) {
	refuse := func(why string) {
		fail(at, "invalid-parameter", fmt.Sprintf("'%s' is not allowed when %s", name, why), "Name the block's parameters, as in { |x| x }.")
	}
	switch {
	case s.hasParams:
		refuse("an ordinary parameter is defined")
	case n == 0 && s.numbered > 0:
		refuse("a numbered parameter is already used")
	case n == 0:
		s.usesIt = true
		return
	case s.usesIt:
		refuse("'it' is already used")
	case s.inner:
		refuse("an inner block uses numbered parameters")
	}
	s.numbered = max(s.numbered, n)
	for outer := s.parent; outer.kind == blockScope; outer = outer.parent {
		outer.inner = true
		if outer.numbered > 0 {
			refuse("an outer block uses numbered parameters")
		}
	}
}

// implicitParams declares the parameters that the block's body turned out to use.
func (s *scope) implicitParams(at ast.Pos) ast.Params {
	var names []string
	if s.usesIt {
		names = []string{"it"}
	}
	for n := 1; n <= s.numbered; n++ {
		names = append(names, fmt.Sprint("_", n))
	}
	params := ast.Params{Implicit: true}
	for _, name := range names {
		params.Required = append(params.Required, ast.Param{Pos: at, Name: name})
	}
	others := slices.DeleteFunc(s.Names, func(name string) bool { return name == names[0] })
	s.Names = append(names, others...)
	return params
}

func (l *lowerer) list(body statements) []ast.Node {
	nodes := make([]ast.Node, len(body.Stmts))
	for i, s := range body.Stmts {
		nodes[i] = l.statement(s.chain)
	}
	return nodes
}

func (l *lowerer) body(body statements) ast.Node {
	if len(body.Stmts) == 1 {
		return l.statement(body.Stmts[0].chain)
	}
	return sequence(l.list(body))
}

func sequence(nodes []ast.Node) ast.Node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	return &ast.Seq{Pos: nodes[0].Position(), Stmts: nodes}
}

func orNil(n ast.Node, at *token) ast.Node {
	if n == nil {
		return &ast.Nil{Pos: posOf(at)}
	}
	return n
}

func (g *group) lower(l *lowerer, first *token) ast.Node { return orNil(l.body(g.statements), first) }

// used returns n, having checked that it can produce a value.
func used(n ast.Node) ast.Node {
	if jump := void(n); jump != nil {
		fail(jump.Position(), "void-value", "unexpected void value expression",
			"This leaves before it gives a value, so make it a statement of its own.")
	}
	return n
}

// void returns the jump that keeps n from ever having a value, or nil.
func void(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.Return, *ast.Break, *ast.Next, *ast.Redo, *ast.Retry:
		return n
	case *ast.PatternTest:
		if n.Raises {
			return n
		}
	case *ast.Seq:
		return void(n.Stmts[len(n.Stmts)-1])
	case *ast.If:
		if void(n.Then) != nil {
			return void(n.Else)
		}
	case *ast.Begin:
		if jump := void(n.Ensure); jump != nil {
			return jump
		}
		for _, r := range n.Rescues {
			if void(r.Body) == nil {
				return nil
			}
		}
		if jump := void(n.Body); jump != nil {
			return jump
		}
		return void(n.Else)
	}
	return nil
}
