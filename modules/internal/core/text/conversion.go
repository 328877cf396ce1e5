package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// conversion is one call of String#encode.
type conversion struct {
	c *call
	// The encodings as they were asked for, and those in which bytes are read and
	// written, which differ where a byte order mark decides.
	from, to, reading, writing rt.Encoding

	replaceInvalid, replaceUndefined bool
	replacement, fallback            value
	xml, newline                     string

	out *rt.String
}

const byteOrderMark = '\uFEFF'

func stringEncode(c *call, self value, args arguments) value {
	s := c.String(self)
	k := conversion{c: c, from: s.Encoding(), to: s.Encoding()}
	k.readOptions()
	k.readEncodings(args)
	return c.Adopt(k.run(s), c.ClassOf(self))
}

func (k *conversion) run(s *rt.String) value {
	c := k.c
	if k.from != k.to && (isIndirect(k.from) || isIndirect(k.to)) {
		return k.runIndirectly(s)
	}
	plain := k.xml == "" && k.newline == ""
	switch {
	case plain && k.from == k.to && (!k.replaceInvalid || !isUnicode(k.from) && k.from != rt.USASCII && !charset.IsMultibyte(k.from)),
		plain && s.IsASCII() && !charset.IsWide(k.from) && !charset.IsWide(k.to):
		out := plainCopy(c, s)
		c.String(out).SetEncoding(k.to)
		return out
	}
	k.out = newBuffer(c, s.Len(), k.to)
	k.convert(k.settleByteOrder(s.Text()))
	return k.out.Value()
}

func (k *conversion) readEncodings(args arguments) {
	c := k.c
	if len(args) == 0 {
		if d := defaults(c); d.hasInternal {
			k.to, k.replaceInvalid, k.replaceUndefined = d.internal, true, true
		}
		return
	}
	to, toName, known := findEncoding(c, args[0])
	from, fromName, fromKnown := k.from, nameOf(k.from), true
	if !c.IsNil(args.At(1)) {
		from, fromName, fromKnown = findEncoding(c, args[1])
	}
	if strings.ContainsRune(toName+fromName, 0) {
		c.Raise(rt.ArgumentError, "string contains null byte")
	}
	if !known || !fromKnown {
		raiseNoConverter(c, fromName, toName)
	}
	k.from, k.to = from, to
}

func raiseNoConverter(c *call, from, to string) {
	c.Raise(converterNotFoundError, "code converter not found (%s to %s)", from, to)
}

// choice reads a keyword whose value is nil or one of some symbols.
func (k *conversion) choice(keyword string, choices ...string) (name string, ok bool) {
	v, _ := k.c.Keyword(keyword)
	if k.c.Kind(v) != rt.KindSymbol {
		return "", k.c.IsNil(v)
	}
	name = k.c.Symbol(v).String()
	for _, choice := range choices {
		ok = ok || name == choice
	}
	return name, ok
}

func (k *conversion) readOptions() {
	c := k.c
	replaces := func(keyword, what string) bool {
		name, ok := k.choice(keyword, "replace")
		if !ok {
			c.Raise(rt.ArgumentError, "unknown value for %s character option", what)
		}
		return name != ""
	}
	style := func(keyword string, choices ...string) string {
		name, ok := k.choice(keyword, choices...)
		if !ok {
			c.Raise(rt.ArgumentError, "unexpected value for %s option%s", keyword, strings.TrimSuffix(": "+name, ": "))
		}
		return name
	}
	k.replaceInvalid, k.replaceUndefined = replaces("invalid", "invalid"), replaces("undef", "undefined")
	k.xml, k.newline = style("xml", "text", "attr"), style("newline", "universal", "crlf", "cr", "lf")
	for _, keyword := range [...]string{"universal_newline", "crlf_newline", "cr_newline", "lf_newline"} {
		if k.newline == "" && c.Flag(keyword, false) {
			k.newline = strings.TrimSuffix(keyword, "_newline")
		}
	}
	k.fallback, _ = c.Keyword("fallback")
	if v, _ := c.Keyword("replace"); !c.IsNil(v) {
		k.replacement = c.String(v).Value()
		k.replaceUndefined = k.replaceUndefined || !k.replaceInvalid
	}
}

// settleByteOrder reads and writes byte order marks, and gives the rest of text.
func (k *conversion) settleByteOrder(text string) string {
	bigEndian := func(enc rt.Encoding) rt.Encoding {
		switch enc {
		case charset.UTF16:
			return charset.UTF16BE
		case charset.UTF32:
			return charset.UTF32BE
		}
		return enc
	}
	k.reading, k.writing = bigEndian(k.from), bigEndian(k.to)
	if needsMark(k.to) && (text != "" || k.xml == "attr") {
		k.write(byteOrderMark)
	}
	for needsMark(k.from) && text != "" {
		k.c.Step(1)
		for _, enc := range [...]rt.Encoding{k.reading, k.reading + 1} {
			if code, size := decode(enc, text); code == byteOrderMark {
				k.reading = enc
				return text[size:]
			}
		}
		n := min(unitSize(k.reading), len(text))
		k.invalid(text, n, n < unitSize(k.reading))
		text = text[n:]
	}
	return text
}

func (k *conversion) convert(text string) {
	if k.xml == "attr" {
		k.write('"')
	}
	for previous := rune(0); text != ""; k.c.Step(1) {
		code, size := decode(k.reading, text)
		switch {
		case code >= 0 && code < utf8.RuneSelf:
			k.writeASCII(code, previous)
		case k.from == k.to && (code >= 0 || !k.replaceInvalid):
			k.out.Append(k.c, text[:size])
		case code < 0:
			var incomplete bool
			size, incomplete = invalidLen(k.reading, text)
			k.invalid(text, size, incomplete)
		default:
			if r := charset.ToUnicode(k.reading, code); r < 0 || !k.write(r) {
				k.undefined(text[:size], r)
			}
		}
		text, previous = text[size:], code
	}
	if k.xml == "attr" {
		k.write('"')
	}
}

// write reports false if the destination lacks the character.
func (k *conversion) write(r rune) bool {
	if r = charset.FromUnicode(k.writing, r); r < 0 {
		return false
	}
	var buf [utf8.UTFMax]byte
	k.out.AppendBytes(k.c, appendCode(buf[:0], k.writing, r))
	return true
}

// writeAll is write for a whole string, in any encoding.
func (k *conversion) writeAll(s *rt.String) bool {
	if s.Encoding() == k.to {
		k.out.Append(k.c, s.Peek())
		return true
	}
	for text := s.Peek(); text != ""; k.c.Step(1) {
		code, size := decode(s.Encoding(), text)
		if code >= utf8.RuneSelf {
			code = charset.ToUnicode(s.Encoding(), code)
		}
		if code < 0 || !k.write(code) {
			return false
		}
		text = text[size:]
	}
	return true
}

func (k *conversion) writeText(ascii string) {
	for _, r := range ascii {
		k.write(r)
	}
}

// writeASCII applies the options for XML and line breaks.
func (k *conversion) writeASCII(r, previous rune) {
	toLF := k.newline == "universal" || k.newline == "lf"
	switch i := strings.IndexRune(`&<>"'`, r); {
	case i >= 0 && (k.xml == "attr" || k.xml == "text" && i < 3):
		k.writeText([...]string{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"}[i])
	case r == '\n' && previous == '\r' && toLF:
	case r == '\r' && toLF:
		k.write('\n')
	case r == '\n' && k.newline == "crlf":
		k.writeText("\r\n")
	case r == '\n' && k.newline == "cr":
		k.write('\r')
	default:
		k.write(r)
	}
}

func (k *conversion) writeReplacement() {
	if k.c.IsNil(k.replacement) {
		k.out.Append(k.c, defaultReplacement(k.writing))
	} else if !k.writeAll(k.c.String(k.replacement)) {
		raiseNoConverter(k.c, nameOf(k.from), nameOf(k.to))
	}
}

// invalid deals with the first n bytes of text, which are no character.
func (k *conversion) invalid(text string, n int, incomplete bool) {
	if !k.replaceInvalid {
		k.raiseInvalid(text, n, incomplete)
	}
	k.writeReplacement()
}

var symIndex = rt.Intern("[]")

// undefined deals with a character that has no equivalent. R is -1 if it has
// none even in Unicode.
func (k *conversion) undefined(char string, r rune) {
	c := k.c
	switch {
	case k.xml != "" && r >= 0:
		k.writeText(fmt.Sprintf("&#x%X;", r))
		return
	case k.replaceUndefined:
		k.writeReplacement()
		return
	}
	culprit := c.NewStringAs(char, k.from)
	if r >= 0 {
		culprit = c.NewString(string(r))
	}
	if !c.IsNil(k.fallback) {
		if v, _ := c.TrySend(k.fallback, symIndex, culprit); !c.IsNil(v) {
			if !k.writeAll(c.String(v)) {
				c.Raise(rt.ArgumentError, "too big fallback string")
			}
			return
		}
	}
	k.raiseUndefined(culprit, r)
}
