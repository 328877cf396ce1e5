package rt

import (
	"reflect"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Image is all that an interpreter keeps alive between evaluations. It is immutable.
//
// Data holds, in this order: a table of strings; the labels; the loaded libraries;
// a shell for each object, which is enough to allocate it; the roots; the body of
// each object that needs one; and the numbers that scripts have seen of objects.
// A reference is the number of a shell, so neither side recurses over the heap.
type Image struct {
	Data []byte
	// Texts holds the bytes of long strings, shared with the interpreter.
	Texts []string
	// Partial says that something alive was replaced by a value that raises when used.
	Partial bool
}

// Size returns the number of bytes in the image.
func (im *Image) Size() int {
	size := len(im.Data)
	for _, text := range im.Texts {
		size += len(text)
	}
	return size
}

// How a value starts. The mark of a labelled one is followed by the label's number.
const (
	markNil     = 'n'
	markFalse   = 'f'
	markTrue    = 't'
	markInt     = 'i'
	markFloat   = 'd'
	markSymbol  = 's'
	markObject  = 'o'
	markMissing = 'm'

	markLabelled = 0x80
)

// How a shell starts.
const (
	shellString   = 's'
	shellLongText = 'T'
	shellBig      = 'b'
	shellArray    = 'a'
	shellHash     = 'h'
	shellRange    = 'r'
	shellProc     = 'p'
	shellObject   = 'o'
	shellData     = 'd'
	shellClass    = 'c'
	shellMain     = 'M'
	shellShared   = 'C'
	shellMeta     = 'S' // of a shared class
)

// The bits of a shell's second byte.
const (
	bitFrozen     = 1
	bitLabelled   = 2 // the content label's number follows
	bitOwnClass   = 4 // its body starts with its class, which is not the usual one of its kind
	bitByIdentity = 8
	bitOpenKeys   = 16
)

// onceGlobal starts the hidden global of a regexp with the flag o. Its number means
// something in one process only, so it is not saved.
const onceGlobal = "%once"

type savedRoots struct {
	Main        Value
	Locals      []string
	Top         []Value
	Definee     *Scoping
	Overlays    []savedOverlay
	Globals     map[string]*global
	State       []Value
	LineNumber  Value
	Outlets     [2]outlet
	EverRead    gate.Label
	Definitions uint32
	Cramped     bool
}

// savedOverlay leaves out what loading a library puts there.
type savedOverlay struct {
	Class     *Class
	Table     table
	Variables savedVariables
	Frozen    bool
}

type savedVariables struct {
	Names  []*Symbol
	Values []Value
}

type savedClass struct {
	Name              string
	Super             *Class
	Module, Singleton bool
	Attached          Value
	Variables         *savedVariables // of the string, array or hash that is attached
	Allocate          Allocator
	SlotHint          uint8
	Identity          uint64
	Table             table
}

type savedProc struct {
	Self    Value
	Definee *Scoping
	Lambda  bool

	Code  *Code
	Scope *savedScope

	Arity  int
	Symbol *Symbol
	Fn     Func
	Held   HeldFunc
	Holds  []Value
}

// savedScope has locals by name, since another release may number them otherwise.
type savedScope struct {
	Top     bool // it is Interp.Top
	Self    Value
	Locals  map[string]Value
	Outer   *savedScope
	Block   *Proc
	Definee *Scoping
}

// savedFunc is written as a script, and a place in it.
type savedFunc struct{ Func *bytecode.Func }

// place tells a function from the others of its script. Only code that the compiler
// repeats, such as an ensure clause, has a repeat other than 0.
type place struct {
	method, block bool
	pos           bytecode.Pos
	repeat        int
}

// places returns the place of each function of a script.
func places(top *bytecode.Func) map[*bytecode.Func]place {
	all, repeats := map[*bytecode.Func]place{}, map[place]int{}
	var visit func(fn *bytecode.Func)
	visit = func(fn *bytecode.Func) {
		first := place{method: fn.Kind == bytecode.Method, block: fn.Kind == bytecode.Block, pos: fn.Pos}
		p := first
		p.repeat = repeats[first]
		repeats[first]++
		all[fn] = p
		for _, child := range fn.Children {
			visit(child)
		}
	}
	visit(top)
	return all
}

// savedIdentities is what scripts have seen of objects' numbers, and of Class#subclasses.
type savedIdentities struct {
	Objects []Value
	Numbers []uint64
	Classes []*Class
}

// usualClass returns the class of most objects of a kind, or nil.
func usualClass(k Kind) *Class {
	switch k {
	case KindString:
		return StringClass
	case KindBig:
		return IntegerClass
	case KindArray:
		return ArrayClass
	case KindHash:
		return HashClass
	case KindRange:
		return RangeClass
	case KindProc:
		return ProcClass
	}
	return nil
}

// hasBody reports whether an object's shell is not all of it.
func hasBody(k Kind, ownClass bool) bool { return ownClass || k != KindString && k != KindBig }

// referenceTypes lists the pointers to objects that a payload may hold, with their kinds.
var referenceTypes = map[reflect.Type]Kind{
	reflect.TypeFor[*Symbol](): KindSymbol, reflect.TypeFor[*String](): KindString, reflect.TypeFor[*Array](): KindArray,
	reflect.TypeFor[*Hash](): KindHash, reflect.TypeFor[*Range](): KindRange, reflect.TypeFor[*Proc](): KindProc,
	reflect.TypeFor[*Class](): KindClass,
}

// unsavedTypes lists the pointers that make a payload one that cannot be kept.
var unsavedTypes = []reflect.Type{reflect.TypeFor[*Interp](), reflect.TypeFor[*Call](), reflect.TypeFor[*Frame](), reflect.TypeFor[*Scope]()}

// special makes an entry of a graph codec's Special table.
func special[T any](table map[reflect.Type]func(reflect.Value) error, handle func(*T) error) {
	table[reflect.TypeFor[T]()] = func(v reflect.Value) error { return handle(v.Addr().Interface().(*T)) }
}
