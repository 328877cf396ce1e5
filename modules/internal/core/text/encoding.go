package text

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

func nameOf(enc rt.Encoding) string { return charset.Names[enc][0] }

func lookUpEncoding(name string) (rt.Encoding, bool) {
	for enc, names := range charset.Names {
		for _, known := range names {
			if len(name) == len(known) && strings.EqualFold(name, known) {
				return rt.Encoding(enc), true
			}
		}
	}
	return 0, false
}

func isDummy(enc rt.Encoding) bool { return needsMark(enc) || isIndirect(enc) }

// needsMark reports whether only a byte order mark can say how text is to be read.
func needsMark(enc rt.Encoding) bool { return enc == charset.UTF16 || enc == charset.UTF32 }

func isUnicode(enc rt.Encoding) bool { return enc == rt.UTF8 || charset.IsWide(enc) && !isDummy(enc) }

// asciiOnly is String#ascii_only?.
func asciiOnly(s *rt.String) bool { return s.IsASCII() && !charset.IsWide(s.Encoding()) }

// bytewise reports whether each byte of s is one character.
func bytewise(s *rt.String) bool {
	if s.Encoding() == rt.UTF8 || charset.IsMultibyte(s.Encoding()) {
		return s.IsASCII()
	}
	return !isUnicode(s.Encoding())
}

// decode reads the character that text, which is not empty, starts with. Its code
// is -1 if it is invalid.
func decode(enc rt.Encoding, text string) (code rune, size int) {
	switch b := text[0]; {
	case charset.IsWide(enc) && !isDummy(enc):
		return decodeWide(enc, text)
	case b < utf8.RuneSelf:
		return rune(b), 1
	case enc == rt.USASCII:
		return -1, 1
	case charset.IsMultibyte(enc):
		if size, valid := charset.Measure(enc, text); valid {
			return charset.CodeOf(text[:size]), size
		}
		return -1, 1
	case enc != rt.UTF8:
		return rune(b), 1
	}
	if code, size = utf8.DecodeRuneInString(text); size == 1 {
		return -1, 1
	}
	return code, size
}

// unitSize is the length of the shortest character.
func unitSize(enc rt.Encoding) int {
	switch enc {
	case charset.UTF16BE, charset.UTF16LE:
		return 2
	case charset.UTF32BE, charset.UTF32LE:
		return 4
	}
	return 1
}

func unitAt(enc rt.Encoding, text string) (unit rune) {
	n := unitSize(enc)
	for i := range n {
		if enc == charset.UTF16LE || enc == charset.UTF32LE {
			i = n - 1 - i
		}
		unit = unit<<8 | rune(text[i])
	}
	return unit
}

func decodeWide(enc rt.Encoding, text string) (rune, int) {
	n := unitSize(enc)
	if len(text) < n {
		return -1, len(text)
	}
	unit := unitAt(enc, text)
	if utf8.ValidRune(unit) {
		return unit, n
	}
	if n == 2 && len(text) >= 4 {
		if code := utf16.DecodeRune(unit, unitAt(enc, text[2:])); code != utf8.RuneError {
			return code, 4
		}
	}
	return -1, n
}

// appendCode appends the character with this code, which enc must have.
func appendCode(dst []byte, enc rt.Encoding, code rune) []byte {
	n := unitSize(enc)
	switch {
	case enc == rt.UTF8:
		return utf8.AppendRune(dst, code)
	case charset.IsMultibyte(enc):
		return charset.AppendCode(dst, code)
	case n == 2 && code > 0xFFFF:
		high, low := utf16.EncodeRune(code)
		return appendCode(appendCode(dst, enc, high), enc, low)
	}
	for i := range n {
		if enc == charset.UTF16BE || enc == charset.UTF32BE {
			i = n - 1 - i
		}
		dst = append(dst, byte(code>>(8*i)))
	}
	return dst
}

// writeCode adds a character to out, in out's encoding.
func writeCode(c *call, out *rt.String, code rune) {
	if code < utf8.RuneSelf && !charset.IsWide(out.Encoding()) {
		out.AppendByte(c, byte(code))
		return
	}
	var buf [utf8.UTFMax]byte
	out.AppendBytes(c, appendCode(buf[:0], out.Encoding(), code))
}

// charStart is the offset of the character that holds the byte at offset at.
func charStart(enc rt.Encoding, text string, at int) int {
	if at < len(text) && charset.IsMultibyte(enc) {
		return multibyteStart(enc, text, at)
	}
	if at >= len(text) || !isUnicode(enc) || enc == rt.UTF8 && utf8.RuneStart(text[at]) {
		return at
	}
	unit := unitSize(enc)
	at -= at % unit
	for from := at - unit; from >= 0 && from > at-utf8.UTFMax; from -= unit {
		if _, size := decode(enc, text[from:]); from+size > at {
			return from
		}
	}
	return at
}

// multibyteStart is charStart where a byte does not show its place in a character.
// It goes back to a byte that must end one, and reads on from there.
func multibyteStart(enc rt.Encoding, text string, at int) int {
	from := at
	for from > 0 && charset.MayPrecede(enc, text[from-1]) {
		from--
	}
	for {
		_, size := decode(enc, text[from:])
		if from+size > at {
			return from
		}
		from += size
	}
}

func isBoundary(enc rt.Encoding, text string, at int) bool { return charStart(enc, text, at) == at }

// isValid is String#valid_encoding?.
func isValid(c *call, s *rt.String) bool {
	switch enc := s.Encoding(); {
	case enc == rt.UTF8:
		return s.IsASCII() || utf8.ValidString(s.Peek())
	case enc == rt.USASCII:
		return s.IsASCII()
	case isUnicode(enc), charset.IsMultibyte(enc):
		for text := s.Peek(); text != ""; c.Step(1) {
			code, size := decode(enc, text)
			if code < 0 {
				return false
			}
			text = text[size:]
		}
	}
	return true
}

func raiseInvalid(c *call, enc rt.Encoding) value {
	return c.Raise(rt.ArgumentError, "invalid byte sequence in %s", nameOf(enc))
}

func checkValid(c *call, s *rt.String) {
	if !isValid(c, s) {
		raiseInvalid(c, s.Encoding())
	}
}

// commonEncoding is the encoding of a and b joined, if they can be.
func commonEncoding(a, b *rt.String) (rt.Encoding, bool) {
	ea, eb := a.Encoding(), b.Encoding()
	switch {
	case ea == eb, b.Len() == 0, !charset.IsWide(ea) && asciiOnly(b):
		return ea, true
	case a.Len() == 0, !charset.IsWide(eb) && asciiOnly(a):
		return eb, true
	}
	return 0, false
}

// joinedEncoding is commonEncoding, raising if there is none.
func joinedEncoding(c *call, a, b *rt.String) rt.Encoding {
	if a.Encoding() == b.Encoding() {
		return a.Encoding()
	}
	enc, ok := commonEncoding(a, b)
	if !ok {
		c.Raise(rt.CompatibilityError, "incompatible character encodings: %s and %s", charset.Describe(a.Encoding()), charset.Describe(b.Encoding()))
	}
	return enc
}

// operand converts v to a string that can be used together with s.
func operand(c *call, s *rt.String, v value) *rt.String {
	t := c.String(v)
	joinedEncoding(c, s, t)
	return t
}

// codepoint is the number that a script sees for a code. Only a character of four
// bytes in GB18030 has so large a code, and that lacks its top bit.
func codepoint(code rune) value {
	if code > 0xFFFFFF {
		return rt.Int(int64(code) | 1<<31)
	}
	return rt.Int(code)
}
