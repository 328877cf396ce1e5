package pattern

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/regexp"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// describeGrowth is the most bytes that describe writes for one of the source.
const describeGrowth = 4

// describe writes source as it would stand between slashes.
func describe(source string, binary bool) string {
	var out strings.Builder
	for i := 0; i < len(source); {
		r, width := utf8.DecodeRuneInString(source[i:])
		switch {
		case r == '\\' && i+1 < len(source) && source[i+1] < utf8.RuneSelf:
			width = 2
			out.WriteString(source[i : i+2])
		case r == '/':
			out.WriteString(`\/`)
		case r >= utf8.RuneSelf && (binary || width == 1), r < utf8.RuneSelf && unicode.IsControl(r) && !unicode.IsSpace(r):
			width = 1
			fmt.Fprintf(&out, `\x%02X`, source[i])
		default:
			out.WriteString(source[i : i+width])
		}
		i += width
	}
	return out.String()
}

func (re *regexpObject) describe(c *call, source string) string {
	c.Step(len(source) / 4)
	c.Charge(describeGrowth * len(source))
	return describe(source, re.program.Flags()&regexp.Binary != 0)
}

func escapeWide(text string) string {
	var out strings.Builder
	quoted := false
	for _, r := range text {
		plain := quoted || r < utf8.RuneSelf
		quoted = r == '\\' && !quoted
		switch {
		case plain:
			out.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			fmt.Fprintf(&out, `\u{%X}`, r)
		}
	}
	return out.String()
}

func letters(options int) string {
	text := ""
	for _, letter := range "mix" {
		if options&optionOf(letter) != 0 {
			text += string(letter)
		}
	}
	return text
}

func regexpInspect(c *call, self value, _ args) value {
	re := rt.Read[regexpObject](c, self)
	if re.program == nil {
		return c.NewString(c.DefaultToS(self))
	}
	source := re.describe(c, re.program.Source())
	if re.encoding == rt.UTF8 && (len(source) > len(re.program.Source()) || strings.ContainsFunc(source, unicode.IsControl)) {
		source = escapeWide(source) // once anything is escaped or invisible, CRuby escapes these too
	}
	text := "/" + source + "/" + letters(re.options)
	if re.options&noEncoding != 0 {
		text += "n"
	}
	return c.NewStringAs(text, re.encoding)
}

// embedded is the pattern as a group that means the same inside another.
func (re *regexpObject) embedded(c *call) string {
	source, options := re.unwrapped(c)
	text := "(?" + letters(options)
	if off := letters(^options); off != "" {
		text += "-" + off
	}
	return text + ":" + re.describe(c, source) + ")"
}

// unwrapped folds leading option groups into the options, so that embedding a
// pattern again and again does not deepen it.
func (re *regexpObject) unwrapped(c *call) (string, int) {
	source, options := re.program.Source(), re.options
	for strings.HasPrefix(source, "(?") {
		on := source[2:]
		rest := strings.TrimLeft(on, "mix")
		for _, letter := range on[:len(on)-len(rest)] {
			options |= optionOf(letter)
		}
		if off, ok := strings.CutPrefix(rest, "-"); ok {
			rest = strings.TrimLeft(off, "mix")
			for _, letter := range off[:len(off)-len(rest)] {
				options &^= optionOf(letter)
			}
		}
		if tail, ok := strings.CutPrefix(rest, ")"); ok {
			source = tail
			continue
		}
		if strings.HasPrefix(rest, ":") && strings.HasSuffix(rest, ")") {
			// Only if the last parenthesis closes the first is the inside a pattern.
			inside := rest[1 : len(rest)-1]
			flags := regexp.Flags(options&syntaxOptions) | re.program.Flags()&regexp.Binary
			if _, err := re.scratch.compile(c, inside, flags); err == nil {
				return inside, options
			}
		}
		return re.program.Source(), re.options
	}
	return source, options
}

// appendQuoted adds text to out as a pattern that matches only that text.
func appendQuoted(c *call, out *rt.String, text string) {
	const special, spaces, spaceLetters = `[]{}()|-*.\?+^$# `, "\t\n\r\f\v", "tnrfv"
	c.Step(len(text) / 4)
	for i := range len(text) {
		b := text[i]
		if j := strings.IndexByte(spaces, b); j >= 0 {
			out.AppendByte(c, '\\')
			b = spaceLetters[j]
		} else if strings.IndexByte(special, b) >= 0 {
			out.AppendByte(c, '\\')
		}
		out.AppendByte(c, b)
	}
}

func quoted(c *call, s *rt.String) *rt.String {
	out := c.NewBuffer(s.Len() + 8)
	appendQuoted(c, out, s.Text())
	out.SetEncoding(s.Encoding())
	if s.IsASCII() {
		out.SetEncoding(rt.USASCII)
	}
	return out
}

func compileString(c *call, source *rt.String) value {
	return newRegexp(c, source.Text(), source.Encoding())
}

func regexpUnion(c *call, _ value, a args) value {
	parts := c.Array(c.ArrayOf(a...))
	if len(a) == 1 {
		if list, ok := c.AsArray(a[0]); ok {
			parts = list
		}
	}
	switch parts.Len() {
	case 0:
		return newRegexp(c, "(?!)", rt.USASCII)
	case 1:
		if p, ok := tryConvert(c, parts.At(0)); ok {
			return p.object
		}
		return compileString(c, quoted(c, operand(c, parts.At(0))))
	}
	out, encoding := c.NewBuffer(0), rt.USASCII
	for i := 0; i < parts.Len(); i++ {
		c.Step(1)
		if i > 0 {
			out.AppendByte(c, '|')
		}
		needs := rt.USASCII
		if p, ok := tryConvert(c, parts.At(i)); ok {
			out.Append(c, p.re.embedded(c))
			needs = p.re.encoding
		} else {
			s := c.String(parts.At(i))
			if charset.IsWide(s.Encoding()) {
				c.Raise(rt.ArgumentError, "ASCII incompatible encoding: %s", charset.Describe(s.Encoding()))
			}
			appendQuoted(c, out, s.Text())
			if !s.IsASCII() {
				needs = s.Encoding()
			}
		}
		if encoding == rt.USASCII {
			encoding = needs
		} else if needs != rt.USASCII && needs != encoding {
			c.Raise(rt.ArgumentError, "incompatible encodings: %s and %s", charset.Names[encoding][0], charset.Names[needs][0])
		}
	}
	options := 0
	if encoding != rt.USASCII {
		options = fixedEncoding
	}
	return rt.NewData(c, RegexpClass, build(c, out.Text(), encoding, options, nil))
}
