package csv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// chunkBytes is the least that is asked of a stream at a time.
	chunkBytes   = 64 << 10
	bytesPerStep = 32
)

// scanner splits input into rows of strings.
//
// It scans a row as if text were all the input. When that ends near the end of
// text and there may be more, it at least doubles text and scans the row again,
// which keeps the whole linear.
type scanner struct {
	text     string
	pos      int
	rowStart int
	encoding rt.Encoding
	// ascii says that text needs no check of its encoding.
	ascii     bool
	exhausted bool
	// rows counts those read so far, and width is that of the last.
	rows, width int
	// countsSkipped says that a line which skip_lines passes counts among rows. In CRuby it
	// does once the rows need more than splitting at each separator.
	countsSkipped bool
	// stops marks the bytes that may end an unquoted field.
	stops [256]bool
	// quoted says which fields of the last row were, if a converter may ask.
	quoted []bool
}

// A cell is a field that has been scanned. One that is empty and was not quoted is nil.
type cell struct {
	text   string
	quoted bool
}

func (f cell) isNil() bool { return f.text == "" && !f.quoted }

// cellCost is what a cell takes in a list that grows by doubling.
const cellCost = 48

func (s *stream) start(c *call) {
	s.scanner = scanner{ascii: true, countsSkipped: s.quote != "" && (s.strip != "" || s.liberal)}
	if c.Kind(s.io) == rt.KindString {
		source := s.decoded(c)
		s.text, s.encoding, s.ascii, s.exhausted = source.Text(), source.Encoding(), source.IsASCII(), true
	}
	for s.rowSep == "" {
		switch i := strings.IndexAny(s.text, "\r\n"); {
		case !s.exhausted && (i < 0 || i == len(s.text)-1):
			s.fill(c)
		case i < 0 || s.text[i] == '\n':
			s.rowSep = "\n"
		case strings.HasPrefix(s.text[i:], "\r\n"):
			s.rowSep = "\r\n"
		default:
			s.rowSep = "\r"
		}
	}
	for _, stop := range []string{s.colSep, s.rowSep, s.quote, "\r", "\n"} {
		if stop != "" {
			s.stops[stop[0]] = true
		}
	}
	s.started = true
}

// decoded returns the string that is parsed, as the option encoding: reads it.
func (s *stream) decoded(c *call) *rt.String {
	if !c.Truthy(s.textEncoding) {
		return c.String(s.io)
	}
	external, internal, converts := strings.Cut(c.ToS(s.textEncoding).Text(), ":")
	text := c.Copy(s.io)
	if name, hasMark := strings.CutPrefix(strings.ToUpper(external), "BOM|"); hasMark {
		external, text = name, c.NewString(strings.TrimPrefix(c.Str(text), "\uFEFF"))
	}
	c.Send(text, rt.Intern("force_encoding"), c.NewString(external))
	if converts {
		text = c.Send(text, rt.Intern("encode"), c.NewString(internal))
	}
	return c.String(text)
}

// fill drops what has been scanned and reads more.
func (s *stream) fill(c *call) {
	chunk := c.Send(s.io, symGets, rt.Nil, rt.Int(max(chunkBytes, len(s.text)-s.pos)))
	if c.IsNil(chunk) || c.String(chunk).Len() == 0 {
		s.exhausted = true
		return
	}
	more, rest := c.String(chunk), s.text[s.pos:]
	c.Step((len(rest) + more.Len()) / bytesPerStep)
	c.Charge(len(rest) + more.Len())
	s.text, s.pos, s.rowStart = rest+more.Text(), 0, 0
	s.encoding, s.ascii = more.Encoding(), s.ascii && more.IsASCII()
}

// atEnd reports whether all the input has been scanned.
func (s *stream) atEnd(c *call) bool {
	if !s.started {
		s.start(c)
	}
	for s.pos >= len(s.text) && !s.exhausted {
		s.fill(c)
	}
	return s.pos >= len(s.text)
}

// next gives the fields of the next row, or nil at the end.
func (s *stream) next(c *call) *rt.Array {
	if !s.advance(c) {
		return nil
	}
	return s.cellValues(c)
}

func (s *stream) cellValues(c *call) *rt.Array {
	fields := c.NewArray(s.width)
	for _, f := range s.cells {
		if f.isNil() {
			fields.Push(c, rt.Nil)
		} else {
			fields.Push(c, c.NewStringAs(f.text, s.encoding))
		}
	}
	return fields
}

// advance scans the next row into cells, and reports false at the end.
func (s *stream) advance(c *call) bool {
	for !s.atEnd(c) {
		if c.Truthy(s.skipLines) && s.skipLine(c) {
			continue
		}
		start := s.pos
		fault := s.scanRow(c)
		c.Step(1 + (s.pos-start)/bytesPerStep)
		if !s.exhausted && s.pos+len(s.colSep)+len(s.rowSep)+utf8.UTFMax > len(s.text) {
			s.pos = start
			s.fill(c)
			continue
		}
		s.rowStart = start
		if c.Truthy(s.skipLines) && s.quote != "" && !s.countsSkipped {
			s.countsSkipped = fault != "" || slices.ContainsFunc(s.cells, s.needsQuotes)
		}
		if fault != "" {
			s.fail(c, malformedError, fault)
		}
		if !s.ascii && s.encoding == rt.UTF8 && !utf8.ValidString(s.text[start:s.pos]) {
			s.fail(c, encodingError, "Invalid byte sequence in UTF-8")
		}
		// Padding after the last line break is not a row.
		if len(s.cells) > 0 || !s.skipBlanks && strings.HasSuffix(s.text[start:s.pos], s.rowSep) {
			s.rows, s.width = s.rows+1, len(s.cells)
			return true
		}
	}
	return false
}

func (s *stream) needsQuotes(f cell) bool {
	return f.quoted && (strings.ContainsAny(f.text, "\r\n") || strings.Contains(f.text, s.quote) || strings.Contains(f.text, s.colSep))
}

// skipLine passes the next line if skip_lines matches it.
func (s *stream) skipLine(c *call) bool {
	line, rest, ended := strings.Cut(s.text[s.pos:], s.rowSep)
	if !ended && !s.exhausted {
		s.fill(c)
		return true
	}
	c.Step(1 + len(line)/bytesPerStep)
	end, skip := len(s.text)-len(rest), false
	if c.Kind(s.skipLines) == rt.KindString {
		skip = strings.Contains(line, c.Str(s.skipLines))
	} else {
		skip = c.Truthy(c.Send(s.skipLines, rt.Intern("match"), c.NewStringAs(line, s.encoding)))
	}
	if skip {
		s.pos = min(end, len(s.text))
		if s.countsSkipped {
			s.rows++
		}
	}
	return skip
}

// fail raises for the current row, and leaves the scanner at the line after it.
func (s *stream) fail(c *call, class *rt.Class, fault string) {
	if class == malformedError {
		_, rest, _ := strings.Cut(s.text[s.pos:], s.rowSep)
		s.pos = len(s.text) - len(rest)
	}
	s.rows++
	c.RaiseValue(c.New(class, c.NewString(fault), rt.Int(s.rows)))
}

// take passes token if it comes next.
func (s *scanner) take(token string) bool {
	found := token != "" && s.pos < len(s.text) && s.text[s.pos] == token[0] && (len(token) == 1 || strings.HasPrefix(s.text[s.pos:], token))
	if found {
		s.pos += len(token)
	}
	return found
}

func (s *stream) scanRow(c *call) (fault string) {
	clear(s.cells) // or they would keep earlier text alive
	s.cells, s.quoted = s.cells[:0], s.quoted[:0]
	for {
		c.Step(1)
		s.skipPadding()
		field, quoted := "", s.take(s.quote)
		if !quoted {
			field = s.unquotedField()
		} else if field, fault = s.quotedField(c); fault != "" {
			return fault
		}
		if s.maxFieldSize >= 0 && len(field) > s.maxFieldSize && utf8.RuneCountInString(field) > s.maxFieldSize {
			return fmt.Sprintf("Field size exceeded: %d > %d", utf8.RuneCountInString(field), s.maxFieldSize)
		}
		more := s.take(s.colSep)
		if quoted || field != "" || more || len(s.cells) > 0 {
			if len(s.cells) == cap(s.cells) {
				c.Charge(cellCost * len(s.cells))
			}
			s.cells = append(s.cells, cell{field, quoted})
		}
		if s.wantsInfo {
			s.quoted = append(s.quoted, quoted)
		}
		if more {
			continue
		}
		if s.take(s.rowSep) || s.pos == len(s.text) {
			return ""
		}
		return s.describeFault(quoted, field == "")
	}
}

func (s *stream) skipPadding() {
	if s.strip != "" {
		s.pos = len(s.text) - len(strings.TrimLeft(s.text[s.pos:], s.strip))
	}
}

func (s *stream) unquotedField() string {
	text, i := s.text, s.pos
	for ; i < len(text); i++ {
		if b := text[i]; s.stops[b] {
			rest := text[i:]
			if strings.HasPrefix(rest, s.colSep) || b == '\n' || b == '\r' || strings.HasPrefix(rest, s.rowSep) ||
				!s.liberal && s.quote != "" && strings.HasPrefix(rest, s.quote) {
				break
			}
		}
	}
	field := text[s.pos:i]
	s.pos = i
	if s.strip != "" {
		field = strings.TrimRight(field, s.strip)
	}
	return field
}

// quotedField reads on from an opening quote.
func (s *stream) quotedField(c *call) (field, fault string) {
	start, escapes := s.pos, false
	for closed := false; !closed; escapes = escapes || !closed {
		i := strings.Index(s.text[s.pos:], s.quote)
		if i < 0 {
			s.pos = len(s.text)
			return "", "Unclosed quoted field"
		}
		field, s.pos = s.text[start:s.pos+i], s.pos+i+len(s.quote)
		closed = (!s.backslashQuote || !strings.HasSuffix(field, `\`)) && !s.take(s.quote)
	}
	if escapes {
		c.Charge(2 * len(field))
		if s.backslashQuote {
			field = strings.ReplaceAll(field, `\`+s.quote, s.quote+s.quote)
		}
		field = strings.ReplaceAll(field, s.quote+s.quote, s.quote)
	}
	s.skipPadding()
	if !s.liberal {
		return field, ""
	}
	tail := s.unquotedField()
	if tail == "" {
		return field, ""
	}
	c.Charge(len(field) + len(tail))
	if inner, doubled := strings.CutSuffix(tail, s.quote+s.quote); s.doubledQuote && field == "" && doubled {
		return s.quote + inner + s.quote, ""
	}
	return s.quote + field + s.quote + tail, ""
}

// describeFault says why a field is followed by neither separator.
func (s *stream) describeFault(quoted, empty bool) string {
	rest := s.text[s.pos:]
	lineBreak := strconv.Quote(rest[:1])
	if strings.HasPrefix(rest, "\r\n") {
		lineBreak = `"\r\n"`
	}
	switch {
	case quoted && s.liberal:
		return "Illegal end-of-line sequence outside of a quoted field <" + lineBreak + ">"
	case quoted:
		return "Any value after quoted field isn't allowed"
	case rest[0] != '\r' && rest[0] != '\n':
		return "Illegal quoting"
	case empty:
		return "New line must be <" + strconv.Quote(s.rowSep) + "> not <" + lineBreak + ">"
	}
	return "Unquoted fields do not allow new line <" + lineBreak + ">"
}
