package zlib

import (
	"compress/flate"
	"errors"
	"io"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var expanderClass = rt.NewClass(module, "Expander", rt.ObjectClass)

// expanderBytes is about what a decompressor's window, tables and buffer take.
const expanderBytes = 80 << 10

// An expander decompresses bare deflate data that arrives in pieces. Go's reader
// pulls its input, so it runs as a coroutine that stops when the input runs out.
type expander struct {
	reader *rt.Coroutine
	// input has not been read yet, and output has not been taken.
	input, output string
	// dictionary is what the data may refer to as if it had come before.
	dictionary string
	// starved says that the reader has stopped for want of input.
	starved, finished bool
	failure           string
}

// Trace implements [rt.Traceable].
func (e *expander) Trace(t *rt.Tracer) {
	t.Bytes(len(e.input) + len(e.output) + len(e.dictionary))
	if e.reader != nil && !e.finished {
		t.Bytes(expanderBytes)
		e.reader.Trace(t)
	}
}

// CopyPayload implements [rt.Copier].
func (*expander) CopyPayload(c *rt.Call) {
	c.Raise(streamError, "a stream cannot be copied while it inflates")
}

func defineExpander(b *rt.Builder) {
	d := b.Class(expanderClass).Allocator(func(c *rt.Call, class *rt.Class) rt.Value { return rt.NewData(c, class, expander{}) })
	d.Def("prime(dictionary) -> nil", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text := c.Str(args[0])
		rt.Write[expander](c, self).dictionary = text[max(len(text)-chunk, 0):]
		return rt.Nil
	})
	d.Def("feed(bytes) -> nil", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text, e := c.Str(args[0]), rt.Write[expander](c, self)
		c.Charge(len(e.input) + len(text))
		e.input += text
		return rt.Nil
	})
	// The next piece of output, or nil at the end of the data or of the input so far.
	d.Def("take -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		e := rt.Write[expander](c, self)
		e.advance(c)
		if e.output == "" {
			if e.failure != "" {
				c.Raise(dataError, "%s", e.failure)
			}
			return rt.Nil
		}
		piece := c.NewStringAs(e.output, rt.Binary)
		e.output = ""
		return piece
	})
	// What follows the data, or nil before its end.
	d.Def("rest -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if e := rt.Read[expander](c, self); e.finished && e.failure == "" {
			return c.NewStringAs(e.input, rt.Binary)
		}
		return rt.Nil
	})
}

// advance runs the reader until there is output, or can be none.
func (e *expander) advance(c *rt.Call) {
	for e.output == "" && !e.finished && (e.input != "" || !e.starved && e.reader != nil) {
		if e.reader == nil {
			c.Charge(expanderBytes)
			e.reader = c.NewCoroutine(e.run)
		}
		before := len(e.input)
		_, suspended := e.reader.Resume(c)
		e.finished = !suspended
		c.Step(before - len(e.input) + len(e.output)/8)
	}
}

func (e *expander) run(_ *rt.Call, suspend func(rt.Value)) {
	r, buffer := flate.NewReaderDict(&source{expander: e, suspend: suspend}, []byte(e.dictionary)), make([]byte, chunk)
	for {
		n, err := r.Read(buffer)
		e.output = string(buffer[:n])
		if err != nil {
			if !errors.Is(err, io.EOF) {
				e.failure = "invalid compressed data"
			}
			return
		}
		suspend(rt.Nil)
	}
}

// A source is an expander's input as the reader sees it. Since it has ReadByte,
// the reader takes nothing beyond the end of the data.
type source struct {
	*expander
	suspend func(rt.Value)
	// taken counts bytes, so that input which expands to nothing is metered too.
	taken int
}

func (s *source) await() {
	if s.taken >= chunk {
		s.taken = 0
		s.suspend(rt.Nil)
	}
	for s.input == "" {
		s.starved = true
		s.suspend(rt.Nil)
	}
	s.starved = false
}

func (s *source) ReadByte() (byte, error) {
	s.await()
	b := s.input[0]
	s.input, s.taken = s.input[1:], s.taken+1
	return b, nil
}

func (s *source) Read(p []byte) (int, error) {
	s.await()
	n := copy(p, s.input)
	s.input, s.taken = s.input[n:], s.taken+n
	return n, nil
}
