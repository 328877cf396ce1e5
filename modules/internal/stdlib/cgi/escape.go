package cgi

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// unreserved is what RFC 3986 lets stand anywhere in a URI.
	unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	hexDigits  = "0123456789ABCDEF"
	// longestReference bounds the search for the semicolon of "&#…;".
	longestReference = 32
)

// entities is in the order of preference, for a character that has two.
var entities = [...]struct {
	character byte
	reference string
}{{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}, {'\'', "&apos;"}}

func escapePercent(c *rt.Call, out *rt.String, text string) int {
	b := text[0]
	if strings.IndexByte(unreserved, b) >= 0 {
		return 0
	}
	out.AppendBytes(c, []byte{'%', hexDigits[b>>4], hexDigits[b&15]})
	return 1
}

func escapeForm(c *rt.Call, out *rt.String, text string) int {
	if text[0] != ' ' {
		return escapePercent(c, out, text)
	}
	out.AppendByte(c, '+')
	return 1
}

func unescapePercent(c *rt.Call, out *rt.String, text string) int {
	if text[0] != '%' || len(text) < 3 {
		return 0
	}
	b, err := strconv.ParseUint(text[1:3], 16, 8)
	if err != nil {
		return 0
	}
	out.AppendByte(c, byte(b))
	return 3
}

func unescapeForm(c *rt.Call, out *rt.String, text string) int {
	if text[0] != '+' {
		return unescapePercent(c, out, text)
	}
	out.AppendByte(c, ' ')
	return 1
}

func escapeHTML(c *rt.Call, out *rt.String, text string) int {
	for _, e := range &entities {
		if e.character == text[0] {
			out.Append(c, e.reference)
			return 1
		}
	}
	return 0
}

func unescapeHTML(c *rt.Call, out *rt.String, text string) int {
	if text[0] != '&' {
		return 0
	}
	for _, e := range &entities {
		if strings.HasPrefix(text, e.reference) {
			out.AppendByte(c, e.character)
			return len(e.reference)
		}
	}
	reference, _, closed := strings.Cut(text[:min(len(text), longestReference)], ";")
	digits, numeric := strings.CutPrefix(reference, "&#")
	if !closed || !numeric || digits == "" {
		return 0
	}
	base := 10
	if digits[0] == 'x' || digits[0] == 'X' {
		base, digits = 16, digits[1:]
	}
	code, err := strconv.ParseUint(digits, base, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0
	}
	out.Append(c, string(rune(code)))
	return len(reference) + 1
}
