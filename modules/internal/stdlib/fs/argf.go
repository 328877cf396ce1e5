package fs

import (
	_ "embed" // for argf_in_place.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
)

var (
	// argfClass has the methods, and argfKind is what ARGF.class returns.
	argfKind  = rt.NewClass(nil, "ARGF.class", rt.ObjectClass)
	argfClass = rt.NewSingleton("ARGF", argfKind)

	symARGF = rt.Intern("ARGF")
	symARGV = rt.Intern("ARGV")
	symEdit = rt.Intern("__edit__")
)

//go:embed argf_in_place.rb
var inPlaceSource string

// InPlace loads when a script sets ARGF.inplace_mode. It is Ruby, so that each
// change to a file is a call of File's own, which the assessment lists.
var InPlace = &rt.Library{Names: []string{"argf/in_place"}, Source: inPlaceSource}

// edits is the call that any method may make as it moves to the next file.
const edits = "ARGF.__edit__"

// argumentFiles is ARGF's device: each file that ARGV names, or $stdin if it names none.
type argumentFiles struct {
	nullDevice
	// input is the stream being read, and current its device. Both are nil before the first.
	current device
	input   rt.Value
	name    string
	// finished says that the next read moves on to another file.
	finished bool
	// names stands for ARGV in an ARGF that a script has made.
	names rt.Value
	// backupSuffix is nil unless files are edited in place.
	backupSuffix rt.Value
}

func newARGF(c *rt.Call, names rt.Value) rt.Value {
	return newStream(c, argfClass, stream{device: &argumentFiles{names: names}, path: "-"}, mode{read: true})
}

func defineARGF(b *rt.Builder) {
	b.Class(argfKind).Include(rt.EnumerableModule).Allocator(rt.NoAllocator).Static().Def("new(*paths)", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return newARGF(c, c.ArrayOf(args...))
	})
	argf := b.Class(argfClass)
	defineStream(argf)
	defineReading(argf, reads, edits)
	defineCurrentFile(argf)
	argf.Def("to_s, inspect -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.NewString("ARGF") })
	argf.Def("argv -> Array<String>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return filesOf(c, self).pending(c).Value() })
	argf.Def("inplace_mode -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return filesOf(c, self).backupSuffix })
	argf.Def("inplace_mode=(suffix)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		suffix := rt.Nil
		if c.Truthy(args[0]) {
			suffix = c.Freeze(c.NewString(c.Str(args[0])))
			c.Load(InPlace)
		}
		filesOf(c, self).backupSuffix = suffix
		return args[0]
	}).Calls("require " + InPlace.Names[0])
	argf.Def("write, print, puts, putc, printf, <<, to_write_io(*values) -> nil", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return c.Raise(rt.IOError, "not opened for writing")
	})

	b.Class(rt.ObjectClass).LazyConst("ARGF", argfClass, func(c *rt.Call) rt.Value { return newARGF(c, rt.Nil) })
	b.Global("$<", rt.Global{Class: argfClass, Get: func(c *rt.Call) rt.Value { return c.Const(rt.ObjectClass, symARGF) }})
	b.Global("$FILENAME", rt.Global{Get: func(c *rt.Call) rt.Value {
		d := filesOf(c, c.Const(rt.ObjectClass, symARGF))
		switch names := d.pending(c); {
		case (d.current == nil || d.finished) && names.Len() > 0:
			return names.At(0)
		case d.current == nil:
			return c.NewString("-")
		}
		return c.NewString(d.name)
	}})

	for _, name := range []string{"gets", "readline", "readlines"} {
		method := rt.Intern(name)
		b.Kernel().Def(name+"(*args) -> data", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			from := c.Const(rt.ObjectClass, symARGF)
			if d, ok := streamOf(c, from).device.(*argumentFiles); !ok || d.current == nil && d.pending(c).Len() == 0 {
				from = currentInput(c)
			}
			result := c.SendWith(from, method, c.Forward(args))
			if name != "readlines" {
				c.SetGlobal(symLastLine, c.Labelled(result))
			}
			return result
		}).Calls("ARGF." + name)
	}
}

// defineCurrentFile declares the methods that concern only the file being read, and open it if need be.
func defineCurrentFile(argf rt.Definer) {
	def := func(declaration string, fn func(c *rt.Call, self rt.Value, d *argumentFiles, args rt.Args) rt.Value) *rt.Native {
		return argf.Def(declaration, func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			d := filesOf(c, self)
			d.advance(c)
			return fn(c, self, d, args)
		}).Risk(reads).Calls(edits)
	}
	def("filename, path -> String", func(c *rt.Call, _ rt.Value, d *argumentFiles, _ rt.Args) rt.Value { return c.NewString(d.name) })
	def("file, to_io -> File", func(_ *rt.Call, _ rt.Value, d *argumentFiles, _ rt.Args) rt.Value { return d.input })
	def("closed?", func(c *rt.Call, _ rt.Value, d *argumentFiles, _ rt.Args) rt.Value {
		e, s := endOf(c, d.input)
		return rt.Bool(e.closed(s))
	})
	def("close -> self", func(c *rt.Call, self rt.Value, d *argumentFiles, _ rt.Args) rt.Value {
		d.finish(c)
		if d.pending(c).Len() == 0 {
			moving(c, self).lineno = 0
		}
		return self
	})
	def("eof?, eof", func(c *rt.Call, _ rt.Value, d *argumentFiles, _ rt.Args) rt.Value {
		return rt.Bool(reader(c, d.input).device.peek(c, 1) == "")
	})
	def("read(length = nil, buffer = nil) -> String", func(c *rt.Call, self rt.Value, d *argumentFiles, args rt.Args) rt.Value {
		if d.finished && d.name != "-" {
			return rt.Nil
		}
		return streamRead(c, self, args)
	}).Does(rt.FillsBuffer)
	def("fileno, to_i -> Integer", func(c *rt.Call, _ rt.Value, d *argumentFiles, _ rt.Args) rt.Value {
		return streamFileno(c, d.open(c, ""), nil)
	})
	def("pos, tell -> Integer", func(c *rt.Call, _ rt.Value, d *argumentFiles, _ rt.Args) rt.Value {
		return rt.Int(streamOf(c, d.open(c, " to tell")).seeker(c).tell(c))
	})
	def("pos=(position)", func(c *rt.Call, _ rt.Value, d *argumentFiles, args rt.Args) rt.Value {
		streamSeek(c, d.open(c, " to set position"), args)
		return args[0]
	})
	def("seek(offset, whence = IO::SEEK_SET) -> Integer", func(c *rt.Call, _ rt.Value, d *argumentFiles, args rt.Args) rt.Value {
		return streamSeek(c, d.open(c, " to seek"), args)
	})
	def("rewind -> Integer", func(c *rt.Call, self rt.Value, d *argumentFiles, _ rt.Args) rt.Value {
		s := seekTo(c, d.open(c, " to rewind"), 0, 0)
		moving(c, self).lineno -= s.lineno
		s.lineno = 0
		return rt.Int(0)
	})
	argf.Def("skip -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if d := filesOf(c, self); d.current != nil {
			d.finish(c)
		}
		return self
	})
}

func filesOf(c *rt.Call, self rt.Value) *argumentFiles {
	d, ok := moving(c, self).device.(*argumentFiles)
	if !ok {
		c.Raise(rt.TypeError, "wrong argument type %s (expected ARGF)", c.ClassOf(self))
	}
	return d
}

// pending returns the names of the files that are yet to be opened.
func (d *argumentFiles) pending(c *rt.Call) *rt.Array {
	if c.IsNil(d.names) {
		return c.Array(c.Const(rt.ObjectClass, symARGV))
	}
	return c.Array(d.names)
}

// open returns the file being read, and raises if the last has ended.
func (d *argumentFiles) open(c *rt.Call, purpose string) rt.Value {
	if d.finished && d.name != "-" {
		c.Raise(rt.ArgumentError, "no stream%s", purpose)
	}
	return d.input
}

func (d *argumentFiles) finish(c *rt.Call) {
	if !d.finished && d.name != "-" && !c.IsNil(d.input) {
		streamClose(c, d.input, nil)
	}
	d.finished = true
}

// advance moves to the next file if the current one is finished, and reports whether there is one to read.
func (d *argumentFiles) advance(c *rt.Call) bool {
	if d.current != nil && !d.finished {
		return true
	}
	name := "-"
	if names := d.pending(c); names.Len() > 0 {
		first := names.At(0)
		c.MutArray(names.Value()).Shift(1)
		name = disk.Text(c, first)
	} else if d.current != nil {
		return d.name == "-"
	}
	input := currentInput(c)
	if name != "-" {
		input = newStream(c, fileClass, stream{device: openDevice(c, name, mode{read: true}), path: name}, mode{read: true})
	}
	current := reader(c, input).device
	if _, circular := current.(*argumentFiles); circular {
		input, current = NewReader(c, c.NewString("")), nullDevice{}
	}
	d.name, d.input, d.current, d.finished = name, input, current, false
	if name != "-" && !c.IsNil(d.backupSuffix) {
		c.Send(c.Const(rt.ObjectClass, symARGF), symEdit, c.NewString(name), d.backupSuffix)
	}
	return true
}

func (d *argumentFiles) peek(c *rt.Call, n int) string {
	for d.advance(c) {
		if e, s := endOf(c, d.input); !e.closed(s) {
			reader(c, d.input)
			if window := d.current.peek(c, n); window != "" {
				return window
			}
		}
		d.finish(c)
		if d.pending(c).Len() == 0 {
			break
		}
	}
	return ""
}

func (d *argumentFiles) skip(n int) { d.current.skip(n) }

func (d *argumentFiles) unread(c *rt.Call, text string) {
	d.peek(c, 1)
	d.current.unread(c, text)
}
