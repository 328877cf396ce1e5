package lexer

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/syntax"
)

// character reads a literal such as ?a, and reports whether one came next.
func (s *scanner) character() bool {
	c := s.peek(1)
	_, size := utf8.DecodeRuneInString(s.src[s.pos+1:])
	if size == 0 || isSpace(c) || syntax.IsNameByte(c) && syntax.IsNameByte(s.peek(1+size)) {
		return false
	}
	text := s.src[s.pos+1 : s.pos+1+size]
	s.checkEncoding(text)
	s.pos += 1 + size
	if c == '\\' {
		if text = string(s.escape(nil)); text == "" {
			text = "\n"
		}
	}
	s.emit(syntax.String, text, afterOperand)
	return true
}

// escape decodes what follows a backslash in a double-quoted string.
func (s *scanner) escape(text []byte) []byte {
	switch c := s.peek(0); {
	case c == '\n':
		s.passNewline()
		return text
	case c == 'u':
		s.pos++
		return s.unicodeEscape(text)
	case c >= utf8.RuneSelf:
		r, size := utf8.DecodeRuneInString(s.src[s.pos:])
		s.checkEncoding(s.src[s.pos : s.pos+size])
		s.pos += size
		return utf8.AppendRune(text, r)
	}
	return append(text, s.byteEscape(false, false))
}

// byteEscape decodes an escape for one byte. The arguments say which of \C- and
// \M- are already being applied, since neither may repeat.
func (s *scanner) byteEscape(control, meta bool) byte {
	c := s.peek(0)
	if s.pos >= len(s.src) {
		s.badEscape("the escape is cut short")
	}
	if digitValue(c) < 8 {
		return byte(s.escapeDigits(8, 1, 3))
	}
	s.pass()
	if i := strings.IndexByte("ntrsabefv", c); i >= 0 {
		return "\n\t\r \a\b\x1b\f\v"[i]
	}
	switch c {
	case 'x':
		return byte(s.escapeDigits(16, 1, 2))
	case 'c', 'C', 'M':
		if c != 'c' {
			if !s.at("-") {
				s.badEscape(`\` + string(c) + " must be followed by - and a character")
			}
			s.pos++
		}
		if c == 'M' && meta || c != 'M' && control {
			s.badEscape("a control or meta prefix is repeated")
		}
		if c == 'M' {
			return s.modified(control, true) | 0x80
		}
		if s.at("?") {
			s.pos++
			return 0x7F
		}
		return s.modified(true, meta) & 0x9F
	}
	return c
}

// modified reads the character after a control or meta prefix.
func (s *scanner) modified(control, meta bool) byte {
	c := s.peek(0)
	if s.pos >= len(s.src) || c >= utf8.RuneSelf || s.at(`\u`) {
		s.badEscape("a control or meta prefix needs an ASCII character")
	}
	s.pass()
	if c == '\\' {
		return s.byteEscape(control, meta)
	}
	return c
}

func (s *scanner) unicodeEscape(text []byte) []byte {
	if !s.at("{") {
		return s.codePoint(text, 4, 4)
	}
	for s.pos++; ; {
		for isBlank(s.peek(0)) {
			s.pos++
		}
		if s.at("}") {
			s.pos++
			return text
		}
		text = s.codePoint(text, 1, 6)
		if digitValue(s.peek(0)) < 16 {
			s.badEscape("a code point has at most 6 digits")
		}
	}
}

func (s *scanner) codePoint(text []byte, least, most int) []byte {
	r := rune(s.escapeDigits(16, least, most))
	if !utf8.ValidRune(r) {
		s.badEscape("not a Unicode code point")
	}
	return utf8.AppendRune(text, r)
}

func (s *scanner) escapeDigits(base, least, most int) int {
	value, n := 0, 0
	for ; n < most && digitValue(s.peek(0)) < base; n++ {
		value = value*base + digitValue(s.peek(0))
		s.pos++
	}
	if n < least {
		s.badEscape("too few hexadecimal digits")
	}
	return value
}

func (s *scanner) badEscape(why string) {
	s.start = s.here()
	s.fail("invalid-escape", "invalid escape sequence: "+why, `For a backslash itself, write \\ or use single quotes.`)
}
