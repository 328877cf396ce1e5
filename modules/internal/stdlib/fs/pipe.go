package fs

import (
	"math"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	waitReadableModule = rt.NewModule(IOClass, "WaitReadable")
	waitWritableModule = rt.NewModule(IOClass, "WaitWritable")
	notReadableError   = rt.NewClass(IOClass, "EAGAINWaitReadable", object.ErrnoClass(effect.EAGAIN))

	symWaitReadable = rt.Intern("wait_readable")
)

// A pipe lies in the interpreter's memory, so a write to it never waits.
type pipe struct {
	unread                     readAhead
	readerClosed, writerClosed bool
	readers                    rt.Waiters
}

// pipeDevice is one end of a pipe. Both ends hold the same object, for its label.
type pipeDevice struct {
	shared rt.Value
	pipe   *pipe
	writes bool
}

// pipeLabel is the payload of that object.
type pipeLabel struct{}

func definePipes(b *rt.Builder) {
	b.Class(waitWritableModule)
	b.Class(waitReadableModule)
	b.Class(notReadableError).Include(waitReadableModule)
	b.Class(IOClass).Static().Def("pipe(external = nil, internal = nil, **options, &block) -> Array<IO> | block", ioPipe).Once().Yields("IO")
	b.Class(rt.NewClass(IOClass, "TimeoutError", rt.IOError))
	b.Class(IOClass).Static().Def("select(readers, writers = nil, failing = nil, timeout = nil) -> Array", ioSelect)
	b.Class(IOClass).Def("wait_readable(timeout = nil) -> IO", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if waitForInput(c, rt.Args{self}, args.At(0)).Len() == 0 {
			return rt.Nil
		}
		return self
	})
	b.Class(IOClass).Def("wait_writable(timeout = nil) -> self", returnSelf)
}

// ioSelect finds every writer ready, since no write waits.
func ioSelect(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	list := func(v rt.Value) []rt.Value {
		if c.IsNil(v) {
			return nil
		}
		return slices.Clone(c.Array(v).Values())
	}
	writers, timeout := list(args.At(1)), args.At(3)
	if len(writers) > 0 {
		timeout = rt.Int(0)
	}
	ready := waitForInput(c, list(args[0]), timeout)
	if ready.Len()+len(writers) == 0 {
		return rt.Nil
	}
	return c.ArrayOf(ready.Value(), c.ArrayOf(writers...), c.ArrayOf())
}

// pollInterval is how often a wait on several pipes looks at them.
const pollInterval = time.Millisecond

// waitForInput returns the streams that can be read without waiting, once there is one or time is up.
func waitForInput(c *rt.Call, streams []rt.Value, timeout rt.Value) *rt.Array {
	ready, left := c.NewArray(0), math.Inf(1)
	if !c.IsNil(timeout) {
		left = c.Float(timeout)
	}
	for ; ; left -= pollInterval.Seconds() {
		for _, v := range streams {
			c.Step(1)
			d, isPipe := reader(c, v).device.(pipeDevice)
			if isPipe {
				c.Touch(d.shared)
			}
			if !isPipe || d.pipe.unread.text() != "" || d.pipe.writerClosed {
				ready.Push(c, v)
			}
		}
		if ready.Len() > 0 || !(left > 0) {
			return ready
		}
		c.WaitUntil(new(rt.Waiters), pollInterval, func() bool { return false })
	}
}

func ioPipe(c *rt.Call, _ rt.Value, args rt.Args) (result rt.Value) {
	device := pipeDevice{shared: rt.NewData(c, rt.ObjectClass, pipeLabel{}), pipe: &pipe{}}
	r := newStream(c, IOClass, stream{device: device, path: "pipe"}, parseMode(c, rt.Nil, "r"))
	device.writes = true
	w := newStream(c, IOClass, stream{device: device, path: "pipe", sync: true}, mode{write: true})
	if len(args) > 0 {
		c.Send(r, rt.Intern("set_encoding"), args...)
	}
	ends := c.ArrayOf(r, w)
	if !c.HasBlock() {
		return ends
	}
	c.Ensure(func() { result = c.Yield(ends) }, func() {
		c.Fresh(func(c *rt.Call) rt.Value {
			streamClose(c, r, nil)
			return streamClose(c, w, nil)
		})
	})
	return result
}

func (d pipeDevice) peek(c *rt.Call, n int) string {
	c.Mutate(d.shared)
	c.Touch(d.shared)
	if had := len(d.pipe.unread.text()); had < n {
		c.WaitUntil(&d.pipe.readers, rt.Forever, func() bool {
			c.Touch(d.shared)
			return len(d.pipe.unread.text()) > had || d.pipe.writerClosed || d.pipe.readerClosed
		})
	}
	if d.pipe.readerClosed {
		c.Raise(rt.IOError, "stream closed in another thread")
	}
	return d.pipe.unread.text()
}

func (d pipeDevice) skip(n int) { d.pipe.unread.skip(n) }

func (d pipeDevice) unread(c *rt.Call, text string) {
	rt.Write[pipeLabel](c, d.shared)
	d.pipe.unread.unread(c, text)
}

func (d pipeDevice) write(c *rt.Call, text string) {
	rt.Write[pipeLabel](c, d.shared)
	if d.pipe.readerClosed {
		disk.RaiseCode(c, effect.EPIPE, "", "")
	}
	d.pipe.unread.add(c, []byte(text))
	c.WakeAll(&d.pipe.readers)
}

func (d pipeDevice) close(c *rt.Call) {
	rt.Write[pipeLabel](c, d.shared)
	if d.writes {
		d.pipe.writerClosed = true
	} else {
		d.pipe.readerClosed = true
	}
	c.WakeAll(&d.pipe.readers)
}

// streamReadNow is read_nonblock. Only a pipe can have nothing to read yet.
func streamReadNow(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	if d, isPipe := reader(c, self).device.(pipeDevice); isPipe {
		c.Touch(d.shared)
		switch {
		case d.pipe.unread.text() != "" || d.pipe.writerClosed:
		case c.Flag("exception", true):
			c.Raise(notReadableError, "Resource temporarily unavailable - read would block")
		default:
			return symWaitReadable.Value()
		}
	}
	return streamReadPartial(c, self, args)
}
