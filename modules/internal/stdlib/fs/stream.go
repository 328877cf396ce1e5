package fs

import (
	"io"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

// A device is where a stream's bytes come from and go to.
type device interface {
	// peek gives the unread bytes that are at hand. If they are fewer than n it
	// first tries, once, to get more; so a result no longer than the last means
	// that the input has ended.
	peek(c *rt.Call, n int) string
	skip(n int)
	unread(c *rt.Call, text string)
	write(c *rt.Call, text string)
}

// A seeker is a device with a position.
type seeker interface {
	device
	tell(c *rt.Call) int
	seek(position int)
	size(c *rt.Call) int
}

// An end is the payload of an IO or a StringIO. Its copies share one stream,
// which is an object of its own so that they share its label too.
type end struct {
	stream             rt.Value
	readable, writable bool
}

type stream struct {
	device   device
	path     string
	lineno   int
	sync     bool
	encoding encoding
}

func newStream(c *rt.Call, class *rt.Class, s stream, m mode) rt.Value {
	return rt.NewData(c, class, newEnd(c, s, m))
}

func newEnd(c *rt.Call, s stream, m mode) end {
	s.encoding = m.encoding
	return end{rt.NewData(c, rt.ObjectClass, s), m.read, m.write}
}

func endOf(c *rt.Call, self rt.Value) (*end, *stream) {
	e := rt.Read[end](c, self)
	if c.IsNil(e.stream) {
		c.Raise(rt.IOError, "uninitialized stream")
	}
	return e, rt.Read[stream](c, e.stream)
}

func (e *end) closed(s *stream) bool {
	f, isFile := s.device.(*file)
	return !e.readable && !e.writable || isFile && f.closed
}

// streamOf is the stream of self, which must be open unless it is a StringIO.
func streamOf(c *rt.Call, self rt.Value) *stream {
	e, s := endOf(c, self)
	if _, lenient := s.device.(*stringDevice); !lenient && e.closed(s) {
		c.Raise(rt.IOError, "closed stream")
	}
	return s
}

// moving is streamOf for a call that changes the stream's position or settings.
func moving(c *rt.Call, self rt.Value) *stream {
	s := streamOf(c, self)
	c.Mutate(rt.Write[end](c, self).stream)
	return s
}

func reader(c *rt.Call, self rt.Value) *stream {
	s := moving(c, self)
	if !rt.Read[end](c, self).readable {
		c.Raise(rt.IOError, "not opened for reading")
	}
	if s.encoding.pending {
		s.settleEncoding(c)
	}
	return s
}

func writer(c *rt.Call, self rt.Value) *stream {
	s := streamOf(c, self)
	if !rt.Read[end](c, self).writable {
		c.Raise(rt.IOError, "not opened for writing")
	}
	return s
}

func (s *stream) seeker(c *rt.Call) seeker {
	d, ok := s.device.(seeker)
	if !ok {
		disk.RaiseCode(c, effect.ESPIPE, "", s.path)
	}
	return d
}

// defineStream declares what IO, StringIO and ARGF have alike, but for reading
// and writing.
func defineStream(d rt.Definer) {
	d.Include(rt.EnumerableModule)
	d.Def("close -> nil", streamClose)
	d.Def("closed?", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		e, s := endOf(c, self)
		return rt.Bool(e.closed(s))
	})
	d.Def("flush -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		streamOf(c, self).flush(c)
		return self
	})
	d.Def("fsync, fdatasync -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		streamOf(c, self).flush(c)
		return rt.Int(0)
	})
	d.Def("sync -> Boolean", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return rt.Bool(streamOf(c, self).sync) })
	d.Def("sync=(on)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		moving(c, self).sync = c.Truthy(args[0])
		return args[0]
	})
	d.Def("tty?, isatty", returning(rt.False))
	d.Def("pid -> nil", returning(rt.Nil))
	d.Def("lineno -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return rt.Int(streamOf(c, self).lineno) })
	d.Def("lineno=(n)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		n := c.Int(args[0])
		moving(c, self).lineno = n
		return args[0]
	})
	d.Def("pos, tell -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Int(streamOf(c, self).seeker(c).tell(c))
	})
	d.Def("pos=(position)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		seekTo(c, self, c.Int(args[0]), io.SeekStart)
		return args[0]
	})
	d.Def("rewind -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		seekTo(c, self, 0, io.SeekStart).lineno = 0
		return rt.Int(0)
	})
	defineEncoding(d)
}

func (s *stream) flush(c *rt.Call) {
	if f, ok := s.device.(*file); ok && len(f.behind) > 0 {
		f.Flush(c)
	}
}

func streamClose(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	e, s := endOf(c, self)
	c.Mutate(self)
	e.readable, e.writable = false, false
	if d, ok := s.device.(interface{ close(*rt.Call) }); ok {
		d.close(c)
	}
	return rt.Nil
}

// closeAfter yields a stream and then closes it. The block's result does not
// depend on the stream, so closing is a call of its own.
func closeAfter(c *rt.Call, self rt.Value) (result rt.Value) {
	if !c.HasBlock() {
		return self
	}
	c.Ensure(func() { result = c.Yield(self) }, func() {
		c.Fresh(func(c *rt.Call) rt.Value { return streamClose(c, self, nil) })
	})
	return result
}

func streamSeek(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	offset, whence := c.Int(args[0]), io.SeekStart
	if c.Kind(args.At(1)) != rt.KindSymbol {
		whence = intOr(c, args.At(1), whence)
	} else if name := c.Symbol(args[1]).String(); name == "CUR" {
		whence = io.SeekCurrent
	} else if name == "END" {
		whence = io.SeekEnd
	}
	seekTo(c, self, offset, whence)
	return rt.Int(0)
}

func seekTo(c *rt.Call, self rt.Value, offset, whence int) *stream {
	s := moving(c, self)
	d := s.seeker(c)
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += d.tell(c)
	case io.SeekEnd:
		offset += d.size(c)
	default:
		offset = -1
	}
	if offset < 0 || offset > maxPosition {
		disk.RaiseCode(c, effect.EINVAL, "", s.path)
	}
	d.seek(offset)
	return s
}

// maxPosition keeps sums of positions and lengths from overflowing.
const maxPosition = int(^uint(0) >> 2)

// readAhead holds bytes that have been fetched and not yet read. Adding to it
// takes time in proportion to what is added, however long a line grows.
type readAhead struct {
	bytes *strings.Builder
	used  int
}

func (r *readAhead) text() string {
	if r.bytes == nil {
		return ""
	}
	return r.bytes.String()[r.used:]
}

func (r *readAhead) skip(n int) { r.used += n }

func (r *readAhead) add(c *rt.Call, data []byte) {
	if len(data) == 0 {
		return
	}
	if r.bytes == nil || r.used > 0 || r.bytes.Cap()-r.bytes.Len() < len(data) {
		r.refill(c, "", len(r.text())+len(data))
	}
	r.bytes.Write(data)
}

func (r *readAhead) unread(c *rt.Call, text string) { r.refill(c, text, 0) }

// refill moves to a new buffer, which starts with front and has room to spare.
func (r *readAhead) refill(c *rt.Call, front string, spare int) {
	rest := r.text()
	size := len(front) + len(rest) + spare
	if size > 2*readChunk { // smaller ones come and go; charging each would add up to the whole file
		c.Charge(size)
	}
	r.bytes, r.used = new(strings.Builder), 0
	r.bytes.Grow(size)
	r.bytes.WriteString(front)
	r.bytes.WriteString(rest)
}
