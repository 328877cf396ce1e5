package text

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

func defineEncode(d rt.Definer) {
	d.Def("encoding() -> Encoding", func(c *call, self value, _ arguments) value { return encodingData(c, c.String(self).Encoding()) })
	d.Def("force_encoding(encoding) -> String", func(c *call, self value, args arguments) value {
		c.MutString(self).SetEncoding(toEncoding(c, args[0]))
		return self
	})
	d.Def("valid_encoding?()", func(c *call, self value, _ arguments) value { return rt.Bool(isValid(c, c.String(self))) })
	d.Def("ascii_only?()", func(c *call, self value, _ arguments) value { return rt.Bool(asciiOnly(c.String(self))) })
	d.Def("encode(to = nil, from = nil, **options) -> String", stringEncode)
	d.Def("encode!(to = nil, from = nil, **options) -> String", replacing(stringEncode))
	d.Def("scrub(replacement = nil, &block) -> String", stringScrub)
	d.Def("scrub!(replacement = nil, &block) -> String", func(c *call, self value, args arguments) value {
		checkOneReplacement(c, args)
		if isValid(c, c.String(self)) {
			return self
		}
		return replacing(stringScrub)(c, self, args)
	})
	d.Def("unicode_normalize(form = :nfc) -> String", stringNormalize)
	d.Def("unicode_normalize!(form = :nfc) -> String", replacing(stringNormalize))
	d.Def("unicode_normalized?(form = :nfc)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.String(stringNormalize(c, self, args)).Peek() == c.String(self).Peek())
	})
}

// invalidLen measures the invalid sequence that text starts with: as much of it
// as could begin a character. Incomplete says that it could, had there been more.
func invalidLen(enc rt.Encoding, text string) (n int, incomplete bool) {
	if charset.IsMultibyte(enc) {
		n, _ = charset.Measure(enc, text)
		return max(n, 1), n > 0
	}
	if enc != rt.UTF8 {
		_, n = decode(enc, text)
		return n, n < unitSize(enc)
	}
	for n < len(text) && !utf8.FullRuneInString(text[:n+1]) {
		n++
	}
	return max(n, 1), n > 0
}

// defaultReplacement stands for a character that cannot be read or written.
func defaultReplacement(enc rt.Encoding) string {
	if isUnicode(enc) {
		return string(appendCode(nil, enc, utf8.RuneError))
	}
	return "?"
}

func checkOneReplacement(c *call, args arguments) {
	if c.HasBlock() && !c.IsNil(args.At(0)) {
		c.Raise(rt.ArgumentError, "both of block and replacement given")
	}
}

func stringScrub(c *call, self value, args arguments) value {
	s := stable(c, self)
	checkOneReplacement(c, args)
	if isValid(c, s) {
		return plainCopy(c, s)
	}
	enc := s.Encoding()
	checked := func(v value) string {
		t := c.String(v)
		if !isValid(c, t) {
			c.Raise(rt.ArgumentError, "replacement must be valid byte sequence '%s'", c.Inspect(t.Value()))
		}
		joinedEncoding(c, s, t)
		return t.Text()
	}
	replacement := defaultReplacement(enc)
	if !c.IsNil(args.At(0)) {
		replacement = checked(args[0])
	}
	text, out, kept := s.Text(), newBuffer(c, s.Len(), enc), 0
	for at := 0; at < len(text); c.Step(1) {
		code, size := decode(enc, text[at:])
		if code < 0 {
			size, _ = invalidLen(enc, text[at:])
			if c.HasBlock() {
				replacement = checked(c.Yield(c.NewStringAs(text[at:at+size], enc)))
			}
			out.Append(c, text[kept:at])
			out.Append(c, replacement)
			kept = at + size
		}
		at += size
	}
	out.Append(c, text[kept:])
	return out.Value()
}

func normalForm(c *call, args arguments) norm.Form {
	if len(args) == 0 {
		return norm.NFC
	}
	if c.Kind(args[0]) == rt.KindSymbol {
		switch c.Symbol(args[0]).String() {
		case "nfc":
			return norm.NFC
		case "nfd":
			return norm.NFD
		case "nfkc":
			return norm.NFKC
		case "nfkd":
			return norm.NFKD
		}
	}
	c.Raise(rt.ArgumentError, "Invalid normalization form %s.", c.ToS(args[0]).Text())
	return 0
}

func stringNormalize(c *call, self value, args arguments) value {
	s := charset.Readable(c, self)
	if enc := s.Encoding(); enc != rt.UTF8 && enc != rt.USASCII {
		c.Raise(rt.CompatibilityError, "Unicode Normalization not appropriate for %s", nameOf(enc))
	}
	if s.Encoding() == rt.USASCII {
		return self
	}
	form := normalForm(c, args)
	if s.IsASCII() {
		return plainCopy(c, s)
	}
	checkValid(c, s)
	// In pieces, since one character can become eighteen.
	out, normalized, chunk := c.NewBuffer(s.Len()), form.Reader(strings.NewReader(s.Peek())), make([]byte, 1024)
	for {
		n, err := io.ReadFull(normalized, chunk)
		c.Step(n / 4)
		out.AppendBytes(c, chunk[:n])
		if err != nil {
			return out.Value()
		}
	}
}
