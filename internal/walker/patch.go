package walker

import "slices"

// The Ruby of a summarized library is not followed, but it calls whatever a script has put
// in the place of its own methods or of Ruby's.

// A patch is a script's method in a class that is not the script's.
type patch struct {
	def *object
	// class has the method, or is nil if plain data has it.
	class *object
	// static says that class itself is the receiver.
	static bool
}

// patches is those that one library may call.
type patches struct {
	list            []patch
	version, layout int
}

// callPatches follows the patches that a method of a summarized library may call.
func (a *analysis) callPatches(library *Library, recv value, in *args) (v value) {
	found := a.patchesOf(library)
	if len(found) == 0 {
		return v
	}
	return a.guarded(activeCall{nil, library.Name, -4}, func() value {
		data := a.wrap(roleYield, a.reach(a.join(in.since(a, 0), a.contents(recv))))
		for _, p := range found {
			self := value{data.bits, data.only(kindBox)}
			if p.static {
				self = p.class.value()
			} else if p.class != nil {
				self = a.instancesOf(p.class)
			}
			v = a.join(v, a.invoke(p.def, self, p.def.text, a.anyOf(data)))
		}
		return v
	})
}

func (a *analysis) patchesOf(library *Library) []patch {
	w := a.watch(anyMethod)
	a.needLayout()
	if p := a.patches[library]; p != nil && p.version == w.version && p.layout == a.heap.layout {
		return p.list
	}
	p := &patches{version: w.version, layout: a.heap.layout}
	add := func(table, class *object, static bool) {
		for _, an := range a.ancestors(table) {
			m := an.class.module
			a.charge(1 + len(m.methods.names)/4)
			defs := slices.Clip(m.computed.objs)
			for i, name := range m.methods.names {
				if library.Sends[name] {
					defs = append(defs, m.methods.cells[i].objs...)
				}
			}
			for _, def := range defs {
				// A function of the script's is hidden by the library's methods, and private to all else.
				isFunction := def.code.private && universal(an.class.text)
				isLibrarys := def.code.scope != nil && def.code.scope.source.library
				if isScripted(def) && !isFunction && !isLibrarys && !slices.ContainsFunc(p.list, func(p patch) bool { return p.def == def }) {
					p.list = append(p.list, patch{def, class, static})
				}
			}
		}
	}
	for _, class := range append([]*object{a.dataClass()}, a.heap.reopened...) {
		add(class, nil, false)
	}
	for _, name := range library.indexed().names {
		class := a.heap.named[name]
		if class == nil || universal(name) {
			continue
		}
		if a.followed(class) {
			add(class, class, false)
		}
		if class.meta != nil {
			add(class.meta, class, true)
		}
	}
	if a.patches == nil {
		a.patches = map[*Library]*patches{}
	}
	a.patches[library] = p
	return p.list
}
