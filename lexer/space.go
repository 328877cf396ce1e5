package lexer

import (
	"strings"

	"github.com/adjutant/adjutant/internal/syntax"
)

// skipSpace moves to the next token, and emits a Term if a newline on the way
// ends a statement.
func (s *scanner) skipSpace() {
	from := s.pos
	s.skipBlanks()
	if s.peek(0) == '\n' {
		s.start = s.here()
		s.newline()
	}
	s.spaced = s.pos != from
}

// skipBlanks moves to the next token or newline.
func (s *scanner) skipBlanks() {
	for {
		switch c := s.peek(0); {
		case isBlank(c):
			s.pos++
		case c == '#':
			s.pos = s.lineEnd()
		case c == '\\' && s.peek(1) == '\n':
			s.pos++
			s.passNewline()
		case c == '\\' && s.pos+1 == len(s.src) && s.state == wantOperand:
			s.pos++
		case c == '=' && s.atLineWord("=begin"):
			s.skipDocument()
		default:
			return
		}
	}
}

// skipLines moves to the next token. It reports whether an empty line came
// before it.
func (s *scanner) skipLines() (gap bool) {
	for s.skipBlanks(); s.peek(0) == '\n'; {
		s.passNewline()
		from := s.pos
		gap = gap || strings.HasPrefix(s.afterBlanks(), "\n")
		s.skipBlanks()
		s.margin = s.pos - from
	}
	return gap
}

func (s *scanner) newline() {
	if s.newlineEnds(s.skipLines()) {
		s.terminate("\n")
	}
	switch s.prev {
	case syntax.Term, syntax.BlockOpen, syntax.CommandBlock, syntax.ParamsClose, syntax.LParen,
		syntax.Begin, syntax.Else, syntax.Ensure, syntax.Then, syntax.LoopDo:
		s.indent = s.margin
	}
}

// newlineEnds reports whether the newlines just skipped end a statement.
func (s *scanner) newlineEnds(gap bool) bool {
	f := s.top()
	if s.state == wantOperand {
		isLabel := s.prev == syntax.Label || s.prev == syntax.StringLabel
		return isLabel && (f.kind == bareParamsFrame || f.kind == patternFrame)
	}
	if s.atEnd() || f.ternary > 0 && s.at(":") {
		return false
	}
	if !gap && (s.at(".") && !s.at("..") || s.at("&.") || s.at("&&") || s.at("||") || s.atWord("and") || s.atWord("or")) {
		return false
	}
	around, _ := s.softRun()
	return around.holdsStatements() || !s.at(around.closer())
}

// passNewline moves past a newline, and the heredoc bodies that follow it.
func (s *scanner) passNewline() {
	s.pos++
	if s.resume.Line > 0 {
		s.pos, s.cursor = s.resume.Offset, s.resume
		s.resume.Line = 0
	}
}

func (s *scanner) skipDocument() {
	opened := s.here()
	for !s.atLineWord("=end") {
		if s.pos = s.lineEnd(); s.pos == len(s.src) {
			s.unterminated("=begin comment", "=end at the start of a line", opened)
		}
		s.pos++
	}
	s.pos = s.lineEnd()
}

func (s *scanner) lineEnd() int {
	if n := strings.IndexByte(s.src[s.pos:], '\n'); n >= 0 {
		return s.pos + n
	}
	return len(s.src)
}

// afterBlanks returns the input from the next byte that is not a blank.
func (s *scanner) afterBlanks() string {
	i := s.pos
	for i < len(s.src) && isBlank(s.src[i]) {
		i++
	}
	return s.src[i:]
}

func (s *scanner) atLineStart() bool { return s.pos == 0 || s.src[s.pos-1] == '\n' }

func (s *scanner) atLineWord(word string) bool {
	return s.atLineStart() && s.at(word) && (isSpace(s.peek(len(word))) || s.peek(len(word)) == 0)
}

func (s *scanner) atDataMarker() bool {
	return s.atLineStart() && (s.at("__END__\n") || s.src[s.pos:] == "__END__")
}

// atEnd reports whether the code is over, which NUL, ^D and ^Z also bring about.
func (s *scanner) atEnd() bool {
	c := s.peek(0)
	return c == 0 || c == 0x04 || c == 0x1A || c == '_' && s.atDataMarker()
}
