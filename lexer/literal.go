package lexer

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/internal/syntax"
)

// literal is a string, symbol, regexp or word list being read.
type literal struct {
	quote        string // one of the syntax.Quote constants
	open, close  byte   // open is 0 unless the delimiters nest
	interpolates bool
	mayLabel     bool

	first  int // index in the queue of its Quote token
	opened lexer.Position
	text   []byte // decoded, and not yet emitted
	inWord bool
}

func (l *literal) isList() bool {
	return l.quote == syntax.QuoteWords || l.quote == syntax.QuoteSymbols
}

func (l *literal) describe() string {
	switch {
	case l.isList():
		return "list"
	case l.quote == syntax.QuoteRegexp:
		return "regexp"
	}
	return "string"
}

func (s *scanner) quoted(c byte) {
	s.pos++
	l := literal{quote: syntax.QuoteString, close: c, interpolates: c != '\'', mayLabel: s.labelAllowed()}
	if c == '`' {
		l.quote, l.mayLabel = syntax.QuoteShell, false
	}
	s.literal(l)
}

func (s *scanner) percent() {
	s.pos++
	letter := byte('Q')
	if syntax.IsNameByte(s.peek(0)) && !s.at("_") {
		letter = s.peek(0)
		s.pos++
	}
	l := literal{close: s.peek(0), interpolates: strings.IndexByte("QWIrx", letter) >= 0}
	switch letter {
	case 'q', 'Q':
		l.quote = syntax.QuoteString
	case 'w', 'W':
		l.quote = syntax.QuoteWords
	case 'i', 'I':
		l.quote = syntax.QuoteSymbols
	case 'r':
		l.quote = syntax.QuoteRegexp
	case 's':
		l.quote = syntax.QuoteSymbol
	case 'x':
		l.quote = syntax.QuoteShell
	}
	if l.quote == "" || s.pos >= len(s.src) || syntax.IsNameByte(l.close) && l.close != '_' {
		s.fail("invalid-literal", "unknown type of %-literal",
			"Use %q, %Q, %w, %W, %i, %I, %r, %s or %x, then a bracket or other punctuation.")
	}
	if i := strings.IndexByte("([{<", l.close); i >= 0 {
		l.open, l.close = l.close, ")]}>"[i]
	}
	s.pass()
	s.literal(l)
}

// pass moves past one byte of a literal.
func (s *scanner) pass() {
	if s.peek(0) == '\n' {
		s.passNewline()
	} else {
		s.pos++
	}
}

func (s *scanner) beginLiteral(l *literal) {
	s.emit(syntax.Quote, l.quote, wantOperand)
	l.first, l.opened = len(s.queue)-1, s.start
}

// literal reads from after the opening delimiter to after the closing one.
func (s *scanner) literal(l literal) {
	var buffer [128]byte
	l.text = buffer[:0]
	s.beginLiteral(&l)
	for depth := 0; depth >= 0; {
		if s.pos >= len(s.src) {
			s.unterminated(l.describe(), string(l.close), l.opened)
		}
		switch c := s.src[s.pos]; {
		case c == l.close && depth == 0:
			depth--
			s.pass()
		case c == '\\':
			s.backslash(&l)
		case c == '#' && l.interpolates && s.interpolation(&l):
		case isSpace(c) && l.isList():
			s.endWord(&l)
			s.pass()
		default:
			if c == l.close {
				depth--
			} else if c == l.open && c != 0 {
				depth++
			}
			s.copyCharacter(&l)
		}
	}
	if l.isList() {
		s.endWord(&l)
	}
	s.flush(&l)
	s.endLiteral(&l)
}

func (s *scanner) copyCharacter(l *literal) {
	if c := s.src[s.pos]; c < 0x80 {
		l.text = append(l.text, c)
		s.pass()
		return
	}
	from := s.pos
	for s.peek(0) >= 0x80 {
		s.pos++
	}
	s.checkEncoding(s.src[from:s.pos])
	l.text = append(l.text, s.src[from:s.pos]...)
}

func (s *scanner) backslash(l *literal) {
	s.pos++
	c := s.peek(0)
	delimiter := c == l.close || c == l.open && c != 0
	switch {
	case s.pos >= len(s.src):
	case l.quote == syntax.QuoteRegexp:
		if c == '\n' {
			s.pass()
			return
		}
		if !delimiter && (c == 'c' || c == 'C' || c == 'M') {
			l.text = fmt.Appendf(l.text, `\x%02X`, s.byteEscape(false, false))
			return
		}
		// An escaped delimiter keeps its backslash only where that has a meaning.
		if c != l.close || strings.IndexByte("$*+.?^|)]}>", c) >= 0 {
			l.text = append(l.text, '\\')
		}
		s.copyCharacter(l)
	case delimiter || c == '\\' || l.isList() && isSpace(c):
		s.copyCharacter(l)
	case l.interpolates:
		l.text = s.escape(l.text)
	default:
		l.text = append(l.text, '\\')
	}
}

func (s *scanner) flush(l *literal) {
	if len(l.text) > 0 {
		s.add(syntax.Text, string(l.text))
		l.text, l.inWord = l.text[:0], true
	}
}

func (s *scanner) endWord(l *literal) {
	s.flush(l)
	if l.inWord {
		s.add(syntax.WordBreak, "")
		l.inWord = false
	}
}

// interpolation reads #{code}, #@name or #$name, and reports whether one came next.
func (s *scanner) interpolation(l *literal) bool {
	switch s.peek(1) {
	case '{':
		s.flush(l)
		s.start = s.here()
		s.take(syntax.InterpOpen, 2, wantOperand)
		s.push(interpFrame, "#{")
		s.stepUntilClosed()
	case '@', '$':
		s.pos++
		kind, n := s.variableName()
		if n == 0 {
			s.pos--
			return false
		}
		s.flush(l)
		s.start = s.here()
		s.add(syntax.InterpOpen, "#")
		s.take(kind, n, afterOperand)
		s.add(syntax.InterpClose, "")
	default:
		return false
	}
	l.inWord = true
	return true
}

// endLiteral closes a literal, and makes it one token if it is plain text.
func (s *scanner) endLiteral(l *literal) {
	parts := s.queue[l.first+1:]
	plain, text := len(parts) == 0, ""
	if len(parts) == 1 {
		plain, text = true, parts[0].Value
	}
	s.state, s.callable, s.captures = afterOperand, false, nil
	var single syntax.Kind
	var flags string
	switch {
	case l.mayLabel && s.atLabelColon(0):
		s.pos++
		s.state, single = wantOperand, syntax.StringLabel
		s.queue[l.first].Type = syntax.LabelQuote
		if plain {
			s.declareLabel(text)
		}
	case l.quote == syntax.QuoteString:
		single = syntax.String
	case l.quote == syntax.QuoteSymbol:
		single = syntax.Symbol
	case l.quote == syntax.QuoteRegexp:
		flags = s.regexpFlags()
		s.captures = syntax.CaptureLocals(text, flags)
	}
	if plain && single != 0 {
		s.queue = append(s.queue[:l.first], lexer.Token{Type: single, Value: text, Pos: l.opened})
		s.prev = single
		return
	}
	s.add(syntax.QuoteEnd, flags)
}

func (s *scanner) regexpFlags() string {
	from := s.pos
	for c := s.peek(0) | 0x20; c >= 'a' && c <= 'z'; c = s.peek(0) | 0x20 {
		if strings.IndexByte("imxonesu", s.peek(0)) < 0 {
			s.start = s.here()
			s.fail("invalid-literal", "unknown regexp option - "+s.src[s.pos:s.pos+1],
				"The options are i, m, x and o. To match everywhere, use gsub or scan.")
		}
		s.pos++
	}
	return s.src[from:s.pos]
}
