package lexer

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/syntax"
)

// number reads a numeric literal, with its sign if it has one.
func (s *scanner) number() {
	from := s.pos
	if !isDigit(s.peek(0)) {
		s.pos++
	}
	exponent := s.magnitude()
	suffix := s.pos
	if s.at("r") && !exponent {
		s.pos++
	}
	if s.at("i") {
		s.pos++
	}
	if syntax.IsNameByte(s.peek(0)) {
		s.pos = suffix // 1if and 1rescue
	}
	if s.pos-from > syntax.MaxNumberBytes {
		s.fail("too-large", fmt.Sprintf("a number has more than %d digits", syntax.MaxNumberBytes), "Compute it instead.")
	}
	text := strings.TrimPrefix(strings.ReplaceAll(s.src[from:s.pos], "_", ""), "+")
	if text[0] == '-' && strings.HasPrefix(s.afterBlanks(), "**") {
		s.emit(syntax.Unary, "-", wantOperand) // -2 ** 2 is -(2 ** 2)
		text = text[1:]
	}
	s.emit(syntax.Number, text, afterOperand)
}

// magnitude passes a number's digits, and reports whether they have an exponent.
func (s *scanner) magnitude() bool {
	next := s.peek(1)
	if s.at("0") {
		if i := strings.IndexByte("bodx", next|0x20); i >= 0 {
			s.pos += 2
			s.digits([...]int{2, 8, 10, 16}[i])
			return false
		}
		if isDigit(next) || next == '_' {
			s.digits(8)
			return false
		}
	}
	s.digits(10)
	if s.at(".") && isDigit(s.peek(1)) {
		s.pos++
		s.digits(10)
	}
	n := 1
	if c := s.peek(1); c == '+' || c == '-' {
		n = 2
	}
	if s.peek(0)|0x20 != 'e' || !isDigit(s.peek(n)) {
		return false
	}
	s.pos += n
	s.digits(10)
	return true
}

func (s *scanner) digits(base int) {
	for {
		from := s.pos
		for digitValue(s.peek(0)) < base {
			s.pos++
		}
		switch {
		case isDigit(s.peek(0)):
			s.fail("invalid-number", fmt.Sprintf("invalid digit %c in a base %d number", s.peek(0), base),
				"A leading 0 makes a number octal, and 0b binary.")
		case s.pos == from:
			s.fail("invalid-number", "a number is missing its digits", "Put a digit after each prefix and underscore.")
		case !s.at("_"):
			return
		}
		s.pos++
	}
}

// digitValue returns the value of a hexadecimal digit, and 16 for anything else.
func digitValue(c byte) int {
	switch lower := c | 0x20; {
	case isDigit(c):
		return int(c - '0')
	case lower >= 'a' && lower <= 'f':
		return int(lower-'a') + 10
	}
	return 16
}
