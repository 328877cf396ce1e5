package timefmt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// maxFinerDigits bounds the work that %N does below a nanosecond. Every float fits.
const maxFinerDigits = 1100

// maxWidth bounds one directive's width, so that output is at most a few
// thousand times the format's size. CRuby's bound is of the same order.
const maxWidth = 8192

// Why Strftime refuses a format.
var (
	ErrTooLong  = errors.New("formatted time is too long") // Ruby raises Errno::ERANGE
	ErrDangling = errors.New("invalid format")             // it ends inside a directive; Ruby raises ArgumentError
)

// directive is the flags and width between a % and its verb.
type directive struct {
	padding    byte // '0', ' ', or 0 for the verb's own
	unpadded   bool
	upper      bool
	changeCase bool
	width      int
	colons     int
}

// Strftime appends t as format describes. It fails with ErrTooLong once it has
// appended more than limit bytes.
func Strftime(dst []byte, format string, t *Time, limit int) ([]byte, error) {
	begin := len(dst)
	for format != "" {
		if format[0] != '%' {
			dst, format = append(dst, format[0]), format[1:]
		} else {
			d, at := readDirective(format)
			if d.width > maxWidth {
				return dst, ErrTooLong
			}
			if at == len(format) && d.colons == 0 && !strings.ContainsAny(format, "EO") && !t.Date {
				return dst, ErrDangling
			}
			known := false
			if at < len(format) && (d.colons == 0 || format[at] == 'z' && d.colons <= 3) {
				dst, known = d.append(dst, format[at], t)
			}
			if known {
				at++
			} else {
				dst = append(dst, format[:at]...)
			}
			format = format[at:]
		}
		if len(dst)-begin > limit {
			return dst, ErrTooLong
		}
	}
	return dst, nil
}

// readDirective reads from the % that format starts with up to the verb.
func readDirective(format string) (d directive, at int) {
	for at = 1; at < len(format); at++ {
		switch c := format[at]; {
		case c == '-':
			d.unpadded, d.padding = true, 0
		case c == '^':
			d.upper = true
		case c == '#':
			d.changeCase = true
		case c == '_':
			d.padding = ' '
		case isDigit(c):
			if c == '0' {
				d.padding = '0'
			}
			width := 0
			for ; at < len(format) && isDigit(format[at]); at++ {
				width = min(width*10+int(format[at]-'0'), maxWidth+1)
			}
			d.width = width
			at--
		case c == ':':
			d.colons = len(format[at:]) - len(strings.TrimLeft(format[at:], ":"))
			return d, at + d.colons
		case (c == 'E' || c == 'O') && at+1 < len(format) && modifies(c, format[at+1]):
			return d, at + 1
		default:
			return d, at
		}
	}
	return d, at
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (d directive) append(dst []byte, verb byte, t *Time) (_ []byte, known bool) {
	if !t.Date && (verb == 'Q' || verb == '+') {
		return dst, false
	}
	if value, width, padding := t.number(verb); width > 0 {
		return d.appendNumber(dst, value, width, padding), true
	}
	begin := len(dst)
	lower := false
	switch verb {
	case 'z':
		return d.appendOffset(dst, t), true
	case 'L':
		return t.appendFraction(dst, cmp.Or(d.width, 3)), true
	case 'N':
		return t.appendFraction(dst, cmp.Or(d.width, 9)), true
	case 'A':
		dst = append(dst, dayName(t.Weekday)...)
	case 'a':
		dst = append(dst, dayName(t.Weekday)[:3]...)
	case 'B':
		dst = append(dst, monthName(t.Month)...)
	case 'b', 'h':
		dst = append(dst, monthName(t.Month)[:3]...)
	case 'p', 'P':
		dst = append(dst, "AP"[t.Hour/12%2], 'M')
		lower = verb == 'p' && d.changeCase || verb == 'P' && !d.changeCase && !d.upper
	case 'Z':
		if t.Zone == "" {
			return dst, true
		}
		dst, lower = append(dst, t.Zone...), d.changeCase
	case 'n':
		dst = append(dst, '\n')
	case 't':
		dst = append(dst, '\t')
	case '%':
		dst = append(dst, '%')
	default:
		format := expansion(verb)
		if format == "" {
			return dst, false
		}
		dst, _ = Strftime(dst, format, t, math.MaxInt) // an expansion cannot fail
		d.changeCase, d.unpadded = false, d.unpadded && t.Date
	}
	if lower || d.upper || d.changeCase {
		setCase(dst[begin:], lower)
	}
	if d.unpadded {
		return dst, true
	}
	end := len(dst)
	dst = appendRepeated(dst, cmp.Or(d.padding, ' '), d.width-(end-begin))
	// Three reversals move the padding in front without a second buffer.
	if len(dst) > end {
		slices.Reverse(dst[begin:end])
		slices.Reverse(dst[begin:])
	}
	return dst, true
}

func setCase(text []byte, lower bool) {
	for i, c := range text {
		if isLetter(c) {
			text[i] = c &^ 0x20
			if lower {
				text[i] |= 0x20
			}
		}
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// number returns a numeric verb's value, width and padding. Other verbs have width 0.
func (t *Time) number(verb byte) (value int64, width int, padding byte) {
	n, width, padding := 0, 2, byte('0')
	switch verb {
	case 'Y', 'G':
		n, width = t.Year, 4
		if verb == 'G' {
			n, _ = t.isoWeek()
		}
		if n < 0 {
			width++
		}
	case 'C':
		n = (t.Year - modulo(t.Year, 100)) / 100
	case 'y':
		n = modulo(t.Year, 100)
	case 'g':
		n, _ = t.isoWeek()
		n = modulo(n, 100)
	case 'm':
		n = t.Month
	case 'd', 'e':
		n = t.Day
	case 'j':
		n, width = t.YearDay, 3
	case 'H', 'k':
		n = t.Hour
	case 'I', 'l':
		n = (t.Hour+11)%12 + 1
	case 'M':
		n = t.Minute
	case 'S':
		n = t.Second
	case 'u':
		n, width = (t.Weekday+6)%7+1, 1
	case 'w':
		n, width = t.Weekday, 1
	case 'U':
		n = (t.YearDay + 6 - t.Weekday) / 7
	case 'W':
		n = (t.YearDay + 6 - (t.Weekday+6)%7) / 7
	case 'V':
		_, n = t.isoWeek()
	case 's':
		return t.Unix, 1, padding
	case 'Q':
		return t.Unix*1000 + int64(t.Nanosecond/1e6), 1, padding
	default:
		return 0, 0, 0
	}
	if verb == 'e' || verb == 'k' || verb == 'l' {
		padding = ' '
	}
	return int64(n), width, padding
}

func appendRepeated(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}

func (d directive) appendNumber(dst []byte, value int64, width int, padding byte) []byte {
	width = cmp.Or(d.width, width)
	if d.unpadded {
		width = 0
	}
	sign := ""
	if value < 0 {
		sign, value = "-", -value
	}
	return appendSigned(dst, sign, uint64(value), width, cmp.Or(d.padding, padding))
}

// appendSigned pads with spaces before the sign, or with zeros after it.
func appendSigned(dst []byte, sign string, magnitude uint64, width int, padding byte) []byte {
	var buf [20]byte
	digits := strconv.AppendUint(buf[:0], magnitude, 10)
	missing := width - len(sign) - len(digits)
	if padding == ' ' {
		dst, missing = appendRepeated(dst, ' ', missing), 0
	}
	return append(appendRepeated(append(dst, sign...), '0', missing), digits...)
}

func (t *Time) appendFraction(dst []byte, digits int) []byte {
	end := len(dst) + digits
	dst = appendSigned(dst, "", uint64(t.Nanosecond), 9, '0')
	if places := min(digits-9, maxFinerDigits); t.Finer != nil && places > 0 {
		n := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
		n.Mul(n, t.Finer.Num()).Div(n, t.Finer.Denom())
		dst = fmt.Appendf(dst, "%0*d", places, n)
	}
	return appendRepeated(dst, '0', end-len(dst))[:end]
}

func (d directive) appendOffset(dst []byte, t *Time) []byte {
	sign, offset := "+", t.Offset
	if offset < 0 || d.unpadded && t.UTC && !t.Date {
		sign, offset = "-", -offset
	}
	parts := []int{offset / 60 % 60, offset % 60}
	switch {
	case d.colons == 3 && offset%3600 == 0:
		parts = nil
	case d.colons < 2 || d.colons == 3 && offset%60 == 0:
		parts = parts[:1]
	}
	separator := ":"[:min(d.colons, 1)]
	least := len("+00")
	if d.unpadded && t.Date {
		least--
	}
	width := max(d.width-len(parts)*(len(separator)+2), least)
	dst = appendSigned(dst, sign, uint64(offset/3600), width, cmp.Or(d.padding, '0'))
	for _, part := range parts {
		dst = appendSigned(append(dst, separator...), "", uint64(part), 2, '0')
	}
	return dst
}
