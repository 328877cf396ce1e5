package rt

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/state/graph"
)

// The checks in this file refuse an image that would break what the runtime takes
// for granted. They find damage; only a seal's key keeps out a forgery.

// checkClasses requires that no class is its own ancestor, and that each object is
// laid out as its class's natives expect.
func (r *restorer) checkClasses() {
	const visiting, visited = 1, 2
	marks := map[*Class]int{}
	var sound func(k *Class, depth int) bool
	sound = func(k *Class, depth int) bool {
		if k == nil || marks[k] == visiting || depth > 2*maxAncestors || k.super == nil && !k.module && k != BasicObjectClass {
			return false
		}
		if marks[k] == visited {
			return true
		}
		marks[k] = visiting
		unsound := func(above *Class) bool { return !sound(above, depth+1) }
		ok := (k.super == nil || !k.super.module && !unsound(k.super)) && (!k.module || !k.singleton) &&
			!slices.ContainsFunc(r.in.mixins(k, false), unsound) && !slices.ContainsFunc(r.in.mixins(k, true), unsound)
		marks[k] = visited
		return ok
	}
	for _, h := range r.objects {
		if h.kind == KindClass && !sound(h.Value().RawClass(), 0) {
			r.Malformed("a class's ancestors are not in order")
			return
		}
	}
	kinds := map[*Class]Kind{}
	for _, object := range r.unread {
		if !object.ownClass {
			continue
		}
		want, known := kinds[object.class]
		if !known {
			want = kindOfInstances(object.class)
			kinds[object.class] = want
		}
		if !hasLayout(object.Value(), want) {
			r.Malformed("an object is not of its class's kind")
			return
		}
	}
}

// kindOfInstances returns KindObject for plain objects and most data, and KindData for exceptions.
func kindOfInstances(k *Class) Kind {
	if k.module {
		return KindNil
	}
	for ; k != nil; k = k.super {
		switch k {
		case ModuleClass:
			return KindClass
		case ExceptionClass:
			return KindData
		case NilClass, TrueClass, FalseClass, FloatClass, SymbolClass:
			return KindNil
		}
		for kind := KindBig; kind <= KindProc; kind++ {
			if usualClass(kind) == k {
				return kind
			}
		}
	}
	return KindObject
}

func hasLayout(v Value, want Kind) bool {
	if v.RawKind() != KindData {
		return v.RawKind() == want
	}
	_, isException := v.data().payload.(*Exception)
	return want == KindObject || want == KindData && isException
}

// checkCode requires that each method has the body of its kind, and that no chain
// of lexical scopes or of blocks is endless.
func (r *restorer) checkCode() {
	for m := range graph.Each[Method](r.Decoder) {
		has := [...]bool{
			MethodUndefined: true, MethodScript: m.Code != nil && m.Code.Func.Kind == bytecode.Method, MethodNative: m.Native != nil,
			MethodReader: m.Ivar != nil, MethodWriter: m.Ivar != nil, MethodProc: m.Proc != nil,
		}
		if int(m.Kind) >= len(has) || !has[m.Kind] || m.Owner == nil || m.Original == nil {
			r.Malformed("a method has no body")
		}
	}
	for code := range graph.Each[Code](r.Decoder) {
		if code.outer != nil && !code.isWrittenIn(code.outer) {
			r.Malformed("a block is not where it was written")
		}
	}
	ends := map[*Scoping]bool{nil: true}
	for s := range graph.Each[Scoping](r.Decoder) {
		var path []*Scoping
		for ; !ends[s]; s = s.Outer {
			if _, again := ends[s]; again {
				r.Malformed("a class is written inside itself")
				return
			}
			ends[s], path = false, append(path, s)
		}
		for _, s := range path {
			ends[s] = true
		}
	}
}
