package rt

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/adjutant/adjutant/internal/state/graph"
)

// What the libraries have declared about saving. Both are filled by init functions
// and by the core, so before there is an interpreter.
var (
	savedTypes graph.Types
	savedFuncs catalogue
)

// Saved declares that snapshots keep a payload T, or a T or *T that an interface
// in a payload holds, under a name that never changes. Every field is stored by
// its name, except those listed, which come back zero; "*" lists them all.
// Package graph says how a field is renamed.
func Saved[T any](name string, except ...string) {
	savedTypes.Name(reflect.TypeFor[T](), name)
	graph.Skip[T](&savedTypes, except...)
}

// SavedAs has snapshots store an S in place of each T, wherever in a payload that
// is. If save returns an error, the whole payload is not kept. Restore must not
// look inside the values and pointers of its S, which may not be ready.
func SavedAs[T, S any](save func(*T) (S, error), restore func(S) (T, error)) {
	graph.Convert(&savedTypes, save, restore)
}

// ErrNotSaved is what the save function of [SavedAs] returns for what it cannot keep.
var ErrNotSaved = errors.New("it cannot be saved")

// NotSaved declares that snapshots cannot keep a payload T. Its object comes back,
// and raises an error that says so when the payload is used.
func NotSaved[T any](name string) {
	Saved[T](name)
	SavedAs(func(*T) (struct{}, error) { return struct{}{}, ErrNotSaved }, func(struct{}) (none T, _ error) { return none, ErrNotSaved })
}

// SavedFunc gives a function the name under which snapshots keep it, in a payload,
// a proc or a method made at run time. It must have captured nothing of one interpreter's.
func SavedFunc[F any](name string, fn F) {
	if savedFuncs.things[name] != nil {
		panic("two functions are saved as " + name)
	}
	savedFuncs.add(name, funcIdentity(reflect.ValueOf(&fn).Elem()), fn)
}

// funcIdentity tells the closures of one function apart, unlike reflect.Value.Pointer.
func funcIdentity(fn reflect.Value) unsafe.Pointer {
	return *(*unsafe.Pointer)(fn.Addr().UnsafePointer())
}

// HeldFunc is the body of a proc that a snapshot can keep. Held is the values that
// the proc was made with.
type HeldFunc func(c *Call, held []Value, args Args) Value

// NewHoldingProc is [Call.NewProc] for a proc that lasts. Fn captures nothing, and
// has a name from [SavedFunc].
func (c *Call) NewHoldingProc(arity int, lambda bool, fn HeldFunc, held ...Value) *Proc {
	p := c.NewProc(arity, lambda, nil, held...)
	p.Native.hold(fn)
	return p
}

func (n *NativeProc) hold(fn HeldFunc) {
	n.held, n.Fn = fn, func(c *Call, _ Value, args Args) Value { return fn(c, n.Holds, args) }
}

// lost stands for a payload that a snapshot could not keep.
type lost struct {
	// payload is the saved name of its type.
	payload string
}

// checkKept raises if the data v had a payload of type t, which was lost.
func (c *Call) checkKept(v Value, t reflect.Type) {
	if l, ok := v.data().payload.(*lost); ok && l.payload == savedTypes.NameOf(t) {
		c.RaiseNotKept("this " + c.ClassOf(v).String())
	}
}

// RaiseNotKept raises the error for using something that a snapshot could not keep.
func (c *Call) RaiseNotKept(what string) Value {
	exception := c.NewError(RuntimeError, "%s could not be kept when the interpreter was saved: make it again", what)
	exception.data().payload.(*Exception).Code = "not-kept"
	return c.RaiseValue(exception)
}

// lostFunc stands for a [Func] that had no name, or whose name is no longer known.
func lostFunc(c *Call, _ Value, _ Args) Value { return c.RaiseNotKept("this built-in code") }

// savedCode is a [Code] without what linking makes.
type savedCode struct {
	Func          savedFunc
	Scoping       *Scoping
	Method        *Method
	Outer         *Code
	MarksKeywords bool
}

// savedException has the places of a backtrace as text, since those of an
// [Exception] are instructions.
type savedException struct {
	Message, Cause, Backtrace Value
	CauseSet                  bool
	Code, Hint                string
	Locations                 []Location
}

func init() {
	Saved[lost]("lost")
	Saved[layout]("sealed")
	SavedFunc("lost", Func(lostFunc))
	Saved[entropy]("entropy")
	Saved[Location]("Thread::Backtrace::Location")
	Saved[Exception]("Exception")
	SavedAs(func(e *Exception) (savedException, error) {
		return savedException{e.Message, e.Cause, e.Backtrace, e.CauseSet, e.Code, e.Hint, e.Locations()}, nil
	}, func(s savedException) (Exception, error) {
		return Exception{Message: s.Message, Cause: s.Cause, Backtrace: s.Backtrace, CauseSet: s.CauseSet, Code: s.Code, Hint: s.Hint, restored: s.Locations}, nil
	})
	SavedAs(func(code *Code) (savedCode, error) {
		return savedCode{savedFunc{code.Func}, code.Scoping, code.Method, code.outer, code.MarksKeywords}, nil
	}, func(s savedCode) (Code, error) {
		if s.Func.Func == nil || s.Scoping == nil {
			return Code{}, fmt.Errorf("%w: some code has no source", graph.ErrMalformed)
		}
		code := NewCode(s.Func.Func, s.Scoping, s.Method)
		code.outer, code.MarksKeywords = s.Outer, s.MarksKeywords
		return *code, nil
	})
	SavedAs(func(ic *IvarCache) (*Symbol, error) { return ic.Name, nil }, func(name *Symbol) (IvarCache, error) { return IvarCache{Name: name}, nil })
	SavedEnum[Visibility]("public", "private", "protected", "module_function")
	SavedEnum[MethodKind]("undefined", "script", "native", "reader", "writer", "proc")
}

// SavedEnum has snapshots store the constants of T, which count from 0, by these
// names. The list follows the constants when they are reordered.
func SavedEnum[T ~int | ~uint8](names ...string) {
	SavedAs(func(n *T) (string, error) {
		if int(*n) >= len(names) {
			return "", ErrNotSaved
		}
		return names[*n], nil
	}, func(name string) (T, error) {
		i := slices.Index(names, name)
		if i < 0 {
			return 0, fmt.Errorf("%w: %.40q is not a %s", graph.ErrMalformed, name, reflect.TypeFor[T]())
		}
		return T(i), nil
	})
}
