package compiler

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// typicalCode is room for the instructions of most blocks and small methods.
const typicalCode = 12

// function is the state of the second pass in one body.
type function struct {
	unit   *unit
	parent *function
	scope  *scope
	out    *bytecode.Func
	lambda bool // written with ->, so return and break simply leave it

	pos      ast.Pos // given to each new instruction
	top      int     // the first free register
	dead     bool    // nothing reaches the next instruction
	landing  int     // the latest address that a JumpThrough leads to
	interned map[any]int

	assigned  registerSet // the locals that are assigned on every path to here
	readEarly []bool      // for each local, whether it is read where it may not be
	unfilled  int         // the first parameter that may still be missing, or 0

	evaluations int // how many parts of a defined? have been evaluated rather than looked at

	cleanups int // how many Ensure and Restore handlers cover this code
	loop     *loop
	start    int // where redo goes in a block
	retry    int // where retry goes, or -1
}

func (u *unit) newFunction(parent *function, n ast.Node, name string) *function {
	s := u.scopes[n]
	f := &function{
		unit: u, parent: parent, scope: s, pos: n.Position(), landing: -1, retry: -1,
		readEarly: make([]bool, len(s.locals)),
		out: &bytecode.Func{
			Kind: s.kind, Name: name, File: u.File, Pos: bytecode.Pos(n.Position()),
			Params: paramsShape(s.params), Locals: s.locals,
			Code:      make([]bytecode.Instr, 0, typicalCode),
			Positions: make([]bytecode.Pos, 0, typicalCode),
		},
	}
	f.temps(1 + len(s.locals))
	f.out.Params.OwnBlock = s.ownBlock() != 0
	if home := s.home(); home.match != 0 {
		f.out.MatchDepth, f.out.MatchRegister = s.depth-home.depth, home.match
	}
	f.out.Cleared = s.exposed || s.eval || s.kind == bytecode.Top
	for i := range f.readEarly {
		f.readEarly[i] = s.exposed
	}
	if s.match != 0 {
		f.readEarly[s.match-1] = true
	}
	if p := s.params; p.Implicit && len(p.Required) == 1 && p.Required[0].Name == "it" {
		// To reflection, it has no name.
		f.out.Locals = slices.Clone(s.locals)
		f.out.Locals[0] = "%it"
	}
	return f
}

func paramsShape(p *ast.Params) bytecode.Params {
	shape := bytecode.Params{
		Required: len(p.Required), Optional: len(p.Optional), Post: len(p.Post), Rest: p.Rest != "",
		KeywordRest: p.KeywordRest != "", NoKeywords: p.NoKeywords, Block: p.Block != "", TrailingComma: p.TrailingComma,
	}
	for _, k := range p.Keywords {
		shape.Keywords = append(shape.Keywords, bytecode.Keyword{Name: k.Name, Required: k.Default == nil})
	}
	return shape
}

func (f *function) compile(body ast.Node) *bytecode.Func {
	f.parameters()
	f.start = f.redoTarget()
	f.expr(body, tail)
	if f.scope.kind != bytecode.Top {
		f.clearLocals()
	}
	return f.out
}

// child compiles the body of the scope that n opens, and returns its index.
func (f *function) child(n ast.Node, name string, body ast.Node) int {
	return f.adopt(f.unit.newFunction(f, n, name).compile(body))
}

func (f *function) adopt(child *bytecode.Func) int {
	return add(f, &f.out.Children, child, "blocks and definitions")
}

// paramRegisters returns the first register of each group of parameters after
// the required ones, which start at 1.
func paramRegisters(p *ast.Params) (optional, rest, post, keywords, keywordRest int) {
	optional = 1 + len(p.Required)
	rest = optional + len(p.Optional)
	post = rest
	if p.Rest != "" {
		post++
	}
	keywords = post + len(p.Post)
	return optional, rest, post, keywords, keywords + len(p.Keywords)
}

func (f *function) parameters() {
	p := f.scope.params
	optional, _, post, keywords, _ := paramRegisters(p)
	f.defaults(p.Optional, optional)
	f.defaults(p.Keywords, keywords)
	f.unfilled = 0
	f.unpack(p.Required, 1)
	f.unpack(p.Post, post)
}

func (f *function) defaults(params []ast.Param, first int) {
	for i, param := range params {
		if param.Default != nil {
			var given label
			f.unfilled = first + i
			f.jumpOn(bytecode.JumpIfGiven, first+i, &given)
			if _, isNil := param.Default.(*ast.Nil); !isNil {
				f.expr(param.Default, first+i)
			}
			f.bind(&given)
		}
	}
}

func (f *function) unpack(params []ast.Param, first int) {
	for i, param := range params {
		if param.Targets != nil {
			f.store(param.Targets, first+i)
		}
	}
}

func (f *function) lambdaLiteral(n *ast.Lambda, dst int) {
	inner := f.unit.newFunction(f, n.Block, "")
	inner.lambda = true
	f.emit(bytecode.NewLambda, dst, f.adopt(inner.compile(n.Block.Body)), 0)
}

func (f *function) def(n *ast.Def, dst int) {
	if n.Singleton == nil {
		f.emit(bytecode.Def, dst, f.child(n, n.Name, n.Body), 0)
		return
	}
	object := f.operand(n.Singleton, dst)
	f.emit(bytecode.DefSingleton, dst, f.child(n, n.Name, n.Body), object)
}

// class opens a class or a module.
func (f *function) class(op bytecode.Op, n ast.Node, path *ast.Const, super, body ast.Node, dst int) {
	flags, first := 0, f.base(dst)
	if outside := constScope(path); outside != nil {
		flags |= bytecode.ClassHasScope
		f.expr(outside, first)
	}
	if super != nil {
		flags |= bytecode.ClassHasSuper
		f.expr(super, f.temp())
	}
	f.emitX(op, flags, dst, first, f.child(n, path.Name, body))
}

func (f *function) alias(n *ast.Alias) {
	newGlobal, isGlobal := n.New.(*ast.Global)
	if oldGlobal, ok := n.Old.(*ast.Global); ok && isGlobal {
		f.emit(bytecode.AliasGlobal, 0, f.name(newGlobal.Name), f.name(oldGlobal.Name))
		return
	}
	newName := f.operand(n.New, discard)
	f.emit(bytecode.Alias, newName, f.operand(n.Old, discard), 0)
}

func (f *function) undef(n *ast.Undef) {
	name := f.temp()
	for _, each := range n.Names {
		f.expr(each, name)
		f.emit(bytecode.Undef, name, 0, 0)
	}
}
