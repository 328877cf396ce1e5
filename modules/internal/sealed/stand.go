package sealed

import (
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A marker takes the place of a sealed piece while ordinary code works on the text around
// it. It is made of letters and digits, which no escaping changes, and no script gets one.
const (
	markerStart = "zq7sealed3k"
	markerEnd   = "z"
)

// maxDepth is past any real request, and ends data that contains itself.
const maxDepth = 100

// A Stand holds the pieces that markers stand for.
type Stand struct{ pieces []rt.Piece }

// IsEmpty reports whether nothing sealed has been met.
func (s *Stand) IsEmpty() bool { return len(s.pieces) == 0 }

// Text returns t with a marker in place of each sealed piece.
func (s *Stand) Text(t rt.Text) string {
	if len(t) == 1 && t[0].Label == 0 {
		return t[0].Bytes
	}
	var marked strings.Builder
	for _, p := range t {
		if p.Label == 0 {
			marked.WriteString(p.Bytes)
			continue
		}
		marked.WriteString(marker(len(s.pieces)))
		s.pieces = append(s.pieces, p)
	}
	return marked.String()
}

// Hide returns text with a marker wherever it holds the bytes of one of the pieces.
func (s *Stand) Hide(text string) string {
	for i, p := range s.pieces {
		if p.Bytes != "" {
			text = strings.ReplaceAll(text, p.Bytes, marker(i))
		}
	}
	return text
}

func marker(n int) string { return markerStart + strconv.Itoa(n) + markerEnd }

// Marks reports whether text holds a marker.
func (s *Stand) Marks(text string) bool {
	return !s.IsEmpty() && strings.Contains(strings.ToLower(text), markerStart)
}

// Open opens all the secrets that s holds, and returns text with them in place of its markers.
func (s *Stand) Open(c *rt.Call, text string) string {
	c.AddLabel(rt.Text(s.pieces).Label(c))
	return string(s.Restore(c, text, nil).Bytes())
}

// Value returns v, or a copy of it with markers in the sealed strings of its arrays and hashes.
func (s *Stand) Value(c *rt.Call, v rt.Value) rt.Value { return s.value(c, v, 0) }

func (s *Stand) value(c *rt.Call, v rt.Value, depth int) rt.Value {
	c.Step(1)
	before := len(s.pieces)
	var copied rt.Value
	switch kind := c.Kind(v); {
	case depth > maxDepth:
	case kind == rt.KindString:
		if text, isSealed := c.SealedText(v); isSealed {
			copied = c.NewString(s.Text(text))
		}
	case kind == rt.KindArray:
		c.Guard(symToS, v, rt.Nil, func() {
			list := c.NewArray(0)
			for _, element := range c.Array(v).Values() {
				list.Push(c, s.value(c, element, depth+1))
			}
			copied = list.Value()
		})
	case kind == rt.KindHash:
		c.Guard(symToS, v, rt.Nil, func() {
			table := c.NewHash(0)
			for key, element := range c.Hash(v).All {
				table.Set(c, key, s.value(c, element, depth+1))
			}
			copied = table.Value()
		})
	}
	if len(s.pieces) == before {
		return v
	}
	return copied
}

// Restore returns text with each marker's piece in its place, by way of code if that is not nil.
func (s *Stand) Restore(c *rt.Call, text string, code Coder) (restored rt.Text) {
	for !s.IsEmpty() {
		before, after, found := strings.Cut(text, markerStart)
		digits, rest, _ := strings.Cut(after, markerEnd)
		n, err := strconv.Atoi(digits)
		if !found || err != nil || n < 0 || n >= len(s.pieces) {
			break
		}
		c.Step(1)
		p := s.pieces[n]
		if code != nil {
			p = code(c, p)
		}
		restored, text = append(restored, rt.Clear(before)[0], p), rest
	}
	return append(restored, rt.Clear(text)...)
}

// String is Restore for a value that may be a String with markers in it.
func (s *Stand) String(c *rt.Call, v rt.Value, code Coder) rt.Value {
	if c.Kind(v) != rt.KindString {
		return v
	}
	if _, isSealed := c.SealedText(v); isSealed || !s.Marks(c.Str(v)) {
		return v
	}
	return c.NewText(s.Restore(c, c.Str(v), code), c.String(v).Encoding())
}

// Try runs body, and reports false if it raised. The native can then run on the real values,
// and raise an error with no marker in it.
func Try(c *rt.Call, body func()) bool {
	_, raised := c.Rescue(body, rt.ArgumentError, rt.TypeError, rt.KeyError)
	return !raised
}

// Splicing returns the sealed form of a native that makes a string of its receiver and
// arguments, and puts each string among them through code, or copies it if code is nil.
func Splicing(code Coder) rt.SealedFunc {
	return func(c *rt.Call, self rt.Value, args rt.Args, plain rt.Func) (result rt.Value, ok bool) {
		var s Stand
		marked := make(rt.Args, len(args))
		self = s.Value(c, self)
		for i := range args {
			marked[i] = s.Value(c, args[i])
		}
		if s.IsEmpty() || !Try(c, func() { result = plain(c, self, marked) }) {
			return rt.Nil, false
		}
		return s.String(c, result, code), true
	}
}
