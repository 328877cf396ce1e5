// Package zlib is the library zlib. Go does the checksums and the bare deflate
// format, and Ruby the streams and their two framings, zlib's and gzip's.
package zlib

import (
	"compress/flate"
	_ "embed" // for the Ruby files
	"hash/crc32"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	//go:embed streams.rb
	streams string
	//go:embed gzip.rb
	gzipFiles string
)

// Library is zlib.
var Library = &rt.Library{Names: []string{"zlib"}, Define: define, Source: streams + gzipFiles}

var (
	module      = rt.NewModule(rt.ObjectClass, "Zlib")
	errorClass  = rt.NewClass(module, "Error", rt.StandardError)
	dataError   = rt.NewClass(module, "DataError", errorClass)
	streamError = rt.NewClass(module, "StreamError", errorClass)
)

const (
	// chunk is how many bytes pass between looks at the limits.
	chunk = 1 << 15
	// compressorBytes is about what a compressor's tables take.
	compressorBytes = 1 << 20
	adlerModulus    = 65521
)

func define(b *rt.Builder) {
	for _, class := range []*rt.Class{module, errorClass, dataError, streamError} {
		b.Class(class)
	}
	d := b.Class(module).Functions()
	d.Def("crc32(bytes = nil, sum = 0) -> Integer", checksum(0, func(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) }))
	d.Def("adler32(bytes = nil, sum = 1) -> Integer", checksum(1, adler))
	b.Class(module).Static().Def("__compress__(bytes, level, history, last) -> String", compress)
	defineExpander(b)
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

// compress returns whole deflate blocks, which may refer back to the history that
// came before them. So a stream needs no compressor between its pieces.
func compress(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	text, level, history, last := c.Str(args[0]), c.Int(args[1]), c.Str(args[2]), c.Truthy(args[3])
	c.Charge(compressorBytes)
	s := newSink(c)
	check := func(err error) {
		if err != nil {
			c.Raise(streamError, "stream error")
		}
	}
	w, err := flate.NewWriterDict(s, level, []byte(history[max(len(history)-chunk, 0):]))
	check(err)
	eachChunk(c, text, func(p []byte) {
		_, err := w.Write(p)
		check(err)
	})
	if last {
		check(w.Close())
	} else {
		check(w.Flush())
	}
	return s.out.Value()
}
