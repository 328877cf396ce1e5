package uri

import (
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// formMarks is what a form leaves unescaped besides letters and digits.
const formMarks = "*-._"

func defineCoding(d rt.Definer) {
	for i, name := range []string{"www_form_component", "uri_component"} {
		plus := i == 0
		d.Def("encode_"+name+"(text, encoding = nil) -> String", func(c *call, _ value, args rt.Args) value {
			return c.NewStringAs(escape(c, c.ToS(args[0]).Text(), formMarks, plus), rt.USASCII)
		})
		d.Def("decode_"+name+"(text, encoding = nil) -> String", func(c *call, _ value, args rt.Args) value {
			text, ok := unescape(c, c.Str(args[0]), plus)
			if !ok {
				c.Raise(rt.ArgumentError, "invalid %%-encoding (%s)", c.Str(args[0]))
			}
			if len(args) > 1 {
				return c.Send(c.NewString(text), rt.Intern("force_encoding"), args[1])
			}
			return c.NewString(text)
		})
	}
	d.Def("encode_www_form(pairs, encoding = nil) -> String", encodeForm)
	d.Def("decode_www_form(text, encoding = nil, separator: '&', use__charset_: false, isindex: false) -> data", decodeForm)
	d.Private().Def("escape_except(text, marks) -> String", func(c *call, _ value, args rt.Args) value {
		return c.NewStringAs(escape(c, c.Str(args[0]), c.Str(args[1]), false), rt.USASCII)
	})
	d.Private().Def("unescape_leniently(text) -> String", func(c *call, _ value, args rt.Args) value {
		text, _ := unescape(c, c.Str(args[0]), false)
		return c.NewString(text)
	})
}

// escape percent-encodes all but letters, digits and marks. With plus, a space becomes +.
func escape(c *call, text, marks string, plus bool) string {
	const hex = "0123456789ABCDEF"
	c.Step(rt.Product(len(text), 1+len(marks)/64) / 16)
	c.Charge(rt.Product(len(text), 3))
	var out strings.Builder
	out.Grow(len(text))
	for i := range len(text) {
		switch b := text[i]; {
		case isPlain(b, marks):
			out.WriteByte(b)
		case plus && b == ' ':
			out.WriteByte('+')
		default:
			out.Write([]byte{'%', hex[b>>4], hex[b&15]})
		}
	}
	return out.String()
}

// unescape leaves a % that starts no escape as it is, and reports false if it met one.
func unescape(c *call, text string, plus bool) (string, bool) {
	c.Step(len(text) / 16)
	c.Charge(len(text))
	out, ok := make([]byte, 0, len(text)), true
	for i := 0; i < len(text); i++ {
		b := text[i]
		switch {
		case isEscape(text[i:]):
			n, _ := strconv.ParseUint(text[i+1:i+3], 16, 8)
			b, i = byte(n), i+2
		case b == '%':
			ok = false
		case plus && b == '+':
			b = ' '
		}
		out = append(out, b)
	}
	return string(out), ok
}

// tidy escapes what a query or a fragment cannot hold.
func tidy(c *call, which int, text string) string {
	text = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(text)
	if which == fragment {
		return escape(c, text, pathMarks+`"%<>?[\]^{|}`+"`", false)
	}
	for i := 0; i+2 < len(text); i++ {
		if text[i] == '%' && !isHex(text[i+1]) && !isHex(text[i+2]) {
			c.Raise(invalidURI, "invalid percent escape: %s", text[i:i+3])
		}
	}
	return escape(c, text, `!$%&()*+,-./:;=?@[\]^_{|}~`+"`", false)
}

func encodeForm(c *call, _ value, args rt.Args) value {
	out, separator := c.NewBuffer(0), ""
	write := func(v value) {
		text := c.ToS(v)
		if !c.IsNil(args.At(1)) && text.Encoding() != rt.Binary {
			text = c.String(c.Send(text.Value(), rt.Intern("encode"), args[1]))
		}
		out.Append(c, escape(c, text.Text(), formMarks, true))
	}
	field := func(key, v value) {
		write(key)
		if !c.IsNil(v) {
			out.AppendByte(c, '=')
			write(v)
		}
	}
	pair := func(key, v value) bool {
		out.Append(c, separator)
		separator = "&"
		list, ok := c.AsArray(v)
		if !ok {
			field(key, v)
			return true
		}
		for i := 0; i < list.Len(); i++ {
			c.Step(1)
			if i > 0 {
				out.AppendByte(c, '&')
			}
			field(key, list.At(i))
		}
		return true
	}
	if c.Kind(args[0]) == rt.KindHash {
		c.Hash(args[0]).All(pair)
	} else {
		c.Each(args[0], func(v value) bool {
			if a, ok := c.AsArray(v); ok {
				return pair(a.At(0), a.At(1))
			}
			return pair(v, rt.Nil)
		})
	}
	out.SetEncoding(rt.USASCII)
	return out.Value()
}

func decodeForm(c *call, _ value, args rt.Args) value {
	s, separator := c.String(args[0]), "&"
	if !s.IsASCII() {
		c.Raise(rt.ArgumentError, "the input of URI.decode_www_form must be ASCII only string")
	}
	if v, ok := c.Keyword("separator"); ok && c.Str(v) != "" {
		separator = c.Str(v)
	}
	decode := func(text string) value {
		text, _ = unescape(c, text, true)
		if !c.IsNil(args.At(1)) {
			return c.Send(c.Send(c.NewString(text), rt.Intern("force_encoding"), args[1]), rt.Intern("scrub"))
		}
		return c.NewString(strings.ToValidUTF8(text, "\uFFFD"))
	}
	out := c.NewArray(0)
	for rest := s.Text(); rest != ""; {
		var field string
		field, rest, _ = strings.Cut(rest, separator)
		key, text, _ := strings.Cut(field, "=")
		c.Step(1)
		out.Push(c, c.ArrayOf(decode(key), decode(text)))
	}
	return out.Value()
}
