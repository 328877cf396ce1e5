package walker

import (
	"slices"
	"strings"
)

// forwardable follows the macros of Forwardable by their meaning. Their Ruby
// picks a way to reach the target by testing the accessor's text, so walking it
// would make every delegated call a computed one.
func (a *analysis) forwardable(def *object, recv value, in *args) (value, bool) {
	owner := def.code.owner.text
	if !def.code.scope.source.library || owner != "Forwardable" && owner != "SingleForwardable" || len(in.pos) == 0 {
		return value{}, false
	}
	accessors, methods, names := in.pos[0], in.since(a, 1), value{}
	switch {
	case strings.HasSuffix(def.text, "_delegator") && !in.spread:
		methods, names = in.at(1), in.at(2)
	case strings.HasSuffix(def.text, "_delegate"):
		methods, accessors = a.entries(in.pos[0], "to_hash")
		methods = a.splat(methods, "to_a")
	case !strings.HasSuffix(def.text, "_delegators"):
		return value{}, false
	}
	paths := a.names(accessors)
	if slices.ContainsFunc(paths, isPattern) {
		return value{}, false
	}
	classes := value{objs: recv.only(kindClass)}
	if owner == "SingleForwardable" || len(classes.objs) == 0 {
		classes = a.singletons(recv)
	}
	for _, class := range classes.objs {
		for _, method := range a.names(methods) {
			aliases := []string{method}
			if !names.empty() {
				aliases = a.names(names)
			}
			for _, name := range aliases {
				forward, _ := a.def(defKey{form: formForward, owner: class, name: name, node: a.site})
				a.store(&forward.elems, accessors)
				a.store(&forward.keys, a.symbol(method))
				a.define(class, name, forward.value(), min(hides, a.assurance(len(aliases)*len(classes.objs))))
			}
		}
	}
	return a.plainData(), true
}

// forward follows a call of a delegated method.
func (a *analysis) forward(def *object, recv value, in *args) (v value) {
	direct := *in
	direct.implicit = true
	for _, accessor := range a.names(a.read(&def.elems)) {
		first, rest, _ := strings.Cut(accessor, ".")
		var target value
		switch {
		case first == "self":
			target = recv
		case strings.HasPrefix(first, "@@"):
			target = a.classVar(first)
		case strings.HasPrefix(first, "@"):
			target = a.field(recv, first).without(isNil)
		case first != "" && (first[0] == ':' || first[0] >= 'A' && first[0] <= 'Z'):
			for _, class := range append(slices.Clip(recv.only(kindClass)), def.code.owner) {
				target = a.join(target, a.constantAt(class, first))
			}
		default:
			target = a.sendNamed(recv, a.symbol(first), &args{implicit: true})
		}
		for step := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
			target = a.send(target, step, &args{})
		}
		v = a.join(v, a.sendNamed(target, a.read(&def.keys), &direct))
	}
	return v
}
