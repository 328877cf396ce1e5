// Package zlib is the library zlib: checksums, and compression of whole strings.
package zlib

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	_ "embed" // for zlib.rb
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed zlib.rb
var source string

// Library is zlib.
var Library = &rt.Library{Names: []string{"zlib"}, Define: define, Source: source}

var (
	module      = rt.NewModule(rt.ObjectClass, "Zlib")
	errorClass  = rt.NewClass(module, "Error", rt.StandardError)
	dataError   = rt.NewClass(module, "DataError", errorClass)
	bufError    = rt.NewClass(module, "BufError", errorClass)
	streamError = rt.NewClass(module, "StreamError", errorClass)
	gzipFile    = rt.NewClass(module, "GzipFile", rt.ObjectClass)
	gzipError   = rt.NewClass(gzipFile, "Error", errorClass)
	crcError    = rt.NewClass(gzipFile, "CRCError", gzipError)
)

const (
	// chunk is how many bytes pass between looks at the limits.
	chunk = 1 << 15
	// compressorBytes is about what a compressor's tables take.
	compressorBytes = 1 << 20
	adlerModulus    = 65521
)

func define(b *rt.Builder) {
	for _, class := range []*rt.Class{module, errorClass, dataError, bufError, streamError, gzipFile, gzipError, crcError} {
		b.Class(class)
	}
	d := b.Class(module).Functions()
	d.Def("crc32(bytes = nil, sum = 0) -> Integer", checksum(0, func(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) }))
	d.Def("adler32(bytes = nil, sum = 1) -> Integer", checksum(1, adler))
	d.Def("deflate(bytes, level = Zlib::DEFAULT_COMPRESSION) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return compress(c, args[0], args.At(1), zlib.NewWriterLevel)
	})
	d.Def("gzip(bytes, level: nil, strategy: nil) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		level, _ := c.Keyword("level")
		return compress(c, args[0], level, gzip.NewWriterLevel)
	})
	d.Def("inflate(bytes) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value { return expand(c, args[0], zlib.NewReader) })
	d.Def("__inflate_raw__(bytes) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return expand(c, args[0], func(in io.Reader) (io.Reader, error) { return flate.NewReader(in), nil })
	})
	d.Def("gunzip(bytes) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return expand(c, args[0], func(in io.Reader) (*gzip.Reader, error) {
			r, err := gzip.NewReader(in)
			if err == nil {
				r.Multistream(false)
			}
			return r, err
		})
	})
}

// adler continues a sum, which hash/adler32 can only start.
func adler(sum uint32, p []byte) uint32 {
	low, high := uint64(sum&0xffff), uint64(sum>>16)
	for _, b := range p {
		low += uint64(b)
		high += low
	}
	return uint32(high%adlerModulus<<16 | low%adlerModulus)
}

func eachChunk(c *rt.Call, text string, visit func([]byte)) {
	c.Charge(len(text))
	for piece := range slices.Chunk([]byte(text), chunk) {
		c.Step(len(piece) / 8)
		visit(piece)
	}
}

func checksum(initial uint32, update func(uint32, []byte) uint32) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		sum := initial
		if c.IsNil(args.At(0)) {
			return rt.Int(sum)
		}
		if !c.IsNil(args.At(1)) {
			sum = uint32(c.Int(args[1]))
		}
		eachChunk(c, c.Str(args[0]), func(p []byte) { sum = update(sum, p) })
		return rt.Int(sum)
	}
}

// A sink is a string being written, under the limits. It raises rather than fail.
type sink struct {
	c   *rt.Call
	out *rt.String
}

func newSink(c *rt.Call) sink {
	out := c.NewBuffer(0)
	out.SetEncoding(rt.Binary)
	return sink{c, out}
}

func (s sink) Write(p []byte) (int, error) {
	s.c.Step(len(p) / 8)
	s.out.AppendBytes(s.c, p)
	return len(p), nil
}

func compress[W io.WriteCloser](c *rt.Call, data, level rt.Value, open func(io.Writer, int) (W, error)) rt.Value {
	text, n := c.Str(data), flate.DefaultCompression
	if !c.IsNil(level) {
		n = c.Int(level)
	}
	c.Charge(compressorBytes)
	s := newSink(c)
	w, err := open(s, n)
	if err != nil || n < flate.DefaultCompression {
		c.Raise(streamError, "stream error")
	}
	eachChunk(c, text, func(p []byte) {
		_, err := w.Write(p)
		check(c, err)
	})
	check(c, w.Close())
	return s.out.Value()
}

// A metered reader charges for input, which may be long and expand to nothing.
type metered struct {
	c  *rt.Call
	in io.Reader
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.in.Read(p)
	m.c.Step(n)
	return n, err
}

func expand[R io.Reader](c *rt.Call, data rt.Value, open func(io.Reader) (R, error)) rt.Value {
	r, err := open(metered{c, strings.NewReader(c.Str(data))})
	check(c, err)
	s := newSink(c)
	_, err = io.Copy(s, r)
	check(c, err)
	return s.out.Value()
}

func check(c *rt.Call, err error) {
	switch {
	case err == nil:
	case errors.Is(err, gzip.ErrHeader):
		c.Raise(gzipError, "not in gzip format")
	case errors.Is(err, gzip.ErrChecksum):
		c.Raise(crcError, "invalid compressed data -- crc error")
	case errors.Is(err, zlib.ErrHeader):
		c.Raise(dataError, "incorrect header check")
	case errors.Is(err, zlib.ErrChecksum):
		c.Raise(dataError, "incorrect data check")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		c.Raise(bufError, "buffer error")
	default:
		c.Raise(dataError, "invalid compressed data: %v", err)
	}
}
