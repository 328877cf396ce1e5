package walker

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// local finds a variable, and says whether the current scope declares it.
func (a *analysis) local(name string) (c *cell, own bool) {
	for s := a.scope; ; s = s.parent {
		if c := s.vars.get(name); c != nil {
			return c, s == a.scope
		}
		if s.parent == nil {
			// A name that no scope lists is kept with the globals, which none is spelt like.
			return a.entry(&a.heap.globals, name), false
		}
	}
}

func (a *analysis) readLocal(name string) value {
	c, _ := a.local(name)
	v := a.read(c)
	if v.bits&marked == 0 {
		for n := a.narrowed; n != nil; n = n.outer {
			if n.cell == c {
				return n.apply(a, v)
			}
		}
	}
	return v.without(marked)
}

// setLocal marks a variable that a block assigns, since any call may change it.
func (a *analysis) setLocal(name string, v value) {
	c, own := a.local(name)
	if !own {
		v.bits |= marked
	}
	if assigned := a.nils[c]; assigned != nil {
		a.flag(assigned, marked)
	}
	a.store(c, v)
}

// classVar reads a class variable. All classes share those of one name.
func (a *analysis) classVar(name string) value {
	return a.join(a.read(a.entry(&a.heap.classVars, name)), a.read(a.entry(&a.heap.classVars, wildcard)))
}

// setClassVar also keeps the value under anyField, for reads by a computed name.
func (a *analysis) setClassVar(name string, v value) {
	a.store(a.entry(&a.heap.classVars, name), v)
	a.store(a.entry(&a.heap.classVars, anyField), v)
}

// globalName gives the name that an alias stands for.
func (a *analysis) globalName(name string) string {
	a.watch(name)
	if c := a.heap.globalAliases.get(name); c != nil && len(c.objs) > 0 {
		name = c.objs[0].text
	}
	return choose(name == "$>", "$stdout", name)
}

func (a *analysis) globalCell(name string) *cell { return a.entry(&a.heap.globals, a.globalName(name)) }

func (a *analysis) global(name string) value {
	name = a.globalName(name)
	if name == "$!" {
		return a.join(a.read(&a.heap.raised), a.nativeError().value())
	}
	if (name == "$:" || name == "$LOAD_PATH") && !a.scope.source.foreign {
		a.flag(&a.heap.extendsPath, marked)
	}
	v := a.read(a.globalCell(name))
	for _, library := range a.heap.libraries {
		if class, ok := library.Globals[name]; ok {
			return a.join(v, a.builtin(name, class))
		}
	}
	if v.empty() || len(name) <= 2 {
		return a.join(v, a.builtin(name, "Object"))
	}
	return v.with(isNil)
}

// builtin gives the value of a constant or global that a library provides. Every
// use shares its box, since ARGV and its kin can be added to.
func (a *analysis) builtin(name, class string) value {
	switch {
	case class == "":
		return value{bits: isNumber | isText}
	case class == "Binding":
		return a.topBinding()
	case class == "String":
		return textValue
	case class != "Object" && a.followed(a.classNamed(class)):
		return a.instance(a.classNamed(class), usualInstance).value()
	}
	c := a.entry(&a.heap.globals, wildcard+name)
	if c.empty() {
		a.store(c, a.plainData())
	}
	return c.value
}

func (a *analysis) assign(target ast.Node, v value) {
	switch t := target.(type) {
	case nil:
	case *ast.Local:
		a.setLocal(t.Name, v)
	case *ast.InstanceVar:
		a.setField(a.self(), t.Name, v)
	case *ast.ClassVar:
		a.setClassVar(t.Name, v)
	case *ast.Global:
		a.store(a.globalCell(t.Name), v)
	case *ast.Const:
		classes := a.constantScope(t).only(kindClass)
		for _, class := range classes {
			a.setConstant(class, t.Name, v, a.direct == a.site && len(classes) == 1)
		}
	case *ast.Call:
		recv := a.receiver(t)
		a.write(t, recv, a.arguments(&t.Arguments), v)
	case *ast.Targets:
		a.destructure(t, v)
	default:
		a.unknownNode(target)
	}
}

// overwrite drops what a variable held before a certain assignment.
func (a *analysis) overwrite(target ast.Node, v value) {
	switch t := target.(type) {
	case *ast.Local:
		c, _ := a.local(t.Name)
		a.replace(c, v.with(c.bits&marked))
	case *ast.Global:
		a.replace(a.globalCell(t.Name), v)
	case *ast.Const:
		if classes := a.scope.nest.classes.objs; t.Scope == nil && !t.Top && len(classes) == 1 {
			a.replace(a.entry(&classes[0].module.constants, t.Name), v.orNil().with(shadows))
			a.defined(t.Name)
		}
	}
}

func (a *analysis) constantScope(n *ast.Const) value {
	switch {
	case n.Top:
		return a.classNamed("Object").value()
	case n.Scope != nil:
		return a.eval(n.Scope)
	}
	return a.read(&a.scope.nest.classes)
}

// write calls the writer of an attribute or index. The call may be placed at
// the assignment or at its target, so where they differ both are listed.
func (a *analysis) write(t *ast.Call, recv value, index *args, v value) {
	in := *index
	in.implicit, in.keywords, in.hasKeywords = callsSelf(t), nil, false
	in.pos = in.pos[:len(in.pos):len(in.pos)]
	in.add(a, v)
	a.send(recv, t.Name+"=", &in)
	if outer := a.site; outer.Position().Line != t.Line {
		a.site = t
		a.send(recv, t.Name+"=", &in)
		a.site = outer
	}
}

func (a *analysis) opAssign(n *ast.OpAssign) value {
	var old, recv value
	var index *args
	call, isCall := n.Target.(*ast.Call)
	if isCall {
		recv, index = a.receiver(call), a.arguments(&call.Arguments)
		index.implicit = callsSelf(call)
		old = a.send(recv, call.Name, index)
	} else {
		rescued := a.rescued
		a.rescued = rescued || n.Op == "||" // which may define a constant
		old = a.eval(n.Target)
		a.rescued = rescued
	}
	var v, result value
	switch n.Op {
	case "||", "&&":
		v = a.branch(risk.Step{Kind: n.Op + "=", Line: int(n.Line)}, n.Value)
		result = a.join(old, v)
		if n.Op == "||" {
			result = a.join(old.without(isNil), v)
		}
	default:
		if old.empty() {
			old = nilValue
		}
		operand := a.eval(n.Value)
		v = a.send(old, n.Op, &args{pos: []value{operand}})
		if a.judging() {
			a.judgeOpAssign(n, old, operand)
		}
		result = v
	}
	if isCall {
		a.write(call, recv, index, v)
	} else {
		a.assign(n.Target, v)
	}
	return result
}

func (a *analysis) multiAssign(n *ast.MultiAssign) value {
	array, ok := n.Value.(*ast.Array)
	if !ok || len(array.Elements) != len(n.Targets.Items) || hasSplat(array.Elements) || hasSplat(n.Targets.Items) {
		v := a.eval(n.Value)
		a.destructure(n.Targets, v)
		return v
	}
	values := make([]value, len(array.Elements))
	var all value
	for i, element := range array.Elements {
		values[i] = a.eval(element)
		all = a.join(all, values[i])
	}
	for i, target := range n.Targets.Items {
		a.assign(target, values[i])
	}
	return a.box(arrayShape, all).value()
}

func hasSplat(nodes []ast.Node) bool {
	for _, n := range nodes {
		if _, ok := n.(*ast.Splat); ok {
			return true
		}
	}
	return false
}

func (a *analysis) destructure(targets *ast.Targets, v value) {
	a.descend()
	elems := a.splat(v, "to_ary")
	for _, target := range targets.Items {
		if splat, ok := target.(*ast.Splat); ok {
			a.assign(splat.Value, a.boxAs(roleRest, arrayShape, elems).value())
		} else {
			a.assign(target, elems)
		}
	}
	a.depth--
}
