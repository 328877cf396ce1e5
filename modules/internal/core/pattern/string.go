package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

func defineString(b *rt.Builder) {
	for _, class := range []rt.Definer{b.Class(rt.StringClass), b.Class(rt.SymbolClass)} {
		class.Def("=~(pattern)", stringPosition)
		class.Def("match(pattern, position = 0, &block) -> MatchData | block", stringMatch).Once().Yields("MatchData")
		class.Def("match?(pattern, position = 0)", func(c *call, self value, a args) value {
			return toPattern(c, a[0]).test(c, self, a[1:])
		}).Uses(rt.Iteration | rt.Conversion)
	}
	class := b.Class(rt.StringClass)
	class.Def("scan(pattern, &block) -> Array | self", stringScan).Yields("String | Array")
	class.Def("sub(pattern, replacement = nil, &block) -> String", substitution{}.run).Once().Yields("String")
	class.Def("sub!(pattern, replacement = nil, &block) -> String", substitution{inPlace: true}.run).Once().Yields("String")
	class.Def("gsub(pattern, replacement = nil, &block) -> String | Enumerator", substitution{all: true}.run).Yields("String")
	class.Def("gsub!(pattern, replacement = nil, &block) -> String | Enumerator", substitution{all: true, inPlace: true}.run).Yields("String")
}

// toPattern converts the argument of match, where a string is a regexp's source.
func toPattern(c *call, v value) Pattern {
	if p, ok := As(c, v); ok {
		return p
	}
	if source, ok := c.AsString(v); ok {
		v = compileString(c, source)
	}
	return read(c, v)
}

func stringPosition(c *call, self value, a args) value {
	if p, ok := As(c, a[0]); ok {
		return p.position(c, self)
	}
	if c.Kind(a[0]) == rt.KindString {
		c.Raise(rt.TypeError, "type mismatch: String given")
	}
	return c.Send(a[0], symMatches, operand(c, self).Value())
}

func stringMatch(c *call, self value, a args) value {
	p := toPattern(c, a[0])
	if c.IsBuiltin(p.object, symMatch) {
		return p.match(c, self, a[1:])
	}
	found := c.Send(p.object, symMatch, append([]value{self}, a[1:]...)...)
	if c.HasBlock() && !c.IsNil(found) {
		return c.Iterate(found)
	}
	return found
}

// finder goes through the matches of a regexp or of plain text in one string.
type finder struct {
	Pattern
	subject *rt.String
	// frozen says that subject is a snapshot, which script code cannot change.
	frozen         bool
	needle         string
	needleEncoding rt.Encoding
	// last is the latest match, if the caller reads $~.
	last value
}

func newFinder(c *call, self, pattern value) (f finder) {
	var ok bool
	if f.Pattern, ok = As(c, pattern); ok {
		f.subject = c.String(self)
		return f
	}
	needle, ok := c.AsString(pattern)
	if !ok {
		read(c, pattern)
	}
	f.subject, f.needle, f.needleEncoding = c.String(self), needle.Text(), needle.Encoding()
	if needle.Encoding() == rt.UTF8 && !needle.IsASCII() && !utf8.ValidString(f.needle) {
		c.Raise(rt.RegexpError, "invalid multibyte character: /%s/", describe(f.needle, false))
	}
	if needle.Encoding() != f.subject.Encoding() && !needle.IsASCII() && !f.subject.IsASCII() {
		c.Raise(rt.CompatibilityError, "incompatible character encodings: %s and %s", charset.Describe(f.subject.Encoding()), charset.Describe(needle.Encoding()))
	}
	if strings.ContainsFunc(f.needle, func(r rune) bool { return r >= '0' }) { // no character ends in a lower byte
		charset.CheckSearchable(c, f.subject)
	}
	if c.WantsMatch() {
		f.object = snapshot(c, needle).Value()
	}
	return f
}

// freeze must come before any script code runs between matches.
func (f *finder) freeze(c *call) {
	if !f.frozen {
		f.subject, f.frozen = snapshot(c, f.subject), true
	}
}

// next gives the first match from a byte offset on. That of plain text is put in span.
func (f *finder) next(c *call, from int, span *[2]int) []int {
	c.Step(1)
	if f.re != nil {
		return f.Search(c, f.subject, from)
	}
	for text := f.subject.Text(); from <= len(text); from++ {
		i := strings.Index(text[from:], f.needle)
		if i < 0 {
			c.Step((len(text) - from) / bytesPerStep)
			break
		}
		c.Step(1 + (i+len(f.needle))/bytesPerStep)
		if from += i; f.needle == "" || utf8.RuneStart(f.needle[0]) || isSingleByte(f.subject) || !insideCharacter(text, from) {
			span[0], span[1] = from, from+len(f.needle)
			return span[:]
		}
	}
	return nil
}

// insideCharacter reports whether a valid character spans the offset.
func insideCharacter(text string, offset int) bool {
	for start := offset - 1; start >= max(0, offset-utf8.UTFMax+1); start-- {
		if _, width := utf8.DecodeRuneInString(text[start:]); start+width > offset {
			return true
		}
	}
	return false
}

// matched is the text of m. Plain text that was looked for keeps its own encoding.
func (f *finder) matched(c *call, m []int) value {
	if f.re == nil {
		return c.NewStringAs(f.needle, f.needleEncoding)
	}
	return group(c, f.subject, m, 0)
}

// record makes m the caller's $~.
func (f *finder) record(c *call, m []int) {
	if c.WantsMatch() {
		f.freeze(c)
		f.last = newMatchData(c, f.Pattern, f.subject, m)
		c.SetLastMatch(f.last)
	}
}

// finish leaves $~ at the last match, whatever a block has matched since.
func (f *finder) finish(c *call) { c.SetLastMatch(f.last) }

// checkUnchanged raises if script code has resized the string being searched.
func (f *finder) checkUnchanged(c *call, self value) {
	if c.String(self).Len() != f.subject.Len() {
		c.Raise(rt.RuntimeError, "string modified")
	}
}

func stringScan(c *call, self value, a args) value {
	var span [2]int
	var out *rt.Array
	f := newFinder(c, self, a[0])
	if s := f.subject; f.re == nil && !isSingleByte(s) && !scratchOf(c).isValid(c, s.Text()) {
		c.Raise(rt.ArgumentError, "invalid byte sequence in UTF-8")
	}
	if c.HasBlock() {
		f.freeze(c)
	} else {
		out = c.NewArray(4)
	}
	for m := f.next(c, 0, &span); m != nil; {
		from := after(f.subject, m)
		f.record(c, m)
		var found value
		if len(m) == 2 {
			found = group(c, f.subject, m, 0)
		} else {
			found = groups(c, f.subject, m, 1)
		}
		if out != nil {
			out.Push(c, found)
		} else if v := c.Iterate(found); v.IsUnwinding() {
			return v
		} else {
			f.checkUnchanged(c, self)
		}
		m = f.next(c, from, &span)
	}
	f.finish(c)
	if out == nil {
		return self
	}
	return out.Value()
}
