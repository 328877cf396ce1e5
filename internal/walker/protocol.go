package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// protocol is a set of reasons for a native to call a script's methods.
type protocol uint16

const (
	converting = protocol(rt.Conversion)
	hashing    = protocol(rt.Hashing)
	comparing  = protocol(rt.Comparison)
	coercing   = protocol(rt.Coercion)
	computing  = protocol(rt.Computing)
	iterating  = protocol(rt.Iteration)
	responding = protocol(rt.Responding)
	raising    = protocol(rt.Raising)
	streaming  = protocol(rt.Streaming)
	// shallow is not a reason: what is inside the objects is left alone.
	shallow protocol = 1 << 15

	anyCoreProtocol = protocol(rt.UsualProtocols)
)

// protocolOf says why natives call a method, if they do.
func protocolOf(name string) protocol {
	switch name {
	case "to_s", "to_str", "inspect", "to_a", "to_ary", "to_hash", "to_i", "to_int", "to_f", "to_r", "to_c",
		"to_sym", "to_path", "to_io", "to_regexp", "to_json", "to_der", "encode_with", "pretty_print", "message",
		"instance_variables_to_inspect", "utc_to_local", "local_to_utc", "find_timezone", "abbr", "dst?":
		return converting
	case "hash", "eql?":
		return hashing
	case "==", "<=>", "===", "=~", "<", ">", "<=", ">=":
		return comparing
	case "coerce":
		return comparing | coercing
	case "default":
		return hashing
	case "succ", "+", "-", "*", "/", "%", "**", "dig", "to_h", "to_proc", "to_set", "size", "include?",
		"initialize_copy", "rand", "bytes", "-@", "div", "floor", "abs", "zero?", "fdiv", "divmod":
		return computing
	case "each", "each_entry":
		return iterating
	case "respond_to?", "respond_to_missing?", "method_missing":
		return responding | converting | comparing | computing | iterating | streaming
	case "exception", "full_message", "detailed_message", "backtrace", "set_backtrace":
		return raising
	case "write", "<<", "print", "puts", "flush", "close", "read", "gets", "readpartial", "each_line", "eof?", "rewind", "call":
		return streaming
	}
	return 0
}

// protocolMethods lists the methods of class that a script defined and natives call.
func (a *analysis) protocolMethods(class *object) []string {
	w := a.watch(anyProtocol)
	a.needLayout()
	key := lookupKey{class, anyProtocol}
	if c := a.patterns[key]; c != nil && c.version == w.version && c.layout == a.heap.layout {
		return c.names
	}
	c := &candidates{version: w.version, layout: a.heap.layout}
	classes := []*object{class}
	if class == nil {
		classes = a.heap.reopened
	}
	for _, class := range classes {
		for _, an := range a.ancestors(class) {
			m := an.class.module
			a.charge(1 + len(m.methods.names))
			for _, name := range m.methods.names {
				if protocolOf(name) != 0 && !slices.Contains(c.names, name) && (key.class != nil || !a.libraryReader(class, name)) {
					c.names = append(c.names, name)
				}
			}
			for _, def := range m.computed.objs {
				c.names = append(c.names, def.code.pattern)
			}
		}
	}
	if a.patterns == nil {
		a.patterns = map[lookupKey]*candidates{}
	}
	a.patterns[key] = c
	return c.names
}

// libraryReader reports whether name is a read that only a library has given to
// plain data, as open-uri gives one to URIs. Following it would have every call
// that takes a stream fetch a URL; if one really does, the gate refuses it.
func (a *analysis) libraryReader(class *object, name string) bool {
	return name == "read" && !slices.ContainsFunc(a.search(a.ancestors(class), name).defs, func(def *object) bool {
		return def.code.scope == nil || !def.code.scope.source.library
	})
}

// dataCallsBack reports whether natives may run a script's methods on plain data.
func (a *analysis) dataCallsBack() bool {
	a.needLayout()
	return len(a.heap.reopened) > 0 && len(a.protocolMethods(nil)) > 0
}

// nativeSource is where the calls that natives make are taken to stand.
var nativeSource = &source{program: new(ast.Program), library: true}

// implicit follows the calls that a native may make on anything in v, and gives
// what they return.
func (a *analysis) implicit(v value, why protocol) value {
	if why == 0 || v.flat() && !a.dataCallsBack() || !a.holds(&a.heap.protocols, marked) {
		return value{}
	}
	all := v
	if why&shallow == 0 {
		all = a.closure(v, why&converting != 0 && a.holds(&a.heap.inspects, marked))
	}
	many := len(v.only(kindBox)) > 0
	var result, operands value
	visit := func(recv value, class *object) {
		wanted := func(name string) bool { return protocolOf(name)&why != 0 || isPattern(name) }
		if !slices.ContainsFunc(a.protocolMethods(class), wanted) {
			return
		}
		// All natives share one activation that makes the calls, as library code would.
		key := actKey{self: class, why: why &^ shallow}
		act := a.acts[key]
		if act == nil {
			s, site := a.fileScope(nativeSource), new(ast.Nil)
			s.self.value = value{}
			act = a.newActivation(s, func() {
				a.site = site
				for _, name := range a.protocolMethods(class) {
					if wanted(name) {
						a.store(&s.result, a.callProtocol(a.read(&s.self), class, name, &s.block))
					}
				}
			})
			a.acts[key] = act
		}
		a.store(&act.scope.self, recv)
		if operands.empty() {
			operands = a.operands(all)
		}
		a.store(&act.scope.block, operands)
		a.enter(act, risk.Step{}, many)
		result = a.join(result, a.read(&act.scope.result))
	}
	for _, o := range all.from(kindInstance) {
		if o.kind <= kindClass {
			visit(o.value(), a.dispatchClass(o))
		}
	}
	if a.dataCallsBack() {
		visit(value{all.bits | isData, all.objs[:len(all.objs)-len(all.from(kindInstance))]}, nil)
	}
	return result
}

func (a *analysis) callProtocol(recv value, class *object, name string, operands *cell) (v value) {
	var in *args
	switch name {
	case "method_missing", "respond_to?", "respond_to_missing?":
		in = &args{pos: []value{a.conversionNames()}, implicit: true}
		if name != "method_missing" {
			in.pos = append(in.pos, numberValue)
		}
	case "each", "each_entry", "each_line":
		items := a.boxAs(rolePair, arrayShape, value{})
		in = &args{block: a.collector(items), sureBlock: true, implicit: true}
		defer func() { v = a.inside(items) }()
	default:
		in = &args{spread: true, implicit: true}
		if why := protocolOf(name); why&converting == 0 && name != "hash" || name == "encode_with" || name == "pretty_print" || name == "to_json" {
			in.rest = a.read(operands)
		} else {
			in.rest = dataValue
		}
	}
	for _, def := range a.lookup(class, name).defs {
		if isScripted(def) && !def.code.private {
			v = a.join(v, a.guarded(activeCall{def, name, -1}, func() value { return a.invoke(def, recv, name, in) }))
		}
	}
	if protocolOf(name)&(hashing|responding) != 0 && name != "method_missing" && name != "default" || name == "to_s" || name == "inspect" {
		return value{}
	}
	return v
}

// operands gives what a native may pass to a script's operator. One box stands
// for the containers, or each operator would collect those of all its callers.
func (a *analysis) operands(others value) value {
	site, act := a.site, a.act
	a.site, a.act = nil, nil
	box, isNew := a.made(kindBox, roleYield)
	a.site, a.act = site, act
	if isNew {
		box.elems.value = box.value().with(isData)
	}
	objects := value{isData | others.bits&hasLost, others.from(kindInstance)}
	if len(others.only(kindBox)) > 0 {
		a.put(box, objects)
	}
	return a.join(objects, box.value())
}

// conversionNames are what natives try on an object that may have method_missing.
func (a *analysis) conversionNames() (v value) {
	for _, name := range [...]string{"to_a", "to_ary", "to_hash", "to_int", "to_path", "to_str", "coerce", "each"} {
		v = a.join(v, a.symbol(name))
	}
	return v
}
