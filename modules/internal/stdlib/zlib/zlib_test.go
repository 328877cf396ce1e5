package zlib_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func FuzzInflate(f *testing.F) {
	scripttest.Fuzz(f, `require "zlib"
		begin; Zlib.gunzip(text); rescue Zlib::Error; end
		begin; stream = Zlib::Inflate.new(47); text.b.each_char { stream << it }; stream.finish; rescue Zlib::Error; end
		raise "lost" unless Zlib.inflate(Zlib.deflate(text)) == text.b`,
		"x\x9cKLJ\x06\x00\x02M\x01'", "\x1f\x8b\x08\x1c\x00\x00\x00\x00\x00\x03\x01\x00xa\x00b\x00KLJ\x06\x00\xc2A$5\x03\x00\x00\x00")
}

func TestAFileLargerThanMemoryStreams(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(bytes.Repeat(append(bytes.Repeat([]byte("x"), 99_999), '\n'), 100))
	require.NoError(t, errors.Join(err, w.Close()))
	prelude := fmt.Sprintf(`require "zlib"; require "stringio"; packed = ["%x"].pack("H*");`, packed.Bytes())

	result, err := scripttest.New(t).Eval(t.Context(), "stream.rb", prelude+`p Zlib::GzipReader.new(StringIO.new(packed)).sum(&:bytesize)`)
	require.NoError(t, err)
	assert.Equal(t, "10000000\n", result.Stdout)
	scripttest.Stopped(t, prelude, `Zlib.gunzip(packed)`)
}

func TestStreamsKeepLabels(t *testing.T) {
	scripttest.Labelled(t, `require "zlib"; require "stringio"`,
		`Zlib.gunzip(Zlib.gzip(secret))`,
		`Zlib::GzipReader.new(StringIO.new(Zlib.gzip(secret))).gets`,
		`(Zlib::Inflate.new << Zlib.deflate(secret)).total_out`)
}
