package lexer

import (
	"fmt"

	"github.com/adjutant/adjutant/internal/syntax"
)

func (s *scanner) punctuation(c byte) {
	switch c {
	case '(':
		s.openParen()
	case '[':
		if s.state == afterOperand || s.state == afterMethod && !s.spaced {
			s.openBracket(syntax.Index, arrayFrame)
		} else {
			s.openBracket(syntax.LBracket, arrayFrame)
		}
	case '{':
		s.openBrace()
	case ')', ']', '}':
		s.close(s.src[s.pos : s.pos+1])
	case ';':
		s.terminate(";")
		s.pos++
	case ',':
		for s.top().kind == endlessFrame {
			s.pop()
		}
		s.noteTarget()
		s.take(syntax.Comma, 1, wantOperand)
	case '.':
		s.dot()
	case ':':
		s.colon()
	case '?':
		s.question()
	case '=':
		s.equals()
	case '|':
		s.pipe()
	case '<':
		s.less()
	case '+', '-':
		s.sign(c)
	case '*', '&', '/', '%', '^', '!', '~', '>':
		s.operator(c)
	default:
		s.fail("unexpected-character", fmt.Sprintf("unexpected character %q", c), "Remove it, or put it inside a string.")
	}
}

// prefixes reports whether the next n bytes start an operand rather than join
// two. After a method's name, that takes a space before them and none after.
func (s *scanner) prefixes(n int) bool {
	next := s.peek(n)
	return s.state <= mayOperand || s.state == afterMethod && s.spaced && !isSpace(next) && next != '='
}

// binary reads an n-byte operator that may be followed by = to assign.
func (s *scanner) binary(n int) {
	if s.peek(n) == '=' {
		s.assign(syntax.OpAssign, n+1)
	} else {
		s.take(syntax.Operator, n, wantOperand)
	}
}

func (s *scanner) prefixOrBinary(prefix syntax.Kind, n int) {
	if s.prefixes(n) {
		s.take(prefix, n, wantOperand)
	} else {
		s.binary(n)
	}
}

func (s *scanner) operator(c byte) {
	switch {
	case s.at("**"):
		s.prefixOrBinary(syntax.DoubleSplat, 2)
	case c == '*':
		s.prefixOrBinary(syntax.Splat, 1)
	case s.at("&&"), s.at(">>"):
		s.binary(2)
	case s.at("&."):
		s.member(syntax.Dot, 2)
	case c == '&':
		s.prefixOrBinary(syntax.BlockPass, 1)
	case c == '/' && s.prefixes(1):
		s.pos++
		s.literal(literal{quote: syntax.QuoteRegexp, close: '/', interpolates: true})
	case c == '%' && s.prefixes(1):
		s.percent()
	case c == '^' && s.top().pattern:
		s.take(syntax.Pin, 1, wantOperand)
	case s.at("!="), s.at("!~"), s.at(">="):
		s.take(syntax.Operator, 2, wantOperand)
	case c == '!' || c == '~':
		s.take(syntax.Unary, 1, wantOperand)
	default:
		s.binary(1)
	}
}

func (s *scanner) sign(c byte) {
	switch {
	case c == '-' && s.peek(1) == '>':
		s.lambda()
	case s.prefixes(1) && isDigit(s.peek(1)):
		s.number()
	default:
		s.prefixOrBinary(syntax.Unary, 1)
	}
}

func (s *scanner) openParen() {
	named := s.prev == syntax.Const || s.callable && s.prev != syntax.Jump
	switch {
	case s.top().holdsParams() && s.atParamStart():
		s.openParams(parenParamsFrame, 1)
	case named && !s.spaced:
		s.openBracket(syntax.CallParen, callFrame)
	default:
		s.openBracket(syntax.LParen, groupFrame)
	}
}

func (s *scanner) dot() {
	n := 2
	if s.at("...") {
		n = 3
	}
	switch {
	case !s.at("..") && isDigit(s.peek(1)):
		s.fail("invalid-number", "a decimal point needs a digit before it", "Write 0.5 rather than .5.")
	case !s.at(".."):
		s.member(syntax.Dot, 1)
	case n == 3 && s.top().holdsParams() && s.atParamStart():
		s.take(syntax.Forward, n, afterOperand)
	case s.state <= mayOperand:
		s.take(syntax.Beginless, n, wantOperand)
	default:
		s.take(syntax.Range, n, wantOperand)
	}
}

func (s *scanner) colon() {
	if s.at("::") {
		if s.state <= mayOperand || s.state == afterMethod && s.spaced {
			s.take(syntax.TopScope, 2, wantOperand)
		} else {
			s.member(syntax.Scope, 2)
		}
		return
	}
	f := s.top()
	if s.state <= mayOperand || s.callable && f.ternary == 0 {
		if s.symbol() {
			return
		}
	}
	f.ternary = max(f.ternary-1, 0)
	s.take(syntax.Colon, 1, wantOperand)
}

// symbol reads the symbol that the next byte, a colon, starts, if it does.
func (s *scanner) symbol() bool {
	s.pos++
	var name string
	var n int
	switch c := s.peek(0); c {
	case '"', '\'':
		s.pos++
		s.literal(literal{quote: syntax.QuoteSymbol, close: c, interpolates: c == '"'})
		return true
	case '@', '$':
		_, n = s.variableName()
		name = s.src[s.pos : s.pos+n]
	default:
		name, n = s.methodName()
	}
	if n == 0 {
		s.pos--
		return false
	}
	s.pos += n
	s.emit(syntax.Symbol, name, afterOperand)
	return true
}

func (s *scanner) question() {
	if s.state == afterOperand || !s.character() {
		s.top().ternary++
		s.take(syntax.Question, 1, wantOperand)
	}
}

func (s *scanner) equals() {
	switch {
	case s.at("==="):
		s.take(syntax.Operator, 3, wantOperand)
	case s.at("=="):
		s.take(syntax.Operator, 2, wantOperand)
	case s.at("=~"):
		if s.prev == syntax.QuoteEnd {
			for _, name := range s.captures {
				s.locals.Assign(name)
			}
		}
		s.take(syntax.Operator, 2, wantOperand)
	case s.at("=>"):
		s.arrow()
	case s.prev == syntax.ParamsClose && s.top().opener == "def":
		s.endless()
	default:
		s.assign(syntax.Assign, 1)
	}
}

func (s *scanner) arrow() {
	for s.top().kind == endlessFrame {
		s.pop()
	}
	if f := s.top(); f.pattern || !f.holdsStatements() {
		s.take(syntax.Arrow, 2, wantOperand)
		return
	}
	s.take(syntax.Match, 2, wantOperand)
	s.push(patternFrame, "").pattern = true
}

func (s *scanner) pipe() {
	switch f := s.top(); {
	case f.kind == pipeParamsFrame:
		s.close("|")
	case s.prev == syntax.BlockOpen || s.prev == syntax.CommandBlock:
		s.openParams(pipeParamsFrame, 1)
	case s.at("||"):
		s.binary(2)
	case f.pattern:
		s.take(syntax.PatternOr, 1, wantOperand)
	default:
		s.binary(1)
	}
}

func (s *scanner) less() {
	switch f := s.top(); {
	case s.at("<<"):
		mayStart := s.state <= mayOperand || s.state == afterMethod && s.spaced
		if !mayStart || !s.heredoc() {
			s.binary(2)
		}
	case s.at("<=>"):
		s.take(syntax.Operator, 3, wantOperand)
	case s.at("<="):
		s.take(syntax.Operator, 2, wantOperand)
	case f.head && f.opener == "class":
		f.head = false
		s.take(syntax.Inherits, 1, wantOperand)
	default:
		s.take(syntax.Operator, 1, wantOperand)
	}
}
