package rt

import (
	"fmt"
	"strconv"
)

// Exception is the payload of every exception. What a subclass adds, such as
// KeyError#key, is a hidden instance variable.
type Exception struct {
	// Message is nil for the default, which is the class's name.
	Message Value
	Cause   Value
	// CauseSet stops raising from filling in Cause.
	CauseSet bool
	// Backtrace is what set_backtrace gave, or the array made from Locations.
	Backtrace Value
	// Code and Hint are for reports: a stable name for the error, and what to
	// write instead.
	Code, Hint string
	// Err is the Go error of the tool whose failure this is, or nil.
	Err   error
	trace []traceEntry
	// restored stands for trace in an exception that a snapshot has kept.
	restored []Location
}

// Trace implements [Traceable].
func (e *Exception) Trace(t *Tracer) {
	t.Value(e.Message)
	t.Value(e.Cause)
	t.Value(e.Backtrace)
	t.Bytes(cap(e.trace)*traceEntrySize + len(e.restored)*SizeOf((*Location)(nil)))
}

// Locations is where the exception was first raised, or nil if it has not been.
func (e *Exception) Locations() []Location {
	if e.restored != nil {
		return e.restored
	}
	return locate(e.trace)
}

// Locals names the local variables in scope where the exception was first raised.
func (e *Exception) Locals() (names []string) {
	if len(e.trace) > 0 {
		for code := e.trace[0].code; code != nil; code = code.outer {
			names = append(names, code.Func.Locals...)
		}
	}
	return names
}

// The hidden instance variables that the runtime sets on exceptions.
var (
	FieldName        = Intern("name")
	FieldReceiver    = Intern("receiver")
	FieldArgs        = Intern("args")
	FieldPrivateCall = Intern("private_call")
	FieldKey         = Intern("key")
	FieldMatchee     = Intern("matchee")
	FieldResult      = Intern("result")
	FieldStatus      = Intern("status")
)

// NewError makes an exception without raising it, or calling initialize.
func (c *Call) NewError(class *Class, format string, args ...any) Value {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	return NewData(c, class, Exception{Message: c.NewString(format)})
}

// Raise raises an exception, with a message as fmt.Sprintf makes it. It does not
// return; its result lets a native write `return c.Raise(…)`.
func (c *Call) Raise(class *Class, format string, args ...any) Value {
	return c.RaiseValue(c.NewError(class, format, args...))
}

// RaiseValue raises an exception object. It does not return.
func (c *Call) RaiseValue(exception Value) Value { panic(c.raising(exception)) }

// Fail is RaiseValue without a panic, for Kernel#raise. The native must return
// its answer at once.
func (c *Call) Fail(exception Value) Value { return c.Abandon(c.raising(exception)) }

func (c *Call) raising(exception Value) *Unwind {
	in := c.in
	c.read(exception.RawLabel())
	e := exception.data().payload.(*Exception)
	if e.trace == nil && e.restored == nil && !e.Backtrace.RawTruthy() {
		e.trace = in.capture(maxBacktrace)
		in.credit -= len(e.trace) * traceEntrySize
	}
	if !e.CauseSet && in.LastError.p != exception.p && !causes(exception, in.LastError) {
		e.Cause = in.LastError
	}
	e.CauseSet = e.CauseSet || e.Cause.RawTruthy()
	if c.total != 0 {
		in.labelContent(exception.RawHeader(), c.total)
		c.decideUnwinding()
	}
	return &Unwind{Kind: UnwindRaise, Value: exception}
}

// causes reports whether cause is in the chain of causes behind exception.
func causes(cause, exception Value) bool {
	for range maxBacktrace {
		if exception.RawKind() != KindData {
			break
		}
		e, ok := exception.data().payload.(*Exception)
		if !ok || exception.p == cause.p {
			return ok
		}
		exception = e.Cause
	}
	return false
}

// RaiseExcluded raises NotImplementedError for a feature that is left out on
// purpose, saying what to write instead.
func (c *Call) RaiseExcluded(feature, instead string) Value {
	exception := c.NewError(NotImplementedError, "%s is not available here: %s", feature, instead)
	exception.data().payload.(*Exception).Code = "excluded-feature"
	return c.RaiseValue(exception)
}

// RaiseName raises a NameError that knows its name and receiver.
func (c *Call) RaiseName(class *Class, receiver Value, name *Symbol, format string, args ...any) Value {
	return c.RaiseValue(c.newNameError(class, receiver, name, format, args...))
}

func (c *Call) newNameError(class *Class, receiver Value, name *Symbol, format string, args ...any) Value {
	exception := c.NewError(class, format, args...)
	c.SetIvar(exception, FieldName, name.Value())
	c.SetIvar(exception, FieldReceiver, receiver)
	return exception
}

// RaiseKey raises a KeyError that knows its key and receiver.
func (c *Call) RaiseKey(receiver, key Value, format string, args ...any) Value {
	exception := c.NewError(KeyError, format, args...)
	c.SetIvar(exception, FieldKey, key)
	c.SetIvar(exception, FieldReceiver, receiver)
	return c.RaiseValue(exception)
}

// RaiseFrozen raises FrozenError for v.
func (c *Call) RaiseFrozen(v Value) Value {
	return c.raiseFrozen(v, "can't modify frozen "+c.DispatchClass(v).String()+": ")
}

func (c *Call) raiseFrozen(v Value, prefix string) Value {
	c.Touch(v)
	shown := " ..."
	c.Guard(FieldReceiver, v, Value{}, func() { shown = c.Inspect(v) })
	exception := c.NewError(FrozenError, "%s%s", prefix, shown)
	c.SetIvar(exception, FieldReceiver, v)
	return c.RaiseValue(exception)
}

// RaiseTooDeep raises SystemStackError.
func (c *Call) RaiseTooDeep() Value { return c.Raise(SystemStackError, "stack level too deep") }

// CheckArity raises ArgumentError unless given is from least to most.
func (c *Call) CheckArity(given, least, most int) {
	if given < least || given > most {
		c.RaiseArity(given, least, most, "")
	}
}

// RaiseArity raises ArgumentError for a wrong number of arguments.
func (c *Call) RaiseArity(given, least, most int, suffix string) Value {
	expected := strconv.Itoa(least)
	if most >= Many {
		expected += "+"
	} else if most > least {
		expected += ".." + strconv.Itoa(most)
	}
	return c.Raise(ArgumentError, "wrong number of arguments (given %d, expected %s%s)", given, expected, suffix)
}

// MissingReason says why a call found no method.
type MissingReason uint8

// The reasons.
const (
	MissingMethod MissingReason = iota
	MissingVariable
	MissingPrivate
	MissingProtected
	MissingSuper
	// MissingFunction is MissingMethod for a call that could have reached a private method.
	MissingFunction
)

// MissingFor is the reason why m could not be called from outside.
func MissingFor(m *Method) MissingReason {
	if m.Visibility == Private {
		return MissingPrivate
	}
	return MissingProtected
}

// RaiseNoMethod is BasicObject#method_missing.
func (c *Call) RaiseNoMethod(receiver Value, name *Symbol, args []Value, why MissingReason) Value {
	who := c.Describe(receiver)
	if why == MissingVariable {
		c.RaiseName(NameError, receiver, name, "undefined local variable or method '%s' for %s", name, who)
	}
	format := [...]string{
		MissingMethod:    "undefined method '%s' for %s",
		MissingFunction:  "undefined method '%s' for %s",
		MissingPrivate:   "private method '%s' called for %s",
		MissingProtected: "protected method '%s' called for %s",
		MissingSuper:     "super: no superclass method '%s' for %s",
	}[why]
	exception := c.newNameError(NoMethodError, receiver, name, format, name, who)
	c.SetIvar(exception, FieldArgs, c.ArrayOf(args...))
	if why == MissingFunction {
		c.SetIvar(exception, FieldPrivateCall, True)
	}
	return c.RaiseValue(exception)
}

// ToolErr returns the Go error behind the exception or behind one of its causes, or nil.
func (e *Exception) ToolErr() error {
	for range maxBacktrace {
		if e.Err != nil || e.Cause.RawKind() != KindData {
			break
		}
		cause, ok := e.Cause.data().payload.(*Exception)
		if !ok {
			break
		}
		e = cause
	}
	return e.Err
}
