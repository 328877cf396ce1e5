package format

import (
	"math"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// addressing is how a template's directives pick their arguments. It may use only one way.
type addressing uint8

const (
	undecided addressing = iota
	inOrder
	numbered
	named
)

// printer is one run of a template.
type printer struct {
	c          *call
	rest       string // of the template
	args       arguments
	used       int // arguments taken in order
	addressing addressing
	out        *rt.String
}

// directive is what follows one percent sign.
type directive struct {
	numfmt.Spec
	hasFlags, hasWidth, sawPrecision, hasValue bool

	value value
	name  string // with its brackets
}

// sprintf is Kernel#format.
func sprintf(c *call, template value, args arguments) *rt.String {
	s := charset.Readable(c, template)
	p := printer{c: c, rest: s.Text(), args: args, out: c.NewBuffer(s.Len() + min(6*len(args), 256))}
	p.out.SetEncoding(s.Encoding())
	for {
		i := strings.IndexByte(p.rest, '%')
		if i < 0 {
			p.out.Append(c, p.rest)
			return p.out
		}
		c.Step(1)
		p.out.Append(c, p.rest[:i])
		p.rest = p.rest[i+1:]
		p.refuse(p.rest == "", "incomplete format specifier; use %% (double %) instead")
		var d directive
		p.parse(&d)
		p.print(&d)
	}
}

func (p *printer) refuse(wrong bool, message string) {
	if wrong {
		p.c.Raise(rt.ArgumentError, "%s", message)
	}
}

// parse reads up to and including the directive's verb, which is 0 if the template ends first.
func (p *printer) parse(d *directive) {
	for p.rest != "" {
		switch b := p.rest[0]; b {
		case ' ', '#', '+', '-', '0':
			p.refuse(d.hasWidth, "flag after width")
			p.refuse(d.sawPrecision, "flag after precision")
			d.Space, d.Sharp, d.Plus = d.Space || b == ' ', d.Sharp || b == '#', d.Plus || b == '+'
			d.Left, d.Zero, d.hasFlags = d.Left || b == '-', d.Zero || b == '0', true
			p.rest = p.rest[1:]
		case '1', '2', '3', '4', '5', '6', '7', '8', '9':
			n := p.number("width too big")
			if !p.skip('$') {
				p.setWidth(d, n)
				continue
			}
			if d.hasValue {
				p.c.Raise(rt.ArgumentError, "value given twice - %d$", n)
			}
			d.value, d.hasValue = p.numberedArgument(n), true
		case '*':
			p.rest = p.rest[1:]
			p.setWidth(d, p.star())
		case '.':
			p.refuse(d.sawPrecision, "precision given twice")
			p.rest = p.rest[1:]
			if p.skip('*') {
				d.Precision = p.star()
			} else {
				d.Precision = p.number("precision too big")
			}
			d.sawPrecision, d.HasPrecision, d.Precision = true, d.Precision >= 0, max(d.Precision, 0)
		case '<':
			p.lookUp(d, '>')
		case '{':
			p.lookUp(d, '}')
			d.Verb = 's'
			return
		default:
			d.Verb, p.rest = b, p.rest[1:]
			return
		}
	}
}

func (p *printer) skip(b byte) bool {
	if p.rest == "" || p.rest[0] != b {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *printer) number(tooBig string) (n int) {
	for ; p.rest != "" && p.rest[0]-'0' <= 9; p.rest = p.rest[1:] {
		n = n*10 + int(p.rest[0]-'0')
		p.refuse(n > math.MaxInt32, tooBig)
	}
	p.refuse(p.rest == "", "malformed format string - %*[0-9]")
	return n
}

func (p *printer) setWidth(d *directive, n int) {
	p.refuse(d.hasWidth, "width given twice")
	p.refuse(d.sawPrecision, "width after precision")
	d.hasWidth, d.Width, d.Left = true, max(n, -n), d.Left || n < 0
}

// star takes a width or a precision from the arguments.
func (p *printer) star() int {
	rest := p.rest
	n := p.number("val too big")
	if p.skip('$') {
		return p.c.Int32(p.numberedArgument(n))
	}
	p.rest = rest
	return p.c.Int32(p.nextArgument())
}

func (p *printer) nextArgument() value {
	switch p.addressing {
	case numbered:
		p.c.Raise(rt.ArgumentError, "unnumbered(%d) mixed with numbered", p.used+1)
	case named:
		p.c.Raise(rt.ArgumentError, "unnumbered(%d) mixed with named", p.used+1)
	}
	p.refuse(p.used == len(p.args), "too few arguments")
	p.addressing = inOrder
	p.used++
	return p.args[p.used-1]
}

func (p *printer) numberedArgument(n int) value {
	switch {
	case p.addressing == inOrder:
		p.c.Raise(rt.ArgumentError, "numbered(%d) after unnumbered(%d)", n, p.used)
	case p.addressing == named:
		p.c.Raise(rt.ArgumentError, "numbered(%d) after named", n)
	case n < 1:
		p.c.Raise(rt.ArgumentError, "invalid index - %d$", n)
	}
	p.refuse(n > len(p.args), "too few arguments")
	p.addressing = numbered
	return p.args[n-1]
}

var symDefault = rt.Intern("default")

// lookUp reads a name in brackets, and takes its value from the hash.
func (p *printer) lookUp(d *directive, closing byte) {
	c, end := p.c, strings.IndexByte(p.rest, closing)
	p.refuse(end < 0, "malformed name - unmatched parenthesis")
	name := p.rest[:end+1]
	switch p.rest = p.rest[end+1:]; {
	case d.name != "":
		c.Raise(rt.ArgumentError, "named%s after <%s>", name, d.name[1:len(d.name)-1])
	case p.addressing == inOrder:
		c.Raise(rt.ArgumentError, "named%s after unnumbered(%d)", name, p.used)
	case p.addressing == numbered:
		c.Raise(rt.ArgumentError, "named%s after numbered", name)
	}
	p.refuse(len(p.args) != 1, "one hash required")
	hash, ok := c.AsHash(p.args[0])
	p.refuse(!ok, "one hash required")
	key := c.NewSymbol(name[1:end]).Value()
	if d.value, ok = hash.Get(c, key); !ok {
		if d.value = c.Send(hash.Value(), symDefault, key); c.IsNil(d.value) {
			c.RaiseKey(hash.Value(), key, "key%s not found", name)
		}
	}
	p.addressing, d.name, d.hasValue = named, name, true
}

func (p *printer) argument(d *directive) value {
	if d.hasValue {
		return d.value
	}
	return p.nextArgument()
}

var symInspect = rt.Intern("inspect")

func (p *printer) print(d *directive) {
	c := p.c
	switch d.Verb {
	case '%':
		p.refuse(d.hasFlags || d.hasWidth || d.sawPrecision, "invalid format character - %")
		p.out.AppendByte(c, '%')
	case 's':
		v := p.argument(d)
		if d.hasWidth || d.HasPrecision {
			p.printText(d, c.ToS(v))
		} else {
			c.AppendToS(p.out, v)
		}
	case 'p':
		p.printText(d, c.ToS(c.Send(p.argument(d), symInspect)))
	case 'c':
		d.HasPrecision, d.Precision = true, 1
		p.printText(d, p.character(p.argument(d)))
	case 'd', 'i', 'u', 'x', 'X', 'o', 'b', 'B':
		p.printInteger(d, p.argument(d))
	case 'f', 'e', 'E', 'g', 'G', 'a', 'A':
		p.printFloat(d, p.argument(d))
	default:
		p.refuse(d.Verb < ' ' || d.Verb > '~', "malformed format string")
		c.Raise(rt.ArgumentError, "malformed format string - %%%c", d.Verb)
	}
}

func (p *printer) printText(d *directive, s *rt.String) {
	c, text := p.c, s.Peek()
	limit := len(text)
	if d.HasPrecision {
		limit = min(limit, d.Precision)
	}
	end, chars := limit, limit
	if s.Encoding() == rt.UTF8 && !s.IsASCII() {
		for end, chars = 0, 0; end < len(text) && chars < limit; chars++ {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
	}
	if end < len(text) {
		s = c.String(c.Substring(s, 0, end))
	}
	if !d.Left {
		p.out.AppendRepeat(c, " ", d.Width-chars)
	}
	p.out.AppendString(c, s)
	if d.Left {
		p.out.AppendRepeat(c, " ", d.Width-chars)
	}
}

func (p *printer) character(v value) *rt.String {
	c, enc := p.c, p.out.Encoding()
	if s, ok := c.AsString(v); ok {
		return s
	}
	code := p.c.Int32(v)
	p.refuse(code < 0 || code > utf8.MaxRune, "invalid character")
	switch {
	case enc == rt.UTF8:
		return c.String(c.NewStringBytes(appendUTF8(nil, uint32(code)), enc))
	case code > 0xFF:
		c.Raise(rt.RangeError, "%d out of char range", code)
	case code >= utf8.RuneSelf && enc == rt.USASCII:
		enc = rt.Binary
	}
	return c.String(c.NewStringBytes([]byte{byte(code)}, enc))
}

var (
	symInteger     = rt.Intern("Integer")
	symFloat       = rt.Intern("Float")
	symNumerator   = rt.Intern("numerator")
	symDenominator = rt.Intern("denominator")
)

// numberRoom is the bytes on the stack for one number.
const numberRoom = 64

// reserve pays for a field before numfmt builds it, growing its buffer as it goes.
func (p *printer) reserve(d *directive, digits int) {
	if size := d.Width + d.Precision + digits; size > numberRoom {
		p.c.Charge(2 * size)
		p.c.Step(size / numberRoom)
	}
}

// maxDecimalBits bounds a conversion to decimal, which cannot be interrupted.
const maxDecimalBits = 1 << 22

func (p *printer) reserveBig(d *directive, bits int) {
	if bits > maxDecimalBits && strings.IndexByte("diuf", d.Verb) >= 0 {
		p.c.Raise(rt.ArgumentError, "number is too long to format: it may have at most %d bits", maxDecimalBits)
	}
	p.reserve(d, bits)
}

func (p *printer) printInteger(d *directive, v value) {
	c := p.c
	if !c.IsInteger(v) {
		if c.Kind(v) == rt.KindFloat {
			v = c.Truncate(c.Float(v))
		} else {
			v = c.Integer(c.Send(rt.KernelModule.Value(), symInteger, v))
		}
	}
	var buf [numberRoom]byte
	if c.Kind(v) == rt.KindBig {
		p.reserveBig(d, c.Big(v).BitLen())
		p.out.AppendBytes(c, d.AppendBig(buf[:0], c.Big(v)))
		return
	}
	p.reserve(d, 0)
	p.out.AppendBytes(c, d.AppendInt(buf[:0], int64(c.Int(v))))
}

func (p *printer) printFloat(d *directive, v value) {
	c := p.c
	var buf [numberRoom]byte
	switch kind := c.Kind(v); {
	case d.Verb == 'f' && c.IsInteger(v):
		p.printInteger(d, v)
		return
	case d.Verb == 'f' && kind == rt.KindData && c.ClassOf(v).IsShared() && c.ClassOf(v).Name() == "Rational":
		num, den := c.Big(c.Send(v, symNumerator)), c.Big(c.Send(v, symDenominator))
		p.refuse(den.Sign() == 0, "denominator is zero")
		p.reserveBig(d, num.BitLen()+den.BitLen()+4*d.Precision)
		p.out.AppendBytes(c, d.AppendRat(buf[:0], new(big.Rat).SetFrac(num, den)))
		return
	case kind != rt.KindFloat && !c.IsInteger(v):
		v = c.Send(rt.KernelModule.Value(), symFloat, v)
	}
	p.reserve(d, 0)
	p.out.AppendBytes(c, d.AppendFloat(buf[:0], c.Float(v)))
}
