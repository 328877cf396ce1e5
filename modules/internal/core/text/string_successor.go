package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

func defineSuccessor(d rt.Definer) {
	d.Def("succ, next() -> String", stringSuccessor).Uses(rt.Iteration)
	d.Def("succ!, next!() -> String", replacing(stringSuccessor))
	d.Def("upto(last, exclusive = false, &block)", stringUpto).Enumerates(nil)
}

func stringSuccessor(c *call, self value, _ arguments) value {
	s := charset.Readable(c, self)
	text, enc := s.Peek(), s.Encoding()
	if text == "" {
		return plainCopy(c, s)
	}
	c.Charge(len(text))
	var buf [32]byte
	next := append(buf[:0], text...)
	at, carry, counted := countUp(c, enc, text, next)
	if !counted {
		at, carry = bumpChars(c, enc, text, next)
	}
	if carry >= 0 {
		next = slices.Insert(next, at, appendCode(nil, enc, carry)...)
	}
	return c.NewStringBytes(next, enc)
}

// countUp advances the letters and digits of text like an odometer, writing to
// next. It gives the character to insert and where, or -1, and false if text
// has nothing to count with.
func countUp(c *call, enc rt.Encoding, text string, next []byte) (at int, carry rune, counted bool) {
	var wrapped rune
	for end := len(text); end > 0; c.Step(1) {
		start := charStart(enc, text, end-1)
		code, _ := decode(enc, text[start:])
		// Punctuation between a letter and a digit stops the carry.
		if counted && end < at && (isDigit(wrapped) && isLetter(code) || isLetter(wrapped) && isDigit(code)) {
			break
		}
		end = start
		following, wraps, ok := nextAlphanumeric(enc, code)
		if !ok {
			continue
		}
		appendCode(next[:start], enc, following)
		if !wraps {
			return 0, -1, true
		}
		at, carry, wrapped, counted = start, following, following, true
		if unicode.IsDigit(following) {
			carry++
		}
	}
	return at, carry, counted
}

// nextAlphanumeric is the next letter or digit of the same run, or at its end the first.
func nextAlphanumeric(enc rt.Encoding, code rune) (next rune, wraps, ok bool) {
	if code < 0 || code >= utf8.RuneSelf && (enc == rt.Binary || enc == rt.USASCII) {
		return 0, false, false
	}
	digit := unicode.IsDigit(code)
	alike := func(r rune) bool {
		if enc == rt.UTF8 && utf8.RuneLen(r) != utf8.RuneLen(code) || enc != rt.UTF8 && r > 0xFF {
			return false
		}
		return digit && unicode.IsDigit(r) || !digit && (unicode.IsLetter(r) || unicode.In(r, unicode.Nl, unicode.Other_Alphabetic))
	}
	switch {
	case !alike(code):
		return 0, false, false
	case alike(code + 1):
		return code + 1, false, true
	case alike(code + 2): // alphabets have holes, as Greek does after Ρ
		return code + 2, false, true
	}
	next = code
	for alike(next - 1) {
		next--
	}
	return next, true, next != code
}

// bumpChars is countUp for text without letters or digits: each character
// runs through the codes of its own length.
func bumpChars(c *call, enc rt.Encoding, text string, next []byte) (at int, carry rune) {
	for end := len(text); end > 0; c.Step(1) {
		start := charStart(enc, text, end-1)
		code, size := decode(enc, text[start:])
		end = start
		if code < 0 {
			continue
		}
		codes := [...]codeRange{1: {0, 0x7F}, {0x80, 0x7FF}, {0x800, 0xFFFF}, {0x10000, utf8.MaxRune}}[size]
		if enc != rt.UTF8 && enc != rt.USASCII {
			codes.high = 0xFF
		}
		if code == 0xD7FF {
			code = 0xDFFF
		}
		if code < codes.high {
			appendCode(next[:start], enc, code+1)
			return 0, -1
		}
		appendCode(next[:start], enc, codes.low)
		at = start
	}
	return at, 1
}

var symSuccessor = rt.Intern("succ")

func isNumeral(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func compareNumerals(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func stringUpto(c *call, self value, args arguments) value {
	s, exclusive := c.String(self), c.Truthy(args.At(1))
	end := stable(c, operand(c, s, args[0]).Value())
	first, last, enc, items := s.Text(), end.Text(), joinedEncoding(c, s, end), newSink(c, 0)
	switch {
	case len(first) == 1 && len(last) == 1 && asciiOnly(s) && asciiOnly(end):
		for b := first[0]; b < last[0] || b == last[0] && !exclusive; b++ {
			if !items.add(c.NewStringAs(string(rune(b)), enc)) {
				break
			}
		}
		return items.result(self)
	case isNumeral(first) && isNumeral(last):
		for current := c.NewStringAs(first, rt.USASCII); ; {
			order, next := compareNumerals(c.Str(current), last), stringSuccessor(c, current, nil)
			if order > 0 || order == 0 && exclusive || !items.add(current) {
				return items.result(self)
			}
			current = next
		}
	case compare(s, end) > 0:
		return self
	}
	firstEncoding := s.Encoding()
	beyond := c.Str(c.Send(end.Value(), symSuccessor))
	for current := c.NewStringAs(first, firstEncoding); c.Str(current) != beyond; {
		atEnd, next := c.Str(current) == last, rt.Nil
		if atEnd && exclusive {
			break
		}
		if !atEnd {
			next = c.String(c.Send(current, symSuccessor)).Value()
		}
		if !items.add(current) || atEnd || c.String(next).Len() > len(last) || c.String(next).Len() == 0 {
			break
		}
		current = next
	}
	return items.result(self)
}
