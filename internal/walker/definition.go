package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
)

// defKey tells definitions apart.
type defKey struct {
	form   form
	owner  *object
	name   string
	node   ast.Node
	nest   *nesting
	native *Native
}

func (a *analysis) def(key defKey) (def *object, isNew bool) {
	if def = a.defs[key]; def != nil {
		return def, false
	}
	def = a.newObject(kindDef)
	def.text = key.name
	def.code = &code{form: key.form, owner: key.owner, node: key.node, native: key.native, pattern: key.name}
	a.defs[key] = def
	return def, true
}

func (a *analysis) evalDefinition(n ast.Node) value {
	switch n := n.(type) {
	case *ast.Def:
		return a.evalDef(n)
	case *ast.Class, *ast.Module, *ast.SingletonClass:
		inner, body := a.openClass(n)
		outer := a.scope
		a.scope = inner
		v := a.classBody(body)
		a.scope = outer
		return v
	case *ast.Alias:
		a.evalAlias(n)
	case *ast.Undef:
		for _, name := range n.Names {
			a.removeMethods(a.definees(), a.eval(name), "method_undefined")
		}
	default:
		a.unknownNode(n)
	}
	return nilValue
}

// classBody evaluates a body whose own statements, in a class that is new, run
// before anything can use the class.
func (a *analysis) classBody(body ast.Node) value {
	stmts := []ast.Node{body}
	if seq, ok := body.(*ast.Seq); ok {
		stmts = seq.Stmts
	}
	outer, v := a.direct, nilValue
	for _, stmt := range stmts {
		if a.scope.fresh {
			a.direct = stmt
		}
		v = a.eval(stmt)
	}
	a.direct = outer
	return v
}

// assurance says how far a definition can be relied on.
type assurance uint8

const (
	maybe    assurance = iota // it may not run
	hides                     // it runs before the class is used
	replaces                  // it runs exactly once, now
)

// assurance is that of the current node, applied to a number of classes.
func (a *analysis) assurance(classes int) assurance {
	is := func(stmt ast.Node) bool {
		// A definition may be the argument of private and its kin.
		call, ok := stmt.(*ast.Call)
		return stmt == a.site || ok && call.Receiver == nil && len(call.Args) == 1 && call.Args[0] == a.site
	}
	switch {
	case classes != 1 || a.unresolved || len(a.active) > 0:
		return maybe
	case is(a.certain):
		return replaces
	case is(a.direct):
		return hides
	}
	return maybe
}

func (a *analysis) definees() value {
	v := a.read(a.scope.definee)
	if a.scope.onSelf {
		return a.singletons(v)
	}
	return value{objs: v.only(kindClass)}
}

func (a *analysis) evalDef(n *ast.Def) value {
	var owners value
	if n.Singleton != nil {
		owners = a.singletons(a.eval(n.Singleton))
	} else {
		owners = a.definees()
	}
	for _, owner := range owners.objs {
		def, isNew := a.def(defKey{owner: owner, name: n.Name, node: n, nest: a.scope.nest})
		if c := def.code; isNew {
			c.params, c.locals, c.body, c.scope = &n.Params, n.Locals, n.Body, a.scope
			c.private = n.Singleton == nil && a.scope.nest.outer == nil && a.scope.parent == nil && a.scope.def == nil
		}
		sure := a.assurance(len(owners.objs))
		a.define(owner, n.Name, def.value(), sure)
		if n.Singleton == nil && a.holds(&owner.module.flags, marked) {
			a.define(a.singleton(owner), n.Name, def.value(), min(sure, hides))
		}
	}
	return a.symbol(n.Name)
}

// define puts definitions into a class under a name or pattern.
func (a *analysis) define(class *object, name string, defs value, sure assurance) {
	m := class.module
	// One object stands for all instances, and one class for all of plain data.
	if class == a.heap.anyClass || m.attached != nil && m.attached.kind == kindInstance && m.attached != a.heap.main {
		sure = maybe
	}
	if sure == replaces && (m.many || m.attached != nil && m.attached.kind == kindClass && m.attached.module.many) {
		sure = maybe
	}
	c := &m.computed
	if !isPattern(name) {
		c = a.entry(&m.methods, name)
		if sure != maybe {
			defs.bits |= shadows
		}
	}
	was := c.value
	if sure == replaces && !isPattern(name) {
		if was.bits != defs.bits || !sameObjects(was.objs, defs.objs) {
			a.replace(c, defs)
		}
	} else {
		a.store(c, defs)
	}
	if c.bits != was.bits || !sameObjects(c.objs, was.objs) {
		a.methodChanged(class, name)
	}
	if m.attached != nil {
		a.hook(m.attached, "singleton_method_added", a.symbol(name))
	} else if a.hasHooks() {
		a.hook(class, "method_added", a.symbol(name))
	}
}

// hide notes that a class has methods that are not public, whose callers may reach method_missing.
func (a *analysis) hide(class *object, in *args) {
	m, flag := class.module, guardsOwn
	given := in.since(a, 0)
	inherited := func(name string) bool { return m.methods.get(name) == nil || m.methods.get(name).bits&shadows == 0 }
	if !given.flat() || slices.ContainsFunc(a.names(given), inherited) {
		flag = guarded
	}
	if m.flags.bits&flag == 0 {
		a.flag(&m.flags, flag)
		a.rearranged(class)
	}
}

// hasHooks saves a lookup for each definition of the many scripts that have none.
func (a *analysis) hasHooks() bool { return a.holds(&a.heap.hooked, marked) }

func (a *analysis) methodChanged(class *object, name string) {
	a.entry(choose(isPattern(name), &a.heap.methodPatterns, &a.heap.methodNames), name)
	a.noteReopened(class)
	a.defined(anyMethod)
	if isPattern(name) {
		a.relayout()
	}
	a.defined(name)
	if protocolOf(name) != 0 || isPattern(name) {
		a.flag(&a.heap.protocols, marked)
		a.defined(anyProtocol)
	}
	if name == "method_added" || isPattern(name) {
		a.flag(&a.heap.hooked, marked)
	}
	if name == "inspect" || name == "encode_with" || name == "pretty_print" || isPattern(name) {
		a.flag(&a.heap.inspects, marked)
	}
}

func (a *analysis) removeMethods(classes, names value, hook string) {
	for _, class := range classes.objs {
		for _, name := range a.names(names) {
			c := &class.module.flags
			if !isPattern(name) {
				c = a.entry(&class.module.methods, name)
			}
			if c.bits&removed == 0 {
				a.flag(c, removed)
				a.methodChanged(class, name)
			}
			if owner := class.module.attached; owner != nil {
				a.hook(owner, "singleton_"+hook, a.symbol(name))
			} else {
				a.hook(class, hook, a.symbol(name))
			}
		}
	}
}

func (a *analysis) evalAlias(n *ast.Alias) {
	alias, ok := n.New.(*ast.Global)
	old, both := n.Old.(*ast.Global)
	if !ok || !both {
		a.alias(a.definees(), a.eval(n.New), a.eval(n.Old))
		return
	}
	// The alias may not run, so the variable takes what either name held.
	if name := a.globalName(old.Name); a.globalName(alias.Name) != name {
		a.store(a.globalCell(name), a.read(a.globalCell(alias.Name)))
		a.replace(a.entry(&a.heap.globalAliases, alias.Name), a.symbol(name))
		a.defined(alias.Name)
	}
}

func (a *analysis) alias(classes, newNames, oldNames value) {
	for _, class := range classes.objs {
		a.copyMethods(class, class, newNames, oldNames, a.assurance(len(classes.objs)))
	}
}

// copyMethods defines in one class what another has now. With no new names, the
// methods keep theirs.
func (a *analysis) copyMethods(from, to *object, newNames, oldNames value, sure assurance) {
	olds := a.names(oldNames)
	for _, old := range olds {
		defs := a.currentDefs(from, old)
		names := []string{old}
		if !newNames.empty() {
			names = a.names(newNames)
		}
		for _, name := range names {
			if isPattern(name) || defs.empty() {
				a.defineCallable(to, name, a.method(value{}, from, a.symbol(old)), maybe)
			} else {
				a.define(to, name, defs, choose(len(olds) == 1 && len(names) == 1, sure, maybe))
			}
		}
	}
}

// currentDefs gives copies of what a name finds, which are public under a new name.
func (a *analysis) currentDefs(class *object, name string) value {
	if isPattern(name) {
		return value{}
	}
	found := a.lookup(class, name).defs
	if len(found) == 0 && class.module.isModule {
		found = a.lookup(a.classNamed("Object"), name).defs
	}
	defs := make([]*object, len(found))
	for i, def := range found {
		defs[i] = def
		if def.code.private {
			public, isNew := a.def(defKey{form: def.code.form, owner: def, name: name})
			if isNew {
				*public.code, public.text = *def.code, def.text
				public.code.private = false
			}
			defs[i] = public
		}
	}
	return a.gather(0, defs)
}

// defineCallable is define_method.
func (a *analysis) defineCallable(class *object, name string, body value, sure assurance) {
	def, _ := a.def(defKey{form: formCallable, owner: class, name: name, node: a.site})
	a.store(&def.elems, body.without(isData))
	a.define(class, name, def.value(), sure)
}

// openClass gives the scope and body of class, module or class <<.
func (a *analysis) openClass(n ast.Node) (*scope, ast.Node) {
	var classes value
	var locals []string
	var body ast.Node
	fresh := false
	switch n := n.(type) {
	case *ast.Class:
		var supers value
		if n.Super != nil {
			supers = a.eval(n.Super)
		}
		classes, fresh = a.declareClass(n.Path, supers, false)
		locals, body = n.Locals, n.Body
	case *ast.Module:
		classes, fresh = a.declareClass(n.Path, value{}, true)
		locals, body = n.Locals, n.Body
	case *ast.SingletonClass:
		classes = a.singletons(a.eval(n.Target))
		_, ofSelf := n.Target.(*ast.Self)
		locals, body, fresh = n.Locals, n.Body, ofSelf && a.scope.fresh && a.direct == a.site
	}
	key := siteKey{n, a.act, roleClass}
	s := a.bodies[key]
	if s == nil {
		s = &scope{source: a.scope.source, own: declare(locals), nest: &nesting{outer: a.scope.nest}, fresh: fresh}
		s.home, s.vars, s.definee = s, &s.own, &s.nest.classes
		a.bodies[key] = s
	}
	a.store(&s.self, classes)
	a.store(&s.nest.classes, classes)
	return s, body
}

// declareClass finds or makes the class that a path names.
func (a *analysis) declareClass(path *ast.Const, supers value, isModule bool) (classes value, fresh bool) {
	outers := a.constantScope(path).only(kindClass)
	a.watch(path.Name)
	for _, outer := range outers {
		a.ancestors(outer)
		known, _ := a.ownConstant(outer, path.Name)
		existing := known.only(kindClass)
		if len(existing) == 0 {
			name := ""
			if outer.text != "" && a.heap.named[qualify(outer.text, path.Name)] == nil {
				name = qualify(outer.text, path.Name)
			}
			class := a.newObject(kindClass)
			a.adopt(class, name, isModule)
			a.setConstant(outer, path.Name, class.value(), len(outers) == 1 && (a.direct == a.site || outer.text == "Object"))
			existing, fresh = class.alone[:], len(outers) == 1
		}
		for _, class := range existing {
			if class.module.scripted {
				a.subclass(class, supers)
			}
			classes = a.join(classes, class.value())
		}
	}
	return classes, fresh
}

func (a *analysis) subclass(class *object, supers value) {
	for _, super := range supers.only(kindClass) {
		a.inherit(class, super)
		a.hook(super, "inherited", class.value())
	}
	if supers.empty() && !class.module.isModule {
		a.hook(a.classNamed("Object"), "inherited", class.value())
	}
}

// anonymousClass is Class.new and its kin.
func (a *analysis) anonymousClass(supers value, isModule bool) *object {
	// One class for each node, however it is reached: its own methods may run
	// the node again.
	key := siteKey{node: a.site, role: roleClass}
	class := a.sites[key]
	if class == nil {
		class = a.newObject(kindClass)
		a.adopt(class, "", isModule)
		class.module.many = a.certain == nil || a.iterated
		a.sites[key] = class
	}
	a.subclass(class, supers)
	return class
}

// runClassBlock follows the block of Class.new and its kin.
func (a *analysis) runClassBlock(class *object, in *args) value {
	mode := choose(in.literal != nil, inNewClass, inClass)
	a.callAs(in.block, &args{pos: []value{class.value()}, label: in.label}, &binding{self: class.value(), mode: mode})
	return class.value()
}
