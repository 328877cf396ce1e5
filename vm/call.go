package vm

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"sync"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/vm/effect"
)

// Value is a script's value, with its labels. It is opaque: a [Call] of the
// interpreter it came from reads it, even a much later one. The zero Value is nil.
type Value struct {
	value  rt.Value
	owner  *rt.Interp
	origin origin
}

// Error is a Ruby exception. A native returns one to raise it, and is given one
// when script code that it called has raised.
type Error struct {
	// Class names a built-in exception class, or one of the module's.
	Class   string
	Message string

	raised *rt.Unwind
	owner  *rt.Interp
	origin origin
}

func (e *Error) Error() string { return e.Message + " (" + e.Class + ")" }

// ErrEnded is what a [Call] returns once there is nothing left for its native to
// do: the block used break or return, the run was stopped, or the native has
// already returned. The native should return at once; its result is ignored.
var ErrEnded = errors.New("vm: the call has ended")

// Call is one call of a native. Whatever it reads labels its result and its
// errors. Where a method takes any, that is Go data or a [Value].
type Call struct {
	function *Function
	classes  map[string]*rt.Class
	ctx      context.Context
	owner    *rt.Interp
	self     rt.Value
	args     []rt.Value
	keywords map[string]rt.Value
	block    *rt.Proc
	gated    *toolcall.Call
	subjects []ifc.Subject

	// tape is set if the interpreter keeps a journal, and transcript if a replay
	// is not to run this native.
	tape       rt.Tape
	transcript *transcript
	simulating bool

	// mu is held while the native's goroutine uses the interpreter, which it may
	// until call is nil.
	mu      sync.Mutex
	call    *rt.Call
	leaving *rt.Unwind
}

// Context ends when the run is cancelled or out of time.
func (c *Call) Context() context.Context { return c.ctx }

// Self is the receiver.
func (c *Call) Self() Value { return c.wrap(c.self) }

// Args is the positional arguments.
func (c *Call) Args() []Value {
	values := make([]Value, len(c.args))
	for i, v := range c.args {
		values[i] = c.wrap(v)
	}
	return values
}

// Arg is positional argument i, or nil if it was left out.
func (c *Call) Arg(i int) Value { return c.wrap(rt.Args(c.args).At(i)) }

// Keyword is a keyword argument, and whether it was given.
func (c *Call) Keyword(name string) (Value, bool) {
	v, given := c.keywords[name]
	return c.wrap(v), given
}

// Block is the block as a proc, which may be kept, and whether there is one.
func (c *Call) Block() (Value, bool) {
	if c.block == nil {
		return Value{}, false
	}
	return c.wrap(c.block.Value()), true
}

// Subjects is what the gate judged for each of [Function.ActsOn] that was given,
// a file by its canonical path. Acting on these leaves no room for a swapped link.
func (c *Call) Subjects() []ifc.Subject { return c.subjects }

// Decode reads v into the Go variable that target points at: a scalar, a big.Int,
// a time.Time, a slice, a map, a struct, the payload of an object or, for a
// pointer to any, whichever fits. A mismatch is a TypeError.
func (c *Call) Decode(v Value, target any) error { return c.decode(v, target, "the argument") }

func (c *Call) decode(v, target any, name string) error {
	return c.do(func(rc *rt.Call) {
		c.note(rc, stepDecode, name, v)
		step := c.origin().step
		to := reflect.ValueOf(target)
		if to.Kind() != reflect.Pointer || to.IsNil() {
			rc.Raise(rt.TypeError, "Decode needs a pointer, not a Go %T", target)
		}
		value := c.from(v)
		if _, ok := rt.As[convert.Object](rc, value); ok && !rc.IsFrozen(value) {
			rc.Mutate(value) // the native may store what it reads in the payload
		}
		plain := convert.ToGo(rc, value)
		c.gated.Recheck()
		if step != nil && c.tape.Witness(data.Plain(plain)) != nil {
			rc.CheckLive()
		}
		if err := data.Assign(to.Elem(), plain, name); err != nil {
			if step != nil {
				step.Mismatch = err.Error()
			}
			rc.Raise(rt.TypeError, "%s", err)
		}
	})
}

// Yield calls the block.
func (c *Call) Yield(args ...any) (Value, error) {
	return c.produce(stepYield, "", args, func(rc *rt.Call) rt.Value { return rc.YieldAll(c.fromAll(args)...) })
}

// Invoke calls a proc, even one whose method and evaluation have long ended.
func (c *Call) Invoke(proc Value, args ...any) (Value, error) {
	return c.invoke(append([]any{proc}, args...))
}

func (c *Call) invoke(all []any) (Value, error) {
	return c.produce(stepInvoke, "", all, func(rc *rt.Call) rt.Value {
		return rc.CallProc(rc.Proc(c.from(all[0])), c.fromAll(all[1:])...)
	})
}

// Send calls a public method.
func (c *Call) Send(receiver any, method string, args ...any) (Value, error) {
	return c.produce(stepSend, method, append([]any{receiver}, args...), func(rc *rt.Call) rt.Value {
		return rc.SendWith(c.from(receiver), rc.NewSymbol(method), rt.Invocation{Args: c.fromAll(args), Public: true})
	})
}

// Truthy reports whether v is neither nil nor false.
func (c *Call) Truthy(v Value) (truthy bool, err error) { return c.truthy(v) }

func (c *Call) truthy(v any) (truthy bool, err error) {
	err = c.do(func(rc *rt.Call) {
		c.note(rc, stepTruthy, "", v)
		truthy = rc.Truthy(c.from(v))
		c.gated.Recheck()
	})
	return truthy && err == nil, err
}

// Equal is the script's a == b.
func (c *Call) Equal(a, b any) (bool, error) {
	answer, err := c.Send(a, "==", b)
	if err != nil {
		return false, err
	}
	return c.Truthy(answer)
}

// Compare is the sign of the script's a <=> b, and an ArgumentError if that is nil.
func (c *Call) Compare(a, b any) (order int, err error) {
	err = c.do(func(rc *rt.Call) {
		c.note(rc, stepCompare, "", a, b)
		sign := rc.Compare(c.from(a), c.from(b))
		c.gated.Recheck()
		order = sign
	})
	return order, err
}

// Source says that the result comes from subject, and so has the label that the
// policy gives it.
func (c *Call) Source(subject ifc.Subject) error {
	return c.do(func(rc *rt.Call) {
		c.note(rc, stepSource, subject.Name, int(subject.Kind))
		c.gated.Source(subject)
	})
}

// Origins returns the origins of all that has reached the call so far. A native that
// stores data outside the interpreter keeps them with it.
func (c *Call) Origins() (origins []ifc.Provenance, err error) {
	err = c.do(func(*rt.Call) { origins = c.gated.Reaching() })
	return origins, err
}

// AddOrigins labels the result with origins that were stored with its data.
func (c *Call) AddOrigins(origins ...ifc.Provenance) error {
	text, err := json.Marshal(origins)
	if err != nil {
		return err
	}
	return c.do(func(rc *rt.Call) {
		c.note(rc, stepOrigins, string(text))
		c.gated.AddOrigins(origins)
	})
}

// Print writes to the script's $stdout.
func (c *Call) Print(text string) error {
	return c.do(func(rc *rt.Call) {
		c.note(rc, stepPrint, text)
		rc.Print(effect.Stdout, text)
	})
}

// Effects is the interpreter's effect handler.
func (c *Call) Effects() effect.Handler {
	switch {
	case c.transcript != nil:
		return c.tape.Unrecorded() // a replay will not make these calls
	case c.tape != nil:
		return taped{c.owner.Effects}
	}
	return c.owner.Effects
}

func (c *Call) wrap(v rt.Value) Value { return Value{value: v, owner: c.owner} }

func (c *Call) from(v any) rt.Value { return convert.FromGo(c.gated.Call, v, c.unwrap) }

// unwrap returns the script's value that v stands for, if it stands for one.
func (c *Call) unwrap(v any) (rt.Value, bool) {
	value, ok := v.(Value)
	if d, recorded := v.(data.Datum); recorded {
		value, ok = c.recalled(d)
	}
	if ok && value.owner != nil && value.owner != c.owner {
		c.gated.Raise(rt.TypeError, "a value of one interpreter was given to another")
	}
	return value.value, ok
}

func (c *Call) fromAll(args []any) []rt.Value {
	values := make([]rt.Value, len(args))
	for i, arg := range args {
		values[i] = c.from(arg)
	}
	return values
}

func (c *Call) produce(op uint8, name string, args []any, work func(rc *rt.Call) rt.Value) (v Value, err error) {
	err = c.do(func(rc *rt.Call) {
		c.note(rc, op, name, args...)
		v = Value{work(rc), c.owner, c.origin()}
	})
	return v, err
}
