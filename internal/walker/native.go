package walker

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// callNative follows a call of a method written in Go.
func (a *analysis) callNative(def *object, recv value, in *args) value {
	v := a.callNativeAlone(def, recv, in)
	for _, library := range def.code.behaviour.summaries {
		v = a.join(v, a.callPatches(library, recv, in))
	}
	return v
}

func (a *analysis) callNativeAlone(def *object, recv value, in *args) value {
	c := def.code
	b, n := c.behaviour, c.native
	var delegated value
	a.noteReaddress(def, in)
	if n == nil {
		a.doubts += choose(recv.bits&isText != 0 || len(recv.literals()) > 0, 1, 0)
	} else {
		// A risky call that the script spells out is listed even if it is bound to fail.
		if !in.spread && len(in.pos) < n.MinArgs && (a.unresolved || !a.spellsOut(def)) {
			return value{}
		}
		a.noteNative(n, in)
		if n.Name == clientClass+"#initialize" || n.Name == clientClass+".start" {
			a.noteClient(def, in)
		}
		if b.risky && !a.report(n, in) {
			return value{}
		}
		if v, ok := a.foldText(n, in); ok {
			return v
		}
		delegated = a.followCalls(n, recv, in)
	}
	if b.core && !b.opaque {
		if v, ok := a.coreMethod(def, recv, in); ok {
			return v
		}
	}
	if n == nil {
		return a.generic(b, recv, in)
	}
	if handles := delegated.only(kindInstance); len(handles) > 0 {
		// What it opened stays inside the object that it makes.
		for _, class := range recv.only(kindClass) {
			if a.followed(class) && (!b.typed || slices.ContainsFunc(slices.Concat(b.returns, b.yields), class.module.descends)) {
				a.put(a.instance(class, usualInstance), value{objs: handles})
				a.put(a.instance(class, guessedInstance), value{objs: handles})
			}
		}
	}
	if !b.core && !b.risky {
		a.runRegistered(c.owner)
	}
	v := a.generic(b, recv, in)
	if !b.core {
		v = a.join(v, a.join(a.parsedInto(in), a.join(a.revived(n, recv, in), a.created(n, in))))
	}
	switch {
	case n.Name == "URI" || n.Name == "URI.parse" || n.Name == "URI.join":
		a.noteURI(def, in, v)
	case n.Name == "File.join":
		v = a.joinPath(in)
	case c.owner.text == "Enumerable":
		v = a.join(v, a.enumerate(b, recv, in))
	case (b.risky || len(n.Calls) > 0) && in.literal == nil && len(in.block.only(kindCollector)) == 0 && n.Enumerates && !a.unresolved:
		v = a.join(v, a.carrier(a.generator(a.methodObject(formBody, recv, def.value(), value{}), in), value{}).value())
	}
	if n.Profile.Has(risk.WritesOutput) && (b.core || b.private || len(recv.only(kindClass)) > 0) {
		if b.name == "warn" {
			a.hook(a.classNamed("Warning"), "warn", textValue)
		}
		if b.name != "warn" && b.name != "abort" {
			a.useStream("$stdout", "write")
		}
		if b.name == "puts" {
			a.delegatePuts(in)
		}
		if b.name == "warn" || b.name == "abort" || !b.core {
			a.useStream("$stderr", "write")
		}
	}
	if b.private && (b.name == "gets" || strings.HasPrefix(b.name, "readline")) {
		v = a.join(v, a.useStream("$stdin", b.name))
	}
	return a.join(v, a.subclassResult(b, recv, in))
}

// coreMethod follows the core methods that the walker knows by name.
func (a *analysis) coreMethod(def *object, recv value, in *args) (value, bool) {
	name := def.text
	if v, ok := a.threadMethod(recv, name, in); ok {
		return v, true
	}
	if v, ok := a.literalMethod(recv, name, in); ok && len(recv.objs) > 0 {
		return v, true
	}
	if recv.bits == 0 && len(recv.objs) > 0 && recv.objs[0].kind == kindBox && recv.objs[0].shape != anyShape {
		if v, ok := a.collectionMethod(recv, name, in); ok {
			return v, true
		}
	}
	if def.code.form == formData {
		switch name {
		case "dup", "clone", "freeze", "to_proc":
		default:
			return value{}, false
		}
	}
	if name == "new" && def.code.behaviour.risky {
		return value{}, false
	}
	return a.intrinsic(recv, name, in)
}

// runRegistered calls the procs that a script has added to a native class's
// constant hashes, such as CSV::Converters.
func (a *analysis) runRegistered(class *object) {
	if owner := class.module.attached; owner != nil && owner.kind == kindClass {
		class = owner
	}
	for _, part := range class.module.natives {
		for _, name := range part.library.indexed().registries[class.text] {
			if procs := a.reach(a.builtin(qualify(class.text, name), "Hash")).callables(); len(procs) > 0 {
				a.guarded(activeCall{class, name, 0}, func() value {
					return a.callValue(value{objs: procs}, a.anyOf(a.plainData()))
				})
			}
		}
	}
}

// parsedInto follows a parser that is told which classes to build, as by JSON's
// object_class, and gives the instances.
func (a *analysis) parsedInto(in *args) (made value) {
	for _, k := range in.keywords {
		if strings.HasSuffix(k.name, "_class") {
			classes := value{objs: k.value.only(kindClass)}
			made = a.join(made, a.send(classes, "new", &args{spread: true, rest: textValue, implicit: true, many: true}))
		}
	}
	if made.flat() {
		return value{}
	}
	made = a.wrap(roleYield, made)
	for _, o := range made.only(kindInstance) {
		a.send(o.value(), "[]=", &args{pos: []value{textValue, made}, implicit: true, many: true})
		a.send(o.value(), "<<", &args{pos: []value{made}, implicit: true, many: true})
	}
	return made
}

// subclassResult covers a native class method that a script's class inherits,
// which may make an instance of that class.
func (a *analysis) subclassResult(b *behaviour, recv value, in *args) (v value) {
	for _, class := range recv.only(kindClass) {
		if !class.module.scripted || class.module.isModule || b.private || b.does(rt.Tests) || slices.Equal(b.returns, []string{"String"}) {
			continue
		}
		switch b.name {
		case "new", "[]", "open", "exception", "start":
			instance := a.instantiate(class, in.withoutBlock())
			a.initialize(instance, in.withoutBlock())
			v = a.join(v, instance)
			if b.name != "new" {
				v = a.join(v, a.callValue(in.block, &args{pos: []value{instance}, label: b.name}))
			}
		case "members", "instance_methods", "constants", "methods", "instance_variables":
		default:
			if !b.core || class.module.descends("Time") {
				v = a.join(v, a.instance(class, usualInstance).value())
			}
		}
	}
	if b.name == "with" && b.core {
		for _, o := range recv.only(kindInstance) {
			again := *in
			again.openKeywords, again.unnamed = true, a.inside(o)
			v = a.join(v, a.instantiate(o.class, &again))
		}
	}
	return v
}

// useStream calls a method of whatever a script has put in a standard stream's place.
func (a *analysis) useStream(global, method string) value {
	stream := a.read(a.globalCell(global))
	return a.guarded(activeCall{nil, global, 0}, func() value {
		for _, host := range a.builtin(global, "IO").only(kindInstance) {
			a.hook(host, method, textValue) // the script may have replaced the host stream's own
		}
		if stream.flat() {
			return value{}
		}
		return a.send(stream, method, &args{spread: true, rest: textValue, implicit: true})
	})
}

// delegatePuts follows Kernel#puts into a puts that the script has given $stdout.
func (a *analysis) delegatePuts(in *args) {
	a.guarded(activeCall{nil, "$stdout.puts", 0}, func() value {
		for _, stream := range a.global("$stdout").from(kindInstance) {
			class := a.dispatchClass(stream)
			found := a.lookup(class, "puts")
			if !found.complete {
				a.methodMissing(stream.value(), class, a.symbol, "puts", in.withoutBlock())
			}
			for _, def := range found.defs {
				if isScripted(def) {
					a.invoke(def, stream.value(), "puts", in.withoutBlock())
				}
			}
		}
		return value{}
	})
}

// followCalls follows the natives that n declares it calls, and gives their results.
func (a *analysis) followCalls(n *Native, recv value, in *args) (results value) {
	for _, call := range n.Calls {
		results = a.join(results, a.guarded(activeCall{firstObject(recv), call, 0}, func() (v value) {
			if feature, loads := strings.CutPrefix(call, "require "); loads {
				a.load(a.world.Require(feature), false)
				return v
			}
			call, needs, conditional := strings.Cut(call, " if ")
			if conditional && !in.mayHaveKeyword(strings.TrimSuffix(needs, ":")) {
				return v
			}
			call, passes := strings.CutSuffix(call, "(...)")
			i := strings.LastIndexAny(call, ".#")
			class, name := call[:max(i, 0)], call[i+1:]
			forwarded := &args{spread: true, rest: textValue, implicit: true, many: in.many}
			if passes {
				forwarded = in.withoutBlock()
			}
			switch {
			case i < 0:
				return a.send(a.heap.main.value(), name, forwarded)
			case class == "":
				streams := a.reach(a.join(a.join(in.since(a, 0), a.contents(recv)), results))
				for _, o := range streams.only(kindInstance) {
					// A path has read and write too, but cannot be closed.
					if o.class.module.scripted || len(a.lookup(a.dispatchClass(o), "close").defs) > 0 {
						v = a.join(v, a.send(o.value(), name, forwarded))
					}
				}
				return v
			case call[i] == '.':
				return a.send(a.constantAt(a.classNamed("Object"), class), name, forwarded)
			}
			return a.send(a.instancesOf(a.classNamed(class)), name, forwarded)
		}))
	}
	return results
}

// enumerate covers Enumerable on an object whose each is a native, as a file's is.
func (a *analysis) enumerate(b *behaviour, recv value, in *args) (v value) {
	for _, o := range recv.from(kindInstance) {
		if o.kind > kindClass {
			break
		}
		each := a.method(o.value(), a.dispatchClass(o), a.symbol("each"))
		v = a.join(v, a.guarded(activeCall{o, "each", 0}, func() value {
			return a.generic(b, a.carrierAs(roleRest, a.generator(each, &args{}), value{}).value(), in)
		}))
	}
	return v
}

func (a *analysis) guess(b *behaviour) (v value) {
	for _, class := range b.guesses {
		a.ancestors(a.classNamed(class))
		v = a.join(v, a.instance(a.classNamed(class), guessedInstance).value())
	}
	return v
}

// nativeResult gives what a native returns, from what it could reach and what
// its block returned.
func (a *analysis) nativeResult(b *behaviour, recv, held, result value) value {
	switch {
	case b.typed:
		v := a.classesValue(b.returns, recv, held, result)
		if b.name == "to_s" || b.name == "to_str" {
			v = a.join(v, value{recv.bits & hasLost, recv.literals()})
		}
		return v
	case b.opaque:
	case b.does(rt.Tests):
		return scalarValue
	case b.name == "to_s":
		return a.join(value{recv.bits & hasLost, recv.literals()}, textValue)
	case b.name == "inspect":
		return textValue
	}
	v := a.join(held, result)
	returnsSelf := !b.core || b.does(rt.Mutates|rt.ReturnsSelf)
	for _, o := range recv.objs {
		carries := o.kind == kindBox && o.shape == anyShape && len(o.find().runs.objs) > 0
		if o.kind == kindBox && !carries || returnsSelf && o.kind != kindClass && !carries || o.kind == kindInstance && o.class.module.collection() {
			v = a.join(v, o.value())
		}
	}
	v.bits |= recv.bits & hasLost
	if len(b.returns) > 0 {
		v = a.join(v, a.classesValue(b.returns, recv, held, result))
	}
	guessed := a.guess(b)
	for _, o := range guessed.objs {
		a.put(o, held)
	}
	return a.wrap(uint8(anyShape), a.join(v, guessed))
}

// collection reports whether core methods may return new instances of the class.
func (m *module) collection() bool {
	return m.scripted && (m.descends("Hash") || m.descends("Set") || m.descends("Array") || m.descends("Time") || m.descends("String"))
}

// classesValue gives the value that a Returns or Yields list describes.
func (a *analysis) classesValue(classes []string, recv, held, result value) (v value) {
	for _, name := range classes {
		switch name {
		case "self":
			v = a.join(v, recv)
		case "block":
			v = a.join(v, result)
		case "String", "Symbol":
			v = a.join(v, textValue)
		case "Integer", "Float", "Numeric", "Rational", "Complex", "Boolean":
			v.bits |= isNumber
		case "nil", "NilClass":
		case "data":
			v = a.join(v, a.plainData())
		default:
			inner := a.join(held, result)
			if _, element, ok := strings.Cut(strings.TrimSuffix(name, ">"), "<"); ok {
				inner = a.classesValue([]string{element}, recv, held, result)
				if strings.HasPrefix(name, "Array<") {
					v = a.join(v, a.box(arrayShape, inner).value())
					continue
				}
			} else if class := a.classNamed(name); a.followed(class) {
				instance := a.instance(class, usualInstance)
				a.put(instance, held)
				v = a.join(v, instance.value())
				continue
			}
			for _, box := range a.passive(recv).only(kindBox) {
				inner = a.join(inner, box.value())
			}
			v = a.join(v, a.box(anyShape, inner).value())
		}
	}
	return v.with(isNil)
}
