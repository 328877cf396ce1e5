package csv

import (
	"io"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// defineDelegators declares the methods that a CSV passes on to its stream.
func defineDelegators(class rt.Definer) {
	class.Def("to_io()", func(c *call, self value, _ args) value { return readStream(c, self).stream(c) })
	for name := range strings.FieldsSeq(`binmode binmode? close close_read close_write closed? external_encoding fileno
		flush fsync internal_encoding isatty pid pos pos= sync sync= tell tty?`) {
		class.Def(name+"(*args) -> data", delegator(name))
	}
	for _, name := range []string{"seek", "truncate"} {
		class.Def(name+"(*args) -> data", delegator(name)).Calls("#" + name + "(...)")
	}
	class.Def("flock(operation) -> data", optional("flock")).Calls("#flock")
	class.Def("stat() -> File::Stat", optional("stat")).Calls("#stat")
	class.Def("to_i() -> Integer", optional("to_i"))
	class.Def("path() -> String", func(c *call, self value, _ args) value {
		path, _ := c.TrySend(readStream(c, self).stream(c), rt.Intern("path"))
		return path
	})
}

// delegator returns the CSV in place of its stream, so that the result is never a file.
func delegator(name string) rt.Func {
	method := rt.Intern(name)
	return func(c *call, self value, a args) value {
		target := readStream(c, self).stream(c)
		if result := c.Send(target, method, a...); !c.Identical(result, target) {
			return result
		}
		return self
	}
}

// optional passes on a method that a StringIO lacks.
func optional(name string) rt.Func {
	return func(c *call, self value, a args) value {
		result, responds := c.TrySend(readStream(c, self).stream(c), rt.Intern(name), a...)
		if !responds {
			c.Raise(rt.NotImplementedError, "NotImplementedError")
		}
		return result
	}
}

// stream returns s.io. A string is first put in a StringIO, which reading and writing do without.
func (s *stream) stream(c *call) value {
	if c.Kind(s.io) != rt.KindString {
		return s.io
	}
	used, text := s.started || s.rows > 0 || s.appends, s.io
	if !used {
		text = s.decoded(c).Value()
	}
	s.io = c.New(c.Class(c.Const(rt.ObjectClass, rt.Intern("StringIO"))), text)
	if used {
		c.Send(s.io, rt.Intern("seek"), rt.Int(0), rt.Int(io.SeekEnd))
	}
	return s.io
}
