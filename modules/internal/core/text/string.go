package text

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var symToStr = rt.Intern("to_str")

func defineString(d rt.Definer) {
	d.Static().Def("try_convert(value) -> String", func(c *call, _ value, args arguments) value {
		v, _ := c.TryConvert(args[0], rt.KindString, "String", symToStr)
		return v
	})
	d.Def(`initialize(text = "", encoding: nil, capacity: nil)`, stringInitialize)
	d.Def("initialize_copy(other)", stringReplace)
	d.Def("replace(other) -> String", stringReplace).Does(rt.Mutates)
	d.Def("clear() -> String", func(c *call, self value, _ arguments) value {
		c.MutString(self).Replace(c, "")
		return self
	}).Does(rt.Mutates)
	d.Def("dup() -> String", stringDup)
	d.Def("freeze() -> String", func(c *call, self value, _ arguments) value { return c.Freeze(self) })
	d.Def("+@() -> String", func(c *call, self value, _ arguments) value {
		if c.IsFrozen(self) {
			return c.Adopt(plainCopy(c, c.String(self)), c.ClassOf(self))
		}
		return self
	})
	d.Def("-@, dedup() -> String", stringDedup)
	d.Def("size, length() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(charCount(c, c.String(self))) }).Uses(rt.NoProtocol)
	d.Def("empty?()", func(c *call, self value, _ arguments) value { return rt.Bool(c.String(self).Len() == 0) }).Uses(rt.NoProtocol).Quickly(quickIsEmpty)
	d.Def("+(other) -> String", stringPlus).Uses(rt.Conversion | rt.Coercion)
	d.Def("*(times) -> String", stringTimes).Uses(rt.Conversion | rt.Coercion)
	d.Def("<<(other) -> String", stringAppend).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("concat(*others) -> String", stringConcat).Does(rt.Mutates).Uses(rt.Iteration | rt.Conversion)
	d.Def("prepend(*others) -> String", stringPrepend).Does(rt.Mutates)
	d.Def("reverse() -> String", stringReverse).Uses(rt.Iteration)
	d.Def("reverse!() -> String", replacing(stringReverse))
	d.Def("ord() -> Integer", stringOrd).Quickly(quickOrd)
	d.Def("to_s, to_str() -> String", func(c *call, self value, _ arguments) value {
		if c.ClassOf(self) == rt.StringClass {
			return self
		}
		return plainCopy(c, c.String(self))
	})
	d.Def("to_sym, intern() -> Symbol", func(c *call, self value, _ arguments) value { return toSymbol(c, self) })
	d.Def("to_i(base = 10) -> Integer", stringToI)
	d.Def("hex() -> Integer", func(c *call, self value, _ arguments) value { return parseInteger(c, self, 16) })
	d.Def("oct() -> Integer", func(c *call, self value, _ arguments) value { return parseInteger(c, self, -8) })
	d.Def("to_f() -> Float", func(c *call, self value, _ arguments) value {
		return rt.Float(numfmt.ToFloat(charset.Readable(c, self).Peek()))
	})
	d.Def("crypt(salt)", func(c *call, _ value, _ arguments) value {
		return c.RaiseExcluded("String#crypt", "use Digest::SHA256 or OpenSSL::HMAC")
	})
}

func stringInitialize(c *call, self value, args arguments) value {
	if len(args) > 0 {
		stringReplace(c, self, args)
	}
	if capacity, _ := c.Keyword("capacity"); !c.IsNil(capacity) {
		c.Int(capacity) // only a hint, and appending grows a string cheaply
	}
	if enc, _ := c.Keyword("encoding"); !c.IsNil(enc) {
		c.MutString(self).SetEncoding(toEncoding(c, enc))
	}
	return self
}

func stringReplace(c *call, self value, args arguments) value {
	c.MutString(self).Share(c.String(args[0]))
	return self
}

var symInitializeCopy = rt.Intern("initialize_copy")

func stringDup(c *call, self value, _ arguments) value {
	if c.DispatchClass(self) == rt.StringClass && c.IsBuiltin(self, symInitializeCopy) {
		return c.Copy(self)
	}
	return c.Super(self, rt.Invocation{})
}

// The bounds on the strings that String#-@ remembers, which are never collected.
const (
	maxPooled     = 4096
	maxPooledSize = 128
)

type poolKey struct {
	text string
	enc  rt.Encoding
}

// stringPool holds the frozen strings that stand for all equal ones.
type stringPool struct{ strings map[poolKey]value }

func stringDedup(c *call, self value, _ arguments) value {
	s, frozen := c.String(self), self
	bare := c.DispatchClass(self) == rt.StringClass && len(c.IvarNames(self)) == 0
	if !c.IsFrozen(self) {
		frozen = c.Freeze(c.Adopt(plainCopy(c, s), c.ClassOf(self)))
	}
	// Whether a text is in the pool can be seen, so labelled text stays out.
	if !bare || s.Len() > maxPooledSize || c.Total() != 0 {
		return frozen
	}
	pool, key := rt.Write[stringPool](c, rt.State[stringPool](c)), poolKey{s.Text(), s.Encoding()}
	if known, ok := pool.strings[key]; ok {
		return known
	}
	if pool.strings == nil {
		pool.strings = map[poolKey]value{}
	}
	if len(pool.strings) < maxPooled {
		key.text = strings.Clone(key.text)
		pool.strings[key] = frozen
	}
	return frozen
}

func stringPlus(c *call, self value, args arguments) value {
	s, t := c.String(self), c.String(args[0])
	out := newBuffer(c, s.Len()+t.Len(), joinedEncoding(c, s, t))
	out.Append(c, s.Peek())
	out.Append(c, t.Peek())
	return out.Value()
}

func stringTimes(c *call, self value, args arguments) value {
	s, n := c.String(self), c.Int(args[0])
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative argument")
	}
	if s.Len() > 0 && n > math.MaxInt/s.Len() {
		c.Raise(rt.ArgumentError, "argument too big")
	}
	out := newBuffer(c, rt.Product(n, s.Len()), s.Encoding())
	out.AppendRepeat(c, s.Peek(), n)
	return out.Value()
}

func stringAppend(c *call, self value, args arguments) value {
	appendValue(c, c.MutString(self), args[0])
	return self
}

func appendValue(c *call, s *rt.String, v value) {
	if c.IsInteger(v) {
		appendCodepoint(c, s, v)
		return
	}
	appendString(c, s, c.String(v))
}

func appendString(c *call, s, t *rt.String) {
	s.SetEncoding(joinedEncoding(c, s, t))
	s.Append(c, t.Peek())
}

func appendCodepoint(c *call, s *rt.String, v value) {
	if c.Kind(v) == rt.KindBig {
		c.Raise(rt.RangeError, "bignum out of char range")
	}
	code, enc := c.Int(v), s.Encoding()
	switch {
	case charset.IsMultibyte(enc) && code >= utf8.RuneSelf && code <= math.MaxUint32:
		char := charset.AppendCode(nil, rune(code&math.MaxInt32))
		if size, valid := charset.Measure(enc, string(char)); !valid || size < len(char) {
			c.Raise(rt.RangeError, "invalid codepoint 0x%X in %s", code, nameOf(enc))
		}
		s.AppendBytes(c, char)
		return
	case code < 0, code > math.MaxUint32, code > 0xFF && !isUnicode(enc):
		c.Raise(rt.RangeError, "%d out of char range", code)
	case code > utf8.MaxRune, !utf8.ValidRune(rune(code)):
		c.Raise(rt.RangeError, "invalid codepoint 0x%X in %s", code, nameOf(enc))
	case code >= utf8.RuneSelf && enc == rt.USASCII:
		s.SetEncoding(rt.Binary)
	}
	writeCode(c, s, rune(code))
}

func stringConcat(c *call, self value, args arguments) value {
	if len(args) == 1 {
		return stringAppend(c, self, args)
	}
	s := c.MutString(self)
	tail := newBuffer(c, 0, s.Encoding())
	for _, v := range args {
		appendValue(c, tail, v)
	}
	appendString(c, s, tail)
	return self
}

func stringPrepend(c *call, self value, args arguments) value {
	s := c.MutString(self)
	head := newBuffer(c, 0, s.Encoding())
	for _, v := range args {
		appendString(c, head, c.String(v))
	}
	splice(c, s, 0, 0, head)
	return self
}

func stringReverse(c *call, self value, _ arguments) value {
	s := c.String(self)
	text, enc := s.Peek(), s.Encoding()
	out := newBuffer(c, len(text), enc)
	if bytewise(s) {
		var buf [chunkSize]byte
		for ; text != ""; c.Step(1) {
			rest := max(len(text)-len(buf), 0)
			chunk := buf[:copy(buf[:], text[rest:])]
			slices.Reverse(chunk)
			out.AppendBytes(c, chunk)
			text = text[:rest]
		}
	}
	if text != "" && charset.IsMultibyte(enc) { // which can only be read forwards
		c.Charge(len(text))
		reversed := make([]byte, len(text))
		for ; text != ""; c.Step(1) {
			_, size := decode(enc, text)
			copy(reversed[len(text)-size:], text[:size])
			text = text[size:]
		}
		out.AppendBytes(c, reversed)
	}
	for ; text != ""; c.Step(1) {
		last := charStart(enc, text, len(text)-1)
		out.Append(c, text[last:])
		text = text[:last]
	}
	return out.Value()
}

// chunkSize is how many bytes are worked on at a time, in a buffer on the stack.
const chunkSize = 128

func stringOrd(c *call, self value, _ arguments) value {
	s := c.String(self)
	if s.Len() == 0 {
		c.Raise(rt.ArgumentError, "empty string")
	}
	code, _ := decode(s.Encoding(), s.Peek())
	if code < 0 {
		raiseInvalid(c, s.Encoding())
	}
	return codepoint(code)
}

func stringToI(c *call, self value, args arguments) value {
	base := 10
	if len(args) > 0 {
		if base = c.Int(args[0]); base < 0 || base == 1 || base > 36 {
			c.Raise(rt.ArgumentError, "invalid radix %d", base)
		}
	}
	return parseInteger(c, self, base)
}

func parseInteger(c *call, v value, base int) value {
	text := charset.Readable(c, v).Peek()
	if len(text) > maxDigits {
		checkDigits(c, text, base)
	}
	small, large := numfmt.ToInt(text, base)
	if large != nil {
		return c.NewInteger(large)
	}
	return rt.Int(small)
}

// maxDigits bounds a conversion that cannot be interrupted.
const maxDigits = 1 << 20

func checkDigits(c *call, text string, base int) {
	text = strings.TrimLeft(text, whitespace+"+-")
	end := strings.IndexFunc(text, func(r rune) bool {
		return !isDigit(r) && r != '_' && (base == 10 || !isLetter(r))
	})
	if end > maxDigits || end < 0 && len(text) > maxDigits {
		c.Raise(rt.ArgumentError, "number has more than %d digits: convert a shorter piece of the string", maxDigits)
	}
}

func isDigit(r rune) bool  { return r >= '0' && r <= '9' }
func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }
