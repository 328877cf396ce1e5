package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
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
	return func(c *call, self value, args arguments) value {
		k := casing{first: first, rest: rest}
		if len(args) > 0 {
			k.readOptions(c, args)
		}
		return k.apply(c, c.String(self)).Value()
	}
}

func (k *casing) readOptions(c *call, args arguments) {
	name := func(v value) string {
		if c.Kind(v) != rt.KindSymbol {
			return ""
		}
		return c.Symbol(v).String()
	}
	switch option := name(args[0]); {
	case len(args) <= 2 && (option == "turkic" || option == "lithuanian"):
		if other := name(args.At(1)); len(args) == 2 && (other == option || other != "turkic" && other != "lithuanian") {
			c.Raise(rt.ArgumentError, "invalid second option")
		}
		k.turkic = option == "turkic" || len(args) == 2
	case len(args) > 1:
		c.Raise(rt.ArgumentError, "too many options")
	case option == "ascii":
		k.ascii = true
	case option != "fold":
		c.Raise(rt.ArgumentError, "invalid option")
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

func (k casing) apply(c *call, s *rt.String) *rt.String {
	text, enc := s.Peek(), s.Encoding()
	out, to := newBuffer(c, len(text), enc), k.first
	if isDummy(enc) {
		c.Raise(rt.CompatibilityError, "incompatible encoding with this operation: %s", nameOf(enc))
	}
	if !charset.IsWide(enc) && (k.ascii || enc == rt.Binary || enc == rt.USASCII || s.IsASCII() && !k.turkic) {
		var buf [chunkSize]byte
		for ; text != ""; c.Step(1) {
			n := copy(buf[:], text)
			buf[0], to = to.ofASCII(buf[0]), k.rest
			table := &asciiCases[to]
			for i := 1; i < n; i++ {
				buf[i] = table[buf[i]]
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
func (k casing) write(c *call, out *rt.String, code rune, to letterCase) {
	unicodeText := isUnicode(out.Encoding())
	switch {
	case code < utf8.RuneSelf && (!k.turkic || !unicodeText):
		writeCode(c, out, rune(to.ofASCII(byte(code))))
		return
	case k.ascii, charset.ToUnicode(out.Encoding(), code) < 0:
		writeCode(c, out, code)
		return
	}
	var buf [4]rune
	if unicodeText {
		for _, r := range k.appendMapped(buf[:0], code, to) {
			writeCode(c, out, r)
		}
		return
	}
	// A one-byte encoding keeps a letter whose other case it lacks.
	k.turkic = false
	for _, r := range k.appendMapped(buf[:0], charset.ToUnicode(out.Encoding(), code), to) {
		if r = charset.FromUnicode(out.Encoding(), r); r < 0 {
			writeCode(c, out, code)
			return
		}
		writeCode(c, out, r)
	}
}

func (k casing) appendMapped(dst []rune, code rune, to letterCase) []rune {
	e, expands := expansionOf(code)
	if to == toOther && unicode.IsTitle(code) { // two letters in one
		letters := []rune(e.upper)
		if expands {
			return append(dst, unicode.ToLower(letters[0]), letters[1])
		}
		for _, r := range norm.NFKC.String(string(code)) {
			dst = k.appendMapped(dst, r, to)
		}
		return dst
	}
	if to == toOther {
		to = toUpper
		if unicode.ToLower(code) != code {
			to = toLower
		}
	}
	var special unicode.SpecialCase
	if k.turkic {
		special = unicode.TurkishCase
	}
	switch {
	case to == toLower && code == 'İ' && !k.turkic:
		return append(dst, 'i', '\u0307')
	case k.fold:
		return appendFolded(dst, code)
	case to == toLower:
		return append(dst, special.ToLower(code))
	case to == toUpper && expands:
		return append(dst, []rune(e.upper)...)
	case to == toUpper:
		return append(dst, special.ToUpper(code))
	case expands:
		return append(dst, []rune(e.title)...)
	case code >= 0x1C90 && code <= 0x1CBF: // Georgian has capitals, but does not start words with them
		return append(dst, unicode.ToLower(code))
	}
	return append(dst, special.ToTitle(code))
}

// appendFolded appends the form that all cases of a letter share.
func appendFolded(dst []rune, code rune) []rune {
	e, expands := expansionOf(unicode.ToLower(code))
	switch {
	case expands:
		return append(dst, []rune(strings.ToLower(e.upper))...)
	case code == 'ı':
		return append(dst, code)
	case unicode.Is(unicode.Cherokee, code):
		return append(dst, unicode.ToUpper(code))
	}
	return append(dst, unicode.ToLower(unicode.ToUpper(code)))
}

func expansionOf(code rune) (expansion, bool) {
	i, ok := slices.BinarySearchFunc(expansions[:], code, func(e expansion, code rune) int { return int(e.code - code) })
	if !ok {
		return expansion{}, false
	}
	return expansions[i], true
}

// asciiCases is ofASCII as a table, which spares a long text its branches.
var asciiCases = func() (tables [toOther + 1][256]byte) {
	for to := range tables {
		for b := range tables[to] {
			tables[to][b] = letterCase(to).ofASCII(byte(b))
		}
	}
	return tables
}()
