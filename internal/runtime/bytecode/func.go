// Package bytecode is the form in which the compiler hands a program to the VM.
//
// A function has registers. R[0] is self. Its parameters follow, in the order
// required, optional, rest, post, keywords, keyword rest, block; then its other
// locals; then temporaries. The VM fills self and the parameters, marking an
// optional one that was not given as missing. Every other register starts out
// holding rubbish, so a function sets its own locals to nil.
//
// Locals stay in registers even when a block captures them: the block reaches
// into its parent's registers with GetOuter and SetOuter. So a local that is an
// operand is copied first if what is evaluated after it could assign to it,
// directly or by calling a block.
package bytecode

// Kind says what sort of body a function is.
type Kind uint8

// The kinds of function. Only a block sees the locals of its parent.
const (
	Top Kind = iota
	Method
	Block
	ClassBody
)

// MatchLocal names the hidden local that holds $~. It is declared by the
// nearest function that is not a block, and only if something in that function
// or its blocks reads the last match.
const MatchLocal = "$~"

// Func is one compiled body. It is immutable.
type Func struct {
	Kind Kind
	Name string // of the method or class; empty for a block or the top level
	File string
	// Source is the text of File, for showing the line of an error. It may be empty.
	Source string
	// Script is what the function was compiled as a part of. It may be nil.
	Script *Script
	Pos    Pos

	Params Params
	// Locals names R[1] onwards. A hidden local's name is not an identifier.
	// The top level starts with exactly the program's Locals, in their order,
	// and these may include the hidden ones of earlier evaluations.
	Locals []string
	// Cleared says that every local holds a value from the start, so that a binding may read it.
	Cleared bool
	// Registers counts self, the locals and the temporaries.
	Registers int
	// MatchDepth and MatchRegister locate MatchLocal, as GetOuter would with a
	// depth of 0 meaning this function. MatchRegister is 0 when there is none.
	MatchDepth, MatchRegister int

	Code      []Instr
	Positions []Pos // one for each instruction
	Handlers  []Handler

	Constants []any
	Names     []string
	Ivars     []string // one for each instruction that uses one, since each has a cache
	Consts    []string // likewise
	Keys      [][]string
	Sites     []Site
	Children  []*Func
}

// Pos is a place in the source.
type Pos struct{ Line, Column int32 }

// Symbol is a symbol constant.
type Symbol string

// Bytes is a string constant that is binary, or with ASCII set US-ASCII.
type Bytes struct {
	Text  string
	ASCII bool
}

// Regexp is a regexp constant. Compiled is the engine's program for it.
type Regexp struct {
	Source, Flags string
	Compiled      any
}

// Imaginary is an imaginary constant, of an int64, float64, *big.Int or *big.Rat.
type Imaginary struct{ Value any }

// Range is a range whose ends are each an int64 or nil.
type Range struct {
	Begin, End any
	Exclusive  bool
}

// Params is the shape of a parameter list. A parameter that destructures takes
// one hidden local, and the function's own code unpacks it.
type Params struct {
	Required, Optional, Post int
	Rest                     bool
	Keywords                 []Keyword
	KeywordRest              bool
	NoKeywords               bool
	Block                    bool
	// OwnBlock says that the code reads its block parameter from the frame. The
	// register is filled only if the locals escape, for a binding to read.
	OwnBlock      bool
	TrailingComma bool
}

// Keyword is one keyword parameter.
type Keyword struct {
	Name     string
	Required bool
}

// Site describes one call. After R[B] come, in this order, the positional
// arguments, the values of the keywords or the hash of them, and the block.
type Site struct {
	Name string
	// Receiver is the register that holds the receiver: 0 for self, a local, or B itself.
	Receiver int
	// Positional counts the positional arguments. With Splat it is 1, and that
	// one is a fresh array of them all.
	Positional int
	Splat      bool
	// Keywords names the keywords when all are distinct literal symbols.
	// Otherwise KeywordHash is set, and they are passed in one fresh hash.
	Keywords    []string
	KeywordHash bool
	// Block is the literal block's index in Children, or -1.
	Block     int
	BlockPass bool
	// OwnBlock passes the method's own block on.
	OwnBlock bool
	// Called marks a Yield that the script wrote as block.call.
	Called bool
	// OnSelf means that the receiver is implicit or written self, so private
	// methods may be called.
	OnSelf bool
	// Bare marks a lone identifier, which could have been a variable. On a
	// Super it marks an implicit one that stands in no def.
	Bare bool
}

// HandlerKind says what a handler does while the stack unwinds through it.
type HandlerKind uint8

const (
	// Rescue takes exceptions. It sets R[Register] to the exception,
	// R[Register+1] to the old $! and $! to the exception, and goes to Target.
	Rescue HandlerKind = iota
	// Ensure takes every way out but a limit. It sets R[Register] to what Resume
	// needs and R[Register+1] to the old $!, and goes to Target.
	Ensure
	// Restore sets $! to R[Register] and lets the unwinding go on. It covers the
	// bodies of rescue and ensure clauses.
	Restore
)

// Handler covers the instructions from Start up to, not including, End. Inner
// handlers come before outer ones. A JumpThrough runs the handlers that cover
// it and do not cover its target.
type Handler struct {
	Kind               HandlerKind
	Start, End, Target int
	Register           int
}

// Script is what a snapshot needs, besides File and Source, to compile a function again.
type Script struct {
	Top *Func
	// Inherited names the top-level locals that earlier evaluations had left.
	Inherited []string
	// Made is set for code that was made at run time. It belongs to one interpreter.
	Made *Made
}

// Made describes the text of an eval, or a file that a script wrote and loaded.
type Made struct {
	// Scopes names the locals around an eval, outermost first. One that the text
	// may not read is Hidden.
	Scopes [][]string
	// Mark is the memory meter's.
	Mark uint8
}

// Hidden stands in for the name of a local that an eval may not read.
const Hidden = "%hidden"

// Made returns how the function was made at run time, or nil if it was not.
func (fn *Func) Made() *Made {
	if fn.Script == nil {
		return nil
	}
	return fn.Script.Made
}
