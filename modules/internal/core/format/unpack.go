package format

import (
	"math"
	"math/big"
	"math/bits"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// unpacker is one call of String#unpack or unpack1.
type unpacker struct {
	c    *call
	data string
	at   int
	// out is nil when the values are yielded, or when only the first is wanted.
	out             *rt.Array
	firstOnly, done bool
	first           value
}

func stringUnpack(c *call, self value, args arguments) value {
	u := unpacker{c: c}
	if c.HasBlock() {
		u.run(self, args[0])
		return rt.Nil
	}
	u.out = c.NewArray(0)
	u.run(self, args[0])
	return u.out.Value()
}

func stringUnpack1(c *call, self value, args arguments) value {
	u := unpacker{c: c, firstOnly: true}
	u.run(self, args[0])
	return u.first
}

func (u *unpacker) run(self, directives value) {
	c := u.c
	t := newTemplate(c, "unpack", directives)
	if offset, given := c.Keyword("offset"); given {
		u.at = c.Int(offset)
	}
	u.data = c.Str(self)
	if u.at < 0 {
		c.Raise(rt.ArgumentError, "offset can't be negative")
	} else if u.at > len(u.data) {
		c.Raise(rt.ArgumentError, "offset outside of string")
	}
	for !u.done {
		it, ok := t.next()
		if !ok {
			return
		}
		if !u.unpack(it) {
			t.refuse(it)
		}
	}
}

func (u *unpacker) emit(v value) {
	switch {
	case u.out != nil:
		u.c.Step(1)
		u.out.Push(u.c, v)
	case u.firstOnly:
		u.first, u.done = v, true
	default:
		u.c.Yield(v)
	}
}

// unpack reports false for an unknown directive.
func (u *unpacker) unpack(it item) bool {
	rest := u.data[u.at:]
	count := it.countOr(len(rest))
	switch it.code {
	case 'a', 'A', 'Z':
		u.unpackText(it, rest[:min(count, len(rest))])
	case 'b', 'B', 'h', 'H':
		u.unpackDigits(it, rest)
	case 'U':
		for ; count > 0 && u.at < len(u.data) && !u.done; count-- {
			u.emit(u.character())
		}
	case 'w':
		for ; count > 0 && u.at < len(u.data) && !u.done; count-- {
			u.unpackCompressed()
		}
	case 'm', 'M', 'u':
		v, used := decodeText(u.c, it, rest)
		u.at += used
		u.emit(v)
	case 'x':
		u.move(it, count <= len(rest), u.at+count)
	case 'X':
		u.move(it, count <= u.at, u.at-count)
	case '@':
		if !it.counted && !it.all {
			count = 0
		}
		u.move(it, count <= len(u.data), count)
	default:
		l, ok := it.layout()
		if ok {
			u.unpackNumbers(l, it.countOr(len(rest)/l.size))
		}
		return ok
	}
	return true
}

func (u *unpacker) move(it item, inside bool, to int) {
	if !inside {
		u.c.Raise(rt.ArgumentError, "%c outside of string", it.code)
	}
	u.at = to
}

func (u *unpacker) unpackText(it item, field string) {
	text := field
	switch it.code {
	case 'A':
		text = strings.TrimRight(field, " \x00")
	case 'Z':
		text, _, _ = strings.Cut(field, "\x00")
		if it.all {
			field = field[:min(len(text)+1, len(field))]
		}
	}
	u.at += len(field)
	u.emit(u.c.NewStringAs(text, rt.Binary))
}

func (u *unpacker) unpackDigits(it item, rest string) {
	width, _ := digitLayout(it.code, 0)
	count := min(it.countOr(math.MaxInt), len(rest)*8/width)
	out := u.c.NewBuffer(count)
	out.SetEncoding(rt.USASCII)
	for i := range count {
		u.c.Step(1)
		_, shift := digitLayout(it.code, i)
		out.AppendByte(u.c, "0123456789abcdef"[rest[i*width/8]>>shift&(1<<width-1)])
	}
	u.at += (count*width + 7) / 8
	u.emit(out.Value())
}

func (u *unpacker) unpackNumbers(l layout, count int) {
	for ; count > 0 && u.at+l.size <= len(u.data) && !u.done; count-- {
		var n uint64
		for i := range l.size {
			n |= uint64(u.data[u.at+i]) << l.shift(i)
		}
		u.at += l.size
		switch unused := 64 - 8*l.size; {
		case l.float && l.size == 4:
			u.emit(rt.Float(float64(math.Float32frombits(uint32(n)))))
		case l.float:
			u.emit(rt.Float(math.Float64frombits(n)))
		case l.signed || n <= math.MaxInt64 && unused == 0:
			u.emit(rt.Int(int64(n<<unused) >> unused))
		case unused > 0:
			u.emit(rt.Int(int64(n)))
		default:
			u.emit(u.c.NewInteger(new(big.Int).SetUint64(n)))
		}
	}
	if u.out != nil { // what is missing is nil
		u.out.Resize(u.c, rt.Sum(u.out.Len(), count))
	}
}

func (u *unpacker) character() value {
	c, rest := u.c, u.data[u.at:]
	n := bits.LeadingZeros8(^rest[0])
	switch {
	case n == 0:
		u.at++
		return rt.Int(rest[0])
	case n == 1 || n > 6:
		c.Raise(rt.ArgumentError, "malformed UTF-8 character")
	case n > len(rest):
		c.Raise(rt.ArgumentError, "malformed UTF-8 character (expected %d bytes, given %d bytes)", n, len(rest))
	}
	code := uint32(rest[0] & (0x7F >> n))
	for _, b := range []byte(rest[1:n]) {
		if b&0xC0 != 0x80 {
			c.Raise(rt.ArgumentError, "malformed UTF-8 character")
		}
		code = code<<6 | uint32(b&0x3F)
	}
	if utf8Len(code) != n {
		c.Raise(rt.ArgumentError, "redundant UTF-8 sequence")
	}
	u.at += n
	return rt.Int(code)
}

func (u *unpacker) unpackCompressed() {
	start := u.at
	for u.at < len(u.data) && u.data[u.at] >= 0x80 {
		u.at++
	}
	if u.at == len(u.data) {
		return
	}
	u.at++
	groups := u.data[start:u.at]
	u.c.Charge(2 * len(groups))
	digits := make([]byte, len(groups)+1)
	for i := range len(groups) {
		u.c.Step(1)
		bit := 7 * (len(groups) - 1 - i)
		at, group := len(digits)-1-bit/8, uint(groups[i]&0x7F)<<(bit%8)
		digits[at] |= byte(group)
		digits[at-1] |= byte(group >> 8)
	}
	u.emit(u.c.NewInteger(new(big.Int).SetBytes(digits)))
}
