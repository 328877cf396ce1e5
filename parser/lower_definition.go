package parser

import (
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

func (e *defExpr) lower(l *lowerer, first *token) ast.Node {
	n := &ast.Def{Pos: posOf(first), Name: e.Name, Singleton: l.value(e.Singleton.chain)}
	checkLocalName(n.Pos, n.Name)
	switch n.Singleton.(type) {
	case *ast.Int, *ast.Float, *ast.Rational, *ast.Imaginary, *ast.String, *ast.Interpolation,
		*ast.Symbol, *ast.DynamicSymbol, *ast.Regexp, *ast.Array, *ast.Lambda:
		fail(n.Pos, "invalid-definition", "cannot define singleton method for literals", "Assign the value to a variable first.")
	}
	l.open(methodScope)
	n.Params = l.params(e.Params.paramList)
	if e.Endless.chain == nil {
		n.Body = l.guarded(first, &e.guarded)
	} else {
		if name, ok := strings.CutSuffix(n.Name, "="); ok && (name == "[]" || !isPredicate(name)) {
			fail(n.Pos, "invalid-definition", "a setter method cannot be defined in an endless method definition", "Write it with def and end.")
		}
		n.Body = l.fold(e.Endless.chain, func(f folder) (ast.Node, chain) { n := f.endlessBody(); return n, f.rest })
	}
	n.Locals = l.close()
	return n
}

func (f *folder) endlessBody() ast.Node {
	n := f.binary(precTernary, inCommand)
	for f.at(syntax.RescueModifier) {
		f.shift()
		n = f.rescued(n, func() ast.Node { return f.binary(precTernary, inOperator) })
	}
	return n
}

func (e *classExpr) lower(l *lowerer, first *token) ast.Node {
	at := posOf(first)
	if l.inMethod() {
		fail(at, "invalid-definition", first.Value+" definition in method body",
			"Move it out of the method, or check for a missing 'end' above.")
	}
	path, ok := l.value(e.Path.chain).(*ast.Const)
	if !ok {
		fail(posOf(e.Path.chain[0].token), "invalid-definition", "class/module name must be CONSTANT", "Start the name with a capital letter.")
	}
	var super ast.Node
	if e.Super.chain != nil {
		super = l.expression(e.Super)
	}
	l.open(classScope)
	body := l.guarded(first, &e.guarded)
	if first.Type == syntax.Module {
		return &ast.Module{Pos: at, Path: path, Body: body, Locals: l.close()}
	}
	return &ast.Class{Pos: at, Path: path, Super: super, Body: body, Locals: l.close()}
}

func (e *singletonExpr) lower(l *lowerer, first *token) ast.Node {
	n := &ast.SingletonClass{Pos: posOf(first), Target: l.expression(e.Target)}
	l.open(singletonScope)
	n.Body = l.guarded(first, &e.guarded)
	n.Locals = l.close()
	return n
}

func (e *aliasExpr) lower(l *lowerer, first *token) ast.Node {
	newName, oldName := e.New.chain[0].token, e.Old.chain[0].token
	if newName.Type != syntax.Global || oldName.Type != syntax.Global {
		return &ast.Alias{Pos: posOf(first), New: l.methodName(e.New), Old: l.methodName(e.Old)}
	}
	if c := oldName.Value[1]; c >= '1' && c <= '9' {
		fail(posOf(oldName), "invalid-definition", "can't make alias for the number variables", "Read the group from $~ instead.")
	}
	return &ast.Alias{Pos: posOf(first), New: l.leaf(newName), Old: l.leaf(oldName)}
}

func (e *undefExpr) lower(l *lowerer, first *token) ast.Node {
	n := &ast.Undef{Pos: posOf(first)}
	for _, name := range e.Names {
		n.Names = append(n.Names, l.methodName(name))
	}
	return n
}

func (l *lowerer) methodName(a atom) ast.Node {
	if t := a.chain[0].token; t.Type != syntax.Symbol && (t.Type != syntax.Quote || t.Value != syntax.QuoteSymbol) {
		misplaced(t, "Name the method with a bare word or a symbol.")
	}
	return l.value(a.chain)
}

func (e *lambdaExpr) lower(l *lowerer, first *token) ast.Node {
	if list := e.Params.paramList; list != nil && list.Trailing.Type != 0 {
		misplaced(&list.Trailing, "Remove the comma.")
	}
	return &ast.Lambda{Pos: posOf(first), Block: l.block(first, e.Params.paramList, &e.guarded)}
}

func (l *lowerer) block(first *token, params *paramList, body *guarded) *ast.Block {
	s := l.open(blockScope)
	s.hasParams = params != nil
	n := &ast.Block{Pos: posOf(first), Params: l.params(params), Body: l.guarded(first, body)}
	if s.usesIt || s.numbered > 0 {
		n.Params = s.implicitParams(n.Pos)
	}
	n.Locals = l.close()
	return n
}

// The kinds of parameter, in the order that a list must have them.
const (
	requiredParams = iota
	optionalParams
	restParam
	postParams
	keywordParams
	keywordRestParam
	blockParam
)

func (l *lowerer) params(list *paramList) ast.Params {
	var out ast.Params
	if list == nil {
		return out
	}
	stage := requiredParams
	for i := range list.Params {
		p := &list.Params[i]
		kind := p.kind(stage)
		repeats := kind != restParam && kind < keywordRestParam
		if kind < stage || kind == stage && !repeats {
			fail(p.position(), "invalid-parameter", "unexpected parameter order",
				"The order is required, optional, *rest, required, keywords, **rest, &block.")
		}
		stage = kind
		if p.Prefix.Type == syntax.Forward {
			l.forwardParams(&out, p)
			stage = blockParam
		} else {
			l.param(&out, p, kind)
		}
	}
	if out.TrailingComma = list.Trailing.Type != 0; out.TrailingComma && (l.scope.kind != blockScope || stage != requiredParams) {
		misplaced(&list.Trailing, "Remove the comma.")
	}
	for i := range list.Locals {
		t := &list.Locals[i].Token
		l.declare(t)
		if l.scope.kind != blockScope {
			misplaced(t, "Separate parameters with commas.")
		}
	}
	return out
}

func (p *param) kind(stage int) int {
	switch {
	case p.Label.Type != 0:
		return keywordParams
	case p.Prefix.Type == syntax.Splat, p.Prefix.Type == syntax.Forward:
		return restParam
	case p.Prefix.Type == syntax.DoubleSplat:
		return keywordRestParam
	case p.Prefix.Type == syntax.BlockPass:
		return blockParam
	case p.Default.chain != nil:
		return optionalParams
	case stage == requiredParams:
		return requiredParams
	}
	return postParams
}

func (p *param) position() ast.Pos {
	for _, t := range []*token{&p.Name, &p.Label, &p.Prefix} {
		if t.Type != 0 {
			return posOf(t)
		}
	}
	return posOf(&p.Nested.Open)
}

func (l *lowerer) param(out *ast.Params, p *param, kind int) {
	n := ast.Param{Pos: p.position()}
	switch {
	case p.Nested != nil:
		n.Targets = l.destructured(p.Nested)
	case kind == keywordParams:
		n.Name, n.Default = l.declare(&p.Label), l.value(p.Value.chain)
	case p.Prefix.Type == 0:
		n.Name, n.Default = l.declare(&p.Name), l.value(p.Default.chain)
	case kind == keywordRestParam && p.Rest.Value == "nil":
		out.NoKeywords = true
	case p.Rest.Type != 0:
		n.Name = l.declare(&p.Rest)
	default:
		n.Name = p.Prefix.Value
		l.scope.Add(n.Name)
	}
	switch kind {
	case requiredParams:
		out.Required = append(out.Required, n)
	case optionalParams:
		out.Optional = append(out.Optional, n)
	case restParam:
		out.Rest = n.Name
	case postParams:
		out.Post = append(out.Post, n)
	case keywordParams:
		out.Keywords = append(out.Keywords, n)
	case keywordRestParam:
		out.KeywordRest = n.Name
	case blockParam:
		out.Block = n.Name
	}
}

func (l *lowerer) forwardParams(out *ast.Params, p *param) {
	if l.scope.kind != methodScope || p.Rest.Type != 0 {
		misplaced(&p.Prefix, "Only a method's parameters may end with it.")
	}
	l.scope.forwards = true
	out.Rest, out.KeywordRest, out.Block = ast.AnonymousRest, ast.AnonymousKeywords, ast.AnonymousBlock
	l.scope.Add(out.Rest)
	l.scope.Add(out.KeywordRest)
	l.scope.Add(out.Block)
}

// destructured lowers a parameter such as (a, *b).
func (l *lowerer) destructured(list *paramList) *ast.Targets {
	n := &ast.Targets{Pos: posOf(&list.Open)}
	valid, hasSplat := len(list.Params) > 0 && list.Locals == nil && list.Trailing.Type == 0, false
	for i := range list.Params {
		switch p := &list.Params[i]; {
		case p.Nested != nil:
			n.Items = append(n.Items, l.destructured(p.Nested))
		case p.Name.Type != 0 && p.Default.chain == nil:
			n.Items = append(n.Items, &ast.Local{Pos: p.position(), Name: l.declare(&p.Name)})
		case p.Prefix.Type == syntax.Splat && !hasSplat:
			splat := &ast.Splat{Pos: p.position()}
			if p.Rest.Type != 0 {
				splat.Value = &ast.Local{Pos: posOf(&p.Rest), Name: l.declare(&p.Rest)}
			}
			n.Items, hasSplat = append(n.Items, splat), true
		default:
			valid = false
		}
	}
	if !valid {
		fail(n.Pos, "invalid-parameter", "invalid destructuring parameter", "List names in the parentheses, with at most one splat.")
	}
	return n
}

// declare adds a parameter or a block-local variable, and returns its name.
func (l *lowerer) declare(t *token) string {
	at, name := posOf(t), t.Value
	checkLocalName(at, name)
	if t.Type == syntax.Keyword || !syntax.IsLocalName(name) {
		fail(at, "invalid-parameter", describe(t)+" cannot be a parameter", "Name it as a local variable is named.")
	}
	if l.scope.Has(name) && name[0] != '_' {
		fail(at, "duplicate-parameter", "duplicated argument name "+describe(t), "Rename one, or start unused names with _.")
	}
	l.scope.Add(name)
	return name
}
