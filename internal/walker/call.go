package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// receivers calls visit for each part of v that one lookup serves.
func (a *analysis) receivers(v value, visit func(recv value, class *object) value) value {
	if v.bits == 0 && len(v.objs) == 1 {
		return visit(v, a.dispatchClass(v.objs[0]))
	}
	var result value
	data := value{v.bits, v.literals()}
	boxes := v.only(kindBox)
	switch {
	case len(boxes) == 0:
	case !slices.ContainsFunc(boxes, func(box *object) bool { return box.shape != boxes[0].shape }):
		if boxes[0].shape == anyShape {
			data.objs = v.objs[:len(data.objs)+len(boxes)]
		} else {
			result = visit(value{objs: boxes}, a.dispatchClass(boxes[0]))
		}
	default:
		var byShape [3][]*object
		sorted := append(make([]*object, 0, len(data.objs)+len(boxes)), data.objs...)
		for s, start := anyShape, 0; s <= hashShape; s++ {
			for _, box := range boxes {
				if box.shape == s {
					sorted = append(sorted, box)
				}
			}
			byShape[s], start = sorted[start:len(sorted):len(sorted)], len(sorted)
		}
		data.objs = byShape[anyShape]
		for _, group := range byShape[arrayShape:] {
			if len(group) > 0 {
				result = a.join(result, visit(value{objs: group}, a.dispatchClass(group[0])))
			}
		}
	}
	switch {
	case len(data.objs) > 0 || data.bits&(isNumber|isAtom|isText) != 0:
		result = a.join(result, visit(data, nil))
	case data.bits&isNil != 0:
		result = a.join(result, visit(nilValue, a.classNamed("NilClass")))
	}
	for _, o := range v.from(kindInstance) {
		outer := a.unresolved
		a.unresolved = outer || o.guessed
		result = a.join(result, visit(o.value(), a.dispatchClass(o)))
		a.unresolved = outer
	}
	return result
}

// send follows a call by name.
func (a *analysis) send(recv value, name string, in *args) value {
	return a.receivers(recv, func(recv value, class *object) value {
		return a.sendTo(recv, class, name, in)
	})
}

func (a *analysis) sendTo(recv value, class *object, name string, in *args) value {
	a.charge(3)
	if class != nil && len(recv.objs) == 1 {
		switch o := recv.objs[0]; {
		case o.kind == kindCollector:
			return a.join(recv, a.collect(o, in))
		case o.kind == kindInstance && o.class == a.heap.anyClass:
			return a.errorMethod(o, name, in)
		}
	}
	return a.dispatch(recv, class, a.lookup(class, name), name, in)
}

// dispatch calls what a lookup found, and method_missing if it may find nothing.
func (a *analysis) dispatch(recv value, class *object, l *lookup, name string, in *args) value {
	var v value
	missing := !l.complete || l.guarded && !in.implicit
	called := false
	for _, def := range l.defs {
		if def.code.private && !in.implicit && !a.holds(&a.heap.madePublic, marked) {
			missing = true
			continue
		}
		called = true
		v = a.join(v, a.invoke(def, recv, name, in))
	}
	if !missing {
		return v
	}
	if !called {
		a.blame(recv)
		for _, o := range recv.only(kindInstance) {
			if o.class.module.scripted {
				a.hook(o.class, "name") // for the message of NoMethodError
			}
		}
		// The runtime need not list what its compiler implements.
		if result, ok := a.intrinsic(recv, name, in); ok {
			a.dispatched++
			return result
		}
		if len(recv.objs) == 1 && recv.objs[0] == a.heap.anyClass {
			v = a.generic(anyCoreMethod(name, 0), recv, in)
		}
	}
	return a.join(v, a.methodMissing(recv, class, a.symbol, name, in))
}

func (a *analysis) methodMissing(recv value, class *object, symbol func(string) value, name string, in *args) (v value) {
	if name == "method_missing" {
		return v
	}
	for _, def := range a.lookup(class, "method_missing").defs {
		if isScripted(def) {
			v = a.join(v, a.invoke(def, recv, "method_missing", in.prefixed(symbol(name))))
		}
	}
	return v
}

// sendNamed follows a call whose name is a value.
func (a *analysis) sendNamed(recv, names value, in *args) (v value) {
	list := a.names(names)
	outer := a.unresolved
	a.unresolved = outer || len(list) > 1
	for _, name := range list {
		v = a.join(v, a.guarded(activeCall{firstObject(recv), name, len(in.pos)}, func() value {
			if !isPattern(name) {
				return a.send(recv, name, in)
			}
			a.unresolved = true
			return a.receivers(recv, func(recv value, class *object) value {
				return a.sendComputed(recv, class, name, in)
			})
		}))
	}
	a.unresolved = outer
	return v
}

func firstObject(v value) *object {
	if len(v.objs) == 0 {
		return nil
	}
	return v.objs[len(v.objs)-1]
}

// sendComputed follows every method whose name fits a pattern.
func (a *analysis) sendComputed(recv value, class *object, pattern string, in *args) (v value) {
	c := a.candidates(class, pattern)
	a.mayEnd = a.mayEnd || in.implicit && matches(pattern, "exit")
	if class == nil {
		a.flag(&a.heap.readdressed, marked)
	}
	for _, name := range c.names {
		v = a.join(v, a.dispatch(recv, class, &lookup{defs: a.lookup(class, name).defs, complete: true}, name, in))
	}
	if c.pure {
		v = a.join(v, a.generic(anyCoreMethod(wildcard, rt.Mutates|rt.KeepsBlock|rt.Lazy|rt.Folds), recv, in))
	}
	for _, name := range a.reflectiveCandidates(recv, in) {
		if matches(pattern, name) {
			v = a.join(v, a.sendTo(recv, class, name, in))
		}
	}
	return a.join(v, a.methodMissing(recv, class, a.symbol, pattern, in))
}

// hook calls a method that the runtime calls, if a script defines it.
func (a *analysis) hook(o *object, name string, arguments ...value) (v value) {
	for _, def := range a.lookup(a.dispatchClass(o), name).defs {
		if isScripted(def) {
			v = a.join(v, a.invoke(def, o.value(), name, &args{pos: arguments, implicit: true}))
		}
	}
	return v
}

// invoke runs one definition, which was called as name.
func (a *analysis) invoke(def *object, recv value, name string, in *args) value {
	c := def.code
	a.dispatched++
	switch c.form {
	case formNative, formData:
		return a.callNative(def, recv, in)
	case formReader:
		return a.field(recv, "@"+c.field(name))
	case formWriter:
		a.setField(recv, "@"+c.field(name), in.at(0))
		return in.at(0)
	case formMember:
		var v value
		for _, o := range recv.only(kindInstance) {
			a.put(o, in.at(0))
			v = a.join(v, a.inside(o))
		}
		return v.with(isNil)
	case formForward:
		return a.guarded(activeCall{def, name, len(in.pos)}, func() value { return a.forward(def, recv, in) })
	case formCallable:
		return a.guarded(activeCall{def, name, len(in.pos)}, func() value {
			return a.callAs(a.read(&def.elems), in, &binding{self: recv, def: def})
		})
	}
	if v, ok := a.forwardable(def, recv, in); ok {
		return v
	}
	if a.unresolved && !accepts(c.params, in) {
		return value{}
	}
	if a.judge != nil && (!accepts(c.params, in) || in.hasKeywords || len(c.params.Keywords) > 0) {
		a.doubts++
	}
	key := actKey{callee: def, self: contextOf(recv), block: blockContext(in.block)}
	act := a.acts[key]
	if act == nil {
		act = a.activate(key, c)
		s := act.scope
		s.home, s.def = s, def
		if c.scope.onSelf {
			s.definee = &s.nest.classes
		}
	}
	a.store(&act.scope.self, recv)
	a.store(&act.scope.block, in.block)
	if !in.sureBlock && c.scope.source.library {
		a.flag(&act.scope.blockless, marked)
	}
	a.bind(act, c.params, in, false)
	a.enter(act, risk.Step{Kind: "call of", Name: def.text}, in.many)
	return a.read(&act.scope.result)
}

// actKey tells activations apart. Receivers that are plain data share one, and
// blocks are told apart by their source, so that recursion makes no new keys.
type actKey struct {
	callee, self, def *object
	block             ast.Node
	mode              definee
	why               protocol
}

func contextOf(recv value) *object {
	if recv.bits == 0 && len(recv.objs) == 1 && (recv.objs[0].kind == kindInstance || recv.objs[0].kind == kindClass) {
		return recv.objs[0]
	}
	return nil
}

func blockContext(block value) ast.Node {
	if len(block.objs) == 1 && (block.objs[0].kind == kindProc || block.objs[0].kind == kindCollector) {
		return block.objs[0].code.node
	}
	return nil
}

func (a *analysis) activate(key actKey, c *code) *activation {
	s := &scope{source: c.scope.source, nest: c.scope.nest, definee: c.scope.definee, own: declare(c.locals)}
	s.vars = &s.own
	a.charge(8 + len(c.locals))
	act := a.newActivation(s, func() {
		a.site = c.node
		if a.act.defaults {
			a.defaults(c.params.Optional)
			a.defaults(c.params.Keywords)
		}
		if s.fresh {
			a.store(&s.result, a.classBody(c.body))
		} else {
			a.store(&s.result, a.eval(c.body))
		}
	})
	a.acts[key] = act
	return act
}

func (a *analysis) defaults(params []ast.Param) {
	for _, param := range params {
		if param.Default != nil {
			a.setLocal(param.Name, a.branch(risk.Step{Kind: "default of", Name: param.Name, Line: int(param.Line)}, param.Default))
		}
	}
}

func (a *analysis) evalSuper(n *ast.Super) value {
	method := a.scope
	for method.def == nil && method.parent != nil {
		method = method.parent
	}
	in := a.arguments(&n.Arguments)
	if method.def == nil {
		return value{}
	}
	def := method.def
	if n.Implicit && def.code.params != nil {
		given := in
		in = a.forwarded(method, def.code.params)
		in.block, in.literal = given.block, given.literal
	}
	if n.Block == nil && n.BlockPass == nil {
		in.block = a.read(&method.block)
	}
	in.implicit, in.label = true, "super"
	v := a.receivers(a.read(&method.self), func(recv value, class *object) value {
		if class == nil {
			class = choose(def.code.owner.module.isModule, a.dataClass(), def.code.owner)
			if def.code.owner.module.isModule {
				return a.dispatch(recv, nil, a.lookup(nil, def.text), def.text, in)
			}
		}
		if isPattern(def.text) {
			outer := a.unresolved
			a.unresolved = true
			defer func() { a.unresolved = outer }()
			return a.sendComputed(recv, class, def.text, in)
		}
		return a.dispatch(recv, class, a.above(class, def.code.owner, def.text), def.text, in)
	})
	return a.afterCall(n.Block, v, in)
}
