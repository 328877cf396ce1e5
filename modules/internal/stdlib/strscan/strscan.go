// Package strscan is Ruby's StringScanner.
package strscan

import (
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/regexp"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

type (
	value = rt.Value
	call  = rt.Call
	args  = rt.Args
)

var (
	// Library is strscan.
	Library = &rt.Library{Names: []string{"strscan"}, Define: define}

	class      = rt.NewClass(rt.ObjectClass, "StringScanner", rt.ObjectClass)
	errorClass = rt.NewClass(class, "Error", rt.StandardError)
)

const (
	// bytesPerStep is how much text a plain scan covers in about one step's time.
	bytesPerStep = 32
	// shownBytes is how much inspect shows on each side of the position.
	shownBytes = 5
)

// scanner is the payload of a StringScanner. The script can shorten the string
// at any time, so every offset may lie past its end.
type scanner struct {
	source      value
	initialized bool
	fixedAnchor bool
	position    int
	previous    int
	match       []int          // offsets in source, empty when the last attempt failed
	program     *regexp.Regexp // of the match, or nil if no regexp made it
}

// Trace implements rt.Traceable.
func (s *scanner) Trace(t *rt.Tracer) {
	t.Value(s.source)
	t.Bytes(8 * cap(s.match))
}

// CopyPayload implements rt.Copier.
func (s *scanner) CopyPayload(*call) { s.match = append([]int(nil), s.match...) }

func (s *scanner) matched() bool { return len(s.match) > 0 }

func (s *scanner) moveTo(position int) { s.position, s.match = position, s.match[:0] }

func read(c *call, self value) (*scanner, *rt.String) {
	s := rt.Read[scanner](c, self)
	if !s.initialized {
		c.Raise(rt.ArgumentError, "uninitialized StringScanner object")
	}
	return s, c.String(s.source)
}

func write(c *call, self value) (*scanner, *rt.String) {
	c.Mutate(self)
	return read(c, self)
}

// slice is the text between two offsets, or nil if it starts past the end.
func slice(c *call, text *rt.String, from, to int) value {
	if from < 0 || from > text.Len() {
		return rt.Nil
	}
	return c.Substring(text, from, min(to, text.Len()))
}

func define(b *rt.Builder) {
	b.Class(errorClass)
	b.Class(rt.ObjectClass).Const("ScanError", errorClass.Value())
	d := b.Class(class).Allocator(func(c *call, k *rt.Class) value { return rt.NewData(c, k, scanner{}) })
	d.Static().Def("must_C_version() -> self", func(_ *call, self value, _ args) value { return self })
	d.Private().Def("initialize(string, dup = nil, fixed_anchor: false)", func(c *call, self value, a args) value {
		*rt.Write[scanner](c, self) = scanner{source: c.String(a[0]).Value(), initialized: true, fixedAnchor: c.Flag("fixed_anchor", false)}
		return self
	})
	d.Def("string=(string) -> String", func(c *call, self value, a args) value {
		source := c.String(a[0]).Value()
		s := rt.Write[scanner](c, self)
		s.source, s.initialized = source, true
		s.moveTo(0)
		return source
	})
	d.Def("concat, <<(string) -> self", func(c *call, self value, a args) value {
		s, _ := read(c, self)
		more := c.String(a[0])
		c.MutString(s.source).AppendString(c, more)
		return self
	})
	definePosition(d)
	defineScanning(d)
	defineMatch(d)
}

// reader declares a method that takes nothing and changes nothing.
func reader(d rt.Definer, declaration string, get func(c *call, s *scanner, text *rt.String) value) {
	d.Def(declaration, func(c *call, self value, _ args) value {
		s, text := read(c, self)
		return get(c, s, text)
	})
}

func definePosition(d rt.Definer) {
	reader(d, "string() -> String", func(_ *call, s *scanner, _ *rt.String) value { return s.source })
	reader(d, "fixed_anchor?() -> data", func(_ *call, s *scanner, _ *rt.String) value { return rt.Bool(s.fixedAnchor) })
	reader(d, "pos, pointer() -> Integer", func(_ *call, s *scanner, _ *rt.String) value { return rt.Int(s.position) })
	reader(d, "eos?() -> data", func(_ *call, s *scanner, text *rt.String) value { return rt.Bool(s.position >= text.Len()) })
	reader(d, "rest?() -> data", func(_ *call, s *scanner, text *rt.String) value { return rt.Bool(s.position < text.Len()) })
	reader(d, "rest_size() -> Integer", func(_ *call, s *scanner, text *rt.String) value { return rt.Int(max(text.Len()-s.position, 0)) })
	reader(d, "rest() -> String", func(c *call, s *scanner, text *rt.String) value {
		return slice(c, text, min(s.position, text.Len()), text.Len())
	})
	reader(d, "charpos() -> Integer", func(c *call, s *scanner, text *rt.String) value {
		n := min(s.position, text.Len())
		if text.Encoding() != rt.UTF8 || text.IsASCII() {
			return rt.Int(n)
		}
		c.Step(n / bytesPerStep)
		return rt.Int(utf8.RuneCountInString(text.Peek()[:n]))
	})
	reader(d, "beginning_of_line?, bol?() -> data", func(_ *call, s *scanner, text *rt.String) value {
		if s.position > text.Len() {
			return rt.Nil
		}
		return rt.Bool(s.position == 0 || text.Byte(s.position-1) == '\n')
	})
	reader(d, "peek_byte() -> Integer", func(_ *call, s *scanner, text *rt.String) value {
		if s.position >= text.Len() {
			return rt.Nil
		}
		return rt.Int(text.Byte(s.position))
	})
	d.Def("peek(length) -> String", func(c *call, self value, a args) value {
		n := c.Int(a[0])
		s, text := read(c, self)
		if s.position >= text.Len() {
			return slice(c, text, 0, 0)
		}
		if n < 0 {
			c.Raise(rt.ArgumentError, "negative string size (or size too big)")
		}
		return slice(c, text, s.position, s.position+min(n, text.Len()))
	})
	d.Def("pos=, pointer=(offset) -> Integer", func(c *call, self value, a args) value {
		n := c.Int(a[0])
		s, text := write(c, self)
		if n < 0 {
			n += text.Len()
		}
		if n < 0 || n > text.Len() {
			c.Raise(rt.RangeError, "index out of range")
		}
		s.position = n
		return rt.Int(n)
	})
	d.Def("reset() -> self", func(c *call, self value, _ args) value {
		s, _ := write(c, self)
		s.moveTo(0)
		return self
	})
	d.Def("terminate() -> self", func(c *call, self value, _ args) value {
		s, text := write(c, self)
		s.moveTo(text.Len())
		return self
	})
	d.Def("unscan() -> self", func(c *call, self value, _ args) value {
		s, _ := write(c, self)
		if !s.matched() {
			c.Raise(errorClass, "unscan failed: previous match record not exist")
		}
		s.moveTo(s.previous)
		return self
	})
	d.Def("inspect() -> String", inspect)
}

func inspect(c *call, self value, _ args) value {
	out := c.NewBuffer(0)
	out.Append(c, "#<"+c.ClassOf(self).Name()+" ")
	if rt.Read[scanner](c, self).initialized {
		out.Append(c, describePosition(c, self))
	}
	out.Append(c, ">")
	return out.Value()
}

func describePosition(c *call, self value) string {
	s, source := read(c, self)
	text, at := source.Text(), s.position
	if at >= len(text) {
		return "fin"
	}
	before, after := text[:at], text[at:]
	if len(before) > shownBytes {
		before = "..." + before[at-shownBytes:]
	}
	if len(after) > shownBytes {
		after = after[:shownBytes] + "..."
	}
	shown := c.Inspect(rt.Int(at)) + "/" + c.Inspect(rt.Int(len(text)))
	if at > 0 {
		shown += " " + c.Inspect(c.NewStringAs(before, rt.Binary))
	}
	return shown + " @ " + c.Inspect(c.NewStringAs(after, rt.Binary))
}
