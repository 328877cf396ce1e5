package fs

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// StringIO is the library stringio.
var StringIO = &rt.Library{Names: []string{"stringio"}, Define: defineStringIO}

var (
	stringIOClass = rt.NewClass(rt.ObjectClass, "StringIO", rt.ObjectClass)
	symNew        = rt.Intern("new")
)

func defineStringIO(b *rt.Builder) {
	class := b.Class(stringIOClass).Allocator(func(c *rt.Call, class *rt.Class) rt.Value { return rt.NewData(c, class, end{}) })
	class.StringConst("VERSION", "3.2.0")
	for value, name := range []string{"SEEK_SET", "SEEK_CUR", "SEEK_END"} {
		class.Const(name, rt.Int(value))
	}
	defineStream(class)
	defineReading(class, risk.Profile{})
	defineWriting(class, risk.Profile{})
	class.Def(`initialize(string = "", mode = "r+", **options)`, stringIOInitialize)
	class.Def(`reopen(string = "", mode = "r+") -> self`, func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if other, ok := rt.As[end](c, args.At(0)); ok && c.IsA(args[0], stringIOClass) {
			*rt.Write[end](c, self) = *other
			return self
		}
		return stringIOInitialize(c, self, args)
	}).Does(rt.Mutates)
	class.Static().Def("open(*args, &block) -> StringIO | block", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		call := c.Forward(args)
		call.Block = nil
		return closeAfter(c, c.SendWith(self, symNew, call))
	}).Does(rt.KeepsText).Once().Yields("StringIO")
	class.Def("string -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return backing(c, streamOf(c, self)).text })
	class.Def("string=(string)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text, s := c.String(args[0]).Value(), moving(c, self)
		d := backing(c, s)
		d.text, d.position, s.lineno = text, 0, 0
		return args[0]
	})
	class.Def("size, length -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Int(backing(c, streamOf(c, self)).size(c))
	})
	class.Def("truncate(length) -> Integer", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		n := c.Int(args[0])
		backing(c, writer(c, self)).truncate(c, n)
		return rt.Int(0)
	})
	class.Def("sync -> Boolean", returning(rt.True))
	class.Def("fileno -> nil", returning(rt.Nil))
	defineHalf(class, "read", "reading", func(e *end) *bool { return &e.readable })
	defineHalf(class, "write", "writing", func(e *end) *bool { return &e.writable })
	class.Def("inspect -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return c.NewString(c.DefaultToS(self)) })
}

func defineHalf(class rt.Definer, half, use string, open func(*end) *bool) {
	class.Def("closed_"+half+"?", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Bool(!*open(rt.Read[end](c, self)))
	})
	class.Def("close_"+half+" -> nil", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		isOpen := open(rt.Write[end](c, self))
		if !*isOpen {
			c.Raise(rt.IOError, "closing non-duplex IO for %s", use)
		}
		*isOpen = false
		return rt.Nil
	})
}

func backing(c *rt.Call, s *stream) *stringDevice {
	d, ok := s.device.(*stringDevice)
	if !ok {
		c.Raise(rt.TypeError, "wrong argument type IO (expected StringIO)")
	}
	return d
}

func stringIOInitialize(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	text := args.At(0)
	if c.IsNil(text) {
		text = c.NewString("")
	} else if c.Kind(text) != rt.KindString {
		text = c.String(text).Value()
	}
	fallback := "r+"
	if c.IsFrozen(text) {
		fallback = "r"
	}
	m := parseMode(c, args.At(1), fallback)
	if m.write && fallback == "r" {
		disk.RaiseCode(c, effect.EACCES, "", "")
	}
	if m.flags&effect.Replace != 0 {
		c.MutString(text).Truncate(0)
	}
	*rt.Write[end](c, self) = newEnd(c, stream{device: &stringDevice{text: text, appends: m.flags&effect.Append != 0}}, m)
	return self
}

// stringDevice reads and writes a string that the script may hold too.
type stringDevice struct {
	text     rt.Value
	position int
	appends  bool
}

func (d *stringDevice) peek(c *rt.Call, _ int) string {
	text := c.Str(d.text)
	return text[min(d.position, len(text)):]
}

func (d *stringDevice) skip(n int)          { d.position += n }
func (d *stringDevice) tell(*rt.Call) int   { return d.position }
func (d *stringDevice) seek(position int)   { d.position = position }
func (d *stringDevice) size(c *rt.Call) int { return c.String(d.text).Len() }

func (d *stringDevice) changing(c *rt.Call) *rt.String {
	if c.IsFrozen(d.text) {
		c.Raise(rt.IOError, "not modifiable string")
	}
	return c.MutString(d.text)
}

func (d *stringDevice) overwrite(c *rt.Call, at int, text string) {
	s := d.changing(c)
	s.AppendRepeat(c, "\x00", at-s.Len())
	over := min(len(text), s.Len()-at)
	if over > 0 {
		s.Overwrite(c, at, text[:over])
	}
	s.Append(c, text[over:])
}

func (d *stringDevice) write(c *rt.Call, text string) {
	if text == "" {
		d.changing(c) // that it was empty is news too
		return
	}
	if d.appends {
		d.position = d.size(c)
	}
	d.overwrite(c, d.position, text)
	d.position += len(text)
}

func (d *stringDevice) unread(c *rt.Call, text string) {
	at, all := d.position-len(text), c.Str(d.text)
	switch {
	case at < 0:
		c.Charge(len(text) + len(all))
		d.changing(c).Replace(c, text+all[min(d.position, len(all)):])
	case d.position > len(all) || all[at:d.position] != text:
		d.overwrite(c, at, text)
	case !c.IsFrozen(d.text):
		d.changing(c) // the same bytes, but only by the argument's say
	}
	d.position = max(at, 0)
}

func (d *stringDevice) truncate(c *rt.Call, n int) {
	if n < 0 {
		disk.RaiseCode(c, effect.EINVAL, "", "negative length")
	}
	if s := d.changing(c); n < s.Len() {
		s.Truncate(n)
	} else {
		s.AppendRepeat(c, "\x00", n-s.Len())
	}
}
