package walker

import (
	"slices"
	"strings"
)

// objectsMethod follows the core methods that make or find objects of classes
// which the call does not name.
func (a *analysis) objectsMethod(class *object, name string, in *args) (value, bool) {
	switch {
	case name == "refine":
		return a.refine(in), true
	case name == "import_methods":
		a.mixModules(class, class.value(), "include", in)
		return class.value(), true
	case class.text == "Marshal" && name == "dump":
		a.dumped(in.at(0))
		return a.join(textValue, in.at(1)), true
	case class.text == "Marshal" && (name == "load" || name == "restore"):
		loaded := a.loaded(a.read(a.globalCell("Marshal.dumped")), a.scriptClasses(), "marshal_load")
		return a.join(loaded, a.callValue(in.at(1), &args{pos: []value{loaded}, many: true, label: name})), true
	case class.text == "ObjectSpace" && name == "each_object":
		classes := value{objs: a.allClasses()}
		a.callValue(in.block, &args{pos: []value{classes}, many: true, label: name})
		return a.box(anyShape, classes).value().with(isNumber), true
	case class.text == "Ractor" && (name == "current" || name == "main"):
		return class.value(), true // which has the same [] and []=
	case class.text == "Ractor" && (name == "[]" || name == "[]=" || name == "store_if_absent"):
		locals := a.globalCell("Ractor.locals")
		a.store(locals, a.join(in.at(1), a.callValue(in.block, &args{label: name})))
		return a.read(locals).with(isNil), true
	}
	return value{}, false
}

// refine takes a refinement for a module that may be prepended to its target, so
// that a call reaches both the refined method and the ordinary one.
func (a *analysis) refine(in *args) value {
	refinement := a.anonymousClass(value{}, true)
	for _, target := range in.at(0).only(kindClass) {
		a.mixIn(target, mixin{module: refinement, prepend: true})
	}
	return a.runClassBlock(refinement, in)
}

// dumped follows the methods that Marshal.dump calls, and keeps what it wrote
// for Marshal.load to return.
func (a *analysis) dumped(v value) {
	written := a.globalCell("Marshal.dumped")
	a.store(written, a.closure(v, true))
	for _, o := range a.read(written).only(kindInstance) {
		a.store(written, a.closure(a.hook(o, "marshal_dump"), true))
		a.hook(o, "_dump", numberValue)
	}
}

// revived returns the objects that a YAML loader may make, when it is permitted
// some classes, and what the blocks of add_domain_type return.
func (a *analysis) revived(n *Native, recv value, in *args) (v value) {
	name, isYAML := strings.CutPrefix(n.Name, "Psych.")
	if !isYAML || !strings.Contains(name, "load") {
		return v
	}
	if blocks := a.reach(a.field(recv, "@domain_types")).callables(); len(blocks) > 0 {
		v = a.wrap(roleYield, a.callValue(value{objs: blocks}, a.anyOf(a.plainData())))
	}
	var classes []*object
	anyClass := strings.HasPrefix(name, "unsafe_") || name == "load_stream" || in.openKeywords
	for _, k := range in.keywords {
		if k.name == "permitted_classes" {
			permitted := a.reach(k.value)
			classes, anyClass = permitted.only(kindClass), anyClass || permitted.bits&isText != 0 || len(permitted.literals()) > 0
		}
	}
	if anyClass {
		classes = a.scriptClasses()
	}
	if classes = slices.DeleteFunc(slices.Clone(classes), func(class *object) bool { return !a.followed(class) }); len(classes) > 0 {
		v = a.join(v, a.loaded(value{}, classes, "init_with"))
	}
	return v
}

// created returns what the json_create of any class may make for a JSON parser.
func (a *analysis) created(n *Native, in *args) (v value) {
	name, isJSON := strings.CutPrefix(n.Name, "JSON")
	if !isJSON || strings.Contains(name, "generate") || strings.HasSuffix(name, "dump") {
		return v
	}
	asked := in.openKeywords || len(in.pos) > 1 || slices.ContainsFunc(in.keywords, func(k keyword) bool { return k.name == "create_additions" })
	if !asked && !strings.HasSuffix(name, "load") {
		return v
	}
	made := a.globalCell("JSON.created")
	a.needLayout()
	a.watch("json_create")
	if a.scriptsDefine("json_create") { // listing every class is dear
		for _, class := range a.allClasses() {
			if class.module.attached == nil {
				a.store(made, a.hook(class, "json_create", a.wrap(roleYield, a.read(made))))
			}
		}
	}
	for _, class := range a.scriptClasses() { // json/add gives one to each struct and exception
		if defs := a.lookup(a.dispatchClass(class), "json_create").defs; len(defs) > 0 && !slices.ContainsFunc(defs, isScripted) {
			a.store(made, a.send(class.value(), "new", a.anyOf(a.plainData())))
		}
	}
	if v = a.read(made); v.flat() {
		return v
	}
	return a.wrap(roleYield, v)
}

// scriptClasses lists the classes that the script itself defines.
func (a *analysis) scriptClasses() []*object {
	a.watch(anyConstant)
	return slices.DeleteFunc(slices.Clone(a.heap.classes), func(class *object) bool {
		return class.module.isModule || class.module.attached != nil || a.isLibraryClass(class)
	})
}

// loaded returns what a loader may make of bytes, which may come from another run.
// Besides what is known, that is an instance of any of the classes, whose instance
// variables hold any plain data.
func (a *analysis) loaded(all value, classes []*object, initializer string) value {
	for _, class := range classes {
		all = a.join(all, a.join(a.instancesOf(class), a.hook(class, "_load", textValue)))
	}
	all = a.wrap(roleYield, all)
	for _, o := range all.only(kindInstance) {
		a.hook(o, initializer, all)
		a.setField(o.value(), wildcard, a.plainData())
	}
	a.implicit(all, hashing)
	return all
}

// isLibraryClass reports whether a library's Ruby defined a class, or its methods.
func (a *analysis) isLibraryClass(class *object) bool {
	if class.module.bundled {
		return true
	}
	for _, methods := range class.module.methods.cells {
		for _, def := range methods.objs {
			if def.code.scope != nil {
				return def.code.scope.source.library
			}
		}
	}
	return false
}
