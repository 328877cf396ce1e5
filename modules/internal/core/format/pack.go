package format

import (
	"math"
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// packer is one call of Array#pack.
type packer struct {
	c      *call
	values *rt.Array
	used   int
	out    *rt.String
}

func arrayPack(c *call, self value, args arguments) value {
	t, p := newTemplate(c, "pack", args[0]), packer{c: c, values: c.Array(self)}
	buffer, _ := c.Keyword("buffer")
	switch c.Kind(buffer) {
	case rt.KindNil:
		p.out = c.NewBuffer(0)
	case rt.KindString:
		p.out = c.MutString(buffer)
	default:
		c.Raise(rt.TypeError, "buffer must be String, not %s", c.ClassOf(buffer))
	}
	enc := rt.USASCII
	for it, ok := t.next(); ok; it, ok = t.next() {
		// The result is text only if every directive writes text.
		if enc == rt.USASCII && it.code == 'U' {
			enc = rt.UTF8
		} else if it.code != 'U' && it.code != 'm' && it.code != 'M' && it.code != 'u' {
			enc = rt.Binary
		}
		if !p.pack(it) {
			t.refuse(it)
		}
	}
	if c.IsNil(buffer) || enc == rt.UTF8 {
		p.out.SetEncoding(enc)
	}
	return p.out.Value()
}

func (p *packer) next() value {
	if p.used >= p.values.Len() {
		p.c.Raise(rt.ArgumentError, "too few arguments")
	}
	p.c.Step(1)
	p.used++
	return p.values.At(p.used - 1)
}

// nextText takes nil for the empty string.
func (p *packer) nextText() string {
	if v := p.next(); !p.c.IsNil(v) {
		return p.c.Str(v)
	}
	return ""
}

func (p *packer) nextInteger() value {
	v := p.next()
	if p.c.IsNil(v) {
		p.c.Raise(rt.TypeError, "no implicit conversion of nil into Integer")
	}
	return p.c.Integer(v)
}

// pack reports false for an unknown directive.
func (p *packer) pack(it item) bool {
	c, repeats := p.c, it.countOr(p.values.Len()-p.used)
	switch it.code {
	case 'a', 'A', 'Z':
		p.packText(it, p.nextText())
	case 'b', 'B', 'h', 'H':
		p.packDigits(it, p.nextText())
	case 'U':
		for range repeats {
			code := c.Int(p.nextInteger())
			if code < 0 || code > math.MaxInt32 {
				c.Raise(rt.RangeError, "pack(U): value out of range")
			}
			var buf [6]byte
			p.out.AppendBytes(c, appendUTF8(buf[:0], uint32(code)))
		}
	case 'w':
		for range repeats {
			p.packCompressed(c.Big(p.nextInteger()))
		}
	case 'm', 'u':
		encodeLines(c, p.out, it, c.Str(p.next()))
	case 'M':
		encodeQuoted(c, p.out, it, c.ToS(p.next()).Text())
	case 'x':
		p.out.AppendRepeat(c, "\x00", it.countOr(0))
	case 'X':
		if it.countOr(0) > p.out.Len() {
			c.Raise(rt.ArgumentError, "X outside of string")
		}
		p.out.Truncate(p.out.Len() - it.countOr(0))
	case '@':
		p.out.AppendRepeat(c, "\x00", it.countOr(0)-p.out.Len())
		p.out.Truncate(it.countOr(0))
	default:
		l, ok := it.layout()
		for i := 0; ok && i < repeats; i++ {
			p.packNumber(l)
		}
		return ok
	}
	return true
}

func (p *packer) packText(it item, text string) {
	size, fill := it.countOr(len(text)), "\x00"
	if it.code == 'A' {
		fill = " "
	} else if it.code == 'Z' && it.all {
		size++
	}
	p.out.Append(p.c, text[:min(size, len(text))])
	p.out.AppendRepeat(p.c, fill, size-len(text))
}

func (p *packer) packDigits(it item, text string) {
	count := it.countOr(len(text))
	text = text[:min(count, len(text))]
	bits, _ := digitLayout(it.code, 0)
	var b byte
	for i := range len(text) {
		digit := text[i]
		if bits == 4 && (digit|0x20)-'a' < 26 {
			digit += 9
		}
		_, shift := digitLayout(it.code, i)
		b |= digit & (1<<bits - 1) << shift
		if (i+1)*bits%8 == 0 || i == len(text)-1 {
			p.c.Step(1)
			p.out.AppendByte(p.c, b)
			b = 0
		}
	}
	// Ruby pads with a byte for every two missing digits, even binary ones.
	missing := count/2 + count%2 - (len(text)+1)/2
	if bits == 1 {
		missing = (count - len(text)) - (count-len(text))/2
	}
	p.out.AppendRepeat(p.c, "\x00", missing)
}

func (p *packer) packNumber(l layout) {
	c := p.c
	var bits uint64
	if l.float {
		f := c.Float(p.next())
		if f != f {
			f = math.Float64frombits(0x7FF8 << 48) // Go's NaN has a bit more set than Ruby's
		}
		bits = math.Float64bits(f)
		if l.size == 4 {
			bits = uint64(math.Float32bits(float32(f)))
		}
	} else if v := p.nextInteger(); c.Kind(v) == rt.KindBig {
		bits = new(big.Int).And(c.Big(v), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	} else {
		bits = uint64(c.Int(v))
	}
	for i := range l.size {
		p.out.AppendByte(c, byte(bits>>l.shift(i)))
	}
}

// packCompressed writes seven bits to a byte, marking all but the last.
func (p *packer) packCompressed(n *big.Int) {
	if n.Sign() < 0 {
		p.c.Raise(rt.ArgumentError, "can't compress negative numbers")
	}
	for group := max(n.BitLen()-1, 0) / 7; group >= 0; group-- {
		p.c.Step(1)
		b := byte(min(group, 1))
		for i := 6; i >= 0; i-- {
			b = b<<1 | byte(n.Bit(group*7+i))
		}
		p.out.AppendByte(p.c, b)
	}
}

// utf8Len is the length of a code in the first form of UTF-8, which has
// surrogates and 31 bits.
func utf8Len(code uint32) int {
	n := 1
	for _, limit := range [...]uint32{1 << 7, 1 << 11, 1 << 16, 1 << 21, 1 << 26} {
		if code >= limit {
			n++
		}
	}
	return n
}

func appendUTF8(dst []byte, code uint32) []byte {
	n := utf8Len(code)
	if n == 1 {
		return append(dst, byte(code))
	}
	dst = append(dst, byte(0xFF)<<(8-n)|byte(code>>(6*(n-1))))
	for i := n - 2; i >= 0; i-- {
		dst = append(dst, 0x80|byte(code>>(6*i))&0x3F)
	}
	return dst
}
