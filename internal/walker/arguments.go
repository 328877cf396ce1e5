package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
)

// args is what a call passes. Nobody changes one after passing it on.
type args struct {
	pos []value
	// spread says that any number of arguments follow, each of which is in rest.
	spread bool
	rest   value

	// With hasKeywords, the last argument is a hash of keywords. Those whose
	// names the source does not show have their values in unnamed.
	hasKeywords  bool
	keywords     []keyword
	openKeywords bool
	unnamed      value

	block   value
	literal *object // the block, if it is written at the call
	// sureBlock says that there is a block, where one passed with & might be nil.
	sureBlock bool

	implicit bool   // private methods can be called
	many     bool   // the call may be made more than once
	label    string // the method that a block was given to
}

type keyword struct {
	name  string
	value value
}

// newArgs gives empty arguments, which last until the current node is evaluated.
func (a *analysis) newArgs() *args {
	if a.argsInUse == len(a.args) {
		a.args = append(a.args, new(args))
	}
	in := a.args[a.argsInUse]
	a.argsInUse++
	*in = args{pos: in.pos[:0]}
	return in
}

// anyOf stands for any number of arguments, all in v.
func (a *analysis) anyOf(v value) *args {
	in := a.newArgs()
	in.spread, in.rest, in.implicit, in.many = true, v, true, true
	return in
}

func (in *args) add(a *analysis, v value) {
	if in.spread {
		in.rest = a.join(in.rest, v)
	} else {
		in.pos = append(in.pos, v)
	}
}

// at gives argument i, which is empty if there is none.
func (in *args) at(i int) value {
	if i < len(in.pos) {
		return in.pos[i]
	}
	return in.rest
}

// since gives the arguments from i on, together.
func (in *args) since(a *analysis, i int) value {
	v := in.rest
	for _, arg := range in.pos[min(i, len(in.pos)):] {
		v = a.join(v, arg)
	}
	return v
}

// exactly reports whether the call surely has n arguments.
func (in *args) exactly(n int) bool { return !in.spread && len(in.pos) == n }

// mayHaveKeyword reports whether the call could be passing the named keyword.
func (in *args) mayHaveKeyword(name string) bool {
	return in.spread || in.openKeywords || slices.ContainsFunc(in.keywords, func(k keyword) bool { return k.name == name })
}

func (in *args) shifted() *args {
	out := *in
	if len(in.pos) > 0 {
		out.pos = in.pos[1:]
		out.hasKeywords = in.hasKeywords && (in.spread || len(out.pos) > 0)
	}
	return &out
}

func (in *args) prefixed(v value) *args {
	out := *in
	out.pos = slices.Concat([]value{v}, in.pos)
	return &out
}

// arguments evaluates what a call passes.
func (a *analysis) arguments(n *ast.Arguments) *args {
	in := a.newArgs()
	for i, arg := range n.Args {
		switch arg := arg.(type) {
		case *ast.Splat:
			in.spread = true
			in.add(a, a.splat(a.eval(arg.Value), "to_a"))
			continue
		case *ast.Hash:
			if !arg.Braces && i == len(n.Args)-1 {
				a.keywordArguments(arg, in)
				continue
			}
		}
		in.add(a, a.eval(arg))
	}
	if n.Block != nil {
		in.literal = a.proc(n.Block, false)
		in.block, in.sureBlock = in.literal.value(), true
	} else if n.BlockPass != nil {
		_, named := n.BlockPass.(*ast.Symbol)
		in.block, in.sureBlock = a.toProc(a.eval(n.BlockPass)), named || a.isSureBlock(n.BlockPass)
	}
	return in
}

func (a *analysis) keywordArguments(n *ast.Hash, in *args) {
	in.hasKeywords = true
	var keys, values value
	for _, pair := range n.Pairs {
		var k, v value
		if pair.Key == nil {
			k, v = a.entries(a.eval(pair.Value), "to_hash")
		} else {
			k, v = a.eval(pair.Key), a.eval(pair.Value)
		}
		if symbol, ok := pair.Key.(*ast.Symbol); ok {
			in.keywords = append(in.keywords, keyword{symbol.Name, v})
		} else {
			in.openKeywords, in.unnamed = true, a.join(in.unnamed, v)
		}
		keys, values = a.join(keys, k), a.join(values, v)
	}
	a.implicit(keys, hashing)
	outer := a.site
	a.site = n
	hash := a.box(hashShape, values)
	a.site = outer
	a.store(&hash.find().keys, keys)
	in.add(a, hash.value())
}

// toProc converts what follows an &.
func (a *analysis) toProc(v value) value {
	for _, o := range slices.Concat(v.only(kindInstance), v.only(kindClass)) {
		v = a.join(v, a.send(o.value(), "to_proc", &args{implicit: true}))
	}
	return v.without(isNil | isNumber | isAtom)
}

// accepts reports whether a method's parameters can take the arguments.
func accepts(p *ast.Params, in *args) bool {
	n, least := len(in.pos), len(p.Required)+len(p.Post)
	if in.hasKeywords && !in.spread {
		return n >= least && (p.Rest != "" || n-1 <= least+len(p.Optional))
	}
	return (in.spread || n >= least) && (p.Rest != "" || n <= least+len(p.Optional))
}

// bind stores the arguments in the parameters of act. A loose callee is a block,
// which spreads a lone array over several parameters.
func (a *analysis) bind(act *activation, p *ast.Params, in *args, loose bool) {
	outer := a.scope
	a.scope = act.scope
	takesKeywords := len(p.Keywords) > 0 || p.KeywordRest != ""
	pos, rest, spread := in.pos, in.rest, in.spread
	least := len(p.Required) + len(p.Post)
	if in.hasKeywords && takesKeywords && !spread && len(pos) > least {
		pos = pos[:len(pos)-1]
	}
	if named := least + len(p.Optional); loose && len(pos) <= 1 && (named > 1 || named == 1 && (p.Rest != "" || p.TrailingComma)) {
		if len(pos) == 1 {
			rest = a.join(rest, pos[0])
		}
		if !rest.flat() || spread {
			rest = a.splat(rest, "to_ary")
			if spread {
				rest = a.join(rest, in.since(a, 0))
			}
			pos, spread = nil, true
		} else {
			rest = value{}
		}
	}
	missing := a.bindPositional(p, pos, rest, spread)
	if takesKeywords {
		missing = a.bindKeywords(p, in) || missing
	}
	if p.Block != "" {
		a.setLocal(p.Block, in.block.with(isNil))
	}
	if missing && !act.defaults {
		act.defaults, act.dirty = true, true
	}
	a.scope = outer
}

// bindPositional reports whether an optional parameter may be left out.
func (a *analysis) bindPositional(p *ast.Params, pos []value, rest value, spread bool) (missing bool) {
	take := func(params []ast.Param) {
		for _, param := range params {
			v := rest
			if len(pos) > 0 {
				v, pos = pos[0], pos[1:]
			}
			if param.Targets != nil {
				a.destructure(param.Targets, v)
			} else {
				a.setLocal(param.Name, v)
			}
		}
	}
	take(p.Required)
	var extra []value
	if spread {
		// Which of the remaining parameters an argument lands in is not known.
		missing = len(pos) < len(p.Optional)+len(p.Post)
		if len(p.Post) > 0 {
			rest, pos = (&args{pos: pos, rest: rest}).since(a, 0), nil
		}
		take(p.Optional)
		extra, pos = pos, nil
	} else {
		spare := max(len(pos)-len(p.Post), 0)
		missing = spare < len(p.Optional)
		take(p.Optional[:min(spare, len(p.Optional))])
		if spare > len(p.Optional) && p.Rest != "" {
			extra, pos = pos[:spare-len(p.Optional)], pos[spare-len(p.Optional):]
		}
	}
	take(p.Post)
	if p.Rest != "" {
		a.put(a.restBox(&a.scope.rest, arrayShape, p.Rest), (&args{pos: extra, rest: rest}).since(a, 0))
	}
	return missing && len(p.Optional) > 0
}

func (a *analysis) restBox(box **object, s shape, name string) *object {
	if *box == nil {
		*box = a.newObject(kindBox)
		(*box).shape = s
		a.setLocal(name, (*box).value())
	}
	return (*box).find()
}

func (a *analysis) bindKeywords(p *ast.Params, in *args) (missing bool) {
	unnamed, keys := in.unnamed, value{}
	switch {
	case in.hasKeywords && in.openKeywords:
		keys, _ = a.entries(in.at(len(in.pos)-choose(in.spread, 0, 1)), "to_hash")
	case in.spread && !in.hasKeywords:
		for _, o := range in.rest.only(kindBox) {
			k, v := a.entries(o.value(), "to_hash")
			keys, unnamed = a.join(keys, k), a.join(unnamed, v)
		}
	}
	for _, param := range p.Keywords {
		v := unnamed
		if i := slices.IndexFunc(in.keywords, func(k keyword) bool { return k.name == param.Name }); i >= 0 {
			v = a.join(v, in.keywords[i].value)
		} else {
			missing = missing || param.Default != nil
		}
		a.setLocal(param.Name, v)
	}
	if p.KeywordRest != "" {
		for _, k := range in.keywords {
			if !slices.ContainsFunc(p.Keywords, func(param ast.Param) bool { return param.Name == k.name }) {
				keys, unnamed = a.join(keys, a.symbol(k.name)), a.join(unnamed, k.value)
			}
		}
		hash := a.restBox(&a.scope.keywordRest, hashShape, p.KeywordRest)
		a.put(hash, unnamed)
		a.store(&hash.find().keys, keys)
	}
	return missing
}

// forwarded gives the arguments that a bare super passes.
func (a *analysis) forwarded(method *scope, p *ast.Params) *args {
	outer := a.scope
	a.scope = method
	defer func() { a.scope = outer }()
	in := new(args)
	pass := func(params []ast.Param) {
		for _, param := range params {
			if param.Targets == nil {
				in.add(a, a.readLocal(param.Name))
				continue
			}
			var parts value
			for _, c := range method.vars.cells {
				parts = a.join(parts, a.read(c).without(flagBits))
			}
			in.add(a, a.box(anyShape, parts).value())
		}
	}
	pass(p.Required)
	pass(p.Optional)
	if p.Rest != "" {
		in.spread = true
		in.add(a, a.splat(a.readLocal(p.Rest), "to_a"))
	}
	pass(p.Post)
	if len(p.Keywords) == 0 && p.KeywordRest == "" {
		return in
	}
	var keys, values value
	in.hasKeywords = true
	if p.KeywordRest != "" {
		keys, values = a.entries(a.readLocal(p.KeywordRest), "to_hash")
		in.openKeywords, in.unnamed = true, values
	}
	for _, param := range p.Keywords {
		v := a.readLocal(param.Name)
		in.keywords = append(in.keywords, keyword{param.Name, v})
		keys, values = a.join(keys, a.symbol(param.Name)), a.join(values, v)
	}
	hash := a.box(hashShape, values)
	a.store(&hash.find().keys, keys)
	in.add(a, hash.value())
	return in
}
