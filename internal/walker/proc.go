package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// form says how a definition or Method runs.
type form uint8

const (
	formBody     form = iota // def, or a block
	formCallable             // define_method, whose procs are in elems
	formReader
	formWriter
	formMember  // of a Struct or Data
	formForward // by Forwardable, with the accessors in elems and the methods in keys
	formNative
	formData      // every native of plain data with one name
	formGenerator // a Method object that is what an enumerator runs
	formSymbol    // a Method object that is Symbol#to_proc
	formBinding   // a proc that is a Binding, and has only a scope
)

// code is what a proc or definition runs.
type code struct {
	form   form
	node   ast.Node
	params *ast.Params
	locals []string
	body   ast.Node
	scope  *scope // where it was written
	lambda bool

	owner     *object // the class of a definition, or a collector's box
	pattern   string  // of a definition whose name was computed
	attribute string
	private   bool
	native    *Native
	behaviour *behaviour
	args      *args // of a generator
}

// field gives the instance variable, less its @, of an attribute called as name.
func (c *code) field(name string) string {
	if !isPattern(c.attribute) {
		return c.attribute
	}
	if c.form == formWriter && !isPattern(name) && name != "" {
		return name[:len(name)-1]
	}
	return name
}

// proc gives the object for a block in the current scope. Its elems are the
// values that it may break with.
func (a *analysis) proc(block *ast.Block, lambda bool) *object {
	key := siteKey{block, a.act, roleBlock}
	o := a.sites[key]
	if o == nil {
		o = a.newObject(kindProc)
		o.code = &code{node: block, params: &block.Params, locals: block.Locals, body: block.Body, scope: a.scope, lambda: lambda}
		a.sites[key] = o
	}
	return o
}

// collector gives a block that puts its arguments into box.
func (a *analysis) collector(box *object) value {
	o, isNew := a.made(kindCollector, roleCollector)
	if isNew {
		o.code = &code{node: a.site}
	}
	a.store(&o.elems, box.value())
	return o.value()
}

func (a *analysis) collect(collector *object, in *args) value {
	given := in.since(a, 0)
	for _, box := range a.read(&collector.elems).objs {
		a.put(box, given)
		if in.spread || len(in.pos) > 1 {
			a.put(box, box.value()) // several arguments arrive as an array
		}
	}
	return dataValue
}

// generator gives what an enumerator runs: callee, given the arguments in and a
// block for the items. A proc is given a yielder instead.
func (a *analysis) generator(callee value, in *args) value {
	o, isNew := a.made(kindMethod, roleGenerator)
	if isNew {
		// Every use shares one collector, or each would flow through the generator anew.
		items, collector := a.newObject(kindBox), a.newObject(kindCollector)
		items.shape, collector.code, collector.elems.value = arrayShape, &code{node: a.site}, items.value()
		o.code, o.keys.value = &code{form: formGenerator}, collector.value()
	}
	a.store(&o.runs, callee)
	a.store(&o.elems, in.since(a, 0))
	switch old := o.code.args; {
	case old == nil:
		o.code.args = in.withoutBlock()
		o.code.args.pos = slices.Clone(in.pos)
		o.code.args.many = false
	case !old.spread && !sameArguments(old, in):
		// The node is reached with several lists, which elems holds together.
		o.code.args = &args{spread: true}
		a.touch(&o.elems)
	}
	return o.value()
}

func sameArguments(x, y *args) bool {
	same := func(x, y value) bool { return x.bits == y.bits && sameObjects(x.objs, y.objs) }
	return !y.spread && slices.EqualFunc(x.pos, y.pos, same) && same(x.unnamed, y.unnamed) &&
		slices.EqualFunc(x.keywords, y.keywords, func(x, y keyword) bool { return same(x.value, y.value) })
}

// generate runs a generator, and gives its items and what it returns.
func (a *analysis) generate(generator *object, label string) (v value) {
	yielder := generator.keys.value
	for _, callee := range a.read(&generator.runs).from(kindProc) {
		call := &args{pos: []value{yielder}, label: label}
		if callee.kind == kindMethod {
			all := a.read(&generator.elems)
			*call = *generator.code.args
			if call.spread {
				*call = args{spread: true, rest: all}
			}
			call.block, call.sureBlock, call.label = yielder, true, label
		}
		// What each returns is its receiver, which is no item.
		v = a.join(v, a.passive(a.callValue(callee.value(), call)))
	}
	v.objs = v.objs[:len(v.objs)-len(v.from(kindCollector))]
	return a.join(v, a.contents(yielder.objs[0].elems.value))
}

// definee says where a block's def defines.
type definee uint8

const (
	asWritten   definee = iota
	inSingleton         // instance_eval
	inClass             // class_eval
	inNewClass          // the block of Class.new and its kin
)

// binding runs a block with another self.
type binding struct {
	self value
	mode definee
	def  *object // when the block is the body of a method
}

func invokes(name string) bool {
	switch name {
	case "call", "()", "yield", "[]", "===":
		return true
	}
	return false
}

// callValue calls whatever can be given as a block.
func (a *analysis) callValue(callee value, in *args) value { return a.callAs(callee, in, nil) }

func (a *analysis) callAs(callee value, in *args, as *binding) (v value) {
	if names := (value{callee.bits & isText, callee.only(kindSymbol)}); !names.empty() {
		v = a.callSymbol(names, in)
	}
	for _, o := range callee.from(kindBox) {
		switch {
		case o.kind == kindProc && as == nil:
			v = a.join(v, a.callProc(o, in, nil))
		case o.kind == kindProc:
			v = a.join(v, a.receivers(as.self, func(self value, _ *object) value {
				return a.callProc(o, in, &binding{self, as.mode, as.def})
			}))
		case o.kind == kindMethod:
			v = a.join(v, a.callMethod(o, in, as))
		case o.kind == kindCollector:
			v = a.join(v, a.collect(o, in))
		case o.kind == kindBox && o.shape != arrayShape:
			v = a.join(v, a.guarded(activeCall{o, "call", 0}, func() value {
				return a.generic(&behaviour{name: "call", core: true, uses: iterating}, o.value(), in)
			}))
		}
	}
	return v
}

// callSymbol is &:name.
func (a *analysis) callSymbol(names value, in *args) value {
	rest := in.shifted()
	rest.implicit = false
	recv := in.at(0)
	if recv.empty() {
		recv = nilValue
	}
	before := a.dispatched
	v := a.sendNamed(recv, names, rest)
	if a.judging() {
		a.judgeSymbol(names, recv, a.dispatched != before)
	}
	return v
}

func (a *analysis) callProc(proc *object, in *args, as *binding) value {
	c := proc.code
	if c.form == formBinding {
		return value{}
	}
	key := actKey{callee: proc}
	if as != nil {
		key.self, key.mode, key.def = contextOf(as.self), as.mode, as.def
	}
	act := a.acts[key]
	if act == nil {
		act = a.activate(key, c)
		s := act.scope
		s.parent, s.home, s.proc, s.onSelf = c.scope, c.scope.home, proc, c.scope.onSelf
		s.def, s.fresh = key.def, key.mode == inNewClass
		if key.mode != asWritten {
			s.definee, s.onSelf = &s.self, key.mode == inSingleton
		}
	}
	if as != nil {
		a.store(&act.scope.self, as.self)
		a.store(&act.scope.block, in.block)
	} else {
		a.store(&act.scope.self, a.read(&c.scope.self))
	}
	a.bind(act, c.params, in, !c.lambda)
	step := risk.Step{Kind: choose(c.lambda, "lambda", "block"), Line: int(c.node.Position().Line), File: c.scope.source.program.File}
	switch {
	case c.scope.source.made && c.node.Position() == (ast.Pos{}):
		step = risk.Step{Kind: "eval"}
	case key.def != nil:
		step = risk.Step{Kind: "call of", Name: key.def.text}
	case in.label != "" && !invokes(in.label):
		step.Kind, step.Name = "block of", in.label
	}
	a.enter(act, step, in.many)
	return a.read(&act.scope.result)
}

// methodObject gives the Method that the current node makes. It holds the
// definitions as they are now, and the names that can only be looked up later.
func (a *analysis) methodObject(f form, recv, defs, names value) value {
	o, isNew := a.made(kindMethod, choose[uint8](f == formSymbol, roleYield, roleMethod))
	if isNew {
		o.code = &code{form: f}
	}
	a.store(&o.elems, recv)
	a.store(&o.keys, defs)
	a.store(&o.runs, names)
	return o.value()
}

// method is Object#method, or Module#instance_method with an empty receiver.
func (a *analysis) method(recv value, class *object, names value) value {
	var defs []*object
	var late value
	for _, name := range a.names(names) {
		if isPattern(name) {
			late = a.join(late, a.symbol(name))
			continue
		}
		l := a.lookup(class, name)
		defs = append(defs, l.defs...)
		if !l.complete {
			late = a.join(late, a.symbol(name))
		}
	}
	return a.methodObject(formBody, recv, a.gather(0, defs), late)
}

func (a *analysis) callMethod(m *object, in *args, as *binding) value {
	return a.guarded(activeCall{m, "", len(in.pos)}, func() (v value) {
		recv, defs, names := a.read(&m.elems), a.read(&m.keys), a.read(&m.runs)
		switch m.code.form {
		case formSymbol:
			return a.callSymbol(names, in)
		case formGenerator:
			return a.generate(m, in.label)
		}
		if as != nil && as.def != nil {
			recv = a.join(recv, as.self)
		}
		direct := *in
		direct.implicit = true
		for _, def := range defs.objs {
			v = a.join(v, a.receivers(recv, func(recv value, _ *object) value {
				return a.invoke(def, recv, def.text, &direct)
			}))
		}
		return a.join(v, a.sendNamed(recv, names, &direct))
	})
}

// procMethod follows the methods of procs and Method objects.
func (a *analysis) procMethod(o *object, name string, in *args) (value, bool) {
	if v, ok := a.bindingMethod(o, name, in); ok || o.code.form == formBinding {
		return v, ok
	}
	if invokes(name) {
		return a.callValue(o.value(), in), true
	}
	switch name {
	case "to_proc", "unbind", "ruby2_keywords":
		return o.value(), true
	case "curry", ">>", "<<":
		parts := a.join(o.value(), in.at(0).without(isData))
		for _, other := range slices.Concat(in.at(0).only(kindInstance), in.at(0).only(kindClass)) {
			parts = a.join(parts, a.method(other.value(), a.dispatchClass(other), a.symbol("call")))
		}
		return a.carrier(parts, value{}).value(), true
	}
	if o.kind != kindMethod {
		return value{}, false
	}
	switch name {
	case "bind":
		return a.methodObject(formBody, in.at(0), a.read(&o.keys), a.read(&o.runs)), true
	case "bind_call":
		return a.callValue(a.methodObject(formBody, in.at(0), a.read(&o.keys), a.read(&o.runs)), in.shifted()), true
	case "receiver":
		return a.read(&o.elems), true
	case "owner":
		v := a.dataClass().value()
		for _, def := range a.read(&o.keys).objs {
			if def.code.owner != nil {
				v = a.join(v, def.code.owner.value())
			}
		}
		return v, true
	case "super_method":
		return a.superMethod(o), true
	}
	return value{}, false
}

func (a *analysis) superMethod(m *object) value {
	recv := a.read(&m.elems)
	var defs []*object
	for _, def := range a.read(&m.keys).objs {
		if owner := def.code.owner; owner != nil {
			defs = append(defs, a.above(owner, owner, def.text).defs...)
			a.receivers(recv, func(_ value, class *object) value {
				if class != nil {
					defs = append(defs, a.above(class, owner, def.text).defs...)
				}
				return value{}
			})
		}
	}
	return a.methodObject(formBody, recv, a.gather(0, defs), a.read(&m.runs)).with(isNil)
}
