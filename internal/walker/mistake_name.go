package walker

import (
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// judgeConstant notes a constant that nothing defines. Scope is where it was looked for.
func (a *analysis) judgeConstant(n *ast.Const, scope value, missing bool) {
	classes := scope.only(kindClass)
	if !missing || a.blind || scope.bits != 0 || len(classes) == 0 || len(classes) < len(scope.objs) || slices.Contains(classes, a.heap.anyClass) {
		a.note(n, nil)
		return
	}
	name, nest := n.Name, a.scope.nest
	if n.Scope != nil && classes[0].text != "" {
		name = qualify(classes[0].text, name)
	}
	m := newMistake(rt.NameError, "name", "uninitialized constant "+name)
	m.name = n.Name
	m.hint = func() string {
		if library := a.judge.Provider(n.Name); library != "" && n.Scope == nil {
			return requireHint(library)
		}
		places := slices.Clone(classes)
		for ; nest != nil && n.Scope == nil; nest = nest.outer {
			places = append(places, nest.classes.objs...)
		}
		return nearestHint(n.Name, a.constantNames(places))
	}
	a.note(n, m)
}

func requireHint(library string) string { return `add require "` + library + `"` }

func nearestHint(wanted string, candidates []string) string {
	slices.Sort(candidates)
	if nearest := diag.Nearest(wanted, candidates); nearest != "" {
		return "did you mean " + nearest + "?"
	}
	return ""
}

func (a *analysis) constantNames(classes []*object) (names []string) {
	for _, class := range classes {
		for _, an := range a.ancestors(class) {
			m := an.class.module
			names = append(names, m.constants.names...)
			for _, part := range m.natives {
				names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(part.Constants)), maps.Keys(part.Aliases))
			}
		}
	}
	return names
}

// callees is what a call may reach.
type callees struct {
	defs []*object
	// classes are those of the receiver, with nil for any plain data.
	classes []*object
	// exact says that defs holds every method that the call could find, and
	// missing that it surely finds none.
	exact, missing bool
	// byType says that another receiver might have the method.
	byType bool
}

// resolve works out what a call by name reaches. The walker follows plain data and
// the objects of libraries only roughly, so a method is missing from those only
// if nothing at all has one of that name.
func (a *analysis) resolve(recv value, name string) callees {
	c := callees{exact: true}
	rough := false
	add := func(class *object) {
		c.classes = append(c.classes, class)
		c.defs = append(c.defs, a.lookup(class, name).defs...)
	}
	if recv.without(isNil).empty() {
		return callees{}
	}
	if recv.bits&isNil != 0 {
		c.defs = append(c.defs, a.lookup(a.classNamed("NilClass"), name).defs...)
	}
	a.receivers(recv.without(isNil), func(part value, class *object) value {
		switch o := firstObject(part); {
		case class == nil && part.flat() && part.bits&(isNumber|isAtom) == 0 && !a.scriptsDefine(name):
			if part.bits&isText != 0 || len(part.only(kindString)) > 0 {
				add(a.classNamed("String"))
			}
			if part.bits&isText != 0 || len(part.only(kindSymbol)) > 0 {
				add(a.classNamed("Symbol"))
			}
		case class == nil || o == a.heap.anyClass || o.kind == kindInstance && o.class == a.heap.anyClass:
			rough, c.exact, c.classes = true, false, append(c.classes, nil)
		case o == a.heap.main && a.mainHas(name):
			rough, c.exact, c.classes = true, false, append(c.classes, nil)
		case o.kind == kindClass || o == a.heap.main || o.kind == kindInstance && o.class.module.scripted:
			add(class)
		default:
			rough, c.exact = true, c.exact && o.kind == kindInstance && !o.guessed
			add(class)
		}
		return value{}
	})
	for _, class := range c.classes {
		if slices.ContainsFunc(a.lookup(class, "method_missing").defs, func(def *object) bool {
			return isScripted(def) || !def.code.behaviour.core
		}) || rough && a.scriptsDefine("method_missing") {
			return callees{}
		}
	}
	if len(c.defs) == 0 {
		known := a.scriptsDefine(name) || a.nativesDefine(name)
		c.missing, c.byType = !known || !rough, known
	}
	return c
}

// resolveOnNil is resolve for a receiver that is surely nil.
func (a *analysis) resolveOnNil(name string) callees {
	class := a.classNamed("NilClass")
	if slices.ContainsFunc(a.lookup(class, "method_missing").defs, isScripted) || a.scriptsDefine(name) {
		return callees{}
	}
	defs := a.lookup(class, name).defs
	return callees{defs: defs, classes: []*object{class}, exact: true, missing: len(defs) == 0, byType: true}
}

// mainHas reports whether the top-level object has a native of its own by that name.
func (a *analysis) mainHas(name string) bool {
	return slices.ContainsFunc(a.heap.libraries, func(l *Library) bool {
		own := l.Classes["#<main>"]
		return own != nil && own.Methods[name] != nil
	})
}

func (a *analysis) scriptsDefine(name string) bool {
	return a.heap.methodNames.get(name) != nil ||
		slices.ContainsFunc(a.heap.methodPatterns.names, func(pattern string) bool { return matches(pattern, name) })
}

func (a *analysis) nativesDefine(name string) bool {
	for _, library := range a.heap.libraries {
		a.charge(len(library.Classes) / 4)
		for _, class := range library.Classes {
			if class.Methods[name] != nil || class.ClassMethods[name] != nil {
				return true
			}
		}
	}
	return false
}

// unknownMethod describes a call that finds no method.
func (a *analysis) unknownMethod(n *ast.Call, recv value, c callees) *mistake {
	m := newMistake(rt.NoMethodError, "no-method", "undefined method '"+n.Name+"'"+a.describeReceiver(recv))
	if n.Bare {
		m = newMistake(rt.NameError, "name", "undefined local variable or method '"+n.Name+"'"+a.describeReceiver(recv))
	}
	m.guardable = c.byType && !namesReceiver(n, recv, a.heap.main)
	s := a.scope
	m.hint = func() string {
		if library := a.judge.Provider(n.Name); library != "" {
			return requireHint(library)
		}
		names := a.methodNames(c.classes, callsSelf(n))
		for ; s != nil && n.Bare; s = s.parent {
			names = append(names, s.vars.names...)
		}
		return nearestHint(n.Name, names)
	}
	return m
}

// namesReceiver reports whether the source leaves no doubt what a call's receiver is.
func namesReceiver(n *ast.Call, recv value, main *object) bool {
	switch n.Receiver.(type) {
	case *ast.Const, *ast.String, *ast.Interpolation, *ast.Nil:
		return true
	}
	return callsSelf(n) && firstObject(recv) == main
}

func (a *analysis) describeReceiver(recv value) string {
	switch o := firstObject(recv); {
	case recv.without(isNil).empty():
		return " for nil"
	case recv.flat() && recv.bits&(isNumber|isAtom) == 0:
		return " for an instance of " + choose(recv.bits&isText == 0 && len(recv.only(kindString)) == 0, "Symbol", "String")
	case recv.bits&^isNil != 0 || len(recv.objs) != 1:
	case o == a.heap.main:
		return " for main"
	case o.kind == kindClass && o.text != "":
		return " for " + choose(o.module.isModule, "module ", "class ") + o.text
	case o.kind == kindInstance && o.class.text != "" && !o.guessed:
		return " for an instance of " + o.class.text
	case o.kind == kindBox && o.shape != anyShape:
		return " for an instance of " + a.dispatchClass(o).text
	}
	return ""
}

// methodNames lists the methods of the classes, in which nil stands for plain data.
func (a *analysis) methodNames(classes []*object, private bool) (names []string) {
	for _, class := range classes {
		if class == nil {
			for _, library := range a.heap.libraries {
				names = append(names, library.indexed().dataNames...)
			}
			continue
		}
		for _, an := range a.ancestors(class) {
			names = append(names, an.class.module.methods.names...)
			a.nativeTables(an.class, func(methods map[string]*Native, _ *Library) bool {
				for name, native := range methods {
					if private || !native.Private {
						names = append(names, name)
					}
				}
				return true
			})
		}
	}
	return names
}
