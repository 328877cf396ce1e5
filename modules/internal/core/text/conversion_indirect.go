package text

import (
	"golang.org/x/text/encoding/charmap"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// The escapes with which ISO-2022-JP switches to ASCII, and to two bytes for each character.
const toASCII, toKanji = "\x1b(B", "\x1b$B"

// isIndirect reports whether enc is converted by way of another.
func isIndirect(enc rt.Encoding) bool { return enc == charset.ISO2022JP || enc == charset.IBM037 }

func (k *conversion) runIndirectly(s *rt.String) value {
	switch {
	case k.from == charset.ISO2022JP:
		s, k.from = k.unshift(s.Text()), charset.EUCJP
		return k.run(s)
	case k.from == charset.IBM037:
		k.from = charset.Latin1
		return k.run(k.reorder(s.Text(), k.from, func(b byte) byte { return byte(charmap.CodePage037.DecodeByte(b)) }))
	case k.to == charset.ISO2022JP:
		k.to = charset.EUCJP
		return k.shift(k.c.Str(k.run(s)))
	}
	k.to = charset.Latin1
	return k.reorder(k.c.Str(k.run(s)), charset.IBM037, func(b byte) byte {
		code, _ := charmap.CodePage037.EncodeRune(rune(b)) // it has them all
		return code
	}).Value()
}

func (k *conversion) reorder(text string, enc rt.Encoding, code func(byte) byte) *rt.String {
	out := newBuffer(k.c, len(text), enc)
	for i := range len(text) {
		k.c.Step(1)
		out.AppendByte(k.c, code(text[i]))
	}
	return out
}

func (k *conversion) unshift(text string) *rt.String {
	out, kanji := newBuffer(k.c, len(text), charset.EUCJP), false
	for ; text != ""; k.c.Step(1) {
		switch escape := text[:min(len(toASCII), len(text))]; {
		case escape == toASCII, escape == "\x1b(J", escape == toKanji, escape == "\x1b$@":
			text, kanji = text[len(escape):], escape[1] == '$'
			continue
		case text[0] == '\x1b' || text[0] >= 0x80:
			if !k.replaceInvalid {
				k.raiseInvalid(text, 1, false)
			}
			out.AppendByte(k.c, 0xFF) // which is invalid in EUC-JP too
		case kanji && text[0] > ' ':
			out.AppendByte(k.c, text[0]|0x80)
		default:
			out.AppendByte(k.c, text[0])
		}
		text = text[1:]
	}
	return out
}

func (k *conversion) shift(text string) value {
	c := k.c
	out, escape := newBuffer(c, len(text), charset.ISO2022JP), toASCII
	put := func(set, bytes string) {
		if set != escape {
			escape = set
			out.Append(c, set)
		}
		for i := range len(bytes) {
			out.AppendByte(c, bytes[i]&0x7F)
		}
	}
	for ; text != ""; c.Step(1) {
		code, size := decode(charset.EUCJP, text)
		switch {
		case size == 1:
			put(toASCII, text[:1])
		case text[0] != 0x8E && text[0] != 0x8F:
			put(toKanji, text[:size])
		case k.replaceUndefined:
			put(toASCII, "?")
		default: // half-width kana, or a supplementary kanji
			r := charset.ToUnicode(charset.EUCJP, code)
			k.to = charset.ISO2022JP
			k.raiseUndefined(c.NewString(string(r)), r)
		}
		text = text[size:]
	}
	put(toASCII, "")
	return out.Value()
}
