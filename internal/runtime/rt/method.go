package rt

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Visibility says who may call a method.
type Visibility uint8

// The visibilities. ModuleFunction is only ever the default of a [Scoping].
const (
	Public Visibility = iota
	Private
	Protected
	ModuleFunction
)

// MethodKind says what a method is made of.
type MethodKind uint8

// The kinds of method.
const (
	MethodUndefined MethodKind = iota // stops the lookup
	MethodScript                      // Code
	MethodNative                      // Native
	MethodReader                      // Ivar
	MethodWriter                      // Ivar
	MethodProc                        // Proc, from define_method
)

// Method is one entry of a method table. It is immutable once stored.
type Method struct {
	Name *Symbol
	// Original and Owner say where super goes on from. They stay as they were
	// when the method is aliased or changes visibility.
	Original   *Symbol
	Owner      *Class
	Kind       MethodKind
	Visibility Visibility
	// Defers marks a copy that only changes the visibility of an inherited method,
	// whose latest definition is the one to call.
	Defers bool
	// repeat is how often Owner came earlier among the ancestors when super reached
	// this method. A module may be prepended to both a class and its superclass.
	repeat uint16
	order  uint32

	// Definee is where a def inside the method puts another, if not in its lexical class.
	Definee *Class

	Code   *Code
	Native *Native
	Ivar   *Symbol
	Proc   *Proc
}

const methodSize = int(unsafe.Sizeof(Method{})) + 48

// With is m under another visibility.
func (m *Method) With(v Visibility) *Method {
	changed := *m
	changed.Visibility = v
	return &changed
}

// Rehome is m as if it had been written in owner, for the sake of super.
func (m *Method) Rehome(owner *Class) *Method {
	moved := *m
	moved.Owner, moved.Defers = owner, false
	switch {
	case m.Kind == MethodScript:
		moved.Code = NewCode(m.Code.Func, m.Code.Scoping, &moved)
		moved.Code.MarksKeywords = m.Code.MarksKeywords
	case m.Kind == MethodProc && m.Proc.Code != nil:
		p := *m.Proc
		p.Code = NewCode(p.Code.Func, p.Code.Scoping, &moved)
		p.Code.outer = m.Proc.Code.outer
		moved.Proc = &p
	}
	return &moved
}

// ProcMethod makes the method that define_method gives owner.
func ProcMethod(owner *Class, name *Symbol, body *Proc) *Method {
	p := *body
	p.Lambda = true
	return (&Method{Name: name, Original: name, Kind: MethodProc, Proc: &p}).Rehome(owner)
}

// OwnMethod is what k itself holds under name: nil, a method, or the mark of undef.
func (in *Interp) OwnMethod(k *Class, name *Symbol) *Method {
	if k.flags&flagShared != 0 {
		if o := in.overlays[k]; o != nil {
			if m, ok := o.methods[name]; ok {
				return m
			}
		}
	}
	return k.methods[name]
}

// OwnMethods lists what k itself holds, in the order of definition.
func (in *Interp) OwnMethods(k *Class) []*Method {
	return merged(k, in.tableOf(k), func(t *table) map[*Symbol]*Method { return t.methods },
		func(m *Method) uint32 { return m.order })
}

// merged lists a class's entries with its overlay's laid over them.
func merged[T any](k *Class, own *table, pick func(*table) map[*Symbol]*T, order func(*T) uint32) []*T {
	var list []*T
	var over map[*Symbol]*T
	if own != nil {
		over = pick(own)
	}
	for name, entry := range pick(&k.table) {
		if _, hidden := over[name]; !hidden {
			list = append(list, entry)
		}
	}
	for _, entry := range over {
		if entry != nil {
			list = append(list, entry)
		}
	}
	slices.SortFunc(list, func(a, b *T) int { return cmp.Compare(order(a), order(b)) })
	return list
}

type methodCache [256]struct {
	class  *Class
	name   *Symbol
	method *Method
	epoch  uint32
}

// cacheAfter is how many lookups an interpreter makes before it gets a cache,
// which a short script would only pay for.
const cacheAfter = 64

// FindMethod is the method that an instance of k answers name with, or nil.
func (in *Interp) FindMethod(k *Class, name *Symbol) *Method {
	if in.methodCache == nil {
		if in.lookups++; in.lookups < cacheAfter {
			return in.searchMethod(in.Ancestors(k), name)
		}
		in.methodCache = new(methodCache)
	}
	e := &in.methodCache[(uint64(uintptr(unsafe.Pointer(k))^uintptr(unsafe.Pointer(name))<<7)*0x9e3779b97f4a7c15)>>56]
	if e.class != k || e.name != name || e.epoch != in.MethodEpoch {
		m := in.searchMethod(in.Ancestors(k), name)
		e.class, e.name, e.method, e.epoch = k, name, m, in.MethodEpoch
	}
	return e.method
}

func (in *Interp) searchMethod(ancestors []*Class, name *Symbol) *Method {
	if m, _ := in.MethodAmong(ancestors, name); m != nil && m.Kind != MethodUndefined {
		return m
	}
	return nil
}

// MethodAmong is the first entry for name in some classes, which may be the mark
// of undef, and the class that holds it.
func (in *Interp) MethodAmong(classes []*Class, name *Symbol) (*Method, *Class) {
	for i, k := range classes {
		m := in.OwnMethod(k, name)
		if m == nil {
			continue
		}
		if m.Defers {
			for _, above := range classes[i+1:] {
				if latest := in.OwnMethod(above, name); latest != nil && !latest.Defers {
					return latest.With(m.Visibility), k
				}
			}
		}
		return m, k
	}
	return nil, nil
}

// FindSuper is the method that super reaches from m on an instance of k, or nil.
func (in *Interp) FindSuper(k *Class, m *Method) *Method {
	if target := in.RefinedBy(m.Owner); target != nil {
		return in.superOfRefined(k, target, m)
	}
	ancestors := in.Ancestors(k)
	next, skip := 0, m.repeat
	for i, a := range ancestors {
		if a == m.Owner {
			next = i + 1
			if skip == 0 {
				break
			}
			skip--
		}
	}
	if next == 0 && !m.Owner.module { // a module's may be bound to an object that does not include it
		return nil
	}
	found := in.searchMethod(ancestors[next:], m.Original)
	if found == nil || !found.Owner.module || !slices.Contains(ancestors[:next], found.Owner) || !slices.Contains(ancestors[next:], found.Owner) {
		return found
	}
	again := *found
	for _, a := range ancestors[:next] {
		if a == found.Owner {
			again.repeat++
		}
	}
	return again.Rehome(found.Owner)
}

// StoreMethod enters m in k under name, without calling any hook. A nil m
// removes the entry.
func (c *Call) StoreMethod(k *Class, name *Symbol, m *Method) {
	c.reopen(k)
	c.in.charge(methodSize)
	c.in.storeMethod(k, name, m)
	c.in.noteRedefinition(k, name)
}

func (in *Interp) storeMethod(k *Class, name *Symbol, m *Method) {
	t := in.tableFor(k)
	if t.methods == nil {
		t.methods = map[*Symbol]*Method{}
	}
	in.MethodEpoch++
	if m == nil && k.flags&flagShared == 0 {
		delete(t.methods, name)
		return
	}
	if m != nil {
		stored := *m
		stored.Name, stored.order = name, in.nextOrder()
		m = &stored
	}
	t.methods[name] = m
}

// nextOrder numbers a definition after all those of the libraries.
func (in *Interp) nextOrder() uint32 {
	in.definitions++
	return 1<<24 + in.definitions
}

// DefineMethod enters m in k under name and calls method_added, as def does.
func (c *Call) DefineMethod(k *Class, name *Symbol, m *Method) {
	switch name.name {
	case "initialize", "initialize_copy", "initialize_dup", "initialize_clone", "respond_to_missing?":
		if !k.singleton {
			m = m.With(Private)
		}
	}
	if m.Visibility == ModuleFunction {
		c.DefineMethod(k, name, m.With(Private))
		c.DefineMethod(k.class, name, m.With(Public).Rehome(k.class))
		return
	}
	c.warnOfRedefinition(k, name, m)
	c.StoreMethod(k, name, m)
	c.methodHook(k, "method_added", name)
}

// SetVisibility changes who may call the method that k has or inherits under name.
func (c *Call) SetVisibility(k *Class, name *Symbol, v Visibility) {
	// A module that is prepended to k does not hide k's own method here.
	if own := c.in.OwnMethod(k, name); own != nil && own.Kind != MethodUndefined {
		if own.Visibility != v {
			c.StoreMethod(k, name, own.With(v))
		}
	} else if m := c.NeedMethod(k, name); m.Visibility != v {
		m = m.With(v)
		m.Defers = true
		c.StoreMethod(k, name, m)
		c.methodHook(k, "method_added", name)
	}
}

func (c *Call) warnOfRedefinition(k *Class, name *Symbol, m *Method) {
	if name.name == "object_id" || name.name == "__send__" || name.name == "__id__" {
		if m.Kind == MethodScript && !k.module && c.in.FindMethod(k, name) != nil {
			c.Warn("redefining '" + name.name + "' may cause serious problems")
		}
	}
	old := c.in.OwnMethod(k, name)
	if old == nil || old.Kind == MethodUndefined || old.Defers || m.Original != name || !c.Verbose() {
		return
	}
	c.Warn("method redefined; discarding old " + name.name)
	if old.Code != nil {
		c.warnAt(old.Code.Func.File, int(old.Code.Func.Pos.Line), "previous definition of "+name.name+" was here")
	}
}

// warnOfLoss is the warning for taking away a method that every object needs.
func (c *Call) warnOfLoss(verb string, name *Symbol) {
	switch name.name {
	case "initialize", "object_id", "__send__", "__id__":
		c.Warn(verb + " '" + name.name + "' may cause serious problems")
	}
}

func (c *Call) methodHook(k *Class, hook string, name *Symbol) {
	if !k.singleton {
		c.TrySend(k.Value(), Intern(hook), name.Value())
	} else if k.attached.RawIsRef() {
		c.TrySend(k.attached, Intern("singleton_"+hook), name.Value())
	}
}

// NeedMethod is the method of k's instances that alias, undef or private
// names, raising NameError if there is none.
func (c *Call) NeedMethod(k *Class, name *Symbol) *Method {
	m := c.in.FindMethod(k, name)
	if m == nil && k.module {
		m = c.in.FindMethod(ObjectClass, name)
	}
	if m == nil {
		c.raiseUndefined(k, name)
	}
	return m
}

func (c *Call) raiseUndefined(k *Class, name *Symbol) {
	what := "class"
	if k.module {
		what = "module"
	}
	c.RaiseName(NameError, k.Value(), name, "undefined method '%s' for %s '%s'", name, what, k)
}

// AliasMethod is alias_method.
func (c *Call) AliasMethod(k *Class, name, old *Symbol) {
	alias := *c.NeedMethod(k, old)
	alias.Name, alias.Defers = name, false
	if alias.Kind == MethodScript && asksForCallee(alias.Code.Func) {
		alias = *alias.Rehome(alias.Owner) // code that knows its new name
	}
	c.DefineMethod(k, name, &alias)
}

func asksForCallee(fn *bytecode.Func) bool {
	return slices.ContainsFunc(fn.Sites, func(s bytecode.Site) bool { return s.Name == "__callee__" }) ||
		slices.ContainsFunc(fn.Children, asksForCallee)
}

// UndefMethod is undef_method.
func (c *Call) UndefMethod(k *Class, name *Symbol) {
	c.reopen(k)
	c.warnOfLoss("undefining", name)
	if k.singleton && k.attached.RawKind() == KindClass && c.in.FindMethod(k, name) == nil {
		c.raiseUndefined(k.attached.RawClass(), name)
	}
	c.NeedMethod(k, name)
	c.StoreMethod(k, name, &Method{Original: name, Owner: k})
	c.methodHook(k, "method_undefined", name)
}

// RemoveMethod is remove_method.
func (c *Call) RemoveMethod(k *Class, name *Symbol) {
	c.reopen(k)
	c.warnOfLoss("removing", name)
	if m := c.in.OwnMethod(k, name); m == nil || m.Kind == MethodUndefined {
		c.RaiseName(NameError, k.Value(), name, "method '%s' not defined in %s", name, k)
	}
	c.StoreMethod(k, name, nil)
	c.methodHook(k, "method_removed", name)
}
