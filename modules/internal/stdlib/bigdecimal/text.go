package bigdecimal

import (
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

const spaces = " \t\n\v\f\r"

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// cutDigits splits s after its leading digits, dropping single underscores between them.
func cutDigits(s string) (digits, rest string) {
	end := 0
	for end < len(s) && (isDigit(s[end]) || s[end] == '_' && end > 0 && end+1 < len(s) && isDigit(s[end+1])) {
		end++
	}
	return strings.ReplaceAll(s[:end], "_", ""), s[end:]
}

func cutSign(s string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(s, "-"); !negative {
		rest = strings.TrimPrefix(s, "+")
	}
	return rest, negative
}

// parse reads the number that text starts with, and reports whether that is all there is.
func parse(c *call, text string) (decimal, bool) {
	text = strings.Trim(text, spaces)
	rest, negative := cutSign(text)
	if text == "NaN" {
		return nan, true
	} else if rest == "Infinity" {
		return decimal{form: infinite, negative: negative}, true
	}
	whole, rest := cutDigits(rest)
	var fraction string
	if after, ok := strings.CutPrefix(rest, "."); ok {
		fraction, rest = cutDigits(after)
	} else if rest == "_" {
		rest = ""
	}
	var exponent int64
	if rest != "" && strings.IndexByte("eEdD", rest[0]) >= 0 {
		unsigned, down := cutSign(rest[1:])
		if digits, after := cutDigits(unsigned); digits != "" {
			exponent, _ = strconv.ParseInt(digits, 10, 63) // out of range gives the largest
			rest = after
			if down {
				exponent = -exponent
			}
		}
	}
	digits := whole + fraction
	bigmath.CheckDigits(c, len(digits), bigmath.MaxDigits)
	small, large := numfmt.ToInt(digits, 10)
	if large == nil {
		large = c.Big(rt.Int(small))
	}
	return newDecimal(c, large, int(exponent)-len(fraction)).withSign(negative), digits != "" && rest == ""
}

// significand is the digits of d, or the name of what it is instead.
func (d decimal) significand(c *call) string {
	if d.form == finite {
		return string(bigmath.Text(c, d.coefficient, 10))
	}
	return [...]string{zero: "0", infinite: "Infinity", notANumber: "NaN"}[d.form]
}

// layout is what the argument of to_s asks for.
type layout struct {
	plus  string // before a number that is not negative
	group int    // digits between spaces, or zero
	plain bool   // without an exponent
}

func readLayout(c *call, v value) (l layout) {
	if c.Kind(v) != rt.KindString {
		if l.group = c.Int(v); l.group <= 0 {
			c.Raise(rt.ArgumentError, "argument must be positive")
		}
		return l
	}
	text := c.Str(v)
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, " ") {
		l.plus, text = text[:1], text[1:]
	}
	digits, rest := cutDigits(strings.TrimLeft(text, spaces))
	l.group, _ = strconv.Atoi(digits)
	rest = strings.TrimLeft(rest, spaces)
	l.plain = strings.HasPrefix(rest, "F") || strings.HasPrefix(rest, "f")
	return l
}

// appendGroups adds digits with spaces among them, the first after first digits.
func (l layout) appendGroups(c *call, out *rt.String, digits string, first int) {
	for n := first; l.group > 0 && n < len(digits); n = l.group {
		c.Step(1)
		out.Append(c, digits[:n])
		out.AppendByte(c, ' ')
		digits = digits[n:]
	}
	out.Append(c, digits)
}

func (d decimal) format(c *call, l layout) value {
	digits := d.significand(c)
	out := c.NewBuffer(len(digits) + 8)
	out.SetEncoding(rt.USASCII)
	if d.negative {
		out.AppendByte(c, '-')
	} else if d.form != notANumber {
		out.Append(c, l.plus)
	}
	switch point := d.exponent(); {
	case d.form == zero:
		out.Append(c, "0.0")
	case d.form != finite:
		out.Append(c, digits)
	case !l.plain:
		out.Append(c, "0.")
		l.appendGroups(c, out, digits, l.group)
		out.Append(c, "e"+strconv.Itoa(point))
	default:
		// Pad until there is a digit on each side of the point.
		before, after := max(1-point, 0), max(d.shift+1, 0)
		c.Charge(rt.Sum(before, after))
		digits, point = strings.Repeat("0", before)+digits+strings.Repeat("0", after), point+before
		l.appendGroups(c, out, digits[:point], (point-1)%max(l.group, 1)+1)
		out.AppendByte(c, '.')
		l.appendGroups(c, out, digits[point:], l.group)
	}
	return out.Value()
}

// storedDigits is the digits of the groups of nine, counted from the point,
// that d reaches into. CRuby's precision for a Rational operand follows it.
func (d decimal) storedDigits() int {
	const group = 9
	floor := func(n int) int { return n - (n%group+group)%group }
	return max(floor(d.exponent()+group-1)-floor(d.shift), group)
}
