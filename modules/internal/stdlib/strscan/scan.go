package strscan

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/pattern"
)

// manner is how a scanning method differs from match?.
type manner struct {
	searches  bool // the match may start after the position
	advances  bool
	givesText bool // rather than its length
}

var symToI = rt.Intern("to_i")

func defineScanning(d rt.Definer) {
	d.Def("scan(pattern) -> String", manner{advances: true, givesText: true}.scan)
	d.Def("skip(pattern) -> Integer", manner{advances: true}.scan)
	d.Def("check(pattern) -> String", manner{givesText: true}.scan)
	d.Def("match?(pattern) -> Integer", manner{}.scan)
	d.Def("scan_until(pattern) -> String", manner{searches: true, advances: true, givesText: true}.scan)
	d.Def("skip_until(pattern) -> Integer", manner{searches: true, advances: true}.scan)
	d.Def("check_until(pattern) -> String", manner{searches: true, givesText: true}.scan)
	d.Def("exist?(pattern) -> Integer", manner{searches: true}.scan)
	d.Def("scan_full(pattern, advance, text) -> String | Integer", func(c *call, self value, a args) value {
		return manner{false, c.Truthy(a[1]), c.Truthy(a[2])}.scan(c, self, a)
	})
	d.Def("search_full(pattern, advance, text) -> String | Integer", func(c *call, self value, a args) value {
		return manner{true, c.Truthy(a[1]), c.Truthy(a[2])}.scan(c, self, a)
	})
	d.Def("getch() -> String", func(c *call, self value, _ args) value {
		s, text := write(c, self)
		width := 1
		if text.Encoding() == rt.UTF8 {
			_, width = utf8.DecodeRuneInString(s.rest(text))
		}
		return s.take(c, text, width)
	})
	d.Def("get_byte() -> String", func(c *call, self value, _ args) value {
		s, text := write(c, self)
		return s.take(c, text, 1)
	})
	d.Def("scan_byte() -> Integer", func(c *call, self value, _ args) value {
		s, text := write(c, self)
		if c.IsNil(s.take(c, text, 1)) {
			return rt.Nil
		}
		return rt.Int(text.Byte(s.previous))
	})
	d.Def("scan_integer(base: 10) -> Integer", scanInteger)
}

// rest is the text after the position, to be used before the string next changes.
func (s *scanner) rest(text *rt.String) string { return text.Peek()[min(s.position, text.Len()):] }

// take matches the next n bytes, if there are any.
func (s *scanner) take(c *call, text *rt.String, n int) value {
	s.match, s.program = s.match[:0], nil
	if n == 0 || s.position >= text.Len() {
		return rt.Nil
	}
	s.match = append(s.match, s.position, s.position+n)
	s.previous, s.position = s.position, s.position+n
	return slice(c, text, s.previous, s.position)
}

func (m manner) scan(c *call, self value, a args) value {
	re, isRegexp := pattern.As(c, a[0])
	var literal string
	if !isRegexp {
		literal = c.Str(a[0])
	}
	s, text := write(c, self)
	s.match, s.program = s.match[:0], nil
	if s.position > text.Len() {
		return rt.Nil
	}
	if isRegexp {
		s.findRegexp(c, text, re, m.searches)
	} else {
		s.findLiteral(c, text, literal, m.searches)
	}
	if !s.matched() {
		return rt.Nil
	}
	start, end := s.position, max(s.match[1], s.position)
	s.previous = start
	if m.advances {
		s.position = end
	}
	if m.givesText {
		return c.Substring(text, start, end)
	}
	return rt.Int(end - start)
}

func (s *scanner) findRegexp(c *call, text *rt.String, re pattern.Pattern, searches bool) {
	program, matcher := re.Engine(c, text)
	s.program = program
	base := s.position // what \A and lookbehind take for the start
	if s.fixedAnchor {
		base = 0
	}
	var found []int
	if searches {
		found = matcher.Search(program, text.Text()[base:], s.position-base)
	} else {
		found = matcher.MatchAt(program, text.Text()[base:], s.position-base)
	}
	for _, offset := range found {
		if offset >= 0 {
			offset += base
		}
		s.match = append(s.match, offset)
	}
}

func (s *scanner) findLiteral(c *call, text *rt.String, literal string, searches bool) {
	rest := s.rest(text)
	if !searches {
		rest = rest[:min(len(literal), len(rest))]
	}
	at := strings.Index(rest, literal)
	if at < 0 {
		c.Step(len(rest) / bytesPerStep)
		return
	}
	s.match = append(s.match, s.position+at, s.position+at+len(literal))
	c.Step((at + len(literal)) / bytesPerStep)
}

func scanInteger(c *call, self value, _ args) value {
	base, digits := 10, "0123456789"
	if given, ok := c.Keyword("base"); ok {
		if base = c.Int(given); base == 16 {
			digits += "abcdefABCDEF"
		} else if base != 10 {
			c.Raise(rt.ArgumentError, "Unsupported integer base: %d, expected 10 or 16", base)
		}
	}
	s, text := write(c, self)
	rest := s.rest(text)
	body := rest
	if body != "" && (body[0] == '-' || body[0] == '+') {
		body = body[1:]
	}
	if base == 16 && len(body) > 2 && body[:2] == "0x" && strings.IndexByte(digits, body[2]) >= 0 {
		body = body[2:]
	}
	after := strings.TrimLeft(body, digits)
	if len(after) == len(body) {
		return s.take(c, text, 0)
	}
	return c.Send(s.take(c, text, len(rest)-len(after)), symToI, rt.Int(base))
}
