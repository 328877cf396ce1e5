package rt

import (
	"maps"
	"slices"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// Class is a class or a module.
//
// The libraries' classes are shared by all interpreters and never change once
// declared. An interpreter that reopens one writes to its own overlay.
type Class struct {
	Object
	table
	name      string
	super     *Class
	outer     *Class   // a shared class's namespace
	library   *Library // the library that declared a shared class
	allocate  Allocator
	module    bool
	singleton bool
	slotHint  uint8

	attached          Value // a singleton class's one instance
	attachedVariables *Object

	ancestors      []*Class
	ancestorsEpoch uint32
	// identity stands for its address, in an interpreter that keeps a journal.
	identity uint64
}

// classSize is what a class, its metaclass and their tables roughly take.
const classSize = 1024

// table is the part of a class that a script can change.
type table struct {
	methods   map[*Symbol]*Method // nil marks one removed from the shared table
	constants map[*Symbol]*Constant
	classVars map[*Symbol]Value
	includes  []*Class // oldest first
	prepends  []*Class
}

type overlay struct {
	table
	variables Object
	frozen    bool
}

// Allocator makes an uninitialised instance of class.
type Allocator func(c *Call, class *Class) Value

// NewClass declares a shared class named outer::name. It is meant for a
// package-level variable, and costs almost nothing until a library's Define
// passes it to [Builder.Class].
func NewClass(outer *Class, name string, super *Class) *Class {
	return share(newClass(super, super.class), outer, name)
}

// NewModule is [NewClass] for a module.
func NewModule(outer *Class, name string) *Class {
	module := newClass(nil, ModuleClass)
	module.module = true
	return share(module, outer, name)
}

// NewSingleton declares the singleton class of an object that each interpreter
// has one of, such as ENV. Reports call its methods name.method.
func NewSingleton(name string, super *Class) *Class {
	class := newClass(super, super.class)
	class.singleton = true
	return share(class, nil, name)
}

func newClass(super, metaSuper *Class) *Class {
	pair := new([2]Class)
	metaClass := ClassClass
	if metaSuper.singleton {
		metaClass = metaSuper.class
	}
	pairClass(&pair[0], &pair[1], super, metaSuper, metaClass)
	return &pair[0]
}

func pairClass(class, meta, super, metaSuper, classClass *Class) {
	class.Header, class.super = Header{class: meta, kind: KindClass, flags: flagSlots}, super
	meta.Header, meta.super = Header{class: classClass, kind: KindClass, flags: flagSlots}, metaSuper
	meta.singleton, meta.attached = true, class.Value()
}

func share(class, outer *Class, name string) *Class {
	class.flags |= flagShared
	class.class.flags |= flagShared
	class.outer, class.name = outer, qualify(outer, name)
	return class
}

func qualify(outer *Class, name string) string {
	if outer == nil || outer.name == "Object" {
		return name
	}
	if outer.singleton {
		return "#<Class:" + outer.address() + ">::" + name
	}
	return outer.String() + "::" + name
}

// NewAnonymousClass makes a class, and leaves calling inherited to the caller.
func (c *Call) NewAnonymousClass(super *Class) *Class {
	switch {
	case super.singleton:
		c.Raise(TypeError, "can't make subclass of singleton class")
	case super == ClassClass:
		c.Raise(TypeError, "can't make subclass of Class")
	case super.module:
		c.Raise(TypeError, "superclass must be an instance of Class (given an instance of Module)")
	}
	c.Decide() // what super.subclasses lists
	c.in.charge(classSize)
	class := newClass(super, super.class)
	class.slotHint = super.slotHint
	c.in.noteClass(class)
	return class
}

// NewAnonymousModule makes a module that is an instance of class.
func (c *Call) NewAnonymousModule(class *Class) *Class {
	c.in.charge(classSize)
	module := newClass(nil, class)
	module.module = true
	return module
}

// Inherited calls the hook of a new class's superclass.
func (c *Call) Inherited(class *Class) { c.Send(class.super.Value(), symInherited, class.Value()) }

func (c *Call) copyClass(from *Class) *Class {
	if from.singleton {
		c.Raise(TypeError, "can't copy singleton class")
	}
	if from == BasicObjectClass {
		c.Raise(TypeError, "can't copy the root class")
	}
	c.in.charge(classSize)
	class := newClass(from.super, from.class.super)
	class.module, class.allocate = from.module, from.allocate
	c.CopyDefinitions(class, from)
	c.CopyDefinitions(class.class, from.class)
	return class
}

// CopyDefinitions gives a new class the methods, constants and mixins of another.
func (c *Call) CopyDefinitions(to, from *Class) {
	in := c.in
	for _, m := range in.OwnMethods(from) {
		c.StoreMethod(to, m.Name, m.Rehome(to))
	}
	for _, k := range in.OwnConstants(from) {
		in.storeConstant(to, *k)
	}
	to.includes, to.prepends = slices.Clone(in.mixins(from, false)), slices.Clone(in.mixins(from, true))
	if t := in.tableOf(from); t != nil {
		to.classVars = maps.Clone(t.classVars)
	}
	in.hierarchyEpoch++
}

// Name is the class's name, or empty if it has none.
func (k *Class) Name() string {
	if k.singleton {
		return ""
	}
	return k.name
}

// DeclaredName is Name, but also gives the name that [NewSingleton] was given.
func (k *Class) DeclaredName() string { return k.name }

// SetName names an anonymous class without making it a constant.
func (k *Class) SetName(name string) {
	if k.flags&flagShared == 0 {
		k.name = name
	}
}

// String is the class as Module#to_s gives it.
func (k *Class) String() string {
	switch {
	case k.singleton && k.attached.RawKind() == KindClass:
		return "#<Class:" + k.attached.RawClass().String() + ">"
	case k.singleton:
		return "#<Class:#<" + k.Real().String() + ":" + k.address() + ">>"
	case k.name != "":
		return k.name
	}
	return "#<" + k.class.Real().String() + ":" + k.address() + ">"
}

// Superclass is the next class up, or nil. Mixins are not among them.
func (k *Class) Superclass() *Class { return k.super }

// Includes lists the modules that a shared class was declared with, oldest first.
func (k *Class) Includes() []*Class { return k.includes }

// IsModule reports whether k is a module rather than a class.
func (k *Class) IsModule() bool { return k.module }

// IsSingleton reports whether k is a singleton class.
func (k *Class) IsSingleton() bool { return k.singleton }

// IsShared reports whether a library declared k.
func (k *Class) IsShared() bool { return k.flags&flagShared != 0 }

// Library is the library that declared k, or nil.
func (k *Class) Library() *Library { return k.library }

// Attached is the one instance of a singleton class.
func (k *Class) Attached() Value { return k.attached }

// Meta is the singleton class of the class k.
func (k *Class) Meta() *Class { return k.class }

// Real is k, or its first superclass that is not a singleton class.
func (k *Class) Real() *Class {
	for k.singleton {
		k = k.super
	}
	return k
}

func (k *Class) allocator() Allocator {
	for ; k != nil; k = k.super {
		if k.allocate != nil {
			return k.allocate
		}
	}
	return nil
}

// RawPlain reports whether k's instances are plain objects.
func (k *Class) RawPlain() bool { return !k.singleton && !k.module && k.allocator() == nil }

// ClassOf is v.class.
func (c *Call) ClassOf(v Value) *Class {
	c.Kind(v)
	return v.RawClassOf().Real()
}

// DispatchClass is where v's methods are looked up: its singleton class if it
// has one, and otherwise its class.
func (c *Call) DispatchClass(v Value) *Class {
	c.Kind(v)
	return v.RawClassOf()
}

// SingletonClass is v.singleton_class.
func (c *Call) SingletonClass(v Value) *Class {
	switch c.Kind(v) {
	case KindNil, KindFalse, KindTrue:
		return v.RawClassOf()
	case KindInt, KindFloat, KindSymbol, KindBig:
		c.Raise(TypeError, "can't define singleton")
	}
	c.Touch(v) // which object it is
	h := v.RawHeader()
	if k := h.class; k.singleton && (k.attached.RawHeader() == h || h.kind != KindClass) {
		return k
	}
	if h.flags&flagShared != 0 {
		c.Raise(TypeError, "can't define singleton for the built-in %s", c.Inspect(v))
	}
	c.Decide()
	c.in.charge(classSize / 2)
	super := h.class
	if h.kind == KindClass && v.RawClass().super.flags&flagShared == 0 { // of a singleton class
		c.Enter()
		super = c.SingletonClass(v.RawClass().super.Value())
		c.Leave()
	}
	singleton := &Class{super: super, singleton: true, attached: h.Value()}
	singleton.Header = Header{class: super.class, kind: KindClass, flags: flagSlots}
	h.class = singleton
	return singleton
}

// tableOf is what this interpreter has defined in k, or nil.
func (in *Interp) tableOf(k *Class) *table {
	if k.flags&flagShared == 0 {
		return &k.table
	}
	if o := in.overlays[k]; o != nil {
		return &o.table
	}
	return nil
}

// tableFor is where this interpreter defines things in k.
func (in *Interp) tableFor(k *Class) *table {
	if k.flags&flagShared == 0 {
		return &k.table
	}
	return &in.overlay(k).table
}

func (in *Interp) overlay(k *Class) *overlay {
	o := in.overlays[k]
	if o == nil {
		if in.overlays == nil {
			in.overlays = map[*Class]*overlay{}
		}
		o = new(overlay)
		o.variables.Header = Header{class: BasicObjectClass, kind: KindObject}
		in.overlays[k] = o
	}
	return o
}

// reopen is the check before any change to k's definitions. Which names exist
// afterwards depends on all that the call has read.
func (c *Call) reopen(k *Class) {
	if mutant.Off != mutant.Definition {
		c.Decide()
	}
	v := k.Value()
	if k.singleton && k.attached.RawIsRef() {
		v = k.attached
	}
	if c.in.isFrozen(v) || c.in.isFrozen(k.Value()) {
		c.raiseFrozen(v, "can't modify frozen "+c.ClassOf(v).String()+": ")
	}
}
