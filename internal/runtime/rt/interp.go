package rt

import (
	"reflect"
	"sync/atomic"
	"weak"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/vm/effect"
)

// Engine runs script code for the runtime. Each method answers [Unwinding]
// rather than panic once it has entered that code. A window holds the receiver
// and then argc arguments, the last of them a hash when keywords is set.
type Engine interface {
	RunMethod(m *Method, w Window, argc int, keywords bool, block *Proc) Value
	RunBlock(p *Proc, w Window, argc int, keywords bool, block *Proc) Value
	// Yield is RunBlock with one argument, on the current call's free stack.
	// The flags are FrameEntry, and perhaps FrameRepeats.
	Yield(p *Proc, v Value, flags FrameFlags) Value
	// YieldTwo is Yield for a block that takes exactly two arguments.
	YieldTwo(p *Proc, first, second Value, flags FrameFlags) Value
	// RunFile runs a top level that has locals of its own.
	RunFile(code *Code) Value
	// RunTop runs a top level whose locals start with those kept in Interp.Top.
	RunTop(code *Code) Value
}

// Loader finds what require and require_relative name.
type Loader interface {
	// Require loads a library or raises LoadError. It reports false if the
	// library was loaded already.
	Require(c *Call, name string) bool
	// RequireRelative does the same for a file beside the calling script.
	RequireRelative(c *Call, path string) bool
	// Load runs a file, whether or not it has run before.
	Load(c *Call, path string)
	// LoadPath returns the folders that $LOAD_PATH starts with.
	LoadPath() []string
	// CompileText compiles the text of an eval under the meters, or raises.
	CompileText(c *Call, text EvalText) *bytecode.Func
	// Compile gives the bytecode of a library's Source.
	Compile(c *Call, l *Library) *bytecode.Func
}

// Interp is all the state of one interpreter. The VM embeds it.
type Interp struct {
	// Fuel is the steps that are left before the next Poll.
	Fuel int
	Fast Shortcuts
	// The epochs rise whenever a cached lookup may have become wrong.
	MethodEpoch, ConstantEpoch uint32
	// Covered is a label that the control label is known to hold.
	Covered gate.Label

	Frame *Frame
	Call  *Call
	// Pending is what an answer of Unwinding stands for.
	Pending *Unwind
	// LastError is $!.
	LastError   Value
	LastMissing MissingReason
	MaxDepth    int

	Engine   Engine
	Loader   Loader
	Builtins Builtins
	Effects  effect.Handler
	// Tape is nil unless the interpreter keeps a journal.
	Tape   Tape
	Labels gate.Labels
	Gate   *gate.Gate
	// Observe, if set, is told of each call that a native takes to the gate, and
	// again if a guard rebuilds it.
	Observe func(call gate.Call, rebuilt bool)
	// Allowed, if set, is told of each call that the gate has allowed, before it is
	// made. An error ends the run.
	Allowed func(call gate.Call) error
	// Script is what the host says about the evaluation in progress.
	Script Script
	// Top holds the top-level locals between evaluations.
	Top Scope
	// TopCode is the top level that ran last, whose locals those are.
	TopCode *Code
	// Result is the script's value, which counts as live until the evaluation ends.
	Result Value

	meters
	tracking ifc.Tracking
	// everRead holds lastRead, which spares joining it again.
	everRead, lastRead gate.Label
	// keepsSealed refuses every opening, and metSealed says that one was tried.
	keepsSealed, metSealed bool
	disk                   disk

	stack *stack
	main  Object
	plain Call

	overlays       map[*Class]*overlay
	reshaped       map[*Class][]*Class // shared classes' ancestors, once one has a new mixin
	hierarchyEpoch uint32
	definitions    uint32
	lookups        int
	methodCache    *methodCache
	rootShape      Shape
	classes        []weak.Pointer[Class]

	identities  *identities
	globals     map[*Symbol]*global
	state       map[reflect.Type]Value
	loaded      []*Library
	symbolProcs map[*Symbol]*Proc
	// symbolReader is the cache of the attribute that a proc such as &:name last read.
	symbolReader IvarCache
	coroutines   map[*Coroutine]struct{}
	lineNumber   Value
	outlets      [2]outlet
	// underWay holds the calls that had not been recorded when the present ask began.
	underWay atomic.Pointer[[]*event]
}

// Script is what a running script can learn of how it was started.
type Script struct {
	// Name is $0, Args is ARGV, and Data is the text after __END__ or nil.
	Name string
	Args []string
	Data *string
}

// Init readies an interpreter. [Boot] must have run.
func (in *Interp) Init(loader Loader, effects effect.Handler, config gate.Config) {
	in.Loader, in.Effects, in.plain.in = loader, effects, in
	in.disk.in = in
	config.Labels, config.Disk = &in.Labels, &in.disk
	in.Gate = gate.New(config)
	in.tracking = config.Policy.Tracking()
	in.MethodEpoch, in.ConstantEpoch = 1, 1
	in.Fast = allShortcuts()
	in.main.Header = Header{class: MainSingleton, kind: KindObject, flags: flagSlots}
	in.switchTo(in.newStack())
}

// Main is the top-level self.
func (in *Interp) Main() Value { return in.main.Value() }

// RawPlain is a call that is never running, for work on unlabelled values that
// cannot reach script code.
func (in *Interp) RawPlain() *Call { return &in.plain }

// Free is the stack that the current call may use.
func (in *Interp) Free() Window { return in.Call.top }

// TopScoping is a fresh top level, where def makes a private method of Object.
func TopScoping() *Scoping { return &Scoping{Class: ObjectClass, Visibility: Private} }

// RunFile runs the top level of a required file.
func (c *Call) RunFile(fn *bytecode.Func) {
	c.Decide()
	c.check(c.in.Engine.RunFile(NewCode(fn, TopScoping(), nil)))
}

// Close ends every parked coroutine.
func (in *Interp) Close() {
	for co := range in.coroutines {
		co.Close()
	}
}
