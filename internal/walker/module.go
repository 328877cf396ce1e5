package walker

import "slices"

// classMethod follows the core methods of a class or module.
func (a *analysis) classMethod(class *object, name string, in *args) (value, bool) {
	self := class.value()
	a.ancestors(class)
	if name == "new" && (class.text == "Ractor" || class.text == "Ractor::Port") {
		a.load(a.world.Require("ractor"), true)
		return a.send(self, "__new__", in), true
	}
	switch name {
	case "new":
		return a.construct(class, in)
	case "define":
		if class.text == "Data" {
			return a.recordClass(class, in), true
		}
	case "[]", "members", "keyword_init?":
		// Struct.new and Data.define give each class its own.
		if m := class.module; m.scripted && (m.descends("Struct") || m.descends("Data")) {
			if name == "[]" {
				return a.instantiate(class, in), true
			}
			return a.plainData(), true
		}
	case "nesting":
		var classes value
		for nest := a.scope.nest; nest.outer != nil; nest = nest.outer {
			classes = a.join(classes, a.read(&nest.classes))
		}
		return a.box(arrayShape, classes).value(), class.text == "Module"
	case "allocate":
		return a.instancesOf(class), true
	case "===", "<", "<=", ">", ">=", "include?", "const_defined?", "method_defined?":
		return scalarValue, true
	case "name":
		return textValue.with(isNil), true
	case "include", "prepend":
		a.mixModules(class, self, name, in)
		return self, true
	case "append_features", "prepend_features", "extend_object":
		return self, true // mixModules has done it
	case "attr", "attr_reader", "attr_writer", "attr_accessor":
		return a.attributes(class, name, in), true
	case "define_method":
		return a.defineMethod(self, in), true
	case "alias_method":
		a.alias(self, in.at(0), in.at(1))
		return in.at(0), true
	case "remove_method", "undef_method":
		a.removeMethods(self, in.since(a, 0), choose(name == "remove_method", "method_removed", "method_undefined"))
		return self, true
	case "module_function":
		if in.exactly(0) || in.spread {
			a.flag(&class.module.flags, marked)
		}
		for _, names := range append(slices.Clip(in.pos), in.rest) {
			a.copyMethods(class, a.singleton(class), value{}, names, choose(names.flat() && !in.spread, min(a.assurance(1), hides), maybe))
		}
		return in.since(a, 0).with(isNil), true
	case "private", "protected", "private_class_method":
		target := class
		if name == "private_class_method" {
			target = a.singleton(class)
		}
		a.hide(target, in)
		if a.hasHooks() && !in.exactly(0) { // hiding an inherited method adds one
			a.hook(class, "method_added", in.since(a, 0))
		}
		return in.since(a, 0).with(isNil), true
	case "public", "public_class_method":
		a.publish(class, name, in)
		return in.since(a, 0).with(isNil), true
	case "class_eval", "module_eval":
		as := &binding{self: self, mode: inClass}
		return a.join(a.callAs(in.block, &args{pos: []value{self}, label: name, many: in.many}, as), a.evalText(in.at(0), a.scope, as)), true
	case "autoload":
		a.autoload(self, in)
		return nilValue, true
	case "class_exec", "module_exec":
		return a.callAs(in.block, in.withoutBlock(), &binding{self: self, mode: inClass}), true
	case "instance_method", "public_instance_method":
		return a.method(value{}, choose(class == a.heap.anyClass, nil, class), in.at(0)), true
	}
	if v, ok := a.objectsMethod(class, name, in); ok {
		return v, true
	}
	return a.classLookup(class, name, in)
}

// classLookup follows the methods that give constants, variables and relatives.
func (a *analysis) classLookup(class *object, name string, in *args) (v value, ok bool) {
	switch name {
	case "const_get":
		for _, path := range a.names(in.at(0)) {
			v = a.join(v, a.constantAt(class, path))
		}
	case "const_set":
		for _, constant := range a.names(in.at(0)) {
			a.setConstant(class, constant, in.at(1), false)
		}
		v = in.at(1)
	case "remove_const", "private_constant": // either way, naming it may reach const_missing
		v = choose(name == "private_constant", class.value(), v)
		for _, constant := range a.names(in.since(a, 0)) {
			v = a.join(v, a.constantAt(class, constant))
			for i, known := range class.module.constants.names {
				if c := class.module.constants.cells[i]; matches(constant, known) && c.bits&removed == 0 {
					a.flag(c, removed)
					a.defined(known)
				}
			}
		}
	case "class_variable_get", "remove_class_variable":
		for _, variable := range a.names(in.at(0)) {
			v = a.join(v, a.classVar(choose(isPattern(variable), anyField, variable)))
		}
	case "class_variable_set":
		for _, variable := range a.names(in.at(0)) {
			a.setClassVar(choose(isPattern(variable), wildcard, variable), in.at(1))
		}
		v = in.at(1)
	case "superclass":
		v = a.gather(isNil, slices.Clone(a.superclasses(class)))
		if class == a.heap.anyClass {
			v = a.join(v, class.value())
		}
	case "attached_object":
		v = a.instancesOf(class)
	case "ancestors", "included_modules":
		var all []*object
		for _, an := range a.ancestors(class) {
			all = append(all, an.class)
		}
		v = a.box(arrayShape, a.gather(0, all)).value()
	case "subclasses":
		subclasses := slices.DeleteFunc(a.allClasses(), func(other *object) bool {
			return !slices.Contains(a.superclasses(other), class)
		})
		v = a.box(arrayShape, value{objs: subclasses}).value()
	default:
		return v, false
	}
	return v, true
}

// publish notes when public may expose a function or a top-level method.
func (a *analysis) publish(class *object, name string, in *args) {
	exposes := class.text == "Object"
	if name == "public_class_method" {
		class = a.singleton(class)
	}
	for _, method := range a.names(a.reach(in.since(a, 0))) {
		exposes = exposes || isPattern(method) ||
			slices.ContainsFunc(a.lookup(class, method).defs, func(def *object) bool { return def.code.private })
	}
	if exposes {
		a.flag(&a.heap.madePublic, marked)
	}
}

// mixModules is include, prepend and extend.
func (a *analysis) mixModules(class *object, base value, how string, in *args) {
	feature, done := "append_features", "included"
	switch how {
	case "prepend":
		feature, done = "prepend_features", "prepended"
	case "extend":
		feature, done = "extend_object", "extended"
	}
	owner := class.module.attached
	single := class != a.heap.anyClass && (owner == nil || owner.kind == kindClass || owner == a.heap.main)
	for _, arg := range slices.Backward(append(slices.Clip(in.pos), in.rest)) {
		modules := arg.only(kindClass)
		for _, module := range modules {
			sure := single && !in.spread && a.assurance(len(modules)) != maybe && !a.defines(module, feature)
			a.mixIn(class, mixin{module, how == "prepend", sure})
			a.hook(module, feature, base)
			a.hook(module, done, base)
		}
	}
}

func (a *analysis) attributes(class *object, how string, in *args) value {
	for _, arg := range append(slices.Clip(in.pos), in.rest) {
		names := a.names(arg)
		for _, name := range names {
			sure := choose(in.spread, maybe, a.assurance(len(names)))
			if how != "attr_writer" {
				a.attribute(class, formReader, name, name, sure)
			}
			if how == "attr_writer" || how == "attr_accessor" {
				a.attribute(class, formWriter, name+"=", name, sure)
			}
		}
	}
	return a.box(arrayShape, textValue).value()
}

func (a *analysis) attribute(class *object, f form, method, name string, sure assurance) {
	def, _ := a.def(defKey{form: f, owner: class, name: method})
	def.code.attribute = name
	a.define(class, method, def.value(), sure)
}

func (a *analysis) defineMethod(classes value, in *args) value {
	names := a.names(in.at(0))
	for _, class := range classes.objs {
		for _, name := range names {
			a.defineCallable(class, name, a.join(in.block, in.at(1)), a.assurance(len(names)*len(classes.objs)))
		}
	}
	return in.at(0)
}

// construct is Class#new.
func (a *analysis) construct(class *object, in *args) (value, bool) {
	switch class.text {
	case "Class":
		return a.runClassBlock(a.anonymousClass(in.at(0), false), in), true
	case "Module":
		return a.runClassBlock(a.anonymousClass(value{}, true), in), true
	case "Struct":
		return a.recordClass(class, in), true
	case "Enumerator":
		a.callValue(value{objs: in.at(0).callables()}, &args{}) // which gives the size
		for _, o := range in.at(0).only(kindInstance) {
			a.hook(o, "call")
		}
		return a.carrier(a.generator(in.block, &args{}), value{}).value(), true
	case "Range":
		return a.rangeOf(in.since(a, 0)), true
	case "Proc":
		return in.block, true
	case "Array":
		elems := in.at(1)
		if !in.at(0).flat() {
			elems = a.join(in.at(1), a.splat(in.at(0), "to_ary"))
		}
		made := a.callValue(in.block, &args{pos: []value{numberValue}, many: true, label: "Array.new"})
		return a.box(arrayShape, a.join(elems, made).with(isNil)).value(), true
	case "Hash":
		hash := a.box(hashShape, in.at(0))
		a.store(&hash.find().runs, in.block)
		return hash.value(), true
	}
	if !a.followed(class) {
		b := anyCoreMethod("new", 0)
		if natives := class.module.natives; len(natives) > 0 && natives[0].library.Summarized {
			b.name = "" // unlike Set.new, it does not iterate over a file that it is given
		}
		v := a.generic(b, value{}, in)
		for _, def := range a.lookup(class, "initialize").defs {
			if isScripted(def) || !def.code.behaviour.core {
				a.invoke(def, a.box(anyShape, value{}).value(), "initialize", in)
			}
		}
		if natives := class.module.natives; len(natives) > 0 && !natives[0].library.Core {
			v = value{objs: v.only(kindBox)} // it is not a String, as String.new is
		}
		return a.join(v, a.box(anyShape, value{}).value()), true
	}
	return a.instantiate(class, in), true
}

func (a *analysis) instantiate(class *object, in *args) value {
	if class.module.descends("Module") {
		module := a.anonymousClass(value{}, true)
		a.mixIn(a.singleton(module), mixin{module: class})
		a.hook(module, "initialize", in.pos...)
		return a.join(module.value(), a.runClassBlock(module, in))
	}
	instance := a.instance(class, usualInstance).value()
	direct := *in
	direct.implicit = true
	if class.module.descends("Data") && !in.hasKeywords {
		// Data turns its arguments into keywords.
		given := in.since(a, 0)
		hash := a.box(hashShape, given)
		a.store(&hash.find().keys, textValue)
		if a.defines(instance.objs[0], "initialize") {
			direct.pos, direct.spread, direct.rest = []value{hash.value()}, false, value{}
			direct.hasKeywords, direct.openKeywords, direct.unnamed = true, true, given
		}
	}
	a.send(instance, "initialize", &direct)
	if class.module.descends("Proc") {
		return a.join(instance, in.block)
	}
	return instance
}

// recordClass is Struct.new and Data.define.
func (a *analysis) recordClass(base *object, in *args) value {
	class := a.anonymousClass(base.value(), false)
	members := in.pos
	if in.hasKeywords && !in.spread {
		members = members[:len(members)-1]
	}
	for _, arg := range append(slices.Clip(members), in.rest) {
		names := a.names(arg)
		for _, name := range names {
			sure := choose(len(names) == 1 && !in.spread, hides, maybe)
			a.attribute(class, formMember, name, name, sure)
			if base.text == "Struct" {
				a.attribute(class, formMember, name+"=", name, sure)
			}
		}
	}
	return a.runClassBlock(class, in)
}
