// Package sealed holds what the sealed forms of natives share: the few operations that
// may be done to a secret without opening it.
//
// None may raise or cost differently by what the secret holds. So each works through as many
// bytes as a piece could have, and looks bytes up in tables where it might have branched.
package sealed

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A Coder turns one sealed piece into another.
type Coder func(c *rt.Call, p rt.Piece) rt.Piece

// pay charges for work on a piece of this size.
func pay(c *rt.Call, size int) {
	c.Charge(size)
	c.Step(1 + size/64)
}

// recoded returns p with other bytes, which still give its secrets away.
func recoded(p rt.Piece, bytes string, size int) rt.Piece {
	if !p.OneWay {
		p.Earlier = append(slices.Clip(p.Earlier), p.Bytes)
	}
	p.Bytes, p.Size, p.Derived = bytes, size, true
	return p
}

// padded returns a piece's bytes, followed by zeros up to its size.
func padded(p rt.Piece) []byte { return rt.Text{p}.Bytes()[:p.Size] }

// maxEscape is the longest that one byte can become.
const maxEscape = 6

// Escaping returns a coder that replaces each byte with what spell returns for it.
func Escaping(spell func(b byte) string) Coder {
	spellings := sync.OnceValues(func() (*[256][maxEscape]byte, *[256]int) {
		table, lengths := new([256][maxEscape]byte), new([256]int)
		for b := range table {
			lengths[b] = copy(table[b][:], spell(byte(b)))
		}
		return table, lengths
	})
	return func(c *rt.Call, p rt.Piece) rt.Piece {
		table, lengths := spellings()
		size := rt.Product(p.Size, slices.Max(lengths[:]))
		pay(c, size)
		out, at, end := make([]byte, size+maxEscape), 0, 0
		for i, b := range padded(p) {
			*(*[maxEscape]byte)(out[at:]) = table[b]
			at += lengths[b]
			end += lengths[b] & ((i - len(p.Bytes)) >> 63) // nothing once the padding starts
		}
		return recoded(p, string(out)[:end], size)
	}
}

// Percent returns a coder for URLs, which keeps letters, digits and marks. With plus, a
// space becomes a plus sign.
func Percent(marks string, plus bool) Coder {
	return Escaping(func(b byte) string {
		switch {
		case b >= '0' && b <= '9', b|0x20 >= 'a' && b|0x20 <= 'z', strings.IndexByte(marks, b) >= 0:
			return string(b)
		case b == ' ' && plus:
			return "+"
		}
		return fmt.Sprintf("%%%02X", b)
	})
}

// The coders that several libraries use.
var (
	// Form escapes a value of an HTML form.
	Form = Percent("*-._", true)
	// JSON escapes the inside of a JSON string.
	JSON = Escaping(func(b byte) string {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			return `\` + string(`"\bfnrt`[i])
		} else if b < ' ' {
			return fmt.Sprintf(`\u%04x`, b)
		}
		return string([]byte{b})
	})
)

// Base64 returns a coder for an alphabet. With a width, it ends a line after that many
// characters, and after the last.
func Base64(alphabet *base64.Encoding, width int) Coder {
	return func(c *rt.Call, p rt.Piece) rt.Piece {
		pay(c, alphabet.EncodedLen(p.Size))
		encode := func(data []byte) string {
			text := alphabet.AppendEncode(nil, data)
			if width == 0 {
				return string(text)
			}
			var lines []byte
			for line := range slices.Chunk(text, width) {
				lines = append(append(lines, line...), '\n')
			}
			return string(lines)
		}
		all := padded(p)
		encode(all[len(p.Bytes):])
		size := alphabet.EncodedLen(p.Size)
		if width > 0 {
			size += (size + width - 1) / width
		}
		return recoded(p, encode(all[:len(p.Bytes)]), size)
	}
}

// base64Letters keeps the letters of either alphabet, as the standard one spells them.
var base64Letters = Escaping(func(b byte) string {
	if b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' || strings.IndexByte("+/-_", b) >= 0 {
		return strings.NewReplacer("-", "+", "_", "/").Replace(string(b))
	}
	return ""
})

// Unbase64 decodes either alphabet, and passes over every other byte.
func Unbase64(c *rt.Call, p rt.Piece) rt.Piece {
	letters := base64Letters(c, p).Bytes
	data, _ := base64.RawStdEncoding.DecodeString(letters) // a last letter by itself holds no byte
	return recoded(p, string(data), p.Size*3/4)
}

// Hex writes each byte as two hexadecimal digits.
func Hex(c *rt.Call, p rt.Piece) rt.Piece {
	pay(c, rt.Product(p.Size, 2))
	return recoded(p, hex.EncodeToString(padded(p))[:2*len(p.Bytes)], 2*p.Size)
}

// Unhex is pack("H*"), which takes any byte for a digit.
func Unhex(c *rt.Call, p rt.Piece) rt.Piece {
	pay(c, p.Size)
	out := make([]byte, (p.Size+1)/2)
	for i, b := range padded(p) {
		out[i/2] |= nibbles[b] << (4 - i%2*4)
	}
	return recoded(p, string(out)[:(len(p.Bytes)+1)/2], len(out))
}

var nibbles = func() (table [256]byte) {
	for b := range table {
		if table[b] = byte(b) & 15; b|0x20 >= 'a' && b|0x20 <= 'z' {
			table[b] = (byte(b)&7 + 9) & 15
		}
	}
	return table
}()

// Whole returns the sealed form of a native that codes the whole of one string. Pick returns
// that string, or false if the call is not one that the form covers.
func Whole(enc rt.Encoding, pick func(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, Coder, bool)) rt.SealedFunc {
	return func(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		v, code, covered := pick(c, self, args)
		if !covered {
			return rt.Nil, false
		}
		text, isSealed := c.SealedText(v)
		if !isSealed {
			return rt.Nil, false
		}
		return c.NewText(rt.Text{code(c, text.Merged(c))}, enc), true
	}
}

// OfArgument is Whole for a native that codes its first argument.
func OfArgument(enc rt.Encoding, code Coder) rt.SealedFunc {
	return Whole(enc, func(_ *rt.Call, _ rt.Value, args rt.Args) (rt.Value, Coder, bool) { return args[0], code, true })
}

// Decoding is the sealed form of a native that decodes Base64 or hex. It takes only a secret as it
// was read, since decoding again and again would shrink one at a rate that its bytes decide.
func Decoding(code Coder, pick func(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, bool)) rt.SealedFunc {
	return Whole(rt.Binary, func(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, Coder, bool) {
		v, covered := pick(c, self, args)
		text, isSealed := c.SealedText(v)
		return v, code, covered && isSealed && len(text) == 1 && !text[0].Derived
	})
}

// Trim returns t without the bytes of left at its start, and those of right at its end.
func Trim(c *rt.Call, t rt.Text, left, right string) rt.Text {
	t = slices.Clone(t)
	for len(t) > 0 && t[0].Label == 0 {
		t[0] = rt.Clear(strings.TrimLeft(t[0].Bytes, left))[0]
		if t[0].Size > 0 {
			left = ""
			break
		}
		t = t[1:]
	}
	for last := len(t) - 1; last >= 0 && t[last].Label == 0; last-- {
		t[last] = rt.Clear(strings.TrimRight(t[last].Bytes, right))[0]
		if t[last].Size > 0 {
			right = ""
			break
		}
		t = t[:last]
	}
	if len(t) > 0 {
		first, last := &t[0], &t[len(t)-1]
		first.Bytes = first.Bytes[run(c, *first, left, false):]
		last.Bytes = last.Bytes[:len(last.Bytes)-run(c, *last, right, true)]
	}
	return t
}

// run counts the bytes of set at one end of a piece, looking at all of it.
func run(c *rt.Call, p rt.Piece, set string, backwards bool) (n int) {
	var member [256]int
	for i := range len(set) {
		member[set[i]] = 1
	}
	pay(c, p.Size)
	all := padded(p)
	if backwards {
		slices.Reverse(all[:len(p.Bytes)])
		slices.Reverse(all[len(p.Bytes):])
	}
	unbroken := 1
	for _, b := range all {
		unbroken &= member[b]
		n += unbroken
	}
	return min(n, len(p.Bytes))
}

// Chomp returns t without one line ending.
func Chomp(c *rt.Call, t rt.Text) rt.Text {
	t = slices.Clone(t)
	last := &t[len(t)-1]
	for _, ending := range []string{"\n", "\r"} {
		last.Bytes = last.Bytes[:len(last.Bytes)-min(run(c, *last, ending, true), 1)]
	}
	if last.Label == 0 {
		last.Size = len(last.Bytes)
	}
	return t
}

// TextOf converts v as interpolation does, and returns its text, which may be sealed.
func TextOf(c *rt.Call, v rt.Value) rt.Text {
	if c.Kind(v) != rt.KindString && c.Interp().Gate.HasSecrets() {
		if converted := c.Send(v, symToS); c.Kind(converted) == rt.KindString {
			v = converted
		}
	}
	if text, isSealed := c.SealedText(v); isSealed {
		return text
	}
	return rt.Clear(c.ToS(v).Text())
}

var symToS = rt.Intern("to_s")
