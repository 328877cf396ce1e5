package lexer

import (
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/syntax"
)

// tabWidth is the distance between tab stops when <<~ measures indentation.
const tabWidth = 8

type heredoc struct {
	literal
	name     string
	indented bool // the terminator may be
	dedents  bool
	margins  []int // indexes in the queue of each line's leading white space
	width    int   // of the narrowest margin before any text
}

// heredoc reads the heredoc that the next bytes, <<, open, if they do. It reads
// the body at once, then returns to the opener's line and leaves in resume
// where the code goes on after that line.
func (s *scanner) heredoc() bool {
	h, ok := s.heredocOpener()
	if !ok {
		return false
	}
	s.beginLiteral(&h.literal)
	back := s.here()
	if s.resume.Line == 0 {
		s.pos = s.lineEnd()
	}
	if s.pos < len(s.src) {
		s.passNewline()
	}
	for !s.heredocEnd(&h) {
		s.heredocLine(&h)
	}
	s.flush(&h.literal)
	if h.dedents {
		s.dedent(&h)
	}
	s.resume = s.here()
	s.pos, s.cursor = back.Offset, back
	s.endLiteral(&h.literal)
	return true
}

func (s *scanner) heredocOpener() (h heredoc, ok bool) {
	h = heredoc{literal: literal{quote: syntax.QuoteString, interpolates: true}, width: math.MaxInt}
	n := 2
	if c := s.peek(n); c == '~' || c == '-' {
		h.indented, h.dedents = true, c == '~'
		n++
	}
	switch c := s.peek(n); {
	case c == '"' || c == '\'' || c == '`':
		rest := s.src[s.pos+n+1:]
		end := strings.IndexAny(rest, string(c)+"\n")
		if end < 0 || rest[end] != c {
			s.fail("invalid-literal", "unterminated heredoc name", "Close the quote on the same line.")
		}
		h.name, h.interpolates = rest[:end], c != '\''
		if c == '`' {
			h.quote = syntax.QuoteShell
		}
		s.pos += n + end + 2
	case syntax.IsNameByte(c):
		h.name = s.src[s.pos+n : s.nameEnd(s.pos+n)]
		s.pos += n + len(h.name)
	default:
		return h, false
	}
	return h, true
}

// heredocEnd passes the next line if it is the terminator.
func (s *scanner) heredocEnd(h *heredoc) bool {
	if s.pos >= len(s.src) {
		s.unterminated("heredoc", h.name+" on a line of its own", h.opened)
	}
	end := s.lineEnd()
	margin, found := strings.CutSuffix(s.src[s.pos:end], h.name)
	if !found || margin != "" && (!h.indented || strings.Trim(margin, " \t\r\f\v") != "") {
		return false
	}
	s.pos = min(end+1, len(s.src))
	return true
}

// heredocLine reads one line, and those that backslashes join to it.
func (s *scanner) heredocLine(h *heredoc) {
	if h.dedents {
		s.heredocMargin(h)
	}
	for s.pos < len(s.src) {
		switch c := s.src[s.pos]; {
		case h.dedents && h.interpolates && s.at("\\\n"):
			s.pos++
			s.passNewline()
			s.heredocMargin(h)
		case c == '\\' && h.interpolates && s.pos+1 < len(s.src):
			s.pos++
			h.text = s.escape(h.text)
		case c == '#' && h.interpolates && s.interpolation(&h.literal):
		default:
			s.copyCharacter(&h.literal)
			if c == '\n' {
				return
			}
		}
	}
}

// heredocMargin makes a token of a line's indentation, to be trimmed once the
// narrowest is known.
func (s *scanner) heredocMargin(h *heredoc) {
	from, width := s.pos, 0
	for ; s.at(" ") || s.at("\t"); s.pos++ {
		width = widen(width, s.src[s.pos])
	}
	if !s.at("\n") {
		h.width = min(h.width, width)
	}
	if width > 0 {
		s.flush(&h.literal)
		h.margins = append(h.margins, len(s.queue))
		s.add(syntax.Text, s.src[from:s.pos])
	}
}

func widen(width int, blank byte) int {
	if blank == '\t' {
		return (width/tabWidth + 1) * tabWidth
	}
	return width + 1
}

// dedent trims the margins, and makes one token of a body that is all text.
func (s *scanner) dedent(h *heredoc) {
	for _, i := range h.margins {
		text := &s.queue[i].Value
		for width := 0; *text != "" && h.width != math.MaxInt; *text = (*text)[1:] {
			if width = widen(width, (*text)[0]); width > h.width {
				break
			}
		}
	}
	var joined strings.Builder
	for _, token := range s.queue[h.first+1:] {
		if token.Type != syntax.Text {
			return
		}
		joined.WriteString(token.Value)
	}
	s.queue = s.queue[:h.first+1]
	s.add(syntax.Text, joined.String())
}
