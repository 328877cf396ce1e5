package json

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// intDigits always fit an int64, and floatDigits a float64 exactly.
	intDigits   = 18
	floatDigits = 15
)

func (p *parser) notFinite() value {
	rest := p.text[p.pos:]
	switch {
	case !p.allowNaN:
		p.failNear("unexpected token %s")
	case rest[0] == 'N':
		return p.word("NaN", rt.Float(math.NaN()))
	case rest[0] == 'I':
		return p.word("Infinity", rt.Float(math.Inf(1)))
	}
	return p.word("-Infinity", rt.Float(math.Inf(-1)))
}

// digits reads on from i, folding each digit into n, which may overflow.
func digits(text string, i int, n int64) (int, int64) {
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		n = 10*n + int64(text[i]-'0')
	}
	return i, n
}

func (p *parser) number() value {
	text, first, sign := p.text, p.pos, int64(1)
	if text[first] == '-' {
		if first, sign = first+1, -1; strings.HasPrefix(text[first:], "Infinity") {
			return p.notFinite()
		}
	}
	point, n := digits(text, first, 0)
	valid, end := point == first+1 || point > first && text[first] != '0', point
	if end < len(text) && text[end] == '.' {
		end, n = digits(text, end+1, n)
		valid = valid && end > point+1
	}
	exponent := end
	if end < len(text) && text[end]|0x20 == 'e' {
		if end++; end < len(text) && (text[end] == '+' || text[end] == '-') {
			end++
		}
		from := end
		end, _ = digits(text, end, 0)
		valid = valid && end > from
	}
	if !valid {
		p.failNear("invalid number: %s")
	}
	c, written := p.c, text[p.pos:end]
	p.pos = end
	switch {
	case end == point && end-first <= intDigits:
		return rt.Int(sign * n)
	case end == point:
		return c.Send(c.NewString(written), rt.Intern("to_i"))
	case p.held != nil && c.Truthy(p.decimalClass) && c.Class(p.decimalClass) != rt.FloatClass:
		return p.decimal(c.NewString(written))
	case end == exponent && end-first <= floatDigits+1:
		// Both operands are exact, so the quotient is correctly rounded.
		return rt.Float(math.Copysign(float64(n)/math.Pow10(end-point-1), float64(sign)))
	}
	f, _ := strconv.ParseFloat(written, 64) // out of range, it gives the infinity wanted
	return rt.Float(f)
}

func (p *parser) decimal(written value) value {
	for _, name := range []string{"try_convert", "new"} {
		if v, ok := p.c.TrySend(p.decimalClass, rt.Intern(name), written); ok {
			return v
		}
	}
	return p.c.Send(p.c.Interp().Main(), p.c.NewSymbol(p.c.Class(p.decimalClass).Name()), written)
}

// string reads a quoted string.
func (p *parser) string() string {
	text, start := p.text, p.pos+1
	if end := plainRun(text, start); end < len(text) && text[end] == '"' {
		p.pos = end + 1
		return text[start:end]
	}
	return p.unescape(start)
}

func (p *parser) unescape(start int) string {
	text, end := p.text, start
	for ; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		} else if text[end] < ' ' && !p.controlCharacters {
			p.pos = end
			p.failNear("invalid ASCII control character in string: %s")
		}
	}
	if end >= len(text) {
		p.pos = end
		p.fail(`unexpected end of input, expected closing "`)
	}
	if end-start > cap(p.escaped) {
		p.c.Charge(3 * (end - start))
		p.escaped = make([]byte, 0, 2*(end-start))
	}
	out := p.escaped[:0]
	for p.pos = start; p.pos < end; {
		plain, _, _ := strings.Cut(text[p.pos:end], `\`)
		out = append(out, plain...)
		if p.pos += len(plain); p.pos < end {
			out = p.escape(out, text[p.pos:end])
		}
	}
	p.pos = end + 1
	return string(out)
}

// escape adds to out the meaning of the escape that rest starts with.
func (p *parser) escape(out []byte, rest string) []byte {
	if i := strings.IndexByte(`"\/bfnrt`, rest[1]); i >= 0 {
		p.pos += 2
		return append(out, "\"\\/\b\f\n\r\t"[i])
	}
	switch b := rest[1]; {
	case b < ' ' && p.controlCharacters:
		p.pos += 2
		return append(out, b)
	case b == '\n':
		p.failNear(`Invalid unescaped newline character (\n) in string: %s`)
	case b < ' ':
		p.failNear("invalid ASCII control character in string: %s")
	case b != 'u':
		p.failNear("invalid escape character in string: %s")
	}
	r := p.codeUnit(rest)
	switch {
	case !utf16.IsSurrogate(r):
	case r >= 0xDC00: // a lone low half becomes the invalid bytes that spell it
		p.pos += 6
		return append(out, 0xED, 0x80|byte(r>>6&0x3F), 0x80|byte(r&0x3F))
	case len(rest) < 12 || rest[6:8] != `\u`:
		p.failNear("incomplete surrogate pair at %s")
	default:
		if r = utf16.DecodeRune(r, p.codeUnit(rest[6:])); r == utf8.RuneError {
			p.failNear("invalid surrogate pair at %s")
		}
		p.pos += 6
	}
	p.pos += 6
	return utf8.AppendRune(out, r)
}

func (p *parser) codeUnit(escape string) rune {
	n, err := strconv.ParseUint(escape[2:min(6, len(escape))], 16, 16)
	if err != nil || len(escape) < 6 {
		p.failNear("incomplete unicode character escape sequence at %s")
	}
	return rune(n)
}
