package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// The characters that have an escape of one letter, and those letters.
const (
	escapedChars  = "\n\t\r\f\v\b\a\x1b\"\\"
	escapeLetters = `ntrfvbae"\`
)

func defineInspect(d rt.Definer) {
	d.Def("inspect() -> String", func(c *call, self value, _ arguments) value {
		s := c.String(self)
		out := c.NewBuffer(s.Len() + 2)
		quote(c, out, s.Encoding(), s.Peek(), false)
		return out.Value()
	})
	d.Def("dump() -> String", stringDump)
	d.Def("undump() -> String", stringUndump)
}

// isPrintable reports whether inspect shows a character beyond ASCII as it is.
func isPrintable(r rune) bool {
	return strconv.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co, newerCharacters)
}

// quote writes text as a literal. A dump is all ASCII.
func quote(c *call, out *rt.String, enc rt.Encoding, text string, dump bool) {
	out.AppendByte(c, '"')
	for text != "" {
		plain := 0
		for !charset.IsWide(enc) && plain < len(text) && text[plain]-' ' < 0x7F-' ' && text[plain] != '"' && text[plain] != '\\' && text[plain] != '#' {
			plain++
		}
		out.Append(c, text[:plain])
		if text = text[plain:]; text == "" {
			break
		}
		c.Step(1)
		code, size := decode(enc, text)
		char := text[:size]
		text = text[size:]
		var buf [16]byte
		escape := buf[:0]
		switch i := strings.IndexRune(escapedChars, code); {
		case i >= 0:
			escape = append(escape, '\\', escapeLetters[i])
		case code == '#' && startsInterpolation(enc, text):
			escape = append(escape, `\#`...)
		case code >= ' ' && code < 0x7F && !isDummy(enc):
			escape = append(escape, byte(code))
		case size > 1 && charset.IsMultibyte(enc):
			escape = fmt.Appendf(escape, `\x{%X}`, char)
		case code < 0 || !isUnicode(enc) || dump && code < utf8.RuneSelf:
			for i := range len(char) {
				escape = append(escape, '\\', 'x', hexDigits[char[i]>>4], hexDigits[char[i]&15])
			}
		case enc == rt.UTF8 && !dump && isPrintable(code):
			escape = append(escape, char...)
		case code > 0xFFFF:
			escape = append(escape, fmt.Sprintf(`\u{%X}`, code)...)
		default:
			escape = append(escape, '\\', 'u', hexDigits[code>>12], hexDigits[code>>8&15], hexDigits[code>>4&15], hexDigits[code&15])
		}
		out.AppendBytes(c, escape)
	}
	out.AppendByte(c, '"')
}

const hexDigits = "0123456789ABCDEF"

func startsInterpolation(enc rt.Encoding, text string) bool {
	if text == "" {
		return false
	}
	code, _ := decode(enc, text)
	return code == '{' || code == '$' || code == '@'
}

// quoteBytes is how a message shows bytes.
func quoteBytes(c *call, text string) string {
	out := c.NewBuffer(len(text))
	quote(c, out, rt.Binary, text, true)
	return out.Text()
}

func stringDump(c *call, self value, _ arguments) value {
	s := c.String(self)
	enc := s.Encoding()
	if charset.IsWide(enc) {
		return c.NewStringAs(quoteBytes(c, s.Peek())+`.dup.force_encoding("`+nameOf(enc)+`")`, rt.Binary)
	}
	out := newBuffer(c, s.Len()+2, enc)
	if charset.IsMultibyte(enc) {
		enc = rt.Binary
	}
	quote(c, out, enc, s.Peek(), true)
	return out.Value()
}

// undumper reads what dump wrote.
type undumper struct {
	c                    *call
	text                 string
	out                  *rt.String
	sawUnicode, sawBytes bool
}

func (u *undumper) need(ok bool, message string) {
	if !ok {
		u.c.Raise(rt.RuntimeError, "%s", message)
	}
}

func stringUndump(c *call, self value, _ arguments) value {
	const malformed = `invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form`
	s := charset.Readable(c, self)
	u := undumper{c: c, text: s.Text(), out: newBuffer(c, s.Len(), s.Encoding())}
	u.need(s.IsASCII(), "non-ASCII character detected")
	u.need(!strings.Contains(u.text, "\x00"), "string contains null byte")
	u.need(len(u.text) >= 2 && u.text[0] == '"', malformed)
	for u.text = u.text[1:]; ; c.Step(1) {
		i := strings.IndexAny(u.text, `"\`)
		u.need(i >= 0, "unterminated dumped string")
		u.out.Append(c, u.text[:i])
		closed := u.text[i] == '"'
		u.text = u.text[i+1:]
		if closed {
			break
		}
		u.escape()
	}
	if u.text != "" {
		u.need(!u.sawUnicode, "dumped string contained Unicode escape but used force_encoding")
		name, opened := strings.CutPrefix(strings.TrimPrefix(u.text, ".dup"), `.force_encoding("`)
		name, closed := strings.CutSuffix(name, `")`)
		u.need(opened && closed, malformed)
		enc, known := lookUpEncoding(name)
		u.need(known, "dumped string has unknown encoding name")
		u.out.SetEncoding(enc)
	}
	return u.out.Value()
}

func (u *undumper) escape() {
	u.need(u.text != "", "invalid escape")
	letter := u.text[0]
	u.text = u.text[1:]
	switch i := strings.IndexByte(escapeLetters, letter); {
	case i >= 0:
		u.out.AppendByte(u.c, escapedChars[i])
	case letter == '#':
		u.out.AppendByte(u.c, letter)
	case letter == 'x':
		b := u.hex(2, "invalid hex escape")
		u.sawBytes = u.sawBytes || b >= utf8.RuneSelf
		u.out.AppendByte(u.c, byte(b))
	case letter == 'u':
		u.sawUnicode = true
		u.out.SetEncoding(rt.UTF8)
		u.codepoints()
	default:
		u.out.AppendBytes(u.c, []byte{'\\', letter})
	}
	u.need(!u.sawBytes || !u.sawUnicode, "hex escape and Unicode escape are mixed")
}

func (u *undumper) hex(digits int, message string) rune {
	u.need(digits <= len(u.text) && digits <= 6, message)
	n, err := strconv.ParseUint(u.text[:digits], 16, 32)
	u.need(err == nil, message)
	u.text = u.text[digits:]
	return rune(n)
}

func (u *undumper) codepoints() {
	write := func(digits int) {
		code := u.hex(digits, "invalid Unicode escape")
		u.need(code <= utf8.MaxRune, "invalid Unicode codepoint (too large)")
		u.need(utf8.ValidRune(code), "invalid Unicode codepoint")
		writeCode(u.c, u.out, code)
	}
	var braced bool
	if u.text, braced = strings.CutPrefix(u.text, "{"); !braced {
		write(4)
		return
	}
	for {
		u.text = strings.TrimLeft(u.text, whitespace)
		u.need(u.text != "", "unterminated Unicode escape")
		if u.text[0] == '}' {
			u.text = u.text[1:]
			return
		}
		write(len(u.text) - len(strings.TrimLeft(u.text, hexDigits+"abcdef")))
	}
}
