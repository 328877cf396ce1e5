package fs

import (
	"io"
	"io/fs"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

var symLastLine = rt.Intern("$_")

// standardStreams holds the host's three streams by descriptor, and $stdin.
type standardStreams struct {
	host  [3]rt.Value
	input rt.Value
}

func streamsOf(c *rt.Call) *standardStreams {
	return rt.Read[standardStreams](c, rt.State[standardStreams](c))
}

func hostStream(c *rt.Call, descriptor effect.Stream) rt.Value {
	slot := &streamsOf(c).host[descriptor]
	if c.IsNil(*slot) {
		s := stream{device: outputDevice{stream: descriptor}, path: [...]string{"<STDIN>", "<STDOUT>", "<STDERR>"}[descriptor]}
		s.sync = descriptor == effect.Stderr
		if descriptor == 0 {
			s.device = &inputDevice{}
		}
		*slot = c.Fresh(func(c *rt.Call) rt.Value {
			return newStream(c, IOClass, s, mode{read: descriptor == 0, write: descriptor != 0})
		})
		if descriptor != 0 {
			c.Represent(descriptor, *slot)
		}
	}
	return *slot
}

func currentInput(c *rt.Call) rt.Value {
	if input := streamsOf(c).input; !c.IsNil(input) {
		return input
	}
	return hostStream(c, 0)
}

func defineStandardStreams(b *rt.Builder) {
	class := b.Class(IOClass).Allocator(rt.NoAllocator)
	class.Const("SEEK_SET", rt.Int(io.SeekStart))
	class.Const("SEEK_CUR", rt.Int(io.SeekCurrent))
	class.Const("SEEK_END", rt.Int(io.SeekEnd))
	defineStream(class)
	defineReading(class, risk.Profile{})
	defineWriting(class, prints)
	class.Def("to_io -> self", returnSelf)
	class.Def("path, to_path -> String", streamPath)
	class.Def("fileno, to_i -> Integer", streamFileno)
	class.Def("inspect -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		e, s := endOf(c, self)
		state := ""
		if e.closed(s) {
			state = " (closed)"
		}
		return c.NewString("#<" + c.ClassOf(self).String() + ":" + s.path + state + ">")
	})
	class.Def("autoclose?, close_on_exec?", returning(rt.True))
	class.Def("close_read, close_write -> nil", streamClose)
	class.Static().Def("try_convert(value)", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		converted, _ := c.TrySend(args[0], rt.Intern("to_io"))
		return converted
	})
	exclude(class, "there are no descriptors: use read, write and seek",
		"advise autoclose= close_on_exec= fcntl ioctl timeout timeout= wait wait_priority")
	defineReopen(b)
	class.Def("stat -> File::Stat", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if _, isFile := streamOf(c, self).device.(*file); isFile {
			c.Raise(rt.TypeError, "IO#stat cannot be used on a file: call File's own method")
		}
		// To a script, each of the host's streams is a pipe.
		return newStat(c, effect.Info{Mode: fs.ModeNamedPipe | ownerMay, ModTime: c.Effects().Now()})
	})
	exclude(class.Static(), "use File.open for a file and StringIO for a buffer", "new open for_fd sysopen")

	object := b.Class(rt.ObjectClass)
	for descriptor, name := range []string{"STDIN", "STDOUT", "STDERR"} {
		object.LazyConst(name, IOClass, func(c *rt.Call) rt.Value { return hostStream(c, effect.Stream(descriptor)) })
	}
	b.Global("$stdout", outputGlobal("$stdout", effect.Stdout))
	b.Global("$>", outputGlobal("$>", effect.Stdout))
	b.Global("$stderr", outputGlobal("$stderr", effect.Stderr))
	b.Global("$stdin", rt.Global{Class: IOClass, Get: currentInput, Set: func(c *rt.Call, v rt.Value) { streamsOf(c).input = v }})
	object.LazyConst("DATA", IOClass, func(c *rt.Call) rt.Value {
		script := c.Interp().Script
		if script.Data == nil {
			c.RaiseUninitialized(rt.ObjectClass, rt.Intern("DATA"))
		}
		return NewReader(c, c.NewString(*script.Data))
	})
	defineARGF(b)
}

// NewReader makes an IO that reads the string text.
func NewReader(c *rt.Call, text rt.Value) rt.Value {
	return newStream(c, IOClass, stream{device: &stringDevice{text: text}}, mode{read: true})
}

func streamPath(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	_, s := endOf(c, self)
	return c.NewString(s.path)
}

// streamFileno gives every file the first free descriptor, since none has its own.
func streamFileno(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	switch d := streamOf(c, self).device.(type) {
	case *inputDevice:
		return rt.Int(0)
	case outputDevice:
		return rt.Int(d.stream)
	}
	return rt.Int(len(standardStreams{}.host))
}

func outputGlobal(name string, descriptor effect.Stream) rt.Global {
	return rt.Global{
		Class: IOClass,
		Get: func(c *rt.Call) rt.Value {
			if target, redirected := c.Redirected(descriptor); redirected {
				return target
			}
			return hostStream(c, descriptor)
		},
		Set: func(c *rt.Call, v rt.Value) {
			if !c.RespondTo(v, symWrite, false) {
				c.Raise(rt.TypeError, "%s must have write method, %s given", name, c.ClassOf(v))
			}
			if c.Identical(v, hostStream(c, descriptor)) {
				v = rt.Nil
			}
			c.Redirect(descriptor, v)
		},
	}
}

type outputDevice struct {
	nullDevice
	stream effect.Stream
}

func (d outputDevice) write(c *rt.Call, text string) { c.Emit(d.stream, text) }

type inputDevice struct{ readAhead }

func (d *inputDevice) write(*rt.Call, string) {}

func (d *inputDevice) peek(c *rt.Call, n int) string {
	if len(d.text()) < n {
		data, err := c.Effects().Read(c.Context(), readChunk)
		if err != nil {
			disk.Raise(c, err, "io_fread", "<STDIN>")
		}
		c.Step(1)
		c.Source(ifc.Subject{Kind: ifc.UserInput, Name: "stdin"})
		d.add(c, data)
	}
	return d.text()
}
