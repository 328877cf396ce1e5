package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
)

// eval gives what n may evaluate to, and follows every call it may make.
func (a *analysis) eval(n ast.Node) value {
	if n == nil {
		return nilValue
	}
	a.charge(1)
	a.descend()
	outer, inUse := a.site, a.argsInUse
	a.site = n
	v := a.evalNode(n)
	a.site, a.argsInUse = outer, inUse
	a.depth--
	return v
}

func (a *analysis) evalNode(n ast.Node) value {
	switch n := n.(type) {
	case *ast.Call:
		return a.evalCall(n)
	case *ast.Local:
		return a.readLocal(n.Name)
	case *ast.Seq:
		v := nilValue
		for _, stmt := range n.Stmts {
			v = a.eval(stmt)
		}
		return v
	case *ast.Nil:
		return nilValue
	case *ast.Bool, *ast.Int, *ast.Float, *ast.Rational, *ast.Imaginary:
		return numberValue
	case *ast.Self:
		return a.self()
	case *ast.String:
		return a.strUpTo(n.Value, maxText)
	case *ast.Symbol:
		return a.symbol(n.Name)
	case *ast.Interpolation:
		return a.interpolate(n.Parts, a.str)
	case *ast.DynamicSymbol:
		return a.interpolate(n.Parts, a.symbol)
	case *ast.Regexp:
		return a.interpolate(n.Parts, func(string) value { return value{bits: isAtom} })
	case *ast.Array, *ast.Hash:
		return a.container(n, n, 0)
	case *ast.Splat:
		return a.box(arrayShape, a.splat(a.eval(n.Value), "to_a")).value()
	case *ast.Range:
		return a.rangeOf(a.join(a.eval(n.Begin), a.eval(n.End)))
	case *ast.InstanceVar:
		return a.field(a.self(), n.Name)
	case *ast.ClassVar:
		return a.classVar(n.Name)
	case *ast.Global:
		return a.global(n.Name)
	case *ast.Const:
		return a.evalConst(n)
	case *ast.Lambda:
		return a.proc(n.Block, true).value()
	case *ast.Yield:
		in := a.arguments(&ast.Arguments{Args: n.Args})
		return a.callValue(a.read(&a.scope.home.block), in)
	case *ast.Super:
		return a.evalSuper(n)
	case *ast.Assign:
		v := a.eval(n.Value)
		a.assign(n.Target, v)
		return v
	case *ast.OpAssign:
		return a.opAssign(n)
	case *ast.MultiAssign:
		return a.multiAssign(n)
	case *ast.MatchAssign:
		for _, name := range n.Names {
			a.setLocal(name, textValue.with(isNil))
		}
		return a.eval(n.Match)
	case *ast.Defined:
		return a.evalDefined(n.Value)
	}
	return a.evalControl(n)
}

func (a *analysis) self() value { return a.read(&a.scope.self) }

// container evaluates an array or hash literal. Those nested in one literal
// share a box for each depth, so that a table of data stays small.
func (a *analysis) container(n, root ast.Node, depth uint8) value {
	const maxLevels = 8
	part := func(n ast.Node) value {
		switch n.(type) {
		case *ast.Array, *ast.Hash:
			a.descend()
			defer func() { a.depth-- }()
			return a.container(n, root, min(depth+1, maxLevels))
		}
		return a.eval(n)
	}
	box := func(s shape, v value) *object {
		if depth == 0 {
			return a.box(s, v)
		}
		return a.boxAs(roleNested+2*depth+uint8(s), s, v)
	}
	var keys, elems value
	if array, ok := n.(*ast.Array); ok {
		for _, element := range array.Elements {
			if splat, ok := element.(*ast.Splat); ok {
				elems = a.join(elems, a.splat(a.eval(splat.Value), "to_a"))
			} else {
				elems = a.join(elems, part(element))
			}
		}
		return box(arrayShape, elems).value()
	}
	for _, pair := range n.(*ast.Hash).Pairs {
		if pair.Key == nil {
			k, v := a.entries(a.eval(pair.Value), "to_hash")
			keys, elems = a.join(keys, k), a.join(elems, v)
		} else {
			keys = a.join(keys, part(pair.Key))
			elems = a.join(elems, part(pair.Value))
		}
	}
	a.implicit(keys, hashing)
	hash := box(hashShape, elems)
	a.store(&hash.find().keys, keys)
	return hash.value()
}

func (a *analysis) rangeOf(ends value) value {
	if ends.flat() {
		return value{bits: isAtom}
	}
	a.implicit(ends, comparing)
	box := a.box(anyShape, ends)
	a.flag(&box.find().keys, marked)
	return box.value()
}

func (a *analysis) evalConst(n *ast.Const) (v value) {
	before, scope := a.dispatched, a.constantScope(n)
	if n.Top || n.Scope != nil {
		before = a.dispatched
		v = a.constantOf(scope, n.Name)
	} else {
		v = a.constant(n.Name)
	}
	if v.empty() && a.holds(&a.heap.computed, marked) && !a.scope.source.library {
		if a.holds(&a.heap.loadsUnseen, marked) && !a.holds(&a.heap.hasOutline, marked) {
			a.loadComputed() // by autoload
		}
		v = a.enterUnseen() // which may have defined it
	}
	a.mayEnd = a.mayEnd || n.Name == "SystemExit"
	if a.judging() {
		a.judgeConstant(n, scope, v.empty() && a.dispatched == before)
	}
	return v
}

// evalDefined follows the receivers that defined? has to evaluate.
func (a *analysis) evalDefined(n ast.Node) value {
	defer func(was bool) { a.rescued = was }(a.rescued)
	a.rescued = true
	switch n := n.(type) {
	case *ast.Call:
		a.implicit(a.eval(n.Receiver), converting)
		for _, arg := range n.Args {
			a.eval(&ast.Defined{Pos: n.Pos, Value: arg})
		}
	case *ast.Const, *ast.Seq, *ast.Array:
		a.eval(n)
	}
	return textValue.with(isNil)
}

func (a *analysis) evalCall(n *ast.Call) value {
	recv := a.receiver(n)
	in := a.arguments(&n.Arguments)
	in.implicit, in.label = callsSelf(n), n.Name
	before, doubts := a.dispatched, a.doubts
	v := a.send(recv, n.Name, in)
	if a.judging() {
		a.judgeCall(n, recv, in, a.dispatched == before || a.doubts != doubts)
	}
	if n.Bare && a.scope.source.made {
		v = a.join(v, a.boundLocal(n.Name))
	}
	if a.dispatched == before || n.Name == "call" && len(recv.from(kindInstance)) == 0 {
		v = a.join(v, a.callComputed(n, recv, in))
	} else {
		a.passToOutlined(recv, in)
	}
	if n.Block != nil && a.dispatched == before {
		// No such method is known. In case that is the walker's failing, the block counts as run.
		a.callValue(in.block, &args{many: true, label: n.Name})
	}
	v = a.afterCall(n.Block, v, in)
	if n.SafeNav {
		v.bits |= isNil
	}
	return v
}

func callsSelf(n *ast.Call) bool {
	_, self := n.Receiver.(*ast.Self)
	return self || n.Receiver == nil
}

func (a *analysis) receiver(n *ast.Call) value {
	if n.Receiver == nil {
		return a.self()
	}
	recv := a.eval(n.Receiver)
	if n.SafeNav {
		return recv.without(isNil)
	}
	if recv.empty() {
		return nilValue // a variable that was never assigned
	}
	return recv
}

// afterCall adds what a literal block may break with to a call's result.
func (a *analysis) afterCall(block *ast.Block, v value, in *args) value {
	if block != nil {
		v = a.join(v, a.read(&in.literal.elems))
	}
	return v
}

// splat gives the elements that v spreads into.
func (a *analysis) splat(v value, conversion string) value {
	if v.flat() {
		if v.bits&isAtom != 0 {
			v.bits |= isData
		}
		return v
	}
	result := value{v.bits, v.literals()}
	if v.bits&isAtom != 0 {
		result.bits |= isData
	}
	for _, o := range v.from(kindBox) {
		result = a.join(result, a.splatObject(o.find(), conversion))
	}
	return result
}

func (a *analysis) splatObject(o *object, conversion string) value {
	switch {
	case o.shape == arrayShape:
		return a.inside(o)
	case o.shape == hashShape && conversion == "to_a":
		return a.boxAs(rolePair, arrayShape, a.inside(o)).value()
	case o.kind == kindBox && o.shape == anyShape:
		if conversion == "to_a" && len(a.read(&o.runs).objs) > 0 {
			return a.reach(a.send(o.value(), conversion, &args{}))
		}
		return a.join(o.value(), a.inside(o))
	case o.kind == kindInstance || o.kind == kindClass:
		return a.splatConverted(o, conversion)
	}
	return o.value()
}

// splatConverted follows an object's conversion, and that of each object which it gives
// in turn. It takes each once, where recursion would take them in every order.
func (a *analysis) splatConverted(o *object, conversion string) (v value) {
	for found, i := []*object{o}, 0; i < len(found); i++ {
		o := found[i]
		v = a.join(a.join(v, o.value()), a.guarded(activeCall{o, conversion, -1}, func() value {
			given := a.send(o.value(), conversion, &args{implicit: true})
			given.objs = slices.DeleteFunc(slices.Clone(given.objs), func(next *object) bool {
				converts := next.kind == kindInstance || next.kind == kindClass
				if converts && !slices.Contains(found, next) {
					found = append(found, next)
				}
				return converts
			})
			return a.splat(given, conversion)
		}))
	}
	return v
}

// entries gives the keys and values of the hashes that v converts to.
func (a *analysis) entries(v value, conversion string) (keys, values value) {
	for _, o := range v.from(kindBox) {
		switch o = o.find(); o.shape {
		case hashShape:
			keys, values = a.join(keys, a.read(&o.keys)), a.join(values, a.read(&o.elems))
		case arrayShape:
		default:
			held := o.value()
			if o.kind != kindBox {
				held = a.send(held, conversion, &args{spread: true, rest: a.plainData(), implicit: true})
			}
			held = a.reach(held)
			keys, values = a.join(keys, held), a.join(values, held)
		}
	}
	return keys, values
}
