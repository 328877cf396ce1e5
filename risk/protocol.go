package risk

import "slices"

// protocol is a set of reasons for a native to call a script's methods.
type protocol uint8

const (
	converting protocol = 1 << iota // to a string, number, array and so on
	hashing
	comparing
	computing // arithmetic, iteration and digging
	responding
	raising
	streaming // the object is used as a stream

	anyCoreProtocol = converting | hashing | comparing | computing | responding
)

// protocolOf says why natives call a method, if they do.
func protocolOf(name string) protocol {
	switch name {
	case "to_s", "to_str", "inspect", "to_a", "to_ary", "to_hash", "to_i", "to_int", "to_f", "to_r", "to_c",
		"to_sym", "to_path", "to_io", "to_regexp", "to_json", "encode_with", "pretty_print", "message",
		"instance_variables_to_inspect":
		return converting
	case "hash", "eql?":
		return hashing
	case "==", "<=>", "===", "=~", "<", ">", "<=", ">=", "coerce":
		return comparing
	case "each", "each_entry", "succ", "+", "-", "*", "/", "%", "**", "dig", "to_h", "to_proc", "to_set",
		"default", "size", "include?", "initialize_copy":
		return computing
	case "respond_to?", "respond_to_missing?", "method_missing":
		return responding | converting | comparing | computing | streaming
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
				if protocolOf(name) != 0 && !slices.Contains(c.names, name) {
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

// implicit follows the calls that a native may make on anything in v, and gives
// what they return.
func (a *analysis) implicit(v value, why protocol) value {
	if v.flat() && !a.heap.reopensData() || !a.holds(&a.heap.protocols, marked) {
		a.needLayout()
		return value{}
	}
	all := a.closure(v, why&converting != 0 && a.holds(&a.heap.inspects, marked))
	many := len(v.only(kindBox)) > 0
	var result value
	visit := func(recv value, class *object) {
		for _, name := range a.protocolMethods(class) {
			if protocolOf(name)&why != 0 || isPattern(name) {
				result = a.join(result, a.callProtocol(recv, class, name, all, many))
			}
		}
	}
	for _, o := range all.from(kindInstance) {
		if o.kind <= kindClass {
			visit(o.value(), a.dispatchClass(o))
		}
	}
	if a.heap.reopensData() {
		visit(value{all.bits | isData, all.objs[:len(all.objs)-len(all.from(kindInstance))]}, nil)
	}
	return result
}

func (a *analysis) callProtocol(recv value, class *object, name string, others value, many bool) (v value) {
	in := anyOf(others.with(isData))
	in.many = many
	switch name {
	case "method_missing", "respond_to?", "respond_to_missing?":
		in = &args{pos: []value{a.conversionNames()}, implicit: true, many: many}
		if name != "method_missing" {
			in.pos = append(in.pos, numberValue)
		}
	case "each", "each_entry", "each_line":
		items := a.boxAs(rolePair, arrayShape, value{})
		in = &args{block: a.collector(items), implicit: true, many: many}
		defer func() { v = a.inside(items) }()
	}
	for _, def := range a.lookup(class, name).defs {
		if isScripted(def) && !def.code.private {
			v = a.join(v, a.guarded(activeCall{def, name, -1}, func() value { return a.invoke(def, recv, name, in) }))
		}
	}
	if protocolOf(name)&(hashing|responding) != 0 && name != "method_missing" || name == "to_s" || name == "inspect" {
		return value{}
	}
	return v
}

// conversionNames are what natives try on an object that may have method_missing.
func (a *analysis) conversionNames() (v value) {
	for _, name := range [...]string{"to_a", "to_ary", "to_hash", "to_int", "to_path", "to_proc", "to_str", "coerce", "each"} {
		v = a.join(v, a.symbol(name))
	}
	return v
}
