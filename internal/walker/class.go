package walker

import "slices"

// module is what a class, module or singleton class has.
type module struct {
	isModule bool
	scripted bool    // made by a script, not by a library's natives
	bundled  bool    // named by the Ruby of a library
	many     bool    // it stands for all that one Class.new makes
	attached *object // of a singleton class
	supers   []*object
	mixins   []mixin

	methods   table
	computed  cell // methods whose names were computed
	constants table
	// flags is marked once module_function is in force, guarded, or removed once
	// a method with a computed name may be gone.
	flags cell
	// anyConstants holds the constants whose names were computed.
	anyConstants cell
	autoloads    []*autoload
	// instances are the usual one and the guessed one.
	instances [2]*object

	// The rest is worked out again when heap.layout changes.
	layout    int
	natives   []nativePart
	ancestors []ancestor
	handle    bool
}

type mixin struct {
	module        *object
	prepend, sure bool
}

// ancestor is a place where methods are looked up. One that is not sure to be
// there hides nothing.
type ancestor struct {
	class *object
	sure  bool
}

type nativePart struct {
	*Class
	library *Library
}

// descends needs the module's ancestors to be up to date.
func (m *module) descends(name string) bool {
	return slices.ContainsFunc(m.ancestors, func(an ancestor) bool { return an.class.text == name })
}

func (a *analysis) newClass(name string) *object {
	o := a.newObject(kindClass)
	o.text, o.module = name, &module{layout: -1}
	return o
}

// classNamed gives the class with a full name, which a library is taken to define.
func (a *analysis) classNamed(name string) *object {
	o := a.heap.named[name]
	if o == nil {
		o = a.newClass(name)
		a.heap.named[name] = o
	}
	return o
}

// adopt makes o a script's class.
func (a *analysis) adopt(o *object, name string, isModule bool) {
	h := a.heap
	if len(h.classes) >= maxClasses {
		a.giveUp("it defines too many classes")
	}
	o.text, o.module = name, &module{layout: -1, scripted: true, isModule: isModule}
	o.module.bundled = name != "" && a.scope.source.library && !a.scope.source.made
	h.classes = append(h.classes, o)
	if name != "" {
		h.named[name] = o
	}
	a.onUndo(func() {
		h.classes = h.classes[:len(h.classes)-1]
		delete(h.named, name)
	})
	a.defined(anyConstant)
}

// dataClass stands for whichever class a piece of plain data has.
func (a *analysis) dataClass() *object {
	if a.heap.anyClass == nil {
		a.heap.anyClass = a.newClass("")
	}
	return a.heap.anyClass
}

func (a *analysis) singleton(o *object) *object {
	if o.kind != kindInstance && o.kind != kindClass {
		return a.dataClass()
	}
	if o.meta == nil {
		o.meta = a.newClass("")
		o.meta.module.attached = o
	}
	return o.meta
}

// singletons gives the singleton classes of what v may be.
func (a *analysis) singletons(v value) value {
	var metas value
	if v.bits&isData != 0 {
		metas = a.dataClass().value()
	}
	for _, o := range v.objs {
		metas = a.join(metas, a.singleton(o).value())
	}
	return metas
}

const (
	usualInstance = iota
	guessedInstance
)

func (a *analysis) instance(class *object, which int) *object {
	m := class.module
	if m.instances[which] == nil {
		o := a.newObject(kindInstance)
		o.class, o.guessed = class, which == guessedInstance
		m.instances[which] = o
	}
	return m.instances[which]
}

// followed reports whether a class's instances are objects of their own, rather
// than plain data.
func (a *analysis) followed(class *object) bool {
	a.ancestors(class)
	m := class.module
	return m.scripted || m.handle || class.text == "Object" || class.text == "BasicObject"
}

func (a *analysis) relayout() {
	a.heap.layout++
	a.touch(&a.layout)
}

// rearranged notes a change to a class's ancestors. A class that no lookup has
// passed through yet concerns nobody, which is the usual case.
func (a *analysis) rearranged(class *object) {
	if class.module.layout >= 0 || class.meta != nil && class.meta.module.layout >= 0 {
		a.relayout()
	}
}

func (a *analysis) inherit(class, super *object) {
	m := class.module
	if super == class || slices.Contains(m.supers, super) {
		return
	}
	m.supers = append(m.supers, super)
	a.onUndo(func() { m.supers = m.supers[:len(m.supers)-1] })
	a.rearranged(class)
}

func (a *analysis) mixIn(class *object, mix mixin) {
	m := class.module
	if slices.ContainsFunc(m.mixins, func(old mixin) bool { return old.module == mix.module && old.prepend == mix.prepend }) {
		return
	}
	m.mixins = append(m.mixins, mix)
	a.onUndo(func() { m.mixins = m.mixins[:len(m.mixins)-1] })
	a.noteReopened(class)
	a.rearranged(class)
}

// noteReopened records that plain data may now have a script's methods.
func (a *analysis) noteReopened(class *object) {
	h, m := a.heap, class.module
	if m.scripted || m.attached != nil || universal(class.text) || slices.Contains(h.reopened, class) || a.followed(class) {
		return
	}
	h.reopened = append(h.reopened, class)
	a.onUndo(func() { h.reopened = h.reopened[:len(h.reopened)-1] })
	a.relayout()
}

// ancestors lists where the methods of a class's instances are looked up.
func (a *analysis) ancestors(class *object) []ancestor {
	a.needLayout()
	m := class.module
	if m.layout == a.heap.layout {
		return m.ancestors
	}
	a.descend()
	m.layout, m.natives, m.handle = a.heap.layout, nil, false
	m.ancestors = []ancestor{{class, true}} // what a cycle of mixins sees
	a.findNatives(class)

	var above []ancestor
	supers := a.superclasses(class)
	for _, super := range supers {
		above = a.extend(above, a.ancestors(super), len(supers) == 1, nil)
		m.handle = m.handle || super.module.handle
	}
	var list []ancestor
	mixins := append(a.nativeMixins(class), m.mixins...)
	for _, prepend := range []bool{true, false} {
		for _, mix := range slices.Backward(mixins) {
			if mix.prepend == prepend {
				list = a.extend(list, a.ancestors(mix.module), mix.sure, above)
				m.handle = m.handle || mix.module.module.handle
			}
		}
		if prepend {
			list = append(list, ancestor{class, true})
		}
	}
	m.ancestors = append(list, above...)
	m.handle = m.handle && !universal(class.text)
	a.charge(len(m.ancestors))
	a.depth--
	return m.ancestors
}

// extend appends more to list. Ruby skips a module that is already further up,
// so such a one is not sure to stand here.
func (a *analysis) extend(list, more []ancestor, sure bool, above []ancestor) []ancestor {
	if len(list) == 0 && sure && above == nil {
		return more[:len(more):len(more)]
	}
	for _, an := range more {
		a.charge(1 + (len(list)+len(above))/8)
		same := func(other ancestor) bool { return other.class == an.class }
		an.sure = an.sure && sure && !slices.ContainsFunc(above, same)
		if !slices.Contains(list, an) {
			list = append(list, an)
		}
	}
	return list
}

func (a *analysis) findNatives(class *object) {
	m := class.module
	if class.text == "" {
		return
	}
	for _, library := range a.heap.libraries {
		if part := library.Classes[class.text]; part != nil {
			m.natives = append(m.natives, nativePart{part, library})
			m.isModule = m.isModule || part.Module
			m.handle = m.handle || part.Module && part.hasRiskyMethod() || slices.Contains(library.indexed().handles, class.text)
		}
	}
}

func (a *analysis) nativeMixins(class *object) (mixins []mixin) {
	add := func(names []string) {
		for _, name := range names {
			mixins = append(mixins, mixin{module: a.classNamed(name), sure: true})
		}
	}
	if owner := class.module.attached; owner != nil && owner.kind == kindClass {
		a.ancestors(owner)
		for _, part := range owner.module.natives {
			add(part.Extends)
		}
	}
	for _, part := range class.module.natives {
		add(part.Includes)
	}
	return mixins
}

func (a *analysis) superclasses(class *object) []*object {
	m := class.module
	one := func(name string) []*object { return a.classNamed(name).alone[:] }
	if owner := m.attached; owner != nil {
		if owner.kind == kindInstance {
			return owner.class.alone[:]
		}
		a.ancestors(owner)
		if owner.module.isModule {
			return one("Module")
		}
		var metas []*object
		if owner.module.attached == nil {
			for _, super := range a.superclasses(owner) {
				metas = append(metas, a.singleton(super))
			}
		}
		if metas == nil {
			return one("Class")
		}
		return metas
	}
	for _, part := range m.natives {
		if part.Super != "" {
			return one(part.Super)
		}
	}
	switch {
	case len(m.supers) > 0:
		return m.supers
	case m.isModule || class.text == "BasicObject":
		return nil
	case class.text == "Object":
		return one("BasicObject")
	}
	return one("Object")
}

// dispatchClass gives the class where a lookup on o starts.
func (a *analysis) dispatchClass(o *object) *object {
	switch o.kind {
	case kindInstance, kindClass:
		return a.singleton(o)
	case kindProc, kindCollector:
		if o.code.form == formBinding {
			return a.classNamed("Binding")
		}
		return a.classNamed("Proc")
	case kindMethod:
		return a.classNamed("Method")
	case kindBox:
		switch o.shape {
		case arrayShape:
			return a.classNamed("Array")
		case hashShape:
			return a.classNamed("Hash")
		}
	}
	return nil
}

// instancesOf gives what self may be in a method of class.
func (a *analysis) instancesOf(class *object) value {
	switch {
	case class.module.attached != nil:
		return class.module.attached.value()
	case a.followed(class):
		return a.instance(class, usualInstance).value()
	}
	return a.plainData()
}
