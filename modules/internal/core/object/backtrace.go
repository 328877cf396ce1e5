package object

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	threadClass    = rt.NewClass(rt.ObjectClass, "Thread", rt.ObjectClass)
	backtraceClass = rt.NewClass(threadClass, "Backtrace", rt.ObjectClass)
	locationClass  = rt.NewClass(backtraceClass, "Location", rt.ObjectClass)

	fieldLocations = rt.Intern("backtrace_locations")
	symIndex       = rt.Intern("[]")
)

func defineBacktrace(b *rt.Builder) {
	exception := b.Class(rt.ExceptionClass)
	exception.Def("backtrace() -> Array", exceptionBacktrace)
	exception.Def("set_backtrace(backtrace)", setBacktrace).Does(rt.Mutates)
	exception.Def("backtrace_locations() -> Array", func(c *call, self value, _ arguments) value {
		if given, ok := c.Ivar(self, fieldLocations); ok {
			return given
		}
		if locations := rt.Read[rt.Exception](c, self).Locations(); locations != nil {
			return locationArray(c, locations)
		}
		return rt.Nil
	})
	b.Kernel().Def("caller(start = 1, length = nil) -> Array", callers(frameArray))
	b.Kernel().Def("caller_locations(start = 1, length = nil) -> Array", callers(locationArray))

	location := b.Class(locationClass).Allocator(rt.NoAllocator)
	location.Static().Undef("new")
	text := func(declaration string, fn func(l *rt.Location) string) {
		location.Def(declaration, func(c *call, self value, _ arguments) value { return c.NewString(fn(rt.Read[rt.Location](c, self))) })
	}
	text("to_s() -> String", (*rt.Location).String)
	text("path, absolute_path() -> String", func(l *rt.Location) string { return l.File })
	text("label() -> String", func(l *rt.Location) string { return l.Label })
	text("base_label() -> String", baseLabel)
	location.Def("lineno() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(rt.Read[rt.Location](c, self).Line) })
	location.Def("inspect() -> String", func(c *call, self value, _ arguments) value { return c.NewString(c.Inspect(c.ToS(self).Value())) })
}

func baseLabel(l *rt.Location) string {
	label := l.Label
	if _, method, inBlock := strings.Cut(label, " in "); inBlock {
		label = method
	}
	return label[strings.IndexAny(label, "#.")+1:]
}

func frameArray(c *call, locations []rt.Location) value {
	return arrayOf(c, locations, func(l rt.Location) value { return c.NewString(l.String()) })
}

func locationArray(c *call, locations []rt.Location) value {
	return arrayOf(c, locations, func(l rt.Location) value { return rt.NewData(c, locationClass, l) })
}

// callerFrames is the backtrace without the native that asks for it.
func callerFrames(c *call) []rt.Location {
	frames := c.Backtrace()
	if frame := c.Caller(); frame != nil && !frame.Code.Library {
		return frames[1:]
	}
	return frames
}

func callers(convert func(*call, []rt.Location) value) rt.Func {
	return func(c *call, _ value, args arguments) value {
		return chooseFrames(c, callerFrames(c), 1, args, convert)
	}
}

// chooseFrames converts the frames that args select, with a range or a start and a length.
func chooseFrames(c *call, frames []rt.Location, start int, args arguments, convert func(*call, []rt.Location) value) value {
	if len(args) == 1 && c.Kind(args[0]) == rt.KindRange {
		return c.Send(convert(c, frames), symIndex, args[0])
	}
	length := len(frames)
	if len(args) > 0 {
		start = c.Int(args[0])
	}
	if !c.IsNil(args.At(1)) {
		length = c.Int(args[1])
	}
	switch {
	case start < 0:
		c.Raise(rt.ArgumentError, "negative level (%d)", start)
	case length < 0:
		c.Raise(rt.ArgumentError, "negative size (%d)", length)
	case start > len(frames):
		return rt.Nil
	}
	return convert(c, frames[start:][:min(length, len(frames)-start)])
}

// exceptionBacktrace makes the array once, so that a script may change it. False
// in its place means that set_backtrace was given nil.
func exceptionBacktrace(c *call, self value, _ arguments) value {
	e := rt.Read[rt.Exception](c, self)
	if c.IsNil(e.Backtrace) {
		if locations := e.Locations(); locations != nil {
			e.Backtrace = frameArray(c, locations)
		}
	}
	if !c.Truthy(e.Backtrace) {
		return rt.Nil
	}
	return e.Backtrace
}

func setBacktrace(c *call, self value, args arguments) value {
	all := func(list value, class *rt.Class) bool {
		return c.Kind(list) == rt.KindArray && !slices.ContainsFunc(c.Array(list).Values(), func(v value) bool { return !c.IsA(v, class) })
	}
	e := rt.Write[rt.Exception](c, self)
	switch given := args[0]; {
	case c.IsNil(given):
		e.Backtrace = rt.False
		return given
	case c.Kind(given) == rt.KindString:
		e.Backtrace = c.ArrayOf(given)
	case all(given, rt.StringClass):
		e.Backtrace = given
	case all(given, locationClass):
		c.SetIvar(self, fieldLocations, given)
		e.Backtrace = arrayOf(c, c.Array(given).Values(), func(v value) value { return c.NewString(rt.Read[rt.Location](c, v).String()) })
		return given
	default:
		c.Raise(rt.TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location")
	}
	return e.Backtrace
}
