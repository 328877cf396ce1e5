package walker

import (
	"slices"
	"strings"
)

func qualify(scope, name string) string {
	if scope == "Object" {
		return name
	}
	return scope + "::" + name
}

// ownConstant gives a constant that class itself may hold, and whether it surely does.
func (a *analysis) ownConstant(class *object, name string) (v value, sure bool) {
	m := class.module
	a.runAutoloads(class, name)
	v = m.anyConstants.value
	if c := m.constants.get(name); c != nil {
		v = a.join(v, c.without(flagBits))
		if c.bits&shadows != 0 && c.bits&removed == 0 {
			return v, true
		}
	}
	if len(m.natives) == 0 {
		return v, false
	}
	for _, part := range m.natives {
		if full, ok := part.Aliases[name]; ok {
			return a.join(v, a.classNamed(full).value()), true
		}
		if typ, ok := part.Constants[name]; ok {
			return a.join(v, a.builtin(qualify(class.text, name), typ)), true
		}
	}
	full := qualify(class.text, name)
	for _, library := range a.heap.libraries {
		if library.Classes[full] != nil {
			return a.join(v, a.classNamed(full).value()), true
		}
	}
	return v, false
}

// constantIn looks through a class's ancestors, and then Object.
func (a *analysis) constantIn(class *object, name string) (v value, sure bool) {
	a.watch(name)
	a.watch(wildcard)
	for _, an := range a.ancestors(class) {
		own, found := a.ownConstant(an.class, name)
		v = a.join(v, own)
		if found && an.sure {
			return v, true
		}
	}
	if class.text != "Object" && class.module.isModule || class.module.descends("BasicObject") && !class.module.descends("Object") {
		top, found := a.constantIn(a.classNamed("Object"), name)
		return a.join(v, top), found
	}
	return v, false
}

// constantOf is scope::name.
func (a *analysis) constantOf(scope value, name string) (v value) {
	for _, class := range scope.only(kindClass) {
		found, sure := a.constantIn(class, name)
		if owner := class.module.attached; !sure && owner != nil {
			found = a.join(found, a.constantOf(owner.value(), name))
		}
		v = a.join(v, found)
		if !sure {
			v = a.join(v, a.hook(class, "const_missing", a.symbol(name)))
		}
	}
	return v
}

// constant looks a bare name up through the enclosing class bodies.
func (a *analysis) constant(name string) (v value) {
	a.watch(name)
	a.watch(wildcard)
	for nest := a.scope.nest; nest.outer != nil; nest = nest.outer {
		classes := a.read(&nest.classes).objs
		all := len(classes) > 0
		for _, class := range classes {
			a.ancestors(class)
			own, sure := a.ownConstant(class, name)
			v, all = a.join(v, own), all && sure
		}
		if all {
			return v
		}
	}
	return a.join(v, a.constantOf(a.read(&a.scope.nest.classes), name))
}

func (a *analysis) setConstant(class *object, name string, v value, sure bool) {
	c := &class.module.anyConstants
	v = v.orNil() // or naming it would look like a mistake
	if isPattern(name) {
		name = wildcard
	} else if c = a.entry(&class.module.constants, name); sure {
		v = v.with(shadows)
	}
	was := c.value
	a.store(c, v)
	if c.bits != was.bits || !sameObjects(c.objs, was.objs) {
		a.defined(name)
		a.defined(anyConstant)
		a.hook(class, "const_added", a.symbol(name))
	}
}

// constantsLike gives every constant, anywhere, whose name may end pattern.
func (a *analysis) constantsLike(pattern string) (v value) {
	a.watch(anyConstant)
	if i := strings.LastIndex(pattern, "::"); i >= 0 {
		pattern = pattern[i+2:]
	}
	for _, class := range a.allClasses() {
		m := class.module
		a.runAutoloads(class, pattern)
		v = a.join(v, m.anyConstants.value)
		for i, name := range m.constants.names {
			if matches(pattern, name) {
				v = a.join(v, m.constants.cells[i].without(flagBits))
			}
		}
		if !m.scripted && matches(pattern, class.text[strings.LastIndexByte(class.text, ':')+1:]) {
			if !a.followed(class) && !a.hasRiskyClassMethod(class) && !universal(class.text) && m.methods.names == nil && class.meta == nil {
				class = a.dataClass()
			}
			v = a.join(v, class.value())
		}
		for _, part := range m.natives {
			for _, name := range sortedKeys(part.Constants) {
				if matches(pattern, name) {
					own, _ := a.ownConstant(a.classNamed(class.text), name)
					v = a.join(v, own)
				}
			}
		}
	}
	return v
}

func (a *analysis) hasRiskyClassMethod(class *object) bool {
	for _, part := range class.module.natives {
		for _, native := range part.ClassMethods {
			if native.Profile.Risky() || len(native.Calls) > 0 || !part.library.Core {
				return true
			}
		}
	}
	return false
}

// allClasses lists the classes of scripts and of loaded libraries.
func (a *analysis) allClasses() []*object {
	a.watch(anyConstant)
	all := slices.Clone(a.heap.classes)
	for _, library := range a.heap.libraries {
		for _, name := range library.indexed().names {
			all = append(all, a.classNamed(name))
		}
	}
	for _, class := range all {
		a.ancestors(class)
	}
	return sortObjects(all)
}

// constantAt is const_get, whose argument may be a path or a pattern.
func (a *analysis) constantAt(class *object, path string) value {
	if isPattern(path) {
		v := a.constantsLike(path)
		return a.join(v, a.hook(class, "const_missing", textValue))
	}
	v := class.value()
	for name := range strings.SplitSeq(path, "::") {
		if name == "" {
			v = a.classNamed("Object").value()
		} else {
			v = a.constantOf(v, name)
		}
	}
	return v
}
