package adjutant

import (
	"cmp"
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/machine"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/vm/effect"
)

// Config says what an interpreter's scripts may do.
type Config struct {
	// Policy is required. ifc.RejectAll is the explicit way to have none.
	Policy *ifc.Policy
	// Decide answers when the policy asks. It is required.
	Decide ifc.DecideFunc
	// Effects is the world that scripts act on. Nil means empty files in memory, with
	// the real clock and random bytes, and output that is only in each [Result].
	Effects effect.Handler
	// Limits bound each evaluation. A zero field takes the policy's value, and
	// failing that the one in [DefaultLimits].
	Limits ifc.Limits
	// Audit, if set, records every decision before its effect.
	Audit ifc.Recorder
	// LoadPath lists the folders in which require looks for pure Ruby, as ruby -I does.
	// Reading them must be granted.
	LoadPath []string
	// Args is the scripts' ARGV.
	Args []string
	// Value says what becomes of a script's last value.
	Value ValueMode
	// BriefResults leaves the output and the decisions out of each [Result], which spares
	// memory. The effect handler, the audit log and a rehearsal still get them.
	BriefResults bool
	// Journal has the interpreter keep a [Journal], which pausing, restoring and
	// rehearsing need.
	Journal bool
	// StateDir is where plans and journals are remembered once they have been used,
	// with what it takes to put a plan's files back. Scripts cannot reach
	// it. Empty means the user's state folder if Effects is effects.OS itself. For
	// any other handler it means that nothing outlasts the call that used them.
	StateDir string
	// LookAhead has one ask cover as many of a script's calls as can be foreseen. Decide must
	// then show the person [ifc.Request.Later], as [ifc.Request.Text] does. It implies Journal.
	LookAhead bool
	// OtherTools says that the scripts' author may know private things from elsewhere than
	// this interpreter, so that only a trusted destination is sent anything unasked.
	OtherTools bool
	// MaxRecord lowers the bound on the bytes that one evaluation records, which is half
	// the memory limit. An evaluation that passes it goes on, but cannot pause.
	MaxRecord int64
}

// ValueMode says how [Result.Value] is filled.
type ValueMode uint8

// The modes.
const (
	ValueAsGo    ValueMode = iota // plain Go data
	ValueAsText                   // the string that inspect gives
	ValueDropped                  // nil, and nothing is released to the caller
)

// DefaultLimits gives the limits that hold where none is set. They are well
// above everyday work, and only steps are unlimited.
func DefaultLimits() ifc.Limits {
	return ifc.Limits{
		Timeout: time.Minute, MaxMemory: 512 << 20, MaxSteps: math.MaxInt64,
		MaxOutput: 64 << 20, MaxCalls: 100_000, MaxDepth: 10_000, MaxHandles: 256,
		MaxThreads: 10_000, MaxConcurrent: 64, MaxPerServer: 20,
	}
}

// deepest keeps Go's stack, of which a level can take some kilobytes, inside
// the limit past which the process dies.
const deepest = 100_000

// The errors of an interpreter that cannot be used now.
var (
	ErrBusy   = errors.New("adjutant: the interpreter is in use by another goroutine or by a running script; give each its own")
	ErrClosed = errors.New("adjutant: the interpreter is closed")
)

// Interpreter runs one conversation's scripts. Locals, globals, constants,
// methods and labels last from one evaluation to the next. It does one thing at
// a time, and answers a second with [ErrBusy].
type Interpreter struct {
	// Nothing that the core holds leads back to the Interpreter that a host has, so
	// the collector can tell when the host has dropped it.
	*core
}

type core struct {
	rt       *rt.Interp
	gate     gate.Config
	busy     atomic.Bool
	limits   ifc.Limits
	args     []string
	value    ValueMode
	registry modules.Registry
	// locals names the top-level locals, in the order of their registers.
	locals   []string
	loader   script.Loader
	assessor script.Assessor
	// shown and read spare Shown and Read the work of listing the same origins again.
	shown, read originList
	// conversation keeps the state, and tape records the turn. They are nil without Config.Journal.
	conversation *conversation.Conversation[*Result]
	tape         *journal.Tape
	journals     bool // unlike those, it can be read without acquire
	// lasting, if set, is told of each call that cannot be undone, before it is made.
	lasting func(call string) error
	// config is what Fork starts from.
	config Config
}

// New makes an interpreter.
func New(config Config) (*Interpreter, error) {
	switch {
	case config.Policy == nil:
		return nil, errors.New("adjutant: Config.Policy is required; ifc.RejectAll() is the way to allow nothing")
	case config.MaxRecord < 0:
		return nil, errors.New("adjutant: Config.MaxRecord is negative; leave it zero for the default")
	case config.Decide == nil:
		return nil, errors.New("adjutant: Config.Decide is required; one that returns ifc.Decision{} denies every ask")
	}
	limits, err := mergeLimits(config.Limits, config.Policy.Limits())
	if err != nil {
		return nil, err
	}
	if config.Effects == nil {
		config.Effects = newEmptyWorld()
	}
	if config.Policy, err = config.protectedPolicy(); err != nil {
		return nil, err
	}
	modules.Core()
	config.Journal = config.Journal || config.LookAhead
	in := &Interpreter{&core{limits: limits, args: config.Args, value: config.Value, journals: config.Journal, config: config}}
	if in.registry.LoadPath, err = script.ResolveLoadPath(config.Effects, config.LoadPath); err != nil {
		return nil, err
	}
	in.gate = gate.Config{Policy: config.Policy, Decide: config.Decide, Recorder: config.Audit, OtherTools: config.OtherTools}
	if config.LookAhead {
		config.Decide = in.askingOnce(config.Decide)
	}
	if config.Journal {
		in.conversation = conversation.New(recorded{in}, &journal.Tape{
			World: config.Effects, Policy: config.Policy, Ask: config.Decide, Audit: config.Audit,
			MaxBytes: int(min(cmp.Or(config.MaxRecord, math.MaxInt64), limits.MaxMemory/2)), MaxPlanBytes: int(limits.MaxMemory / 2),
		})
	} else {
		in.start(config.Effects, nil)
	}
	// A parked enumerator is a goroutine, which would keep its interpreter for ever.
	handle := &Interpreter{in.core}
	runtime.AddCleanup(handle, func(dropped *Interpreter) { _ = dropped.Close() }, in)
	return handle, nil
}

// start gives the interpreter a new runtime, which takes over the labels of the
// previous one, if there is one.
func (in *Interpreter) start(world effect.Handler, previous *rt.Interp) {
	in.rt, in.locals = machine.New(modules.Builtins()), nil
	in.loader = script.Loader{Registry: &in.registry}
	in.assessor = script.NewAssessor(in.rt, &in.loader)
	config := in.gate
	if previous != nil {
		in.rt.Labels, config.Previous = previous.Labels, previous.Gate
	}
	in.rt.Init(&in.loader, world, config)
	if in.tape != nil {
		in.rt.Tape, in.rt.Allowed = in.tape, in.allowed
		in.rt.MakeRepeatable(in.tape.Identity)
	}
}

func mergeLimits(host, policy ifc.Limits) (ifc.Limits, error) {
	d := DefaultLimits()
	l := ifc.Limits{
		Timeout:       cmp.Or(host.Timeout, policy.Timeout, d.Timeout),
		MaxMemory:     min(cmp.Or(host.MaxMemory, policy.MaxMemory, d.MaxMemory), math.MaxInt>>4),
		MaxSteps:      cmp.Or(host.MaxSteps, policy.MaxSteps, d.MaxSteps),
		MaxOutput:     cmp.Or(host.MaxOutput, policy.MaxOutput, d.MaxOutput),
		MaxCalls:      cmp.Or(host.MaxCalls, policy.MaxCalls, d.MaxCalls),
		MaxDepth:      cmp.Or(host.MaxDepth, policy.MaxDepth, d.MaxDepth),
		MaxHandles:    cmp.Or(host.MaxHandles, policy.MaxHandles, d.MaxHandles),
		MaxThreads:    cmp.Or(host.MaxThreads, policy.MaxThreads, d.MaxThreads),
		MaxConcurrent: cmp.Or(host.MaxConcurrent, policy.MaxConcurrent, d.MaxConcurrent),
		MaxPerServer:  cmp.Or(host.MaxPerServer, policy.MaxPerServer, d.MaxPerServer),
	}
	switch {
	case min(int64(l.Timeout), l.MaxMemory, l.MaxSteps, l.MaxOutput, l.MaxCalls) < 0,
		min(l.MaxDepth, l.MaxHandles, l.MaxThreads, l.MaxConcurrent, l.MaxPerServer) < 0:
		return l, errors.New("adjutant: a limit is negative; leave it zero for the default")
	case l.MaxDepth > deepest:
		return l, errors.New("adjutant: the depth limit can be at most 100000")
	}
	return l, nil
}

// acquire takes the interpreter for one operation, which ends with release.
func (in *Interpreter) acquire() error {
	if !in.busy.CompareAndSwap(false, true) {
		return ErrBusy
	}
	if in.rt == nil {
		in.release()
		return ErrClosed
	}
	return nil
}

func (in *Interpreter) release() { in.busy.Store(false) }

// Raise adds origins to the control label of later evaluations. It is for what the
// scripts' author has seen by a route other than this interpreter.
func (in *Interpreter) Raise(origins ...ifc.Provenance) error {
	if err := in.acquire(); err != nil {
		return err
	}
	defer in.release()
	if in.conversation == nil {
		conversation.Raise(in.rt, origins)
	} else {
		in.conversation.Show(origins)
	}
	return nil
}

// Lower empties the control label, once the host knows that the script's author
// no longer holds what raised it. The reason goes in the audit log.
func (in *Interpreter) Lower(reason string) error {
	if err := in.acquire(); err != nil {
		return err
	}
	defer in.release()
	return in.hostTurn(journal.Input{Action: journal.Lower, Name: reason}, func() error { return in.rt.Gate.Lower(reason) })
}

// Reset forgets all that scripts have defined: variables, methods, classes and
// required libraries. The control label, the labels of files and the remembered
// answers stay, since the scripts' author remembers what it saw. So do the
// registered modules, loaded as they were.
func (in *Interpreter) Reset() error {
	if err := in.acquire(); err != nil {
		return err
	}
	defer in.release()
	return in.hostTurn(journal.Input{Action: journal.Reset}, in.reset)
}

func (in *Interpreter) reset() error {
	previous := in.rt
	previous.Close()
	in.start(previous.Effects, previous)
	return in.enter(func(c *rt.Call) {
		for _, library := range previous.Loaded() {
			if in.registry.IsAdded(library) {
				c.Load(library)
			}
		}
	})
}

// Close frees all that the interpreter holds. Closing twice is harmless. An interpreter
// that is dropped without it is closed when Go collects it.
func (in *Interpreter) Close() error {
	if err := in.acquire(); errors.Is(err, ErrClosed) {
		return nil
	} else if err != nil {
		return err
	}
	defer in.release()
	in.rt.Close()
	in.rt, in.locals, in.loader, in.assessor = nil, nil, script.Loader{}, script.Assessor{}
	in.conversation, in.tape = nil, nil
	return nil
}
