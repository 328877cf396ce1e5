package text

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// whitespace is what Ruby takes for space outside regexps.
const whitespace = " \t\n\v\f\r"

func isBlank(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }

// trimmer gives the bytes of s that a method keeps.
type trimmer func(c *call, s *rt.String, args arguments) (from, to int)

func defineTrim(d rt.Definer) {
	define := func(copying, mutating string, keep trimmer) {
		d.Def(copying, func(c *call, self value, args arguments) value {
			s := charset.Readable(c, self)
			from, to := keep(c, s, args)
			return piece(c, s, from, to)
		}).Uses(rt.Conversion)
		d.Def(mutating, func(c *call, self value, args arguments) value {
			c.Mutate(self)
			s := charset.Readable(c, self)
			from, to := keep(c, s, args)
			if to-from == s.Len() {
				return rt.Nil
			}
			spliceText(c, s, to, s.Len(), "")
			spliceText(c, s, 0, from, "")
			return self
		})
	}
	define("strip(*selectors) -> String", "strip!(*selectors) -> String", stripping(true, true))
	define("lstrip(*selectors) -> String", "lstrip!(*selectors) -> String", stripping(true, false))
	define("rstrip(*selectors) -> String", "rstrip!(*selectors) -> String", stripping(false, true))
	define("chomp(separator = $/) -> String", "chomp!(separator = $/) -> String", chomped)
	define("chop() -> String", "chop!() -> String", chopped)
	define("delete_prefix(prefix) -> String", "delete_prefix!(prefix) -> String", withoutPrefix)
	define("delete_suffix(suffix) -> String", "delete_suffix!(suffix) -> String", withoutSuffix)
	d.Def(`ljust(width, pad = " ") -> String`, justifying(func(int) int { return 0 })).Uses(rt.Iteration | rt.Conversion)
	d.Def(`rjust(width, pad = " ") -> String`, justifying(func(missing int) int { return missing })).Uses(rt.Iteration | rt.Conversion)
	d.Def(`center(width, pad = " ") -> String`, justifying(func(missing int) int { return missing / 2 })).Uses(rt.Iteration | rt.Conversion)
}

func stripping(left, right bool) trimmer {
	return func(c *call, s *rt.String, args arguments) (from, to int) {
		if len(args) > 0 {
			return stripSelected(c, s, args, left, right)
		}
		text := s.Peek()
		for left && from < len(text) && (isBlank(text[from]) || text[from] == 0) {
			from++
		}
		if left && from < len(text) && !bytewise(s) {
			if code, _ := decode(s.Encoding(), text[from:]); code < 0 {
				raiseInvalid(c, s.Encoding())
			}
		}
		if right {
			checkValidEnd(c, s)
		}
		to = len(text)
		for right && to > from && (isBlank(text[to-1]) || text[to-1] == 0) {
			to--
		}
		return from, to
	}
}

// checkedTail is how far back rstrip looks for invalid bytes. Ruby looks at them
// all, which here would make trimming a growing buffer quadratic.
const checkedTail = 1024

// checkValidEnd refuses to read invalid text backwards.
func checkValidEnd(c *call, s *rt.String) {
	text, enc := s.Peek(), s.Encoding()
	tail := text[charStart(enc, text, max(len(text)-checkedTail, 0)):]
	if enc == rt.UTF8 && !utf8.ValidString(tail) || enc == rt.USASCII && !s.IsASCII() {
		c.Raise(rt.CompatibilityError, "invalid byte sequence in %s", nameOf(s.Encoding()))
	}
}

func stripSelected(c *call, s *rt.String, selectors arguments, left, right bool) (from, to int) {
	var set charSet
	set.parse(c, s, selectors)
	text, enc := s.Peek(), s.Encoding()
	for left && from < len(text) {
		code, size := decodeValid(c, enc, text[from:])
		if !set.has(c, code) {
			break
		}
		from += size
	}
	if right {
		checkValidEnd(c, s)
	}
	for to = len(text); right && to > from; {
		last := charStart(enc, text, to-1)
		if code, _ := decodeValid(c, enc, text[last:]); !set.has(c, code) {
			break
		}
		to = last
	}
	return from, to
}

// withoutLineBreak takes one LF or CRLF off the end.
func withoutLineBreak(text string) (string, bool) {
	text, ok := strings.CutSuffix(text, "\n")
	if ok {
		text = strings.TrimSuffix(text, "\r")
	}
	return text, ok
}

func chomped(c *call, s *rt.String, args arguments) (from, to int) {
	if c.Kind(args.At(0)) == rt.KindString && c.String(args[0]).Len() > s.Len() { // whatever its encoding
		return 0, s.Len()
	}
	separator, separated := recordSeparator(c, s, args)
	text, ok := s.Peek(), true
	switch {
	case !separated:
	case separator == "\n":
		if text, ok = withoutLineBreak(text); !ok {
			text = strings.TrimSuffix(text, "\r")
		}
	case separator == "":
		for ok {
			text, ok = withoutLineBreak(text)
		}
	default:
		if rest, ok := strings.CutSuffix(text, separator); ok && isBoundary(s.Encoding(), text, len(rest)) {
			text = rest
		}
	}
	return 0, len(text)
}

func chopped(_ *call, s *rt.String, _ arguments) (from, to int) {
	if text, ok := withoutLineBreak(s.Peek()); ok || text == "" {
		return 0, len(text)
	}
	return 0, charStart(s.Encoding(), s.Peek(), s.Len()-1)
}

func withoutPrefix(c *call, s *rt.String, args arguments) (from, to int) {
	if t := operand(c, s, args[0]); hasPrefix(s, t) {
		from = t.Len()
	}
	return from, s.Len()
}

func withoutSuffix(c *call, s *rt.String, args arguments) (from, to int) {
	if t := operand(c, s, args[0]); hasSuffix(s, t) && isValid(c, t) {
		return 0, s.Len() - t.Len()
	}
	return 0, s.Len()
}

// justifying makes a method that pads a string, given how much goes on its left.
func justifying(onLeft func(missing int) int) rt.Func {
	return func(c *call, self value, args arguments) value {
		s, width := charset.Readable(c, self), c.Int(args[0])
		pad, padChars, enc := " ", 1, s.Encoding()
		if len(args) > 1 {
			t := c.String(args[1])
			if pad, padChars, enc = t.Text(), charCount(c, t), joinedEncoding(c, s, t); pad == "" {
				c.Raise(rt.ArgumentError, "zero width padding")
			}
		}
		size := charCount(c, s)
		if width <= size {
			return plainCopy(c, s)
		}
		missing := width - size
		out := newBuffer(c, rt.Sum(s.Len(), rt.Product(missing/padChars, len(pad))), enc)
		fill := func(n int) {
			if padChars == 1 {
				out.AppendRepeat(c, pad, n)
				return
			}
			out.AppendRepeat(c, pad, n/padChars)
			part, _ := walk(enc, pad, n%padChars)
			out.Append(c, pad[:part])
		}
		left := onLeft(missing)
		fill(left)
		out.Append(c, s.Peek())
		fill(missing - left)
		return out.Value()
	}
}
