package rt

// The four classes that all others stand on. Each one's making needs the others.
var BasicObjectClass, ObjectClass, ModuleClass, ClassClass = bootstrap() //nolint:revive // so they are declared together

func bootstrap() (basic, object, module, class *Class) {
	var all [4][2]Class
	basic, object, module, class = &all[0][0], &all[1][0], &all[2][0], &all[3][0]
	var super *Class
	metaSuper := class
	for i, name := range []string{"BasicObject", "Object", "Module", "Class"} {
		k, meta := &all[i][0], &all[i][1]
		pairClass(k, meta, super, metaSuper, class)
		k.flags, meta.flags = flagSlots|flagShared, flagSlots|flagShared
		k.name, k.outer = name, object
		super, metaSuper = k, meta
	}
	return basic, object, module, class
}

// symbolClass has a fixed address, so symbols can be made before it is filled in.
var symbolClass Class

// The classes whose instances the runtime makes or recognises. The core
// library gives them their methods.
var (
	KernelModule     = NewModule(ObjectClass, "Kernel")
	ComparableModule = NewModule(ObjectClass, "Comparable")
	EnumerableModule = NewModule(ObjectClass, "Enumerable")

	NilClass     = NewClass(ObjectClass, "NilClass", ObjectClass)
	TrueClass    = NewClass(ObjectClass, "TrueClass", ObjectClass)
	FalseClass   = NewClass(ObjectClass, "FalseClass", ObjectClass)
	NumericClass = NewClass(ObjectClass, "Numeric", ObjectClass)
	IntegerClass = NewClass(ObjectClass, "Integer", NumericClass)
	FloatClass   = NewClass(ObjectClass, "Float", NumericClass)
	StringClass  = NewClass(ObjectClass, "String", ObjectClass)
	ArrayClass   = NewClass(ObjectClass, "Array", ObjectClass)
	HashClass    = NewClass(ObjectClass, "Hash", ObjectClass)
	RangeClass   = NewClass(ObjectClass, "Range", ObjectClass)
	ProcClass    = NewClass(ObjectClass, "Proc", ObjectClass)
	SymbolClass  = func() *Class {
		pairClass(&symbolClass, new(Class), ObjectClass, ObjectClass.class, ClassClass)
		return share(&symbolClass, ObjectClass, "Symbol")
	}()

	// MainSingleton is the singleton class of the top-level object.
	MainSingleton = NewSingleton("main", ObjectClass)
)

var immediateClasses = [8]*Class{NilClass, FalseClass, TrueClass, IntegerClass, FloatClass, NilClass, NilClass, NilClass}

// The exception tree.
var (
	ExceptionClass      = NewClass(ObjectClass, "Exception", ObjectClass)
	NoMemoryError       = NewClass(ObjectClass, "NoMemoryError", ExceptionClass)
	ScriptError         = NewClass(ObjectClass, "ScriptError", ExceptionClass)
	LoadError           = NewClass(ObjectClass, "LoadError", ScriptError)
	NotImplementedError = NewClass(ObjectClass, "NotImplementedError", ScriptError)
	SyntaxError         = NewClass(ObjectClass, "SyntaxError", ScriptError)
	SecurityError       = NewClass(ObjectClass, "SecurityError", ExceptionClass)
	SignalException     = NewClass(ObjectClass, "SignalException", ExceptionClass)
	Interrupt           = NewClass(ObjectClass, "Interrupt", SignalException)
	SystemExit          = NewClass(ObjectClass, "SystemExit", ExceptionClass)
	SystemStackError    = NewClass(ObjectClass, "SystemStackError", ExceptionClass)

	StandardError             = NewClass(ObjectClass, "StandardError", ExceptionClass)
	ArgumentError             = NewClass(ObjectClass, "ArgumentError", StandardError)
	UncaughtThrowError        = NewClass(ObjectClass, "UncaughtThrowError", ArgumentError)
	EncodingError             = NewClass(ObjectClass, "EncodingError", StandardError)
	FiberError                = NewClass(ObjectClass, "FiberError", StandardError)
	IOError                   = NewClass(ObjectClass, "IOError", StandardError)
	EOFError                  = NewClass(ObjectClass, "EOFError", IOError)
	IndexError                = NewClass(ObjectClass, "IndexError", StandardError)
	KeyError                  = NewClass(ObjectClass, "KeyError", IndexError)
	StopIteration             = NewClass(ObjectClass, "StopIteration", IndexError)
	LocalJumpError            = NewClass(ObjectClass, "LocalJumpError", StandardError)
	NameError                 = NewClass(ObjectClass, "NameError", StandardError)
	NoMethodError             = NewClass(ObjectClass, "NoMethodError", NameError)
	NoMatchingPatternError    = NewClass(ObjectClass, "NoMatchingPatternError", StandardError)
	NoMatchingPatternKeyError = NewClass(ObjectClass, "NoMatchingPatternKeyError", NoMatchingPatternError)
	RangeError                = NewClass(ObjectClass, "RangeError", StandardError)
	FloatDomainError          = NewClass(ObjectClass, "FloatDomainError", RangeError)
	RegexpError               = NewClass(ObjectClass, "RegexpError", StandardError)
	RuntimeError              = NewClass(ObjectClass, "RuntimeError", StandardError)
	FrozenError               = NewClass(ObjectClass, "FrozenError", RuntimeError)
	SystemCallError           = NewClass(ObjectClass, "SystemCallError", StandardError)
	ThreadError               = NewClass(ObjectClass, "ThreadError", StandardError)
	TypeError                 = NewClass(ObjectClass, "TypeError", StandardError)
	ZeroDivisionError         = NewClass(ObjectClass, "ZeroDivisionError", StandardError)

	RiskFlowPolicyError   = NewClass(ObjectClass, "RiskFlowPolicyError", StandardError)
	RiskFlowRejectedError = NewClass(ObjectClass, "RiskFlowRejectedError", RiskFlowPolicyError)
	GrantDeniedError      = NewClass(ObjectClass, "GrantDeniedError", RiskFlowPolicyError)
)

// NoAllocator is the allocator of a class whose instances new cannot make.
func NoAllocator(c *Call, class *Class) Value {
	return c.Raise(TypeError, "allocator undefined for %s", class)
}

// declareBuiltin enters the runtime's own classes in the core table.
func declareBuiltin(b *Builder) {
	for _, k := range []*Class{
		BasicObjectClass, KernelModule, ComparableModule, EnumerableModule, MainSingleton,
		NoMemoryError, ScriptError, LoadError, NotImplementedError, SyntaxError, SecurityError,
		SignalException, Interrupt, SystemExit, SystemStackError, StandardError, ArgumentError,
		UncaughtThrowError, EncodingError, FiberError, IOError, EOFError, IndexError, KeyError,
		StopIteration, LocalJumpError, NameError, NoMethodError, NoMatchingPatternError,
		NoMatchingPatternKeyError, RangeError, FloatDomainError, RegexpError, RuntimeError,
		FrozenError, SystemCallError, ThreadError, TypeError, ZeroDivisionError,
		RiskFlowPolicyError, RiskFlowRejectedError, GrantDeniedError, CompatibilityError,
	} {
		b.Class(k)
	}
	for _, k := range []*Class{NilClass, TrueClass, FalseClass, IntegerClass, FloatClass, SymbolClass} {
		b.Class(k).Allocator(NoAllocator).Static().Undef("new")
	}
	for _, k := range []*Class{ProcClass, ClassClass} {
		b.Class(k).Allocator(NoAllocator)
	}
	b.Class(ObjectClass).Include(KernelModule)
	b.Class(NumericClass).Include(ComparableModule)
	b.Class(SymbolClass).Include(ComparableModule)
	b.Class(RangeClass).Include(EnumerableModule)
	b.Class(ModuleClass).Allocator(func(c *Call, class *Class) Value { return c.NewAnonymousModule(class).Value() })
	b.Class(ExceptionClass).Allocator(func(c *Call, class *Class) Value { return NewData(c, class, Exception{}) })
	b.Class(StringClass).Include(ComparableModule).Allocator(func(c *Call, class *Class) Value {
		return c.Adopt(c.NewStringAs("", Binary), class)
	})
	b.Class(ArrayClass).Include(EnumerableModule).Allocator(func(c *Call, class *Class) Value {
		return c.Adopt(c.NewArray(0).Value(), class)
	})
	b.Class(HashClass).Include(EnumerableModule).Allocator(func(c *Call, class *Class) Value {
		return c.Adopt(c.NewHash(0).Value(), class)
	})
}
