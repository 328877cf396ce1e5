package rt

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// Func is the body of a native method.
type Func func(c *Call, self Value, args Args) Value

// Args is a call's positional arguments, already counted against the signature.
// It is valid only until the native returns.
type Args []Value

// At is argument i, or nil when it was left out.
func (a Args) At(i int) Value {
	if i < len(a) {
		return a[i]
	}
	return Value{}
}

// Native is a method written in Go, with all that is declared about it.
type Native struct {
	Fn Func
	// Quick, if not nil, may stand in for Fn.
	Quick QuickFunc
	Signature
	// Name is what reports call it: "File.read", "String#upcase" or "puts".
	Name string
	// Names lists what scripts call it.
	Names []string
	Owner *Class
	// Profile is nil for a pure method.
	Profile *risk.Profile
	Doc     string
	// ByHost marks a method of a host's module.
	ByHost bool
	// Intrinsic marks a method that the VM may carry out itself.
	Intrinsic Intrinsic
	// LeftOut marks a method that only raises an error saying what to write
	// instead. respond_to? denies it, so that a test for the feature fails.
	LeftOut bool

	// Enumerator says that a call without a block gives an enumerator, whose size
	// Size computes if it is not nil.
	Enumerator bool
	Size       Func

	// The rest is for the walker.

	// Traits and Protocols are what Does and Uses declared.
	Traits    Trait
	Protocols Protocol
	// BlockOnce says that the block runs at most once.
	BlockOnce bool
	// BlockArguments names the classes of what the block is given, as Returns does.
	BlockArguments string
	// Subjects lists the arguments that name what the call acts on.
	Subjects []SubjectArgument
	// Simulated says that the subjects need no grant.
	Simulated bool
	// Narrow gives the profile of a call whose arguments are partly known. A
	// literal string, symbol, integer or boolean is its Go value, and anything
	// else is Unknown.
	Narrow func(args []any, keywords map[string]any) risk.Profile
	// Delegates names the risky natives that this one may call for the script.
	Delegates []string
	// Check returns the error that a call with these arguments is sure to raise, or
	// nil. A literal is plain Go data, and anything else is Unknown.
	Check func(args []any, keywords map[string]any) error
	// Fold returns the result of a pure native whose arguments and result are text, so
	// that the walker can know it too. A nil argument is "".
	Fold func(args []string) string
	// Instead says what to write in place of a method that is left out.
	Instead string
}

// WrongType marks an error of [Native.Check] as a TypeError. Any other is an ArgumentError.
type WrongType struct{ Err error }

func (e WrongType) Error() string { return e.Err.Error() }

// Unknown stands for an argument that the source does not show.
type Unknown struct{}

// SubjectArgument says which argument names a subject: the keyword if that is
// not empty, and otherwise the position, where -1 means every one.
type SubjectArgument struct {
	Kind     ifc.Kind
	Position int
	Keyword  string
}

// Intrinsic names a method whose work the VM can do without leaving its loop.
type Intrinsic uint8

// The intrinsics. The core library marks them, and gives each a body that does
// the same.
const (
	IntrinsicNone       Intrinsic = iota
	IntrinsicNew                  // Class#new
	IntrinsicCall                 // Proc#call and its aliases
	IntrinsicSend                 // __send__ and send
	IntrinsicInitialize           // BasicObject#initialize, which does nothing
	IntrinsicIdentical            // BasicObject#==
	IntrinsicHash                 // Kernel#hash
	IntrinsicMissing              // BasicObject#method_missing
	IntrinsicRespondTo            // Kernel#respond_to? and respond_to_missing?
)

// Risk gives the native its profile. Its body must then call [Call.Authorize]
// before any effect.
func (n *Native) Risk(p risk.Profile) *Native {
	if err := p.Validate(); err != nil {
		panic(fmt.Sprintf("%s: %v", n.Name, err))
	}
	n.Profile = &p
	return n
}

// Enumerates makes a call without a block give an enumerator. Size, which may be
// nil, is given the same receiver and arguments.
func (n *Native) Enumerates(size Func) *Native {
	n.Enumerator, n.Size = true, size
	return n
}

// LeaveOut marks a method that is left out and only raises. Instead says what to write.
func (n *Native) LeaveOut(instead string) *Native {
	n.LeftOut, n.Instead = true, instead
	return n
}

// Once declares that the block runs at most once.
func (n *Native) Once() *Native {
	n.BlockOnce = true
	return n
}

// Yields declares the classes of the block's arguments, such as "String".
func (n *Native) Yields(classes string) *Native {
	n.BlockArguments = classes
	return n
}

// ActsOn declares that the argument at position names a subject of this kind.
func (n *Native) ActsOn(kind ifc.Kind, position int) *Native {
	n.Subjects = append(n.Subjects, SubjectArgument{Kind: kind, Position: position})
	return n
}

// Calls declares risky natives that this one may call, by their reported names.
func (n *Native) Calls(names ...string) *Native {
	n.Delegates = append(n.Delegates, names...)
	return n
}

// Is marks the native as an intrinsic.
func (n *Native) Is(i Intrinsic) *Native {
	n.Intrinsic = i
	return n
}

// Builder declares one library.
type Builder struct{ library *Library }

// Class gives the definer of k. The first library to pass a class here owns it
// and makes it a constant; to any other, it is a class to extend.
func (b *Builder) Class(k *Class) Definer {
	if k.library == nil {
		k.library, k.class.library = b.library, b.library
		b.library.classes = append(b.library.classes, k)
		if k.outer != nil {
			b.Class(k.outer).Const(k.name[strings.LastIndexByte(k.name, ':')+1:], k.Value())
		}
	}
	return Definer{library: b.library, class: k}
}

// Kernel gives the definer of functions that can be called anywhere.
func (b *Builder) Kernel() Definer { return b.Class(KernelModule).Functions() }

// Global declares a computed global variable.
func (b *Builder) Global(name string, g Global) {
	if b.library.globals == nil {
		b.library.globals = map[*Symbol]*Global{}
	}
	b.library.globals[Intern(name)] = &g
}

// Definer declares what one class holds.
type Definer struct {
	library    *Library
	class      *Class
	visibility Visibility
}

// Static gives the definer of the class's own methods.
func (d Definer) Static() Definer { return Definer{library: d.library, class: d.class.class} }

// Private gives a definer of private methods.
func (d Definer) Private() Definer { return Definer{d.library, d.class, Private} }

// Protected gives a definer of protected methods.
func (d Definer) Protected() Definer { return Definer{d.library, d.class, Protected} }

// Functions gives a definer of module functions.
func (d Definer) Functions() Definer { return Definer{d.library, d.class, ModuleFunction} }

// Def declares a method. The declaration is written as in Ruby, with aliases
// before it and optionally the class of its result after it:
//
//	"map, collect(&block) -> Array"
//	"round(digits = 0, half: :up)"
func (d Definer) Def(declaration string, fn Func) *Native {
	names, n := NewNative(d.class, declaration, fn)
	if d.visibility == ModuleFunction {
		n.Name = reportedName(d.class.class, names[0])
	}
	d.library.natives = append(d.library.natives, n)
	for _, text := range names {
		name := Intern(text)
		m := Method{Name: name, Original: name, Owner: d.class, Kind: MethodNative, Visibility: d.visibility, Native: n}
		if d.visibility == ModuleFunction {
			static := m
			static.Owner, static.Visibility = d.class.class, Public
			d.Static().store(&static)
			m.Visibility = Private
		}
		if text == "initialize" || text == "initialize_copy" {
			m.Visibility = Private
		}
		d.store(&m)
	}
	return n
}

// NewNative makes a native of owner without storing it, and gives its names. It
// panics on a malformed declaration.
func NewNative(owner *Class, declaration string, fn Func) ([]string, *Native) {
	names, signature, err := ParseSignature(declaration)
	if err != nil {
		panic(err)
	}
	return names, &Native{Fn: fn, Signature: signature, Owner: owner, Names: names, Name: reportedName(owner, names[0])}
}

// DefineNative gives a class made at run time a native method.
func (c *Call) DefineNative(k *Class, name *Symbol, parameters string, fn Func) *Native {
	_, n := NewNative(k, "_"+parameters, fn)
	n.Name = reportedName(k, name.name)
	c.StoreMethod(k, name, &Method{Original: name, Owner: k, Kind: MethodNative, Native: n})
	return n
}

func reportedName(owner *Class, name string) string {
	switch {
	case owner == KernelModule || owner == KernelModule.class:
		return name
	case owner.singleton && owner.attached.RawKind() == KindClass:
		return owner.attached.RawClass().String() + "." + name
	case owner.singleton:
		return owner.name + "." + name
	}
	return owner.String() + "#" + name
}

// Undef stops instances from answering the names, whatever they inherit.
func (d Definer) Undef(names ...string) {
	for _, text := range names {
		name := Intern(text)
		d.store(&Method{Name: name, Original: name, Owner: d.class})
	}
}

func (d Definer) owns() bool { return d.class.library == d.library }

func (d Definer) extend(x Extension) {
	x.Class = d.class
	d.library.extensions = append(d.library.extensions, x)
}

func (d Definer) store(m *Method) {
	d.library.order++
	m.order = d.library.order
	if !d.owns() {
		d.extend(Extension{Method: m})
		return
	}
	if d.class.methods == nil {
		d.class.methods = map[*Symbol]*Method{}
	}
	d.class.methods[m.Name] = m
}

// Include mixes a module into the class.
func (d Definer) Include(module *Class) Definer {
	if d.owns() {
		d.class.includes = append(d.class.includes, module)
	} else {
		d.extend(Extension{Include: module})
	}
	return d
}

// Allocator says how new makes instances of the class and its subclasses.
// Without one, they are plain objects.
func (d Definer) Allocator(allocate Allocator) Definer {
	d.class.allocate = allocate
	return d
}

// Const declares a constant that is a number, a symbol or a shared class.
func (d Definer) Const(name string, v Value) {
	if v.RawIsRef() && v.RawHeader().flags&flagShared == 0 {
		panic(name + " would be shared between interpreters: declare it with LazyConst")
	}
	d.storeConstant(&Constant{Name: Intern(name), value: v})
}

// LazyConst declares a constant that each interpreter makes on first use, as an
// instance of class.
func (d Definer) LazyConst(name string, class *Class, build func(c *Call) Value) {
	d.storeConstant(&Constant{Name: Intern(name), Class: class, make: build})
}

// StringConst declares a constant that is a frozen string.
func (d Definer) StringConst(name, text string) {
	d.LazyConst(name, StringClass, func(c *Call) Value { return c.Freeze(c.NewString(text)) })
}

func (d Definer) storeConstant(constant *Constant) {
	d.library.order++
	constant.order = d.library.order
	if !d.owns() {
		d.extend(Extension{Constant: constant})
		return
	}
	if d.class.constants == nil {
		d.class.constants = map[*Symbol]*Constant{}
	}
	d.class.constants[constant.Name] = constant
}
