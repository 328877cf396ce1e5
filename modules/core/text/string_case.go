package text

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/adjutant/adjutant/internal/rt"
)

// letterCase is what happens to one character.
type letterCase uint8

const (
	toLower letterCase = iota
	toUpper
	toTitle
	toOther
)

// casing is one change of case, with its options.
type casing struct {
	first, rest         letterCase
	ascii, turkic, fold bool
}

var (
	stringUpcase     = changingCase(toUpper, toUpper)
	stringDowncase   = changingCase(toLower, toLower)
	stringCapitalize = changingCase(toTitle, toLower)
	stringSwapcase   = changingCase(toOther, toOther)
)

func defineCase(d rt.Definer) {
	d.Def("upcase(*options) -> String", stringUpcase)
	d.Def("upcase!(*options) -> String", inPlace(stringUpcase))
	d.Def("downcase(*options) -> String", stringDowncase)
	d.Def("downcase!(*options) -> String", inPlace(stringDowncase))
	d.Def("capitalize(*options) -> String", stringCapitalize)
	d.Def("capitalize!(*options) -> String", inPlace(stringCapitalize))
	d.Def("swapcase(*options) -> String", stringSwapcase)
	d.Def("swapcase!(*options) -> String", inPlace(stringSwapcase))
}

func changingCase(first, rest letterCase) rt.Func {
	return func(c *Call, self Value, args Args) Value {
		k := casing{first: first, rest: rest}
		if len(args) > 0 {
			k.readOptions(c, args)
		}
		return k.apply(c, c.String(self)).Value()
	}
}

func (k *casing) readOptions(c *Call, args Args) {
	if len(args) > 2 {
		c.Raise(rt.ArgumentError, "too many options")
	}
	name := func(v Value) string {
		if c.Kind(v) != rt.KindSymbol {
			c.Raise(rt.TypeError, "wrong argument type %s (expected Symbol)", c.TypeName(v))
		}
		return c.Symbol(v).String()
	}
	switch option := name(args[0]); {
	case option == "turkic", option == "lithuanian":
		other := "turkic"
		if k.turkic = option == other || len(args) == 2; option == other {
			other = "lithuanian"
		}
		if len(args) == 2 && (c.Kind(args[1]) != rt.KindSymbol || name(args[1]) != other) {
			c.Raise(rt.ArgumentError, "invalid second option: %s", c.Inspect(args[1]))
		}
	case len(args) == 2:
		c.Raise(rt.ArgumentError, "no option after :%s expected", option)
	case option == "ascii":
		k.ascii = true
	case option != "fold":
		c.Raise(rt.ArgumentError, "invalid option: %s", option)
	case k.first != toLower:
		c.Raise(rt.ArgumentError, "option :fold only allowed for downcasing")
	default:
		k.fold = true
	}
}

func lowerASCII(b byte) byte {
	if b-'A' < 26 {
		return b | 0x20
	}
	return b
}

func (to letterCase) ofASCII(b byte) byte {
	switch {
	case (b|0x20)-'a' >= 26:
		return b
	case to == toLower:
		return b | 0x20
	case to == toOther:
		return b ^ 0x20
	}
	return b &^ 0x20
}

func (k casing) apply(c *Call, s *rt.String) *rt.String {
	text, enc := s.Peek(), s.Encoding()
	out, to := newBuffer(c, len(text), enc), k.first
	if isDummy(enc) {
		c.Raise(rt.CompatibilityError, "incompatible encoding with this operation: %s", nameOf(enc))
	}
	if !isWide(enc) && (k.ascii || enc == rt.Binary || enc == rt.USASCII || s.IsASCII() && !k.turkic) {
		var buf [chunkSize]byte
		for ; text != ""; c.Step(1) {
			n := copy(buf[:], text)
			for i, b := range buf[:n] {
				buf[i], to = to.ofASCII(b), k.rest
			}
			out.AppendBytes(c, buf[:n])
			text = text[n:]
		}
	}
	for ; text != ""; to = k.rest {
		c.Step(1)
		code, size := decode(enc, text)
		if code < 0 {
			c.Raise(rt.ArgumentError, "input string invalid")
		}
		k.write(c, out, code, to)
		text = text[size:]
	}
	return out
}

// write adds one character in its new case, which may take several.
func (k casing) write(c *Call, out *rt.String, code rune, to letterCase) {
	unicodeText := isUnicode(out.Encoding())
	switch {
	case code < utf8.RuneSelf && !(k.turkic && unicodeText):
		writeCode(c, out, rune(to.ofASCII(byte(code))))
		return
	case k.ascii:
		writeCode(c, out, code)
		return
	}
	var buf [4]rune
	mapped := k.appendMapped(buf[:0], code, to)
	// A one-byte encoding keeps a letter whose other case it lacks.
	if !unicodeText && (mapped[0] > 0xFF || code < 0xC0) {
		mapped = append(buf[:0], code)
	}
	for _, r := range mapped {
		writeCode(c, out, r)
	}
}

func (k casing) appendMapped(dst []rune, code rune, to letterCase) []rune {
	if to == toOther {
		if to = toUpper; unicode.ToLower(code) != code {
			to = toLower
		}
	}
	var special unicode.SpecialCase
	if k.turkic {
		special = unicode.TurkishCase
	}
	var full cases.Caser
	switch {
	case k.fold:
		full = cases.Fold()
	case to == toLower && code == 'İ' && !k.turkic:
		return append(dst, 'i', '\u0307')
	case to == toLower:
		return append(dst, special.ToLower(code))
	case to == toUpper && mayExpand(code):
		full = cases.Upper(language.Und)
	case to == toUpper:
		return append(dst, special.ToUpper(code))
	case mayExpand(code):
		full = cases.Title(language.Und)
	default:
		return append(dst, special.ToTitle(code))
	}
	return append(dst, []rune(full.String(string(code)))...)
}

// mayExpand covers the letters whose capital is more than one character, which
// package unicode does not know.
func mayExpand(r rune) bool {
	return r == 'ß' || r == 0x149 || r == 0x1F0 || r == 0x390 || r == 0x3B0 || r == 0x587 ||
		r >= 0x1E96 && r <= 0x1E9A || r >= 0x1F50 && r <= 0x1FFC || r >= 0xFB00 && r <= 0xFB17
}
