package data

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"unicode/utf8"
)

// pieceBytes is how much of a string is escaped at a time.
const pieceBytes = 32 << 10

// A Stream writes JSON a piece at a time. Escapes can make text six times as long, and a
// list can hold one string many times over, so the whole may be far larger than its data.
type Stream struct {
	w       *bufio.Writer
	piece   bytes.Buffer
	encoder *json.Encoder
	err     error
}

// NewStream returns a stream that escapes no HTML.
func NewStream(w io.Writer) *Stream {
	s := &Stream{w: bufio.NewWriter(w)}
	s.encoder = json.NewEncoder(&s.piece)
	s.encoder.SetEscapeHTML(false)
	return s
}

// Raw writes text as it is.
func (s *Stream) Raw(text string) {
	if s.err == nil {
		_, s.err = s.w.WriteString(text)
	}
}

// Value writes v, with numbers as [Finite] spells them.
func (s *Stream) Value(v any) {
	switch v := v.(type) {
	case []any:
		s.Raw("[")
		for i := 0; i < len(v) && s.err == nil; i++ {
			s.Raw(","[:min(i, 1)])
			s.Value(v[i])
		}
		s.Raw("]")
	case map[string]any:
		s.Raw("{")
		for i, key := range slices.Sorted(maps.Keys(v)) {
			s.Raw(","[:min(i, 1)])
			s.text(key)
			s.Raw(":")
			s.Value(v[key])
		}
		s.Raw("}")
	case string:
		s.text(v)
	default:
		s.encode(finite(v), 0)
	}
}

// Members writes what is between the braces of v, which must encode as an object.
func (s *Stream) Members(v any) { s.encode(v, 1) }

func (s *Stream) text(rest string) {
	s.Raw(`"`)
	for rest != "" && s.err == nil {
		n := min(len(rest), pieceBytes)
		for n < min(len(rest), pieceBytes+utf8.UTFMax) && !utf8.RuneStart(rest[n]) {
			n++
		}
		s.encode(rest[:n], 1)
		rest = rest[n:]
	}
	s.Raw(`"`)
}

// encode writes v whole, less some bytes at each end.
func (s *Stream) encode(v any, trim int) {
	if s.piece.Reset(); s.err == nil {
		s.err = s.encoder.Encode(v)
	}
	if s.err == nil {
		_, s.err = s.w.Write(s.piece.Bytes()[trim : s.piece.Len()-len("\n")-trim])
	}
}

// Close writes what is left, and returns the first failure.
func (s *Stream) Close() error {
	if s.err != nil {
		return s.err
	}
	return s.w.Flush()
}
