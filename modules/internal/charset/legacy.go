package charset

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A legacy is an encoding that extends ASCII by a table. The code of one of its
// characters is its bytes as a big-endian number, less the top bit of four.
type legacy struct {
	names string
	table encoding.Encoding
	// forms lists the sequences that are characters beyond ASCII. It is nil where
	// every byte is one.
	forms []form
	// assigned, if not nil, lists the sequences that have a meaning. The table is the
	// web's, which adds Microsoft's characters to some older standards.
	assigned []form
	// standard pairs each code with its character where that standard and the web differ.
	standard map[rune]rune

	// codes is the two-byte code of each character, worked out on first use.
	codes map[rune]rune
	once  sync.Once
}

// A form lists, for each byte of a sequence, the first and last of each range that it may be in.
type form []string

const (
	eucByte       = "\xa1\xfe"
	shiftJISTrail = "\x40\x7e\x80\xfc"
)

var (
	shiftJISForms = []form{{"\xa1\xdf"}, {"\x81\x9f\xe0\xfc", shiftJISTrail}}
	eucForms      = []form{{eucByte, eucByte}}
	eucJPForms    = []form{{eucByte, eucByte}, {"\x8e\x8e", eucByte}, {"\x8f\x8f", eucByte, eucByte}}
	gbkForm       = form{"\x81\xfe", "\x40\x7e\x80\xfe"}
	big5Forms     = []form{{eucByte, "\x40\x7e\xa1\xfe"}}
	big5Assigned  = []form{{"\xa1\xc5\xc9\xf9", big5Forms[0][1]}, {"\xc6\xc6", "\x40\x7e"}}
	// Big5 has the first two of these characters twice, and these are their usual places.
	big5Standard = map[rune]rune{0xA451: 0x5341, 0xA4CA: 0x5345, 0xF9FE: 0x2593}
)

// legacies starts at firstLegacy. New ones go last, since snapshots store the numbers.
var legacies = [...]legacy{
	{names: "ISO-8859-2 ISO8859-2", table: charmap.ISO8859_2},
	{names: "ISO-8859-3 ISO8859-3", table: charmap.ISO8859_3},
	{names: "ISO-8859-4 ISO8859-4", table: charmap.ISO8859_4},
	{names: "ISO-8859-5 ISO8859-5", table: charmap.ISO8859_5},
	{names: "ISO-8859-6 ISO8859-6", table: charmap.ISO8859_6},
	{names: "ISO-8859-7 ISO8859-7", table: charmap.ISO8859_7},
	{names: "ISO-8859-8 ISO8859-8", table: charmap.ISO8859_8},
	{names: "ISO-8859-9 ISO8859-9", table: charmap.ISO8859_9},
	{names: "ISO-8859-10 ISO8859-10", table: charmap.ISO8859_10},
	{names: "ISO-8859-13 ISO8859-13", table: charmap.ISO8859_13},
	{names: "ISO-8859-14 ISO8859-14", table: charmap.ISO8859_14},
	{names: "ISO-8859-15 ISO8859-15", table: charmap.ISO8859_15},
	{names: "ISO-8859-16 ISO8859-16", table: charmap.ISO8859_16},
	{names: "Windows-874 CP874", table: charmap.Windows874},
	{names: "Windows-1250 CP1250", table: charmap.Windows1250},
	{names: "Windows-1251 CP1251", table: charmap.Windows1251},
	{names: "Windows-1253 CP1253", table: charmap.Windows1253},
	{names: "Windows-1254 CP1254", table: charmap.Windows1254},
	{names: "Windows-1255 CP1255", table: charmap.Windows1255},
	{names: "Windows-1256 CP1256", table: charmap.Windows1256},
	{names: "Windows-1257 CP1257", table: charmap.Windows1257},
	{names: "KOI8-R CP878", table: charmap.KOI8R},
	{names: "KOI8-U", table: charmap.KOI8U, standard: map[rune]rune{0xAE: 0x255D, 0xBE: 0x256C}},
	{names: "IBM437 CP437", table: charmap.CodePage437},
	{names: "CP850 IBM850", table: charmap.CodePage850},
	{names: "IBM852", table: charmap.CodePage852},
	{names: "CP852", table: charmap.CodePage852},
	{names: "IBM855", table: charmap.CodePage855},
	{names: "CP855", table: charmap.CodePage855},
	{names: "IBM860 CP860", table: charmap.CodePage860},
	{names: "IBM862 CP862", table: charmap.CodePage862},
	{names: "IBM863 CP863", table: charmap.CodePage863},
	{names: "IBM865 CP865", table: charmap.CodePage865},
	{names: "IBM866 CP866", table: charmap.CodePage866},
	{names: "macRoman", table: charmap.Macintosh, standard: map[rune]rune{0xBD: 0x2126, 0xDB: 0xA4}},
	{names: "macCyrillic", table: charmap.MacintoshCyrillic, standard: map[rune]rune{0xA2: 0xA2, 0xB6: 0x2202, 0xFF: 0xA4}},
	{names: "Windows-31J CP932 csWindows31J SJIS PCK", table: japanese.ShiftJIS, forms: shiftJISForms},
	{
		names: "Shift_JIS", table: japanese.ShiftJIS, forms: shiftJISForms,
		assigned: []form{{"\xa1\xdf"}, {"\x81\x84\x88\x9f\xe0\xea", shiftJISTrail}},
		standard: map[rune]rune{0x815C: 0x2014, 0x8160: 0x301C, 0x8161: 0x2016, 0x817C: 0x2212, 0x8191: 0xA2, 0x8192: 0xA3, 0x81CA: 0xAC},
	},
	{names: "CP51932", table: japanese.EUCJP, forms: eucJPForms, assigned: eucJPForms[:2]},
	{
		names: "EUC-JP eucJP", table: japanese.EUCJP, forms: eucJPForms,
		assigned: []form{{"\xa1\xa8\xb0\xf4", eucByte}, eucJPForms[1], eucJPForms[2]},
		standard: map[rune]rune{0xA1BD: 0x2014, 0xA1C1: 0x301C, 0xA1C2: 0x2016, 0xA1DD: 0x2212, 0xA1F1: 0xA2, 0xA1F2: 0xA3, 0xA2CC: 0xAC},
	},
	{names: "EUC-KR eucKR", table: korean.EUCKR, forms: eucForms},
	{names: "CP949", table: korean.EUCKR, forms: []form{{"\x80\x80"}, {"\x81\xfe", "\x41\x5a\x61\x7a\x81\xfe"}}},
	{names: "GB2312 EUC-CN eucCN", table: simplifiedchinese.GBK, forms: eucForms},
	{names: "GBK CP936", table: simplifiedchinese.GBK, forms: []form{{"\x80\x80"}, gbkForm}, standard: map[rune]rune{0x80: 0x20AC}},
	{names: "GB18030", table: simplifiedchinese.GB18030, forms: []form{gbkForm, {"\x81\x84\x90\xe3", "09", "\x81\xfe", "09"}}},
	{names: "Big5", table: traditionalchinese.Big5, forms: big5Forms, assigned: big5Assigned, standard: big5Standard},
	{names: "CP950", table: traditionalchinese.Big5, forms: big5Forms, assigned: big5Assigned, standard: big5Standard},
	{names: "ISO-2022-JP ISO2022-JP", table: charmap.ISO8859_1}, // see ISO2022JP
	{names: "IBM037 ebcdic-cp-us", table: charmap.ISO8859_1},    // see IBM037
}

// ISO2022JP is EUC-JP in seven bits, with escapes that switch between its sets. It is
// converted by way of EUCJP, and is otherwise only bytes. So is IBM037, by way of Latin1,
// whose characters it has in another order.
const (
	EUCJP     = firstLegacy + 39
	ISO2022JP = firstLegacy + 47
	IBM037    = firstLegacy + 48
)

func init() {
	for i := range legacies {
		Names[firstLegacy+rt.Encoding(i)] = strings.Fields(legacies[i].names)
	}
}

// IsMultibyte reports whether enc is a legacy encoding with characters of several bytes.
func IsMultibyte(enc rt.Encoding) bool {
	return enc >= firstLegacy && legacies[enc-firstLegacy].forms != nil
}

func inRanges(b byte, ranges string) bool {
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i] <= b && b <= ranges[i+1] {
			return true
		}
	}
	return false
}

// longestMatch returns how many bytes of text begin one of the forms, and whether they are all of it.
func longestMatch(forms []form, text string) (size int, whole bool) {
	for _, f := range forms {
		n := 0
		for n < len(f) && n < len(text) && inRanges(text[n], f[n]) {
			n++
		}
		if n == len(f) {
			return n, true
		}
		size = max(size, n)
	}
	return size, false
}

// Measure reads the start of multibyte text, which is not ASCII. It returns the size
// of the character there, or else of as much as could begin one, which may be 0.
func Measure(enc rt.Encoding, text string) (size int, valid bool) {
	return longestMatch(legacies[enc-firstLegacy].forms, text)
}

// MayPrecede reports whether a byte of multibyte text may be followed by another of the same character.
func MayPrecede(enc rt.Encoding, b byte) bool {
	for _, f := range legacies[enc-firstLegacy].forms {
		for _, ranges := range f[:len(f)-1] {
			if inRanges(b, ranges) {
				return true
			}
		}
	}
	return false
}

// CodeOf returns the code of the bytes of one legacy character.
func CodeOf(char string) (code rune) {
	for i := range len(char) {
		code = code<<8 | rune(char[i])
	}
	return code & (1<<31 - 1)
}

// AppendCode appends the bytes of a legacy character.
func AppendCode(dst []byte, code rune) []byte {
	switch {
	case code > 0xFFFFFF:
		return append(dst, byte(code>>24)|0x80, byte(code>>16), byte(code>>8), byte(code))
	case code > 0xFFFF:
		return append(dst, byte(code>>16), byte(code>>8), byte(code))
	case code > 0xFF:
		return append(dst, byte(code>>8), byte(code))
	}
	return append(dst, byte(code))
}

// isControl reports whether code is one of the controls that every part of ISO 8859 has.
func (l *legacy) isControl(code rune) bool { return code < 0xA0 && strings.HasPrefix(l.names, "ISO") }

func (l *legacy) assigns(char []byte) bool {
	forms := l.assigned
	if forms == nil {
		forms = l.forms
	}
	size, whole := longestMatch(forms, string(char))
	return forms == nil || whole && size == len(char)
}

// ToUnicode converts a code beyond ASCII. It returns -1 if the code means nothing.
func ToUnicode(enc rt.Encoding, code rune) rune {
	switch {
	case enc == rt.Binary:
		return -1
	case enc == Windows1252:
		return known(charmap.Windows1252.DecodeByte(byte(code)))
	case enc < firstLegacy:
		return code
	}
	l := &legacies[enc-firstLegacy]
	if r, ok := l.standard[code]; ok {
		return r
	}
	if l.isControl(code) {
		return code
	}
	if table, ok := l.table.(*charmap.Charmap); ok {
		return known(table.DecodeByte(byte(code)))
	}
	var buf [2 * utf8.UTFMax]byte
	char := AppendCode(nil, code)
	n, _, err := l.table.NewDecoder().Transform(buf[:], char, true)
	r, size := utf8.DecodeRune(buf[:n])
	if err != nil || size != n || !l.assigns(char) {
		return -1
	}
	return known(r)
}

func known(r rune) rune {
	if r == utf8.RuneError {
		return -1
	}
	return r
}

// FromUnicode returns the code that enc has for a character, or -1.
func FromUnicode(enc rt.Encoding, r rune) rune {
	switch {
	case r < utf8.RuneSelf, enc == rt.UTF8, IsWide(enc), enc == Latin1 && r <= 0xFF:
		return r
	case enc == Windows1252:
		return encodeByte(charmap.Windows1252, r)
	case enc < firstLegacy:
		return -1
	}
	l := &legacies[enc-firstLegacy]
	for code, standard := range l.standard {
		if standard == r {
			return code
		}
	}
	if l.isControl(r) {
		return r
	}
	if table, ok := l.table.(*charmap.Charmap); ok {
		code := encodeByte(table, r)
		if _, differs := l.standard[code]; differs {
			return -1
		}
		return code
	}
	l.once.Do(func() { l.codes = twoByteCodes(enc) })
	if code, ok := l.codes[r]; ok {
		return code
	}
	var buf [utf8.UTFMax]byte
	n, _, err := l.table.NewEncoder().Transform(buf[:], utf8.AppendRune(nil, r), true)
	if err != nil || !l.assigns(buf[:n]) {
		return -1
	}
	return CodeOf(string(buf[:n]))
}

func encodeByte(table *charmap.Charmap, r rune) rune {
	if b, ok := table.EncodeRune(r); ok {
		return rune(b)
	}
	return -1
}

// twoByteCodes inverts a table. Where a character has several codes the table's own
// encoder may choose any, and Ruby chooses the first outside NEC's copy of IBM's rows.
func twoByteCodes(enc rt.Encoding) map[rune]rune {
	codes, hasCopies := map[rune]rune{}, legacies[enc-firstLegacy].table == japanese.ShiftJIS
	for code := rune(0xFEFE); code >= 0x8140; code-- {
		if r := ToUnicode(enc, code); r >= 0 && (!hasCopies || code>>8 != 0xED && code>>8 != 0xEE) {
			codes[r] = code
		}
	}
	return codes
}
