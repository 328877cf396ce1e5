package walker

import "slices"

// lookupKey names a method lookup. A nil class stands for plain data.
type lookupKey struct {
	class *object
	name  string
}

// lookup is the definitions that a call may reach.
type lookup struct {
	defs []*object
	// complete says that one of them is sure to be found.
	complete bool
	guarded  bool

	watch   *watch
	version int
	layout  int
}

func (a *analysis) lookup(class *object, name string) *lookup {
	a.needLayout()
	key := lookupKey{class, name}
	l := a.lookups[key]
	if l != nil && l.version == l.watch.version && l.layout == a.heap.layout {
		a.subscribe(&l.watch.readers)
		return l
	}
	if class == nil {
		l = a.lookupData(name)
	} else {
		l = a.search(a.ancestors(class), name)
	}
	l.watch = a.watch(name)
	l.version, l.layout = l.watch.version, a.heap.layout
	a.lookups[key] = l
	return l
}

// search goes up the ancestors until a definition surely hides the rest.
func (a *analysis) search(ancestors []ancestor, name string) *lookup {
	l := new(lookup)
	gone := false
	a.charge(2 * len(ancestors))
	for _, an := range ancestors {
		m := an.class.module
		state, before := m.flags.bits&removed, len(l.defs)
		for _, def := range m.computed.objs {
			if matches(def.code.pattern, name) {
				l.defs = append(l.defs, def)
			}
		}
		if c := m.methods.get(name); c != nil {
			l.defs = append(l.defs, c.objs...)
			state |= c.bits
		}
		if state&shadows == 0 || state&removed != 0 {
			if def := a.nativeIn(an.class, name); def != nil {
				l.defs = append(l.defs, def)
				state |= shadows
			}
		}
		l.guarded = l.guarded || m.flags.bits&guarded != 0 || m.flags.bits&guardsOwn != 0 && len(l.defs) > before
		if state&removed != 0 {
			gone = true
		} else if state&shadows != 0 && an.sure {
			l.complete = !gone
			break
		}
	}
	return l
}

// nativeTables calls visit with the native methods of class, the newest first.
func (a *analysis) nativeTables(class *object, visit func(map[string]*Native, *Library) bool) {
	holder := class
	if owner := class.module.attached; owner != nil {
		holder = owner
		if owner.kind != kindClass {
			return
		}
	}
	a.ancestors(holder)
	for _, part := range slices.Backward(holder.module.natives) {
		if !visit(choose(holder == class, part.Methods, part.ClassMethods), part.library) {
			return
		}
	}
}

func (a *analysis) nativeIn(class *object, name string) (def *object) {
	a.nativeTables(class, func(methods map[string]*Native, library *Library) bool {
		if native := methods[name]; native != nil {
			var isNew bool
			if def, isNew = a.def(defKey{form: formNative, owner: class, name: name, native: native}); isNew {
				def.code.private = native.Private
				def.code.behaviour = behaviourOf(name, native, library)
			}
		}
		return def == nil
	})
	return def
}

// lookupData finds what any class of plain data has under a name.
func (a *analysis) lookupData(name string) *lookup {
	l := a.search(a.ancestors(a.dataClass()), name)
	l.complete = false
	for _, class := range a.heap.reopened {
		for _, def := range a.search(a.ancestors(class), name).defs {
			if def.code.form != formNative && !slices.Contains(l.defs, def) {
				l.defs = append(l.defs, def)
			}
		}
	}
	var merged *behaviour
	for _, library := range a.heap.libraries {
		for _, native := range library.indexed().data[name] {
			merged = merged.merge(name, native, library)
		}
	}
	if merged != nil {
		def, _ := a.def(defKey{form: formData, name: name})
		def.code.behaviour = merged
		l.defs = append(l.defs, def)
	}
	return l
}

// defines reports whether a script gave o a method.
func (a *analysis) defines(o *object, name string) bool {
	return slices.ContainsFunc(a.lookup(a.dispatchClass(o), name).defs, isScripted)
}

func isScripted(def *object) bool { return def.code.form != formNative && def.code.form != formData }

// above finds what super reaches from a method of owner.
func (a *analysis) above(class, owner *object, name string) *lookup {
	a.watch(name)
	var rest []ancestor
	passed := false
	for _, an := range a.ancestors(class) {
		switch {
		case an.class == owner:
			passed = true
		case passed || !an.sure:
			rest = append(rest, an)
		}
	}
	return a.search(rest, name)
}

// candidates is what a computed name may select on one class.
type candidates struct {
	names []string // of scripts' methods, and natives that need following one by one
	pure  bool     // some other native matches too

	version, layout int
}

func (a *analysis) candidates(class *object, pattern string) *candidates {
	w := a.watch(anyMethod)
	a.needLayout()
	key := lookupKey{class, pattern}
	if c := a.patterns[key]; c != nil && c.version == w.version && c.layout == a.heap.layout {
		return c
	}
	c := &candidates{version: w.version, layout: a.heap.layout}
	classes := []*object{class}
	if class == nil {
		classes = append([]*object{a.dataClass()}, a.heap.reopened...)
		for _, library := range a.heap.libraries {
			index := library.indexed()
			for _, name := range index.dataNames {
				if !matches(pattern, name) {
					continue
				}
				c.pure = true
				if library.Core {
					break
				}
				if slices.ContainsFunc(index.data[name], func(n *Native) bool { return n.Opaque }) {
					c.names = append(c.names, name)
				}
			}
		}
	}
	for _, class := range classes {
		for _, an := range a.ancestors(class) {
			a.addCandidates(c, an.class, pattern)
		}
	}
	slices.Sort(c.names)
	c.names = slices.Compact(c.names)
	if a.patterns == nil {
		a.patterns = map[lookupKey]*candidates{}
	}
	a.patterns[key] = c
	return c
}

func (a *analysis) addCandidates(c *candidates, class *object, pattern string) {
	for _, name := range class.module.methods.names {
		if matches(pattern, name) {
			c.names = append(c.names, name)
		}
	}
	for _, def := range class.module.computed.objs {
		c.names = append(c.names, def.code.pattern)
	}
	a.nativeTables(class, func(methods map[string]*Native, library *Library) bool {
		a.charge(len(methods))
		for name, native := range methods {
			switch {
			case !matches(pattern, name):
			case library.Core && native.Private && !native.Profile.Risky():
				// Not gets and its kin, or any computed name would read ARGV's files.
				c.pure = true
			case native.Profile.Risky() || len(native.Calls) > 0 || !library.Core:
				c.names = append(c.names, name)
			default:
				c.pure = true
			}
		}
		return true
	})
}
