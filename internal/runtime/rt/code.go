package rt

import (
	"math/big"
	"unsafe"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Scoping is the class that code is written in, or that class_eval or
// instance_eval has put it in.
type Scoping struct {
	Class *Class
	Outer *Scoping // nil at the top level
	// Visibility is what def gives a method from here on.
	Visibility Visibility
	// Instance stands in for a nil Class: def goes to its singleton class.
	Instance Value
	// Using lists the calls of using that were made in this scope.
	Using []Activation
}

// Code is a compiled function as one interpreter runs it in one class: its
// constants as values, and its inline caches. It is linked on first use.
type Code struct {
	// Start is the first instruction, and nil until the code is linked.
	Start *Instr
	// Size is the bytes of stack that a frame needs.
	Size uintptr
	// Arity is the number of parameters when all are required, and otherwise -1.
	// It is -1 too until the code is linked.
	Arity int32
	// BlockArity is how many values a yield can put straight in the registers.
	BlockArity int32

	Constants []Value
	Sites     []Site
	Ivars     []IvarCache
	Consts    []ConstCache
	Children  []*Code
	Names     []*Symbol
	Keywords  []*Symbol

	Func    *bytecode.Func
	Scoping *Scoping
	// Method is the method that the code is, or is a block of.
	Method *Method
	// Library marks a library's own Ruby, which scripts do not see in positions.
	Library bool
	// MarksKeywords is set by ruby2_keywords: keywords that end up in the splat
	// get [KeywordsMark], and become keywords again when they are splatted.
	MarksKeywords bool
	outer         *Code // the function that a block is written in
	mark          uint8
}

// KeywordsMark is the hidden instance variable of a hash that stands for keywords.
var KeywordsMark = Intern("ruby2_keywords")

// Site is the inline cache of one call.
type Site struct {
	Class  *Class
	Code   *Code // set when the method is script code that takes these arguments as they lie
	Method *Method
	// Initialize is the native that a call of new goes on to.
	Initialize *Method
	// Record is set in its place when nothing need be called.
	Record *Record
	Epoch  uint32
	// Receiver and Positional repeat the Spec, to save a load.
	Receiver   uint16
	Positional uint16
	// Route is how the VM makes a call that hits.
	Route uint8
	// Simple says that the arguments are only positional, with no splat or block.
	Simple bool
	Ivar   IvarCache
	// Other is the cache for the next class that the site has seen.
	Other *Site

	// Passed is the proc of the symbol that was last written after &.
	Passed      *Proc
	PassedEpoch uint32

	Name     *Symbol
	Keywords []*Symbol
	Spec     *bytecode.Site
}

// ConstCache is the inline cache of one constant reference.
type ConstCache struct {
	Value Value
	Epoch uint32
	Scope Value // for Scope::Name
	Name  *Symbol
}

// scratchRegisters follow every frame, for the operands of a method that an
// operator falls back to.
const scratchRegisters = 4

// NewCode prepares fn to run in scoping, as part of method if that is not nil.
func NewCode(fn *bytecode.Func, scoping *Scoping, method *Method) *Code {
	library := len(fn.File) > 0 && fn.File[0] == LibraryFilePrefix[0]
	return &Code{Func: fn, Scoping: scoping, Method: method, Arity: -1, BlockArity: -1, Library: library}
}

// LibraryFilePrefix starts the file name under which a library's Ruby is
// compiled. No script's name can start with it.
const LibraryFilePrefix = "\x00"

// Link makes code ready to run.
func (in *Interp) Link(code *Code) {
	fn := code.Func
	in.charge(code.bytes())
	code.Constants = make([]Value, len(fn.Constants))
	for i, k := range fn.Constants {
		code.Constants[i] = in.ConstantOf(k)
	}
	code.Sites = make([]Site, len(fn.Sites))
	for i := range fn.Sites {
		spec, site := &fn.Sites[i], &code.Sites[i]
		site.Spec, site.Name, site.Keywords = spec, Intern(spec.Name), internAll(spec.Keywords)
		site.Receiver, site.Positional = uint16(spec.Receiver), uint16(spec.Positional)
		site.Simple = !spec.Splat && !spec.KeywordHash && !spec.BlockPass && !spec.OwnBlock && spec.Block < 0 && len(spec.Keywords) == 0
	}
	code.Ivars = make([]IvarCache, len(fn.Ivars))
	for i, name := range fn.Ivars {
		code.Ivars[i].Name = Intern(name)
	}
	code.Consts = make([]ConstCache, len(fn.Consts))
	for i, name := range fn.Consts {
		code.Consts[i].Name = Intern(name)
	}
	code.Children = make([]*Code, len(fn.Children))
	for i, child := range fn.Children {
		if child.Kind == bytecode.Block {
			code.Children[i] = NewCode(child, code.Scoping, code.Method)
			code.Children[i].outer = code
		}
	}
	code.Names = internAll(fn.Names)
	p := &fn.Params
	for _, k := range p.Keywords {
		code.Keywords = append(code.Keywords, Intern(k.Name))
	}
	if p.Optional+p.Post+len(p.Keywords) == 0 && !p.Rest && !p.KeywordRest && !p.NoKeywords && p.Block == p.OwnBlock {
		code.Arity = int32(p.Required)
		if !p.TrailingComma {
			code.BlockArity = code.Arity
		}
	}
	code.Size = uintptr((fn.Registers + scratchRegisters) * valueSize)
	code.Start = code.linkInstructions()
}

// ConstantOf is the value of a bytecode constant, or Missing for one that a
// library has to make.
func (in *Interp) ConstantOf(k any) Value {
	switch k := k.(type) {
	case int64:
		return Int(k)
	case float64:
		return Float(k)
	case *big.Int:
		return in.Call.NewInteger(k)
	case bytecode.Symbol:
		return Intern(string(k)).Value()
	case string:
		s := in.RawNewString(k)
		s.flags |= flagFrozen
		s.scan()
		return s.Value()
	case bytecode.Bytes:
		s := in.RawNewString(k.Text)
		s.SetEncoding(Binary)
		if k.ASCII {
			s.SetEncoding(USASCII)
		}
		s.flags |= flagFrozen
		s.scan()
		return s.Value()
	}
	return Missing
}

func internAll(names []string) []*Symbol {
	if len(names) == 0 {
		return nil
	}
	symbols := make([]*Symbol, len(names))
	for i, name := range names {
		symbols[i] = Intern(name)
	}
	return symbols
}

func (code *Code) bytes() int {
	fn := code.Func
	return 256*(1+len(fn.Children)) + int(instrSize)*len(fn.Code) + valueSize*len(fn.Constants) +
		int(unsafe.Sizeof(Site{}))*len(fn.Sites) + 48*(len(fn.Ivars)+len(fn.Consts))
}

// Outer is the code that a block is written in, or nil.
func (code *Code) Outer() *Code { return code.outer }
