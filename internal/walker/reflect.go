package walker

func isSend(name string) bool { return name == "send" || name == "__send__" || name == "public_send" }

// intrinsic follows the core methods that call, define or look things up. The
// receiver is one that a single lookup serves.
func (a *analysis) intrinsic(recv value, name string, in *args) (value, bool) {
	if len(recv.objs) == 1 {
		var v value
		ok := false
		switch o := recv.objs[0]; {
		case o.kind == kindProc || o.kind == kindMethod:
			v, ok = a.procMethod(o, name, in)
		case o.kind == kindClass:
			v, ok = a.classMethod(o, name, in)
		case o == a.heap.main && in.implicit:
			v, ok = a.mainMethod(name, in)
		}
		if ok {
			return v, true
		}
	}
	if in.implicit || len(recv.objs) == 1 && recv.objs[0].kind == kindClass && recv.objs[0].text == "Kernel" {
		if v, ok := a.kernelFunction(recv, name, in); ok {
			return v, true
		}
	}
	return a.objectMethod(recv, name, in)
}

// reflectiveCandidates lists the intrinsics that a computed name is taken to
// reach. Those that take a name count only where the source shows that name:
// otherwise every computed operator would lead to every constant.
func (a *analysis) reflectiveCandidates(recv value, in *args) []string {
	var names []string
	if len(in.pos) == 0 {
		names = append(names, "class", "itself")
	}
	if !in.block.empty() {
		names = append(names, "tap", "then", "instance_eval", "instance_exec")
	}
	if first := in.at(0); first.bits&isText == 0 && len(first.literals()) > 0 {
		names = append(names, "send", "public_send", "method", "instance_variable_get", "instance_variable_set")
		if len(recv.only(kindClass)) > 0 {
			names = append(names, "const_get", "instance_method")
		}
	}
	if len(recv.only(kindClass)) > 0 {
		names = append(names, "new")
	}
	if len(recv.from(kindProc)) > 0 {
		names = append(names, "call")
	}
	return names
}

func (a *analysis) classOf(recv value) *object {
	if recv.bits == 0 && len(recv.objs) > 0 {
		return a.dispatchClass(recv.objs[0])
	}
	return nil
}

func (a *analysis) objectMethod(recv value, name string, in *args) (value, bool) {
	yield := func(pos ...value) *args { return &args{pos: pos, label: name, many: in.many} }
	switch name {
	case "!", "nil?", "is_a?", "kind_of?", "instance_of?", "frozen?", "equal?", "object_id", "__id__":
		return numberValue, true
	case "!=", "!~":
		return a.guarded(activeCall{firstObject(recv), name, 1}, func() value {
			a.send(recv, choose(name == "!=", "==", "=~"), in)
			return numberValue
		}), true
	case "send", "__send__", "public_send":
		rest := in.shifted()
		rest.implicit = name != "public_send"
		return a.sendNamed(recv, in.at(0), rest), true
	case "method", "public_method", "singleton_method":
		a.implicit(recv, responding)
		return a.method(recv, a.classOf(recv), in.at(0)), true
	case "to_proc":
		if names := (value{recv.bits & isText, recv.only(kindSymbol)}); !names.empty() {
			return a.join(a.methodObject(formSymbol, value{}, value{}, names), value{objs: recv.from(kindBox)}), true
		}
	case "tap":
		a.callValue(in.block, yield(recv))
		return recv, true
	case "then", "yield_self":
		if !in.block.empty() {
			return a.callValue(in.block, yield(recv)), true
		}
		return a.box(anyShape, recv).value(), true
	case "instance_eval":
		as := &binding{self: recv, mode: inSingleton}
		return a.join(a.callAs(in.block, yield(recv), as), a.evalText(in.at(0), a.scope, as)), true
	case "instance_exec":
		return a.callAs(in.block, in.withoutBlock(), &binding{self: recv, mode: inSingleton}), true
	case "itself":
		return recv, true
	case "freeze":
		a.blame(recv)
		for _, o := range recv.only(kindInstance) {
			a.hook(o, "inspect") // for the message of a FrozenError
		}
		return recv, true
	case "dup", "clone":
		for _, o := range recv.only(kindInstance) {
			a.hook(o, "initialize_"+name, o.value())
			a.hook(o, "initialize_copy", o.value())
		}
		return recv, true
	case "class":
		return a.classValue(recv), true
	case "singleton_class":
		return a.singletons(recv), true
	case "extend":
		for _, meta := range a.singletons(recv).objs {
			a.mixModules(meta, recv, name, in)
		}
		return recv, true
	case "define_singleton_method":
		return a.defineMethod(a.singletons(recv), in), true
	case "instance_variable_get", "remove_instance_variable":
		v := nilValue
		for _, field := range a.names(in.at(0)) {
			v = a.join(v, a.field(recv, field))
		}
		return v, true
	case "instance_variable_set":
		for _, field := range a.names(in.at(0)) {
			a.setField(recv, field, in.at(1))
		}
		return in.at(1), true
	case "to_enum", "enum_for":
		names := in.at(0)
		if len(in.pos) == 0 {
			names = a.join(names, a.symbol("each"))
		}
		a.callValue(in.block, a.anyOf(in.since(a, 1))) // which gives the size
		for _, o := range recv.only(kindInstance) {
			a.hook(o, "rewind")
		}
		return a.carrier(a.generator(a.method(recv, a.classOf(recv), names), in.shifted()), value{}).value(), true
	case "initialize":
		a.initialize(recv, in)
		return nilValue, true
	}
	return value{}, false
}

func (in *args) withoutBlock() *args {
	out := *in
	out.block, out.literal, out.sureBlock = value{}, nil, false
	return &out
}

func (a *analysis) classValue(recv value) value {
	if class := a.classOf(recv); class != nil {
		switch o := recv.objs[0]; o.kind {
		case kindInstance:
			return o.class.value()
		case kindClass:
			a.ancestors(o)
			return a.classNamed(choose(o.module.isModule, "Module", "Class")).value()
		}
		return class.value()
	}
	return a.dataClass().value()
}

// initialize is the native constructor of a Struct, Data, exception or collection.
func (a *analysis) initialize(recv value, in *args) {
	given := a.join(in.since(a, 0), in.unnamed)
	for _, k := range in.keywords {
		given = a.join(given, k.value)
	}
	for _, o := range recv.only(kindInstance) {
		if o.class.text != "Object" && o.class.text != "BasicObject" {
			a.put(o, given)
			if o.class.module.descends("Enumerator") {
				a.store(&o.runs, a.generator(in.block, &args{}))
				continue
			}
			if o.class.module.descends("Set") {
				a.hook(o, "add", a.reach(given).with(isData))
			}
			a.store(&o.runs, in.block)
			if !in.block.empty() {
				a.put(o, a.callValue(in.block, a.anyOf(a.join(given, recv).with(isData))))
			}
		}
	}
}

// kernelFunction follows the functions that every object has in private.
func (a *analysis) kernelFunction(recv value, name string, in *args) (value, bool) {
	switch name {
	case "block_given?":
		return numberValue, true
	case "lambda", "proc":
		if name == "lambda" && in.literal != nil && !a.unresolved {
			in.literal.code.lambda = true
		}
		return in.block, true
	case "__method__", "__callee__":
		if def := a.scope.home.def; def != nil && a.scope.def == a.scope.home.def && name == "__method__" {
			return a.symbol(def.text), true
		}
		return textValue, true
	case "raise", "fail":
		a.raise(in)
		return value{}, true
	case "throw":
		a.store(&a.heap.thrown, in.at(1))
		return value{}, true
	case "catch":
		tag := a.join(in.at(0), a.instancesOf(a.classNamed("Object")))
		return a.join(a.callValue(in.block, &args{pos: []value{tag}, label: name}), a.read(&a.heap.thrown)).with(isNil), true
	case "loop":
		if !in.block.empty() {
			a.callValue(in.block, &args{many: true, label: name})
			return a.plainData(), true
		}
	case "at_exit", "trap":
		a.store(&a.heap.exits, a.join(in.block, value{objs: in.at(1).from(kindProc)}))
		return in.block, true
	case "require", "require_relative", "load":
		a.require(name, in.at(0), a.scope.source, a.site.Position())
		return numberValue, true
	case "autoload":
		a.autoload(a.read(&a.scope.nest.classes), in)
		return nilValue, true
	case "binding":
		return a.binding(a.scope), true
	case "eval":
		return a.kernelEval(in), true
	case "method_missing":
		return value{}, len(recv.objs) > 0
	}
	return value{}, false
}

// mainMethod follows what the top level has of Module's methods.
func (a *analysis) mainMethod(name string, in *args) (value, bool) {
	switch name {
	case "include", "public", "private", "define_method":
		return a.classMethod(a.classNamed("Object"), name, in)
	}
	return value{}, false
}

func (a *analysis) raise(in *args) {
	first := in.at(0)
	raised := value{objs: first.only(kindInstance)}
	for _, box := range first.only(kindBox) {
		raised = a.join(raised, box.value())
	}
	for _, class := range first.only(kindClass) {
		raised = a.join(raised, a.hook(class, "exception", in.at(1)))
		if a.followed(class) || len(class.module.methods.names) > 0 {
			rest := in.shifted()
			rest.many = false
			raised = a.join(raised, a.send(class.value(), "new", rest))
		}
	}
	for _, k := range in.keywords {
		raised = a.join(raised, value{objs: choose(k.name == "cause", k.value.only(kindInstance), nil)})
	}
	a.implicit(a.join(raised, in.since(a, 1)), converting|raising)
	a.store(&a.heap.raised, raised.without(isData))
}

// nativeError stands for the exceptions that natives raise.
func (a *analysis) nativeError() *object { return a.instance(a.dataClass(), usualInstance) }

// blame notes the instances and classes that an error may name as its receiver or key.
func (a *analysis) blame(v value) {
	objs := v.from(kindInstance)
	a.store(&a.heap.blamed, value{objs: objs[:len(objs)-len(v.from(kindProc))]})
}

// errorMethod follows a call on a native's exception, which is plain data but
// for the objects that it blames.
func (a *analysis) errorMethod(err *object, name string, in *args) value {
	switch name {
	case "receiver", "key", "result", "args", "tag", "value", "exit_value":
		blamed := a.join(a.read(&a.heap.blamed), a.read(&a.heap.thrown))
		return a.wrap(uint8(anyShape), blamed)
	case "cause":
		return a.global("$!").with(isNil)
	case "message", "full_message", "detailed_message", "to_s", "inspect":
		if !a.dataCallsBack() {
			return textValue
		}
	case "tap", "then", "itself", "freeze", "dup", "exception", "send", "public_send":
		if v, ok := a.objectMethod(err.value(), name, in); ok {
			return v
		}
	}
	return a.sendTo(a.plainData(), nil, name, in)
}
