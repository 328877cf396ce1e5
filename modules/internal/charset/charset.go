// Package charset names the encodings, converts their characters to and from
// Unicode, and lets a library refuse text that it cannot read.
package charset

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// The encodings beyond the runtime's three. Snapshots store these numbers, so a new
// one goes last.
const (
	Latin1 = rt.USASCII + 1 + iota
	Windows1252
	UTF16BE
	UTF16LE
	UTF32BE
	UTF32LE
	UTF16 // a byte order mark says which of the two it is
	UTF32
	firstLegacy

	Count = firstLegacy + rt.Encoding(len(legacies))
)

// Names lists each encoding's name, and then its aliases.
var Names = [Count][]string{
	rt.UTF8:     {"UTF-8", "CP65001"},
	rt.Binary:   {"ASCII-8BIT", "BINARY"},
	rt.USASCII:  {"US-ASCII", "ASCII", "ANSI_X3.4-1968", "646"},
	Latin1:      {"ISO-8859-1", "ISO8859-1"},
	Windows1252: {"Windows-1252", "CP1252"},
	UTF16BE:     {"UTF-16BE", "UCS-2BE"},
	UTF16LE:     {"UTF-16LE"},
	UTF32BE:     {"UTF-32BE", "UCS-4BE"},
	UTF32LE:     {"UTF-32LE", "UCS-4LE"},
	UTF16:       {"UTF-16"},
	UTF32:       {"UTF-32"},
}

// Describe is how most messages name an encoding.
func Describe(enc rt.Encoding) string {
	if enc == rt.Binary {
		return "BINARY (ASCII-8BIT)"
	}
	return Names[enc][0]
}

// IsWide reports whether a byte below 128 is not a character by itself.
func IsWide(enc rt.Encoding) bool { return UTF16BE <= enc && enc <= UTF32 }

// Readable is the string v, for a method that gives ASCII bytes their usual meaning.
func Readable(c *rt.Call, v rt.Value) *rt.String {
	s := c.String(v)
	if IsWide(s.Encoding()) {
		c.Raise(rt.CompatibilityError, "ASCII incompatible encoding: %s", Describe(s.Encoding()))
	}
	return s
}

// Legible is text as a message quotes it: as it is, or escaped if any of it cannot be seen.
func Legible(c *rt.Call, text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	dumped := c.Str(c.Send(c.NewString(text), rt.Intern("dump")))
	return strings.NewReplacer(`\#`, "#", `\x00`, `\0`).Replace(strings.TrimSuffix(strings.TrimPrefix(dumped, `"`), `"`))
}

// IsASCII reports whether text has no byte above 127.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// CheckSearchable refuses text in which a search of bytes could find the second
// half of a character.
func CheckSearchable(c *rt.Call, s *rt.String) {
	if IsMultibyte(s.Encoding()) && !s.IsASCII() {
		c.RaiseExcluded("matching a pattern against "+Describe(s.Encoding())+" text", `convert the text first, with encode("UTF-8")`)
	}
}
