package pattern

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var (
	symToRegexp = rt.Intern("to_regexp")
	symMatch    = rt.Intern("match")
	symMatches  = rt.Intern("=~")
	symDefault  = rt.Intern("default")
	symIndex    = rt.Intern("[]")
	symLastLine = rt.Intern("$_")
)

// settings is what Regexp keeps for a whole interpreter.
type settings struct{ timeout value }

func defineRegexp(b *rt.Builder) {
	class := b.Class(RegexpClass).Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, regexpObject{}) })
	b.Class(timeoutError)
	class.Const("IGNORECASE", rt.Int(ignoreCase))
	class.Const("EXTENDED", rt.Int(extended))
	class.Const("MULTILINE", rt.Int(multiline))
	class.Const("FIXEDENCODING", rt.Int(fixedEncoding))
	class.Const("NOENCODING", rt.Int(noEncoding))

	static := class.Static()
	static.Def("compile(source, options = nil, timeout: nil) -> Regexp", func(c *call, self value, a args) value {
		re := c.Allocate(c.Class(self))
		all := rt.Invocation{Args: a}
		if keywords := c.Keywords(); keywords != nil {
			all = rt.Invocation{Args: append(a[:len(a):len(a)], keywords.Value()), Keywords: true}
		}
		c.SendWith(re, rt.Intern("initialize"), all)
		return re
	})
	static.Def("escape, quote(text) -> String", func(c *call, _ value, a args) value { return quoted(c, operand(c, a[0])).Value() })
	static.Def("union(*patterns) -> Regexp", regexpUnion)
	static.Def("last_match(group = nil)", regexpLastMatch)
	static.Def("try_convert(value) -> Regexp", func(c *call, _ value, a args) value {
		if p, ok := tryConvert(c, a[0]); ok {
			return p.object
		}
		return rt.Nil
	})
	static.Def("linear_time?(pattern, options = nil, timeout: nil)", func(c *call, _ value, a args) value {
		return rt.Bool(fromArguments(c, a).program.Linear())
	})
	static.Def("timeout() -> Float", func(c *call, _ value, _ args) value {
		return rt.Read[settings](c, rt.State[settings](c)).timeout
	})
	static.Def("timeout=(seconds)", func(c *call, _ value, a args) value {
		rt.Write[settings](c, rt.State[settings](c)).timeout = toTimeout(c, a[0])
		return a[0]
	})

	class.Private().Def("initialize(source, options = nil, timeout: nil)", regexpInitialize)
	class.Def("=~(text) -> Integer", func(c *call, self value, a args) value { return read(c, self).position(c, a[0]) })
	class.Def("~() -> Integer", func(c *call, self value, _ args) value {
		line := c.Global(symLastLine)
		if c.Kind(line) != rt.KindString {
			line = rt.Nil
		}
		return read(c, self).position(c, line)
	})
	class.Def("===(value)", regexpCaseEqual)
	class.Def("match(text, position = 0, &block) -> MatchData | block", func(c *call, self value, a args) value {
		return read(c, self).match(c, a[0], a[1:])
	}).Once().Yields("MatchData")
	class.Def("match?(text, position = 0)", func(c *call, self value, a args) value { return read(c, self).test(c, a[0], a[1:]) }).Uses(rt.Iteration | rt.Conversion)
	class.Def("==, eql?(other)", func(c *call, self value, a args) value {
		other, ok := As(c, a[0])
		return rt.Bool(ok && read(c, self).re.equal(other.re))
	})
	class.Def("inspect() -> String", regexpInspect)
	reader := func(declaration string, get func(*call, *regexpObject) value) {
		class.Def(declaration, func(c *call, self value, _ args) value { return get(c, read(c, self).re) })
	}
	reader("source() -> String", func(c *call, re *regexpObject) value { return c.NewStringAs(re.program.Source(), re.encoding) })
	reader("to_s() -> String", func(c *call, re *regexpObject) value { return c.NewStringAs(re.embedded(c), re.encoding) })
	reader("options() -> Integer", func(_ *call, re *regexpObject) value { return rt.Int(re.options) })
	reader("casefold?()", func(_ *call, re *regexpObject) value { return rt.Bool(re.options&ignoreCase != 0) })
	reader("fixed_encoding?()", func(_ *call, re *regexpObject) value { return rt.Bool(re.options&fixedEncoding != 0) })
	reader("timeout() -> Float", func(_ *call, re *regexpObject) value { return re.timeout })
	reader("hash() -> Integer", func(_ *call, re *regexpObject) value { return rt.Int(int64(re.hash())) })
	reader("names() -> Array", func(c *call, re *regexpObject) value { return stringArray(c, re.program.Names(), re.encoding) })
	reader("named_captures() -> Hash", regexpNamedCaptures)
	reader("encoding() -> Encoding", regexpEncoding)
}

func regexpInitialize(c *call, self value, a args) value {
	built := fromArguments(c, a)
	if seconds, given := c.Keyword("timeout"); given {
		built.timeout = toTimeout(c, seconds)
	}
	re := rt.Write[regexpObject](c, self)
	if re.program != nil {
		c.Raise(rt.TypeError, "already initialized regexp")
	}
	*re = built
	return self
}

func fromArguments(c *call, a args) regexpObject {
	if p, ok := As(c, a[0]); ok {
		if !c.IsNil(a.At(1)) {
			c.Warn("flags ignored")
		}
		copied := *p.re
		copied.timeout = rt.Nil
		return copied
	}
	options := toOptions(c, a.At(1))
	source := charset.Readable(c, a[0])
	if options&noEncoding != 0 && source.Encoding() != rt.Binary && !source.IsASCII() {
		c.Raise(rt.RegexpError, "/.../n has a non escaped non ASCII character in non ASCII-8BIT script: /%s/%s", source.Text(), letters(options))
	}
	return build(c, source.Text(), source.Encoding(), options, nil)
}

func toOptions(c *call, v value) (options int) {
	if c.Kind(v) == rt.KindInt {
		return c.Int(v)
	}
	if s, ok := c.AsString(v); ok {
		if strings.Trim(s.Text(), "imx") != "" {
			c.Raise(rt.ArgumentError, "unknown regexp option: %s", s.Text())
		}
		for _, letter := range s.Text() {
			options |= optionOf(letter)
		}
	} else if c.Truthy(v) {
		options = ignoreCase
	}
	return options
}

// toTimeout checks a timeout, which is kept but not applied: the run's own
// limits bound every search.
func toTimeout(c *call, v value) value {
	if c.IsNil(v) {
		return v
	}
	seconds := c.Float(v)
	if seconds <= 0 {
		c.Raise(rt.ArgumentError, "invalid timeout: %s", c.ToS(v).Text())
	}
	return rt.Float(seconds)
}

func tryConvert(c *call, v value) (Pattern, bool) {
	if p, ok := As(c, v); ok || c.Kind(v) == rt.KindString {
		return p, ok
	}
	converted, _ := c.TrySend(v, symToRegexp)
	p, ok := As(c, converted)
	if !ok && !c.IsNil(converted) {
		class := c.ClassOf(v)
		c.Raise(rt.TypeError, "can't convert %s to Regexp (%s#to_regexp gives %s)", class, class, c.ClassOf(converted))
	}
	return p, ok
}

// operand converts what a regexp is matched against.
func operand(c *call, v value) *rt.String {
	if c.Kind(v) == rt.KindSymbol {
		s := c.String(c.NewString(c.Symbol(v).String()))
		if s.IsASCII() {
			s.SetEncoding(rt.USASCII)
		}
		return s
	}
	return c.String(v)
}

// operandFrom also converts an optional position to a byte offset. That comes
// first, since to_int could change the text.
func operandFrom(c *call, text value, position args) (*rt.String, int) {
	if len(position) == 0 {
		return operand(c, text), 0
	}
	n := c.Int(position[0])
	s := operand(c, text)
	return s, byteOffset(c, s, n)
}

func checkPosition(c *call, position args) {
	if len(position) > 0 {
		c.Int(position[0])
	}
}

// position is =~.
func (p Pattern) position(c *call, text value) value {
	if c.IsNil(text) {
		c.SetLastMatch(rt.Nil)
		return rt.Nil
	}
	s := operand(c, text)
	m := p.Search(c, s, 0)
	p.SetLastMatch(c, s, m)
	if m == nil {
		return rt.Nil
	}
	return rt.Int(characters(c, s, 0, m[0]))
}

func (p Pattern) match(c *call, text value, position args) value {
	found := rt.Nil
	if c.IsNil(text) {
		checkPosition(c, position)
	} else {
		s, from := operandFrom(c, text, position)
		found = p.MatchData(c, s, p.Search(c, s, min(from, s.Len())))
	}
	c.SetLastMatch(found)
	if c.HasBlock() && !c.IsNil(found) {
		return c.Iterate(found)
	}
	return found
}

// test is match?.
func (p Pattern) test(c *call, text value, position args) value {
	if c.IsNil(text) {
		checkPosition(c, position)
		return rt.False
	}
	s, from := operandFrom(c, text, position)
	return rt.Bool(from >= 0 && from <= s.Len() && p.Search(c, s, from) != nil)
}

func regexpCaseEqual(c *call, self value, a args) value {
	p := read(c, self)
	s, ok := c.AsString(a[0])
	if !ok && c.Kind(a[0]) != rt.KindSymbol {
		c.SetLastMatch(rt.Nil)
		return rt.False
	} else if !ok {
		s = operand(c, a[0])
	}
	m := p.Search(c, s, 0)
	p.SetLastMatch(c, s, m)
	return rt.Bool(m != nil)
}

func regexpLastMatch(c *call, _ value, a args) value {
	last := c.LastMatch()
	if len(a) == 0 || c.IsNil(last) {
		return last
	}
	m := readMatch(c, last)
	return m.at(c, m.pattern.Group(c, m.offsets, a[0]))
}

func (re *regexpObject) equal(other *regexpObject) bool {
	return re.options&^noEncoding == other.options&^noEncoding && re.encoding == other.encoding && re.program.Source() == other.program.Source()
}

func (re *regexpObject) hash() uint64 {
	return rt.Mix(rt.StableHash(re.program.Source()), uint64(re.options&syntaxOptions))
}

func stringArray(c *call, texts []string, encoding rt.Encoding) value {
	out := c.NewArray(len(texts))
	for _, text := range texts {
		out.Push(c, c.NewStringAs(text, encoding))
	}
	return out.Value()
}

func regexpNamedCaptures(c *call, re *regexpObject) value {
	out := c.NewHash(len(re.program.Names()))
	for _, name := range re.program.Names() {
		numbers := c.NewArray(1)
		for _, n := range re.program.GroupsNamed(name) {
			numbers.Push(c, rt.Int(n))
		}
		out.Set(c, c.NewString(name), numbers.Value())
	}
	return out.Value()
}

func regexpEncoding(c *call, re *regexpObject) value {
	return c.Send(c.NewStringAs("", re.encoding), rt.Intern("encoding"))
}
