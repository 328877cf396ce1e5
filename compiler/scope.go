package compiler

import (
	"slices"
	"strconv"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

const (
	// maxDepth bounds the recursion of both passes, far above what people write
	// and far below what overflows Go's stack.
	maxDepth = 10_000
	// searchedLocals is how many locals are quicker to search than to index.
	searchedLocals = 16
)

// scope is the layout of one function's locals.
type scope struct {
	kind   bytecode.Kind
	parent *scope
	depth  int
	params *ast.Params
	// locals names register 1 onwards, and shared says of each whether a block
	// assigns it, so that any call may change it.
	locals []string
	shared []bool
	index  map[string]int
	// match is the register of $~, or 0.
	match int
	// blockParam is the register of a method's &block until that is seen to be assigned, or 0.
	blockParam int
	flipFlops  map[*ast.FlipFlop]int
	hasRedo    bool
	// singleton marks the body of a singleton class, and returns one that return leaves.
	singleton, returns bool
	// eval marks the scope that holds the new locals of an eval, and yields one in a method.
	eval, yields bool
	// exposed says that a binding may read the locals, so all must start as nil.
	exposed, allShared bool
}

func (s *scope) declare(name string) int {
	s.locals, s.shared = append(s.locals, name), append(s.shared, false)
	if s.index != nil {
		s.index[name] = len(s.locals)
	} else if len(s.locals) > searchedLocals {
		s.index = make(map[string]int)
		for i, local := range s.locals {
			s.index[local] = i + 1
		}
	}
	return len(s.locals)
}

// declareHidden adds a local that no script can name.
func (s *scope) declareHidden() int { return s.declare("%" + strconv.Itoa(len(s.locals)+1)) }

// find returns the register of one of this scope's own locals, or 0.
func (s *scope) find(name string) int {
	if s.index != nil {
		return s.index[name]
	}
	return slices.Index(s.locals, name) + 1
}

// resolve finds a local here or outwards through blocks.
func (s *scope) resolve(pos ast.Pos, name string) (owner *scope, register int) {
	for ; ; s = s.parent {
		if register := s.find(name); register != 0 {
			return s, register
		}
		if s.kind != bytecode.Block {
			refuseTree(pos, "the local variable %q is not declared", name)
		}
	}
}

// expose notes that a binding may reach the locals that are visible in s. With
// assigned, it is likely to change them too.
func (s *scope) expose(assigned bool) {
	for ; s != nil && (assigned || !s.exposed); s = s.parent {
		s.exposed = true
		if assigned && !s.allShared {
			s.allShared = true
			for i := range s.shared {
				s.shared[i] = true
			}
		}
		if s.kind != bytecode.Block {
			break
		}
	}
}

// home is the nearest scope that is not a block, or is that of an eval.
func (s *scope) home() *scope {
	for s.kind == bytecode.Block && !s.eval {
		s = s.parent
	}
	return s
}

// declareParams lays the parameters out in the order that the VM fills them.
func (s *scope) declareParams(p *ast.Params) {
	one := func(name string) {
		if name == "" || s.find(name) != 0 {
			s.declareHidden()
		} else {
			s.declare(name)
		}
	}
	list := func(params []ast.Param) {
		for i := range params {
			one(params[i].Name)
		}
	}
	optional := func(name string) {
		if name != "" {
			one(name)
		}
	}
	list(p.Required)
	list(p.Optional)
	optional(p.Rest)
	list(p.Post)
	list(p.Keywords)
	optional(p.KeywordRest)
	optional(p.Block)
}

// analysis is the first pass.
type analysis struct {
	scopes map[ast.Node]*scope
	scope  *scope
	depth  int
	// entering tells visit that ast.Walk is offering the node it was given.
	entering bool
}

func analyze(tree *ast.Program) map[ast.Node]*scope {
	a := &analysis{scopes: map[ast.Node]*scope{}}
	a.inScope(tree, bytecode.Top, &ast.Params{}, tree.Locals, tree.Body)
	// A proc from an earlier evaluation may assign any local of the top level.
	top := a.scopes[tree]
	for i := range top.shared {
		top.shared[i] = true
	}
	return a.scopes
}

func (a *analysis) inScope(n ast.Node, kind bytecode.Kind, params *ast.Params, locals []string, body ...ast.Node) {
	size := len(locals) + 1
	s := &scope{kind: kind, parent: a.scope, params: params, locals: make([]string, 0, size), shared: make([]bool, 0, size)}
	_, s.singleton = n.(*ast.SingletonClass)
	if s.parent != nil {
		s.depth = s.parent.depth + 1
	}
	if s.depth > bytecode.MaxNesting {
		refuse(n.Position(), codeTooDeep, "blocks and definitions are nested more than "+strconv.Itoa(bytecode.MaxNesting)+" deep",
			"Move the inner ones into methods of their own.")
	}
	if tree, ok := n.(*ast.Program); ok && tree.Context != nil {
		s.eval, s.yields = true, tree.Context.InMethod
	}
	if kind == bytecode.Block {
		s.parent.expose(false) // through Proc#binding
	}
	s.declareParams(params)
	if last := len(s.locals); kind == bytecode.Method && params.Block != "" && s.locals[last-1] == params.Block {
		s.blockParam = last
	}
	for _, name := range locals {
		if s.find(name) == 0 {
			s.declare(name)
		}
	}
	s.match = s.find(bytecode.MatchLocal)
	a.scopes[n], a.scope = s, s
	for _, list := range [...][]ast.Param{params.Optional, params.Keywords} {
		for i := range list {
			a.node(list[i].Default)
		}
	}
	for _, n := range body {
		a.node(n)
	}
	a.scope = s.parent
}

func (a *analysis) visit(n ast.Node) bool {
	if a.entering {
		a.entering = false
		return true
	}
	a.node(n)
	return false
}

func (a *analysis) node(n ast.Node) {
	if n == nil {
		return
	}
	if a.depth++; a.depth > maxDepth {
		refuse(n.Position(), codeTooDeep, "expressions are nested more than "+strconv.Itoa(maxDepth)+" deep",
			"Split the expression, keeping its parts in variables.")
	}
	switch n := n.(type) {
	case *ast.Def:
		a.node(n.Singleton)
		a.inScope(n, bytecode.Method, &n.Params, n.Locals, n.Body)
	case *ast.Class:
		a.node(n.Path)
		a.node(n.Super)
		a.inScope(n, bytecode.ClassBody, &ast.Params{}, n.Locals, n.Body)
	case *ast.Module:
		a.node(n.Path)
		a.inScope(n, bytecode.ClassBody, &ast.Params{}, n.Locals, n.Body)
	case *ast.SingletonClass:
		a.node(n.Target)
		a.inScope(n, bytecode.ClassBody, &ast.Params{}, n.Locals, n.Body)
	case *ast.Block:
		a.inScope(n, bytecode.Block, &n.Params, n.Locals, n.Body)
	case *ast.For:
		a.node(n.Collection)
		params, targets := forParams(n)
		a.inScope(n, bytecode.Block, params, nil, &ast.Targets{Pos: n.Pos, Items: targets}, n.Body)
	default:
		a.note(n)
		a.entering = true
		if err := ast.Walk(n, a.visit); err != nil {
			refuseTree(n.Position(), "%v", err)
		}
	}
	a.depth--
}

// note records what n itself, leaving its children aside, needs of its scope.
func (a *analysis) note(n ast.Node) {
	if a.scope.kind == bytecode.Block || a.scope.blockParam != 0 {
		assignedLocals(n, func(name string) {
			owner, register := a.scope.resolve(n.Position(), name)
			if owner != a.scope {
				owner.shared[register-1] = true
			}
			if register == owner.blockParam {
				owner.blockParam = 0
			}
		})
	}
	switch n := n.(type) {
	case *ast.Global:
		if _, ok := matchReference(n.Name); ok {
			a.needMatch()
		}
	case *ast.Call:
		switch n.Name {
		case "last_match":
			a.needMatch()
		case "binding", "eval", "instance_eval", "class_eval", "module_eval", "local_variables":
			a.scope.expose(n.Block == nil)
		case "send", "__send__":
			a.scope.expose(false)
		}
	case *ast.MatchAssign:
		a.needMatch()
	case *ast.Return:
		for s := a.scope; s.singleton; s = s.parent {
			s.returns = true
		}
	case *ast.Redo:
		a.scope.hasRedo = true
	case *ast.FlipFlop:
		home := a.scope.home()
		if home.flipFlops == nil {
			home.flipFlops = map[*ast.FlipFlop]int{}
		}
		home.flipFlops[n] = home.declareHidden()
	}
}

func (a *analysis) needMatch() {
	if home := a.scope.home(); home.match == 0 {
		home.match = home.declare(bytecode.MatchLocal)
	}
}

// assignedLocals calls found for each local that n itself assigns.
func assignedLocals(n ast.Node, found func(name string)) {
	named := func(name string) {
		if name != "" {
			found(name)
		}
	}
	target := func(n ast.Node) {
		if splat, ok := n.(*ast.Splat); ok {
			n = splat.Value
		}
		if local, ok := n.(*ast.Local); ok {
			found(local.Name)
		}
	}
	switch n := n.(type) {
	case *ast.Assign:
		target(n.Target)
	case *ast.OpAssign:
		target(n.Target)
	case *ast.Targets:
		for _, item := range n.Items {
			target(item)
		}
	case *ast.Begin:
		for i := range n.Rescues {
			target(n.Rescues[i].Target)
		}
	case *ast.MatchAssign:
		for _, name := range n.Names {
			found(name)
		}
	case *ast.BindPattern:
		found(n.Name)
	case *ast.ArrayPattern:
		named(n.Rest)
	case *ast.FindPattern:
		named(n.Before)
		named(n.After)
	case *ast.HashPattern:
		named(n.Rest)
	}
}
