package format

import (
	"fmt"
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// template reads the directives of pack and unpack.
type template struct {
	c          *call
	method     string
	text, rest string
}

// item is one directive of a template.
type item struct {
	code byte
	// count is 1 unless counted; all is a star in its place.
	count        int
	counted, all bool
	native       bool // the _ or ! modifier
	order        byte // the < or > modifier
}

// modifiable lists the directives that take a modifier.
const modifiable = "sSiIlLqQjJ"

func newTemplate(c *call, method string, v value) template {
	text := c.Str(v)
	return template{c, method, text, text}
}

func (t *template) next() (it item, ok bool) {
	for t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); strings.HasPrefix(t.rest, "#"); {
		_, t.rest, _ = strings.Cut(t.rest, "\n")
		t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r")
	}
	if t.rest == "" {
		return it, false
	}
	t.c.Step(1)
	it.code, t.rest = t.rest[0], t.rest[1:]
	for ; t.rest != "" && strings.IndexByte("_!<>", t.rest[0]) >= 0; t.rest = t.rest[1:] {
		switch b := t.rest[0]; {
		case strings.IndexByte(modifiable, it.code) < 0:
			t.c.Raise(rt.ArgumentError, "'%c' allowed only after types %s", b, modifiable)
		case b == '_' || b == '!':
			it.native = true
		case it.order != 0:
			t.c.Raise(rt.RangeError, "Can't use both '<' and '>'")
		default:
			it.order = b
		}
	}
	t.rest, it.all = strings.CutPrefix(t.rest, "*")
	for ; !it.all && t.rest != "" && t.rest[0]-'0' <= 9; t.rest = t.rest[1:] {
		digit := int(t.rest[0] - '0')
		if it.count > (math.MaxInt-digit)/10 {
			t.c.Raise(rt.RangeError, "pack length too big")
		}
		it.count, it.counted = it.count*10+digit, true
	}
	if !it.counted {
		it.count = 1
	}
	return it, true
}

// countOr is the directive's count, or all for a star.
func (it item) countOr(all int) int {
	if it.all {
		return all
	}
	return it.count
}

// refuse raises for a directive that does nothing here.
func (t *template) refuse(it item) {
	switch it.code {
	case '%':
		t.c.Raise(rt.ArgumentError, "%s is not supported", "%")
	case 'p', 'P':
		t.c.RaiseExcluded("the pointer directive "+string(it.code), "pack the bytes themselves, with a or Z")
	}
	shown := string(it.code)
	if it.code < ' ' || it.code > '~' {
		shown = fmt.Sprintf(`\x%02x`, it.code)
	}
	t.c.Raise(rt.ArgumentError, "unknown %s directive '%s' in '%s'", t.method, shown, charset.Legible(t.c, t.text))
}

// layout is how a number of fixed size is stored. Native sizes and byte order
// are those of 64-bit Linux on every host, so that a script's results do not vary.
type layout struct {
	size                     int
	signed, float, bigEndian bool
}

func (it item) layout() (l layout, ok bool) {
	l.signed, l.bigEndian = strings.IndexByte("csilqj", it.code) >= 0, it.order == '>' || strings.IndexByte("nNgG", it.code) >= 0
	switch it.code {
	case 'c', 'C':
		l.size = 1
	case 's', 'S', 'n', 'v':
		l.size = 2
	case 'i', 'I', 'N', 'V':
		l.size = 4
	case 'l', 'L':
		l.size = 4
		if it.native {
			l.size = 8
		}
	case 'q', 'Q', 'j', 'J':
		l.size = 8
	case 'f', 'F', 'e', 'g':
		l.size, l.float = 4, true
	case 'd', 'D', 'E', 'G':
		l.size, l.float = 8, true
	}
	return l, l.size > 0
}

// shift is where in the number its byte i belongs.
func (l layout) shift(i int) int {
	if l.bigEndian {
		return 8 * (l.size - 1 - i)
	}
	return 8 * i
}

// digitLayout says how many bits a digit of b, B, h or H has, and where in its
// byte digit i lies.
func digitLayout(code byte, i int) (bits, shift int) {
	bits = 1
	if code|0x20 == 'h' {
		bits = 4
	}
	shift = i * bits % 8
	if code < 'a' {
		shift = 8 - bits - shift
	}
	return bits, shift
}
