package text

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/regexp"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// sink takes the items of a method that yields them if it has a block, and
// otherwise returns them in an array.
type sink struct {
	c   *call
	out *rt.Array // nil when yielding
	// broke says that the block has left the loop.
	broke bool
}

func newSink(c *call, expected int) sink {
	if c.HasBlock() {
		return sink{c: c}
	}
	return sink{c: c, out: c.NewArray(expected)}
}

// add reports whether the loop goes on.
func (k *sink) add(v value) bool {
	if k.out != nil {
		k.c.Step(1)
		k.out.Push(k.c, v)
	} else if !k.broke {
		k.broke = k.c.Iterate(v).IsUnwinding()
	}
	return !k.broke
}

func (k *sink) result(self value) value {
	switch {
	case k.out != nil:
		return k.out.Value()
	case k.broke:
		return rt.Unwinding
	}
	return self
}

// stable is the string self, in a form that the call's block cannot change.
func stable(c *call, self value) *rt.String {
	s := c.String(self)
	if !c.HasBlock() {
		return s
	}
	copied := c.NewBuffer(0)
	copied.Share(s)
	return copied
}

func defineEach(d rt.Definer) {
	size := func(c *call, self value, _ arguments) value { return rt.Int(charCount(c, c.String(self))) }
	d.Def("chars(&block)", stringChars)
	d.Def("each_char(&block)", stringChars).Does(rt.ReturnsSelf).Enumerates(size)
	d.Def("codepoints(&block)", stringCodepoints)
	d.Def("each_codepoint(&block)", stringCodepoints).Does(rt.ReturnsSelf).Enumerates(size)
	d.Def("bytes(&block)", stringBytes)
	d.Def("each_byte(&block)", stringBytes).Does(rt.ReturnsSelf).Enumerates(func(c *call, self value, _ arguments) value { return rt.Int(c.String(self).Len()) })
	d.Def("grapheme_clusters(&block)", stringGraphemes)
	d.Def("each_grapheme_cluster(&block)", stringGraphemes).Does(rt.ReturnsSelf).Enumerates(graphemeCount)
	d.Def("lines(separator = $/, chomp: false, &block)", stringLines)
	d.Def("each_line(separator = $/, chomp: false, &block)", stringLines).Does(rt.ReturnsSelf).Enumerates(nil)
}

func stringChars(c *call, self value, _ arguments) value {
	s := stable(c, self)
	items := newSink(c, charCount(c, s))
	for text := s.Peek(); text != ""; {
		_, size := decode(s.Encoding(), text)
		if !items.add(c.NewStringAs(text[:size], s.Encoding())) {
			break
		}
		text = text[size:]
	}
	return items.result(self)
}

func stringCodepoints(c *call, self value, _ arguments) value {
	s := stable(c, self)
	if bytewise(s) {
		return stringBytes(c, self, nil)
	}
	items := newSink(c, charCount(c, s))
	for text := s.Peek(); text != ""; {
		code, size := decode(s.Encoding(), text)
		if code < 0 {
			raiseInvalid(c, s.Encoding())
		}
		if !items.add(codepoint(code)) {
			break
		}
		text = text[size:]
	}
	return items.result(self)
}

// stringBytes alone sees what its block does to the string, so it reads it afresh.
func stringBytes(c *call, self value, _ arguments) value {
	s := c.String(self)
	items := newSink(c, s.Len())
	for i := 0; i < s.Len() && items.add(rt.Int(s.Byte(i))); i++ {
		s = c.String(self)
	}
	return items.result(self)
}

func graphemeLen(enc rt.Encoding, text string) int {
	if enc == rt.UTF8 {
		return regexp.GraphemeLen(text)
	}
	_, size := decode(enc, text)
	return size
}

func stringGraphemes(c *call, self value, _ arguments) value {
	s, items := stable(c, self), newSink(c, 0)
	for from := 0; from < s.Len(); {
		to := from + graphemeLen(s.Encoding(), s.Peek()[from:])
		if !items.add(piece(c, s, from, to)) {
			break
		}
		from = to
	}
	return items.result(self)
}

func graphemeCount(c *call, self value, _ arguments) value {
	s, n := c.String(self), 0
	for text := s.Peek(); text != ""; n++ {
		c.Step(1)
		text = text[graphemeLen(s.Encoding(), text):]
	}
	return rt.Int(n)
}

var symRecordSeparator = rt.Intern("$/")

// recordSeparator is the argument, or else $/. It is false for nil.
func recordSeparator(c *call, s *rt.String, args arguments) (string, bool) {
	separator := args.At(0)
	if len(args) == 0 {
		separator = c.Global(symRecordSeparator)
	}
	if c.IsNil(separator) {
		return "", false
	}
	return operand(c, s, separator).Text(), true
}

func stringLines(c *call, self value, args arguments) value {
	separator, separated := recordSeparator(c, charset.Readable(c, self), args)
	chomp, s, items := c.Flag("chomp", false), stable(c, self), newSink(c, 0)
	if !separated {
		items.add(self)
		return items.result(self)
	}
	for from, text := 0, s.Peek(); from < len(text); {
		var body, end, next int
		if separator == "" {
			body, end, next = paragraphEnd(text[from:])
		} else {
			body, end = lineEnd(s.Encoding(), text[from:], separator)
			next = end
		}
		if chomp {
			end = body
		}
		if !items.add(c.Substring(s, from, from+end)) {
			break
		}
		from += next
	}
	return items.result(self)
}

// lineEnd measures the first line without and with its separator.
func lineEnd(enc rt.Encoding, text, separator string) (body, end int) {
	for ; ; body++ {
		i := strings.Index(text[body:], separator)
		if i < 0 {
			return len(text), len(text)
		}
		if body += i; isBoundary(enc, text, body) {
			break
		}
	}
	end = body + len(separator)
	if separator == "\n" && body > 0 && text[body-1] == '\r' {
		body--
	}
	return body, end
}

// paragraphEnd is lineEnd for a paragraph, which keeps two of the line breaks
// after it. The next one starts after them all.
func paragraphEnd(text string) (body, end, next int) {
	for next < len(text) {
		body, end = lineEnd(rt.Binary, text[next:], "\n")
		body, next = next+body, next+end
		if n := lineBreak(text[next:]); n > 0 {
			for end = next + n; n > 0; n = lineBreak(text[next:]) {
				next += n
			}
			return body, end, next
		}
	}
	return next, next, next
}

// lineBreak is the length of the line break that text starts with, or 0.
func lineBreak(text string) int {
	switch {
	case strings.HasPrefix(text, "\n"):
		return 1
	case strings.HasPrefix(text, "\r\n"):
		return 2
	}
	return 0
}
